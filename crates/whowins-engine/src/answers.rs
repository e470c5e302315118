//! Answers the questions that `print` and the expressions of a table ask, in the types of the rule language.

use whowins_budget::Budget;
use whowins_rules::{Collector, Datum, Diagnostic, Int, Oracle, Position, Question, Span, Sum};
use whowins_table::Wanted;
use whowins_words::{Words, words};

use crate::{Fallible, Session};

/// The plies in `options` where they are undefined; see [`whowins_rules::Type::Plies`].
const NO_PLIES: i64 = -1;

/// A session, and the case that the questions are about.
pub struct Answers {
    /// It is free for other work between questions.
    pub session: Session,
    budget: Budget,
    case: usize,
    start: Option<Sum>,
}

fn undefined(question: Question, reason: Words) -> whowins_rules::Error {
    let name = question.name();
    Diagnostic::new(words!("`{name}` is undefined, as {reason}", "`{name}` 没有定义，因为{reason}"))
        .hint(words!(
            "guard it with a condition, as in `if outcome == draw then -1 else plies`",
            "请加上条件，如 `if outcome == draw then -1 else plies`"
        ))
        .into()
}

impl Answers {
    /// With no case yet.
    pub fn new(session: Session, budget: &Budget) -> Answers {
        Answers { session, budget: budget.clone(), case: 0, start: None }
    }

    /// The questions are about this case from now on. It counts from 1, and has no `start` where its inputs are not read.
    pub fn enter_case(&mut self, case: usize, start: Option<Sum>) {
        self.case = case;
        self.start = start;
    }

    fn about(&mut self, question: Question, sum: &Sum) -> Fallible<Datum> {
        let session = &mut self.session;

        let number: Int = match question {
            Question::Case => self.case.into(),
            Question::Outcome => (session.outcome(sum)? as usize).into(),
            Question::Score => session
                .value(sum, Wanted::SCORE)?
                .score
                .ok_or_else(|| undefined(question, words!("the game has no scores", "游戏不计分")))?
                .into(),

            Question::Plies => {
                let reason = words!("the game is drawn, or play has no bound", "结果是平局，或者对局的长度没有上界");
                session.value(sum, Wanted::PLIES)?.plies.ok_or_else(|| undefined(question, reason))?.into()
            }
            Question::Grundy => {
                let reason = words!(
                    "it needs a plain game under normal play, in which all play ends",
                    "它需要正常规则下、对局一定结束的普通游戏"
                );
                session.grundy(sum)?.ok_or_else(|| undefined(question, reason))?
            }
            Question::Best => {
                let moves = session.all_good_moves(sum)?;
                return self.listed(&moves, |this, good| Ok([good.part.into(), this.target(&good.left)?]));
            }
            Question::Options => {
                let several = || {
                    Diagnostic::new(words!(
                        "`options` needs a start of one part",
                        "`options` 需要只有一个部分的初始局面"
                    ))
                    .hint(words!("for a sum, use `best`", "对于游戏之和，请用 `best`"))
                };
                let prospects = session.prospects(sum.single().ok_or_else(several)?)?;
                return self.listed(&prospects, |this, prospect| {
                    let plies = prospect.plies.map_or(Int::from(NO_PLIES), Int::from);
                    Ok([this.target(&prospect.left)?, (prospect.outcome as usize).into(), plies.into()])
                });
            }
        };
        Ok(number.into())
    }

    /// The sorted list of the distinct tuples that `moves` give.
    fn listed<T, const N: usize>(
        &self,
        moves: &[T],
        tuple: impl Fn(&Self, &T) -> Fallible<[Datum; N]>,
    ) -> Fallible<Datum> {
        let meter = &mut self.budget.meter();
        let mut all = Collector::new(Span::default());
        for one in moves {
            all.push(Datum::tuple(tuple(self, one)?), meter)?;
        }
        all.sort(meter)?;
        all.dedup();
        Ok(Datum::List(all.finish()))
    }

    /// What a move leaves: a position, or in a game with `split` the list of its parts.
    fn target(&self, left: &Sum) -> Fallible<Datum> {
        let game = self.session.instance().game();
        let value = |position: Position<'_>| Datum::together(game.values(position));
        if let Some(position) = left.single().filter(|_| !game.rules.has_splits()) {
            return Ok(value(position));
        }
        let meter = &mut self.budget.meter();
        let mut parts = Collector::new(Span::default());
        for (position, copies) in left.parts() {
            let part = value(position);
            (0..copies.to_u64().unwrap_or(u64::MAX)).try_for_each(|_| parts.push(part.clone(), meter))?;
        }
        Ok(Datum::List(parts.finish()))
    }
}

impl Oracle for Answers {
    fn answer(&mut self, question: Question, inputs: Option<&[Datum]>) -> Fallible<Datum> {
        let sum = match (inputs, &self.start) {
            _ if question == Question::Case => Sum::default(),
            (Some(inputs), _) => self.session.start([inputs])?,
            (None, Some(start)) => start.clone(),
            (None, None) => {
                let message = words!(
                    "`{}` is about this case's start, whose inputs are not read",
                    "`{}` 说的是本组数据的初始局面，而它的输入没有被读入",
                    question.name()
                );
                return Err(Diagnostic::new(message)
                    .hint(words!(
                        "read them, or name a start: `outcome(1)`",
                        "请读入它们，或者指明一个初始局面：`outcome(1)`"
                    ))
                    .into());
            }
        };
        self.budget.spend(sum.bytes() / 64)?;
        self.about(question, &sum)
    }
}
