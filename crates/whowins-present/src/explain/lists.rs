//! The editorial of a game with a rule over lists: the rule, small cases, and its proof or what stands of it.

use whowins_budget::Budget;
use whowins_engine::study::ListStudy;
use whowins_engine::{Error, Fallible};
use whowins_prove::fit::{
    Evidence, Formula, MemberAutomaton, Quantity, Rule, Sampler, Subject, Verdict, premises, total_length,
};
use whowins_prove::{DEFAULT_TIME, RuleFinding, Standing};
use whowins_rules::{self as rules, Outcome};

use super::Author;
use super::markdown::{code, table};
use super::unproved::Case;
use crate::locale::say;
use crate::notation;
use crate::pattern::Status;
use crate::pattern::lists::bags;

/// What finding the smallest starts within the premises may cost.
const SAMPLE_STEPS: u64 = 3_000_000;
/// How many of them the examples are picked from.
const MOST_CASES: usize = 600;
/// No outcome fills more rows of the small cases than this, and no length of one outcome more than that.
const ROWS_OF_AN_OUTCOME: usize = 8;
const ROWS_OF_A_LENGTH: usize = 3;
const ROWS: usize = 16;

fn length(case: &Case) -> usize {
    total_length(&case.inputs)
}

/// The first of `cases`, so picked that several lengths and every outcome are among them.
fn first_of(cases: &[Case]) -> Vec<Case> {
    let mut rows: Vec<Case> = Vec::new();
    for case in cases {
        let alike = || rows.iter().filter(|row| row.outcome == case.outcome);
        let as_long = alike().filter(|row| length(row) == length(case)).count();
        if rows.len() < ROWS && alike().count() < ROWS_OF_AN_OUTCOME && as_long < ROWS_OF_A_LENGTH {
            rows.push(case.clone());
        }
    }
    rows.sort_by_key(length);
    rows
}

