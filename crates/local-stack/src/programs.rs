//! Finds PostgreSQL, Java and Maven, also where package managers keep them off the PATH.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const OLDEST_POSTGRES: u32 = 15;
const OLDEST_JAVA: u32 = 17;
const HOMEBREW_FOLDERS: [&str; 3] = ["/opt/homebrew/opt", "/usr/local/opt", "/home/linuxbrew/.linuxbrew/opt"];

pub(crate) struct Programs {
    /// The folder with `postgres` and `initdb`.
    pub(crate) postgres: PathBuf,
    pub(crate) java: PathBuf,
    /// Absent if the jars are cached already.
    pub(crate) maven: Option<PathBuf>,
}

impl Programs {
    /// `postgres_major` is the version that existing data needs. The error lists all that is missing.
    pub(crate) fn find(postgres_major: Option<u32>, needs_maven: bool) -> Result<Self, String> {
        let postgres = find_postgres(postgres_major);
        let java = find_java();
        let maven = if needs_maven { find_maven().map(Some) } else { Ok(None) };
        match (postgres, java, maven) {
            (Ok(postgres), Ok(java), Ok(maven)) => Ok(Self { postgres, java, maven }),
            (postgres, java, maven) => {
                Err([postgres.err(), java.err(), maven.err()].into_iter().flatten().collect::<Vec<_>>().join(", or "))
            }
        }
    }
}

fn find_postgres(wanted: Option<u32>) -> Result<PathBuf, String> {
    let suits = |major: u32| wanted.map_or(major >= OLDEST_POSTGRES, |wanted| major == wanted);
    path_folders()
        .chain(bin_folders("/usr/lib/postgresql", ""))
        .chain(bin_folders("/usr", "pgsql-"))
        .chain(HOMEBREW_FOLDERS.iter().flat_map(|opt| bin_folders(opt, "postgresql")))
        .find(|bin| bin.join("initdb").is_file() && major_version(&bin.join("postgres")).is_some_and(suits))
        .ok_or_else(|| match wanted {
            Some(major) => format!("the PostgreSQL {major} server, which wrote this data folder"),
            None => format!("the PostgreSQL server, {OLDEST_POSTGRES} or later (apt: postgresql; brew: postgresql@17)"),
        })
}

fn find_java() -> Result<PathBuf, String> {
    let java_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
    java_home
        .into_iter()
        .chain(path_folders())
        .chain(bin_folders("/usr/lib/jvm", ""))
        .chain(HOMEBREW_FOLDERS.iter().flat_map(|opt| bin_folders(opt, "openjdk")))
        .map(|bin| bin.join("java"))
        // Running it also weeds out the `java` of macOS, which exists even where no Java does.
        .find(|java| major_version(java).is_some_and(|major| major >= OLDEST_JAVA))
        .ok_or_else(|| format!("Java {OLDEST_JAVA} or later (apt: default-jre-headless; brew: openjdk)"))
}

pub(crate) fn find_maven() -> Result<PathBuf, String> {
    path_folders()
        .map(|bin| bin.join("mvn"))
        .find(|maven| maven.is_file())
        .ok_or_else(|| "Maven, which downloads Kafka (apt and brew: maven)".to_owned())
}

/// Leaves out relative entries, because the servers are run from other folders.
fn path_folders() -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).filter(|folder| folder.is_absolute()).collect::<Vec<_>>().into_iter()
}

/// `parent/prefix*/bin`, last name first, which puts newer versions ahead.
fn bin_folders(parent: &str, prefix: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path().join("bin"))
        .collect();
    folders.sort();
    folders.into_iter().rev()
}

fn major_version(program: &Path) -> Option<u32> {
    let output = Command::new(program).arg("--version").output().ok()?;
    if !output.status.success() {
        return None;
    }
    first_number(&String::from_utf8_lossy(&output.stdout))
}

fn first_number(text: &str) -> Option<u32> {
    text.split(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_major_versions() {
        assert_eq!(first_number("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)"), Some(15));
        assert_eq!(first_number("postgres (PostgreSQL) 18beta1"), Some(18));
        assert_eq!(first_number("openjdk 21 2023-09-19"), Some(21));
        assert_eq!(first_number("Unable to locate a Java Runtime."), None);
    }

    #[test]
    fn data_of_a_version_that_is_not_installed_is_named() {
        assert_eq!(find_postgres(Some(999)).unwrap_err(), "the PostgreSQL 999 server, which wrote this data folder");
    }
}
