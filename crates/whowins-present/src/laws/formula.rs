//! Formulas for a family, proved or not.

use whowins_prove::laws::{Checked, Formula, FormulaLaw, Surmise};
use whowins_prove::{Formulas, Goal};

use super::Wording;
use crate::Locale;
use crate::locale::say;
use crate::notation::tuple;

pub(super) fn wording(law: &FormulaLaw, goal: Goal, locale: Locale) -> Wording {
    let formulas = Formulas::at_start(&law.statement().formula, &law.family().rules().start, goal);
    let names = law.family().game().state_names();
    let ranking = tuple(law.ranking().0.iter().map(|num| names.num(num)));
    let argument = say!(
        locale,
        "By induction on {ranking}: arithmetic shows that the formula follows the rules at every position.",
        "对 {ranking} 归纳：用算术验证了公式在每个局面都与规则一致。"
    );
    let state = tuple(&names.variables);
    let statement = match &law.statement().formula {
        Formula::Grundy { value, vague } if !formulas.answers(goal) => {
            let (value, vague) = (names.num(value), names.cond(vague));
            vec![say!(
                locale,
                "The Grundy value of a part `{state}` is not 0 where `{vague}`, and `{value}` elsewhere.",
                "一个部分 `{state}` 的 SG 值在 `{vague}` 时不为 0，其余情况为 `{value}`。"
            )]
        }
        _ => Vec::new(),
    };
    let argument = [argument].into_iter().chain(trusted_facts(law, locale)).collect();
    Wording { formulas, statement, argument, ..Wording::default() }
}

/// The sentence on the facts of number theory that the proof may rest on.
pub(crate) fn trusted_facts(law: &FormulaLaw, locale: Locale) -> Option<String> {
    let facts = Vec::from_iter(law.facts()).join(", ");
    (!facts.is_empty()).then(|| {
        say!(
            locale,
            "It takes a few elementary facts for granted, about {facts}.",
            "其中直接引用了几条初等的事实（{facts}）。"
        )
    })
}

/// What a conjecture says of `goal`. Its argument is what it was checked on.
pub(crate) fn surmised(surmise: &Surmise, goal: Goal, locale: Locale) -> Wording {
    let (family, statement) = (surmise.family(), surmise.statement());
    let formulas = match surmise.is_over_inputs() {
        true => Formulas::of_law(&statement.formula, goal),
        false => Formulas::at_start(&statement.formula, &family.rules().start, goal),
    };
    let given = statement.given.iter().map(|premise| surmise.names().cond(premise)).collect();
    Wording { formulas, given, argument: checked(surmise.checked(), locale), ..Wording::default() }
}

fn checked(&Checked { members, positions, largest, far }: &Checked, locale: Locale) -> Vec<String> {
    let mut sentences = vec![match members {
        0 | 1 => say!(
            locale,
            "It fits {positions} solved positions, with numbers up to {largest}.",
            "它与已求解的 {positions} 个局面吻合，其中的数最大为 {largest}。"
        ),
        _ => say!(
            locale,
            "It fits {positions} solved positions under {members} choices of the params, with numbers up to {largest}.",
            "它与 {members} 组参数下已求解的 {positions} 个局面吻合，其中的数最大为 {largest}。"
        ),
    }];
    sentences.extend((far > 0).then(|| {
        say!(
            locale,
            "At {far} larger positions it agrees with itself one move on.",
            "在 {far} 个更大的局面上，它与走一步之后的结论一致。"
        )
    }));
    sentences
}
