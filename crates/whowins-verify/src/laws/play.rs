//! The rules of a family as conditions, over the coordinates of a position and the free params.

use whowins_rules::{
    Calculator, Clause, CmpOp, Cond, Ending, Error, Family, MoveRule, Node, Num, Outcome, Position, Set, Sum,
};
use whowins_words::words;

use super::{Obligation, defined, defined_under};

/// One part of what a move leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// How many copies. With none, the target means nothing.
    pub copies: Num,
    /// One number for each coordinate.
    pub target: Vec<Num>,
}

/// One round of a move rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The clauses let it through, and what it leaves is legal. Whether play is over is not tested.
    pub is_legal: Cond,
    /// What it leaves.
    pub parts: Vec<Part>,
}

/// A move that is named by a term for each variable of its loops.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// Its index in [`Play::rules`].
    pub rule: usize,
    /// In the order of [`Play::slots`].
    pub terms: Vec<Num>,
}

/// The rules of a family, ready to be written into obligations.
#[derive(Clone, Debug)]
pub struct Play {
    family: Family,
    rules: Vec<MoveRule>,
}

/// The slots of all loops within `nodes`, each as often as it is bound.
pub(super) fn inner_slots<'a>(nodes: impl Iterator<Item = Node<'a>>) -> impl Iterator<Item = usize> {
    nodes.flat_map(Node::walk).flat_map(Node::own_clauses).flat_map(Clause::slots)
}

/// Makes `for x in {item for …}` the inner loops and `for x in {item}`, so that terms can name a round.
fn flattened(rule: &MoveRule) -> MoveRule {
    let mut rule = rule.clone();
    loop {
        // A `let` that is written out twice has the same slots twice, and one of them must not get loose.
        let is_bound_once = |slot: usize| inner_slots(rule.nodes()).filter(|&bound| bound == slot).count() == 1;
        let nested = rule.clauses.iter().enumerate().find_map(|(place, clause)| match clause {
            Clause::For(slot, Set::Comprehension(item, inner))
                if inner.iter().flat_map(Clause::slots).all(is_bound_once) =>
            {
                Some((place, inner.clone(), Clause::For(*slot, Set::List(vec![(item.clone(), None)]))))
            }
            _ => None,
        });
        let Some((place, inner, last)) = nested else { return rule };
        rule.clauses.splice(place..=place, inner.into_iter().chain([last]));
    }
}

/// The first of `lines` that holds has this outcome.
fn first_is(lines: &[Ending], outcome: Outcome) -> Cond {
    lines.iter().rfold(Cond::Const(false), |later, line| match line.outcome == outcome {
        true => Cond::any([line.condition.clone(), later]),
        false => Cond::all([line.condition.clone().negated(), later]),
    })
}

/// One of `lines` holds.
fn some(lines: &[Ending]) -> Cond {
    Cond::any(lines.iter().map(|line| line.condition.clone()))
}

impl Play {
    /// The rules of `family`.
    pub fn new(family: &Family) -> Play {
        Play { family: family.clone(), rules: family.rules().moves.iter().map(flattened).collect() }
    }

    /// The games that it is about.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The family's move rules, in their order, with loops over comprehensions opened up.
    pub fn rules(&self) -> &[MoveRule] {
        &self.rules
    }

    /// The slots of one rule's loops, outermost first.
    pub fn slots(&self, rule: usize) -> Vec<usize> {
        self.rules[rule].clauses.iter().flat_map(Clause::slots).collect()
    }

    /// The coordinates of the position.
    pub fn here(&self) -> Vec<Num> {
        (0..self.family.width()).map(Num::Var).collect()
    }

    /// The position is legal.
    pub fn is_legal(&self) -> Cond {
        self.family.is_legal(&self.here())
    }

    /// An ending stops play, with this outcome.
    pub fn ends(&self, outcome: Outcome) -> Cond {
        first_is(&self.family.rules().endings, outcome)
    }

    /// No ending stops play.
    pub fn goes_on(&self) -> Cond {
        some(&self.family.rules().endings).negated()
    }

    /// A player with no move has this outcome.
    pub fn stuck(&self, outcome: Outcome) -> Cond {
        first_is(&self.family.rules().stuck, outcome)
    }

    /// Any round of one rule. The variables of its loops are free.
    pub fn any_move(&self, rule: usize) -> Move {
        self.round(&self.rules[rule])
    }

