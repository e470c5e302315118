//! A theorem as automata over the positions, or over the inputs that start them.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration, Track};
use whowins_rules::Outcome;
use whowins_words::words;

use crate::error::{Error, Result};
use crate::obligations::{leaves_value, relation};
use crate::translation::{Model, Piece, tracks, value_track};
use crate::{Goal, Theorem, Values, remembered};

/// Grundy values up to this are outputs of an automaton, and larger ones need a track.
const LARGEST_OUTPUT: usize = 255;

/// Proved values of the goal that was asked, and the tuples for which they count.
#[derive(Clone, Debug)]
pub struct LegalValues {
    /// The tuples that are legal.
    pub legal: Dfa,
    /// Their values.
    pub values: Values,
}

impl LegalValues {
    /// The tracks of a tuple.
    pub fn tracks(&self) -> &[Track] {
        self.values.tracks()
    }

    /// The tuples that satisfy `formula`.
    pub fn compile(&self, formula: &Formula, budget: &Budget) -> Result<Dfa> {
        Ok(Compiler::new(self.legal.numeration()).compile(formula, budget)?.over(self.tracks(), budget)?)
    }

    /// The legal tuples with this outcome.
    pub fn set(&self, outcome: Outcome, budget: &Budget) -> Result<Dfa> {
        Ok(self.values.with_outcome(outcome, budget)?.and(&self.legal, budget)?)
    }
}

/// Grundy values as outputs where they are small, and else as their graph.
fn nimbers(graph: Dfa, budget: &Budget) -> Result<Values> {
    let value = Form::track(value_track(0));
    let mut compiler = Compiler::new(graph.numeration());
    let having = |test: Formula| Formula::all([Formula::Accepts(graph.clone()), test]);
    if !compiler.compile(&having(Formula::less(&Form::of(LARGEST_OUTPUT), &value)), budget)?.is_empty() {
        return Ok(Values::Graph(graph));
    }
    let tuple = &graph.tracks()[..graph.tracks().len() - 1];
    let taken = graph.project(tuple, budget)?.solutions(&[], LARGEST_OUTPUT + 1, budget)?;
    let mut outputs = Dfa::constant(graph.numeration(), 0).over(tuple, budget)?;
    for nimber in taken.iter().filter_map(|found| u32::try_from(&found[0]).ok()) {
        let has_it = Formula::exists(&[value_track(0)], having(Formula::equal(&value, &Form::of(nimber))));
        let has_it = compiler.compile(&has_it, budget)?;
        outputs = outputs.zip(&has_it, |old, has_it| if has_it != 0 { nimber } else { old }, budget)?;
    }
    Ok(Values::Nimbers(outputs))
}

impl Theorem {
    /// Whether the inputs are the position itself.
    pub fn starts_at_inputs(&self) -> bool {
        self.instance().rules().starts_at_inputs(self.instance().game().inputs.len())
    }

    /// Its values over the coordinates of one position.
    pub fn positions(&self, budget: &Budget) -> Result<&LegalValues> {
        remembered(&self.memo.positions, || self.over_positions(self.values_in(None, budget)?, budget))
    }

    /// Its values over the inputs.
    pub fn inputs(&self, budget: &Budget) -> Result<&LegalValues> {
        if self.starts_at_inputs() {
            self.positions(budget)
        } else {
            remembered(&self.memo.inputs, || self.inputs_in(None, budget))
        }
    }

    /// Like [`Theorem::inputs`], in the `preferred` numeration where the theorem can be written in it.
    pub fn inputs_in(&self, preferred: Option<Numeration>, budget: &Budget) -> Result<LegalValues> {
        let values = self.values_in(preferred, budget)?;
        if self.starts_at_inputs() { self.over_positions(values, budget) } else { self.through_start(values, budget) }
    }

    /// What it knows, in the `preferred` numeration or else that of the rules.
    fn values_in(&self, preferred: Option<Numeration>, budget: &Budget) -> Result<Values> {
        self.values(preferred.or(self.known_model().and_then(|model| model.numeration)), budget)
    }

    fn over_positions(&self, values: Values, budget: &Budget) -> Result<LegalValues> {
        let legal = Model::legal_at(self.instance(), values.tracks());
        let legal = Compiler::new(values.dfa().numeration()).compile(&legal, budget)?.over(values.tracks(), budget)?;
        let values = if values.goal() == self.goal() { values } else { values.to_outcomes(budget)? };
        Ok(LegalValues { legal, values })
    }

    /// The values of the sums that the inputs start, given the `values` of positions.
    fn through_start(&self, values: Values, budget: &Budget) -> Result<LegalValues> {
        // Inputs at which the start is an error are no more legal than those that it puts out of range.
        let (pieces, fault) = Model::start(self.instance(), budget)?;
        let inputs = tracks(self.instance().game().inputs.len());
        let mut compiler = Compiler::new(values.dfa().numeration());
        let mut starting = |test: &dyn Fn(&Piece) -> Formula, tracks: &[Track]| -> Result<Dfa> {
            let some_start = Formula::any(pieces.iter().map(|piece| piece.some(test(piece))));
            Ok(compiler.compile(&Formula::all([some_start, !fault.clone()]), budget)?.over(tracks, budget)?)
        };
        let legal = starting(&|_| Formula::Const(true), &inputs)?;

        if self.goal() == Goal::Outcome && self.instance().rules().starts_single() {
            let [lose, draw] = [Outcome::Lose, Outcome::Draw].map(|outcome| {
                let has_outcome = relation(values.with_outcome(outcome, budget)?);
                starting(&|piece| has_outcome(&piece.parts[0].tracks), &inputs)
            });
            return Ok(LegalValues { legal, values: Values::of_sets(&lose?, &draw?, budget)? });
        }
        if values.goal() == Goal::Outcome {
            return Err(Error::Outside(words!("a sum whose parts have no Grundy values", "各部分没有 SG 值的和")));
        }
        let of_position = relation(values.graph(budget)?);
        let graph = starting(&|piece| leaves_value(piece, &of_position), &[&inputs[..], &[value_track(0)]].concat())?;
        let values = match self.goal() {
            Goal::Grundy => nimbers(graph, budget)?,
            Goal::Outcome => Values::Graph(graph).to_outcomes(budget)?,
        };
        Ok(LegalValues { legal, values })
    }
}
