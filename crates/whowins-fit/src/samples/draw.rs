//! Random inputs of a given size. Uniform ones would nearly never have a tie, a long run or a rare constant, so each
//! draw has a style of its own.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{Datum, Error, Int, Type};

use super::Space;
use super::fence::Choice;
use super::space::{Range, blank};

/// No input is drawn longer, whatever its premises ask.
const LONGEST: i128 = 1 << 13;
/// How many lengths are tried, from the wanted one up, for premises such as `len(s) % 2 == 0`.
const LENGTH_TRIES: usize = 6;

/// How large inputs are wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    /// The length of the first list or text. The others are no longer, if the premises allow.
    pub length: usize,
    /// How far numbers may be from the least; a text has at most one letter more.
    pub spread: i128,
    /// A number near which some should be, however far it is.
    pub landmark: Option<i128>,
}

/// How the numbers of one draw lie in their range.
#[derive(Clone, Copy)]
enum Scatter {
    Uniform,
    /// Every count of bits is as likely.
    Magnitudes,
    /// Within a few of this number.
    Around(i128),
    /// Half of them within a few of the least.
    OftenSmall,
}

/// Where the members of one input come from.
pub(super) struct Palette {
    allowed: Range,
    range: Range,
    scatter: Scatter,
    landmark: Option<i128>,
    letters: Vec<char>,
    /// The length of the lists and texts within it.
    inner_length: usize,
}

impl Palette {
    fn number(&self, rng: &mut Rng) -> i128 {
        let Range { low, high } = self.range;
        if let Some(landmark) = self.landmark.filter(|_| rng.u8(..3) == 0) {
            return self.allowed_near(landmark + [-1, 0, 0, 1, 2][rng.usize(..5)]);
        }
        let narrowed = |spread| self.range.near_zero(spread);
        let Range { low, high } = match self.scatter {
            Scatter::Magnitudes => narrowed((high - low) >> rng.u32(..=(high - low).max(1).ilog2())),
            Scatter::Around(centre) => Range { low: low.max(centre - 2), high: high.min(centre + 1) },
            Scatter::OftenSmall if rng.bool() => narrowed(rng.i128(0..3)),
            Scatter::Uniform | Scatter::OftenSmall => self.range,
        };
        rng.i128(low..=high)
    }

    pub fn allowed_near(&self, number: i128) -> i128 {
        number.clamp(self.allowed.low, self.allowed.high)
    }

    /// A value of that type, or else a letter.
    pub fn value(&self, kind: Option<&Type>, rng: &mut Rng) -> Datum {
        let mut letters = |count| Datum::Text((0..count).filter_map(|_| rng.choice(&self.letters).copied()).collect());
        match kind {
            None => letters(1),
            Some(Type::Text) => letters(self.inner_length),
            Some(Type::Tuple(columns)) => Datum::tuple(columns.iter().map(|column| self.value(Some(column), rng))),
            Some(Type::List(member) | Type::Bag(member)) => {
                Datum::list((0..self.inner_length).map(|_| self.value(Some(member), rng)))
            }
            Some(_) => Int::from(self.number(rng)).into(),
        }
    }

    fn members(&self, kind: Option<&Type>, length: usize, rng: &mut Rng) -> Vec<Datum> {
        let mut members: Vec<Datum> = (0..length).map(|_| self.value(kind, rng)).collect();
        let style = rng.u8(..12);
        let few = rng.usize(1..=3);
        let lead = rng.usize(..=length);
        for place in 1..length {
            let copied = match style {
                0 => rng.usize(..few.min(place + 1)),
                1 | 2 if rng.u8(..4) > 0 => place - 1,
                3 if rng.usize(..length) > few => 0,
                4 | 5 if place % 2 == 1 && rng.usize(..length) > 0 => place - 1,
                6 if place < lead => 0,
                _ => place,
            };
            members[place] = members[copied].clone();
        }
        match style {
            3 | 4 => rng.shuffle(&mut members),
            7 => members.sort(),
            _ => {}
        }
        if rng.u8(..4) == 0 {
            members.reverse();
        }
        members
    }
}

