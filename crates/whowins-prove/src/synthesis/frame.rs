//! The numbers that a formula for a family is written in, as the shape of its rules suggests them.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Family, Int, Linear, Node, Num, Set};

/// How many coordinates are taken from the rules.
const MOST_DERIVED: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// The coordinates that moves change, but for `turn` and the flags.
    pub heaps: Vec<Num>,
    /// The coordinates that are 0 or 1.
    pub flags: Vec<Num>,
    /// The free params, and the coordinates that no move changes.
    pub steps: Vec<Num>,
    /// Those of the steps that seem only to say where play ends.
    pub bounds: Vec<Num>,
    /// What a move may take, where that is made of several steps: `a + b`, `2 * k`.
    pub amounts: Vec<Num>,
    /// What the rules compare or bound: `target - n`, `xb - xa`, `a * b`.
    pub derived: Vec<Num>,
    /// The less and the greater of two heaps, which often matter more than which is which.
    pub extremes: Vec<Num>,
    /// The first slot that no loop of the game has.
    pub free_slot: usize,
}

/// Whether no move of `family` changes the coordinate `index`.
pub(crate) fn never_moves(family: &Family, index: usize) -> bool {
    family.rules().moves.iter().flat_map(|rule| &rule.parts).all(|part| part.target[index] == Num::Var(index))
}

/// The differences in `node`, each the way round in which it is positive while `node` is `true`, or else `false`.
fn differences(node: Node<'_>, truth: bool) -> impl Iterator<Item = Linear> {
    node.walk().filter_map(move |node| match node {
        Node::Cond(Cond::Compare(op, a, b)) => {
            let left_is_larger = matches!(op, CmpOp::Gt | CmpOp::Ge) == truth && !matches!(op, CmpOp::Eq | CmpOp::Ne);
            let (larger, smaller) = if left_is_larger { (a, b) } else { (b, a) };
            Some(Linear::of(larger).minus(&Linear::of(smaller)))
        }
        Node::Set(Set::Range(low, high)) => Some(Linear::of(high).minus(&Linear::of(low))),
        Node::Num(num @ Num::Binary(BinOp::Sub, ..)) => Some(Linear::of(num)),
        _ => None,
    })
}

impl Frame {
    pub fn of(family: &Family) -> Frame {
        let game = family.game();
        let mut frame = Frame { free_slot: game.locals.len(), ..Frame::default() };
        frame.steps.extend(family.free().iter().map(|&index| Num::Param(index)));
        for (index, range) in family.ranges()[..game.state.len()].iter().enumerate() {
            let list = match &range.high {
                Some(high) if range.low == 0.into() && *high == 1.into() => &mut frame.flags,
                _ if never_moves(family, index) => &mut frame.steps,
                _ => &mut frame.heaps,
            };
            list.push(Num::Var(index));
        }
        frame.derive(family);
        frame.add_amounts(family);
        frame.add_extremes();
        frame
    }

    /// The same for starts alone, in which a heap may be constant. Where all are, the steps are the sizes.
    pub fn of_starts(family: &Family) -> Frame {
        let mut frame = Frame::of(family);
        let start = &family.rules().start[0].target;
        frame.heaps.retain(|heap| !matches!(heap, Num::Var(index) if start[*index].constant().is_some()));
        if frame.heaps.is_empty() {
            frame.heaps.clone_from(&frame.steps);
        }
        frame
    }

    /// How many numbers a position and its params have, but for those with two values.
    pub fn numbers(&self) -> usize {
        self.heaps.len() + self.steps.iter().filter(|step| !self.heaps.contains(step)).count()
    }

    /// Puts the difference of two heaps in their place, and drops what then has no use.
    pub fn keep_only_difference(&mut self, [first, second]: [Num; 2], family: &Family) {
        let is_spared = |num: &Num| !Node::Num(num).mentions(&first) && !Node::Num(num).mentions(&second);
        self.heaps.retain(is_spared);
        self.derived.retain(is_spared);
        self.heaps.insert(0, second.op(BinOp::Sub, first));
        let used = || family.rules().nodes().chain(self.derived.iter().map(Node::Num));
        self.steps.retain(|step| used().any(|node| node.mentions(step)));
    }

