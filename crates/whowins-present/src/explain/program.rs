//! The program and what it costs.

use super::Author;
use super::markdown::{code, fenced};
use crate::locale::say;

use whowins_emit::{Approach, Options, emit};

impl Author<'_> {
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
        let scope = (!limits.is_empty())
            .then(|| say!(locale, "It is correct for {limits}.", "它在 {limits} 的范围内都是正确的。"));
        self.paragraph([say!(locale, "**Cost.**", "**复杂度**："), cost].into_iter().chain(scope));
    }
}
