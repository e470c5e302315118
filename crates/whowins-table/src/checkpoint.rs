//! A file from which the values of a one-heap game resume.
//!
//! Version 1, with all numbers little-endian: the 16 bytes of [`MAGIC`]; the version (4 bytes); the length of the
//! key (4) and the key, a text that says what is stored for which rules; the bits of a value (4); the number of
//! values (8); the values, packed; and the CRC-32 of all that (4).

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use whowins_budget::{Budget, Reservation};
use whowins_rules::{Diagnostic, Error, Outcome};

use crate::sweep::rank;

const MAGIC: &[u8; 16] = b"whowins values\n\0";
const VERSION: u32 = 1;

/// Values as a kernel holds them.
#[derive(Clone, Copy)]
pub(crate) enum Packed<'a> {
    /// One bit for whether a heap loses, or two for its rank; the lowest of a byte come first.
    Bits {
        bytes: &'a [u8],
        bits: u32,
        len: usize,
    },
    Halves(&'a [u16]),
    Words(&'a [u32]),
}

impl Packed<'_> {
    /// The bits of a value, and the number of values.
    fn size(self) -> (u32, usize) {
        match self {
            Packed::Bits { bits, len, .. } => (bits, len),
            Packed::Halves(values) => (16, values.len()),
            Packed::Words(values) => (32, values.len()),
        }
    }
}

/// What a file held.
pub(crate) struct Saved {
    file: Vec<u8>,
    start: usize,
    bits: usize,
    pub len: usize,
    _memory: Reservation,
}

impl Saved {
    /// A value; an outcome is always given as its rank.
    pub fn get(&self, index: usize) -> u32 {
        let bytes = &self.file[self.start + index * self.bits / 8..];
        // The checksum follows the values, so there are always four bytes to read.
        let value =
            u32::from_le_bytes(bytes.as_chunks().0[0]) >> (index * self.bits % 8) & u32::MAX >> (32 - self.bits);
        if self.bits == 1 { rank(if value == 1 { Outcome::Lose } else { Outcome::Win }).into() } else { value }
    }

    /// The first values, as far as they fit 16 bits.
    pub fn halves(&self) -> Vec<u16> {
        (0..self.len).map_while(|index| self.get(index).try_into().ok()).collect()
    }
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    key: String,
    /// How many values the file holds.
    held: usize,
    due: Instant,
}