    /// The same with each heap that play is to carry to a bound counted by its distance from there, if there is one.
    pub fn by_distances(&self) -> Option<Frame> {
        let heaps: Vec<Num> = self.heaps.iter().map(|heap| self.distance(heap)).collect();
        let is_spared = |step: &&Num| !heaps.iter().any(|heap| Node::Num(heap).mentions(step));
        let steps = self.steps.iter().filter(is_spared).cloned().collect();
        let mut frame = Frame { heaps, steps, derived: Vec::new(), ..self.clone() };
        frame.add_extremes();
        (frame.heaps != self.heaps).then_some(frame)
    }

    /// The distance of `heap` from its bound, or itself where it has none.
    fn distance(&self, heap: &Num) -> Num {
        let has_others = |num: &Num| self.heaps.iter().any(|other| other != heap && Node::Num(num).mentions(other));
        let is_own = |num: &&Num| Linear::of(num).coefficient(heap).is_negative() && !has_others(num);
        self.derived.iter().find(is_own).unwrap_or(heap).clone()
    }

    fn add_amounts(&mut self, family: &Family) {
        let clauses = family.rules().moves.iter().flat_map(|rule| &rule.clauses);
        let sets = clauses.filter_map(|clause| if let Clause::For(_, set) = clause { Some(set) } else { None });
        for end in sets.flat_map(|set| Node::Set(set).children()) {
            let Node::Num(end) = end else { continue };
            let Linear { terms, .. } = Linear::of(end);
            let is_of_steps = !terms.is_empty() && terms.iter().all(|(atom, _)| self.steps.contains(atom));
            if is_of_steps && !self.steps.contains(end) && !self.amounts.contains(end) {
                self.amounts.push(end.clone());
            }
        }
        self.amounts.truncate(MOST_DERIVED);
    }

    fn add_extremes(&mut self) {
        let [first, second] = &self.heaps[..] else { return };
        let (first, second) = (self.distance(first), self.distance(second));
        self.extremes = [BinOp::Min, BinOp::Max].map(|op| first.clone().op(op, second.clone())).to_vec();
    }

    fn derive(&mut self, family: &Family) {
        let rules = family.rules();
        let clauses = rules.moves.iter().flat_map(|rule| &rule.clauses);
        let room = |(index, range): (usize, &whowins_rules::Range)| {
            Some(Linear::of(range.high.as_ref()?).minus(&Linear::of(&Num::Var(index))))
        };
        let forms = (rules.endings.iter().flat_map(|ending| differences(Node::Cond(&ending.condition), false)))
            .chain(clauses.flat_map(|clause: &Clause| differences(clause.into(), true)))
            .chain(family.ranges().iter().enumerate().filter_map(room));

        let moved = |step: &Num| {
            let targets = rules.moves.iter().flat_map(|rule| &rule.parts).flat_map(|part| &part.target);
            let amounts = rules.moves.iter().flat_map(|rule| &rule.clauses).filter_map(|clause| match clause {
                Clause::For(_, set) if !self.heaps.iter().any(|heap| Node::Set(set).mentions(heap)) => {
                    Some(Node::Set(set))
                }
                _ => None,
            });
            targets.filter(|target| *target != step).map(Node::Num).chain(amounts).any(|node| node.mentions(step))
        };
        let strides: Vec<Num> = self.steps.iter().filter(|step| moved(step)).cloned().collect();
        for mut form in forms {
            // What one move adds is no part of a distance.
            form.terms.retain(|(atom, _)| !Node::Num(atom).uses_outer_loops() && !strides.contains(atom));
            let has_heap = |(atom, _): &(Num, Int)| self.heaps.iter().any(|heap| Node::Num(atom).mentions(heap));
            let mixes_in_a_step = |(atom, _): &(Num, Int)| {
                !self.steps.contains(atom) && self.steps.iter().any(|step| Node::Num(atom).mentions(step))
            };
            let is_a_coordinate = form.terms.iter().any(has_heap) && !form.terms.iter().any(mixes_in_a_step);
            if !is_a_coordinate || self.derived.len() == MOST_DERIVED {
                continue;
            }
            let counts_down_to_a_constant = form.terms.iter().all(|(_, factor)| factor.is_negative())
                && form.constant > (form.terms.len() + 1).into();
            if !counts_down_to_a_constant {
                form.constant = Int::ZERO;
                if form.terms.iter().all(|(_, factor)| factor.is_negative()) {
                    form = Linear::default().minus(&form);
                }
            }
            self.bounds.extend(self.steps.iter().filter(|step| !form.coefficient(step).is_zero()).cloned());
            let num = form.to_num();
            if !self.heaps.contains(&num) && !self.derived.contains(&num) {
                self.derived.push(num);
            }
        }
    }
}
