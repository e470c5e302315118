//! Writes a package into a folder, and loses nothing that a person put there.
//!
//! A manifest holds a checksum of each file as it was written. Only a file that still has it is replaced or removed.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use whowins::PackageFile;
use whowins_words::words;

use crate::failure::Failure;
use crate::files::{cannot_write, save_in_folders};

const MANIFEST: &str = "whowins-files.txt";
const HEADING: &str = "# The files that `whowins package` wrote, so that it can tell them from yours.\n";

/// The CRC-32 and the length.
type Checksum = String;

/// What became of the files that a person had written or edited.
#[derive(Default)]
pub struct Spared {
    /// Drafts that stay as they are, each with whether whowins would now write another than before.
    pub kept: Vec<(PathBuf, bool)>,
    /// Edited files of an earlier run that are no part of this package.
    pub left: Vec<PathBuf>,
    /// Files that were in the way, at their new places.
    pub moved: Vec<PathBuf>,
}

fn checksum(bytes: &[u8]) -> Checksum {
    format!("{:08x}-{}", crc32fast::hash(bytes), bytes.len())
}

/// `None` for all but an ordinary file: a link is never whowins's.
fn checksum_at(path: &Path) -> Option<Checksum> {
    let mut file =
        path.symlink_metadata().ok().filter(fs::Metadata::is_file).and_then(|_| fs::File::open(path).ok())?;
    let (mut hasher, mut length, mut buffer) = (crc32fast::Hasher::new(), 0, vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(format!("{:08x}-{length}", hasher.finalize())),
            count => {
                hasher.update(&buffer[..count]);
                length += count;
            }
        }
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// What an earlier run wrote, by its paths within the folder; `None` where the folder has no manifest of ours.
fn read_manifest(folder: &Path) -> Option<BTreeMap<String, Checksum>> {
    let path = Some(folder.join(MANIFEST)).filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_file()))?;
    let text = fs::read_to_string(path).ok()?.replace('\r', "");
    let stays_inside = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let entries = text.strip_prefix(HEADING)?.lines().filter_map(|line| line.split_once(' '));
    Some(entries.filter(|(_, path)| stays_inside(path)).map(|(sum, path)| (path.to_owned(), sum.to_owned())).collect())
}

/// Moves files into a folder that is new.
fn move_aside(folder: &Path, paths: &[&str]) -> Result<Vec<PathBuf>, Failure> {
    let backup =
        (1..).map(|number| folder.join(format!("backup-{number}"))).find(|path| !exists(path)).unwrap_or_default();
    let move_one = |path: &&str| {
        let place = backup.join(path);
        let made = place.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::rename(folder.join(path), &place)).map_err(|cause| cannot_write(&place, &cause))?;
        Ok(place)
    };
    paths.iter().map(move_one).collect()
}

/// A judge would run a test or a solution that is left over, though it may be for other rules.
fn remove(folder: &Path, path: &str) -> Result<(), Failure> {
    let stale = folder.join(path);
    fs::remove_file(&stale).map_err(|cause| {
        let message = words!(
            "the package is written, but {} of an earlier run is left: {cause}",
            "题目包已写好，但上次留下的 {} 没能删除：{cause}",
            stale.display()
        );
        Failure::input(message, words!("remove it by hand", "请手动删除"))
    })?;
    // This removes only empty folders.
    let mut parents = Path::new(path).ancestors().skip(1).filter(|parent| *parent != "");
    parents.all(|parent| fs::remove_dir(folder.join(parent)).is_ok());
    Ok(())
}

/// Without `force`, nothing is written where a person's file is in the way. With it, such a file is moved aside.
pub fn write(folder: &Path, files: &[PackageFile], force: bool) -> Result<Spared, Failure> {
    let manifest = read_manifest(folder);
    let mut in_the_way = Vec::from_iter((manifest.is_none() && exists(&folder.join(MANIFEST))).then_some(MANIFEST));
    let mut earlier = manifest.unwrap_or_default();
    let mut spared = Spared::default();
    let mut writes = Vec::new();
    let mut manifest = HEADING.to_owned();
    for file in files {
        let (place, sum, old) = (folder.join(&file.path), checksum(&file.contents), earlier.remove(&file.path));
        manifest += &format!("{sum} {}\n", file.path);
        let found = checksum_at(&place);
        let is_theirs = exists(&place) && (found.is_none() || found != old && found.as_ref() != Some(&sum));
        if is_theirs && file.is_draft && old.is_some() && !force {
            spared.kept.push((place, old != Some(sum)));
            continue;
        }
        in_the_way.extend(is_theirs.then_some(&*file.path));
        writes.push((place, &file.contents[..]));
    }
    if let Some(path) = in_the_way.first().filter(|_| !force) {
        let message = words!(
            "{} is not as whowins wrote it, so nothing was written",
            "{} 与 whowins 写下的不同，所以什么也没有写入",
            folder.join(path).display()
        );
        return Err(Failure::input(
            message,
            words!(
                "choose another folder, or let `--force` move such files to `backup-1/`",
                "请换一个文件夹，或者用 `--force` 把这样的文件移到 `backup-1/`"
            ),
        ));
    }
    writes.push((folder.join(MANIFEST), manifest.as_bytes()));
    spared.moved = move_aside(folder, &in_the_way)?;
    save_in_folders(&writes)?;
    for (path, sum) in earlier {
        let place = folder.join(&path);
        if checksum_at(&place) == Some(sum) {
            remove(folder, &path)?;
        } else if exists(&place) {
            spared.left.push(place);
        }
    }
    Ok(spared)
}
