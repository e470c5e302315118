//! What a formula may be made of.

use std::collections::BTreeSet;

use whowins_logic::{Numeration, Pattern};
use whowins_rules::{At, BinOp, Family, Game, Instance, Int, Node, Num, Rules, Set, UnOp};

use super::{Frame, Tier};

#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    /// An example's point has these variables first, then `params`.
    pub variables: usize,
    pub params: Vec<Num>,
    /// The variable that is `turn`, which can only be compared.
    pub turn: Option<usize>,
    /// The numbers in the rules, and their neighbours.
    pub constants: BTreeSet<i64>,
    pub moduli: BTreeSet<i64>,
    pub sets: Vec<Set>,
    /// Those in which facts about digits are tried.
    pub(super) bases: Vec<i64>,
    pub bitwise: bool,
    /// Products, `gcd` and the like, which only a table can check.
    pub nonlinear: bool,
    pub tier: Tier,
    /// For a family.
    pub(super) frame: Option<Frame>,
    /// The game's own names. They hide built-ins, so a formula with those would mean something else.
    declared: Vec<String>,
}

/// The names of a game's inputs, params and state.
pub(crate) fn declared_names(game: &Game) -> Vec<String> {
    let inputs = game.input_names();
    [inputs.variables, inputs.params, game.state_names().variables].concat()
}

/// Whether one of the `declared` names hides a built-in that `node` uses.
pub(crate) fn hides(declared: &[String], node: Node<'_>) -> bool {
    // No built-in has a shorter name, so most games skip the walk.
    let built_in = |node: Node<'_>| if let Node::Num(Num::Of(_)) = node { Some("len") } else { node.built_in() };
    declared.iter().any(|name| name.len() >= 3)
        && node.walk().filter_map(built_in).any(|used| declared.iter().any(|name| name == used))
}

/// The least few numbers in the rules, and the greatest few.
fn written_numbers(rules: &Rules) -> Vec<i64> {
    let nodes = rules.nodes().chain(rules.start.iter().flat_map(|part| part.nodes()));
    let all: BTreeSet<i64> = nodes.flat_map(Node::constants).filter_map(Int::to_i64).collect();
    let usable = all.range(0..1 << 50).copied();
    usable.clone().take(6).chain(usable.rev().take(3)).collect()
}

/// The infinite sets that `numeration` can recognise; with none, all.
fn verifiable_sets(written: &[i64], numeration: Option<Numeration>) -> Vec<Set> {
    let can_read = |needed: Option<Numeration>| numeration.is_none() || numeration == needed;
    let mut bases = BTreeSet::from([2, 3, 4, 5, 8, 9, 10]);
    bases.extend(written.iter().map(|&base| base as u64).filter(|base| (6..=36).contains(base)));
    bases.retain(|&base| can_read(Pattern::Power(base).numeration()));
    let mut sets: Vec<Set> = bases.into_iter().map(|base| Set::Powers(base.into(), At::default())).collect();
    if can_read(Some(Numeration::FIBONACCI)) {
        sets.push(Set::Fibonacci);
    }
    if numeration.is_none() {
        sets.extend([Set::Squares, Set::Primes(At::default())]);
    }
    sets
}

/// The base of `numeration`, and the least of its powers that the rules suggest; with none, the usual ones.
fn verifiable_bases(written: &[i64], numeration: Option<Numeration>) -> Vec<i64> {
    let Some(Numeration::Base(root)) = numeration else {
        return if numeration.is_none() { vec![2, 3] } else { Vec::new() };
    };
    let root = i64::from(root);
    let suggested = (2..=4).map(|exponent| root.pow(exponent)).find(|power| written.contains(power));
    [root].into_iter().chain(suggested).collect()
}

impl Vocabulary {
    /// Whether `num` can be written among the game's own names.
    pub fn allows(&self, num: &Num) -> bool {
        !hides(&self.declared, Node::Num(num))
    }

    /// Likewise for `digits`.
    pub(super) fn allows_digits(&self) -> bool {
        !self.declared.iter().any(|name| name == "digits")
    }

    /// Whether the evidence can check a formula with this operation.
    pub(super) fn can_verify(&self, op: BinOp) -> bool {
        match op {
            BinOp::And | BinOp::Or | BinOp::Xor => self.bitwise,
            BinOp::Gcd => self.nonlinear,
            _ => true,
        }
    }

    /// Likewise for an operation on one number.
    pub(super) fn can_verify_unary(&self, op: UnOp) -> bool {
        match op {
            UnOp::Popcount => self.bitwise,
            UnOp::Isqrt => self.nonlinear,
            UnOp::Neg | UnOp::Abs => true,
        }
    }

    /// Keeps only what repeats with `period`.
    pub fn keep_periodic(&mut self, period: usize) {
        self.moduli = (2..=period).filter(|&part| period.is_multiple_of(part)).map(|part| part as i64).collect();
        self.sets.clear();
        self.bases.clear();
        self.bitwise = false;
        self.nonlinear = false;
    }

    /// What `numeration` can verify; with none, everything.
    pub fn new(instance: &Instance, variables: usize, numeration: Option<Numeration>) -> Vocabulary {
        Vocabulary::of_rules(instance.game(), instance.rules(), variables, numeration)
    }

    /// The tiers of the terms over the positions and the free params of `family`, the likeliest first.
    pub fn tiers(family: &Family, frame: &Frame) -> impl Iterator<Item = Vocabulary> {
        let game = family.game();
        let all = Vocabulary {
            params: family.free().iter().map(|&index| Num::Param(index)).collect(),
            turn: game.has_turn.then_some(game.state.len()),
            frame: Some(frame.clone()),
            bases: Vec::new(),
            ..Vocabulary::of_rules(game, family.rules(), family.width(), None)
        };
        let sets = |tier: Tier, all: &Vocabulary| if tier.has_sets { all.sets.clone() } else { Vec::new() };
        Tier::all_for(family, frame).into_iter().map(move |tier| Vocabulary {
            tier,
            sets: sets(tier, &all),
            ..all.clone()
        })
    }

    fn of_rules(game: &Game, rules: &Rules, variables: usize, numeration: Option<Numeration>) -> Vocabulary {
        let written = written_numbers(rules);
        let declared = declared_names(game);
        let mut sets = verifiable_sets(&written, numeration);
        sets.retain(|set| !hides(&declared, Node::Set(set)));
        let moduli = (2..=8).chain(written.iter().flat_map(|&value| [value, value + 1]));
        Vocabulary {
            declared,
            variables,
            params: Vec::new(),
            turn: None,
            tier: Tier::GENERAL,
            frame: None,
            moduli: moduli.filter(|modulus| (2..=100_000).contains(modulus)).collect(),
            constants: written.iter().flat_map(|&value| [value - 1, value, value + 1]).collect(),
            sets,
            bases: verifiable_bases(&written, numeration),
            bitwise: numeration.is_none_or(|own| own == Numeration::Base(2)),
            nonlinear: numeration.is_none(),
        }
    }

    /// The same over the coordinates of a position.
    pub fn of_positions(instance: &Instance, numeration: Option<Numeration>) -> Vocabulary {
        let game = instance.game();
        Vocabulary {
            turn: game.has_turn.then_some(game.state.len()),
            ..Vocabulary::new(instance, instance.width(), numeration)
        }
    }

    /// What writing `value` costs. A name or an operator costs 10.
    pub(super) fn price(&self, value: i64) -> u32 {
        match value.unsigned_abs() {
            0 => 8,
            1 => 10,
            _ if self.constants.contains(&value) => 11,
            2..10 => 12,
            _ => 18,
        }
    }
}
