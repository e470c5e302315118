//! The editorial of a game that is not on numbers, and for which no rule was found. It states only the rules, the
//! recurrence that defines the values, and cases that were computed.

use whowins_engine::table::small_inputs;
use whowins_engine::{Error, Fallible};
use whowins_prove::has_list_inputs;
use whowins_rules::{self as rules, Datum, Diagnostic, Outcome};

use super::Author;
use super::markdown::{self, bullets, code, table};
use super::worked::Worked;
use crate::locale::say;
use crate::notation::{shortened, tuple};
use crate::play::Stage;

const ROWS: usize = 16;
/// How many choices of inputs are tried to find that many with a move.
const TRIES: usize = 5000;
/// What the small cases may cost, and what playing them out may.
const CASE_STEPS: u64 = 20_000_000;
/// The most characters of a position or a move in a table.
pub(super) const LONGEST_CELL: usize = 120;

/// One start that was solved.
#[derive(Clone)]
pub(super) struct Case {
    pub inputs: Vec<Datum>,
    pub start: Stage,
    pub outcome: Outcome,
    /// Its values and a best move, as cells of a table.
    cells: Vec<String>,
}

impl Author<'_> {
    /// `None` where the inputs are not legal, or leave no move.
    pub(super) fn case(&mut self, inputs: Vec<Datum>) -> Fallible<Option<Case>> {
        if self.referee.session.legal_start(&inputs)?.is_none() {
            return Ok(None);
        }
        let start = self.referee.start(std::slice::from_ref(&inputs))?;
        let sum = &start.sum;
        let Some(best) = self.referee.best_step(sum)? else { return Ok(None) };
        let outcome = self.referee.outcome(sum)?;
        let mut cells = vec![code(shortened(&tuple(&inputs), LONGEST_CELL))];
        cells.extend(self.starter_varies().then(|| markdown::text(&self.game.players[start.mover])));
        if self.nimbers {
            cells.push(self.referee.session.grundy(sum)?.map(|value| value.to_string()).unwrap_or_default());
        }
        let word = self.locale.word(outcome);
        cells.push(if outcome == Outcome::Lose { format!("**{word}**") } else { word.to_owned() });
        cells.extend(self.referee.score(sum)?.map(|score| score.to_string()));
        cells.push(if self.referee.is_lost(sum)? { String::new() } else { self.short_move(&best, sum)? });
        Ok(Some(Case { inputs, start, outcome, cells }))
    }

    fn starter_varies(&self) -> bool {
        self.instance.rules().starter.constant().is_none()
    }

    /// The first starts that have a move. Small inputs need not fit the game's data, so a fault only skips its case. The
    /// last such fault comes second.
    fn cases(&mut self) -> (Vec<Case>, Option<Diagnostic>) {
        let budget = self.side_budget().with_steps(CASE_STEPS);
        self.referee.set_budget(&budget);
        let mut cases = Vec::new();
        let mut fault = None;
        for inputs in small_inputs(self.instance, TRIES, &budget).unwrap_or_default() {
            match self.case(inputs) {
                Ok(case) => cases.extend(case),
                Err(rules::Error::Input(cause)) => fault = Some(cause),
                Err(rules::Error::Stop(_)) => break,
            }
            if cases.len() == ROWS {
                break;
            }
        }
        (cases, fault)
    }

    pub(super) fn table_of(&mut self, cases: &[Case]) {
        let locale = self.locale;
        let mut header = vec![code(tuple(&self.game.inputs))];
        header.extend(self.starter_varies().then(|| say!(locale, "who starts", "先手")));
        header.extend(self.nimbers.then(|| code("G")));
        header.push(say!(locale, "for the player who starts", "先手的胜负"));
        header.extend(self.instance.rules().is_scoring().then(|| say!(locale, "score", "分差")));
        header.push(say!(locale, "a best move", "一种最优走法"));
        self.write(say!(
            locale,
            "These are some small starts that have a move. Each was solved exactly.",
            "下面是一些规模很小而且有棋可走的初始局面，每个都已精确求解。"
        ));
        self.write(table(&header, cases.iter().map(|case| case.cells.clone())));
    }

    fn recurrence_of_scores(&mut self) {
        let locale = self.locale;
        self.write(say!(
            locale,
            "Let `S(p)` be the lead that the player to move gains from the position `p` on, when both play perfectly. \
             The points that were scored before do not change what is best.",
            "设 `S(p)` 为双方都走最优时，轮到的一方从局面 `p` 起还能净得的分数。此前的得分不影响之后的最优走法。"
        ));
        let mut lines = vec![
            say!(
                locale,
                "Where the game is over, `S(p)` is what the ending gives the player to move.",
                "游戏结束时，`S(p)` 是终局给轮到一方的分数。"
            ),
            say!(
                locale,
                "A move to `q` that gains `g` is worth `g - S(q)`, as the other player moves next.",
                "走到 `q` 并得 `g` 分的一步价值为 `g - S(q)`，因为接下来轮到对方。"
            ),
        ];
        lines.extend(self.game.rules.has_again().then(|| {
            say!(locale, "With an extra turn it is worth `g + S(q)` instead.", "如果可以连走，价值则是 `g + S(q)`。")
        }));
        lines.push(say!(locale, "`S(p)` is the most that any move is worth.", "`S(p)` 是所有走法价值的最大值。"));
        self.write(bullets(lines));
        self.write(say!(
            locale,
            "The player who starts wins, draws or loses as the score of the start is above, at or below 0.",
            "初始局面的分差为正、为 0、为负，分别对应先手获胜、平局、失败。"
        ));
    }

    fn recurrence_with_extra_turns(&mut self) {
        self.write(say!(
            self.locale,
            "Call a position *winning* if the player to move can force a win, and *losing* if the other player can. \
             Where the game goes on, a move wins if it hands the other player a losing position, or keeps the turn at \
             a winning one. It loses if it hands over a winning position, or keeps the turn at a losing one. A \
             position is winning when some move wins, and losing when every move loses. Any other is a *draw*.",
            "轮到的一方有必胜策略的局面叫**必胜态**，对方有必胜策略的局面叫**必败态**。游戏未结束时，\
             把必败态留给对方，或者连走到必胜态，都是必胜走法；把必胜态留给对方，或者连走到必败态，都是必败走法。\
             有必胜走法的局面是必胜态；只有必败走法的局面是必败态；其余局面是**平局**。"
        ));
    }

    /// How the value of a position follows from its moves.
    pub(super) fn recurrence_itself(&mut self) {
        if self.game.rules.is_scoring() {
            self.recurrence_of_scores();
        } else if self.game.rules.has_again() {
            self.recurrence_with_extra_turns();
        } else {
            self.definitions();
        }
    }

    fn recurrence(&mut self) {
        let locale = self.locale;
        let is_scoring = self.game.rules.is_scoring();
        self.section("The recurrence", "递推关系");
        self.recurrence_itself();
        let mut sentences = vec![say!(
            locale,
            "Work each position out from its moves, and keep the results so that none is worked out twice.",
            "由后继推出每个局面的结果，并用递推或记忆化避免重复计算。"
        )];
        sentences.extend(
            self.game.has_turn.then(|| {
                say!(locale, "Whose turn it is counts as part of the position.", "轮到谁走也是局面的一部分。")
            }),
        );
        sentences.extend((!is_scoring).then(|| {
            say!(
                locale,
                "Should play be able to go round in circles, work backwards from the ends instead; what is left \
                 undecided is drawn.",
                "如果局面可能循环，就改为从终局逆推，最后仍未确定的局面是平局。"
            )
        }));
        self.paragraph(sentences);
    }

    /// The lines under the title. `answer` is the result of the game's one start, where it has no inputs.
    fn warning(&mut self, answer: Option<String>) {
        let locale = self.locale;
        let why = if has_list_inputs(self.instance) {
            say!(locale, "No rule over the inputs was found.", "没有找到关于输入的规律。")
        } else {
            say!(
                locale,
                "whowins looks for one only where an input is a list or a text, or where the inputs and the rules use \
                 nothing but natural numbers, with no scores or extra turns.",
                "只有输入中有列表或字符串，或者输入和规则都仅用自然数而且没有得分和连走时，whowins 才会寻找规律。"
            )
        };
        let warning = say!(
            locale,
            "**No pattern is proved.** {why} The results below were computed, and hold for the cases that are shown.",
            "**没有证明任何规律**：{why}下文的胜负都是算出来的，只对列出的情形成立。"
        );
        self.write(format!("> {}", locale.paragraph([warning].into_iter().chain(answer))));
    }

    /// The longest game that best play makes of a case.
    pub(super) fn longest_game(&mut self, cases: &[Case]) -> Option<Worked> {
        self.referee.set_budget(&self.side_budget().with_steps(CASE_STEPS));
        let played = cases.iter().filter_map(|case| self.work_out(&case.inputs, case.start.clone()).ok());
        played.max_by_key(|worked| (worked.is_over(), worked.plies()))
    }

    /// The game's one start. A fault in the rules is an error, and a spent budget is none.
    fn only_game(&mut self) -> Result<Option<Worked>, Error> {
        self.referee.set_budget(&self.budget.sparing_a_quarter());
        match self.referee.start::<Datum>(&[Vec::new()]).and_then(|start| self.work_out(&[], start)) {
            Ok(worked) => Ok(Some(worked)),
            Err(rules::Error::Stop(_)) => Ok(None),
            Err(fault) => Err(fault.into()),
        }
    }

    /// All that follows the title.
    pub(super) fn without_pattern(&mut self) -> Result<(), Error> {
        let locale = self.locale;
        let has_inputs = !self.game.inputs.is_empty();
        if !self.instance.rules().starts_single() || self.instance.rules().has_splits() {
            self.instance.sum_convention()?;
        }
        let (cases, fault) = if has_inputs { self.cases() } else { (Vec::new(), None) };
        let worked = if has_inputs { self.longest_game(&cases) } else { self.only_game()? };
        let outcomes = cases.iter().map(|case| case.outcome).chain(worked.iter().map(|worked| worked.outcome));
        self.draws = Vec::from_iter(outcomes).contains(&Outcome::Draw);

        self.warning(worked.as_ref().filter(|_| !has_inputs).map(|worked| self.verdict_of(worked)));
        self.rules_in_words();
        self.recurrence();
        if !cases.is_empty() {
            self.section("Small cases", "从小数据入手");
            self.table_of(&cases);
        }
        self.section("A game, played perfectly", "最优对局");
        match &worked {
            Some(worked) => self.worked_game(worked),
            None if has_inputs => self.write(say!(
                locale,
                "No small start was found that has a move and could be solved. `whowins solve` takes a start of your own.",
                "没有找到有棋可走而且能算出结果的小局面。其他初始局面可以交给 `whowins solve`。"
            )),
            None => self.write(say!(
                locale,
                "The start could not be solved within the budget, so its result is unknown. `whowins solve` can take \
                 longer.",
                "在限定的时间和内存内没能算出初始局面，结果未知。`whowins solve` 可以算得更久。"
            )),
        }
        if let Some(fault) = fault.filter(|_| cases.is_empty()) {
            let fault = code(crate::said(fault.cause(), locale));
            self.write(say!(locale, "On some the rules fail: {fault}.", "规则在某些局面上会出错：{fault}。"));
        }

        Ok(())
    }
}
