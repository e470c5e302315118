//! Conditions made of a few atoms: a decision list, or an `if` with a short list on each side.

use whowins_budget::Budget;
use whowins_rules::{BinOp, Cond, Num};

use super::atoms::{Atom, Atoms, Test};
use super::bits::Bits;
use super::{Example, Sort, Vocabulary, enumerate};
use crate::obstacle::Attempt;

/// A formula that costs more than this, about 30 words and signs, is no longer one that a person would write.
const MAX_COST: u32 = 300;
/// What `and`, `or` and `if` cost.
const JOIN: u32 = 16;

pub(super) struct Found {
    pub cond: Cond,
    pub cost: u32,
}

/// An atom, or its negation, that holds only on examples with one answer.
struct Pure {
    atom: Atom,
    holds: bool,
    answer: bool,
    /// The share of that answer's examples that it settles, less a little for its cost.
    merit: f64,
}

pub(super) fn fit(vocabulary: &Vocabulary, examples: &[Example], budget: &Budget) -> Attempt<Option<Cond>> {
    let yes = Bits::of(examples, |example| example.value != 0);
    let no = Bits::of(examples, |example| example.value == 0);
    if yes.is_empty() || no.is_empty() {
        return Ok(Some(Cond::Const(!yes.is_empty())));
    }
    let [terms] = enumerate([Sort::Term], vocabulary, examples, budget)?;
    let atoms = Atoms::new(vocabulary, terms, examples, budget)?;
    Ok(atoms.separate(&yes, &no, budget)?.map(|found| found.cond))
}

