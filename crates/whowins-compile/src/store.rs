//! The known data of a game, laid out in columns for programs to read, and the other words that they keep.
//!
//! A list of tuples is a column for each part, and a list of lists or texts is one column of all their members, with
//! where each begins. So a row of a grid, a slice and a vertex's neighbours are all runs of a column.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Reservation};
use whowins_machine::{Memory, Width};
use whowins_rules::{Datum, Member};

use crate::Refusal;
use crate::builder::{Array, NO_NUMBER, Range};
use crate::runtime::{Kind, MOST_WORDS, word_of};

/// Values up to this size are told apart by what they hold, and larger ones by where they are.
const SMALL: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ColumnId(usize);

/// Numbers in the narrowest cells that hold them.
#[derive(Clone, Copy)]
pub(crate) struct Numbers {
    pub array: Array,
    pub range: Range,
    pub len: usize,
}

#[derive(Clone)]
pub(crate) enum Column {
    /// Numbers, or the codes of characters.
    Words(Numbers),
    /// Conditions, as 0 and 1.
    Truths(Numbers),
    /// Lists, texts or sets. Where they differ in length, `starts` has where each begins, and the end of the last.
    Runs {
        kind: Kind,
        inner: ColumnId,
        lengths: Range,
        starts: Option<Numbers>,
    },
    Tuples(Vec<ColumnId>),
}

/// Stands for a value in a key, and is quick to hash.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Small(Datum),
    Large(Kind, usize, usize),
}

impl Identity {
    /// It holds for as long as the value lives.
    pub fn of(datum: &Datum) -> Identity {
        let (address, len) = match datum {
            Datum::Text(text) => (text.as_ptr().addr(), text.len()),
            Datum::List(list) | Datum::Tuple(list) => (list.as_ptr().addr(), list.len()),
            Datum::Set(set) => (set.runs().as_ptr().addr(), set.runs().len()),
            Datum::Number(_) | Datum::Truth(_) => return Identity::Small(datum.clone()),
        };
        let is_small = len as u64 <= SMALL && datum.size() <= SMALL;
        if is_small { Identity::Small(datum.clone()) } else { Identity::Large(Kind::of(datum), address, len) }
    }
}

pub(crate) struct Store {
    pub words: Vec<i64>,
    columns: Vec<Column>,
    laid_out: FxHashMap<Identity, ColumnId>,
    /// The large values that have an identity. Nothing else can take their place while they are kept.
    kept: FxHashMap<Identity, Datum>,
    memory: Reservation,
}

/// How many members a list, a text, a tuple or a set has.
pub(crate) fn len_of(datum: &Datum) -> Result<usize, Refusal> {
    match datum {
        Datum::Text(text) => Ok(text.len()),
        Datum::List(members) | Datum::Tuple(members) => Ok(members.len()),
        Datum::Set(set) => set.count().to_usize().filter(|&count| count <= MOST_WORDS as usize).ok_or(Refusal::Unsure),
        Datum::Number(_) | Datum::Truth(_) => Err(Refusal::Unsure),
    }
}

/// A number or a condition as a word.
pub(crate) fn scalar(datum: &Datum) -> Result<i64, Refusal> {
    match datum {
        Datum::Number(number) => word_of(number),
        Datum::Truth(holds) => Ok((*holds).into()),
        _ => Err(Refusal::Unsure),
    }
}

fn range_of(numbers: impl Iterator<Item = i64>) -> Range {
    let (low, high) = numbers.fold((i64::MAX, i64::MIN), |(low, high), number| (low.min(number), high.max(number)));
    if low > high { NO_NUMBER } else { Range::words(low, high) }
}

impl Store {
    pub fn new(budget: &Budget) -> Store {
        let (laid_out, kept) = Default::default();
        Store { words: Vec::new(), columns: Vec::new(), laid_out, kept, memory: budget.reservation() }
    }

    /// The identity of a value, which holds for as long as the store lives.
    pub fn identity(&mut self, datum: &Datum) -> Identity {
        let identity = Identity::of(datum);
        if let Identity::Large(..) = identity {
            self.kept.entry(identity.clone()).or_insert_with(|| datum.clone());
        }
        identity
    }

    /// A new array of zeros.
    pub fn array(&mut self, width: Width, len: usize) -> Result<Array, Refusal> {
        let base = u32::try_from(self.words.len()).map_err(|_| Refusal::Unsure)?;
        self.memory.make_room(&mut self.words, width.words(len))?;
        self.words.resize(base as usize + width.words(len), 0);
        Ok(Array { memory: Memory::Fixed(false), width, base })
    }

