//! Where an exported table goes: to standard output, or to a file that is whole or else as it was.

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};

use anyhow::Context;
use platform::tables::{Cell, Format, Table};

use crate::display;

/// A file whose name ends in `.xlsx` gets a workbook, and any other CSV. With no file, it is printed `as_printed`.
pub fn write(
    table: Table<impl Iterator<Item = io::Result<Vec<Cell>>>>,
    file: Option<&Path>,
    as_printed: Format,
) -> anyhow::Result<()> {
    let Some(path) = file else {
        return display::ignore_broken_pipe(table.write(as_printed, io::stdout()));
    };
    let is_workbook = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
    let format = if is_workbook { Format::Workbook } else { Format::Csv };
    replace(path, |file| table.write(format, file)).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A pipe or a device cannot be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&File::create(path)?);
    }
    // A link is followed, and stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder);
    // The whole error would name the draft, of which the user knows nothing.
    let draft = draft.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("there is no such folder"),
        kind => kind.into(),
    })?;
    write(draft.as_file())?;
    draft.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_that_fails_leaves_the_earlier_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.csv", "a.XLSX"] {
            let path = folder.path().join(name);
            fs::write(&path, "earlier").unwrap();
            let rows = [Ok(vec![Cell::number(1)]), Err(io::Error::other("lost"))].into_iter();
            let table = Table { name: "Test", titles: vec!["a".into()], rows };
            assert!(write(table, Some(&path), Format::Csv).is_err());
            assert_eq!(fs::read(&path).unwrap(), b"earlier");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
