//! What is said where nothing is proved: the conjecture or the table, and why there is no proof.

use whowins_prove::{Conjecture, Unproved};
use whowins_rules::Outcome;

use super::Author;
use super::markdown;
use crate::locale::say;

impl Author<'_> {
    fn evidence(&self, Unproved { table, reason, diagnosis, .. }: &Unproved) -> Vec<String> {
        let locale = self.locale;
        let why = markdown::with_code(&say!(locale, "{reason}", "{reason}"));
        let checked = table
            .checked()
            .map(|bound| say!(locale, "Every input up to {bound} was computed.", "不超过 {bound} 的输入都已算过。"));
        let why = say!(locale, "There is no proof: {why}.", "没有证明，原因是{why}。");
        let noticed = diagnosis.iter().map(|noticed| markdown::text(&say!(locale, "{noticed}", "{noticed}")));
        checked.into_iter().chain([why]).chain(noticed).collect()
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
