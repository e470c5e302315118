//! Finding the pattern and proving it.

use std::path::PathBuf;

use whowins_engine::study::{self, Request};
use whowins_present::{pattern, said};
use whowins_prove::fit::{Evidence, Quantity};
use whowins_prove::{DEFAULT_TIME, DigitAutomaton};
use whowins_words::Words;

use crate::{Automaton, Budget, Error, Game, Integer, Locale, Status, Value, call};

/// What [`Game::prove`] looks for. The default is when the first player loses and when it is a draw, or in a scoring
/// game the score.
#[derive(Clone, Debug, Default)]
pub struct ProveOptions {
    pub(crate) request: Request,
    locale: Locale,
}

/// What [`Game::prove`] found. Read `status` first: the formulas of a conjecture are not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// How far the rest can be trusted.
    pub status: Status,
    /// When the first player loses: a condition in the rule language, over the inputs and the params.
    pub lose: Option<String>,
    /// When it is a draw.
    pub draw: Option<String>,
    /// The Grundy value, where that was asked for.
    pub grundy: Option<String>,
    /// Whether `lose` and `draw` are proved. They can be even where `status` says that the Grundy values are not.
    pub outcomes_proved: bool,
    /// The name and the value of each param that is neither free nor varied, and follows no such param.
    pub params: Vec<(String, String)>,
    /// For one input: the least p with value(n + p) = value(n) for all n from `preperiod` on.
    pub period: Option<Integer>,
    /// The least input from which the period holds.
    pub preperiod: Option<Integer>,
    /// For one input: whether it is proved that no period exists. Without a period, `false` means none found yet.
    pub aperiodic: bool,
    /// For one input whose Grundy values have no bound: how they repeat, if they do so but for a rise.
    pub arithmetic_period: Option<ArithmeticPeriod>,
    /// Recurrences that say the same of the inputs, each as [`ProveOptions::with_claim`] takes it: an arithmetic period,
    /// or a rule for the next losing input or pair.
    pub recurrences: Vec<String>,
    /// Without a proof: every legal input with no number above this was computed.
    pub checked: Option<Integer>,
    /// With varied params: their values, in the order varied, for which the formulas are proved for all inputs.
    pub proved_for: Vec<Vec<Integer>>,
    /// Inputs at which a refuted claim is wrong, where they are just numbers.
    pub counterexample: Option<Vec<Integer>>,
    /// Whether the counterexample is known to be the first in the order of a table, as it is within the prover's logic.
    pub least: bool,
    /// Where there is no formula for losing: the first losing inputs.
    pub first_losing: Vec<Vec<Integer>>,
    /// What the status rests on, in sentences for people. Their wording may change.
    pub evidence: Vec<String>,
    /// In a scoring game, the final lead of the player who starts.
    pub score: Option<String>,
    /// The premises of a law or of a rule over lists, taken from `assume` and `limits`. It says nothing where one fails.
    pub given: Vec<String>,
    /// What stands in for a formula over a list or a text. In a game on numbers, the theorem as an automaton on the
    /// inputs' digits, unless it is a law or very large.
    pub automaton: Option<Automaton>,
    /// For a conjecture over lists: it is proved for every length up to this, whatever the members.
    pub proved_up_to_length: Option<usize>,
    /// What a rule over lists was held against.
    pub trials: Option<Trials>,
    /// Inputs at which a refuted claim is wrong, in any game.
    pub counterexample_values: Option<Vec<Value>>,
    /// Where it is known, the true Grundy value or score there, or else `win`, `lose` or `draw`.
    pub true_value: Option<String>,
    /// The params for every value of which it is stated, within the premises `given`.
    pub free_params: Vec<String>,
    /// What a law says where formulas do not, as lines for people. Their wording may change.
    pub statement: Vec<String>,
    /// Under misère play, who wins every sum. It is proved whatever `status` says, for the parts that it covers.
    pub misere: Option<MisereSums>,
    /// With varied params: each combination of their values, and the pattern under it.
    pub rows: Vec<(Vec<Integer>, Pattern)>,
}

