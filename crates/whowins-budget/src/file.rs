//! The only place that opens files.

#![expect(clippy::disallowed_methods, reason = "this is the one place")]

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// Up to `most` bytes from the start of a file, which may be endless.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// An ordinary file and its length; `None` for a folder, a pipe or a device.
pub fn open_ordinary(path: &Path) -> io::Result<Option<(impl Read + use<>, u64)>> {
    let about = fs::metadata(path)?;
    if !about.is_file() {
        return Ok(None);
    }
    Ok(Some((File::open(path)?, about.len())))
}

/// Gives the file the contents that `write` writes, or on any error leaves it as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Draft::write(path, write)?.commit()
}

/// New contents for a file. They wait beside it until they are committed, and are removed if they never are.
#[derive(Debug)]
pub struct Draft {
    target: PathBuf,
    /// `None` once nothing is left to move or to remove.
    beside: Option<PathBuf>,
}

impl Draft {
    /// Writes the new contents. A pipe or a device has no old ones to keep, so it is written at once.
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Draft> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            fill(File::create(path)?, write)?;
            return Ok(Draft { target: path.to_owned(), beside: None });
        }
        if old.is_some() {
            // Renaming would get round the old file's protection against writing.
            File::options().append(true).open(path)?;
        }
        let target = behind_links(path);
        let mut beside = target.clone().into_os_string();
        beside.push(format!(".{}.tmp", std::process::id()));
        let file = File::create(&beside)?;
        let draft = Draft { target, beside: Some(beside.into()) };
        if let Some(old) = old {
            // Some file systems have no permissions.
            let _ = file.set_permissions(old.permissions());
        }
        fill(file, write)?.sync_all()?;
        Ok(draft)
    }

    /// Puts the new contents in place of the old, in one step.
    pub fn commit(mut self) -> io::Result<()> {
        if let Some(beside) = &self.beside {
            fs::rename(beside, &self.target)?;
        }
        self.beside = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(beside) = &self.beside {
            let _ = fs::remove_file(beside);
        }
    }
}

fn fill(file: File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<File> {
    let mut buffered = BufWriter::new(file);
    write(&mut buffered)?;
    Ok(buffered.into_inner()?)
}

/// The file that `path` stands for, which need not exist yet. Replacing a link itself would leave that file behind.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        replace(&path, |file| file.write_all(b"old")).unwrap();
        let failed = replace(&path, |file| file.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())));
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(read_start(&path, 99).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("target", &link).unwrap();
        replace(&link, |file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(read_start(&folder.path().join("target"), 99).unwrap(), b"new");
    }
}
