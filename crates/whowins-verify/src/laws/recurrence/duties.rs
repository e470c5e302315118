//! What the rules must satisfy to have a shape. Each theorem lists its duties here, and all are checked alike.
//!
//! The variables are, in order: the coordinates of a position, those of the *next* one, and further *unknowns*. In a
//! function that is part of a shape, the arguments follow the position.

use whowins_rules::{BinOp, Cond, Node, Num, Outcome};
use whowins_words::{Words, words};

use super::Claim;
use super::terms::{Terms, holds_at, holds_of};
use crate::laws::{Choice, Move, Play, defined};

/// An implication, for all integers.
#[derive(Clone, Debug)]
pub struct Duty {
    /// What it says, in words that follow "that".
    pub name: Words,
    /// How many unknowns it has.
    pub unknowns: usize,
    /// What it takes for granted, beyond [`Duties::standing`].
    pub given: Cond,
    /// What must follow.
    pub goal: Cond,
}

/// A duty to have a move: one from `from` to a next position at which the goal holds.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Demand {
    pub duty: Duty,
    pub from: Vec<Num>,
}

/// Where a choice of a move meets a demand, and what it leaves.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Case {
    pub choice: Choice,
    pub holds: Cond,
    pub target: Vec<Num>,
}

/// Any move by one rule, with the unknowns for its loop variables.
pub(super) struct Step {
    pub unknowns: usize,
    pub holds: Cond,
    pub target: Vec<Num>,
}

/// All that a claim needs.
pub struct Duties<'a> {
    play: &'a Play,
    claim: &'a Claim,
    is_well_formed: bool,
    /// What the shape takes multiples of.
    unit: Option<Num>,
    /// That the params keep the premises, and the position is one that the claim is about.
    pub standing: Vec<Cond>,
    /// Those that ask for no move.
    pub facts: Vec<Duty>,
    /// Those that do.
    pub demands: Vec<Demand>,
}

impl<'a> Duties<'a> {
    /// `None` where the claim is malformed, or its theorem is not about such games.
    pub fn of(play: &'a Play, claim: &'a Claim) -> Option<Duties<'a>> {
        let family = play.family();
        if family.rules().has_splits() {
            return None;
        }
        let (standing, facts, demands) = (claim.given.clone(), Vec::new(), Vec::new());
        let mut duties = Duties { play, claim, is_well_formed: true, unit: None, standing, facts, demands };

