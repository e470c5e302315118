//! Euclid's game: take a multiple of the smaller number from the larger.
//!
//! Write the larger as q · low + rest, with q as great as a move may take. The positions (low, j · low + rest) for j in
//! 0..q are a *line*. Play runs down it until it reaches the *exit* j = 0, where the two numbers change roles.
//!
//! **Theorem.** If the exit has the value g, then G = q where q > g, and else G = q − 1.
//!
//! **Proof.** Each j can move to all below it, so j = 1, 2, … get the natural numbers other than g, in order. If an end
//! of play counts as 1, the same recurrence holds. It turns a pair of equal values into another, and (0, 1) or (1, 0)
//! into the other of these or into (q, q): so the game is tame.

use whowins_rules::{Cond, Error, Int, Num};

use super::duties::Duties;
use super::site::Site;
use super::terms::{Terms, at};
use super::{Knows, Theory};

/// Takes of any multiple of the smaller number from the larger.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Euclid {
    /// The two numbers, over the position.
    pub pair: [Num; 2],
    /// Whether no move may leave 0. In any case, play is over at a 0.
    pub stays_positive: bool,
}

/// The lines that a pair passes through, until play is over.
pub(super) struct Descent {
    low: Int,
    high: Int,
    /// The least that a move may leave.
    least: i64,
}

impl Descent {
    pub fn new(pair: &[Num; 2], stays_positive: bool, site: &mut Site<'_>) -> Result<Descent, Error> {
        let [low, high] = site.sorted(pair)?;
        Ok(Descent { low, high, least: stays_positive.into() })
    }

    /// The smaller number and q. It then stands at the exit.
    pub fn next_line(&mut self, site: &mut Site<'_>) -> Result<Option<(Int, Int)>, Error> {
        site.meter.tick(3 + self.high.cost())?;
        let Some((q, rest)) = (&self.high - self.least).div_mod(&self.low).filter(|(q, _)| !q.is_zero()) else {
            return Ok(None);
        };
        self.high = std::mem::replace(&mut self.low, &rest + self.least);
        Ok(Some((self.high.clone(), q)))
    }
}

/// The smaller and the larger of a natural pair; that a move keeps the smaller; and what it leaves of the larger.
pub(super) fn line(pair: &[Num; 2], duties: &mut Duties<'_>) -> (Num, Num, Cond, Num) {
    let [a, b] = pair;
    duties.natural(a);
    duties.natural(b);
    let (low, high) = (a.least(b), a.greatest(b));
    duties.takes_multiples_of(&low);
    let (x, y) = (at(a, &duties.next()), at(b, &duties.next()));
    let keeps_low = Cond::any([x.is(&low), y.is(&low)]);
    let rest = x.plus(y).minus(&low);
    (low, high, keeps_low, rest)
}

impl Euclid {
    /// The value where `lines` stands. The exit's value is its own q or one less, so only a run of equal q matters.
    fn value_at(mut lines: Descent, site: &mut Site<'_>, misere: bool) -> Result<Int, Error> {
        let end = Int::from(u8::from(misere));
        let Some((_, q)) = lines.next_line(site)? else { return Ok(end) };
        let mut is_flipped = false;
        let is_lowered = loop {
            match lines.next_line(site)? {
                None => break q <= end,
                Some((_, next)) if next != q => break q < next,
                Some(_) => is_flipped = !is_flipped,
            }
        };
        Ok(&q - i64::from(is_lowered != is_flipped))
    }
}

impl Theory for Euclid {
    fn knows(&self) -> Knows {
        Knows::Tame
    }

    fn state(&self, duties: &mut Duties<'_>) {
        let (low, high, keeps_low, rest) = line(&self.pair, duties);
        let least = i64::from(self.stays_positive);
        let is_multiple = high.minus(&rest).modulo(&low).is(0);
        duties.every_move(Cond::all([low.ge(1), keeps_low.clone(), rest.between(least, high.minus(1)), is_multiple]));

        let count = duties.unknown(0);
        let left = high.minus(count.times(&low));
        duties.some_move(1, [low.ge(1), count.ge(1), left.ge(least)], Cond::all([keeps_low, rest.is(left)]));
        let is_over = Cond::any([low.is(0), high.minus(&low).lt(least)]);
        duties.ends(is_over.clone(), Cond::all([is_over.negated(), high.modulo(&low).is(0)]));
    }

    fn value(&self, site: &mut Site<'_>, misere: bool) -> Result<Int, Error> {
        Euclid::value_at(Descent::new(&self.pair, self.stays_positive, site)?, site, misere)
    }

    fn reply(&self, site: &mut Site<'_>, misere: bool, wanted: &Int) -> Result<Option<Vec<Int>>, Error> {
        let mut lines = Descent::new(&self.pair, self.stays_positive, site)?;
        let Some((_, q)) = lines.next_line(site)? else { return Ok(None) };
        let exit = Euclid::value_at(lines, site, misere)?;
        let place = if *wanted == exit { Int::ZERO } else { wanted + i64::from(*wanted < exit) };
        site.target(0, &[&q - &place])
    }
}
