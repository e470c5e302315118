//! What a move does to a position, in words.

use whowins_rules::{BinOp, CmpOp, Cond, Int, Linear, Node, Num};

use crate::explain::Author;
use crate::explain::markdown::code;
use crate::locale::say;
use crate::notation::tuple;

/// Past this many nodes, `let`s written out, an expression is not searched for what it takes.
const LONGEST_TARGET: usize = 200;

impl Author<'_> {
    pub(super) fn target(&self, target: &[Num]) -> String {
        tuple(target[..self.game.state.len()].iter().map(|num| self.names.num(num)))
    }

    fn is_short(num: &Num) -> bool {
        Node::Num(num).walk().nth(LONGEST_TARGET).is_none() && !matches!(num, Num::Let(_))
    }

    /// How much a coordinate loses, if `num` is that coordinate less something.
    fn taken(index: usize, num: &Num) -> Option<Linear> {
        let form = Some(num)
            .filter(|num| Author::is_short(num))
            .map(Linear::of)
            .filter(|form| form.coefficient(&Num::Var(index)) == Int::ONE)?;
        Some(Linear::of(&Num::Var(index)).plus(&form, &Int::from(-1)))
    }

    /// What is done to a coordinate that becomes `num`, if that is to take or to add something.
    fn shift(&self, index: usize, num: &Num) -> Option<String> {
        let form = Author::taken(index, num)?;
        let amounts = || form.terms.iter().map(|term| &term.1).chain([&form.constant]);
        let adds = amounts().any(Int::is_negative);
        if adds && amounts().any(|by| *by > Int::ZERO) {
            return None;
        }
        let amount = if adds { Linear::default().minus(&form) } else { form };
        Some(self.shift_by(&code(self.names.num(&amount.to_num())), adds, &[index]))
    }

    /// "take `amount` from `a`".
    pub(super) fn shift_by(&self, amount: &str, adds: bool, heaps: &[usize]) -> String {
        let locale = self.locale;
        let heaps = locale.all(heaps.iter().map(|&heap| code(&self.names.variables[heap])));
        let space = if amount.starts_with('`') { " " } else { "" };
        match (adds, self.game.state.len()) {
            (false, 1) => say!(locale, "take {amount}", "取走{space}{amount}"),
            (true, 1) => say!(locale, "add {amount}", "加上{space}{amount}"),
            (false, _) => say!(locale, "take {amount} from {heaps}", "从 {heaps} 中取走{space}{amount}"),
            (true, _) => say!(locale, "add {amount} to {heaps}", "给 {heaps} 加上{space}{amount}"),
        }
    }

    /// The same, if it is to multiply or to divide by a constant. Under `guards` a division may be exact.
    fn scaling(&self, index: usize, num: &Num, guards: &[&Cond]) -> Option<String> {
        let locale = self.locale;
        let own = Num::Var(index);
        let heap = code(&self.names.variables[index]);
        let (dividend, divisor) = match num {
            Num::Binary(BinOp::Div, dividend, divisor, _) => (dividend, divisor.constant()?.to_i64()?),
            Num::Binary(BinOp::Shr, dividend, by, _) if **by == 1.into() => (dividend, 2),
            _ => {
                let form = Some(num).filter(|num| Author::is_short(num)).map(Linear::of)?;
                let factor =
                    form.coefficient(&own).to_i64().filter(|_| form.terms.len() == 1 && form.constant.is_zero());
                return match factor? {
                    ..2 => None,
                    2 => Some(say!(locale, "double {heap}", "把 {heap} 加倍")),
                    factor => Some(say!(locale, "multiply {heap} by {factor}", "把 {heap} 乘以 {factor}")),
                };
            }
        };
        let is_exact = own.clone().op(BinOp::Mod, divisor).compare(CmpOp::Eq, 0);
        let ensures = |guard: &&Cond| **guard == is_exact || matches!(guard, Cond::And(all) if all.contains(&is_exact));
        let rounding = match &**dividend {
            _ if divisor < 2 => return None,
            same if *same == own && guards.iter().any(ensures) => "",
            same if *same == own => locale.pick(", rounding down", "（向下取整）"),
            more if *more == own.op(BinOp::Add, divisor - 1) => locale.pick(", rounding up", "（向上取整）"),
            _ => return None,
        };
        Some(match divisor {
            2 => say!(locale, "halve {heap}{rounding}", "把 {heap} 减半{rounding}"),
            _ => say!(locale, "divide {heap} by {divisor}{rounding}", "把 {heap} 除以 {divisor}{rounding}"),
        })
    }

    /// The coordinates that a move to `target` may change.
    pub(super) fn changed(&self, target: &[Num]) -> Vec<usize> {
        (0..self.game.state.len()).filter(|&index| target[index] != Num::Var(index)).collect()
    }

    /// A move to `target` as an order: "take 3", "halve `a`", "set `cap` to `k`", or else "move to `(b, a)`".
    pub(in crate::explain) fn order(&self, target: &[Num]) -> String {
        self.order_under(target, &[])
    }

    /// The same, where `guards` hold.
    pub(in crate::explain) fn order_under(&self, target: &[Num], guards: &[&Cond]) -> String {
        let locale = self.locale;
        let changed = self.changed(target);
        let setting = |index: usize| {
            // Otherwise the reader could not tell whether the old or the new value of the other is meant.
            let uses = |&other: &usize| other != index && Node::Num(&target[index]).mentions(&Num::Var(other));
            let is_clear = self.game.state.len() > 1 && self.game.has_numeric_state() && !changed.iter().any(uses);
            let (heap, value) = (code(&self.names.variables[index]), code(self.names.num(&target[index])));
            is_clear.then(|| say!(locale, "set {heap} to {value}", "把 {heap} 变成 {value}"))
        };
        let change = |&index: &usize| {
            let num = &target[index];
            self.shift(index, num).or_else(|| self.scaling(index, num, guards)).or_else(|| setting(index))
        };
        let Some(changes) = changed.iter().map(change).collect::<Option<Vec<_>>>() else {
            let whole = code(self.target(target));
            return say!(locale, "move to {whole}", "走到 {whole}");
        };
        if changes.is_empty() {
            locale.pick("pass", "不作改变").to_owned()
        } else {
            changes.join(locale.pick(" and ", "，同时"))
        }
    }
}
