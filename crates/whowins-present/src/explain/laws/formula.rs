//! A formula that is proved by induction.

use whowins_prove::laws::{Aim, Formula, FormulaLaw, Part, all_play_ends};
use whowins_prove::{Formulas, Goal, Side};
use whowins_rules::Cond;

use crate::explain::Author;
use crate::explain::markdown::{bullets, code};
use crate::laws::trusted_facts;
use crate::locale::say;
use crate::notation::tuple;

impl Author<'_> {
    fn formula_theorem(&mut self, formula: &Formula) {
        let locale = self.locale;
        let state = self.game.state.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(", ");
        let claim = match formula {
            Formula::Outcome { .. } => {
                let subject = locale.pick("The player to move", "轮到的一方");
                self.verdicts(&Formulas::of_law(formula, Goal::Outcome), &self.names, subject)
            }
            Formula::Grundy { value, vague } => {
                let value = code(format!("G({state}) = {}", self.names.num(value)));
                let test = code(self.names.cond(vague));
                vec![match vague {
                    Cond::Const(false) => say!(locale, "Every position has {value}.", "对任意局面都有 {value}。"),
                    _ => say!(
                        locale,
                        "Where {test}, the Grundy value is not 0. Every other position has {value}.",
                        "当 {test} 时，SG 值不为 0；其余局面都有 {value}。"
                    ),
                }]
            }
        };
        self.paragraph([say!(locale, "> **Theorem.**", "> **定理**：")].into_iter().chain(claim));
        self.all_positions_note();
    }

    pub(super) fn by_formula(&mut self, law: &FormulaLaw) {
        self.section("The pattern", "规律");
        self.formula_theorem(&law.statement().formula);
        self.section("Proof", "证明");
        let locale = self.locale;
        let is_about_values = law.induction().is_about_values();
        self.write(say!(
            locale,
            "Label the positions as the theorem says. The labels are right if they pass the following checks.",
            "先按定理给每个局面标上胜负，再验证下面几点，就能说明标记是对的。"
        ));
        let idle = (!all_play_ends(law, &self.side_budget())).then_some(Side::Loser);
        self.ending(law.ranking(), idle);
        self.write(say!(
            locale,
            "**Where the game is over, the label is what the rules say.**",
            "**终局的标记与规则一致**。"
        ));
        self.write(match is_about_values {
            true => say!(
                locale,
                "**No move keeps a value that the theorem gives.** A loss has the value 0, and the parts of a split count \
                 by the xor of their values.",
                "**任何一步都会改变定理给出的 SG 值**：必败态的值为 0；分成几部分时，取各部分的异或和。"
            ),
            false => say!(
                locale,
                "**No move is better than the label says.** Every move from a losing position leads to a winning one, and \
                 only a winning position has a move to a losing one.",
                "**没有比标记更好的走法**：必败态的每一步都走到必胜态；只有必胜态才能走到必败态。"
            ),
        });
        for aim in [Aim::Win, Aim::Draw, Aim::Value] {
            self.moves_for(law, aim);
        }
        self.write(say!(locale, "By induction, every label is right. ∎", "由归纳法，所有标记都是对的。∎"));
        let check = say!(
            locale,
            "whowins checked each step for all positions and params, not only for a table: it states the step as \
             inequalities over the integers, and shows that no numbers break it.",
            "whowins 对所有局面和参数（而不只是表里的数据）验证了以上每一步：先把它写成整数上的不等式，再证明不存在反例。"
        );
        self.paragraph([check].into_iter().chain(trusted_facts(law, locale)));
    }

    /// The moves of the law's strategy that have this aim, if there are any.
    fn moves_for(&mut self, law: &FormulaLaw, aim: Aim) {
        let locale = self.locale;
        let mut names = self.names.clone();
        let wanted = law.induction().wanted();
        let is_taken =
            |name: &String| [&names.variables, &names.params, &names.locals].iter().any(|all| all.contains(name));
        let name = (1..).map(|length| "v".repeat(length)).find(|name| !is_taken(name)).unwrap_or_default();
        names.locals.extend((names.locals.len()..=wanted).map(|slot| format!("d{slot}")));
        names.locals[wanted].clone_from(&name);
        let part = |Part { copies, target }: &Part| {
            let position = tuple(target[..self.game.state.len()].iter().map(|num| names.num(num)));
            code(if *copies == 1.into() { position } else { format!("{} of {position}", names.num(copies)) })
        };
        let mut targets: Vec<String> = Vec::new();
        for target in law.strategy(aim).map(|(_, step)| locale.all(step.parts.iter().map(part))) {
            targets.extend((!targets.contains(&target)).then_some(target));
        }
        let name = code(name);
        let lead = match aim {
            _ if targets.is_empty() => return,
            Aim::Value => {
                say!(locale, "**Every smaller value {name} is reached.**", "**每个更小的值 {name} 都能走到**：")
            }
            Aim::Draw => say!(locale, "**From a draw, some move leads to a draw.**", "**平局总能走到平局**："),
            Aim::Win | Aim::Move => say!(
                locale,
                "**From a winning position, some move leads to a losing one.**",
                "**必胜态总能走到必败态**："
            ),
        };
        if let [only] = &targets[..] {
            return self.paragraph([lead, say!(locale, "Move to {only}.", "走到 {only} 即可。")]);
        }
        let choice = say!(locale, "One of these is legal, and does so:", "下面总有一个是合法的，而且满足要求：");
        self.paragraph([lead, choice]);
        self.write(bullets(targets));
    }
}
