//! The parts of the grammar that are tried for a family, one after another.

use whowins_rules::{BinOp, Family, Node, Num, Set};

use super::Frame;
use super::sorts::Sort;

/// A part of the grammar, and how much of it is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tier {
    /// What conditions test, and what a number may be.
    pub(super) terms: Sort,
    pub(super) values: Sort,
    /// How many different terms one production gives at most.
    pub(super) quota: usize,
    /// The most that a formula may cost.
    pub(super) longest: u32,
    /// Whether terms are looked for among the primes, the powers and the like.
    pub(super) has_sets: bool,
    /// Whether the less and the greater of two heaps count as heaps.
    pub(super) has_extremes: bool,
    /// How many examples a first fit needs, how many of its mistakes are added, and how often that is worth it.
    pub examples: usize,
    pub lessons: usize,
    pub rounds: usize,
}

impl Tier {
    /// All that is tried for one instance.
    pub(super) const GENERAL: Tier = Tier {
        terms: Sort::Term,
        values: Sort::Value,
        quota: 128,
        longest: 300,
        has_sets: true,
        has_extremes: true,
        examples: 384,
        lessons: 48,
        rounds: 8,
    };
    const PERIODS: Tier = Tier {
        terms: Sort::Cyclic,
        values: Sort::CyclicValue,
        longest: 700,
        has_sets: false,
        rounds: 16,
        ..Tier::GENERAL
    };
    const BRIEF: Tier = Tier { quota: 16, longest: 130, examples: 192, rounds: 4, ..Tier::PERIODS };
    const SHORT_PERIODS: Tier =
        Tier { terms: Sort::Modular, values: Sort::Modular, examples: 768, rounds: 8, ..Tier::PERIODS };
    /// The verifier is much quicker with a remainder of each heap than with those of their extremes.
    const OWN_PERIODS: Tier = Tier { has_extremes: false, ..Tier::SHORT_PERIODS };
    const LONG_PERIODS: Tier = Tier { quota: 512, ..Tier::PERIODS };
    const SETS: Tier = Tier { terms: Sort::Member, values: Sort::Member, longest: 500, ..Tier::GENERAL };
    const FACTORS: Tier = Tier { terms: Sort::Factored, values: Sort::FactoredValue, ..Tier::SETS };
    const TALLIES: Tier =
        Tier { terms: Sort::Tallied, values: Sort::TalliedValue, longest: 1000, rounds: 16, ..Tier::FACTORS };
    const DIGITS: Tier = Tier { terms: Sort::Digital, values: Sort::DigitalValue, ..Tier::FACTORS };
    const FACETS: Tier = Tier {
        terms: Sort::Facet,
        values: Sort::Facet,
        longest: 1800,
        examples: 1536,
        lessons: 128,
        rounds: 40,
        ..Tier::PERIODS
    };
    const WIDE_FACETS: Tier = Tier { terms: Sort::WideFacet, rounds: 12, ..Tier::FACETS };

    /// About the most memory that a fit to so many examples needs.
    pub fn bytes(&self, examples: usize) -> u64 {
        let terms = if self.terms == Sort::WideFacet { 8000 } else { 24 * self.quota };
        // Each value is held by a few sorts, and each term has a few dozen atoms.
        (terms * (2000 + 24 * examples)) as u64
    }

    /// Those that suit `family`, the likeliest first.
    pub(super) fn all_for(family: &Family, frame: &Frame) -> Vec<Tier> {
        let is_about_factors = |node: Node<'_>| match node {
            Node::Set(Set::Divisors(..) | Set::Primes(_)) | Node::Num(Num::Binary(BinOp::Gcd, ..)) => true,
            Node::Num(Num::Binary(BinOp::Mod, _, by, _)) => Node::Num(by).uses_outer_loops(),
            _ => false,
        };
        let has_factors = family.rules().nodes().flat_map(Node::walk).any(is_about_factors);
        let is_wide = frame.heaps.len() >= 3;
        let is_narrow = frame.numbers() <= 3;
        // Each player may need a formula of their own.
        let players = if family.game().has_turn { 2 } else { 1 };
        let tiers = [
            (Tier::BRIEF, true),
            (Tier::SETS, has_factors),
            (Tier::FACTORS, has_factors),
            (Tier::TALLIES, has_factors),
            (Tier::FACETS, is_wide),
            (Tier::OWN_PERIODS, !frame.steps.is_empty() && frame.numbers() >= 3),
            (Tier::SHORT_PERIODS, !frame.steps.is_empty() && !frame.extremes.is_empty()),
            (Tier::PERIODS, true),
            (Tier::FACETS, !is_wide && frame.numbers() >= 2),
            (Tier::GENERAL, true),
            (Tier::DIGITS, is_narrow),
            (Tier::TALLIES, !has_factors && is_narrow),
            (Tier::LONG_PERIODS, !frame.steps.is_empty()),
            (Tier::WIDE_FACETS, (3..=7).contains(&frame.numbers())),
        ];
        tiers
            .into_iter()
            .filter(|&(_, suits)| suits)
            .map(|(tier, _)| Tier { longest: players * tier.longest, ..tier })
            .collect()
    }
}
