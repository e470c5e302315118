//! The two rules of proof for lists. A claim holds throughout its domain if, at every position there,
//!
//! 1. no move leaves the domain, and neither the rules nor the claim are an error;
//! 2. it agrees with the endings, and no move is better than it says;
//! 3. some move is as good as it says, or there is none and being stuck is;
//! 4. every move lowers a ranking.
//!
//! For one length all members have names, and automata decide each of these. For all lengths, 1, 2 and 4 are about one
//! move, and so about the few members that it names. 3 is an induction along the list: a window slides from one end to
//! the other for as long as it shows no good move, and must be unable to get there.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Formula};
use whowins_rules::{BinOp, Bounds, Cond, Datum, Diagnostic, Instance, Node, Num, Type};
use whowins_words::{Words, words};

use super::claim::{Claimed, Descent, ListClaim, Move, Questions, homes};
use super::frame::{AHEAD, Cursor, Frame, PASSED, member_bounds};
use super::path::{CHOSEN, Explorer, Halt, Insight, Path, Run, tracks};
use super::term;
use super::total::Register;
use super::value::{Step, Value};
use crate::error::{Error, Result};

/// How many members one move, with the claim, may name.
const MOST_SPLITS: usize = 16;
/// Counts are told apart modulo the claim's divisors, as long as their product is at most this.
const GREATEST_MODULUS: u64 = 12;

/// Why a claim is not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It contradicts the rules at this position, so it is wrong there or one move on: the state variables and `turn`.
    Wrong(Vec<Datum>),
    /// A move may leave the domain.
    Escapes,
    /// A move may make a list longer.
    Grows,
    /// The rules or the claim may be an error.
    Fault,
    /// The logic lacks this.
    Lacking(Words),
    /// It is not shown that no move is better than the claim says.
    Beaten,
    /// It is not shown that some move is as good as the claim says.
    Unattained,
    /// It is not shown that every move lowers the ranking.
    Unranked,
}

/// How to look for a good move along a list. Any is sound.
#[derive(Clone, Debug)]
pub struct Tactic {
    /// The members that have names.
    pub cursor: Cursor,
    /// How many others a good move may touch.
    pub splits: usize,
    /// Whether to work out how the totals of a stretch bound each other.
    pub relates_totals: bool,
    /// Whether to keep the totals of the whole list exact.
    pub fixes_totals: bool,
    /// Where a move picks a subset: it takes the members that count towards this fold, in the order of meeting them.
    pub marked_by: Option<usize>,
    /// Further numbers over the position, whose folds the induction keeps track of.
    pub watched: Vec<Num>,
}

/// A claim that holds for lists of every length, with members of every size.
#[derive(Clone, Debug)]
pub struct ListTheorem {
    claim: ListClaim,
    ranking: Vec<Descent>,
}

impl ListTheorem {
    /// What holds.
    pub fn claim(&self) -> &ListClaim {
        &self.claim
    }

    /// What every move lowers.
    pub fn ranking(&self) -> &[Descent] {
        &self.ranking
    }
}

/// Judges one claim about one game, a step at a time, and remembers the steps that held.
pub struct ListVerifier {
    instance: Instance,
    claim: ListClaim,
    homes: Vec<usize>,
    explorer: Explorer,
    /// How many lists and texts a position has.
    lists: usize,
    /// The claim holds wherever all lists are shorter than this.
    lengths: usize,
    /// Once 1 and 2 hold for all lengths: the folds that they met.
    registers: Option<Vec<Register>>,
    /// Once 4 holds for all lengths: by what.
    ranking: Option<Vec<Descent>>,
}

/// Whether a step holds.
type Ruling = Result<Result<(), Flaw>>;

/// Ends a step at its first flaw.
macro_rules! insist {
    ($ruling:expr) => {
        if let Err(flaw) = $ruling? {
            return Ok(Err(flaw));
        }
    };
}

