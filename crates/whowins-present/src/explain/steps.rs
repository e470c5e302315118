//! The steps of the induction: no move keeps a loss, some move makes one, and a draw can be held.

use whowins_prove::{Advice, Formulas, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Int, IntSet, Node, Num, Outcome, Set, UnOp};

use super::classes::{Arrow, Class, Classes};
use super::markdown::{code, table, text};
use super::proof::all_play_ends;
use super::{Author, textbook};
use crate::locale::say;
use crate::notation::tuple;

/// A further column of a table of classes: its heading, and its cell for each class.
pub(super) type Column<'a> = (&'a str, &'a dyn Fn(&Class) -> String);

impl Author<'_> {
    /// The same expression about the target of a move.
    fn after(&self, num: &Num) -> Num {
        num.substitute(&|leaf| if let Num::Var(at) = leaf { Some(Num::Var(at + self.instance.width())) } else { None })
    }

    /// Why no move leads from one position with `lose` to another, where one line says it.
    fn one_line_reason(&self, theorem: &Proved, lose: &Cond) -> Option<String> {
        let locale = self.locale;
        let shown = |num: &Num| code(self.names.num(num));
        let always = |when: &Cond, tests: Vec<Cond>| theorem.every_move(when, &Cond::all(tests), &self.budget);
        if always(lose, vec![Cond::Const(false)]) {
            return Some(say!(locale, "A losing position has no move at all.", "必败态根本没有合法的走法。"));
        }
        match lose {
            Cond::In(key, Set::Powers(base, _)) => {
                let scaled = self.after(key).op(BinOp::Mul, base.clone());
                let between =
                    vec![self.after(key).compare(CmpOp::Lt, key.clone()), scaled.compare(CmpOp::Gt, key.clone())];
                let key = shown(key);
                let power = code(format!("{}**j", self.names.num(base)));
                let base = self.names.num(base);
                let lower = code(format!("{base}**(j - 1)"));
                always(lose, between).then(|| {
                    say!(
                        locale,
                        "Say {key} is {power}. Any move makes it smaller than {power}, yet leaves it larger than \
                         {lower}. No power of {base} lies in between.",
                        "设 {key} 等于 {power}。无论怎么走，它都会变得小于 {power}，但仍大于 \
                         {lower}，而这两个数之间没有 {base} 的幂。"
                    )
                })
            }
            Cond::Compare(CmpOp::Eq, key @ Num::Binary(BinOp::Mod, heap, modulus, _), Num::Const(_)) => {
                let drop = (**heap).clone().op(BinOp::Sub, self.after(heap));
                let uneven = vec![drop.clone().op(BinOp::Mod, (**modulus).clone()).compare(CmpOp::Ne, 0)];
                let small = vec![drop.clone().compare(CmpOp::Gt, 0), drop.compare(CmpOp::Lt, (**modulus).clone())];
                let key = shown(key);
                let heap = shown(heap);
                let modulus = self.names.num(modulus);
                if always(lose, small) {
                    return Some(say!(
                        locale,
                        "A move lowers {heap} by at least 1 and by less than {modulus}, so it changes {key}.",
                        "每一步使 {heap} 至少减少 1，但减少的量小于 {modulus}，所以 {key} 一定改变。"
                    ));
                }
                always(&Cond::Const(true), uneven).then(|| {
                    say!(
                        locale,
                        "No move changes {heap} by a multiple of {modulus}, so every move changes {key}.",
                        "每一步对 {heap} 的改变量都不是 {modulus} 的倍数，所以 {key} 一定改变。"
                    )
                })
            }
            Cond::Compare(CmpOp::Le, Num::Unary(UnOp::Abs, key, _), Num::Const(most)) => {
                let least = &(most * 2) + 1;
                let jump = (**key).clone().op(BinOp::Sub, self.after(key)).apply(UnOp::Abs);
                let key = shown(key);
                always(lose, vec![jump.compare(CmpOp::Ge, least.clone())]).then(|| {
                    say!(
                        locale,
                        "A move changes {key} by at least {least}, so it cannot stay between -{most} and {most}.",
                        "每一步使 {key} 至少改变 {least}，所以它不可能仍在 -{most} 与 {most} 之间。"
                    )
                })
            }
            Cond::Compare(CmpOp::Eq, left, right) => {
                let key =
                    if right.constant().is_some() { left.clone() } else { left.clone().op(BinOp::Sub, right.clone()) };
                let changes = always(&Cond::Const(true), vec![self.after(&key).compare(CmpOp::Ne, key.clone())]);
                let key = shown(&key);
                let value = right.constant().cloned().unwrap_or_default();
                changes.then(|| {
                    say!(
                        locale,
                        "Every move changes {key}, so it cannot stay {value}.",
                        "每一步都会改变 {key}，所以它不可能仍是 {value}。"
                    )
                })
            }
            _ => None,
        }
    }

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
        let reason = reason.unwrap_or_else(|| {
            say!(
                locale,
                "This was checked by machine, for all positions at once.",
                "这一点已由程序对所有局面一并验证。"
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
                let mut naming = String::new();
                if let Some((floor, letter, sentence)) = self.floor(theorem, formulas, only) {
                    order = order.replace(&floor, letter);
                    naming = sentence;
                }
                self.paragraph([
                    lead,
                    naming,
                    say!(
                        locale,
                        "Unless the game is over, {order}. That move is legal, and what it leaves is losing.",
                        "游戏未结束时，只要{order}。这一步总是合法的，而且走完是必败态。"
                    ),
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
                let row = |advice: &Advice| vec![code(self.names.cond(&advice.when)), self.order(&advice.target)];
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
            (None, None) => self.paragraph([
                lead,
                say!(
                    locale,
                    "That such a move exists was checked by machine, for all positions at once. To find it, test what \
                     each move leaves.",
                    "这样的走法一定存在，这已由程序对所有局面一并验证；实战中逐个检验后继即可找到它。"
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
