//! Why a rule over lists holds for every length.

use whowins_prove::fit::{Formula, Quantity, Rule};
use whowins_prove::{Descent, Goal, Proved, RuleProof};
use whowins_rules::Outcome;

use super::Author;
use super::markdown::{bullets, code};
use crate::locale::say;
use crate::pattern::lists::ranking;

fn has_draws(rule: &Rule) -> bool {
    match &rule.formula {
        Formula::Outcome { draw, .. } => draw.is_some(),
        Formula::Automaton(automaton) => automaton.values.iter().flatten().any(|value| value.outcome == Outcome::Draw),
        Formula::Grundy(_) | Formula::Score(_) => false,
    }
}

impl Author<'_> {
    pub(super) fn prove_rule(&mut self, rule: &Rule, proof: &RuleProof) {
        self.section("Proof", "证明");
        match proof {
            RuleProof::Parts(theorem) => self.by_parts(theorem),
            RuleProof::Induction { ranking, .. } => self.by_induction(rule, ranking),
        }
    }

    fn by_parts(&mut self, theorem: &Proved) {
        let locale = self.locale;
        let formula = theorem.asking(Goal::Grundy).position_formulas(&self.side_budget()).grundy;
        let names = theorem.instance().game().state_names();
        let one_part = match formula.map(|value| code(names.num(&value))) {
            Some(value) => say!(
                locale,
                "The verifier proved that one part has the Grundy value {value}: no move keeps that value, and every \
                 smaller one can be reached.",
                "验证器证明了单个部分的 SG 值为 {value}：任何走法都会改变这个值，而每个更小的值都能一步走到。"
            ),
            None => say!(
                locale,
                "The verifier proved the Grundy value of one part, for parts of every size.",
                "验证器对任意大小的单个部分证明了它的 SG 值。"
            ),
        };
        let sum = say!(
            locale,
            "A move changes one member and leaves the others alone, so the members are independent parts. By the \
             Sprague–Grundy theorem the whole has the xor of their values, whatever its length. Where that is 0, every \
             move changes it. Where it is not, some part's value has its highest bit, and a move in that part makes it 0.",
            "每一步只改变一个元素，所以各元素是相互独立的部分。由 Sprague–Grundy 定理，无论长度是多少，\
             整体的 SG 值都等于各部分 SG 值的异或和。异或和为 0 时，任何走法都会改变它；不为 0 时，\
             必有某个部分的 SG 值含有它的最高位，在这个部分走一步就能使它变为 0。"
        );
        self.paragraph([sum, one_part]);
    }

    /// What the rule must meet at every position where play goes on.
    fn facts(&self, rule: &Rule) -> Vec<String> {
        let locale = self.locale;
        match rule.quantity() {
            Quantity::Grundy => vec![
                say!(locale, "No move keeps the value that the rule gives.", "任何走法都会改变规律给出的值。"),
                say!(locale, "For every smaller value, some move leads to it.", "每个更小的值都能一步走到。"),
            ],
            Quantity::Score => vec![
                say!(locale, "No move is worth more than the rule gives.", "任何走法的价值都不超过规律给出的值。"),
                say!(locale, "Some move is worth exactly that.", "总有一种走法的价值恰好等于它。"),
            ],
            Quantity::Outcome => {
                let mut facts = vec![
                    say!(
                        locale,
                        "From a position that the rule calls losing, every move leaves one that it calls winning.",
                        "从规律所说的必败态出发，任何走法都走到它所说的必胜态。"
                    ),
                    say!(
                        locale,
                        "From one that it calls winning, some move leaves one that it calls losing.",
                        "从它所说的必胜态出发，总有一种走法走到它所说的必败态。"
                    ),
                ];
                facts.extend(has_draws(rule).then(|| {
                    say!(
                        locale,
                        "From one that it calls drawn, no move leaves a losing one, and some move leaves a drawn one.",
                        "从它所说的平局出发，走不到必败态，但能走到平局。"
                    )
                }));
                facts
            }
        }
    }

    fn by_induction(&mut self, rule: &Rule, steps: &[Descent]) {
        let locale = self.locale;
        self.write(say!(
            locale,
            "The rule is right wherever the game is over. Where it goes on, the verifier proved these facts, for every \
             length and whatever the members:",
            "游戏结束时，规律给出的结果是对的。游戏未结束时，验证器对任意长度、任意元素证明了以下几点："
        ));
        let (lowered, is_ordered) = ranking(steps);
        let lowered = code(lowered);
        let descent = match is_ordered {
            true => {
                say!(locale, "Every move lowers {lowered} in dictionary order.", "每走一步，{lowered} 的字典序都变小。")
            }
            false => say!(locale, "Every move lowers {lowered}.", "每走一步，{lowered} 都变小。"),
        };
        let closure = (!rule.given.is_empty()).then(|| {
            say!(
                locale,
                "What a move leaves keeps the premises, or else is empty, and that case is solved by itself.",
                "走一步之后前提仍然成立，除非局面已空，而空局面是单独求解的。"
            )
        });
        self.write(bullets(closure.into_iter().chain(self.facts(rule)).chain([descent])));
        if self.game.rules.has_again() && rule.quantity() == Quantity::Outcome {
            self.write(say!(
                locale,
                "After a move with an extra turn the same player goes on, so for what such a move leaves, swap \
                 *winning* and *losing*.",
                "连走之后仍轮到同一方，所以对于这种走法走到的局面，要把“必胜”和“必败”对调。"
            ));
        }
        self.write(say!(
            locale,
            "By the last fact all play ends. So suppose that the rule is right after every move from some position; \
             then the other facts make it right at that position too. By induction it is right everywhere.",
            "由最后一点，对局一定会结束。假设规律对某个局面的所有后继都成立，那么由前面几点，它对这个局面也成立。\
             由归纳法，它处处成立。"
        ));
    }
}