/// A common multiple of 2 and of the small numbers that the claim divides by.
fn modulus(claimed: &Claimed) -> u32 {
    let nodes = match claimed {
        Claimed::Outcomes { lose, draw } => vec![Node::Cond(lose), Node::Cond(draw)],
        Claimed::Score(value) | Claimed::Grundy(value) => vec![Node::Num(value)],
    };
    let divisor = |node: Node<'_>| match node {
        Node::Num(Num::Binary(BinOp::Mod, _, by, _)) => {
            by.constant()?.to_u64().filter(|by| (1..=GREATEST_MODULUS).contains(by))
        }
        _ => None,
    };
    let widen =
        |all: u64, by: u64| Some(num_integer::lcm(all, by)).filter(|&both| both <= GREATEST_MODULUS).unwrap_or(all);
    nodes.into_iter().flat_map(Node::walk).filter_map(divisor).fold(2, widen) as u32
}

/// All ways to give `lists` lists lengths whose greatest is `longest`.
fn lengths_reaching(longest: usize, lists: usize) -> Vec<Vec<usize>> {
    let longer = |all: Vec<Vec<usize>>, _| {
        all.iter().flat_map(|some| (0..=longest).map(|length| [some, &[length][..]].concat())).collect()
    };
    let mut all = (0..lists).fold(vec![Vec::new()], longer);
    all.retain(|lengths| lengths.contains(&longest));
    all
}

impl ListVerifier {
    /// Refuses a claim that has no meaning for the game, and positions that the logic lacks.
    pub fn new(instance: &Instance, claim: ListClaim, budget: &Budget) -> Result<ListVerifier> {
        let has_meaning = match claim.claimed {
            Claimed::Outcomes { .. } => !instance.rules().is_scoring(),
            Claimed::Score(_) => instance.rules().is_scoring(),
            Claimed::Grundy(_) => instance.has_grundy_values(),
        };
        if !has_meaning {
            return Err(Error::Rules(Diagnostic::new(words!(
                "the claim is not about what decides this game",
                "这个命题说的不是决定本游戏胜负的量"
            ))));
        }
        let bounds = (0..instance.width()).map(|variable| member_bounds(instance, variable));
        let bounds: Vec<Bounds> = bounds.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let (Some(first), ..=3) = (bounds.first(), bounds.len()) else {
            return Err(Error::Outside(words!(
                "a state with no list, or with more than three",
                "没有列表或超过三个列表的状态"
            )));
        };
        let homes = homes(instance).ok_or_else(|| {
            Error::Outside(words!("a `start` that does more than copy its inputs", "不只是照抄输入的 `start`"))
        })?;
        // The length of such a list does not follow from that of the inputs.
        let mut state = instance.game().state.iter().enumerate();
        if state.any(|(index, variable)| variable.kind != Type::Number && !homes.contains(&index)) {
            return Err(Error::Outside(words!("a list in the state that is no input", "状态中不属于输入的列表")));
        }
        let explorer = Explorer::new(first.clone(), modulus(&claim.claimed), budget);
        let instance = instance.clone();
        Ok(ListVerifier {
            instance,
            claim,
            homes,
            explorer,
            lists: bounds.len(),
            lengths: 0,
            registers: None,
            ranking: None,
        })
    }

    /// The greatest length up to which the claim is proved, whatever the members.
    pub fn proved_up_to(&self) -> Option<usize> {
        self.lengths.checked_sub(1)
    }

