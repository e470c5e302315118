//! Moves, targets and endings.

use whowins_words::words;

use super::{Checked, Checker, Typed};
use crate::rules::{live, other_turn};
use crate::syntax::ast::{Expr, Kind, Line, Move, Part, Statement, Verdict};
use crate::{
    BinOp, CmpOp, Cond, Data, Diagnostic, Ending, Function, MoveRule, Node, Num, Origin, Outcome, PartRule, Rules,
    Span, StateVar, Type, UnOp,
};

/// Whether an ending names a player, so that play must know whose turn it is.
pub(super) fn names_a_player(lines: &[Line]) -> bool {
    lines.iter().any(|line| {
        matches!(
            line.statement,
            Statement::Ending { verdict: Verdict::Winner(_) | Verdict::Payoff { to: Some(_), .. }, .. }
        )
    })
}

fn is_scoring(line: &Line) -> bool {
    matches!(
        line.statement,
        Statement::Move(Move { gains: Some(_), .. }) | Statement::Ending { verdict: Verdict::Payoff { .. }, .. }
    )
}

fn wrong_width(state: &[StateVar], found: usize, span: Span) -> Diagnostic {
    let names: Vec<&str> = state.iter().map(|variable| variable.name.as_str()).collect();
    let hint = match state {
        [StateVar { kind: Type::Number, .. }] => {
            words!(
                "to leave several heaps, write `split a, b` with no brackets round them",
                "要分成几堆，请写 `split a, b`，外面不加括号"
            )
        }
        [_] => words!("a list stands in square brackets: `[a, b]`", "列表要写在方括号里：`[a, b]`"),
        _ => words!("give the whole position in brackets: `({})`", "请把整个局面写在括号里：`({})`", names.join(", ")),
    };
    let noun = if state.iter().all(|variable| variable.kind == Type::Number) {
        words!("number", "数")
    } else {
        words!("value", "值")
    };
    let plural = if state.len() == 1 { "" } else { "s" };
    let width = state.len();
    let message = words!(
        "a position has {width} {noun}{plural}, and this target has {found}",
        "一个局面有 {width} 个{noun}，而这里写了 {found} 个"
    );
    Diagnostic::at(span, message).hint(hint)
}

/// Member `place` of a tuple. It looks into a choice of written tuples, so that targets on numbers stay on numbers.
fn projected(tuple: &Data, place: usize, kind: &Type, span: Span) -> Typed {
    match tuple.plain() {
        Data::Call(call) if call.function == Function::Tuple => Typed::of(kind.clone(), call.arguments[place].clone()),
        Data::If(test, yes, no) => {
            let [yes, no] = [yes, no].map(|side| projected(side, place, kind, span).into_data());
            match kind {
                Type::Number => Typed::Num(Num::choice((**test).clone(), yes.into_num(), no.into_num())),
                _ => Typed::of(kind.clone(), Data::If(test.clone(), Box::new(yes), Box::new(no))),
            }
        }
        _ => {
            Typed::call(Function::Member(Origin::Start), [tuple.clone(), Data::Const(place.into())], kind.clone(), span)
        }
    }
}