        duties.require(claim.given.iter().all(|premise| is_over(Node::Cond(premise), 0)));
        duties.require(claim.within.iter().all(|bound| is_over(Node::Cond(bound), family.width())));
        duties.standing.push(duties.covers(&duties.position()));
        claim.shape.theory().state(&mut duties);
        duties.every_move_has(
            words!("no move leaves the positions of the law", "任何走法都不会离开定理所涵盖的局面"),
            duties.covers(&duties.next()),
        );
        for faultless in play.faultless(&[]) {
            duties.always(faultless.name, 0, [], faultless.goal);
        }
        duties.is_well_formed.then_some(duties)
    }

    /// What `choice` does for `demand`. `None` unless it fits its rule, and is over the position and the unknowns.
    pub fn case(&self, demand: &Demand, choice: &Choice) -> Option<Case> {
        let width = self.width();
        let is_known = |term: &Num| {
            let uses_next = self.next().iter().any(|coordinate| Node::Num(term).mentions(coordinate));
            is_over(Node::Num(term), 2 * width + demand.duty.unknowns) && !uses_next
        };
        let fits = choice.rule < self.play.rules().len() && choice.terms.len() == self.play.slots(choice.rule).len();
        (fits && choice.terms.iter().all(is_known)).then(|| {
            let Step { holds, target, .. } = self.step(&demand.from, choice.rule, &choice.terms);
            Case { choice: choice.clone(), holds: Cond::all([holds, self.after(&demand.duty.goal, &target)]), target }
        })
    }

    /// The coordinates of a position.
    pub fn width(&self) -> usize {
        self.play.family().width()
    }

    /// The unknown of that number.
    pub fn unknown(&self, index: usize) -> Num {
        Num::Var(2 * self.width() + index)
    }

    pub(super) fn position(&self) -> Vec<Num> {
        self.play.here()
    }

    pub(super) fn next(&self) -> Vec<Num> {
        (self.width()..2 * self.width()).map(Num::Var).collect()
    }

    pub(super) fn is_misere(&self) -> bool {
        self.claim.is_misere
    }

    pub(super) fn has_grundy_values(&self) -> bool {
        self.claim.has_grundy_values(self.play.family())
    }

    /// That the claim is about `position`.
    pub(super) fn covers(&self, position: &[Num]) -> Cond {
        let within = self.claim.within.iter().map(|bound| holds_at(bound, position));
        Cond::all([self.play.family().is_legal(position)].into_iter().chain(within))
    }

    pub(super) fn takes_multiples_of(&mut self, unit: &Num) {
        self.unit = Some(unit.clone());
    }

    pub(super) fn require(&mut self, holds: bool) {
        self.is_well_formed &= holds;
    }

    pub(super) fn always(&mut self, name: Words, unknowns: usize, given: impl Premises, goal: Cond) {
        let given = Cond::all(given);
        if goal != Cond::Const(true) && given != Cond::Const(false) {
            self.facts.push(Duty { name, unknowns, given, goal });
        }
    }

    /// Every move from a position where play goes on leads to a next one at which `goal` holds.
    pub(super) fn every_move(&mut self, goal: Cond) {
        self.every_move_has(
            words!("every move of the rules is one of the shape", "规则中的每种走法都符合这种形式"),
            goal,
        );
    }

    pub(super) fn some_move(&mut self, unknowns: usize, given: impl Premises, goal: Cond) {
        self.some_move_from(&self.position(), unknowns, given, goal);
    }

    pub(super) fn some_move_from(&mut self, from: &[Num], unknowns: usize, given: impl Premises, goal: Cond) {
        let given = Cond::all([self.play.goes_on()].into_iter().chain(given));
        let duty = Duty {
            name: words!("the rules have the moves of the shape", "规则包含这种形式的所有走法"),
            unknowns,
            given,
            goal,
        };
        self.demands.push(Demand { duty, from: from.to_vec() });
    }

    /// One for each rule.
    pub(super) fn steps(&self, from: &[Num]) -> Vec<Step> {
        let unknowns = |rule| (0..self.play.slots(rule).len()).map(|index| self.unknown(index)).collect::<Vec<_>>();
        (0..self.play.rules().len()).map(|rule| self.step(from, rule, &unknowns(rule))).collect()
    }

    fn step(&self, from: &[Num], rule: usize, terms: &[Num]) -> Step {
        let slots = self.play.slots(rule);
        let leaf = |leaf: &Num| match leaf {
            Num::Var(index) => Some(from[*index].clone()),
            _ => slots.iter().position(|&slot| *leaf == Num::Local(slot)).map(|place| terms[place].clone()),
        };
        let Move { is_legal, parts } = self.play.any_move(rule);
        let target = parts[0].target.iter().map(|coordinate| coordinate.substitute(&leaf)).collect();
        Step { unknowns: terms.len(), holds: is_legal.substitute(&leaf), target }
    }

    /// The rules give the result of the claim where the shape `is_over`. Under normal play they may also declare a win
    /// where the shape `can_finish` in one move. They end nowhere else.
    pub(super) fn ends(&mut self, is_over: Cond, can_finish: Cond) {
        for outcome in Outcome::ALL {
            let is_right = match outcome {
                _ if outcome == self.last() => is_over.clone(),
                Outcome::Win => can_finish.clone(),
                _ => Cond::Const(false),
            };
            self.always(ENDS, 0, [self.play.ends(outcome)], is_right);
        }
        self.stuck_within(is_over);
    }

    /// A player who is stuck within `positions` has the result of the claim.
    pub(super) fn stuck_within(&mut self, positions: Cond) {
        self.always(ENDS, 0, [self.play.goes_on(), positions], self.play.stuck(self.last()));
    }

    /// A number over the position.
    pub(super) fn number(&mut self, term: &Num) {
        self.require(is_over(Node::Num(term), self.width()));
        self.always(DEFINED, 0, [], defined(Node::Num(term)));
    }

    pub(super) fn natural(&mut self, term: &Num) {
        self.number(term);
        self.always(words!("the numbers of the shape are in range", "这种形式中的数都在范围之内"), 0, [], term.ge(0));
    }

    pub(super) fn positive_constant(&mut self, term: &Num) {
        self.natural(&term.minus(1));
        self.steady(Node::Num(term), 0);
    }

    /// A condition over the position.
    pub(super) fn condition(&mut self, test: &Cond) {
        self.require(is_over(Node::Cond(test), self.width()));
        self.always(DEFINED, 0, [], defined(Node::Cond(test)));
    }

    /// A function of that many arguments, each from `least` on.
    pub(super) fn function(&mut self, node: Node<'_>, arguments: usize, least: i64) {
        self.steady(node, arguments);
        let unknowns: Vec<Num> = (0..arguments).map(|index| self.unknown(index)).collect();
        let is_defined = holds_of(&defined(node), self.width(), &unknowns.iter().collect::<Vec<_>>());
        self.always(DEFINED, arguments, [Cond::all(unknowns.iter().map(|unknown| unknown.ge(least)))], is_defined);
    }

    /// No move changes a coordinate that `node` uses beside its `arguments`.
    fn steady(&mut self, node: Node<'_>, arguments: usize) {
        self.require(is_over(node, self.width() + arguments));
        let kept = self.position().into_iter().zip(self.next()).filter(|(coordinate, _)| node.mentions(coordinate));
        self.every_move_has(
            words!("no move changes the constants of the shape", "任何走法都不改变这种形式中的常数"),
            Cond::all(kept.map(|(a, b)| a.is(b))),
        );
    }

    fn every_move_has(&mut self, name: Words, goal: Cond) {
        for Step { unknowns, holds, target } in self.steps(&self.position()) {
            let given = [self.play.goes_on(), holds, self.multiples_in(&target)];
            self.always(name.clone(), unknowns, given, self.after(&goal, &target));
        }
    }

    /// A condition that is always true. Where `target` multiplies by an unknown, it makes the arithmetic look at that
    /// multiple of the unit too, which the rules may call by another name.
    fn multiples_in(&self, target: &[Num]) -> Cond {
        let Some(unit) = &self.unit else { return Cond::Const(true) };
        let factors = target.iter().flat_map(|term| Node::Num(term).walk()).flat_map(|node| match node {
            Node::Num(Num::Binary(BinOp::Mul, ..)) => node.children(),
            _ => Vec::new(),
        });
        let counts = factors.filter_map(Node::variable).filter(|&index| index >= 2 * self.width()).map(Num::Var);
        Cond::all(counts.map(|count| Cond::any([count.lt(0), unit.lt(0), count.times(unit).ge(0)])))
    }

    /// `goal`, with `target` for the next position.
    fn after(&self, goal: &Cond, target: &[Num]) -> Cond {
        holds_of(goal, self.width(), &target.iter().collect::<Vec<_>>())
    }

    fn last(&self) -> Outcome {
        if self.is_misere() { Outcome::Win } else { Outcome::Lose }
    }
}

const ENDS: Words = Words::fixed("the rules end play as the shape does", "规则的终局与这种形式一致");
const DEFINED: Words = Words::fixed("the terms of the shape are never an error", "这种形式中的各项不会出错");

/// Conditions that all hold.
pub(super) trait Premises: IntoIterator<Item = Cond> {}

impl<const N: usize> Premises for [Cond; N] {}

/// Whether it uses only params and the first `variables` variables.
fn is_over(node: Node<'_>, variables: usize) -> bool {
    !node.uses_data() && !node.uses_outer_loops() && node.walk().filter_map(Node::variable).all(|at| at < variables)
}
