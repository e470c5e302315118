//! How each state variable is held, as one or more *coordinates*: whole numbers, each with a range.
//!
//! A list or a text takes the first of these forms that no move takes it out of. That is found by trying.
//!
//! | form | coordinates |
//! | --- | --- |
//! | a slice of the start, or of a param that the start is a slice of | its two ends |
//! | a sublist of the start | a bit mask |
//! | cells: it keeps the lengths that the start has | one for each number or character |
//! | interned | the number that the runtime gives it |

use std::hash::Hash;

use rustc_hash::FxHashMap;
use whowins_analysis::clamped;
use whowins_budget::{Meter, Stop};
use whowins_machine::Width;
use whowins_rules::{Bounds, Datum, Member, ParamValue};

use crate::Refusal;
use crate::builder::{Array, NUMBERS, Range};
use crate::lower::{CHARACTERS, MOST_ITEMS};
use crate::runtime::{Kind, MOST_ID, word_of};
use crate::store::{ColumnId, len_of};
use crate::workshop::Workshop;

/// The most members of a list that is held as a mask.
const MOST_BITS: usize = 60;
/// Equal members let several masks stand for one list. That may cost this factor, or this many masks.
const MOST_MASKS_A_SUBLIST: u64 = 8;
const FEW_MASKS: u64 = 1 << 10;

/// The list or the text that a variable is always a part of.
#[derive(Clone)]
pub(crate) struct Whole {
    datum: Datum,
    pub kind: Kind,
    pub len: i64,
    /// No other value has this column.
    pub column: ColumnId,
}

#[derive(Clone)]
pub(crate) enum Form {
    Number,
    Slice(Whole),
    /// With room for the places of its members.
    Sublist(Whole, Array),
    /// With a value that has the lengths.
    Cells(Datum),
    Interned,
}

/// The forms of a list or a text, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Slice,
    Sublist,
    Cells,
    Interned,
}

/// The numbers that a variable may hold, as far as they are words.
pub(crate) fn legal_numbers(bounds: &Bounds) -> Range {
    Range::words(clamped(&bounds.low), bounds.high.as_ref().map_or(NUMBERS.high, clamped))
}

/// Shows `visit` each number of a value and the code of each character, and whether it is a character.
fn each_cell(datum: &Datum, visit: &mut impl FnMut(Result<i64, Refusal>, bool)) {
    match datum {
        Datum::Number(number) => visit(word_of(number), false),
        Datum::Text(text) => text.iter().for_each(|&letter| visit(Ok(u32::from(letter).into()), true)),
        _ => datum.as_list().into_iter().flat_map(|members| members.iter()).for_each(|member| each_cell(member, visit)),
    }
}

fn have_equal_lengths(a: &Datum, b: &Datum) -> bool {
    match (a.as_list(), b.as_list()) {
        (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| have_equal_lengths(a, b)),
        _ => a.as_text().map(|text| text.len()) == b.as_text().map(|text| text.len()),
    }
}

fn place_of<T: Member>(whole: &[T], part: &[T], meter: &mut Meter) -> Result<Option<usize>, Stop> {
    for from in 0..(whole.len() + 1).saturating_sub(part.len()) {
        if whole.get(from).zip(part.first()).is_none_or(|(a, b)| a == b) {
            meter.tick(1 + part.len() as u64 / 64)?;
            if whole[from..].starts_with(part) {
                return Ok(Some(from));
            }
        }
    }
    meter.tick(whole.len() as u64 / 8).map(|()| None)
}

/// Where `part` first stands in `whole` as a slice.
fn slice_in(whole: &Datum, part: &Datum, meter: &mut Meter) -> Result<Option<usize>, Stop> {
    match (whole, part) {
        (Datum::Text(whole), Datum::Text(part)) => place_of(whole, part, meter),
        (Datum::List(whole), Datum::List(part)) => place_of(whole, part, meter),
        _ => Ok(None),
    }
}

fn mask_of<T: Member>(whole: &[T], part: &[T]) -> Option<i64> {
    let mut places = whole.iter().enumerate();
    part.iter().map(|member| places.find(|(_, own)| *own == member).map(|(place, _)| 1 << place)).sum()
}

/// Whether masks are not many more than the distinct sublists.
fn suits_masks<T: Member + Hash>(members: &[T]) -> bool {
    if members.len() > MOST_BITS {
        return false;
    }
    // A member doubles the sublists, but for those that already ended with its last equal.
    let mut before_last = FxHashMap::default();
    let sublists =
        members.iter().fold(1u64, |count, member| 2 * count - before_last.insert(member, count).unwrap_or(0));
    1 << members.len() <= FEW_MASKS.max(sublists.saturating_mul(MOST_MASKS_A_SUBLIST))
}

