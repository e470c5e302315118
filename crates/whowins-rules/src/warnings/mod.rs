//! Three legal slips: a move that changes nothing, an overshoot that is dropped, and rules without a move.
//!
//! They are looked for by a short breadth-first search from sample starts within the limits, with the rules as they are
//! written. So a slip in a rare position may be missed, and no answer depends on any of this.

mod overshoot;
mod samples;

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_words::words;

use crate::{
    BinOp, Calculator, Diagnostic, Error, Evaluator, Instance, Int, MoveRule, Node, Num, Position, Setup, Span, Sum,
};
use overshoot::{Dropped, Endings};
use samples::{Sample, samples};

/// The steps for working out the params, for the whole search, and for one position.
const STEPS: u64 = 1_000_000;
const STEPS_A_POSITION: u64 = 4000;
/// How many positions are looked at from the sure starts, and from the doubtful ones.
const POSITIONS: usize = 200;
/// How many targets are looked at from one position.
const TARGETS: usize = 24;

/// The slips in a game's text, and those that a short search finds. The search ends with `budget`.
pub fn warnings(setup: &Setup, budget: &Budget) -> Vec<Diagnostic> {
    let mut warnings = setup.game.slips.clone();
    if let Ok(instance) = setup.instance(&budget.with_steps(STEPS))
        && instance.is_on_numbers()
    {
        let found = Search::run(&instance, budget.with_steps(STEPS));
        warnings.extend(found.into_iter().map(|warning| warning.within(&setup.game.source)));
    }
    warnings
}

/// What the rules offer from a position, legal or not.
struct Offer {
    rule: Span,
    /// Whether the rule multiplies or divides, which leaves an empty heap as it is.
    scales: bool,
    left: Sum,
}

/// An overshoot that is a slip if its ending is never met in range, as with `lose if n < 0`.
struct Suspect {
    ending: Span,
    warning: Diagnostic,
}

struct Search<'a> {
    instance: &'a Instance,
    budget: Budget,
    evaluator: Evaluator,
    endings: Endings<'a>,
    waiting: VecDeque<Vec<Int>>,
    seen: BTreeSet<Vec<Int>>,
    /// Whether play began at starts that the rules may never be meant for.
    is_doubtful: bool,
    /// Whether a move was seen, or a position could not be looked at in full.
    may_move: bool,
    endings_met: Vec<Span>,
    stays: Option<Diagnostic>,
    overshoots: Option<Diagnostic>,
    suspects: Vec<Suspect>,
}

