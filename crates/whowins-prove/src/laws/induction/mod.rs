//! Finds what an induction on a formula needs, the good moves and a ranking, and puts it before the verifier. Both are
//! fitted to a few positions, and every position at which the verifier doubts them joins those.

mod choices;
mod rankings;
mod situations;
mod terms;

use choices::Cover;
use situations::{Situation, Situations};
use whowins_budget::{Budget, Stop};
use whowins_rules::{Cond, Family, Int};
use whowins_verify::Ranking;
use whowins_verify::laws::{Aim, Choice, Entailment, FormulaLaw, Induction, Ledger, Obligation, Statement, Strategy};
use whowins_words::words;

use crate::Obstacle;

/// The steps for one obligation.
const OBLIGATION_STEPS: u64 = 150_000_000;
/// How many rankings are put before the verifier, and how often the moves for one aim are.
const MOST_RANKINGS: usize = 8;
const MOST_STRATEGIES: usize = 16;
/// How many amounts may be set aside as right for no known reason.
const MOST_SHUNNED: usize = 6;

/// What became of a statement.
#[derive(Clone, Debug)]
pub enum Judgement {
    /// It is a law.
    Proved(FormulaLaw),
    /// It contradicts the rules at this position, so it is wrong there or one move further.
    Refuted {
        /// The values of the free params.
        params: Vec<Int>,
        /// The coordinates.
        position: Vec<Int>,
        /// The parts that the offending move leaves, if one move shows it.
        next: Vec<Vec<Int>>,
    },
    /// Neither could be shown.
    Open(Obstacle),
}

/// A step of the search. What ends the search early is its error.
type Step<T> = Result<T, Judgement>;

impl<T: Into<Obstacle>> From<T> for Judgement {
    fn from(obstacle: T) -> Judgement {
        Judgement::Open(obstacle.into())
    }
}

/// Tries to prove `statement` for the members of `family` that keep its premises.
pub fn prove_statement(family: &Family, statement: &Statement, budget: &Budget) -> Result<Judgement, Stop> {
    let attempt = || {
        let induction = &Induction::new(family, statement)?;
        Search { induction, ledger: Ledger::default(), situations: Situations::new(induction, budget), budget }.run()
    };
    match attempt() {
        Ok(law) => Ok(Judgement::Proved(law)),
        Err(Judgement::Open(Obstacle::Stop(stop))) => Err(stop),
        Err(judgement) => Ok(judgement),
    }
}

struct Search<'a> {
    induction: &'a Induction,
    ledger: Ledger,
    situations: Situations<'a>,
    budget: &'a Budget,
}

impl Search<'_> {
    fn run(&mut self) -> Step<FormulaLaw> {
        let induction = self.induction;
        self.situations.draw()?;
        let endings = induction.endings();
        if let Some(situation) = self.failure(&endings)? {
            return Err(self.situations.refuted_at(&situation, None));
        }
        for (rule, obligation) in induction.no_better_move().iter().enumerate() {
            if let Some(situation) = self.failure(obligation)? {
                return Err(self.situations.refuted_by_move(&situation, rule)?.unwrap_or(undecided(obligation)));
            }
        }
        for obligation in &induction.faultless() {
            if self.decide(obligation)? != Entailment::Holds {
                return Err(undecided(obligation));
            }
        }
        let mut tried = 0;
        for ranking in rankings::candidates(induction.play().family()) {
            if tried == MOST_RANKINGS {
                break;
            }
            if self.situations.suit(&ranking)? {
                tried += 1;
                if let Some(law) = self.prove_with(&ranking)? {
                    return Ok(law);
                }
            }
        }
        Err(Obstacle::NoRanking.into())
    }

    /// The law; `None` where the ranking is at fault.
    fn prove_with(&mut self, ranking: &Ranking) -> Step<Option<FormulaLaw>> {
        for obligation in &self.induction.descent(ranking) {
            match self.decide(obligation)? {
                Entailment::Holds => {}
                Entailment::Doubt(point) => {
                    return self.situations.add_around(&self.situations.at(&point)).map(|()| None);
                }
                Entailment::Unknown => return Ok(None),
            }
        }
        let mut strategy = Strategy::default();
        for aim in Aim::ALL {
            let Some(choices) = self.good_moves(aim, ranking)? else { return Ok(None) };
            strategy.set(aim, choices);
        }
        Ok(self.ledger.accept(self.induction, &strategy, ranking, self.budget)?)
    }

    /// The moves for one aim; `None` where the ranking is at fault.
    fn good_moves(&mut self, aim: Aim, ranking: &Ranking) -> Step<Option<Vec<Choice>>> {
        let Search { induction, budget, .. } = *self;
        let mut shunned = Vec::new();
        for _ in 0..MOST_STRATEGIES {
            let Some(needs) = self.situations.needs(aim, ranking)? else { return Ok(None) };
            let Some(choices) = (Cover { induction, aim, needs: &needs, shunned: &shunned, budget }).choices()? else {
                break;
            };
            let situation = match self.decide(&induction.good_move(aim, &choices, ranking))? {
                Entailment::Holds => return Ok(Some(choices)),
                Entailment::Doubt(point) => self.situations.at(&point),
                Entailment::Unknown => break,
            };
            // A move that serves here does so for a reason that the verifier does not know.

            for choice in &choices {
                let serves = induction.chosen(choice).map(|step| induction.serves(aim, &step, ranking));
                if situation.holds(&serves.unwrap_or(Cond::Const(false)), budget)? {
                    shunned.extend(choice.terms.iter().filter(|term| term.constant().is_none()).cloned());
                }
            }
            if shunned.len() > MOST_SHUNNED {
                break;
            }
            self.situations.add_around(&situation)?;
        }
        Err(Obstacle::Undecided(words!("some move is as good as the formula says", "总有走法能达到公式所说的结果"))
            .into())
    }

    fn decide(&mut self, obligation: &Obligation) -> Step<Entailment> {
        match self.ledger.decide(obligation, &self.budget.with_steps(OBLIGATION_STEPS)) {
            Err(whowins_verify::Error::Stop(Stop::Steps)) => Ok(self.budget.check().map(|()| Entailment::Unknown)?),
            result => Ok(result?),
        }
    }

    /// Where `obligation` really fails; `None` where it is shown.
    fn failure(&mut self, obligation: &Obligation) -> Step<Option<Situation>> {
        let situation = match self.decide(obligation)? {
            Entailment::Holds => return Ok(None),
            Entailment::Doubt(point) => self.situations.at(&point),
            Entailment::Unknown => return Err(undecided(obligation)),
        };
        let is_met = situation.holds(&Cond::all(obligation.given.clone()), self.budget)?;
        if is_met && !situation.holds(&obligation.goal, self.budget)? {
            return Ok(Some(situation));
        }
        self.budget.note(|| format!("the known facts leave a doubt that {}, at {situation:?}", obligation.name));
        Err(undecided(obligation))
    }
}

fn undecided(obligation: &Obligation) -> Judgement {
    Obstacle::Undecided(obligation.name.clone()).into()
}
