//! Misère sums, by the rule of misère Nim or by a quotient.

use whowins_prove::laws::misere::{Algebra, MisereLaw, Reach, Table};

use crate::explain::Author;
use crate::explain::markdown::{bullets, with_code};
use crate::laws::Wording;
use crate::locale::say;

impl Author<'_> {
    pub(super) fn by_misere_law(&mut self, law: &MisereLaw, wording: &Wording) {
        let locale = self.locale;
        self.section("The pattern", "规律");
        let mut lines = wording.statement.iter().map(|line| with_code(line));
        self.paragraph([say!(locale, "> **Theorem.**", "> **定理**：")].into_iter().chain(lines.next()));
        self.write(bullets(lines));
        self.section("Proof", "证明");
        match law.reach() {
            Reach::Table(_, Table::Repeating(repeating)) => self.ending(&repeating.ranking, None),
            Reach::Lawful(lawful) => self.ending(lawful.normal.ranking(), None),
            _ => self.write(say!(
                locale,
                "Play always ends, so we may use induction.",
                "游戏一定结束，所以可以用归纳法。"
            )),
        }
        match law.reach() {
            Reach::Table(Algebra::Quotient(_), _) => self.by_quotient(),
            _ => self.by_tameness(),
        }
        self.paragraph(wording.argument.iter().map(|sentence| with_code(sentence)));
    }

    fn by_tameness(&mut self) {
        let locale = self.locale;
        self.write(say!(
            locale,
            "Give each part its Grundy value under normal play. Call it *fickle* if by itself it has different winners under \
             normal and misère play, and else *firm*. A sum is fickle if all its parts are. Every part meets four conditions:",
            "给每个部分标上正常规则下的 SG 值。若它单独进行时在正常规则和反常规则下胜者不同，称它是**易变的**，否则称为**稳定的**；\
             各部分都易变的和也称为易变的。每个部分都满足四个条件："
        ));
        self.write(say!(
            locale,
            "1. A part without a move is fickle, and a fickle part has the value 0 or 1.\n\
             2. A move from 0 to 1, or from 1 to 0, keeps the kind.\n\
             3. A fickle 0 that has a move has one to a 1.\n\
             4. A larger value has moves to a 0 and to a 1 of the same kind.",
            "1. 无法再走的部分是易变的；易变的部分 SG 值为 0 或 1。\n\
             2. 从 0 走到 1、从 1 走到 0，都不改变易变与否。\n\
             3. 易变的 0 只要还能走，就能走到 1。\n\
             4. 更大的值能走到同一类的 0 和 1。"
        ));
        self.write(say!(
            locale,
            "**No move leads from a loss to a loss.** Every move changes the xor, so it would lead from a fickle 1 to a firm 0 \
             or back. All other parts would be fickle, and the move would break condition 2.",
            "**必败态走不到必败态**：每一步都会改变异或和，所以只可能在易变的 1 和稳定的 0 之间走。这时其余部分都是易变的，这一步就违反了条件 2。"
        ));
        self.write(say!(
            locale,
            "**From a win that has a move, some move leads to a loss.** A fickle 0 moves to a fickle 1, by 2 and 3. In a firm \
             sum, make the xor 0 as in normal play. Should that leave a fickle sum, the part had a value above 1, by 2, and by \
             4 it can leave a fickle 1 or a firm 0 instead. ∎",
            "**还能走的必胜态总能走到必败态**：由条件 2 和 3，易变的 0 能走到易变的 1。稳定的和就按正常规则把异或和变成 0；\
             如果这样得到的是易变的和，由条件 2，所走部分的值大于 1，再由条件 4，可以改走成易变的 1 或稳定的 0。∎"
        ));
    }

    fn by_quotient(&mut self) {
        let locale = self.locale;
        self.write(say!(
            locale,
            "**A sum without a move is won.** Each of its parts has the value 1, which is not losing.",
            "**无法再走的和是必胜态**：它的每个部分的值都是 1，而 1 不是必败元。"
        ));
        self.write(say!(
            locale,
            "**No move leads from a loss to a loss.** Let a move turn a part of value `x` into parts whose product is `e`. For no \
             element `y` are both `xy` and `ey` losing.",
            "**必败态走不到必败态**：设某一步把值为 `x` 的部分变成乘积为 `e` 的若干部分。对任何元素 `y`，`xy` 和 `ey` 都不同时是必败元。"
        ));
        self.write(say!(
            locale,
            "**From every other sum, some move leads to a loss.** Note of each sum its value, and the elements `y` for which one \
             of its moves leaves an `e` with `ey` losing. Both follow from the same notes on its parts, so there are only \
             finitely many such notes. In each whose value is not losing, 1 is among the `y`. ∎",
            "**其余的和总能走到必败态**：对每个和，记下它的值，以及使它的某个后继 `e` 满足 `ey` 是必败元的所有 `y`。\
             这两项都由各部分的记录决定，所以不同的记录只有有限种；其中值不是必败元的，`y` 里都有 1。∎"
        ));
    }
}
