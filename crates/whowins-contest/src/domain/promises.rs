//! Keeps inputs to their `assume` lines and their `total(…)` limits.
//!
//! A case is admitted only if an input of nothing but its copies is legal. So every input stays legal when cases are
//! taken out of it, and only one that grows has totals to watch.

use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_rules::format::{Allowed, FurtherLimit};
use whowins_rules::{Calculator, Diagnostic, Game, Int, Node, Num, Setup};

use super::layout::Unfit;
use super::{Case, Domain, mentions};

/// The bounds on the sum of one entry's numbers over the cases of an input.
pub(super) struct Total {
    entry: usize,
    low: Int,
    high: Int,
}

/// How much of each total an input has left.
#[derive(Clone, Default)]
pub(crate) struct Allowance(Vec<Int>);

fn totals(game: &Game) -> impl Iterator<Item = (&FurtherLimit, [&Num; 2])> {
    game.format.further_limits.iter().filter_map(|limit| match &limit.allowed {
        Allowed::Numbers(low, high) if limit.is_total => Some((limit, [low, high])),
        _ => None,
    })
}

/// The assumptions, and the ends of the totals.
pub(super) fn expressions(game: &Game) -> impl Iterator<Item = Node<'_>> {
    let assumed = game.format.assumptions.iter().map(|promise| Node::Cond(&promise.condition));
    assumed.chain(totals(game).flat_map(|(_, ends)| ends.map(Node::Num)))
}

impl Total {
    fn share(&self, case: &Case) -> Int {
        case.0[self.entry].iter().fold(Int::ZERO, |sum, number| &sum + number)
    }
}

impl Allowance {
    /// Takes the share of `case`, if there is room for it.
    pub(crate) fn take(&mut self, domain: &Domain, case: &Case) -> bool {
        let rests: Vec<Int> =
            self.0.iter().zip(&domain.totals).map(|(left, total)| left - &total.share(case)).collect();
        let fits = !rests.iter().any(Int::is_negative);
        if fits {
            self.0 = rests;
        }
        fits
    }
}

impl Domain {
    /// Like [`Domain::new`], for work that makes inputs and so must keep every promise.
    pub(crate) fn with_promises(setup: &Setup, work: &str, to: Option<&Int>, budget: &Budget) -> Result<Domain, Error> {
        let mut domain = Domain::new(setup, work, to, budget)?;
        let game = &*setup.game;
        for (limit, ends) in totals(game) {
            let refusal = |feature| Unfit { feature, span: limit.span }.refusal(work, game);
            let entry = domain.find(limit.slot).filter(|&index| !domain.entries[index].in_header);
            let entry = entry.ok_or_else(|| refusal("a total of a number that the cases do not read"))?;
            let varies = |end: &Num| {
                let end = Node::Num(end);
                end.uses_variables() || domain.entries.iter().any(|entry| mentions(game, end, entry.slot))
            };
            if ends.into_iter().any(varies) {
                return Err(refusal("a total whose bounds depend on the input").into());
            }
            let mut calculator = Calculator::new(setup.instance(budget)?.params(), budget);
            let [low, high] = ends
                .map(|end| calculator.num(end).map_err(|error| error.map_input(|cause| cause.within(&game.source))));
            let total = Total { entry, low: low?, high: high? };
            // No case may pass the total, so that is where its edge lies.
            let own_high = &mut domain.entries[entry].high;
            if own_high.constant().is_some_and(|own| *own > total.high) {
                *own_high = total.high.clone().into();
            }
            domain.totals.push(total);
        }
        Ok(domain)
    }

    /// That of an input with no case yet.
    pub(crate) fn allowance(&self) -> Allowance {
        Allowance(self.totals.iter().map(|total| total.high.clone()).collect())
    }

    /// Whether `case` may stand in an input.
    pub(crate) fn admits(&self, case: &Case) -> bool {
        self.keeps_totals(case) && self.keeps_assumptions(case)
    }

    /// Whether the shortest input that holds only `case` is legal, its assumptions apart.
    pub(crate) fn keeps_totals(&self, case: &Case) -> bool {
        let Some(capacity) = self.capacity(case) else { return false };
        self.totals.iter().all(|total| {
            let sum = &total.share(case) * &Int::from(capacity.least);
            !sum.is_negative() && total.low <= sum && sum <= total.high
        })
    }

    /// An assumption must hold for each part of each question. One that is an error does not hold.
    pub(crate) fn keeps_assumptions(&self, case: &Case) -> bool {
        let assumptions = &self.setup.game.format.assumptions;
        if assumptions.is_empty() {
            return true;
        }
        let (Some(questions), Some(mut calculator)) = (self.questions(case), self.calculator(case, 0)) else {
            return false;
        };
        let mut variables = self.variables(case, 0);
        let mut terms: Vec<Vec<Int>> = questions.into_iter().flatten().collect();
        // What they say of the params and the counts must hold where there is no part, too.
        terms.extend(terms.is_empty().then(Vec::new));
        terms.iter().all(|inputs| {
            variables[..inputs.len()].clone_from_slice(inputs);
            calculator.at(&variables);
            assumptions.iter().all(|promise| self.unless_failed(calculator.cond(&promise.condition)) == Some(true))
        })
    }

    /// A message at the first promise, where there is one.
    pub(crate) fn about_promises(&self, message: &str) -> Option<Diagnostic> {
        let game = &self.setup.game;
        let assumed = game.format.assumptions.iter().map(|promise| promise.span);
        let span = assumed.chain(totals(game).map(|(limit, _)| limit.span)).next()?;
        let hint =
            "cases are made within `limits`, and those that break a promise are dropped; say more of it in `limits`";
        Some(Diagnostic::at(span, message).hint(hint).within(&game.source))
    }
}