    /// The round that `choice` names; `None` where it does not fit its rule. Its terms may use no variable of a
    /// loop in that rule.
    pub fn chosen(&self, choice: &Choice) -> Option<Move> {
        let Move { is_legal, parts } = self.round(self.rules.get(choice.rule)?);
        let slots = self.slots(choice.rule);
        let rule_slots: Vec<usize> =
            inner_slots(self.rules[choice.rule].nodes()).chain(slots.iter().copied()).collect();
        let is_caught = |term: &Num| rule_slots.iter().any(|&slot| uses_freely(Node::Num(term), slot));
        if choice.terms.len() != slots.len() || choice.terms.iter().any(is_caught) {
            return None;
        }
        let term =
            |leaf: &Num| slots.iter().position(|&slot| *leaf == Num::Local(slot)).map(|at| choice.terms[at].clone());
        let part = |Part { copies, target }: &Part| Part {
            copies: copies.substitute(&term),
            target: target.iter().map(|coordinate| coordinate.substitute(&term)).collect(),
        };
        Some(Move { is_legal: is_legal.substitute(&term), parts: parts.iter().map(part).collect() })
    }

    fn round(&self, rule: &MoveRule) -> Move {
        let clauses = rule.clauses.iter().map(|clause| match clause {
            Clause::For(slot, set) => Cond::In(Num::Local(*slot), set.clone()),
            Clause::If(test) => test.clone(),
            Clause::Each(..) => unreachable!("a family plays on numbers"),
        });
        let parts = rule
            .parts
            .iter()
            .map(|part| Part { copies: part.copies.clone().unwrap_or(1.into()), target: part.target.clone() });
        let parts: Vec<Part> = parts.collect();
        let legal = parts.iter().map(|part| Cond::any([part.is_absent(), self.family.is_legal(&part.target)]));
        Move { is_legal: Cond::all(clauses.chain(legal)), parts }
    }

    /// That the rules are an error at no legal position, under the premises `given`.
    pub fn faultless(&self, given: &[Cond]) -> Vec<Obligation> {
        let rules = self.family.rules();
        let in_turn = |lines: &[Ending]| {
            lines.iter().rfold(Cond::Const(true), |later, line| {
                Cond::all([defined(Node::Cond(&line.condition)), Cond::any([line.condition.clone(), later])])
            })
        };
        let moves = rules.moves.iter().map(|rule| {
            let parts = self.round(rule).parts.into_iter().map(|part| {
                let target = Cond::all(part.target.iter().map(|coordinate| defined(Node::Num(coordinate))));
                let is_counted = [defined(Node::Num(&part.copies)), part.copies.clone().compare(CmpOp::Ge, 0)];
                Cond::all(is_counted.into_iter().chain([Cond::any([part.is_absent(), target])]))
            });
            defined_under(&rule.clauses, Cond::all(parts))
        });
        let in_play = moves.chain([in_turn(&rules.stuck)]).map(|goal| Cond::any([some(&rules.endings), goal]));
        let given = [given, &[self.is_legal()]].concat();
        let obligation = |goal| Obligation {
            name: words!("the rules are never an error", "规则不会出错"),
            given: given.clone(),
            goal,
        };
        [in_turn(&rules.endings)].into_iter().chain(in_play).map(obligation).collect()
    }
}

/// Whether `node` uses the variable in `slot` outside every loop that binds it.
pub(super) fn uses_freely(node: Node<'_>, slot: usize) -> bool {
    let binder = node.own_clauses().iter().position(|clause| clause.slots().contains(&slot));
    match binder {
        Some(place) => node.own_clauses()[..=place].iter().any(|clause| uses_freely(clause.into(), slot)),
        None => node.local() == Some(slot) || node.children().into_iter().any(|child| uses_freely(child, slot)),
    }
}

impl Move {
    /// What it leaves under the variables of `calculator`, where it is legal.
    pub fn left(&self, calculator: &mut Calculator) -> Result<Sum, Error> {
        let mut left = Sum::default();
        for part in &self.parts {
            let copies = calculator.num(&part.copies)?;
            if !copies.is_zero() {
                let target = part.target.iter().map(|coordinate| calculator.num(coordinate));
                left.push(Position::new(&target.collect::<Result<Vec<_>, _>>()?), copies);
            }
        }
        Ok(left)
    }
}

impl Part {
    /// It has no copies.
    pub fn is_absent(&self) -> Cond {
        self.copies.clone().compare(CmpOp::Eq, 0).substitute(&|_| None)
    }
}