impl Checker<'_> {
    /// The moves and the endings, with no start yet.
    pub(super) fn play(&mut self, lines: &[Line], state: &[StateVar]) -> Checked<Rules> {
        let has_scores = lines.iter().any(is_scoring);
        let mut moves = Vec::new();
        let mut endings = Vec::new();
        let mut stuck = Vec::new();
        for line in lines {
            match &line.statement {
                Statement::Move(written) => moves.push(self.move_rule(written, line.span, state)?),
                Statement::Ending { .. } if has_scores && !is_scoring(line) => {
                    let hint = words!(
                        "end it with a score instead: `payoff 0 if …`, or a payoff that outweighs all gains",
                        "请用分数结束：`payoff 0 if …`，或者用一个超过全部得分的 `payoff`"
                    );
                    return Err(Diagnostic::at(
                        line.span,
                        words!("a scoring game has no other kind of ending", "计分游戏不能有其他类型的终局"),
                    )
                    .hint(hint));
                }
                Statement::Ending { stuck: is_stuck, verdict, condition } => {
                    let list = if *is_stuck { &mut stuck } else { &mut endings };
                    list.extend(self.endings(verdict, condition.as_ref(), line.span)?);
                }
                _ => {}
            }
        }
        let (outcome, payoff) = if has_scores { (Outcome::Draw, Some(0.into())) } else { (Outcome::Lose, None) };
        stuck.push(Ending { outcome, payoff, condition: Cond::Const(true), span: Span::default() });
        Ok(Rules {
            start: Vec::new(),
            start_span: Span::default(),
            starter: 0.into(),
            endings,
            moves,
            stuck: live(stuck),
        })
    }

    /// Whether the player that `expr` names is to move.
    fn is_to_move(&mut self, expr: &Expr) -> Checked<Cond> {
        Ok(Num::Var(self.turn.unwrap_or_default()).compare(CmpOp::Eq, self.player(expr)?))
    }

    /// One line, as endings for the player to move.
    fn endings(&mut self, verdict: &Verdict, condition: Option<&Expr>, span: Span) -> Checked<Vec<Ending>> {
        let condition = condition.map_or(Ok(Cond::Const(true)), |condition| self.cond(condition))?;
        let line = |outcome, payoff, condition| Ending { outcome, payoff, condition, span };
        Ok(match verdict {
            Verdict::Outcome(outcome) => vec![line(*outcome, None, condition)],
            Verdict::Winner(player) => {
                self.count_terms(Node::Cond(&condition).walk().count(), span)?;
                let wins = Cond::all([condition.clone(), self.is_to_move(player)?]);
                vec![line(Outcome::Win, None, wins), line(Outcome::Lose, None, condition)]
            }
            Verdict::Payoff { amount, to } => {
                let mut payoff = self.num(amount)?;
                if let Some(player) = to {
                    self.count_terms(Node::Num(&payoff).walk().count(), span)?;
                    payoff = Num::choice(self.is_to_move(player)?, payoff.clone(), payoff.apply(UnOp::Neg));
                }
                vec![line(Outcome::Draw, Some(payoff), condition)]
            }
        })
    }

    /// One value for each state variable, with where it is written.
    fn coordinates(&mut self, target: Typed, span: Span, state: &[StateVar]) -> Checked<Vec<(Typed, Span)>> {
        match (&target, state) {
            (Typed::Data(Type::Tuple(_), _), [StateVar { kind: Type::Tuple(_), .. }]) => Ok(vec![(target, span)]),
            (Typed::Data(Type::Tuple(types), tuple), _) if types.len() == state.len() => {
                self.count_terms(types.len().saturating_mul(target.node().walk().count()), span)?;
                Ok(types.iter().enumerate().map(|(place, kind)| (projected(tuple, place, kind, span), span)).collect())
            }
            (Typed::Data(Type::Tuple(types), _), _) => Err(wrong_width(state, types.len(), span)),
            (_, [_]) => Ok(vec![(target, span)]),
            _ => Err(wrong_width(state, 1, span)),
        }
    }

    pub(super) fn part(&mut self, part: &Part, state: &[StateVar]) -> Checked<PartRule> {
        let span = part.target.span;
        let mut rule = PartRule::one(Vec::new());
        rule.copies = part.copies.as_ref().map(|copies| self.num(copies)).transpose()?;
        let coordinates = match &part.target.kind {
            Kind::Tuple(items) if !part.each && items.len() == state.len() => {
                items.iter().map(|item| Ok((self.typed(item)?, item.span))).collect::<Checked<_>>()?
            }
            _ => {
                let mut target = self.typed(&part.target)?;
                if part.each {
                    let (each, member) = self.over_members(target, span)?;
                    rule.each = Some(each);
                    rule.copies = Some(1.into());
                    target = member;
                }
                self.coordinates(target, span, state)?
            }
        };
        for ((value, span), variable) in coordinates.into_iter().zip(state) {
            rule.target.push(self.fitted(value, &variable.kind, span)?.1.into_num());
        }
        Ok(rule)
    }

    /// People write `n - 1 or n - 2` for two moves. With `|` that is legal, and something else.
    fn require_one_target(&mut self, target: &Expr, is_split: bool, line: Span) -> Checked<()> {
        let is_worked_out =
            |side: &Expr| matches!(side.kind, Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div, ..));
        let (sign, first, second) = match &target.kind {
            Kind::Or(sides) => ("or", &sides[0], &sides[1]),
            Kind::And(sides) => ("and", &sides[0], &sides[1]),
            Kind::Binary(BinOp::Or, first, second) if is_worked_out(first) && is_worked_out(second) => {
                ("|", &**first, &**second)
            }
            _ => return Ok(()),
        };
        // In `n - 1 or 2`, the second side stands for the last operand of the first.
        let shared = match (&first.kind, &second.kind) {
            (Kind::Binary(_, _, last), Kind::Number(_)) => self.quoted(Span { end: last.span.start, ..first.span }),
            _ => "",
        };
        let rest = self.quoted(Span { start: target.span.end, ..line });
        let [first, second] = [first, second].map(|side| self.quoted(side.span));
        let hint = if is_split {
            words!("give each way to split its own `split` line", "每种分法各写一行 `split`")
        } else {
            words!(
                "give each move its own line: `move {first}{rest}`, then `move {shared}{second}{rest}`",
                "每种走法各写一行：先写 `move {first}{rest}`，再写 `move {shared}{second}{rest}`"
            )
        };
        let remark =
            Diagnostic::at(target.span, words!("`{sign}` does not join two moves", "`{sign}` 不能连接两种走法"))
                .hint(hint);
        if sign != "|" {
            return Err(remark);
        }
        self.slips.push(remark.followed_by(words!(", but the bits of two numbers", "，它是两个数的按位或")));
        Ok(())
    }

    fn move_rule(&mut self, written: &Move, span: Span, state: &[StateVar]) -> Checked<MoveRule> {
        let is_single = matches!(written.parts[..], [Part { copies: None, each: false, .. }]);
        if !written.split && !is_single {
            let hint = match state.len() {
                1 => words!(
                    "use `split` to leave several heaps, or one `move` line for each choice",
                    "分成几堆用 `split`；几种走法则各写一行 `move`"
                ),
                _ => words!(
                    "put the position in brackets, like `move (a - 1, b)`, or use `split` to leave several",
                    "请把局面写在括号里，如 `move (a - 1, b)`；分成几个局面用 `split`"
                ),
            };
            return Err(Diagnostic::at(span, words!("a `move` has one target", "`move` 只能走到一个局面")).hint(hint));
        }
        if !is_single && (written.gains.is_some() || written.again.is_some()) {
            let hint = words!(
                "a game with scores or extra turns has no sums: keep all the heaps in one `state`",
                "有得分或连走的游戏不能求和：请把所有的堆放在同一个 `state` 里"
            );
            return Err(Diagnostic::at(
                span,
                words!("a `split` has no `gains` and no `again`", "`split` 不能带 `gains` 或 `again`"),
            )
            .hint(hint));
        }
        for part in &written.parts {
            self.require_one_target(&part.target, written.split, span)?;
        }
        let (clauses, mut rule) = self.under(&written.clauses, |this| {
            Ok(MoveRule {
                clauses: Vec::new(),
                parts: written.parts.iter().map(|part| this.part(part, state)).collect::<Checked<_>>()?,
                gains: written.gains.as_ref().map(|gains| this.num(gains)).transpose()?,
                again: written.again.as_ref().map(|again| this.cond(again)).transpose()?,
                span,
            })
        })?;
        rule.clauses = clauses;
        for part in &mut rule.parts {
            part.target.extend(self.turn.map(other_turn));
        }
        Ok(rule)
    }
}
