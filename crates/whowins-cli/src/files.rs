//! Writing files. A write that fails leaves every file as it was.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use whowins_budget::file::Draft;
use whowins_words::words;

use crate::failure::Failure;

pub fn cannot_write(path: &Path, cause: &io::Error) -> Failure {
    let hint = match cause.kind() {
        io::ErrorKind::NotFound => {
            words!("give `--out` a file in a folder that exists", "`--out` 指定的文件所在的文件夹必须存在")
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            words!(
                "make room, or give `--out` another place; nothing was changed",
                "请腾出空间，或者给 `--out` 换一个位置；没有改动任何文件"
            )
        }
        _ => words!("give `--out` a place that you may write to", "请给 `--out` 指定一个你有权写入的位置"),
    };
    Failure::input(words!("cannot write {}: {cause}", "无法写入 {}：{cause}", path.display()), hint)
}

/// Writes all the files beside their places, and only then moves them there.
pub fn save_all(files: &[(PathBuf, &[u8])]) -> Result<(), Failure> {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let draft = Draft::write(path, |file| file.write_all(bytes)).map_err(|cause| cannot_write(path, &cause))?;
        drafts.push((path, draft));
    }
    drafts.into_iter().try_for_each(|(path, draft)| draft.commit().map_err(|cause| cannot_write(path, &cause)))
}

/// Makes the folders and saves the files, or else leaves no trace of either.
pub fn save_in_folders(files: &[(PathBuf, &[u8])]) -> Result<(), Failure> {
    let folders = || files.iter().filter_map(|(path, _)| path.parent());
    let missing: Vec<&Path> = folders().flat_map(Path::ancestors).filter(|folder| !folder.exists()).collect();
    let made =
        folders().try_for_each(|folder| fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause)));
    made.and_then(|()| save_all(files)).inspect_err(|_| {
        for folder in missing {
            // This removes only an empty folder.
            let _ = fs::remove_dir(folder);
        }
    })
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    save_all(&[(path.to_owned(), bytes)])
}

/// Saves what `write` writes as it goes, unless that fails.
pub fn stream(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut other_failure = None;
    let saved = whowins_budget::file::replace(path, |file| match write(file) {
        Ok(()) => Ok(()),
        Err(Failure::Output(cause)) => Err(cause),
        Err(failure) => {
            other_failure = Some(failure);
            Err(io::ErrorKind::Other.into())
        }
    });
    saved.map_err(|cause| other_failure.unwrap_or_else(|| cannot_write(path, &cause)))
}
