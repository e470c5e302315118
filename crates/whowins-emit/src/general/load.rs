//! How many cases an input may hold, for the estimate of a program's time.

use whowins_analysis::End;
use whowins_contest::domain::USUAL_CASES;
use whowins_rules::format::{Cases, Measure, Repeat};
use whowins_rules::{Node, Num};

use super::givens::Givens;

/// No contest's input has more numbers and characters.
const LONGEST_INPUT: f64 = 2e6;

impl Givens {
    pub(super) fn count_of(&self, cases: &Cases) -> Option<Num> {
        if let Repeat::Counted(amount) = &cases.repeat { Some(self.number(&amount.value)) } else { None }
    }

    pub(super) fn counts_cases(&self, param: usize) -> bool {
        self.own().format.levels().any(|cases| self.count_of(cases) == Some(Num::Param(param)))
    }

    /// The most cases of one line; `None` where no limit says.
    fn most_cases(&self, cases: &Cases) -> Option<f64> {
        let most = match &cases.repeat {
            Repeat::Each(_, set) => self.facts.rounds(&self.over_case(Node::Set(set)).into_set(), &End::Above),
            _ => self.facts.range(&self.count_of(cases)?).high.to_f64(),
        };
        (most < f64::from(u32::MAX)).then_some(most.max(1.0))
    }

    /// How many of the largest cases an input may hold.
    pub(super) fn count_cases(&mut self, sharers: f64) {
        let game = self.instance.game().clone();
        for (level, cases) in game.format.levels().enumerate() {
            let most = self.most_cases(cases);
            self.has_any_cases |= level == 0 && most.is_none();
            let own = self.read_params().into_iter().filter(|&param| self.stages[param] == level + 1);
            let mut in_all = LONGEST_INPUT / own.map(|param| self.extent(param).size()).sum::<f64>();
            for limit in game.format.further_limits.iter().filter(|limit| limit.is_total) {
                let param = self.param_of(limit.slot);
                let largest = match limit.measure {
                    Measure::Length(0) if !self.columns().contains(&param) => self.extent(param).length().most(),
                    Measure::Length(_) => self.extent(param).size(),
                    Measure::Contents => self.extent(param).numbers().high.to_f64(),
                };
                if self.stages[param] == level + 1 {
                    in_all = in_all.min((self.total(limit) / largest).max(sharers));
                }
            }
            let outside = if level == 0 { 1.0 } else { self.cases[0] };
            self.cases[level] = most.unwrap_or(USUAL_CASES as f64).min((in_all / outside).max(1.0));
        }
    }

    /// The same where the totals are shared by as many cases as there may be; `None` where there is no total.
    pub(super) fn crowded(&self) -> Option<Givens> {
        let format = &self.own().format;
        let deepest = format
            .further_limits
            .iter()
            .filter(|limit| limit.is_total)
            .map(|limit| self.stages[self.param_of(limit.slot)])
            .max()?;
        let counts = format.levels().take(deepest).map(|cases| self.most_cases(cases).unwrap_or(USUAL_CASES as f64));
        let mut crowded = self.clone();
        crowded.learn_limits(counts.product());
        Some(crowded).filter(|crowded| !crowded.facts.is_impossible())
    }
}