impl Space {
    /// `None` where the fences leave the input no number.
    pub(super) fn palette(
        &self,
        input: usize,
        inputs: &[Datum],
        size: Size,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Palette>, Error> {
        let allowed = self.range(Choice::Contents(input), inputs, budget)?;
        if allowed.low > allowed.high {
            return Ok(None);
        }
        // A lone number often counts members or turns, so it should reach the length.
        let spread = if self.has_length(input) || rng.bool() { size.spread } else { size.length as i128 + 1 };
        let range = allowed.near_zero(spread);
        let scatter = match rng.u8(..8) {
            0 => Scatter::Magnitudes,
            1 => Scatter::Around(rng.i128(range.low..=range.high)),
            2 | 3 => Scatter::OftenSmall,
            _ => Scatter::Uniform,
        };
        let mut letters = self.alphabets[input].clone();
        if rng.u8(..4) > 0 {
            rng.shuffle(&mut letters);
        }
        // The letters that the rules single out come first, as a rule.
        if rng.u8(..8) > 0 {
            letters.sort_by_key(|letter| !self.named_letters.contains(letter));
        }
        letters.truncate(usize::try_from(size.spread + 1).unwrap_or(usize::MAX));
        let inner_length = rng.usize(1..=size.length.clamp(1, 4));
        Ok(Some(Palette { allowed, range, scatter, landmark: size.landmark, letters, inner_length }))
    }

    /// Blanks whose lengths keep the premises.
    fn draw_lengths(&self, length: usize, rng: &mut Rng, budget: &Budget) -> Result<Option<Vec<Datum>>, Error> {
        for length in (length..).take(LENGTH_TRIES) {
            let mut inputs = vec![Datum::Number(Int::ZERO); self.kinds.len()];
            let mut wanted = length;
            for input in (0..inputs.len()).filter(|&input| self.has_length(input)) {
                let range = self.range(Choice::Length(input), &inputs, budget)?;
                inputs[input] = blank((wanted as i128).min(range.high).clamp(range.low.min(LONGEST), LONGEST) as usize);
                wanted = if rng.bool() { length } else { rng.usize(..=length) };
            }
            if self.allows_lengths(&inputs, budget)? {
                return Ok(Some(inputs));
            }
        }
        Ok(None)
    }

    /// Random inputs of about that size which keep the premises, if some are found.
    pub fn draw(&self, size: Size, rng: &mut Rng, budget: &Budget) -> Result<Option<Vec<Datum>>, Error> {
        let Some(mut inputs) = self.draw_lengths(size.length, rng, budget)? else { return Ok(None) };
        for input in 0..inputs.len() {
            let length = inputs[input].as_text().map_or(1, |blank| blank.len());
            budget.spend(50 + 10 * length as u64)?;
            let Some(palette) = self.palette(input, &inputs, size, rng, budget)? else { return Ok(None) };
            let mut members = palette.members(self.member_kind(input), length, rng);
            if length > 1 && rng.u8(..10) == 0 {
                balance(&mut members, &palette, rng);
            }
            inputs[input] = self.assembled(input, members);
        }
        self.repaired(inputs, size, rng, budget)
    }
}

/// Makes one number about the sum or the xor of the others, as chance would not.
fn balance(members: &mut [Datum], palette: &Palette, rng: &mut Rng) {
    let place = rng.usize(..members.len());
    let others = members.iter().enumerate().filter(|(other, _)| *other != place);
    let Some(others) = others.map(|(_, member)| member.as_number()?.to_i64()).collect::<Option<Vec<_>>>() else {
        return;
    };
    let others = others.into_iter().map(i128::from);
    let total = if rng.bool() { others.sum::<i128>() + rng.i128(-1..=1) } else { others.fold(0, |all, one| all ^ one) };
    members[place] = Int::from(palette.allowed_near(total)).into();
}
