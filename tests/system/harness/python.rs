//! The Python programs that some tests run. They are installed on first use, under `target/`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const REQUIREMENTS: &str = include_str!("../../requirements.txt");

/// A program from `tests/requirements.txt`, or `python`.
pub fn command(program: &str) -> Command {
    static ENVIRONMENT: OnceLock<PathBuf> = OnceLock::new();
    let mut command = Command::new(ENVIRONMENT.get_or_init(install).join("bin").join(program));
    command.env("NO_PROXY", "127.0.0.1").env("PYTHONDONTWRITEBYTECODE", "1");
    command
}

fn install() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let installed = folder.join("requirements.txt");
    if !fs::read_to_string(&installed).is_ok_and(|text| text == REQUIREMENTS) {
        let run = |command: &mut Command| {
            let output = command.output().expect("Python 3 is installed");
            assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        };
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder));
        run(Command::new(folder.join("bin/pip")).args(["install", "-r", &format!("{ROOT}/tests/requirements.txt")]));
        fs::write(installed, REQUIREMENTS).unwrap();
    }
    folder
}
