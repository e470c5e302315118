//! The bounds that `assume` lines imply, as `all(3 <= len(w) <= 8 for w in words)` does.

use whowins_rules::format::{Measure, Slot};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Fold, Function, Game, Node, Num, Pattern, Set, Type};

use super::entries::{Bound, Entry, Side, folded};

/// Finds the bounds on one entry.
struct Fencer<'a> {
    entry: &'a Entry,
    inputs: usize,
    /// The `for` variables that run through all its members, with the depth of those.
    members: Vec<(usize, usize)>,
    /// Those that run through all the places of a list at some depth.
    places: Vec<(usize, usize)>,
    found: Vec<Bound>,
}

fn argument_of(data: &Data, function: Function) -> Option<&Data> {
    match data.plain() {
        Data::Call(call) if call.function == function => call.arguments.first(),
        _ => None,
    }
}

fn measured(num: &Num) -> Option<&Data> {
    if let Num::Of(data) = num.plain() { argument_of(data, Function::Len) } else { None }
}

impl Fencer<'_> {
    /// How deep in the entry `node` lies, where it stands for everything at that depth.
    fn depth(&self, node: Node<'_>) -> Option<usize> {
        let bound_at = |known: &[(usize, usize)], node: Node<'_>| {
            known.iter().find(|(slot, _)| node.local() == Some(*slot)).map(|&(_, depth)| depth)
        };
        match node {
            _ if Slot::of(node, self.inputs) == Some(self.entry.slot) => Some(0),
            Node::Num(Num::Of(data)) => self.depth(Node::Data(data)),
            Node::Data(Data::Call(call)) if matches!(call.function, Function::Member(_)) => {
                let [list, Data::Num(place)] = &call.arguments[..] else { return None };
                // Deeper down, the places of one list are not those of the others.
                (self.depth(Node::Data(list))? == 0 && bound_at(&self.places, Node::Num(place))? == 0).then_some(1)
            }
            _ => bound_at(&self.members, node),
        }
    }

    fn add(&mut self, subject: &Num, op: CmpOp, end: &Num) {
        let measure = match measured(subject) {
            Some(list) => self.depth(Node::Data(list)).map(Measure::Length),
            // A number in a tuple is not all the numbers in it.
            None => self.depth(Node::Num(subject.plain())).map(|_| Measure::Contents),
        };
        let is_plain = !self.entry.kind.holds(&|part| matches!(part, Type::Tuple(_)));
        let Some(measure) = measure.filter(|_| is_plain && !Node::Num(end).uses_outer_loops()) else { return };
        let moved = |step: i64| folded(&end.clone().op(BinOp::Add, step));
        let sides = match op {
            CmpOp::Eq => vec![Side::AtLeast(folded(end)), Side::AtMost(folded(end))],
            CmpOp::Le => vec![Side::AtMost(folded(end))],
            CmpOp::Ge => vec![Side::AtLeast(folded(end))],
            CmpOp::Lt => vec![Side::AtMost(moved(-1))],
            CmpOp::Gt => vec![Side::AtLeast(moved(1))],
            CmpOp::Ne => Vec::new(),
        };
        self.found.extend(sides.into_iter().map(|side| Bound::new(self.entry.measure(measure), side)));
    }

    /// Notes what `clause` runs through. Nothing where it may leave something out.
    fn enter(&mut self, clause: &Clause) -> Option<()> {
        match clause {
            Clause::Each(Pattern::Slot(slot), list) => self.members.push((*slot, self.depth(Node::Data(list))? + 1)),
            Clause::For(slot, Set::Range(first, Num::Binary(BinOp::Sub, length, one, _)))
                if *first == 0.into() && **one == 1.into() =>
            {
                self.places.push((*slot, self.depth(Node::Data(measured(length)?))?));
            }
            Clause::For(slot, members) => self.members.push((*slot, self.depth(Node::Set(members))? + 1)),
            _ => return None,
        }
        Some(())
    }

    fn read(&mut self, promise: &Cond) {
        match promise.plain() {
            Cond::And(all) => all.iter().for_each(|one| self.read(one)),
            Cond::Compare(op, left, right) => {
                let mirrored = match op {
                    CmpOp::Lt => CmpOp::Gt,
                    CmpOp::Le => CmpOp::Ge,
                    CmpOp::Gt => CmpOp::Lt,
                    CmpOp::Ge => CmpOp::Le,
                    symmetric => *symmetric,
                };
                self.add(left, *op, right);
                self.add(right, mirrored, left);
            }
            Cond::In(subject, set) => {
                let (low, high) = match set.plain() {
                    Set::Range(low, high) => (Some(low.clone()), Some(high.clone())),
                    Set::Const(known) => (known.min().cloned().map(Num::Const), known.max().cloned().map(Num::Const)),
                    _ => (None, None),
                };
                low.into_iter().for_each(|low| self.add(subject, CmpOp::Ge, &low));
                high.into_iter().for_each(|high| self.add(subject, CmpOp::Le, &high));
            }
            Cond::Of(data) => {
                let Data::Fold(Fold::All, test, clauses, _) = data.plain() else { return };
                let (members, places) = (self.members.len(), self.places.len());
                // What holds for every member says nothing about the whole, which may have none.
                let earlier = self.found.len();
                if clauses.iter().all(|clause| self.enter(clause).is_some()) {
                    self.read(&Data::clone(test).into_cond());
                }
                let deepest = self.members[members..].iter().map(|&(_, depth)| depth).max().unwrap_or(1);
                let is_about_members = |bound: &Bound| match bound.measure {
                    Measure::Length(depth) => depth >= deepest,
                    Measure::Contents => true,
                };
                let new = self.found.split_off(earlier);
                self.found.extend(new.into_iter().filter(is_about_members));
                self.members.truncate(members);
                self.places.truncate(places);
            }
            _ => {}
        }
    }
}

pub(super) fn of(game: &Game, entry: &Entry) -> Vec<Bound> {
    let inputs = game.inputs.len();
    let mut fencer = Fencer { entry, inputs, members: Vec::new(), places: Vec::new(), found: Vec::new() };
    game.format.assumptions.iter().for_each(|promise| fencer.read(&promise.condition));
    fencer.found
}
