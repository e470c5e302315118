//! A file from which the values of a one-heap game resume.
//!
//! A file is refused only if it is damaged or its [`Key`] names another game. Of a file that suits, a kernel takes
//! over as many values as it can use, which may be none, and computes the rest.

mod format;
mod key;
mod saved;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use whowins_budget::{Budget, Stopwatch, file};
use whowins_rules::{Diagnostic, Error};
use whowins_words::{Words, words};

use crate::kernel::Kernel;
pub(crate) use format::Packed;
use format::{Contents, Unreadable};
pub(crate) use key::Key;
pub(crate) use saved::Saved;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LEAST_PAUSE: Duration = Duration::from_secs(1);
/// A pause is this many times as long as the save before it.
const PAUSE_FACTOR: u32 = 20;

pub(crate) struct Checkpoint {
    path: PathBuf,
    key: String,
    /// The file is replaced only by one with more values than this.
    held: usize,
    since_save: Stopwatch,
    pause: Duration,
}

impl Checkpoint {
    /// Lets `kernel` resume from the file. Where there is none it writes an empty one, so that a bad path shows before
    /// any work is done.
    pub fn resume(path: &Path, key: &Key, kernel: &mut dyn Kernel, budget: &Budget) -> Result<Checkpoint, Error> {
        let mut checkpoint = Checkpoint {
            path: path.to_owned(),
            key: key.text(),
            held: 0,
            since_save: Stopwatch::start(),
            pause: FIRST_PAUSE,
        };
        let Some(contents) = checkpoint.read(budget)? else {
            checkpoint.write(Packed::Halves(&[]))?;
            return Ok(checkpoint);
        };
        let in_file = contents.len;
        let reading = contents.key().and_then(|stored| key.reading(stored, in_file));
        let reading = reading.ok_or_else(|| {
            checkpoint.unusable(words!("was made for other rules, params or columns", "是为别的规则、参数或列生成的"))
        })?;
        let (saved, cells) = match (key, reading.grid) {
            (Key::Rules { grid, .. }, Some(stored)) => {
                (Saved::within(contents, grid, stored, reading.is_suspect), grid.cells)
            }
            _ => (Saved::whole(contents), usize::MAX),
        };
        let taken = kernel.resume(&saved, budget)?;
        if taken > 0 {
            budget.note(|| format!("resuming after {taken} values from {}", path.display()));
        }
        // A short run must not replace the work of a long one.
        checkpoint.held = if cells > in_file { taken } else { in_file };
        Ok(checkpoint)
    }

    /// Saves new values: at the end of a run, and before that seldom enough to take a small part of its time.
    pub fn save(&mut self, values: Packed, is_last: bool) -> Result<(), Error> {
        let is_due = is_last || self.since_save.elapsed() >= self.pause;
        if is_due && values.len() > self.held {
            let saving = Stopwatch::start();
            self.write(values)?;
            self.pause = (PAUSE_FACTOR * saving.elapsed()).max(LEAST_PAUSE);
            self.since_save = Stopwatch::start();
        }
        Ok(())
    }

    /// What the file holds, if there is one.
    fn read(&self, budget: &Budget) -> Result<Option<Contents>, Error> {
        let (source, size) = match file::open_ordinary(&self.path) {
            Ok(Some(opened)) => opened,
            Ok(None) => return Err(self.unusable(words!("is not a file", "不是文件"))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(self.inaccessible(&error)),
        };
        Contents::read(source, size, budget).map(Some).map_err(|cause| match cause {
            Unreadable::Foreign => {
                self.unusable(words!("is damaged, or was not written by whowins", "已损坏，或者不是 whowins 写的"))
            }
            Unreadable::Damaged => self.unusable(words!("is damaged", "已损坏")),
            Unreadable::Version(version) => self.unusable(words!(
                "has version {version}, which needs a newer whowins",
                "的版本是 {version}，需要更新的 whowins"
            )),
            Unreadable::Io(error) => self.inaccessible(&error),
            Unreadable::Stop(stop) => stop.into(),
        })
    }

    /// It takes no budget, since its job is to keep what was paid for when a budget ends.
    fn write(&mut self, values: Packed) -> Result<(), Error> {
        let written = file::replace(&self.path, |file| format::write(file, &self.key, values));
        written.map_err(|error| self.inaccessible(&error))?;
        self.held = values.len();
        Ok(())
    }

    fn inaccessible(&self, error: &io::Error) -> Error {
        let message =
            words!("cannot use the checkpoint {}: {error}", "无法使用检查点 {}：{error}", self.path.display());
        Diagnostic::new(message)
            .hint(words!(
                "name a file in a folder that exists and can be written",
                "请指定一个文件，它所在的文件夹必须存在而且可写"
            ))
            .into()
    }

    fn unusable(&self, cause: Words) -> Error {
        let hint = words!(
            "it was left as it is; name another file, or remove this one to start again",
            "文件没有改动；请换一个文件，或者删除它重新开始"
        );
        Diagnostic::new(words!("the checkpoint {} {cause}", "检查点 {} {cause}", self.path.display())).hint(hint).into()
    }
}

/// The error for a table that no checkpoint can hold.
pub(crate) fn no_checkpoint(reason: Words) -> Error {
    let hint = words!(
        "leave out the checkpoint; it is for games on one heap that only shrinks",
        "请不要使用检查点；它只适用于只有一堆而且只会变小的游戏"
    );
    Diagnostic::new(words!("this table cannot be checkpointed: {reason}", "这张表不能使用检查点：{reason}"))
        .hint(hint)
        .into()
}
