//! What is said where nothing is proved: the conjecture or the table, and why there is no proof.

use whowins_budget::Stop;
use whowins_prove::{Conjecture, Diagnosis, Obstacle, Unproved};
use whowins_rules::Outcome;

use super::Author;
use super::markdown;
use crate::locale::say;
use crate::notation::tuple;

impl Author<'_> {
    fn evidence(&self, Unproved { table, reason, diagnosis, .. }: &Unproved) -> Vec<String> {
        let locale = self.locale;
        let why = match reason {
            Obstacle::Stop(Stop::Memory) => "搜索用完了内存",
            Obstacle::Stop(_) => "在限定的时间内没有找到可以证明的规律",
            Obstacle::Outside(_) => "规则用到了证明器的逻辑无法表达的运算",
            Obstacle::Rules(_) => "规则在某些局面上会出错",
            Obstacle::GrowingQuotient => "反常商随着各部分增大而不断变大",
            Obstacle::MisereSums | Obstacle::Untamed => {
                "反常规则下的和需要游戏是驯服的，或者有有限的反常商，而对所有部分两者都没有找到"
            }
            Obstacle::NoRanking => "无法证明游戏一定会结束",
            _ => "表中没有可以证明的规律",
        };
        let why = locale.pick(&markdown::with_code(&reason.to_string()), why).to_owned();
        let checked = table
            .checked()
            .map(|bound| say!(locale, "Every input up to {bound} was computed.", "不超过 {bound} 的输入都已算过。"));
        let why = say!(locale, "There is no proof: {why}.", "没有证明，原因是{why}。");
        checked.into_iter().chain([why]).chain(diagnosis.iter().map(|noticed| self.diagnosis(noticed))).collect()
    }

    /// What the search noticed.
    fn diagnosis(&self, noticed: &Diagnosis) -> String {
        let chinese = match noticed {
            Diagnosis::Unchecked => "有一个规律与最大的表吻合，但判定它所需的自动机太大；增加时间也许有用。".to_owned(),
            Diagnosis::Irregular { towards, length, runs: [short, long] } => format!(
                "{} 方向上的必败态排列不规则：相邻两个之间的步长，连续 {length} 步有 {short} 种，连续 {} 步有 {long} 种。\
                 如果存在自动机，种数只会大约加倍，所以很可能在任何进制下都不存在。",
                tuple(towards),
                2 * length
            ),
            Diagnosis::Narrow { heaps, side } => {
                format!(
                    "有 {heaps} 堆时，最大的表只到 {}：位数太少，学不出较大的自动机，表中也没有周期或分段线性的规律。",
                    side - 1
                )
            }
            Diagnosis::Outgrown { side, guesses } => format!(
                "最大的表到 {} 为止，其中没有在表外仍然成立的周期、射线或小自动机；已有 {guesses} 个猜测被推翻。规律也许更晚才出现，也许永远不会。",
                side - 1
            ),
        };
        self.locale.pick(&markdown::text(&noticed.to_string()), &chinese).to_owned()
    }

    pub(super) fn conjecture(&mut self, guess: &Conjecture) {
        let values = self.nimbers && self.game.format.reads_parts();
        let mut claim = self.answer(&guess.formulas);
        claim.extend(guess.period.iter().map(|periodic| self.repeats(periodic, values)));
        self.state_conjecture(claim, Vec::new(), &guess.unproved);
    }

    /// The section on a conjecture, with the `support` that it has beyond the table.
    pub(super) fn state_conjecture(&mut self, claim: Vec<String>, support: Vec<String>, unproved: &Unproved) {
        let locale = self.locale;
        self.section("A conjecture", "猜想");
        self.paragraph([say!(locale, "> **Conjecture.**", "> **猜想**：")].into_iter().chain(claim));
        let advice = say!(
            locale,
            "Beyond what was computed, do not rely on it without a proof of your own.",
            "超出算过的范围时，请先自行证明再使用。"
        );
        self.paragraph(support.into_iter().chain(self.evidence(unproved)).chain([advice]));
    }

    pub(super) fn unknown(&mut self, unknown: &Unproved) {
        self.section("What is known", "已知的结果");
        let mut losing = unknown.table.first_inputs(Outcome::Lose, 120);
        losing.retain(|inputs| self.is_within_limits(inputs));
        losing.truncate(12);
        let losing = self.first_losing(&losing);
        self.paragraph([losing].into_iter().chain(self.evidence(unknown)));
        self.write(say!(
            self.locale,
            "So work each position out from its moves, by the definitions above, and keep the results in a table so \
             that none is worked out twice.",
            "因此只能按上面的定义，由后继推出每个局面的结果，并用递推或记忆化避免重复计算。"
        ));
    }
}
