//! Saying what the pattern is, and how far it can be trusted.

use whowins_prove::{Finding, Formulas, Goal, Periodic, prove_varied, variations};
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, Cond, Int, Names, Node, Num, ParamDefault, Set};

use super::Author;
use super::lessons::Lesson;
use super::markdown::{code, fenced};
use crate::locale::say;
use crate::notation::{self, tuple};

/// The most values of a period that are listed.
const LISTED_VALUES: usize = 400;
/// How many values of a param are tried for a formula over it.
const VARIED_VALUES: usize = 10;
/// What the search for that formula may cost.
const VARIED_STEPS: u64 = 500_000_000;

impl Author<'_> {
    /// A condition as code, or in words where it says what kind of number something is, or has cases.
    fn condition(&self, cond: &Cond, names: &Names) -> String {
        let is_wordy = |node: Node<'_>| {
            matches!(node, Node::Set(Set::Powers(..) | Set::Fibonacci) | Node::Num(Num::Binary(BinOp::Zeros, ..)))
        };
        let (words, exact) = (self.phrases(names).cond(cond), code(names.cond(cond)));
        match cond {
            Cond::In(_, Set::Powers(..) | Set::Fibonacci) | Cond::If(..) => words,
            _ if Node::Cond(cond).walk().any(is_wordy) && words != exact => {
                say!(self.locale, "{words} (as a formula, {exact})", "{words}（即 {exact}）")
            }
            _ => exact,
        }
    }

    /// Who loses when, as sentences about `subject`; none where there is no formula.
    pub(super) fn verdicts(&self, formulas: &Formulas, names: &Names, subject: &str) -> Vec<String> {
        let (locale, Some(lose)) = (self.locale, &formulas.lose) else { return Vec::new() };
        let test = self.condition(lose, names);
        let mut sentences = vec![match (lose, &formulas.draw) {
            (Cond::Const(true), _) => return vec![say!(locale, "{subject} always loses.", "{subject}总是必败。")],
            (Cond::Const(false), Some(Cond::Const(false))) => {
                return vec![say!(locale, "{subject} always wins.", "{subject}总是必胜。")];
            }
            (_, Some(Cond::Const(true))) => String::new(),
            (Cond::Const(false), _) => say!(locale, "{subject} never loses.", "{subject}不会输。"),
            (_, Some(Cond::Const(false))) => say!(
                locale,
                "{subject} loses if {test}, and wins otherwise.",
                "{subject}必败当且仅当 {test}，其余情况必胜。"
            ),
            _ => say!(locale, "{subject} loses exactly when {test}.", "{subject}必败当且仅当 {test}。"),
        }];
        sentences.push(match &formulas.draw {
            Some(Cond::Const(false)) => String::new(),
            Some(Cond::Const(true)) => say!(locale, "It is always a draw.", "结果总是平局。"),
            Some(draw) => {
                let test = code(names.cond(draw));
                say!(
                    locale,
                    "It is a draw exactly when {test}, and a win in all other cases.",
                    "平局当且仅当 {test}，其余情况必胜。"
                )
            }
            None => say!(
                locale,
                "No short formula was found that tells draws from wins.",
                "没有找到区分平局与必胜的简短公式。"
            ),
        });
        sentences
    }

    /// What the formulas over the inputs say about the contest's question.
    pub(super) fn answer(&self, formulas: &Formulas) -> Vec<String> {
        let locale = self.locale;
        let first = self.player(0);
        let names = self.game.input_names();
        let Some(value) =
            formulas.grundy.as_ref().filter(|_| self.game.format.reads_parts()).map(|value| code(names.num(value)))
        else {
            let subject = say!(locale, "The first player, {first},", "先手（{first}）");
            return if self.nimbers && self.game.format.reads_parts() {
                Vec::new()
            } else {
                self.verdicts(&self.within_limits(formulas), &names, &subject)
            };
        };
        vec![say!(
            locale,
            "The first player, {first}, loses exactly when the xor of {value} over all the parts is 0.",
            "先手（{first}）必败当且仅当各部分的 {value} 的异或和为 0。"
        )]
    }

    /// How parts are joined, where the game has sums and [`Author::answer`] does not say it.
    pub(super) fn joined_by_xor(&self, formulas: &Formulas) -> Option<String> {
        let is_said = formulas.grundy.is_some() && self.game.format.reads_parts();
        (self.nimbers && !is_said).then(|| {
            say!(
                self.locale,
                "The Grundy values of the parts are joined by xor: a sum is lost exactly when their xor is 0.",
                "各部分的 SG 值用异或合并：异或和为 0 当且仅当必败。"
            )
        })
    }

    pub(super) fn repeats(&self, periodic: &Periodic, values: bool) -> String {
        let locale = self.locale;
        let period = periodic.period;
        let name = code(tuple(&self.game.inputs));
        let what = if values { locale.pick("Grundy values", "SG 值") } else { locale.pick("results", "胜负") };
        match periodic.preperiod {
            0 => say!(
                locale,
                "The {what} repeat with period {period} in {name}.",
                "{what}关于 {name} 以 {period} 为周期。"
            ),
            start => say!(
                locale,
                "The {what} repeat with period {period} once {name} is at least {start}.",
                "当 {name} 不小于 {start} 时，{what}以 {period} 为周期。"
            ),
        }
    }

    /// The values up to the end of the first period, if they are few enough.
    pub(super) fn list_period(&mut self, periodic: &Periodic, values: bool) {
        let shown = |&value: &u32| match value {
            Periodic::ILLEGAL => "-".to_owned(),
            _ if values => value.to_string(),
            _ => ["W", "L", "D"].get(value as usize).unwrap_or(&"?").to_string(),
        };
        let all = Vec::from_iter(periodic.values.iter().map(shown));
        let period = periodic.period;
        let start = periodic.preperiod;
        if all.len() > LISTED_VALUES {
            return;
        }
        let across = if (6..=36).contains(&period) { period } else { 20 };
        let width = all.iter().map(String::len).max().unwrap_or(0);
        let block = |from: usize, to: usize| {
            let row = |(row, cells): (usize, &[String])| {
                format!(
                    "{:>3}:{}",
                    from + row * across,
                    String::from_iter(cells.iter().map(|cell| format!(" {cell:>width$}")))
                )
            };
            fenced("text", &Vec::from_iter(all[from..to].chunks(across).enumerate().map(row)).join("\n"))
        };
        let key = if values {
            ""
        } else {
            self.locale.pick(" (W wins, L loses, D draws)", "（W 必胜，L 必败，D 平局）")
        };
        if start > 0 {
            self.write(say!(self.locale, "Before the period sets in:", "进入周期之前："));
            self.write(block(0, start));
        }
        self.write(say!(self.locale, "One period, from {start} on{key}:", "从 {start} 开始的一个周期{key}："));
        self.write(block(start, all.len()));
    }

    pub(super) fn first_losing(&self, inputs: &[Vec<Int>]) -> String {
        let listed = Vec::from_iter(inputs.iter().map(tuple)).join(", ");
        let names = code(tuple(&self.game.inputs));
        match inputs.len() {
            0 => listed,
            1 => say!(
                self.locale,
                "The first losing value of {names} is {listed}.",
                "第一个必败的 {names} 是 {listed}。"
            ),
            _ => say!(
                self.locale,
                "The first losing values of {names} are {listed}.",
                "最前面的几个必败的 {names} 是 {listed}。"
            ),
        }
    }

    /// The lines under the title.
    pub(super) fn summary(&mut self, finding: &Finding, lesson: Option<&Lesson>) {
        let locale = self.locale;
        let parts = self.game.format.reads_parts();
        let mut sentences = match finding {
            Finding::Proved(theorem) => {
                let formulas = theorem.formulas(&self.budget);
                let by_formulas = || self.on_rays(theorem).into_iter().chain(self.answer(&formulas)).collect();
                let mut answer = self.answer_by(lesson, &formulas).unwrap_or_else(by_formulas);
                if answer.is_empty() {
                    answer.extend(self.all_losing(theorem));
                }
                if answer.is_empty() {
                    answer = self.other_forms(&theorem.asking(if self.nimbers && parts {
                        Goal::Grundy
                    } else {
                        Goal::Outcome
                    }));
                }
                if answer.is_empty() {
                    answer.push(match theorem.period(&self.budget) {
                        Some(periodic) => self.repeats(&periodic, theorem.goal() == Goal::Grundy),
                        None => say!(
                            locale,
                            "Every position is decided below, though no short formula was found.",
                            "下文给出了所有局面的判定方法，但没有找到简短的公式。"
                        ),
                    });
                    answer.extend((!parts).then(|| self.first_losing_within_limits(theorem, 8)));
                }
                answer.extend(self.joined_by_xor(&formulas));
                [vec![self.status_line(true)], answer].concat()
            }
            Finding::Conjecture(guess) => {
                let mut answer = self.answer(&guess.formulas);
                answer.extend(
                    guess
                        .period
                        .as_ref()
                        .filter(|_| answer.is_empty())
                        .map(|periodic| self.repeats(periodic, self.nimbers && parts)),
                );
                answer.extend(self.joined_by_xor(&guess.formulas));
                [vec![self.status_line(false)], answer].concat()
            }
            Finding::Unknown(_) => vec![say!(
                locale,
                "**No pattern was found.** Each case can still be computed from the rules, as shown below.",
                "**没有找到规律**：但每个具体局面仍可以按规则算出，见下文。"
            )],
        };
        if matches!(finding, Finding::Unknown(_)) {
            sentences.extend(self.joined_by_xor(&Formulas::default()));
        }
        sentences.push(self.limits_line());
        let params = locale.all(notation::params(self.instance).iter().map(code));
        sentences.extend((!params.is_empty()).then(|| say!(locale, "This is for {params}.", "这里取 {params}。")));
        if parts && !self.nimbers {
            sentences.push(say!(
                locale,
                "It is about one part alone: in this game, the result of several does not follow from theirs.",
                "这只针对单独的一个部分：在这个游戏里，多个部分的胜负不能由各部分的胜负推出。"
            ));
        }
        self.write(format!("> {}", locale.paragraph(sentences)));
    }

    /// What leads the answer under the title.
    pub(super) fn status_line(&self, is_proved: bool) -> String {
        if is_proved {
            return say!(self.locale, "**Answer, proved below.**", "**结论（已证明）**：");
        }
        say!(
            self.locale,
            "**Conjecture, not proved.** What follows fits every case that was computed, and may still be false.",
            "**猜想（未证明）**：以下规律与算过的所有情形吻合，但仍可能是错的。"
        )
    }

    /// The first few values that the limits allow for each of `params`; none unless all can be varied together.
    fn first_values(&self, params: &[usize]) -> Vec<(usize, Set)> {
        let range = |(place, &param): (usize, &usize)| {
            let low = &self.game.format.limits.iter().find(|limit| limit.slot == Slot::Param(param))?.low;
            let is_number = matches!(self.game.params[param].default, ParamDefault::Number(_));
            let uses_later = params[place..].iter().any(|&later| Node::Num(low).mentions(&Num::Param(later)));
            let is_free = self.setup.overrides[param].is_none() && !uses_later && !Node::Num(low).uses_variables();
            let high = low.clone().op(BinOp::Add, VARIED_VALUES - 1).substitute(&|_| None);
            (is_number && is_free).then(|| (param, Set::Range(low.clone(), high)))
        };
        let ranges: Option<Vec<_>> = params.iter().enumerate().map(range).collect();
        ranges.filter(|ranges| ranges.len() <= 2).unwrap_or_default()
    }

    /// Formulas over the inputs and the params that fit each of these values.
    fn formulas_over(&self, ranges: &[(usize, Set)]) -> Option<Formulas> {
        let params: Vec<usize> = ranges.iter().map(|(param, _)| *param).collect();
        params.first()?;
        let goal = if self.nimbers && self.game.format.reads_parts() { Goal::Grundy } else { Goal::Outcome };
        let budget = self.budget.sparing_a_quarter().with_steps(VARIED_STEPS);
        let variations = variations(self.setup, ranges, &budget).ok()?;
        Some(prove_varied(&variations, &params, goal, &budget).ok()?.formulas)
    }

    /// Where the contest's input sets params: a guess for other values, or at least a warning.
    pub(super) fn other_params(&mut self) {
        let locale = self.locale;
        let format = &self.game.format;
        let names = self.game.input_names();
        let mut read: Vec<usize> = format.read_params().collect();
        read.sort_unstable();
        if read.is_empty() {
            return;
        }
        let ranges = self.first_values(&read);
        let formulas = self.formulas_over(&ranges).unwrap_or_default();
        let listed = locale.all(read.iter().map(|&index| code(&names.params[index])));
        self.section("Other parameters", "其他参数");
        let mut sentences = vec![say!(
            locale,
            "The contest's input also gives {listed}, and all of the above is about one choice only; `whowins explain \
             --set` takes any other.",
            "题目的输入还会给出 {listed}，而上文只讨论了一种取值；其他取值可用 `whowins explain --set` 指定。"
        )];
        let range = |(param, values): &(usize, Set)| code(format!("{} in {}", names.params[*param], names.set(values)));
        let tried = locale.all(ranges.iter().map(range));
        let grundy = formulas.grundy.map(|value| code(names.num(&value)));
        let lose = formulas.lose.map(|test| code(names.cond(&test)));
        match (grundy, lose) {
            (Some(value), _) => sentences.push(say!(
                locale,
                "Trying {tried} suggests that the Grundy value is {value}.",
                "试验 {tried} 可以猜出 SG 值为 {value}。"
            )),
            (_, Some(test)) => sentences.push(say!(
                locale,
                "Trying {tried} suggests that the first player loses exactly when {test}.",
                "试验 {tried} 可以猜出：先手必败当且仅当 {test}。"
            )),
            _ => {}
        }
        if sentences.len() > 1 {
            sentences.push(say!(
                locale,
                "As a statement about all values, that is **a conjecture, not proved**.",
                "对一般的取值而言，这只是**猜想，没有证明**。"
            ));
        }
        self.paragraph(sentences);
    }
}
