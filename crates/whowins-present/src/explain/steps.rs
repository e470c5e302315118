//! The steps of the induction: no move keeps a loss, some move makes one, and a draw can be held.

use whowins_prove::{Advice, Formulas, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Int, IntSet, Node, Num, Outcome, Set};

use super::classes::{Arrow, Class, Classes};
use super::lessons::kept_quantities;
use super::markdown::{bullets, code, table, text};
use super::proof::all_play_ends;
use super::{Author, textbook};
use crate::locale::say;
use crate::notation::tuple;

/// A further column of a table of classes: its heading, and its cell for each class.
pub(super) type Column<'a> = (&'a str, &'a dyn Fn(&Class) -> String);

impl Author<'_> {
    /// A class's key, with the player's name for `turn`.
    fn key(&self, key: &[i64]) -> String {
        let named = |(at, value): (usize, &i64)| {
            if at < self.game.state.len() { value.to_string() } else { self.game.players[*value as usize].clone() }
        };
        tuple(key.iter().enumerate().map(named))
    }

    fn arrow(&self, arrow: &Arrow) -> String {
        let target = arrow
            .shift
            .iter()
            .enumerate()
            .map(|(at, &by)| if by == 0 { Num::Var(at) } else { Num::Var(at).op(BinOp::Add, by) });
        self.order(&target.collect::<Vec<_>>())
    }

    /// The heading of the column of classes.
    pub(super) fn keys(&self, classes: &Classes) -> String {
        code(tuple(classes.keys.iter().map(|key| self.names.num(key))))
    }

    /// A table of classes and of where their moves lead. Where all have the same few moves, each gets a column.
    pub(super) fn moves_table(&self, classes: &Classes, rows: &[&Class], extra: &[Column]) -> String {
        let mut shifts: Vec<&Arrow> = rows.iter().flat_map(|class| &class.arrows).collect();
        shifts.sort_by(|a, b| b.shift.cmp(&a.shift));
        shifts.dedup_by(|a, b| a.shift == b.shift);
        let reached = |arrows: Vec<&Arrow>| match classes.keys.len() {
            _ if arrows.is_empty() => "–".to_owned(),
            1 if arrows.len() > 1 => {
                IntSet::from_iter(arrows.iter().map(|arrow| Int::from(arrow.class[0]))).to_string()
            }
            _ => Vec::from_iter(arrows.iter().map(|arrow| text(&self.key(&arrow.class)))).join(", "),
        };
        let columns: Vec<Option<&Arrow>> =
            if shifts.len() <= 6 { shifts.into_iter().map(Some).collect() } else { vec![None] };
        let heading = |column: &Option<&Arrow>| {
            column.map_or(self.locale.pick("the moves lead to", "后继").to_owned(), |arrow| self.arrow(arrow))
        };
        let mut header = vec![self.keys(classes)];
        header.extend(columns.iter().map(heading));
        header.extend(extra.iter().map(|(heading, _)| heading.to_string()));
        let row = |class: &&Class| {
            let mut cells = vec![text(&self.key(&class.key))];
            for column in &columns {
                let belongs = |arrow: &&Arrow| column.is_none_or(|column| column.shift == arrow.shift);
                cells.push(reached(class.arrows.iter().filter(belongs).collect()));
            }
            cells.extend(extra.iter().map(|(_, cell)| cell(class)));
            cells
        };
        table(&header, rows.iter().map(row))
    }

    /// Where a table of classes does not start at 0.
    pub(super) fn exceptions(&self, classes: &Classes) -> String {
        let Some((heap, least)) = classes.from else { return String::new() };
        let below = code(format!("{} < {least}", self.names.variables[heap]));
        let rest = code(format!("{} >= {least}", self.names.variables[heap]));
        say!(
            self.locale,
            "The positions with {below} are checked one by one, so let {rest}.",
            "{below} 的局面逐个验证即可，以下设 {rest}。"
        )
    }

    pub(super) fn losing_step(&mut self, theorem: &Proved, formulas: &Formulas, classes: Option<&Classes>) {
        let locale = self.locale;
        let lead = say!(
            locale,
            "**From a losing position, every move leads to a winning one.**",
            "**必败态只能走到必胜态**："
        );
        let drawless = formulas.draw == Some(Cond::Const(false));
        let reason = formulas.lose.as_ref().filter(|_| drawless).and_then(|lose| self.one_line_reason(theorem, lose));
        if let (None, Some(classes)) = (&reason, classes) {
            let keys = self.keys(classes);
            let rows = Vec::from_iter(classes.rows.iter().filter(|class| class.value == Outcome::Lose as i64));
            if !rows.is_empty() {
                let body = say!(
                    locale,
                    "The table gives {keys} before and after each move, where that move is legal. Every result is \
                     winning.",
                    "下表列出每种走法（如果合法）前后的 {keys}，走完之后都是必胜态。"
                );
                self.paragraph([lead, body]);
                return self.write(self.moves_table(classes, &rows, &[]));
            }
        }
        let mut lost = self.first_in_play(2..=8);
        lost.retain(|(start, _)| theorem.outcome(start, &self.budget) == Ok(Some(Outcome::Lose)));
        // The second is usually less plain than the first.
        let found = lost.into_iter().take(2).next_back();
        let example = found.map(|(from, next)| {
            let from = self.position(&from);
            let next = locale.all(next.iter().map(|sum| code(crate::notation::sum(self.game, sum))));
            say!(
                locale,
                "From {from}, for example, the moves lead to {next}, which are all winning.",
                "例如 {from} 的后继是 {next}，它们都是必胜态。"
            )
        });
        let kept = || {
            let kept = kept_quantities(theorem, self.side_budget())?;
            let kept = locale.any(kept.iter().map(|quantity| code(self.names.num(quantity))));
            Some(say!(
                locale,
                "Every move from a losing position keeps {kept} as it is, and no two losing positions agree in any of these.",
                "从必败态出发的每一步都保持 {kept} 不变，而任何两个必败态的这些量都各不相同。"
            ))
        };
        let reason = reason.or_else(kept).unwrap_or_else(|| {
            say!(
                locale,
                "No short reason for this was found; automata decide it for all positions at once.",
                "没有找到简短的理由；这一点是用自动机对所有局面一并判定的。"
            )
        });
        self.paragraph([lead, reason].into_iter().chain(example));
    }

    /// Where a move uses the largest power or Fibonacci number below something: its text, a letter for it, and a
    /// sentence that says what the letter is.
    fn floor(&self, theorem: &Proved, formulas: &Formulas, advice: &Advice) -> Option<(String, &'static str, String)> {
        let mut nums = advice.target.iter().flat_map(|num| Node::Num(num).walk());
        let (floor, set, cap) = nums.find_map(|node| match node {
            Node::Num(floor @ Num::Greatest(within, _)) if let Set::Upto(set, cap) = &**within => {
                Some((floor, set, cap))
            }
            _ => None,
        })?;
        let letter =
            ["P", "Q", "F"].into_iter().find(|letter| !self.names.variables.iter().any(|name| name == letter))?;
        // The bound reads best as a part of the theorem, if that gives the same number wherever the move is made.
        let lose = formulas.lose.as_ref()?;
        let draw = formulas.draw.as_ref()?;
        let winning = Cond::any([lose.clone(), draw.clone()]).negated();
        let same = |other: &&Num| {
            let other = Num::Greatest(Box::new(Set::Upto(set.clone(), (*other).clone())), Default::default());
            theorem.every_move(&winning, &other.compare(CmpOp::Eq, floor.clone()), &self.budget)
        };
        let parts = Node::Cond(lose).walk().filter_map(|node| if let Node::Num(num) = node { Some(num) } else { None });
        let cap = code(self.names.num(parts.take(8).filter(same).last().unwrap_or(cap)));
        let kind = match &**set {
            Set::Powers(Num::Const(base), _) => say!(self.locale, "power of {base}", " {base} 的幂"),
            Set::Fibonacci => say!(self.locale, "Fibonacci number", "斐波那契数"),
            _ => return None,
        };
        let sentence = say!(
            self.locale,
            "Let `{letter}` be the largest {kind} that is at most {cap}.",
            "设 `{letter}` 是不超过 {cap} 的最大的{kind}。"
        );
        Some((self.names.num(floor), letter, sentence))
    }

    pub(super) fn winning_step(&mut self, theorem: &Proved, formulas: &Formulas, classes: Option<&Classes>) {
        // Where play can loop, a move that keeps the win need not bring it nearer.
        let find = || textbook::strategy(theorem, formulas, &self.budget).or_else(|| theorem.strategy(&self.budget));
        let locale = self.locale;
        let advice = all_play_ends(theorem).then(find).flatten();
        let lead =
            say!(locale, "**From a winning position, some move leads to a losing one.**", "**必胜态总能走到必败态**：");
        match (advice.as_deref(), classes) {
            (Some([]), _) => self.paragraph([
                lead,
                say!(
                    locale,
                    "Here the game is already over at every winning position.",
                    "在这个游戏里，必胜态都已经是终局。"
                ),
            ]),
            (Some([only]), _) => {
                let mut order = self.order(&only.target);
                let (mut naming, mut why) = (String::new(), String::new());
                if let Some((floor, letter, sentence)) = self.floor(theorem, formulas, only) {
                    order = order.replace(&floor, letter);
                    naming = sentence;
why = self.why_in_reach(theorem, formulas).unwrap_or_default();
                }
                self.paragraph([
                    lead,
                    naming,
                    say!(
                        locale,
                        "Unless the game is over, {order}. That move is legal, and what it leaves is losing.",
                        "游戏未结束时，只要{order}。这一步总是合法的，而且走完是必败态。"
                    ),
                    why,
                ]);
            }
            (_, Some(classes)) => {
                let keys = self.keys(classes);
                let wins = classes.rows.iter().filter(|class| class.value == Outcome::Win as i64);
                let row = |class: &Class| {
                    let good = &class.arrows[class.good?];
                    Some(vec![text(&self.key(&class.key)), self.arrow(good), text(&self.key(&good.class))])
                };
                let rows = table(
                    &[&keys, locale.pick("the move", "走法"), locale.pick("it leaves", "走完之后")],
                    wins.filter_map(row),
                );
                self.paragraph([
                    lead,
                    say!(
                        locale,
                        "Look {keys} up. Unless the game is over, the move is legal, and what it leaves is losing.",
                        "按 {keys} 查下表。只要游戏还没结束，这一步就合法，而且走完是必败态。"
                    ),
                ]);
                self.write(rows);
            }
            (Some(advice), None) => {
                let row = |advice: &Advice| vec![self.in_words(&advice.when), self.order(&advice.target)];
                let rows = table(&[locale.pick("if", "条件"), locale.pick("the move", "走法")], advice.iter().map(row));
                self.paragraph([
                    lead,
                    say!(
                        locale,
                        "Unless the game is over, one of these lines applies. Its move is legal, and what it leaves \
                         is losing.",
                        "只要游戏还没结束，下面总有一行适用；该行的走法合法，而且走完是必败态。"
                    ),
                ]);
                self.write(rows);
            }
            (None, None) if let Some(targets) = all_play_ends(theorem).then(|| theorem.shortlist(&self.budget)).flatten() => {
                self.paragraph([
                    lead,
                    say!(
                        locale,
                        "Unless the game is over, one of these moves is legal and leaves a losing position. Test them by \
                         the theorem.",
                        "只要游戏还没结束，下面总有一步是合法的，而且走完是必败态；按定理逐个检验即可。"
                    ),
                ]);
                self.write(bullets(targets.iter().map(|target| self.order(target))));
            }
            (None, None) => self.paragraph([
                lead,
                say!(
                    locale,
                    "No short rule for that move was found; automata decide for all positions at once that there is one. \
                     To find it, test what each move leaves.",
                    "没有找到确定这一步的简短规则；它一定存在，这是用自动机对所有局面一并判定的。实战中逐个检验后继即可找到它。"
                ),
            ]),
        }
    }

    pub(super) fn drawing_step(&mut self, classes: Option<&Classes>) {
        let locale = self.locale;
        let lead = say!(
            locale,
            "**From a draw, no move leads to a losing position, and some move leads to another draw,** unless the game \
             is over. So neither player can do better.",
            "**平局走不到必败态，但能走到另一个平局**（游戏已结束的除外），所以双方都不会有更好的结果。"
        );
        let rows = Vec::from_iter(
            classes.iter().flat_map(|classes| &classes.rows).filter(|class| class.value == Outcome::Draw as i64),
        );
        let Some(classes) = classes.filter(|_| !rows.is_empty()) else {
            return self.paragraph([
                lead,
                say!(locale, "This too was checked for all positions.", "这一点同样已对所有局面验证。"),
            ]);
        };
        let holds = |class: &Class| class.good.map(|good| self.arrow(&class.arrows[good])).unwrap_or_default();
        let rows = self.moves_table(classes, &rows, &[(locale.pick("to hold the draw", "保持平局的走法"), &holds)]);
        self.write(lead);
        self.write(rows);
    }
}
