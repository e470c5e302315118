//! One heap whose moves subtract or divide: its remainder gives the result, or says which smaller heap does.

mod table;

use table::{Row, Table, Verdict, Way};
use whowins_prove::laws::recurrence::terms::Terms;
use whowins_rules::Num;

use super::Lesson;
use super::facts::Facts;
use crate::explain::Author;
use crate::explain::markdown::{self, code};
use crate::locale::say;

impl Author<'_> {
    pub(super) fn remainders_lesson(&self, facts: &Facts<'_>) -> Option<Lesson> {
        let locale = self.locale;
        let table = Table::find(facts)?;
        let Table { rows, holds_from, follows_from } = &table;
        let name = &self.names.variables[0];
        let key = code(format!("{name} % {}", rows.len()));
        let lost = Vec::from_iter(facts.lost_below(*holds_from)?.iter().map(i64::to_string)).join(", ");
        let lost = if lost.is_empty() { locale.pick("none", "无").to_owned() } else { lost };
        let mut pattern = vec![say!(
            locale,
            "> **Theorem.** For `{name} >= {holds_from}`, the result for the player to move goes by {key}, as below.",
            "> **定理**：当 `{name} >= {holds_from}` 时，轮到的一方的胜负按 {key} 由下表给出。"
        )];
        if *holds_from > 0 {
            pattern[0] += &say!(locale, " The smaller losing positions are: {lost}.", "更小的必败态有：{lost}。");
        }
        let header = [&key, locale.pick("the result", "胜负"), locale.pick("the winning move", "必胜走法")];
        pattern.push(markdown::table(&header, self.results(rows)));

        let small = self.small_heaps(*follows_from, facts)?;
        let lead = say!(
            locale,
            "Every move lowers `{name}`, so we may use induction on it. {small} The table gives {key} before and after \
             each move, and the theorem holds for all that the moves leave.",
            "每一步都使 `{name}` 减小，所以可以对它归纳。{small}下表列出每种走法前后的 {key}；对走完之后的局面，定理已经成立。"
        );
        let end = say!(locale, "So every row is as the theorem says. ∎", "所以每一行都与定理一致。∎");
        let advice = say!(
            locale,
            "Look {key} up in the theorem's table, and make the move that it gives.",
            "按 {key} 查定理中的表，走表里给出的那一步。"
        );
        let advice = locale.paragraph([advice].into_iter().chain(self.small_moves(*holds_from, facts)));
        let is_quick = rows.iter().all(|row| row.verdict.is_quick());
        Some(Lesson {
            answer: self.remainders_answer(&table, facts).into_iter().collect(),
            pattern,
            needs_automaton: !is_quick,
            proof: vec![lead, self.reasons(rows, &key), end],
            play: [advice].into_iter().chain(self.chain(&table, facts)).collect(),
        })
    }

    fn heap_after(&self, way: Way) -> String {
        code(self.names.num(&way.target()))
    }

    /// A move as an order. A division is exact in a row that is a multiple.
    fn way(&self, way: Way, remainders: &[usize], modulus: usize) -> String {
        let exact = match way {
            Way::Divide { by, .. } if remainders.iter().chain([&modulus]).all(|row| *row as i64 % by == 0) => {
                Some(Num::Var(0).modulo(by).is(0))
            }
            _ => None,
        };
        self.order_under(&[way.target()], &Vec::from_iter(&exact))
    }

    /// "`n // 2` is winning".
    fn all_winning(&self, ways: &[Way]) -> String {
        let heaps = self.locale.all(ways.iter().map(|way| self.heap_after(*way)));
        match ways {
            [_] => say!(self.locale, "{heaps} is winning", "{heaps} 是必胜态"),
            _ => say!(self.locale, "{heaps} are all winning", "{heaps} 都是必胜态"),
        }
    }

    /// The remainders that have each verdict.
    fn grouped(rows: &[Row]) -> Vec<(&Verdict, Vec<usize>)> {
        let mut groups: Vec<(&Verdict, Vec<usize>)> = Vec::new();
        for (remainder, row) in rows.iter().enumerate() {
            match groups.iter_mut().find(|(verdict, _)| **verdict == row.verdict) {
                Some((_, remainders)) => remainders.push(remainder),
                None => groups.push((&row.verdict, vec![remainder])),
            }
        }
        groups
    }

    fn results(&self, rows: &[Row]) -> Vec<Vec<String>> {
        let locale = self.locale;
        let line = |(verdict, remainders): (&Verdict, Vec<usize>)| {
            let order = |way: &Way| self.way(*way, &remainders, rows.len());
            let choice = |ways: &[Way]| match Vec::from_iter(ways.iter().map(order)).join(locale.pick(", or ", "，或"))
            {
                only if ways.len() == 1 => only,
                some => say!(locale, "{some}: whichever leaves a losing position", "{some}：选留下必败态的那一步"),
            };
            let win = say!(locale, "win", "必胜");
            let (result, advice) = match verdict {
                Verdict::Loses => (say!(locale, "**lose**", "**必败**"), String::new()),
                Verdict::Wins(way) => (win, order(way)),
                Verdict::WinsByEither(first, second) => (win, choice(&[*first, *second])),
                Verdict::Open(hopes) => {
                    let test = self.all_winning(hopes);
                    (say!(locale, "**lose** if {test}, else win", "若 {test}则**必败**，否则必胜"), choice(hopes))
                }
            };
            vec![Vec::from_iter(remainders.iter().map(usize::to_string)).join(", "), result, advice]
        };
        Author::grouped(rows).into_iter().map(line).collect()
    }

    /// The table of the proof.
    fn reasons(&self, rows: &[Row], key: &str) -> String {
        let locale = self.locale;
        let mut ways = Vec::from_iter(rows.iter().flat_map(|row| &row.moves).map(|(way, _)| *way));
        ways.sort_unstable();
        ways.dedup();
        let mut header = vec![key.to_owned()];
        header.extend(ways.iter().map(|way| self.heap_after(*way)));
        header.push(say!(locale, "so", "结论"));
        let line = |(remainder, row): (usize, &Row)| {
            let left = |way: &Way| match row.moves.iter().find(|(own, _)| own == way) {
                Some((_, left)) => locale.any(left.iter().map(i64::to_string)),
                None => "–".to_owned(),
            };
            let reason = match &row.verdict {
                Verdict::Loses => say!(locale, "all are winning: a loss", "都是必胜态，所以必败"),
                Verdict::Wins(way) => {
                    let heap = self.heap_after(*way);
                    say!(locale, "{heap} is losing: a win", "{heap} 是必败态，所以必胜")
                }
                Verdict::WinsByEither(first, second) => {
                    let (first, second) = (self.heap_after(*first), self.heap_after(*second));
                    say!(
                        locale,
                        "by its row, {first} is losing unless {second} is: a win",
                        "由它所在的行，{first} 与 {second} 中恰有一个是必败态，所以必胜"
                    )
                }
                Verdict::Open(hopes) => {
                    let heaps = locale.all(hopes.iter().map(|way| self.heap_after(*way)));
                    say!(locale, "only {heaps} can be losing", "只有 {heaps} 可能是必败态")
                }
            };
            [remainder.to_string()].into_iter().chain(ways.iter().map(left)).chain([reason]).collect()
        };
        markdown::table(&header, rows.iter().enumerate().map(line))
    }

    /// The rule in a sentence, where the table is quick.
    fn remainders_answer(&self, table: &Table, facts: &Facts<'_>) -> Option<String> {
        let locale = self.locale;
        let Table { rows, holds_from, .. } = table;
        if !self.starts_plainly() || !rows.iter().all(|row| row.verdict.is_quick()) {
            return None;
        }
        let name = &self.names.variables[0];
        let case = |(verdict, remainders): (&Verdict, Vec<usize>)| {
            let listed = locale.any(remainders.iter().map(usize::to_string));
            let modulus = rows.len();
            let test = match remainders[..] {
                [only] if modulus == 2 => self.in_words(&Num::Var(0).modulo(2).is(only as i64)),
                _ => say!(locale, "`{name} % {modulus}` is {listed}", "`{name} % {modulus}` 是 {listed}"),
            };
            match verdict {
                Verdict::Loses => Some(test),
                Verdict::Open(hopes) => {
                    let rest = self.all_winning(hopes);
                    Some(say!(locale, "{test} and {rest}", "{test}，且 {rest}"))
                }
                _ => None,
            }
        };
        let cases =
            Vec::from_iter(Author::grouped(rows).into_iter().filter_map(case)).join(locale.pick(", or when ", "；或 "));
        let subject = self.first_player();
        let rule = say!(locale, "{subject} loses exactly when {cases}.", "{subject}必败当且仅当 {cases}。");
        // An open row may lead to a small heap that is no start itself.
        let is_open = rows.iter().any(|row| row.verdict.is_lost().is_none());
        if cases.is_empty()
            || *holds_from == 0
            || (self.every_start_has(&Num::Var(0).ge(*holds_from)) && (!is_open || *holds_from == 1))
        {
            return (!cases.is_empty()).then_some(rule);
        }
        let mut lost = facts.lost_below(*holds_from)?;
        lost.retain(|&heap| is_open || self.is_within_limits(&[heap.into()]));
        let small = match locale.all(lost.iter().map(i64::to_string)) {
            none if none.is_empty() => say!(locale, "every smaller value wins", "更小的值都必胜"),
            lost => say!(locale, "the smaller values that lose are {lost}", "更小的值里必败的是 {lost}"),
        };
        Some(say!(
            locale,
            "{rule} That is for `{name} >= {holds_from}`; {small}.",
            "{rule}这适用于 `{name} >= {holds_from}`；{small}。"
        ))
    }

    /// A winning heap whose result takes a few divisions to find.
    fn chain(&self, table: &Table, facts: &Facts<'_>) -> Option<String> {
        let locale = self.locale;
        let verdict = |heap: i64| &table.rows[(heap as u64 % table.rows.len() as u64) as usize].verdict;
        let onward = |&heap: &i64| match verdict(heap) {
            Verdict::Open(ways) if heap >= table.holds_from && verdict(heap).is_quick() => Some(ways[0].from(heap)),
            _ => None,
        };
        let chains = (100..1000).map(|heap| Vec::from_iter(std::iter::successors(Some(heap), onward)));
        let is_decided = |heap: i64| heap < table.holds_from || verdict(heap).is_lost().is_some();
        let suits = |chain: &Vec<i64>| {
            (3..=4).contains(&chain.len())
                && is_decided(chain[chain.len() - 1])
                && facts.is_lost(&chain[1..2]) == Some(true)
        };
        let chain = chains.into_iter().find(suits)?;
        let result = |heap: &i64| {
            let word =
                if facts.is_lost(&[*heap])? { locale.pick("loses", "必败") } else { locale.pick("wins", "必胜") };
            Some(format!("{heap} {word}"))
        };
        let results = chain.iter().rev().map(result).collect::<Option<Vec<_>>>()?.join(locale.pick(", so ", "，所以 "));
        let path = Vec::from_iter(chain.iter().map(i64::to_string)).join(" → ");
        let (first, next) = (chain[0], chain[1]);
        Some(say!(
            locale,
            "For {first}, say, the table sends you along {path}. By the theorem {results}, by the move to {next}.",
            "例如对 {first}，按表依次查看 {path}。由定理，{results}，走到 {next} 即可。"
        ))
    }
}
