//! Induction on a ranking: values that follow the rules at every position are right, if play ends.
//!
//! Where not all play ends, it is enough that best play does. [`obligations`] has both as formulas, and automata
//! decide them.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Formula};
use whowins_rules::{Diagnostic, Int, Outcome};
use whowins_words::words;

use crate::error::{Error, Result};
use crate::obligations::{self, Statement};
use crate::theorem::Knowledge;
use crate::translation::{tracks, value_track};
use crate::{Argument, Goal, Ranking, Side, Theorem, Values, Verifier};

/// What the verifier says of a guess.
#[derive(Debug)]
pub enum Verdict {
    /// It is right at every legal position.
    Proved(Theorem),
    /// It contradicts the rules at this position, so it is wrong there or at one of its successors.
    Violated(Vec<Int>),
    /// It fits the rules, but nothing shows that the wins that it claims ever come.
    Unfounded,
}

impl Verifier {
    /// Judges `values`. Unless a ranking was accepted, best play must lower one of `fallbacks`.
    pub fn induction(&mut self, values: &Values, fallbacks: &[Ranking], budget: &Budget) -> Result<Verdict> {
        if !self.is_about_positions(values) {
            return Err(Error::Rules(Diagnostic::new(words!(
                "the guess is not about this game's positions",
                "这个猜测说的不是本游戏的局面"
            ))));
        }
        let model = Arc::clone(self.model());
        let numeration = values.dfa().numeration();
        let statement = Statement::of(values, budget)?;
        if let Some(position) = self.violation(&obligations::recurrence(&model, &statement), numeration, budget)? {
            return Ok(Verdict::Violated(position));
        }

        if numeration.phases() > 1 && !numeration.adder(budget)?.adds(budget)? {
            return Err(Error::Outside(words!("a numeration without an adder", "没有加法器的记数系统")));
        }

        let proved = |ranking: &Ranking, idle| {
            let argument = Argument::Induction { numeration, ranking: ranking.clone(), idle };
            let theorem = Theorem::new(&model.instance, Knowledge::Automatic(values.clone()), argument, None)?;
            Ok(Verdict::Proved(theorem.with_model(&model)))
        };
        if let Some(ranking) = self.ranking() {
            return proved(ranking, None);
        }
        // Grundy values exist only where all play ends.
        if values.goal() == Goal::Grundy {
            return Ok(Verdict::Unfounded);
        }
        for ranking in fallbacks {
            for idle in [Side::Loser, Side::Winner] {
                let progress = obligations::progress(&model, &statement, ranking, idle, budget)?;
                if self.violation(&progress, numeration, budget)?.is_none() {
                    return proved(ranking, Some(idle));
                }
            }
        }
        Ok(Verdict::Unfounded)
    }

    /// Whether `values` read this game's positions, and give what its positions can be valued by.
    fn is_about_positions(&self, values: &Values) -> bool {
        let instance = &self.model().instance;
        let mut expected = tracks(instance.width());
        match values {
            Values::Outcomes(dfa) if dfa.outputs().iter().any(|&output| output as usize >= Outcome::ALL.len()) => {
                return false;
            }
            Values::Graph(_) => expected.push(value_track(0)),
            _ => {}
        }
        values.goal().decides(instance) && values.dfa().tracks() == expected
    }

    /// All the positions at which `values` contradict the rules.
    pub fn violations(&mut self, values: &Values, budget: &Budget) -> Result<Dfa> {
        let here = tracks(self.model().instance.width());
        let mut violations = Vec::new();
        for obligation in obligations::recurrence(self.model(), &Statement::of(values, budget)?) {
            let mut others = Vec::from_iter(obligation.violation.free());
            others.retain(|track| !here.contains(track));
            violations.push(Formula::exists(&others, obligation.violation));
        }
        Ok(self.compile(&Formula::any(violations), values.dfa().numeration(), budget)?.over(&here, budget)?)
    }
}