/// G(n + `period`) = G(n) + `saltus` for all n from `preperiod` on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArithmeticPeriod {
    /// The least period of this kind.
    pub period: Integer,
    /// How much the values rise in one period.
    pub saltus: Integer,
    /// The least input from which it holds.
    pub preperiod: Integer,
}

/// The starts that a rule over lists was held against.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trials {
    /// How many were solved.
    pub solved: u64,
    /// The greatest length among those.
    pub longest_solved: usize,
    /// Their largest number.
    pub largest_solved: Integer,
    /// At how many, too large to solve, the rule agrees with itself one move on.
    pub one_move_tests: u64,
    /// The greatest length among those.
    pub longest_tested: usize,
    /// Their largest number.
    pub largest_tested: Integer,
}

/// Who wins a sum under misère play: by a quotient where `order` is set, and else by the rule of misère Nim.
///
/// By a quotient, a sum is lost exactly when the product of its parts' values is `losing`. By that rule, it is lost exactly
/// when the xor of their Grundy values under normal play is 1 and all are fickle, or it is 0 and some part is not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MisereSums {
    /// How many elements the quotient has.
    pub order: Option<usize>,
    /// The letters that generate it. An element is written like `ab^2`, and the identity as `1`.
    pub generators: Vec<String>,
    /// Equal products. Putting right sides for left ones, for as long as one can, gives an element's name.
    pub relations: Vec<(String, String)>,
    /// The losing elements.
    pub losing: Vec<String>,
    /// The Grundy value of a part under normal play, in the rule language over the state.
    pub grundy: Option<String>,
    /// Where a part is fickle, likewise.
    pub fickle: Option<String>,
    /// The first of `heaps`.
    pub least_heap: usize,
    /// Where the state is one number and a table is known: the element of each heap, or else its Grundy value.
    pub heaps: Vec<String>,
    /// The last so many of `heaps` repeat for ever.
    pub period: Option<usize>,
    /// Whether it covers only some parts. Those of `heaps` are among them.
    pub bounded: bool,
}

impl MisereSums {
    fn of(sums: pattern::MisereSums) -> MisereSums {
        let pattern::MisereSums {
            order,
            generators,
            relations,
            losing,
            grundy,
            fickle,
            least_heap,
            heaps,
            period,
            bounded,
        } = sums;
        MisereSums { order, generators, relations, losing, grundy, fickle, least_heap, heaps, period, bounded }
    }
}

impl Trials {
    fn of(evidence: Evidence) -> Trials {
        Trials {
            solved: evidence.solved,
            longest_solved: evidence.longest_solved,
            largest_solved: Integer(evidence.largest_solved),
            one_move_tests: evidence.one_move_tests,
            longest_tested: evidence.longest_tested,
            largest_tested: Integer(evidence.largest_tested),
        }
    }
}

impl ProveOptions {
    /// Asks for the Grundy value.
    #[must_use]
    pub fn with_grundy(mut self) -> ProveOptions {
        self.request.grundy = true;
        self
    }

    /// Proves or refutes that the first player loses exactly when `condition` holds. It may also be a recurrence, like
    /// those of [`Pattern::recurrences`].
    #[must_use]
    pub fn with_claim(mut self, condition: &str) -> ProveOptions {
        self.request.claim = Some((Quantity::Outcome, condition.to_owned()));
        self
    }

    /// Proves or refutes that the Grundy value is `number`, in place of any other claim.
    #[must_use]
    pub fn with_grundy_claim(mut self, number: &str) -> ProveOptions {
        self.request.claim = Some((Quantity::Grundy, number.to_owned()));
        self
    }

    /// Proves or refutes that the score is `number`, in place of any other claim.
    #[must_use]
    pub fn with_score_claim(mut self, number: &str) -> ProveOptions {
        self.request.claim = Some((Quantity::Score, number.to_owned()));
        self
    }