    /// Tries the next length. Play within it must lower one of `rankings`.
    pub fn next_length(&mut self, rankings: &[Vec<Descent>], budget: &Budget) -> Ruling {
        let longest = self.lengths;
        let frames =
            lengths_reaching(longest, self.lists).into_iter().map(|lengths| Frame::spelled(&self.instance, &lengths));
        let frames = frames.collect::<Result<Vec<_>>>()?;
        let mut trial = self.trial(Insight::default(), budget);
        let grows = |path: &mut Path<'_>, chosen: &Move| {
            let lists =
                chosen.target.iter().filter_map(|value| if let Value::List(list) = value { Some(list) } else { None });
            lists
                .map(|list| Ok(term::at_most(&path.len(list)?, longest).negated()))
                .collect::<Run<Vec<_>>>()
                .map(Cond::any)
        };
        for frame in &frames {
            insist!(trial.is_unbeaten(frame));
            insist!(trial.is_attained(frame));
            insist!(trial.no_move(frame, Flaw::Grows, grows));
        }
        'rankings: for ranking in rankings {
            for frame in &frames {
                if trial.is_ranked(frame, ranking)?.is_err() {
                    continue 'rankings;
                }
            }
            self.lengths += 1;
            return Ok(Ok(()));
        }
        Ok(Err(Flaw::Unranked))
    }

    /// Tries 1 and 2 for all lengths.
    pub fn bound(&mut self, relates_totals: bool, budget: &Budget) -> Ruling {
        let frame = self.whole()?;
        self.explorer.registers.clear();
        insist!(self.trial(Insight { splits: MOST_SPLITS, relates_totals, mark: None }, budget).is_unbeaten(&frame));
        self.registers = Some(std::mem::take(&mut self.explorer.registers));
        Ok(Ok(()))
    }

    /// Tries 4 for all lengths.
    pub fn rank(&mut self, ranking: &[Descent], relates_totals: bool, budget: &Budget) -> Ruling {
        let frame = self.whole()?;
        insist!(
            self.trial(Insight { splits: MOST_SPLITS, relates_totals, mark: None }, budget).is_ranked(&frame, ranking)
        );
        self.ranking = Some(ranking.to_vec());
        Ok(Ok(()))
    }

    /// Tries 3 for all lengths. With the other steps, that makes a theorem.
    pub fn attain(&mut self, tactic: &Tactic, budget: &Budget) -> Result<Result<ListTheorem, Flaw>> {
        let Some(mut registers) = self.registers.clone() else { return Ok(Err(Flaw::Beaten)) };
        let Some(ranking) = self.ranking.clone() else { return Ok(Err(Flaw::Unranked)) };
        let whole = self.whole()?;
        let Cursor { head, window, tail } = tactic.cursor;
        if window == 0 {
            return Ok(Err(Flaw::Unattained));
        }
        let instance = self.instance.clone();
        let mut trial = self.trial(Insight { splits: MOST_SPLITS, ..Insight::default() }, budget);
        trial.explorer.registers = registers;
        trial.may(&whole, |path| {
            tactic.watched.iter().try_for_each(|num| path.num(num).map(drop)).map(|()| Cond::Const(false))
        })?;
        registers = std::mem::take(&mut trial.explorer.registers);
        registers.retain(Register::is_closed);

        let marker =
            tactic.marked_by.and_then(|index| registers.get(index)).filter(|register| register.step == Step::Member);
        trial.insight.relates_totals = tactic.relates_totals;
        let search =
            Insight { splits: tactic.splits, mark: marker.map(|register| register.item.clone()), ..trial.insight };
        let mut frame = Frame::with_cursor(&instance, tactic.cursor, &registers)?;
        if tactic.fixes_totals {
            frame.fix_totals()?;
        }
        insist!(trial.is_attained_along(&frame, &search));
        for length in 0..head + window + tail {
            insist!(trial.is_attained(&Frame::spelled(&instance, &[length])?));
        }
        Ok(Ok(ListTheorem { claim: self.claim.clone(), ranking }))
    }

    fn whole(&self) -> Result<Frame> {
        if self.lists == 1 {
            Frame::whole(&self.instance)
        } else {
            Err(Error::Outside(words!("several lists of any length", "多个任意长度的列表")))
        }
    }

    fn trial(&mut self, insight: Insight, budget: &Budget) -> Trial<'_> {
        self.explorer.budget = budget.clone();
        self.explorer.doubt = None;
        Trial {
            questions: Questions { instance: &self.instance, claim: &self.claim, homes: &self.homes },
            explorer: &mut self.explorer,
            insight,
        }
    }
}

/// Asks the questions of one claim.
struct Trial<'a> {
    questions: Questions<'a>,
    explorer: &'a mut Explorer,
    /// For questions that must see every move.
    insight: Insight,
}

