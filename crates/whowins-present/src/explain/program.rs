//! The program and what it costs.

use super::Author;
use super::markdown::{code, fenced};
use crate::locale::say;

use whowins_emit::{Approach, Options, emit};

/// What the program of a game that is not on numbers may take. A step is about 10 ns.
const STEPS_BEYOND_NUMBERS: u64 = 300_000_000;

impl Author<'_> {
    /// For a game that is not on numbers. Without limits there is no telling what a program should cope with.
    pub(super) fn program_within_limits(&mut self, options: &Options) {
        if !self.game.format.limits.is_empty() || !self.game.format.further_limits.is_empty() {
            self.budget = self.budget.with_steps(STEPS_BEYOND_NUMBERS);
            return self.program(options);
        }
        self.section("The program", "参考代码");
        self.write(say!(
            self.locale,
            "No program is written for this editorial, as the game has no `limits`. `whowins solve` works out a start of your own.",
            "这个博弈没有 `limits`，所以本题解不提供程序。其他初始局面可以交给 `whowins solve`。"
        ));
    }

    pub(super) fn program(&mut self, options: &Options) {
        let locale = self.locale;
        let format = &self.game.format;
        let names = self.game.input_names();
        self.section("The program", "参考代码");

        self.referee.set_budget(&self.budget);
        let Ok(program) = emit(self.setup, &mut self.referee.session, options, &self.budget) else {
            return self.write(say!(
                locale,
                "No program was found that is correct and fast enough for all inputs within the limits; a number \
                 without a `limits` line is taken to reach 10^18. `whowins emit` says why, and has longer to search.",
                "没有找到在整个数据范围内都正确而且足够快的程序（没有 `limits` 的数按 10^18 计）。运行 `whowins emit` \
                 可以搜索更久，并看到原因。"
            ));
        };
        let limit = |limit: &whowins_rules::format::Limit| {
            code(format!(
                "{} <= {} <= {}",
                names.num(&limit.low),
                self.game.slot_name(limit.slot),
                names.num(&limit.high)
            ))
        };
        let limits = locale.all(format.limits.iter().map(limit));
        self.write(fenced(options.language.name(), &program.source));
        let cost = match program.approach {
            Approach::Formula if !self.game.has_numeric_inputs() => say!(
                locale,
                "The program evaluates the formula and needs no table: a few passes over the input, and at most a sort.",
                "程序直接套用公式，不需要打表：只需扫描输入几遍，至多再排一次序。"
            ),
            Approach::Formula => say!(
                locale,
                "The program evaluates the formula and needs no table: O(1) steps for each position, or O(log n) \
                 where the formula looks at digits.",
                "程序直接套用公式，不需要打表：每个局面 O(1)；如果公式要看各个数位，则是 O(log n)。"
            ),
            Approach::Period => say!(
                locale,
                "The program looks each position up in one period: O(1) steps for each.",
                "程序在一个周期的表里查找答案，每个局面 O(1)。"
            ),
            Approach::Automaton => say!(
                locale,
                "The program runs an automaton over the digits: O(log n) steps for each position.",
                "程序按数位运行自动机，每个局面 O(log n)。"
            ),
            Approach::Recurrence => say!(
                locale,
                "The program follows the recurrence, and needs no table of positions.",
                "程序直接按递推式计算，不需要给局面打表。"
            ),
            Approach::Stored => say!(
                locale,
                "The program holds every answer within the limits, computed beforehand, and only looks them up.",
                "程序里存有数据范围内的全部答案（预先算好），运行时只需查表。"
            ),
            _ => say!(
                locale,
                "The program works positions out from their moves and keeps the results. Its time is the number of \
                 those positions times the moves of each, and its memory is one value for each.",
                "程序按规则由后继推出各个局面并保存结果：时间是局面数乘以每个局面的走法数，空间是每个局面一个值。"
            ),
        };
        let says_all = format.further_limits.iter().all(|limit| limit.is_total) && format.assumptions.is_empty();
        let scope = match says_all {
            true => (!limits.is_empty())
                .then(|| say!(locale, "It is correct for {limits}.", "它在 {limits} 的范围内都是正确的。")),
            false => Some(say!(
                locale,
                "It is correct for all inputs that keep the problem's limits and promises.",
                "它对满足题目数据范围和保证的输入都是正确的。"
            )),
        };
        self.paragraph([say!(locale, "**Cost.**", "**复杂度**："), cost].into_iter().chain(scope));
    }
}
