//! The dynamic programs. They differ in the order in which they take the positions, and in where they keep the values.

mod position;
mod retrograde;
mod search;
mod store;
mod sweep;

pub(super) use store::value_bytes;
use whowins_analysis::{End, Interval};
use whowins_rules::{BinOp, Data, Node, Num, Outcome, Question};
use whowins_words::{Words, words};

use super::census::{targets_from_lists, values_of_axes};
use super::givens::Givens;
use super::narrowing::any_value;
use super::play::Play;
use super::questions::{Quantity, Report};
use super::reach::Reach;
use super::sample::Sample;
use crate::code::{Block, Expr, Term, Type, Var};
use crate::lower::{Scope, Writer, kind_for};
use crate::{Fit, Resources, Unfit};

/// Play of more moves than this may overflow a stack, or Python's limit on calls.
const DEEPEST_RECURSION: f64 = 400.0;
/// No position has room for as many options.
const GREATEST_GRUNDY_VALUE: i64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Walk {
    /// From the start, by calls.
    Recursion,
    /// Over a box, in an order in which every move leads backwards.
    Sweep,
    /// From the start, with a stack of its own.
    Stack,
    /// From the ends of play backwards.
    Retrograde,
}

#[derive(Clone, Copy)]
pub(super) struct Method {
    walk: Walk,
    /// Whether the values are in a hash map, as opposed to an array.
    is_hashed: bool,
}

impl Method {
    /// The best first.
    pub const ALL: [Method; 7] = [
        Method { walk: Walk::Recursion, is_hashed: false },
        Method { walk: Walk::Sweep, is_hashed: false },
        Method { walk: Walk::Stack, is_hashed: false },
        Method { walk: Walk::Retrograde, is_hashed: false },
        Method { walk: Walk::Recursion, is_hashed: true },
        Method { walk: Walk::Stack, is_hashed: true },
        Method { walk: Walk::Retrograde, is_hashed: true },
    ];

    pub fn name(self) -> Words {
        match (self.walk, self.is_hashed) {
            (Walk::Sweep, _) => words!("a table", "打表"),
            (Walk::Recursion | Walk::Stack, false) => words!("a search with an array", "用数组的记忆化搜索"),
            (Walk::Recursion | Walk::Stack, true) => words!("a search with a hash map", "用哈希表的记忆化搜索"),
            (Walk::Retrograde, false) => words!("retrograde analysis with an array", "用数组的逆推"),
            (Walk::Retrograde, true) => words!("retrograde analysis with a hash map", "用哈希表的逆推"),
        }
    }
}

/// One method for one problem.
pub(super) struct Solver<'a> {
    pub method: Method,
    pub quantity: Quantity,
    pub givens: &'a Givens,
    pub play: &'a Play,
    pub report: &'a Report,
    pub reach: &'a Reach<'a>,
    /// That of the program which is really written, where this one is only for an estimate.
    pub real: &'a Reach<'a>,
    /// Whether the cases that have the same rules share their values.
    pub is_shared: bool,
    pub sample: Option<Sample>,
    pub resources: Resources,
}

/// What a solver adds to `main`.
pub(super) struct Preparation {
    pub stage: usize,
    pub block: Block,
}

/// The parameters of a function of a position, and the scope in its body.
struct Parameters {
    vars: Vec<Var>,
    scope: Scope,
}

impl Parameters {
    fn values(&self) -> Vec<Expr> {
        self.vars.iter().map(|&var| var.into()).collect()
    }
}