impl Whole {
    fn of(datum: &Datum, shop: &mut Workshop) -> Result<Whole, Refusal> {
        let column = shop.store.all_members(&[datum], &mut shop.runtime.meter)?;
        Ok(Whole { datum: datum.clone(), kind: Kind::of(datum), len: len_of(datum)? as i64, column })
    }

    /// A param that a text is a slice of, since later starts may be other slices of it; or else the start itself.
    fn around(start: &Datum, shop: &mut Workshop) -> Result<Whole, Refusal> {
        for param in shop.instance.clone().params() {
            if let ParamValue::Data(whole @ Datum::Text(_)) = param
                && slice_in(whole, start, &mut shop.runtime.meter)?.is_some()
            {
                return Whole::of(whole, shop);
            }
        }
        Whole::of(start, shop)
    }
}

impl Form {
    /// The best form for a start, from `rank` on.
    pub fn of(start: &Datum, rank: Rank, shop: &mut Workshop) -> Result<Form, Refusal> {
        let (is_sequence, suits_masks) = match start {
            Datum::Number(_) => return Ok(Form::Number),
            Datum::Text(text) => (true, suits_masks(text)),
            Datum::List(members) => (true, suits_masks(members)),
            _ => (false, false),
        };
        let mut cells = 0;
        if rank <= Rank::Cells && start.size() <= 4 * MOST_ITEMS as u64 {
            each_cell(start, &mut |_, _| cells += 1);
        }
        Ok(if rank <= Rank::Slice && is_sequence {
            Form::Slice(Whole::around(start, shop)?)
        } else if rank <= Rank::Sublist && suits_masks {
            Form::Sublist(Whole::of(start, shop)?, shop.store.array(Width::Bits8, MOST_BITS + 1)?)
        } else if (1..=MOST_ITEMS).contains(&cells) {
            Form::Cells(start.clone())
        } else {
            Form::Interned
        })
    }

    /// The rank to try where this form does not do.
    pub fn next_rank(&self) -> Option<Rank> {
        match self {
            Form::Slice(_) => Some(Rank::Sublist),
            Form::Sublist(..) => Some(Rank::Cells),
            Form::Cells(_) => Some(Rank::Interned),
            Form::Number | Form::Interned => None,
        }
    }

    pub fn in_words(&self) -> Option<&'static str> {
        match self {
            Form::Number => None,
            Form::Slice(_) => Some("the ends of a slice"),
            Form::Sublist(..) => Some("a bit mask"),
            Form::Cells(_) => Some("fixed cells"),
            Form::Interned => Some("packed bytes"),
        }
    }

    /// All that each of its coordinates can be, where the variable's numbers lie in `legal`.
    pub fn limits(&self, legal: Range) -> Vec<Range> {
        match self {
            Form::Number => vec![legal],
            Form::Slice(whole) => vec![Range::words(0, whole.len); 2],
            Form::Sublist(whole, _) => vec![Range::words(0, (1 << whole.len) - 1)],
            Form::Interned => vec![Range::words(0, MOST_ID)],
            Form::Cells(template) => {
                let mut limits = Vec::new();
                each_cell(template, &mut |_, is_character| limits.push(if is_character { CHARACTERS } else { legal }));
                limits
            }
        }
    }

    /// Appends the coordinates of a value, and says whether it has the form.
    pub fn locate(&self, value: &Datum, shop: &mut Workshop, coordinates: &mut Vec<i64>) -> Result<bool, Refusal> {
        match (self, value) {
            (Form::Number, Datum::Number(number)) => coordinates.push(word_of(number)?),
            (Form::Slice(whole), _) if let Some(from) = slice_in(&whole.datum, value, &mut shop.runtime.meter)? => {
                coordinates.extend([from, from + len_of(value)?].map(|end| end as i64));
            }
            (Form::Sublist(Whole { datum, .. }, _), _) => {
                let of_text = datum.as_text().zip(value.as_text()).and_then(|(whole, part)| mask_of(whole, part));
                let of_list = datum.as_list().zip(value.as_list()).and_then(|(whole, part)| mask_of(whole, part));
                let Some(mask) = of_text.or(of_list) else { return Ok(false) };
                coordinates.push(mask);
            }
            (Form::Cells(template), _) if have_equal_lengths(template, value) => {
                let mut result = Ok(());
                each_cell(value, &mut |cell, _| result = result.and(cell.map(|cell| coordinates.push(cell))));
                result?;
            }
            (Form::Interned, _) => coordinates.push(shop.runtime.intern(value)?),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
