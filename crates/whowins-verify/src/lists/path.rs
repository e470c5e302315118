//! Runs a question down every branch, and collects where it may hold.
//!
//! A question is plain code that asks [`Path::branch`] wherever the unknowns decide. It is run once for each trail of
//! answers. Every true position, with every true choice of a move, follows one trail; so the union over all trails
//! misses none. A trail that cannot be followed to its end counts as one on which the question holds.

use std::ops::Range;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Formula, Numeration, Track};
use whowins_rules::{Bounds, Cond, Node, Num};
use whowins_words::{Words, words};

use super::folds::Loop;
use super::frame::Frame;
use super::stretch::Stretch;
use super::term;
use super::total::{Register, Total};
use super::value::Value;
use crate::error::{Error, Result};
use crate::translation::{Scope, Translator};

/// The unknowns that describe the position. The number of an unknown is its track.
pub const FRAMED: Range<usize> = 0..128;
/// Those that the mover chooses.
pub const CHOSEN: Range<usize> = 128..160;
/// Those that the position decides, though the frame does not tell how: members and totals within a stretch.
const HIDDEN: Range<usize> = 160..320;
/// Those that are bound within one formula.
pub const SCRATCH: Range<usize> = 320..384;

/// The steps that one node of an expression costs.
pub const NODE_STEPS: u64 = 100;
/// Those that one node of a term costs.
pub const TERM_STEPS: u64 = 10;
/// No value has more nodes than this, and no list more pieces. Terms share nothing, so each level of an expression may
/// double them; and a budget cannot stop the work of one level.
const MOST_NODES: u64 = 1 << 14;
pub const MOST_PIECES: usize = 256;

/// Why a trail was not followed to its end.
pub enum Halt {
    /// The rules or the claim may be an error here.
    Fault,
    /// The logic lacks this.
    Lacking(Words),
    /// No trail can go on.
    Abort(Error),
}

pub type Run<T> = Result<T, Halt>;

pub fn lacking(what: Words) -> Halt {
    Halt::Lacking(what)
}

impl<T: Into<Error>> From<T> for Halt {
    fn from(error: T) -> Halt {
        Halt::Abort(error.into())
    }
}

pub fn tracks(unknowns: impl IntoIterator<Item = usize>) -> Vec<Track> {
    unknowns.into_iter().map(|unknown| unknown as Track).collect()
}

/// How much a question is told about stretches. Any setting is sound.
#[derive(Clone, Default)]
pub struct Insight {
    /// How many times a trail may split a stretch.
    pub splits: usize,
    /// Whether the totals of a stretch are tied to each other and to its length.
    pub relates_totals: bool,
    /// Where given, a subset takes just those members of a stretch for which this is positive. The question then
    /// sees only some of the moves.
    pub mark: Option<Num>,
}

/// What all questions about one game share.
pub struct Explorer {
    pub budget: Budget,
    compiler: Compiler,
    scope: Scope,
    /// The legal members of a stretch.
    pub member_bounds: Bounds,
    /// Counts that agree modulo this are alike to [`Explorer::closure`].
    pub modulus: u32,
    /// The registers that were met, in order.
    pub registers: Vec<Register>,
    pub attainable: FxHashMap<Vec<Register>, Dfa>,
    /// Why some trail that may be real was not followed to its end.
    pub doubt: Option<Halt>,
}

/// The answers so far, and all that they tell.
struct Trail {
    answers: Vec<bool>,
    known: Dfa,
}

/// One run of a question.
pub struct Path<'a> {
    pub explorer: &'a mut Explorer,
    pub insight: Insight,
    trail: Trail,
    /// How many of the trail's answers have been given again.
    depth: usize,
    waiting: &'a mut Vec<Trail>,
    chosen: Range<usize>,
    hidden: Range<usize>,
    pub stretches: Vec<Stretch>,
    pub totals: Vec<Total>,
    /// Whether a subset has used the marks of the stretches.
    pub is_marked: bool,
    /// The state variables, and `turn`.
    pub variables: Vec<Value>,
    pub locals: FxHashMap<usize, Value>,
    /// The loops over stretches that are being evaluated, outermost first.
    pub loops: Vec<Loop>,
    pub next_blank: usize,
}

impl Explorer {
    pub fn new(member_bounds: Bounds, modulus: u32, budget: &Budget) -> Explorer {
        Explorer {
            budget: budget.clone(),
            compiler: Compiler::new(Numeration::Base(2)),
            scope: Scope::of(&tracks(0..SCRATCH.end)),
            member_bounds,
            modulus,
            registers: Vec::new(),
            attainable: FxHashMap::default(),
            doubt: None,
        }
    }

