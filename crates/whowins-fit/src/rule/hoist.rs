//! Takes out of a formula's loops what does not change in them, as `max(a)` in `count(x == max(a) for x in a)`.
//!
//! Such a part becomes a `let`. That changes no meaning, since a `let` too is worked out only where it is used.

use std::sync::Arc;

use whowins_rules::{Cond, Data, Let, Node, Num, Rewrite};

/// Numbers the `let`s of expressions that one calculator works out.
#[derive(Default)]
pub(crate) struct Hoist {
    lets: usize,
}

impl Hoist {
    pub fn cond(&mut self, cond: &Cond) -> Cond {
        self.outside_loops(Node::Cond(cond)).into_cond()
    }

    pub fn num(&mut self, num: &Num) -> Num {
        self.outside_loops(Node::Num(num)).into_num()
    }

    pub fn outside_loops(&mut self, node: Node<'_>) -> Data {
        Rewrite(&mut |part| (!part.own_clauses().is_empty()).then(|| self.inside_loop(part))).node(node)
    }

    fn inside_loop(&mut self, whole: Node<'_>) -> Data {
        let mut is_whole = true;
        Rewrite(&mut |part| (!std::mem::take(&mut is_whole) && is_worth_keeping(part)).then(|| self.kept(part)))
            .node(whole)
    }

    fn kept(&mut self, part: Node<'_>) -> Data {
        let body = self.outside_loops(part);
        let index = self.lets;
        self.lets += 1;
        Data::Let(Arc::new(Let { name: String::new(), index, body }))
    }
}

fn is_worth_keeping(part: Node<'_>) -> bool {
    let takes_work = matches!(part, Node::Data(Data::Call(_))) || !part.own_clauses().is_empty();
    takes_work && !part.uses_outer_loops()
}