impl Author<'_> {
    /// All that follows the title, for a game with lists or text among its inputs.
    pub(super) fn with_lists(&mut self, budget: &Budget) -> Result<Status, Error> {
        let quantity = match self.instance.rules().is_scoring() {
            true => Quantity::Score,
            false if self.nimbers && self.game.format.reads_parts() => Quantity::Grundy,
            false => Quantity::Outcome,
        };
        let search = budget.sparing_a_quarter().or_timeout(DEFAULT_TIME);
        let study = match ListStudy::find(self.setup, self.instance, quantity, &search) {
            // Small inputs need not fit the game's data. The small cases show such a fault.
            Err(rules::Error::Input(_)) => None,
            study => Some(study?),
        };
        let Some(ListStudy { finding: RuleFinding::Found { rule, evidence, standing }, free_params, .. }) = &study
        else {
            return self.without_pattern().map(|()| Status::Unknown);
        };
        let cases = self.promised_cases(quantity).unwrap_or_default();
        self.draws = cases.iter().any(|case| case.outcome == Outcome::Draw);

        self.summary_of(rule, matches!(standing, Standing::Proved(_)));
        self.rules_in_words();
        self.section("Small cases", "从小数据入手");
        self.recurrence_itself();
        if !cases.is_empty() {
            self.table_of(&first_of(&cases));
        }
        self.state_rule(rule, free_params);
        let status = match standing {
            Standing::Proved(proof) => {
                self.prove_rule(rule, proof);
                Status::Proved
            }
            Standing::Conjecture { proved_up_to, .. } => {
                self.what_stands(*proved_up_to, evidence);
                Status::Conjecture
            }
        };
        self.play_by(rule, &cases, status);

        Ok(status)
    }

    /// Small starts that have a move and keep the game's promises, shortest first.
    fn promised_cases(&mut self, quantity: Quantity) -> Fallible<Vec<Case>> {
        let budget = self.side_budget();
        let subject = Subject { instance: self.instance.clone(), quantity, free_params: Vec::new() };
        let mut sampler = Sampler::new(&subject, &premises(&subject), 1, &budget)?;
        let mut samples = sampler.smallest(SAMPLE_STEPS, &budget)?;
        samples.extend(sampler.random(SAMPLE_STEPS / 4, &budget)?);
        self.referee.set_budget(&budget);
        let cases = samples.into_iter().take(MOST_CASES).filter_map(|sample| self.case(sample.inputs).ok().flatten());
        Ok(cases.collect())
    }

    /// The rule in a sentence or two.
    fn saying(&self, rule: &Rule) -> Vec<String> {
        let locale = self.locale;
        match &rule.formula {
            Formula::Outcome { lose, draw } => {
                let losses = match (lose.text.as_str(), code(&lose.text)) {
                    ("false", _) => say!(locale, "The player who starts never loses.", "先手不会输。"),
                    ("true", _) => say!(locale, "The player who starts always loses.", "先手总是必败。"),
                    (_, lose) => {
                        say!(locale, "The player who starts loses exactly when {lose}.", "先手必败当且仅当 {lose}。")
                    }
                };
                let draws = draw.as_ref().map(|draw| code(&draw.text)).map(|draw| {
                    say!(locale, "Otherwise it is a draw exactly when {draw}.", "其余情形中，平局当且仅当 {draw}。")
                });
                [losses].into_iter().chain(draws).collect()
            }
            Formula::Grundy(value) => {
                let value = code(&value.text);
                vec![say!(locale, "The Grundy value is {value}.", "SG 值为 {value}。")]
            }
            Formula::Score(value) => {
                let value = code(&value.text);
                vec![say!(locale, "The player who starts ends with a lead of {value}.", "先手最终的分差为 {value}。")]
            }
            Formula::Automaton(automaton) => {
                let (states, reads) = (automaton.next.len(), code(&automaton.reads));
                vec![say!(
                    locale,
                    "An automaton with {states} states decides the game in one pass over {reads}.",
                    "用一个有 {states} 个状态的自动机扫描一遍 {reads}，就能得到结果。"
                )]
            }
        }
    }

    /// The premises and the params, where there are any.
    fn scope_of(&self, rule: &Rule) -> Vec<String> {
        let locale = self.locale;
        let given = locale.all(rule.given.iter().map(|premise| code(&premise.text)));
        let params = locale.all(notation::params(self.instance).iter().map(code));
        let given = (!given.is_empty()).then(|| say!(locale, "It is given that {given}.", "前提是 {given}。"));
        let params = (!params.is_empty()).then(|| say!(locale, "This is for {params}.", "这里取 {params}。"));
        let bags = locale.all(bags(self.game, rule).map(code));
        let order = (!bags.is_empty())
            .then(|| say!(locale, "The members of {bags} are taken in rising order.", "{bags} 的元素按从小到大排列。"));
        order.into_iter().chain(given).chain(params).collect()
    }

    fn summary_of(&mut self, rule: &Rule, is_proved: bool) {
        let lead = self.status_line(is_proved);
        self.write(format!(
            "> {}",
            self.locale.paragraph([vec![lead], self.saying(rule), self.scope_of(rule)].concat())
        ));
    }

    fn state_rule(&mut self, rule: &Rule, free_params: &[usize]) {
        let locale = self.locale;
        self.section("The pattern", "规律");
        self.paragraph([self.saying(rule), self.scope_of(rule)].concat());
        if let Formula::Automaton(automaton) = &rule.formula {
            self.member_automaton(automaton);
        }
        let names = locale.all(free_params.iter().map(|&param| code(&self.game.params[param].name)));
        if !names.is_empty() {
            self.write(say!(
                locale,
                "The contest's input also gives {names}. The same rule fits the other values that were tried, but \
                 nothing is proved for those; `whowins explain --set` takes any of them.",
                "题目的输入还会给出 {names}。同一规律与试过的其他取值吻合，但对它们没有证明；\
                 其他取值可用 `whowins explain --set` 指定。"
            ));
        }
    }

    fn value_word(&self, verdict: &Verdict) -> String {
        verdict.number.as_ref().map_or_else(|| self.locale.word(verdict.outcome).to_owned(), ToString::to_string)
    }

    fn member_automaton(&mut self, automaton: &MemberAutomaton) {
        let locale = self.locale;
        let (member, reads) = (code(&automaton.member), code(&automaton.reads));
        self.write(say!(
            locale,
            "Start in state 0. Each {member} in {reads} meets one column's condition, and that column gives the next state.",
            "从状态 0 出发。{reads} 中的每个 {member} 恰好满足某一列的条件，那一列给出下一个状态。"
        ));
        let mut header = vec![say!(locale, "state", "状态")];
        header.extend(automaton.classes.iter().map(code));
        header.push(match automaton.quantity {
            Quantity::Outcome => say!(locale, "outcome at the end", "读完时的胜负"),
            Quantity::Grundy => say!(locale, "Grundy value at the end", "读完时的 SG 值"),
            Quantity::Score => say!(locale, "score at the end", "读完时的分差"),
        });
        let row = |(state, (next, value)): (usize, (&Vec<usize>, &Option<Verdict>))| {
            let value = value.as_ref().map(|value| self.value_word(value)).unwrap_or_default();
            [&state].into_iter().chain(next).map(usize::to_string).chain([value]).collect()
        };
        let rows: Vec<_> = automaton.next.iter().zip(&automaton.values).enumerate().map(row).collect();
        self.write(table(&header, rows));
    }

    fn what_stands(&mut self, proved_up_to: Option<usize>, evidence: &Evidence) {
        let locale = self.locale;
        let Evidence { solved, longest_solved, one_move_tests, longest_tested, .. } = evidence;
        self.section("What is known", "已知的结果");
        let mut sentences = vec![say!(locale, "**This is a conjecture.**", "**这只是猜想。**")];
        sentences.push(match proved_up_to.filter(|&length| length > 0) {
            Some(length) => say!(
                locale,
                "It is proved for every length up to {length}, whatever the members. Longer lists have no proof.",
                "长度不超过 {length} 时，无论元素是什么，它都已被证明；更大的长度则没有证明。"
            ),
            None => say!(locale, "It is not proved for any length.", "它对任何长度都没有被证明。"),
        });
        sentences.push(say!(
            locale,
            "It fits all {solved} starts that were solved, with lengths up to {longest_solved}.",
            "它与精确求解过的 {solved} 个初始局面全部吻合，其中最大的长度为 {longest_solved}。"
        ));
        sentences.extend((*one_move_tests > 0).then(|| {
            say!(
                locale,
                "At {one_move_tests} larger starts, with lengths up to {longest_tested}, it agrees with itself one move on.",
                "在另外 {one_move_tests} 个更大的局面上（长度最大为 {longest_tested}），它在走一步前后是自洽的。"
            )
        }));
        self.paragraph(sentences);
    }
}