    /// Pays for a value of `size` nodes, and refuses one that is too large to work on.
    pub fn admit(&self, size: u64) -> Result<()> {
        self.budget.spend(TERM_STEPS * size)?;
        if size > MOST_NODES {
            Err(Error::Outside(words!("so large an expression", "这么大的表达式")))
        } else {
            Ok(())
        }
    }

    pub fn formula(&self, cond: &Cond) -> Result<Formula> {
        Translator::new(&self.budget).cond(cond, &self.scope)
    }

    pub fn compile(&mut self, formula: &Formula) -> Result<Dfa> {
        Ok(self.compiler.compile(formula, &self.budget)?)
    }

    /// The set where `cond` holds.
    pub fn set(&mut self, cond: &Cond) -> Result<Dfa> {
        self.compile(&self.formula(cond)?)
    }

    /// A set over the frame and the choices that has every point of `within` at which `question` holds.
    pub fn may(
        &mut self,
        frame: &Frame,
        within: &Dfa,
        insight: &Insight,
        question: impl Fn(&mut Path<'_>) -> Run<Cond>,
    ) -> Result<Dfa> {
        let mut union = self.set(&Cond::Const(false))?;
        let mut waiting =
            Vec::from_iter((!within.is_empty()).then(|| Trail { answers: Vec::new(), known: within.clone() }));
        while let Some(trail) = waiting.pop() {
            let mut path = Path {
                explorer: self,
                insight: insight.clone(),
                trail,
                depth: 0,
                waiting: &mut waiting,
                chosen: CHOSEN,
                hidden: HIDDEN,
                stretches: frame.stretches.clone(),
                totals: frame.totals.clone(),
                is_marked: false,
                variables: frame.variables.clone(),
                locals: FxHashMap::default(),
                loops: Vec::new(),
                next_blank: term::FIRST_LOOP_BLANK,
            };
            let (holds, halt) = match question(&mut path) {
                Ok(Cond::Const(false)) => continue,
                Ok(holds) => (holds, None),
                Err(Halt::Abort(error)) => return Err(error),
                Err(halt) => (Cond::Const(true), Some(halt)),
            };
            let found = path.finish(&holds)?;
            if !found.is_empty() {
                self.doubt = self.doubt.take().or(halt);
                union = union.or(&found, &self.budget)?;
            }
        }
        Ok(union)
    }
}

impl Path<'_> {
    /// Whether `test` holds on this trail. Where it can go either way, the other is kept for later.
    pub fn branch(&mut self, test: &Cond) -> Run<bool> {
        if let Cond::Const(holds) = test {
            return Ok(*holds);
        }
        if term::has_blanks(Node::Cond(test)) {
            return Err(lacking(words!(
                "a loop whose steps can fail, or do such different things",
                "可能出错或各轮差别很大的循环"
            )));
        }
        if self.depth == self.trail.answers.len() {
            let set = self.explorer.set(test)?;
            let budget = &self.explorer.budget;
            let yes = self.trail.known.and(&set, budget)?;
            let holds = !yes.is_empty();
            if holds {
                let no = self.trail.known.and(&set.complement(budget)?, budget)?;
                if !no.is_empty() {
                    self.waiting.push(Trail { answers: [&self.trail.answers[..], &[false]].concat(), known: no });
                }
                self.trail.known = yes;
            }
            self.trail.answers.push(holds);
        }
        self.depth += 1;
        Ok(self.trail.answers[self.depth - 1])
    }

    /// It is an error unless `test` holds.
    pub fn require(&mut self, test: &Cond) -> Run<()> {
        if self.branch(test)? { Ok(()) } else { Err(Halt::Fault) }
    }

    /// A natural number that the mover picks.
    pub fn choose(&mut self) -> Run<Num> {
        // Within a loop it would have to be picked anew for each member.
        let unknown = self.chosen.next().filter(|_| self.loops.is_empty());
        unknown.map(Num::Var).ok_or(lacking(words!("so many choices in one move", "一步中这么多的选择")))
    }

    /// A natural number of which nothing is known yet.
    pub fn hide(&mut self) -> Result<Num> {
        self.hidden.next().map(Num::Var).ok_or_else(|| Error::Outside(words!("so many folds", "这么多的累计")))
    }

    /// Where the trail is followed and `holds` is true, for some values of the hidden unknowns.
    fn finish(mut self, holds: &Cond) -> Result<Dfa> {
        let mut facts = vec![Formula::Accepts(self.trail.known.clone()), self.explorer.formula(holds)?];
        facts.extend(self.facts()?);
        self.explorer.compile(&Formula::exists(&tracks(HIDDEN), Formula::all(facts)))
    }
}
