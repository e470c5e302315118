//! Where an expression is an error. A theorem is about every legal position, so the rules may fail at none.

use whowins_logic::Formula;
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Node, Num, Set, UnOp};

use super::lookup::lookup;
use super::roots::Square;
use super::translator::{Scope, Translator};
use crate::error::Result;

impl Translator {
    /// Evaluating `node` is an error.
    pub fn fault(&mut self, node: Node<'_>, scope: &Scope) -> Result<Formula> {
        if !node.can_fail() {
            return Ok(Formula::Const(false));
        }
        let own = match node {
            Node::Num(Num::If(test, yes, no)) => {
                return self.fault_in_choice(test, Node::Num(yes), Node::Num(no), scope);
            }
            Node::Cond(Cond::If(test, yes, no)) => {
                return self.fault_in_choice(test, Node::Cond(yes), Node::Cond(no), scope);
            }
            Node::Set(Set::If(test, yes, no)) => {
                return self.fault_in_choice(test, Node::Set(yes), Node::Set(no), scope);
            }
            Node::Cond(Cond::And(items)) => return self.fault_in_run(items, true, scope),
            Node::Cond(Cond::Or(items)) => return self.fault_in_run(items, false, scope),
            Node::Set(Set::Comprehension(item, clauses)) => {
                return self.fault_under(clauses, scope, |this, scope| this.fault(Node::Num(item), scope));
            }
            Node::Num(Num::Unary(UnOp::Isqrt, a, _)) if let Some(square) = Square::of(a) => {
                return self.fault(Node::Num(square.of), scope);
            }
            Node::Num(
                Num::Unary(UnOp::Isqrt | UnOp::Popcount, a, _)
                | Num::Binary(BinOp::Pow | BinOp::Shl | BinOp::Shr, _, a, _),
            ) => self.against(a, CmpOp::Lt, 0, scope)?,
            Node::Num(Num::Binary(BinOp::Div | BinOp::Mod, _, by, _)) => self.against(by, CmpOp::Eq, 0, scope)?,
            Node::Num(Num::Least(set, _) | Num::Greatest(set, _)) => self.is_empty(set, scope)?,
            Node::Set(Set::Powers(base, _)) => self.against(base, CmpOp::Lt, 2, scope)?,
            Node::Set(Set::Digits(of, base, _)) => self.has_no_digits(of, base, scope)?,
            Node::Num(Num::Binary(BinOp::Zeros, of, base, _)) => self.has_no_digits(of, base, scope)?,
            Node::Data(data) if let Some((members, place)) = lookup(data) => {
                let is_beyond = self.cond(&place.clone().compare(CmpOp::Ge, members.len()), scope)?;
                Formula::any([self.against(&place, CmpOp::Lt, 0, scope)?, is_beyond])
            }
            _ => Formula::Const(false),
        };
        let inner = node.children().into_iter().map(|child| self.fault(child, scope)).collect::<Result<Vec<_>>>()?;
        Ok(Formula::any(inner.into_iter().chain([own])))
    }

    fn has_no_digits(&mut self, of: &Num, base: &Num, scope: &Scope) -> Result<Formula> {
        Ok(Formula::any([self.against(of, CmpOp::Lt, 0, scope)?, self.against(base, CmpOp::Lt, 2, scope)?]))
    }

    pub(super) fn against(&mut self, num: &Num, op: CmpOp, bound: i32, scope: &Scope) -> Result<Formula> {
        self.cond(&num.clone().compare(op, bound), scope)
    }

    fn fault_in_choice(&mut self, test: &Cond, yes: Node<'_>, no: Node<'_>, scope: &Scope) -> Result<Formula> {
        let branches = self.branches(test, scope)?;
        Ok(Formula::any([
            self.fault(Node::Cond(test), scope)?,
            self.some(branches, |this, &holds| this.fault(if holds { yes } else { no }, scope))?,
        ]))
    }

    /// Conditions that are evaluated from the left while each comes out as `going`.
    pub(super) fn fault_in_run(&mut self, items: &[Cond], going: bool, scope: &Scope) -> Result<Formula> {
        let mut reached = Formula::Const(true);
        let mut faults = Vec::new();
        for item in &items[..items.iter().rposition(|item| Node::Cond(item).can_fail()).map_or(0, |last| last + 1)] {
            if matches!(reached, Formula::Const(false)) {
                break;
            }
            faults.push(Formula::all([reached.clone(), self.fault(Node::Cond(item), scope)?]));
            let holds = self.cond(item, scope)?;
            reached = Formula::all([reached, if going { holds } else { !holds }]);
        }
        Ok(Formula::any(faults))
    }

    /// A clause fails, or `inner` does where the clauses reach their end.
    pub(super) fn fault_under(
        &mut self,
        clauses: &[Clause],
        scope: &Scope,
        inner: impl FnMut(&mut Self, &Scope) -> Result<Formula>,
    ) -> Result<Formula> {
        let mut faults = Vec::new();
        for (index, clause) in clauses.iter().enumerate().filter(|(_, clause)| Node::from(*clause).can_fail()) {
            let before = self.bindings(&clauses[..index], scope)?;
            faults.push(self.some(before, |this, scope| this.fault(clause.into(), scope))?);
        }
        let all = self.bindings(clauses, scope)?;
        faults.push(self.some(all, inner)?);
        Ok(Formula::any(faults))
    }
}
