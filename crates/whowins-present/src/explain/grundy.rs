//! The proof for Grundy values: each is the mex of those that its moves lead to.

use whowins_prove::{Argument, Goal, Proved};
use whowins_rules::{Int, IntSet, Num};

use super::Author;
use super::classes::{self, Class};
use super::markdown::code;
use super::steps::Column;
use crate::locale::say;
use crate::notation::{self, tuple};

impl Author<'_> {
    /// One mex worked out.
    fn mex_example(&mut self, theorem: &Proved) -> Option<String> {
        let (from, next) = self.first_in_play(2..=6).pop()?;
        let value = |sum| theorem.grundy(sum, &self.budget).ok().flatten();
        let values = next.iter().map(|sum| Some(value(sum)?.to_string())).collect::<Option<Vec<_>>>()?;
        let locale = self.locale;
        let mex = value(&from)?;
        let from = self.position(&from);
        let values = locale.all(values);
        let next = locale.all(next.iter().map(|sum| code(notation::sum(self.game, sum))));
        Some(say!(
            locale,
            "From {from}, for example, the moves lead to {next}, with the values {values}. Their mex is {mex}, as the \
             theorem says.",
            "例如 {from} 的后继是 {next}，SG 值依次为 {values}，mex 是 {mex}，与定理一致。"
        ))
    }

    pub(super) fn by_nimbers(&mut self, theorem: &Proved) {
        let locale = self.locale;
        let formulas = theorem.position_formulas(&self.budget);
        let period = theorem.period(&self.budget);
        let state = self.game.state.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(", ");
        self.section("The pattern", "规律");
        let value = formulas.grundy.as_ref().map(|value| code(format!("G({state}) = {}", self.names.num(value))));
        let claim = match (&value, &period) {
            (Some(value), _) => say!(locale, "Every position has {value}.", "对任意局面都有 {value}。"),
            (None, Some(periodic)) => self.repeats(periodic, true),
            (None, None) => String::new(),
        };
        if claim.is_empty() {
            self.automaton(theorem);
        } else {
            let words = formulas.grundy.as_ref().filter(|value| matches!(value, Num::If(..)));
            let words = words.map(|value| (self.phrases(&self.names).num(value), code(self.names.num(value))));
            let words = words.filter(|(words, exact)| words != exact);
            let words = words.map(|(words, _)| say!(locale, "In words, it is {words}.", "也就是说，SG 值是 {words}。"));
            self.paragraph([say!(locale, "> **Theorem.**", "> **定理**："), claim].into_iter().chain(words));
        }
        // A long formula is easier to read as the values that it gives.
        period
            .iter()
            .filter(|_| value.as_ref().is_none_or(|value| value.len() > 30))
            .for_each(|periodic| self.list_period(periodic, true));
        self.paragraph(self.other_forms(theorem));
        if !self.starts_plainly() {
            let inputs = code(tuple(&self.game.inputs));
            self.write(say!(
                locale,
                "The first player loses exactly when the start that {inputs} gives has the value 0.",
                "先手必败当且仅当 {inputs} 对应的初始局面的 SG 值为 0。"
            ));
        }

        self.section("Proof", "证明");
        let classes = classes::find(theorem, &formulas, &self.budget);
        let law = classes.is_none().then(|| self.recurrence_beside(Goal::Grundy)).flatten();
        if let Some(law) = law.filter(|law| law.claim().within.is_empty()) {
            self.by_recurrence_too(&law);
            return self.write(say!(
                locale,
                "That the theorem gives the same values was shown for all positions, with finite automata.",
                "定理给出的正是这些值，这一点已用有限自动机对所有局面验证。"
            ));
        }
        let ranking = match theorem.argument() {
            Argument::Induction { ranking, .. } => ranking,
            Argument::Window { ranking, .. } if classes.is_some() => ranking,
            other => return self.finite_argument(other),
        };
        self.ending(ranking, None);
        let lead =
            say!(locale, "**Each value is the mex of those that the moves lead to.**", "**每个值都是后继的 mex**：");
        if let Some(classes) = &classes {
            let keys = self.keys(classes);
            let values =
                |class: &Class| IntSet::from_iter(class.arrows.iter().map(|arrow| Int::from(arrow.value))).to_string();
            let extra: [Column; 2] =
                [(locale.pick("their values", "后继的 SG 值"), &values), ("mex", &|class| class.value.to_string())];
            let rows = self.moves_table(classes, &Vec::from_iter(&classes.rows), &extra);
            let body = say!(
                locale,
                "The table gives {keys} before and after each move. In every row the mex is what the theorem says.",
                "下表列出每种走法前后的 {keys}；每一行的 mex 都与定理一致。"
            );
            self.paragraph([lead, self.exceptions(classes), body]);
            self.write(rows);
        } else {
            let body = say!(
                locale,
                "That takes two facts about the values that the theorem gives: no move keeps the value, and for each \
                 smaller value some move leads to it.",
                "这需要定理给出的值满足两点：任何一步都会改变它；对每个更小的值，都有一步能走到。"
            );
            let example = self.mex_example(theorem);
            self.paragraph([lead, body].into_iter().chain(example));
        }
        self.write(say!(locale, "By induction, these are the Grundy values. ∎", "由归纳法，它们就是真正的 SG 值。∎"));
        self.certificate();
    }
}
