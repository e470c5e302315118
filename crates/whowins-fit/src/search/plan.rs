//! What a search does, in order, and how far each pass goes.

use super::column::Cost;

/// How far one pass goes through the grammar.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    /// What a view may cost.
    pub view_cost: Cost,
    /// How many views are made at most.
    pub views: usize,
    /// Two terms make a third where the product of their ranks is at most this.
    pub combined: usize,
    /// The same for comparisons.
    pub compared: usize,
    /// How many atoms are tried as the test of an `if`.
    pub tests: usize,
    /// What a formula may cost. A dearer one waits for a wider pass, which may have a cheaper.
    pub formula_cost: Cost,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Pass {
    /// Solve more starts, for so many steps.
    Sample(u64),
    /// The same, if few that tell much have been solved.
    SampleIfPoor(u64),
    /// Learn what one member is worth.
    Members,
    Formulas(Reach),
    Automaton,
}

pub(super) const NARROW: Reach =
    Reach { view_cost: 2, views: 200, combined: 40, compared: 300, tests: 20, formula_cost: 4 };
pub(super) const MIDDLE: Reach =
    Reach { view_cost: 4, views: 1_500, combined: 150, compared: 2_000, tests: 200, formula_cost: 13 };
pub(super) const WIDE: Reach =
    Reach { view_cost: 6, views: 8_000, combined: 400, compared: 6_000, tests: 600, formula_cost: 30 };

pub(super) fn whole() -> Vec<Pass> {
    vec![
        Pass::Sample(3_000_000),
        Pass::SampleIfPoor(12_000_000),
        Pass::Formulas(NARROW),
        Pass::Sample(8_000_000),
        Pass::SampleIfPoor(60_000_000),
        Pass::Members,
        Pass::Formulas(MIDDLE),
        Pass::Sample(25_000_000),
        Pass::Formulas(WIDE),
        Pass::Automaton,
    ]
}

/// For a formula that holds at more starts than one that is known, and costs `formula_cost` at most.
pub(super) fn brief(formula_cost: Cost) -> Vec<Pass> {
    vec![Pass::Sample(5_000_000), Pass::Formulas(Reach { formula_cost, ..MIDDLE })]
}