impl Trial<'_> {
    fn may(&mut self, frame: &Frame, question: impl Fn(&mut Path<'_>) -> Run<Cond>) -> Result<Dfa> {
        let legal = self.explorer.set(&frame.is_legal)?;
        self.explorer.may(frame, &legal, &self.insight, question)
    }

    /// It holds if `violations` is empty. Where those are exact, and are about the claim's values, they refute it.
    fn rule_on(&mut self, frame: &Frame, violations: &Dfa, flaw: Flaw) -> Result<(), Flaw> {
        let is_exact = frame.stretches.is_empty() && matches!(flaw, Flaw::Beaten | Flaw::Unattained);
        match self.explorer.doubt.take() {
            _ if violations.is_empty() => Ok(()),
            Some(Halt::Lacking(what)) => Err(Flaw::Lacking(what)),
            Some(_) => Err(Flaw::Fault),
            None => Err(frame.example(violations).filter(|_| is_exact).map_or(flaw, Flaw::Wrong)),
        }
    }

    fn no_move(&mut self, frame: &Frame, flaw: Flaw, test: impl Fn(&mut Path<'_>, &Move) -> Run<Cond>) -> Ruling {
        let questions = self.questions;
        for rule in &questions.instance.rules().moves {
            let violations = self.may(frame, |path| questions.moves(path, rule, &test))?;
            insist!(Ok::<_, Error>(self.rule_on(frame, &violations, flaw.clone())));
        }
        Ok(Ok(()))
    }

    /// 1 and 2.
    fn is_unbeaten(&mut self, frame: &Frame) -> Ruling {
        let questions = self.questions;
        let misjudged = self.may(frame, |path| questions.misjudges(path))?;
        insist!(Ok::<_, Error>(self.rule_on(frame, &misjudged, Flaw::Beaten)));
        insist!(self.no_move(frame, Flaw::Escapes, |path, chosen| questions.escapes(path, chosen)));
        self.no_move(frame, Flaw::Beaten, |path, chosen| questions.beats(path, chosen))
    }

    /// 4.
    fn is_ranked(&mut self, frame: &Frame, ranking: &[Descent]) -> Ruling {
        self.no_move(frame, Flaw::Unranked, |path, chosen| Questions::lingers(path, chosen, ranking))
    }

    /// A set with all positions of the frame that violate 3. `search` says which good moves are seen.
    ///
    /// It starts from all that may need a good move. It drops only those where one is `sure`: where some choice cannot
    /// miss, whatever the stretches hide.
    fn stranded(&mut self, frame: &Frame, search: &Insight) -> Result<Dfa> {
        let questions = self.questions;
        let rules = &questions.instance.rules().moves;
        let budget = &self.explorer.budget.clone();
        let mut stranded = self.may(frame, |path| questions.needs_a_move(path, &frame.aim))?;
        let can_slip = self.may(frame, |path| questions.can_slip(path))?.and(&stranded.complement(budget)?, budget)?;
        for rule in rules {
            let has_move = |path: &mut Path<'_>| questions.moves(path, rule, |_, _| Ok(Cond::Const(true)));
            let moves = self.explorer.may(frame, &can_slip, &self.insight, has_move)?;
            stranded = stranded.or(&self.for_some_choice(moves)?, budget)?;
        }
        for rule in rules {
            let misses = |path: &mut Path<'_>| {
                Ok(questions.moves(path, rule, |path, chosen| questions.attains(path, chosen, &frame.aim))?.negated())
            };
            let sure =
                stranded.and(&self.explorer.may(frame, &stranded, search, misses)?.complement(budget)?, budget)?;
            stranded = stranded.and(&self.for_some_choice(sure)?.complement(budget)?, budget)?;
        }
        Ok(stranded)
    }

    fn for_some_choice(&mut self, set: Dfa) -> Result<Dfa> {
        self.explorer.compile(&Formula::exists(&tracks(CHOSEN), Formula::Accepts(set)))
    }

    /// 3, where all members have names.
    fn is_attained(&mut self, frame: &Frame) -> Ruling {
        let stranded = self.stranded(frame, &Insight::default())?;
        Ok(self.rule_on(frame, &stranded, Flaw::Unattained))
    }

    /// 3, for a frame with a cursor. A position that violates it is stranded wherever the window stands.
    fn is_attained_along(&mut self, frame: &Frame, search: &Insight) -> Ruling {
        let stranded = self.stranded(frame, search)?;
        let mut at_the_end = stranded.clone();
        if !stranded.is_empty() {
            let relates_totals = std::mem::take(&mut self.insight.relates_totals);
            let first = self.may(frame, |path| path.is_empty(PASSED).map(Cond::Const))?;
            let last = self.may(frame, |path| path.is_empty(AHEAD).map(Cond::Const))?;
            let step = self.may(frame, |path| frame.slides(path))?;
            self.insight.relates_totals = relates_totals;
            at_the_end =
                self.explorer.closure(first, &step, &frame.counters(), &stranded)?.and(&last, &self.explorer.budget)?;
        }
        self.explorer.doubt = None;
        Ok(self.rule_on(frame, &at_the_end, Flaw::Unattained))
    }
}
