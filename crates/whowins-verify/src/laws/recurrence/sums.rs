//! The value of a sum from those of its parts, and a winning move in it.
//!
//! A game is *tame* if each position has the same value under both conventions, or 0 under one and 1 under the other:
//! it is then *fickle*. A misère sum of such games is lost where the xor of the normal values is 0, or is 1 if all its
//! parts are fickle. For the usual move of Nim wins unless it would leave only fickle parts, and then the move that
//! gives that part the same number as its misère value does. A move never keeps a value of either kind.

use whowins_rules::{Convention, Error, Int, Position, Sum};

use super::site::Site;
use super::{Knows, RecurrenceLaw};
use crate::laws::Valuation;
use crate::{Goal, outcome_of};

/// The value of one part: under normal play, where the law is about a misère sum.
struct Part {
    value: Int,
    is_fickle: bool,
}

/// All that matters about a sum.
#[derive(Default)]
struct Tally {
    xor: Int,
    /// How many parts are not fickle.
    firm: Int,
}

impl Tally {
    /// With `copies` more of `part`, which may be negative.
    fn with(&self, part: &Part, copies: &Int) -> Tally {
        let xor = if copies.is_odd() { &self.xor ^ &part.value } else { self.xor.clone() };
        Tally { xor, firm: if part.is_fickle { self.firm.clone() } else { &self.firm + copies } }
    }
}

impl RecurrenceLaw {
    /// Whether it decides sums under misère play.
    pub fn knows_misere_sums(&self) -> bool {
        let is_misere = self.family().game().is_plain() && self.family().rules().convention() == Convention::Misere;
        is_misere && self.claim().is_misere && self.claim().shape.theory().knows() == Knows::Tame
    }

    fn part(&self, site: &mut Site<'_>, position: Position<'_>) -> Result<Part, Error> {
        let theory = self.claim().shape.theory();
        let is_tame = self.knows_misere_sums();
        site.go_to(position.numbers().to_vec());
        let value = theory.value(site, self.claim().is_misere && !is_tame)?;
        let is_fickle = is_tame && value <= Int::ONE && theory.value(site, true)? != value;
        Ok(Part { value, is_fickle })
    }

    fn is_lost(&self, tally: &Tally) -> bool {
        tally.xor == u8::from(self.knows_misere_sums() && tally.firm.is_zero()).into()
    }

    /// `None` where it does not decide the sum.
    fn tally(&self, site: &mut Site<'_>, sum: &Sum) -> Result<Option<Tally>, Error> {
        let adds_up = self.knows() == Goal::Grundy || self.knows_misere_sums();
        if !(adds_up || sum.single().is_some()) || !site.is_member()? {
            return Ok(None);
        }
        let mut tally = Tally::default();
        for (position, copies) in sum.parts() {
            site.go_to(position.numbers().to_vec());
            if !site.all_hold(&self.claim().within)? {
                return Ok(None);
            }
            tally = tally.with(&self.part(site, position)?, copies);
        }
        Ok(Some(tally))
    }

    pub(super) fn value_of(&self, site: &mut Site<'_>, sum: &Sum) -> Result<Option<Valuation>, Error> {
        Ok(self.tally(site, sum)?.map(|tally| Valuation {
            outcome: outcome_of(self.is_lost(&tally)),
            grundy: (self.knows() == Goal::Grundy).then_some(tally.xor),
        }))
    }

    /// The index of a part, and what replaces it.
    pub(super) fn winning_move(&self, site: &mut Site<'_>, sum: &Sum) -> Result<Option<(usize, Sum)>, Error> {
        let Some(tally) = self.tally(site, sum)?.filter(|tally| !self.is_lost(tally)) else { return Ok(None) };
        for (index, (position, _)) in sum.parts().enumerate() {
            let part = self.part(site, position)?;
            let others = tally.with(&part, &Int::from(-1));
            // The convention of the value that is to fall, that value, and what it must become.
            let (misere, own, wanted) = match (self.knows_misere_sums() && others.firm.is_zero(), part.is_fickle) {
                (true, true) => (part.value.is_zero(), Int::ONE, Int::ZERO),
                (true, false) => (true, part.value, others.xor),
                (false, _) => (self.claim().is_misere && !self.knows_misere_sums(), part.value, others.xor),
            };
            site.go_to(position.numbers().to_vec());
            if wanted < own
                && let Some(target) = self.claim().shape.theory().reply(site, misere, &wanted)?
            {
                return Ok(Some((index, Sum::of(Position::new(&target)))));
            }
        }
        Ok(None)
    }
}