    /// An array of `len` numbers in `range`.
    fn packed(&mut self, len: usize, range: Range, numbers: impl Iterator<Item = i64>) -> Result<Numbers, Refusal> {
        let array = self.array(Width::holding(range.low, range.high), len)?;
        let words = &mut self.words[array.base as usize..];
        let bits = array.width.bits() as usize;
        let mask = (u64::MAX >> (64 - bits)) as i64;
        // The word is built in a register, and stored after each cell.
        numbers.fold((0, 0), |(word, at), number| {
            let word = if at % 64 == 0 { 0 } else { word } | (number & mask) << (at % 64);
            words[at / 64] = word;
            (word, at + bits)
        });
        Ok(Numbers { array, range: if range.is_empty() { Range::words(0, 0) } else { range }, len })
    }

    pub fn numbers(&mut self, numbers: &[i64]) -> Result<Numbers, Refusal> {
        self.packed(numbers.len(), range_of(numbers.iter().copied()), numbers.iter().copied())
    }

    pub fn get(&self, numbers: &Numbers, index: usize) -> i64 {
        numbers.array.width.get(&self.words[numbers.array.base as usize..], index as i64).unwrap_or(0)
    }

    pub fn column(&self, id: ColumnId) -> &Column {
        &self.columns[id.0]
    }

    /// The column of a value's members.
    pub fn members_of(&mut self, datum: &Datum, meter: &mut Meter) -> Result<ColumnId, Refusal> {
        let identity = self.identity(datum);
        if let Some(&id) = self.laid_out.get(&identity) {
            return Ok(id);
        }
        let id = self.all_members(&[datum], meter)?;
        self.laid_out.insert(identity, id);
        Ok(id)
    }

    fn add(&mut self, column: Column) -> ColumnId {
        self.columns.push(column);
        ColumnId(self.columns.len() - 1)
    }

    /// A new column of the members of several values of one type, one after another.
    pub fn all_members(&mut self, wholes: &[&Datum], meter: &mut Meter) -> Result<ColumnId, Refusal> {
        let count = wholes.iter().map(|whole| len_of(whole)).sum::<Result<usize, _>>()?;
        meter.tick(count as u64 / 4)?;
        let mut room = meter.budget().reservation();
        let numbers = match wholes.first() {
            Some(Datum::Text(_)) => {
                let texts = || wholes.iter().filter_map(|whole| whole.as_text());
                let codes = texts().flat_map(|text| text.iter()).map(|&letter| u32::from(letter).into());
                let wider =
                    |(low, high): (u32, u32), &letter| (low.min(u32::from(letter)), high.max(u32::from(letter)));
                let (low, high) = texts().fold((u32::MAX, 0), |so_far, text| text.iter().fold(so_far, wider));
                self.packed(count, Range::words(low.into(), high.into()), codes)?
            }
            Some(Datum::Set(_)) => {
                let mut numbers = Vec::new();
                room.make_room(&mut numbers, count)?;
                for whole in wholes {
                    let Datum::Set(set) = whole else { return Err(Refusal::Unsure) };
                    set.iter().try_for_each(|number| word_of(&number).map(|word| numbers.push(word)))?;
                }
                self.numbers(&numbers)?
            }
            _ => {
                let mut members = Vec::new();
                room.make_room(&mut members, count)?;
                members.extend(wholes.iter().filter_map(|whole| whole.as_list()).flat_map(|list| list.iter()));
                return self.column_of(&members, meter);
            }
        };
        Ok(self.add(Column::Words(numbers)))
    }

    fn column_of(&mut self, members: &[&Datum], meter: &mut Meter) -> Result<ColumnId, Refusal> {
        let _room = meter.budget().reserve(8 * (members.len() as u64 + 1))?;
        let column = match members.first() {
            first @ (None | Some(Datum::Number(_) | Datum::Truth(_))) => {
                let words = members.iter().map(|member| scalar(member)).collect::<Result<Vec<_>, _>>()?;
                let numbers = self.numbers(&words)?;
                if let Some(Datum::Truth(_)) = first { Column::Truths(numbers) } else { Column::Words(numbers) }
            }
            Some(Datum::Tuple(first)) => {
                let mut part = |index: usize| {
                    let parts: Vec<&Datum> = members.iter().filter_map(|member| member.as_list()?.get(index)).collect();
                    self.column_of(&parts, meter)
                };
                Column::Tuples((0..first.len()).map(&mut part).collect::<Result<_, _>>()?)
            }
            Some(first) => {
                let mut starts = Vec::with_capacity(members.len() + 1);
                starts.push(0);
                for member in members {
                    starts.push(starts[starts.len() - 1] + len_of(member)? as i64);
                }
                let lengths = range_of(starts.windows(2).map(|pair| pair[1] - pair[0]));
                let starts = (lengths.low < lengths.high).then(|| self.numbers(&starts)).transpose()?;
                Column::Runs { kind: Kind::of(first), inner: self.all_members(members, meter)?, lengths, starts }
            }
        };
        Ok(self.add(column))
    }
}
