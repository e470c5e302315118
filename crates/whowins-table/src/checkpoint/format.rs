//! The bytes of a checkpoint file. Every release must read what any earlier one wrote.
//!
//! Version 1, with all numbers little-endian: the 16 bytes of [`MAGIC`]; the version (4 bytes); the length of the
//! key (4) and the key, a text that says what is stored for which rules; the bits of a value (4); the number of
//! values (8); the values, packed; and the CRC-32 of all that (4).

use std::io::{self, Read, Write};
use std::ops::Range;

use whowins_budget::{Budget, Reservation, Stop};

const MAGIC: &[u8; 16] = b"whowins values\n\0";
const VERSION: u32 = 1;
/// The bytes that are read between two looks at the budget.
const CHUNK: u64 = 1 << 22;

/// Values as a kernel holds them.
#[derive(Clone, Copy)]
pub(crate) enum Packed<'a> {
    /// One bit for whether a heap loses, or two for its outcome's code; the lowest of a byte come first.
    Bits {
        bytes: &'a [u8],
        bits: u32,
        len: usize,
    },
    Halves(&'a [u16]),
    Words(&'a [u32]),
}

impl Packed<'_> {
    pub fn len(self) -> usize {
        match self {
            Packed::Bits { len, .. } => len,
            Packed::Halves(values) => values.len(),
            Packed::Words(values) => values.len(),
        }
    }

    fn bits(self) -> u32 {
        match self {
            Packed::Bits { bits, .. } => bits,
            Packed::Halves(_) => 16,
            Packed::Words(_) => 32,
        }
    }
}

/// Why a file gives no values.
pub(super) enum Unreadable {
    Foreign,
    Damaged,
    Version(u32),
    Io(io::Error),
    Stop(Stop),
}

/// A file whose checksum and sizes are in order.
pub(super) struct Contents {
    bytes: Vec<u8>,
    key: Range<usize>,
    /// The index of the first value's byte.
    start: usize,
    pub bits: usize,
    pub len: usize,
    _memory: Reservation,
}

impl Contents {
    /// Reads a file of `size` bytes.
    pub fn read(mut source: impl Read, size: u64, budget: &Budget) -> Result<Contents, Unreadable> {
        let mut bytes = Vec::new();
        let mut read = |bytes: &mut Vec<u8>, most| (&mut source).take(most).read_to_end(bytes).map_err(Unreadable::Io);
        read(&mut bytes, MAGIC.len() as u64)?;
        if bytes != MAGIC {
            return Err(Unreadable::Foreign);
        }
        let mut memory = budget.reservation();
        memory.make_room(&mut bytes, usize::try_from(size).unwrap_or(usize::MAX)).map_err(Unreadable::Stop)?;
        for _ in 0..size.div_ceil(CHUNK) {
            let count = read(&mut bytes, CHUNK)?;
            budget.spend(count as u64 / 16).map_err(Unreadable::Stop)?;
        }
        Contents::parse(bytes, memory)
    }

    fn parse(bytes: Vec<u8>, memory: Reservation) -> Result<Contents, Unreadable> {
        let (body, checksum) = bytes.split_last_chunk().ok_or(Unreadable::Damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(Unreadable::Damaged);
        }
        let word_at = |index: usize| {
            let word = body.get(index..).and_then(<[u8]>::first_chunk).ok_or(Unreadable::Damaged)?;
            Ok(u32::from_le_bytes(*word))
        };
        let version = word_at(16)?;
        if version != VERSION {
            return Err(Unreadable::Version(version));
        }
        let key = 24..(word_at(20)? as usize).saturating_add(24);
        let bits = word_at(key.end)?;
        let len = u64::from(word_at(key.end + 4)?) | u64::from(word_at(key.end + 8)?) << 32;
        let start = key.end + 12;
        let value_bytes = (u128::from(len) * u128::from(bits)).div_ceil(8);
        if ![1, 2, 16, 32].contains(&bits) || value_bytes != (body.len() - start) as u128 {
            return Err(Unreadable::Damaged);
        }
        Ok(Contents { bytes, key, start, bits: bits as usize, len: len as usize, _memory: memory })
    }

    pub fn key(&self) -> Option<&str> {
        str::from_utf8(&self.bytes[self.key.clone()]).ok()
    }

    #[inline]
    pub fn value(&self, index: usize) -> u32 {
        let first_bit = index * self.bits;
        let bytes = &self.bytes[self.start + first_bit / 8..];
        // The checksum follows the values, so there are always four bytes to read.
        let word = u32::from_le_bytes(bytes.as_chunks().0[0]);
        word >> (first_bit % 8) & u32::MAX >> (32 - self.bits)
    }
}

/// Writes a whole file.
pub(super) fn write(file: &mut dyn Write, key: &str, values: Packed) -> io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    let key_len = u32::try_from(key.len()).map_err(io::Error::other)?;
    put(MAGIC)?;
    put(&VERSION.to_le_bytes())?;
    put(&key_len.to_le_bytes())?;
    put(key.as_bytes())?;
    put(&values.bits().to_le_bytes())?;
    put(&(values.len() as u64).to_le_bytes())?;
    match values {
        Packed::Bits { bytes, bits, len } => put(&bytes[..(len * bits as usize).div_ceil(8)])?,
        Packed::Halves(values) => put_all(values, u16::to_le_bytes, &mut put)?,
        Packed::Words(values) => put_all(values, u32::to_le_bytes, &mut put)?,
    }
    file.write_all(&checksum.finalize().to_le_bytes())
}

fn put_all<T: Copy, const BYTES: usize>(
    values: &[T],
    to_bytes: impl Fn(T) -> [u8; BYTES],
    put: &mut impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    for chunk in values.chunks(1 << 14) {
        let bytes: Vec<[u8; BYTES]> = chunk.iter().map(|&value| to_bytes(value)).collect();
        put(bytes.as_flattened())?;
    }
    Ok(())
}
