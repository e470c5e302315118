//! Rules that are the same at every large heap, or at every so many. The values of a heap then follow from those of a
//! fixed number of smaller ones, so once such a window of values comes again, all that follow do.

use whowins_analysis::{End, Facts, Interval};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Int, Linear, Node, Num, Rules, Set};

/// The greatest modulus that the rules may take the heap by, all together.
const MOST_RESIDUES: u64 = 60;
/// No longer window is tried.
const LONGEST_WINDOW: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Repetition {
    /// Every move takes from 1 to this many. The rules repeat from so far above the least heap on.
    pub window: u64,
    /// They repeat with this period.
    pub modulus: u64,
}

impl Repetition {
    /// The heap is the coordinate `axis`, has no declared range, and is at least `low` where `facts` hold.
    pub fn of(rules: &Rules, facts: &Facts, axis: usize, low: u64) -> Option<Repetition> {
        let heap = Num::Var(axis);
        let mut window = 1;
        for rule in &rules.moves {
            let take = Linear::of(&heap).minus(&Linear::of(&rule.single()?[axis])).to_num();
            let takes = facts.after(&rule.clauses).range(&take);
            if !takes.is_empty() {
                window = window.max(takes.high.finite().filter(|_| takes.at_least(1))?.to_u64()?);
            }
        }
        let windows = std::iter::successors(Some(window), |window| window.checked_mul(2));
        windows.take_while(|&window| window <= LONGEST_WINDOW).find_map(|window| {
            let mut far = facts.clone();
            far.confine(&heap, &Interval::new(Int::from(low + window), End::Above));
            let mut reader = Reader { heap: heap.clone(), modulus: 1 };
            reader.rules(rules, &far, axis).then_some(Repetition { window, modulus: reader.modulus })
        })
    }
}

/// Its methods say whether a term is the same at all heaps that the facts allow and that are equal by the modulus.
struct Reader {
    heap: Num,
    modulus: u64,
}

impl Reader {
    fn rules(&mut self, rules: &Rules, far: &Facts, axis: usize) -> bool {
        let endings = rules.endings.iter().chain(&rules.stuck).all(|line| self.cond(far, &line.condition));
        endings
            && rules.moves.iter().all(|rule| {
                let mut facts = far.clone();
                let clauses = rule.clauses.iter().all(|clause| {
                    let repeats = match clause {
                        Clause::If(test) => self.cond(&facts, test),
                        Clause::For(_, set) => self.set(&facts, set),
                        Clause::Each(..) => false,
                    };
                    facts.enter(clause);
                    repeats
                });
                let mut targets = rule.parts[0].target.iter().enumerate();
                clauses
                    && targets.all(
                        |(own, term)| {
                            if own == axis { self.linear(&facts, term, true) } else { self.num(&facts, term) }
                        },
                    )
            })
    }

    /// For a term that is linear in the heap: whether its rest repeats. With `is_whole`, it must hold the heap just once.
    fn linear(&mut self, facts: &Facts, num: &Num, is_whole: bool) -> bool {
        let form = Linear::of(num);
        (!is_whole || form.coefficient(&self.heap) == Int::ONE)
            && form.terms.iter().all(|(atom, _)| *atom == self.heap || self.num(facts, atom))
    }

    fn num(&mut self, facts: &Facts, num: &Num) -> bool {
        match num.plain() {
            _ if !Node::Num(num).mentions(&self.heap) => true,
            Num::Binary(BinOp::Mod, a, by, _)
                if let Some(by @ 1..=MOST_RESIDUES) = by.constant().and_then(Int::to_u64) =>
            {
                self.modulus =
                    (1..=by).map(|times| times * self.modulus).find(|it| it.is_multiple_of(by)).unwrap_or(by);
                self.modulus <= MOST_RESIDUES && self.linear(facts, a, false)
            }
            Num::Binary(BinOp::Min, a, b, _) if facts.proves(a, CmpOp::Le, b) => self.num(facts, a),
            Num::Binary(BinOp::Min, a, b, _) if facts.proves(b, CmpOp::Le, a) => self.num(facts, b),
            Num::Binary(_, a, b, _) => self.num(facts, a) && self.num(facts, b),
            Num::Unary(_, a, _) => self.num(facts, a),
            Num::If(test, yes, no) => self.cond(facts, test) && self.num(facts, yes) && self.num(facts, no),
            _ => false,
        }
    }

    fn cond(&mut self, facts: &Facts, cond: &Cond) -> bool {
        match cond.plain() {
            _ if !Node::Cond(cond).mentions(&self.heap) => true,
            _ if [true, false].iter().any(|&holds| facts.given(cond, holds).is_impossible()) => true,
            Cond::Not(inner) => self.cond(facts, inner),
            Cond::And(items) | Cond::Or(items) => items.iter().all(|item| self.cond(facts, item)),
            Cond::Compare(_, a, b) => self.num(facts, a) && self.num(facts, b),
            Cond::In(member, set) => self.num(facts, member) && self.set(facts, set),
            _ => false,
        }
    }

    fn set(&mut self, facts: &Facts, set: &Set) -> bool {
        match set.plain() {
            _ if !Node::Set(set).mentions(&self.heap) => true,
            Set::Upto(inner, cap) => {
                let is_idle = facts.members(inner).high <= facts.range(cap).low;
                self.set(facts, inner) && (is_idle || self.num(facts, cap))
            }
            Set::Range(low, high) => self.num(facts, low) && self.num(facts, high),
            Set::If(test, yes, no) => self.cond(facts, test) && self.set(facts, yes) && self.set(facts, no),
            _ => false,
        }
    }
}