impl Atoms<'_> {
    /// A condition that holds on `yes` and not on `no`.
    pub(super) fn separate(&self, yes: &Bits, no: &Bits, budget: &Budget) -> Attempt<Option<Found>> {
        let short = self.list(yes, no, &[6], MAX_COST, budget)?;
        let limit = |found: &Option<Found>, otherwise| found.as_ref().map_or(otherwise, |found: &Found| found.cost - 1);
        if limit(&short, MAX_COST) <= 130 {
            return Ok(short);
        }
        let long = self.list(yes, no, &[4, 3, 2], limit(&short, MAX_COST), budget)?.or(short);
        Ok(self.branch(yes, no, limit(&long, MAX_COST), budget)?.or(long))
    }

    /// The cheapest `if` within `limit`.
    fn branch(&self, yes: &Bits, no: &Bits, mut limit: u32, budget: &Budget) -> Attempt<Option<Found>> {
        let simple = |atom: &&Atom| match (&atom.test, &self.terms[atom.term].num) {
            (Test::Equals(0), Num::Binary(BinOp::Mod, _, by, _)) => {
                by.constant().is_some_and(|by| *by <= 4.into()) && self.terms[atom.term].cost <= 52
            }
            (Test::AtMost(1), Num::Binary(BinOp::Max, ..)) => true,
            (Test::AtMost(bound @ 10..), Num::Var(_)) => self.vocabulary.constants.contains(bound),
            (Test::Equals(0), Num::Var(_)) | (Test::AtMost(-1 | 0), Num::Binary(BinOp::Sub, ..)) => atom.cost <= 45,
            _ => false,
        };
        let mut best = None;
        let mut tests: Vec<&Atom> = self.atoms.iter().filter(simple).collect();
        // There are few thresholds and many remainders, which must not crowd them out.
        tests.sort_by_key(|atom| !matches!(atom.test, Test::AtMost(1..)));
        for atom in tests.into_iter().take(32) {
            let Some(left) = limit.checked_sub(atom.cost + 2 * JOIN + 30) else { continue };
            let Some(other) = self.list(&yes.without(&atom.holds), &no.without(&atom.holds), &[3], left, budget)?
            else {
                continue;
            };
            let Some(own) =
                self.list(&yes.and(&atom.holds), &no.and(&atom.holds), &[3], left + 30 - other.cost, budget)?
            else {
                continue;
            };
            if ![&own, &other].iter().any(|side| matches!(side.cond, Cond::Const(_))) {
                let cost = atom.cost + 2 * JOIN + own.cost + other.cost;
                best = Some(Found {
                    cond: Cond::If(Box::new(self.write(atom, true)), Box::new(own.cond), Box::new(other.cond)),
                    cost,
                });
                limit = cost - 1;
            }
        }
        Ok(best)
    }

    /// The cheapest decision list found within `limit`; `widths` says how many first steps to try at each depth.
    fn list(&self, yes: &Bits, no: &Bits, widths: &[usize], mut limit: u32, budget: &Budget) -> Attempt<Option<Found>> {
        if yes.is_empty() || no.is_empty() {
            return Ok(Some(Found { cond: Cond::Const(!yes.is_empty()), cost: 0 }));
        }
        budget.spend(self.atoms.len() as u64)?;
        let (exact, steps) = self.scan(yes, no, widths.first().copied().unwrap_or(0), limit);
        let mut best = exact.map(|(atom, holds)| Found { cond: self.write(&atom, holds), cost: atom.cost });
        for Pure { atom, holds, answer, .. } in steps {
            limit = best.as_ref().map_or(limit, |best| best.cost - 1);
            let Some(left) = limit.checked_sub(atom.cost + JOIN).filter(|&left| left >= 24) else { continue };
            let rest = |examples: &Bits| if holds { examples.without(&atom.holds) } else { examples.and(&atom.holds) };
            if let Some(Found { cond, cost }) = self.list(&rest(yes), &rest(no), &widths[1..], left, budget)? {
                let cond = if answer {
                    Cond::any([self.write(&atom, holds), cond])
                } else {
                    Cond::all([self.write(&atom, !holds), cond])
                };
                best = Some(Found { cond, cost: cost + atom.cost + JOIN });
            }
        }
        Ok(best)
    }

    /// The cheapest atom that separates the examples, and the best `width` that settle some of them.
    fn scan(&self, yes: &Bits, no: &Bits, width: usize, limit: u32) -> (Option<(Atom, bool)>, Vec<Pure>) {
        let mut exact = None::<(Atom, bool)>;
        let mut steps = [Vec::<Pure>::new(), Vec::new()];
        let sides = [no, yes];
        let totals = [no.count(), yes.count()];
        let mut consider = |atom: &Atom| {
            for (answer, holds) in [(true, true), (false, true), (true, false), (false, false)] {
                let own = sides[usize::from(answer)];
                let other = sides[usize::from(!answer)];
                let total = totals[usize::from(answer)];
                if if holds { atom.holds.meets(other) } else { !atom.holds.covers(other) } {
                    continue;
                }
                let settled = if holds { atom.holds.shared(own) } else { total - atom.holds.shared(own) };
                if settled == total {
                    // At one price, the atom itself reads better than the negation of its opposite.
                    if exact.as_ref().is_none_or(|(known, plain)| (atom.cost, holds != answer) < (known.cost, !plain)) {
                        exact = Some((atom.clone(), holds == answer));
                    }
                    continue;
                }
                let merit = f64::from(settled) / f64::from(total) - f64::from(atom.cost) / 400.0;
                let best = &mut steps[usize::from(answer)];
                let place = best.partition_point(|known| known.merit >= merit);
                if settled > 0 && place < width {
                    best.insert(place, Pure { atom: atom.clone(), holds, answer, merit });
                    best.truncate(width);
                }
            }
        };
        self.atoms.iter().take_while(|atom| atom.cost <= limit).for_each(&mut consider);
        for (group, (own, other)) in self.classes.iter().flat_map(|group| [(group, (yes, no)), (group, (no, yes))]) {
            let pure = || group.classes.iter().filter(|(_, class)| !class.meets(other) && class.meets(own));
            if pure().nth(1).is_some() {
                let values: Vec<i64> = pure().map(|class| class.0).collect();
                let inner = values.windows(3).filter(|three| three[0] + 2 == three[2]).count();
                let cost = self.terms[group.term].cost + 12 + 11 * (values.len() - inner) as u32;
                let holds = pure().fold(Bits(vec![0; yes.0.len()]), |all, class| all.or(&class.1));
                if cost <= limit {
                    consider(&Atom { term: group.term, test: Test::Among(values), cost, holds });
                }
            }
        }
        // Both answers get their turn, the better first.
        let mut steps: Vec<(usize, Pure)> = steps.into_iter().flat_map(|best| best.into_iter().enumerate()).collect();
        steps.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.merit.total_cmp(&a.1.merit)));
        (exact, steps.into_iter().take(width).map(|step| step.1).collect())
    }
}
