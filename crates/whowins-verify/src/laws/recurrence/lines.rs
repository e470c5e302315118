//! Euclid's game with only some of the multiples, under normal play; see [`euclid`](super::euclid) for its lines.
//!
//! **Theorem.** Every move stays on its line. So the outcome depends on the rest of the game only through the exit, and
//! a rule for one line decides all: where no move joins two places that it calls lost, and every other place has a move
//! to one, it is right, by induction on the sum of the numbers.

use whowins_rules::{Cond, Error, Int, Node, Num};
use whowins_words::words;

use super::duties::Duties;
use super::euclid::{Descent, line};
use super::site::Site;
use super::terms::{Terms, applied, holds_of};
use super::{Knows, Theory};

/// Takes of some multiples of the smaller number from the larger, until one is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    /// The two numbers, over the position.
    pub pair: [Num; 2],
    /// Holds of the smaller number, q and j, wherever a move from the place q takes that number j times.
    pub may_take: Cond,
    /// Where the place q ≥ 1 is lost, if the exit is won and if it is lost. The arguments are the smaller number and q.
    pub lost: [Cond; 2],
    /// Likewise, a j that wins at the other places.
    pub winning: [Num; 2],
}

impl Lines {
    fn is_lost(&self, mut lines: Descent, site: &mut Site<'_>) -> Result<bool, Error> {
        // The answer, if the position where `lines` stands is won and if it is lost.
        let mut answers = [false, true];
        while answers[0] != answers[1]
            && let Some((low, q)) = lines.next_line(site)?
        {
            let arguments = [low, q];
            let [won, lost] = &self.lost;
            answers = [site.holds(won, &arguments)?, site.holds(lost, &arguments)?].map(|is| answers[usize::from(is)]);
        }
        Ok(answers[1])
    }
}

impl Theory for Lines {
    fn knows(&self) -> Knows {
        Knows::Outcomes
    }

    fn state(&self, duties: &mut Duties<'_>) {
        duties.require(!duties.is_misere());
        let (low, high, keeps_low, rest) = line(&self.pair, duties);
        let (width, place, taken) = (duties.width(), high.over(&low), high.minus(&rest));
        let may_take = |arguments: [&Num; 3]| holds_of(&self.may_take, width, &arguments);
        duties.function(Node::Cond(&self.may_take), 3, 1);
        duties.every_move(Cond::all([low.ge(1), keeps_low, taken.ge(1), taken.modulo(&low).is(0)]));
        duties.every_move(may_take([&low, &place, &taken.over(&low)]));

        let [x, q, j] = &[0, 1, 2].map(|index| duties.unknown(index));
        for ((lost, winning), is_exit_lost) in self.lost.iter().zip(&self.winning).zip([false, true]) {
            duties.function(Node::Cond(lost), 2, 1);
            duties.function(Node::Num(winning), 2, 1);
            let is_lost = |x: &Num, q: &Num| {
                Cond::If(q.is(0).into(), Cond::Const(is_exit_lost).into(), holds_of(lost, width, &[x, q]).into())
            };
            let given = [x.ge(1), j.between(1, q), is_lost(x, q), may_take([x, q, j])];
            duties.always(
                words!("no move joins two lost places", "两个必败态之间没有走法"),
                3,
                given,
                is_lost(x, &q.minus(j)).negated(),
            );
            let given = [x.ge(1), q.ge(1), is_lost(x, q).negated(), j.is(applied(winning, width, &[x, q]))];
            duties.always(
                words!("the winning take wins", "必胜的取法确实能获胜"),
                3,
                given,
                Cond::all([j.between(1, q), is_lost(x, &q.minus(j))]),
            );

            let count = &duties.unknown(0);
            let is_winning = count.is(applied(winning, width, &[&low, &place]));
            let given = [low.ge(1), is_lost(&low, &place).negated(), is_winning, count.between(1, &place)];
            duties.some_move(1, given, taken.is(count.times(&low)));
        }
        duties.ends(low.is(0), Cond::Const(false));
        duties.stuck_within(Cond::Const(true));
    }

    fn value(&self, site: &mut Site<'_>, _: bool) -> Result<Int, Error> {
        let is_lost = self.is_lost(Descent::new(&self.pair, false, site)?, site)?;
        Ok(u8::from(!is_lost).into())
    }

    fn reply(&self, site: &mut Site<'_>, _: bool, _: &Int) -> Result<Option<Vec<Int>>, Error> {
        let mut lines = Descent::new(&self.pair, false, site)?;
        let Some((low, q)) = lines.next_line(site)? else { return Ok(None) };
        let exit = usize::from(self.is_lost(lines, site)?);
        let count = site.apply(&self.winning[exit], &[low, q])?;
        site.target(exit, &[count])
    }
}
