//! Reasons of one line, by the shape of a formula. Each is shown before it is given.

use whowins_prove::{Formulas, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Node, Num, Set, UnOp};

use super::Author;
use super::lessons::may_keep_a_share;
use super::markdown::code;
use crate::locale::say;

/// The most losing positions that a reader is asked to try one by one.
const FEW: i64 = 8;

impl Author<'_> {
    /// The same expression about the target of a move.
    fn after(&self, num: &Num) -> Num {
        num.substitute(&|leaf| if let Num::Var(at) = leaf { Some(Num::Var(at + self.instance.width())) } else { None })
    }

    /// Why no move leads from one position with `lose` to another, where one line says it.
    pub(super) fn one_line_reason(&self, theorem: &Proved, lose: &Cond) -> Option<String> {
        let locale = self.locale;
        let shown = |num: &Num| code(self.names.num(num));
        let always = |when: &Cond, tests: Vec<Cond>| theorem.every_move(when, &Cond::all(tests), &self.budget);
        if always(lose, vec![Cond::Const(false)]) {
            return Some(say!(locale, "A losing position has no move at all.", "必败态根本没有合法的走法。"));
        }
        match lose {
            // Where all cases but one are ends of the game that no move from it reaches, that one has the reason.
            Cond::Or(cases) => {
                let (ends, live): (Vec<_>, Vec<_>) =
                    cases.iter().partition(|case| always(case, vec![Cond::Const(false)]));
                let ([live], ends) = (&live[..], Cond::any(ends.into_iter().cloned())) else { return None };
                let avoids = always(
                    live,
                    vec![ends.substitute(&|leaf| matches!(leaf, Num::Var(_)).then(|| self.after(leaf))).negated()],
                );
                let (reason, ends) = (self.one_line_reason(theorem, live).filter(|_| avoids)?, self.in_words(&ends));
                Some(say!(
                    locale,
                    "Where {ends} there is no move, and no move from another losing position leads there. {reason}",
                    "当 {ends} 时没有走法，从其他必败态也走不到那里。{reason}"
                ))
            }
            Cond::In(heap @ Num::Var(_), Set::Const(known))
                if self.instance.width() == 1 && known.count() <= FEW.into() =>
            {
                let stays = Cond::In(self.after(heap), Set::Const(known.clone()));
                let listed = locale.all(known.iter().map(|size| size.to_string()));
                always(lose, vec![stays.negated()]).then(|| {
                    say!(
                        locale,
                        "The only ones are {listed}, so try their moves: none leads to another of them.",
                        "必败态只有 {listed}，逐个试它们的走法即可：没有一步能走到其中的另一个。"
                    )
                })
            }
            Cond::In(key, Set::Powers(base, _)) => {
                let scaled = self.after(key).op(BinOp::Mul, base.clone());
                let between =
                    vec![self.after(key).compare(CmpOp::Lt, key.clone()), scaled.compare(CmpOp::Gt, key.clone())];
                let key = shown(key);
                let power = code(format!("{}**j", self.names.num(base)));
                let base = self.names.num(base);
                let lower = code(format!("{base}**(j - 1)"));
                always(lose, between).then(|| {
                    say!(
                        locale,
                        "Say {key} is {power}. Any move makes it smaller than {power}, yet leaves it larger than \
                         {lower}. No power of {base} lies in between.",
                        "设 {key} 等于 {power}。无论怎么走，它都会变得小于 {power}，但仍大于 \
                         {lower}，而这两个数之间没有 {base} 的幂。"
                    )
                })
            }
            Cond::Compare(CmpOp::Eq, key @ Num::Binary(BinOp::Mod, heap, modulus, _), Num::Const(_)) => {
                let drop = (**heap).clone().op(BinOp::Sub, self.after(heap));
                let uneven = vec![drop.clone().op(BinOp::Mod, (**modulus).clone()).compare(CmpOp::Ne, 0)];
                let small = vec![drop.clone().compare(CmpOp::Gt, 0), drop.compare(CmpOp::Lt, (**modulus).clone())];
                let key = shown(key);
                let heap = shown(heap);
                let modulus = self.names.num(modulus);
                if always(lose, small) {
                    return Some(say!(
                        locale,
                        "A move lowers {heap} by at least 1 and by less than {modulus}, so it changes {key}.",
                        "每一步使 {heap} 至少减少 1，但减少的量小于 {modulus}，所以 {key} 一定改变。"
                    ));
                }
                always(&Cond::Const(true), uneven).then(|| {
                    say!(
                        locale,
                        "No move changes {heap} by a multiple of {modulus}, so every move changes {key}.",
                        "每一步对 {heap} 的改变量都不是 {modulus} 的倍数，所以 {key} 一定改变。"
                    )
                })
            }
            Cond::Compare(CmpOp::Le, Num::Unary(UnOp::Abs, key, _), Num::Const(most)) => {
                let least = &(most * 2) + 1;
                let jump = (**key).clone().op(BinOp::Sub, self.after(key)).apply(UnOp::Abs);
                let key = shown(key);
                always(lose, vec![jump.compare(CmpOp::Ge, least.clone())]).then(|| {
                    say!(
                        locale,
                        "A move changes {key} by at least {least}, so it cannot stay between -{most} and {most}.",
                        "每一步使 {key} 至少改变 {least}，所以它不可能仍在 -{most} 与 {most} 之间。"
                    )
                })
            }
            Cond::Compare(CmpOp::Eq, left, right) => {
                let key =
                    if right.constant().is_some() { left.clone() } else { left.clone().op(BinOp::Sub, right.clone()) };
                let changes = always(&Cond::Const(true), vec![self.after(&key).compare(CmpOp::Ne, key.clone())]);
                let key = shown(&key);
                let value = right.constant().cloned().unwrap_or_default();
                changes.then(|| {
                    say!(
                        locale,
                        "Every move changes {key}, so it cannot stay {value}.",
                        "每一步都会改变 {key}，所以它不可能仍是 {value}。"
                    )
                })
            }
            _ => None,
        }
    }

    /// Why the next power below is in reach, where the losing positions are powers.
    pub(super) fn why_in_reach(&self, theorem: &Proved, formulas: &Formulas) -> Option<String> {
        let (key, base) = Node::Cond(formulas.lose.as_ref()?).walk().find_map(|node| match node {
            Node::Cond(Cond::In(key, Set::Powers(base, _))) => Some((key, base)),
            _ => None,
        })?;
        may_keep_a_share(theorem, key, base, self.side_budget()).then(|| {
            let (key, base) = (code(self.names.num(key)), self.names.num(base));
            say!(
                self.locale,
                "For the rules allow any move that leaves {key} above 1/{base} of what it was, and a number that is no \
                 power of {base} is less than {base} times the power below it.",
                "这是因为：只要走完后 {key} 大于原来的 1/{base}，规则都允许；而不是 {base} 的幂的数，总小于它下面那个幂的 {base} 倍。"
            )
        })
    }
}