impl Search<'_> {
    fn run(instance: &Instance, budget: Budget) -> Vec<Diagnostic> {
        let calculator = || Calculator::new(instance.params(), &budget);
        let (doubtful, sure) =
            samples(instance, &mut calculator()).into_iter().partition(|sample| sample.has_doubtful_zero);
        let mut search = Search {
            instance,
            evaluator: Evaluator::literal(instance, &budget),
            endings: Endings::new(instance, calculator()),
            budget,
            waiting: VecDeque::new(),
            seen: BTreeSet::new(),
            is_doubtful: false,
            may_move: false,
            endings_met: Vec::new(),
            stays: None,
            overshoots: None,
            suspects: Vec::new(),
        };
        search.play_from(sure);
        search.is_doubtful = true;
        search.play_from(doubtful);
        let idle = search.idle();
        let unmet = search.suspects.into_iter().find(|suspect| !search.endings_met.contains(&suspect.ending));
        let overshoots = search.overshoots.or(unmet.map(|suspect| suspect.warning));
        [search.stays, overshoots, idle].into_iter().flatten().collect()
    }

    fn play_from(&mut self, samples: Vec<Sample>) {
        self.waiting.clear();
        self.evaluator.set_budget(&self.budget);
        for sample in samples {
            if let Ok(Some(start)) = self.evaluator.try_start(&sample.inputs) {
                self.wait_for(&start);
            }
        }
        let most = self.seen.len() + POSITIONS;
        while let Some(position) = self.waiting.pop_front()
            && self.seen.len() < most
        {
            if self.seen.insert(position.clone()) {
                self.evaluator.set_budget(&self.budget.with_steps(STEPS_A_POSITION));
                self.may_move |= self.budget.check().is_err() || self.inspect(Position::new(&position)).is_err();
            }
        }
    }

    fn wait_for(&mut self, sum: &Sum) {
        self.waiting.extend(sum.parts().take(TARGETS).map(|(position, _)| position.numbers().to_vec()));
    }

    fn inspect(&mut self, position: Position<'_>) -> Result<(), Error> {
        if self.evaluator.ending(position)?.is_some() {
            self.endings_met.extend(self.endings.met_at(position.numbers()).map(|ending| ending.span));
            return Ok(());
        }
        let mut offers = Vec::new();
        let listed = self.evaluator.each_target(position, &mut |rule, left, _, _| {
            offers.push(Offer { rule: rule.span, scales: self.is_doubtful && scales(rule), left: left.clone() });
            Ok(if offers.len() < TARGETS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        });
        self.may_move |= offers.len() == TARGETS;
        let is_legal = |offer: &Offer| offer.left.parts().all(|(part, _)| self.instance.is_legal(part));
        let (moves, dropped): (Vec<Offer>, Vec<Offer>) = offers.into_iter().partition(is_legal);
        for offer in &moves {
            self.note_move(position, offer);
        }
        let legal: Vec<Vec<Int>> =
            moves.iter().filter_map(|offer| Some(offer.left.single()?.numbers().to_vec())).collect();
        for offer in &dropped {
            if let Some(target) = offer.left.single() {
                let dropped = Dropped { from: position.numbers(), target: target.numbers(), legal: &legal };
                self.note_dropped(offer.rule, &dropped);
            }
        }
        listed
    }

    fn note_move(&mut self, position: Position<'_>, offer: &Offer) {
        self.may_move = true;
        self.wait_for(&offer.left);
        let stays = offer.left.parts().any(|(part, _)| part == position);
        if stays && !offer.scales && self.stays.is_none() {
            let message = words!(
                "the position {} can move to itself",
                "局面 {} 可以走到它自己",
                self.instance.game().describe(position)
            );
            let hint = words!(
                "such a move is a pass, so play need not end; is there a 0 among the takes?",
                "这相当于停一手，对局可能永不结束；可取的个数里是不是有 0？"
            );
            self.stays = Some(Diagnostic::at(offer.rule, message).hint(hint));
        }
    }

    fn note_dropped(&mut self, rule: Span, dropped: &Dropped<'_>) {
        if self.overshoots.is_some() {
            return;
        }
        let Some(ending) = self.endings.meant_by(dropped) else { return };
        let [target, from] =
            [dropped.target, dropped.from].map(|position| self.instance.game().describe(Position::new(position)));
        let message = words!(
            "the target {target} meets an ending, but it is out of range, so it is not a move from {from}",
            "{target} 满足终局条件，但超出了范围，所以不能从 {from} 走到那里"
        );
        let hint = words!(
            "to allow overshooting, clamp the target, as in `max(n - k, 0)`, or widen the range",
            "要允许走过头，请截断结果，如 `max(n - k, 0)`，或者放宽范围"
        );
        let warning = Diagnostic::at(rule, message).hint(hint);
        if self.endings.holds_when_clamped(ending, dropped.target) {
            self.overshoots = Some(warning);
        } else if self.suspects.iter().all(|suspect| suspect.ending != ending.span) {
            self.suspects.push(Suspect { ending: ending.span, warning });
        }
    }

    fn idle(&self) -> Option<Diagnostic> {
        let rules = &self.instance.game().rules;
        let Some(rule) = rules.moves.first() else {
            let warning = Diagnostic::at(rules.start_span, words!("no position has a move", "任何局面都没有走法"));
            return (!self.may_move)
                .then(|| warning.hint(words!("add a line such as `move n - 1`", "请加上一行，如 `move n - 1`")));
        };
        let message = words!(
            "no position has a move, among the {} that were tried",
            "试过的 {} 个局面都没有走法",
            self.seen.len()
        );
        let hint = words!(
            "check the conditions and ranges: `5..1` is empty, and a target that is negative or out of range is no move",
            "请检查条件和范围：`5..1` 是空的；走到负数或超出范围都不算走法"
        );
        (!self.may_move && !self.seen.is_empty()).then(|| Diagnostic::at(rule.span, message).hint(hint))
    }
}

fn scales(rule: &MoveRule) -> bool {
    use BinOp::{Div, Mul, Shl, Shr};
    let scales_heap = |node| matches!(node, Node::Num(Num::Binary(Mul | Div | Shl | Shr, ..))) && node.uses_variables();
    rule.parts
        .iter()
        .flat_map(|part| &part.target)
        .any(|coordinate| Node::Num(coordinate).walk().take(100).any(scales_heap))
}
