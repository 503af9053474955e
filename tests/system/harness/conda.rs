//! The programs from conda-forge that some long tests run. micromamba installs them on first use, under `target/`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

const PACKAGES: &str = "docker-compose etcd kubernetes-client=1.34 kubernetes-helm=4 kubernetes-server=1.34";

/// It runs in `home`, and has none of the user's settings: so it knows no cluster or engine of theirs.
pub fn command(program: &str, home: &Path) -> Command {
    static ENVIRONMENT: OnceLock<PathBuf> = OnceLock::new();
    let mut command = Command::new(ENVIRONMENT.get_or_init(install).join("bin").join(program));
    command.env_clear().env("HOME", home).current_dir(home);
    command
}

fn install() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("conda");
    let installed = folder.join("packages.txt");
    if !fs::read_to_string(&installed).is_ok_and(|text| text == PACKAGES) {
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--channel", "conda-forge", "--prefix"]).arg(&folder).args(PACKAGES.split(' '));
        let output = create.output().expect("micromamba is on the PATH: see docs/running.md#tests");
        assert!(output.status.success(), "{create:?}: {}", String::from_utf8_lossy(&output.stderr));
        fs::write(installed, PACKAGES).unwrap();
    }
    folder
}