    /// Asks for one formula over the inputs and `param`, trying `values` such as `1..30`. These may use the params
    /// that were varied before.
    #[must_use]
    pub fn varying(mut self, param: &str, values: &str) -> ProveOptions {
        self.request.vary.push((param.to_owned(), values.to_owned()));
        self
    }

    /// Has [`Pattern::evidence`] and [`Pattern::statement`] in that language.
    #[must_use]
    pub fn with_locale(self, locale: Locale) -> ProveOptions {
        ProveOptions { locale, ..self }
    }

    /// Lets the search for an octal game's period resume from this file, and save to it.
    #[must_use]
    pub fn with_checkpoint(mut self, path: impl Into<PathBuf>) -> ProveOptions {
        self.request.checkpoint = Some(path.into());
        self
    }
}

impl Pattern {
    fn of(found: pattern::Pattern, locale: Locale) -> Pattern {
        let sentences = |all: &[Words]| all.iter().map(|words| said(words, locale).to_owned()).collect();
        let wrap_each = |lists: &[Vec<_>]| lists.iter().map(|numbers| Integer::wrap(numbers)).collect();
        Pattern {
            status: found.status,
            lose: found.lose,
            draw: found.draw,
            grundy: found.grundy,
            outcomes_proved: found.outcomes_proved,
            params: found.params,
            period: found.period.map(Integer),
            preperiod: found.preperiod.map(Integer),
            aperiodic: found.aperiodic,
            arithmetic_period: found.arithmetic_period.map(|found| ArithmeticPeriod {
                period: Integer(found.period),
                saltus: Integer(found.saltus),
                preperiod: Integer(found.preperiod),
            }),
            recurrences: found.recurrences,
            checked: found.checked.map(Integer::from),
            proved_for: wrap_each(&found.proved_for),
            counterexample: found.counterexample.as_deref().map(Value::numbers).filter(|numbers| !numbers.is_empty()),
            least: found.least,
            first_losing: wrap_each(&found.first_losing),
            evidence: sentences(&found.evidence),
            score: found.score,
            given: found.given,
            automaton: found.automaton.map(Automaton::of_members),
            proved_up_to_length: found.proved_up_to_length,
            trials: found.trials.map(Trials::of),
            counterexample_values: found.counterexample.as_deref().map(Value::wrap),
            true_value: found.true_value,
            free_params: found.free_params,
            statement: sentences(&found.statement),
            misere: found.misere.map(MisereSums::of),
            rows: found
                .rows
                .into_iter()
                .map(|(values, row)| (Integer::wrap(&values), Pattern::of(row, locale)))
                .collect(),
        }
    }
}

impl Game {
    /// Finds the pattern of the game and proves it for all legal inputs, or judges a claim. Where the inputs hold lists
    /// or text, that means for every length and every size of member, within the premises [`Pattern::given`].
    ///
    /// A spent budget is no error: the status is then `Conjecture` or `Unknown`. Without a deadline it has 10 seconds.
    ///
    /// ```
    /// use whowins::{Budget, Game, ProveOptions, Status};
    ///
    /// let pattern = Game::builtin("box")?.prove(&ProveOptions::default(), &Budget::default())?;
    /// assert_eq!(pattern.status, Status::Proved);
    /// assert_eq!(pattern.lose.as_deref(), Some("n + 1 in powers(2)"));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn prove(&self, options: &ProveOptions, budget: &Budget) -> Result<Pattern, Error> {
        let budget = budget.0.or_timeout(DEFAULT_TIME);
        call(|| {
            let conclusion = study::study(&self.setup, &options.request, &budget)?;
            // The search for formulas may use all the time that is left.
            let on_digits = conclusion.theorem().and_then(|theorem| DigitAutomaton::of(theorem, &budget));
            let pattern = Pattern::of(
                pattern::describe(&conclusion, options.request.goal(), options.locale, &budget),
                options.locale,
            );
            Ok(Pattern { automaton: pattern.automaton.or(on_digits.map(Automaton::of_digits)), ..pattern })
        })
    }
}
