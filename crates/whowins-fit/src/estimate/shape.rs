//! What the rounds of a fold's first loop depend on, beside that loop's variable.

use whowins_rules::{BinOp, Call, Clause, Data, Function, Node, Num, Origin};

pub(super) struct Shape<'a> {
    /// The largest parts that are the same in all rounds, and may differ from one estimate to the next.
    pub constants: Vec<Node<'a>>,
    /// The reads of a list that is the same in all rounds, at a place that is linear in the loop's variable.
    pub windows: Vec<(&'a Call, &'a Num)>,
}

fn uses(node: Node<'_>, slots: &[usize]) -> bool {
    node.walk().any(|part| part.local().is_some_and(|slot| slots.contains(&slot)))
}

/// Whether `num` is linear in the variable of `slot`, and uses no other of `own`.
fn is_linear(num: &Num, slot: usize, own: &[usize]) -> bool {
    let is_fixed = |num| !uses(Node::Num(num), own);
    match num {
        Num::Local(local) if *local == slot => true,
        Num::Binary(BinOp::Add | BinOp::Sub, a, b, _) => is_linear(a, slot, own) && is_linear(b, slot, own),
        Num::Binary(BinOp::Mul, a, b, _) if is_fixed(a) || is_fixed(b) => {
            is_linear(a, slot, own) && is_linear(b, slot, own)
        }
        _ => is_fixed(num),
    }
}

impl<'a> Shape<'a> {
    pub fn of(item: &'a Data, first: &Clause, inner: &'a [Clause]) -> Shape<'a> {
        let mut shape = Shape { constants: Vec::new(), windows: Vec::new() };
        let own: Vec<usize> = first.slots().into_iter().chain(inner.iter().flat_map(Clause::slots)).collect();
        let counter = if let Clause::For(slot, _) = first { Some(*slot) } else { None };
        for node in inner.iter().map(Node::from).chain([Node::Data(item)]) {
            shape.notice(node, counter, &own);
        }
        shape
    }

    /// `own` are the variables of the loops that stand round `node`, within the fold.
    fn notice(&mut self, node: Node<'a>, counter: Option<usize>, own: &[usize]) {
        if !uses(node, own) && !matches!(node, Node::Set(_)) {
            if node.uses_variables() || node.uses_outer_loops() {
                self.constants.push(node);
            }
        } else if let Node::Data(Data::Call(call)) = node
            && let (Function::Member(Origin::Start), [list, Data::Num(place)]) = (call.function, &call.arguments[..])
            && !uses(Node::Data(list), own)
            && counter.is_some_and(|slot| is_linear(place, slot, own))
        {
            self.windows.push((call, place));
            self.notice(Node::Num(place), counter, own);
        } else {
            let own = [own, &node.own_clauses().iter().flat_map(Clause::slots).collect::<Vec<_>>()].concat();
            node.children().into_iter().for_each(|child| self.notice(child, counter, &own));
        }
    }
}