impl Solver<'_> {
    /// What the program does, as the end of a sentence.
    pub fn in_words(&self) -> String {
        let how = match self.method.walk {
            Walk::Sweep => "a table of all positions, each worked out from its moves",
            Walk::Recursion | Walk::Stack => "a search of the positions that play can reach",
            Walk::Retrograde => "retrograde analysis of the positions that play can reach",
        };
        if self.play.remarks.is_empty() {
            format!("{how}.")
        } else {
            format!("{how}, where {}.", self.play.remarks.join(" and "))
        }
    }

    fn all_play_ends(&self) -> bool {
        self.reach.order.is_some() || self.reach.depth.is_some()
    }

    pub fn can_draw(&self) -> bool {
        let has_line = self.play.endings.iter().chain(&self.play.stuck).any(|line| line.outcome == Outcome::Draw);
        self.quantity == Quantity::Score || (self.quantity == Quantity::Sign && (has_line || !self.all_play_ends()))
    }

    fn needs_plies(&self) -> bool {
        self.report.nodes().flat_map(Node::walk).any(|node| matches!(node, Node::Data(Data::Ask(Question::Plies, ..))))
    }

    fn applies(&self) -> bool {
        // The parts of an `each` are summed by a function of their own, and two functions may not call each other.
        let has_each = self.play.moves.iter().flat_map(|rule| &rule.parts).any(|part| part.each.is_some());
        let can_recurse = !has_each && self.reach.depth.is_some_and(|depth| depth <= DEEPEST_RECURSION);
        let fits_an_array = self.play.axes.iter().all(|axis| axis.is_number());
        (self.method.is_hashed || fits_an_array)
            && match self.method.walk {
                Walk::Retrograde => self.quantity == Quantity::Sign && (self.needs_plies() || !self.all_play_ends()),
                _ if self.needs_plies() => false,
                Walk::Recursion => can_recurse,
                Walk::Sweep => {
                    self.sample.is_none() && self.reach.order.is_some() && self.play.axes.iter().all(|axis| axis.is_key)
                }
                // Scores and sums are an error where play can loop.
                Walk::Stack => !can_recurse && (self.all_play_ends() || self.quantity != Quantity::Sign),
            }
    }

    /// Holds every value.
    fn values(&self) -> Interval {
        match self.quantity {
            Quantity::Sign => Interval::new(-1, 1),
            Quantity::Grundy => Interval::new(0, GREATEST_GRUNDY_VALUE),
            Quantity::Score => self.reach.scores(),
        }
    }

    /// The stage at which the values are made, whose size rests on `sizes`.
    fn stage(&self, sizes: &[Num]) -> usize {
        let is_for_one_start =
            self.play.axes.iter().any(|axis| !axis.is_key) || (self.method.is_hashed && !self.is_shared);
        let starts = self.reach.starts.iter().filter(|_| is_for_one_start).flat_map(|start| &start.position);
        let stage = self.givens.stage(self.play.nodes().chain(sizes.iter().chain(starts).map(Node::Num)));
        stage.min(self.givens.case_stage())
    }

    /// About how many positions are solved, by values that are made at `stage`.
    fn positions(&self, writer: &mut Writer<'_>, stage: usize) -> f64 {
        writer.ahead.values_of_axes =
            values_of_axes(self.givens, self.play, self.reach, self.givens.cases_within(stage));
        let sampled = self.sample.map_or(f64::INFINITY, |sample| sample.positions * self.givens.cases_within(stage));
        let starts = self.givens.cases_within(stage) * self.reach.starts.iter().map(|start| start.count).sum::<f64>();
        let listed = starts + targets_from_lists(self.givens, self.play);
        writer.ahead.values_of_axes.iter().product::<f64>().min(sampled).min(listed).max(2.0)
    }

    /// About what share of the bindings of the moves' loops pass all their guards.
    fn share_of_moves(&self) -> f64 {
        let bindings = || self.reach.arrivals().iter().map(|arrival| arrival.count).sum::<f64>();
        self.sample.map_or(1.0, |sample| (sample.moves / sample.positions / bindings()).min(1.0))
    }

    fn kinds(&self) -> Fit<Vec<Type>> {
        self.play.axes.iter().map(|axis| kind_for(&any_value(&axis.kind))).collect()
    }

    /// For a function that is run for that many `positions`.
    fn parameters(&self, writer: &mut Writer<'_>, outside: &Scope, positions: f64) -> Fit<Parameters> {
        let mut scope = outside.over_state().repeated(positions);
        scope.facts = self.reach.at_position(&scope.facts);
        let mut vars = Vec::new();
        for ((axis, kind), leaf) in self.play.axes.iter().zip(self.kinds()?).zip(self.play.variables()) {
            let var = writer.code.variable(&axis.name, kind);
            scope.bind(leaf.into_num(), var);
            vars.push(var);
        }
        Ok(Parameters { vars, scope })
    }

    /// Writes its functions, and lets them answer all that `scope` asks about positions.
    pub fn write(&self, writer: &mut Writer<'_>, scope: &mut Scope) -> Fit<Preparation> {
        if !self.applies() {
            return Err(Unfit::moot());
        }
        let with_marks = self.values().binary(BinOp::Add, &Interval::new(-2, 2));
        let is_too_large = |range: Interval| !range.fits(writer.bits());
        if let Some(axis) = self.reach.extents.iter().position(|extent| is_too_large(extent.numbers())) {
            return Err(Unfit::too_large(words!(
                "no bound on `{}` within the language's integers was found",
                "没有找到 `{}` 在该语言整数范围内的上界",
                self.play.axes[axis].name
            )));
        }
        if is_too_large(with_marks) {
            return Err(Unfit::too_large(words!(
                "the score may exceed the language's integers",
                "分数可能超出该语言的整数范围"
            )));
        }
        scope.facts.learn_answers(Question::Score, self.values());
        scope.facts.learn_answers(Question::Plies, Interval::new(-1, End::At(u32::MAX.into())));
        match self.method.walk {
            Walk::Recursion => self.recursion(writer, scope),
            Walk::Sweep => self.sweep(writer, scope),
            Walk::Stack => self.stack(writer, scope),
            Walk::Retrograde => self.retrograde(writer, scope),
        }
    }

    fn about(&self) -> &'static str {
        match self.quantity {
            Quantity::Sign => "For the player to move: 1 is a win, 0 a draw, -1 a loss.",
            Quantity::Score => "The final lead of the player to move.",
            Quantity::Grundy => "The Grundy value.",
        }
    }
}

/// One coordinate by itself, or the tuple of several.
fn packed(kinds: &[Type], mut coordinates: Vec<Expr>) -> Expr {
    if coordinates.len() == 1 { coordinates.remove(0) } else { Expr::Make(Type::Tuple(kinds.to_vec()), coordinates) }
}

fn unpacked(position: Var, width: usize) -> Vec<Expr> {
    if width == 1 { vec![position.into()] } else { (0..width).map(|axis| position.field(axis)).collect() }
}