impl Checkpoint {
    /// Reads the file if there is one, and else writes an empty one, so that a bad path shows before any work is done.
    pub fn open(path: &Path, key: String, budget: &Budget) -> Result<(Checkpoint, Option<Saved>), Error> {
        // Replacing a link would leave its target behind.
        let path = fs::canonicalize(path).ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.to_owned());
        let mut checkpoint = Checkpoint { path, key, held: 0, due: Instant::now() + Duration::from_millis(500) };
        let saved = match fs::metadata(&checkpoint.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                checkpoint.write(Packed::Halves(&[]))?;
                None
            }
            Err(error) => return Err(checkpoint.refused(&error)),
            Ok(about) if !about.is_file() => return Err(checkpoint.unusable("is not a file")),
            Ok(about) => Some(checkpoint.read(about.len(), budget)?),
        };
        checkpoint.held = saved.as_ref().map_or(0, |saved| saved.len);
        if checkpoint.held > 0 {
            budget.note(|| format!("resuming after {} values from {}", checkpoint.held, checkpoint.path.display()));
        }
        Ok((checkpoint, saved))
    }

    fn refused(&self, error: &io::Error) -> Error {
        let message = format!("cannot use the checkpoint {}: {error}", self.path.display());
        Diagnostic::new(message).hint("name a file in a folder that exists and can be written").into()
    }

    fn unusable(&self, cause: &str) -> Error {
        let hint = "it was left as it is; name another file, or remove this one to start again";
        Diagnostic::new(format!("the checkpoint {} {cause}", self.path.display())).hint(hint).into()
    }

    fn read(&self, size: u64, budget: &Budget) -> Result<Saved, Error> {
        let mut source = File::open(&self.path).map_err(|error| self.refused(&error))?;
        let mut file = Vec::new();
        (&mut source).take(16).read_to_end(&mut file).map_err(|error| self.refused(&error))?;
        if file != MAGIC {
            return Err(self.unusable("is damaged, or was not written by whowins"));
        }
        let mut memory = budget.reservation();
        memory.make_room(&mut file, usize::try_from(size).unwrap_or(usize::MAX))?;
        source.read_to_end(&mut file).map_err(|error| self.refused(&error))?;
        let damaged = || self.unusable("is damaged");
        let (body, sum) = file.split_last_chunk().ok_or_else(damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*sum) {
            return Err(damaged());
        }
        let number = |at: usize| {
            body.get(at..).and_then(<[u8]>::first_chunk).map(|bytes| u32::from_le_bytes(*bytes)).ok_or_else(damaged)
        };
        match number(16)? {
            VERSION => {}
            version => return Err(self.unusable(&format!("has version {version}, which needs a newer whowins"))),
        }
        let at = 24 + self.key.len();
        if number(20)? as usize != self.key.len() || body.get(24..at) != Some(self.key.as_bytes()) {
            return Err(self.unusable("was made for other rules, params or columns"));
        }
        let bits = number(at)?;
        let len = u64::from(number(at + 4)?) | u64::from(number(at + 8)?) << 32;
        let start = at + 12;
        if ![1, 2, 16, 32].contains(&bits)
            || (u128::from(len) * u128::from(bits)).div_ceil(8) != (body.len() - start) as u128
        {
            return Err(damaged());
        }
        Ok(Saved { file, start, bits: bits as usize, len: len as usize, _memory: memory })
    }

    /// Saves new values: at the end of a run, and before that seldom enough to take a twentieth of its time.
    pub fn save(&mut self, values: Packed, is_last: bool) -> Result<(), Error> {
        if values.size().1 > self.held && (is_last || Instant::now() >= self.due) {
            let began = Instant::now();
            self.write(values)?;
            self.due = Instant::now() + (20 * began.elapsed()).max(Duration::from_secs(1));
        }
        Ok(())
    }

    /// Writes a file beside the checkpoint and renames it, so that the checkpoint is always whole.
    fn write(&mut self, values: Packed) -> Result<(), Error> {
        let mut beside = self.path.clone().into_os_string();
        beside.push(format!(".{}.tmp", std::process::id()));
        let written = self.write_to(Path::new(&beside), values).and_then(|()| fs::rename(&beside, &self.path));
        if let Err(error) = written {
            let _ = fs::remove_file(&beside);
            return Err(self.refused(&error));
        }
        self.held = values.size().1;
        Ok(())
    }

    fn write_to(&self, path: &Path, values: Packed) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        let mut sum = crc32fast::Hasher::new();
        let mut put = |bytes: &[u8]| {
            sum.update(bytes);
            file.write_all(bytes)
        };
        let (bits, len) = values.size();
        let key_len = u32::try_from(self.key.len()).map_err(io::Error::other)?;
        let head: [&[u8]; 6] = [
            MAGIC,
            &VERSION.to_le_bytes(),
            &key_len.to_le_bytes(),
            self.key.as_bytes(),
            &bits.to_le_bytes(),
            &(len as u64).to_le_bytes(),
        ];
        head.into_iter().try_for_each(&mut put)?;
        match values {
            Packed::Bits { bytes, .. } => put(&bytes[..(len * bits as usize).div_ceil(8)])?,
            Packed::Halves(values) => values.chunks(1 << 15).try_for_each(|chunk| {
                put(chunk.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened())
            })?,
            Packed::Words(values) => values.chunks(1 << 14).try_for_each(|chunk| {
                put(chunk.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened())
            })?,
        }
        file.write_all(&sum.finalize().to_le_bytes())?;
        file.into_inner()?.sync_all()
    }
}
