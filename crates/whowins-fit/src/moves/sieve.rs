//! Rules out moves without making them: one in a long list at little cost, and whole ranges by halving them.

use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{BinOp, Clause, CmpOp, Data, Datum, Function, Int, MoveRule, Node, Num, Pattern, Position, Type};

use super::Quest;
use super::block::{Block, Narrowed};
use super::domain::Domain;
use crate::estimate::{Doubt, Estimate, Estimator, Rope, Span, Vague, known};
use crate::rule::{Place, Trees};
use crate::{Quantity, input_kinds};

/// Halving stops once it has more single moves than this, and than are wanted.
const FEW_POINTS: usize = 4;
/// It stops sooner where estimates take more steps than this, since a guess may then be quicker.
const STEPS_AN_ESTIMATE: u64 = 2_000;

/// What an estimate says of some moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sifted {
    /// One may meet the goal.
    Open,
    /// Each is not legal, or misses the goal.
    Barren,
    /// Each is legal, and misses the goal.
    Missed,
}

/// How the inputs of an option are made from the target of its move.
enum Layout {
    /// They are these state variables.
    Variables(Vec<usize>),
    /// The only input is this list of all the parts, in which one changes.
    Parts(Rope),
}

pub(super) struct Sieve<'a> {
    quest: &'a Quest<'a>,
    layout: Layout,
    /// For the rules of the game, at the part that is moved in.
    moves: Estimator<'a>,
    formula: Estimator<'a>,
    /// The index of that part.
    part: Option<usize>,
    /// Whether it has ruled out a legal move.
    pub has_judged: bool,
    budget: Budget,
    _room: Reservation,
}

fn as_variable(value: &Datum) -> Vague {
    if let Datum::List(members) = value { Vague::List(Rope::whole(members.clone())) } else { Vague::of(value) }
}

impl Layout {
    /// `None` unless every legal option is sure to be the start of some inputs. `inputs` are those of the position.
    fn of(quest: &Quest<'_>, inputs: &[Datum]) -> Option<Layout> {
        let game = quest.referee.instance.game();
        let is_flat = |kind: &Type| *kind == Type::Number || kind.member() == Some(Type::Number);
        let kinds = input_kinds(game);
        if game.has_turn || !game.state.iter().all(|variable| is_flat(&variable.kind)) {
            return None;
        }
        if let (Some(Place::Parts { variable: None }), [Datum::List(parts)]) = (Place::of(game, 0), inputs) {
            let is_in_order = !kinds[0].has_bags() && parts.len() == quest.sum.parts().len();
            return (is_in_order && is_flat(&kinds[0])).then(|| Layout::Parts(Rope::whole(parts.clone())));
        }
        let variable = |input: usize| match Place::of(game, input)? {
            Place::Variable { variable, .. } if game.state[variable].kind.has_bags() || !kinds[input].has_bags() => {
                Some(variable)
            }
            _ => None,
        };
        let is_whole_state =
            game.rules.starts_single() && quest.sum.single().is_some() && kinds.len() == game.state.len();
        (0..kinds.len()).map(variable).collect::<Option<_>>().filter(|_| is_whole_state).map(Layout::Variables)
    }
}

/// The slot of the last loop of `rule`, if halving its range can tell anything. A place in a list must be exact.
pub(super) fn halvable_loop(rule: &MoveRule) -> Option<usize> {
    let last = rule.clauses.iter().rfind(|clause| !matches!(clause, Clause::If(_)))?;
    let (Clause::For(slot, _) | Clause::Each(Pattern::Slot(slot), _)) = *last else { return None };
    let mut places = rule.nodes().flat_map(Node::walk).flat_map(|node| match node {
        Node::Data(Data::Call(call)) => match call.function {
            Function::Member(_) | Function::Put(_) | Function::Drop(_) => &call.arguments[1..2],
            Function::Slice(..) => &call.arguments[1..],
            _ => &[],
        },
        _ => &[],
    });
    let is_a_place = places.any(|place| Node::Data(place).walk().any(|node| node.local() == Some(slot)));
    (rule.single().is_some() && !is_a_place).then_some(slot)
}

impl<'a> Sieve<'a> {
    pub fn new(quest: &'a Quest<'a>, inputs: &[Datum], budget: &Budget) -> Result<Option<Sieve<'a>>, Stop> {
        let params = quest.referee.instance.params();
        let has_formula = quest.referee.rule.formula_nodes().next().is_some();
        let Some(layout) = Layout::of(quest, inputs).filter(|_| has_formula) else { return Ok(None) };
        let (moves, formula) = (Estimator::new(params, budget), Estimator::new(params, budget));
        let _room = budget.reserve(8 * quest.sum.bytes())?;
        Ok(Some(Sieve { quest, layout, moves, formula, part: None, has_judged: false, budget: budget.clone(), _room }))
    }

    /// From now on moves are made in the part of that index.
    pub fn stand_at(&mut self, part: usize, position: Position<'_>) {
        if self.part.replace(part) != Some(part) {
            self.moves.at(self.quest.referee.instance.game().values(position).iter().map(as_variable).collect());
        }
    }

    /// Whether the move by `rule` whose loops have `chosen` is sure not to meet the goal.
    pub fn rules_out(&mut self, rule: &'a MoveRule, chosen: &[Datum]) -> Result<bool, Stop> {
        let sifted = self.choose(rule, chosen).and_then(|()| self.sift(rule, &[]));
        self.is_ruled_out(sifted)
    }

    /// What is left of `domain` after up to `effort` estimates. It is that of the last loop, which `clauses` begin with.
    pub fn narrowed(
        &mut self,
        rule: &'a MoveRule,
        chosen: &[Datum],
        clauses: &'a [Clause],
        domain: &Domain,
        effort: u64,
    ) -> Result<Option<Narrowed>, Stop> {
        let (Some(mut open), Ok(()), [last, guards @ ..]) = (Block::all_of(domain), self.choose(rule, chosen), clauses)
        else {
            return Ok(None);
        };
        let mut points = Vec::new();
        let enough = self.budget.steps_spent().saturating_add(effort.saturating_mul(STEPS_AN_ESTIMATE));
        for _ in 0..effort {
            let Some(block) = open.pop_if(|_| self.budget.steps_spent() < enough) else { break };
            let value = block.value(domain);
            last.slots().into_iter().for_each(|slot| self.moves.bind(slot, value.clone()));
            let sifted = self.sift(rule, guards);
            if !self.is_ruled_out(sifted)? {
                match block.halves() {
                    Some(halves) => open.extend(halves),
                    None => points.push(block),
                }
            }
            if points.len() > self.quest.limit.max(FEW_POINTS) {
                break;
            }
        }
        Ok(Some(Narrowed::of(domain, points, open)))
    }

    fn is_ruled_out(&mut self, sifted: Estimate<Sifted>) -> Result<bool, Stop> {
        let sifted = match sifted {
            Err(Doubt::Stop(stop)) => return Err(stop),
            other => other.unwrap_or(Sifted::Open),
        };
        self.has_judged |= sifted == Sifted::Missed;
        Ok(sifted != Sifted::Open)
    }

    fn choose(&mut self, rule: &MoveRule, chosen: &[Datum]) -> Estimate<()> {
        let loops = rule.clauses.iter().filter(|clause| !matches!(clause, Clause::If(_)));
        for (clause, value) in loops.zip(chosen.iter().map(Vague::of)) {
            match clause {
                Clause::Each(pattern, _) => self.moves.bind_pattern(pattern, value)?,
                Clause::For(slot, _) => self.moves.bind(*slot, value),
                Clause::If(_) => {}
            }
        }
        Ok(())
    }

    fn sift(&mut self, rule: &'a MoveRule, guards: &'a [Clause]) -> Estimate<Sifted> {
        let mut is_legal = Some(true);
        for guard in guards {
            let Clause::If(test) = guard else { return Err(Doubt::Unknown) };
            is_legal = both(is_legal, self.moves.cond(test)?);
            if is_legal == Some(false) {
                return Ok(Sifted::Barren);
            }
        }
        let mut state = Vec::new();
        for (variable, coordinate) in known(rule.single())?.iter().enumerate() {
            let (value, is_within) = self.coordinate(variable, coordinate)?;
            is_legal = both(is_legal, is_within);
            state.push(value);
        }
        if is_legal == Some(false) {
            return Ok(Sifted::Barren);
        }
        let (op, wanted) = (self.quest.goal.0, known(self.quest.goal.1.to_i128())?);
        Ok(match (self.worth(rule, state)?.compare(op, wanted.into()), is_legal) {
            (Some(false), Some(_)) => Sifted::Missed,
            (Some(false), None) => Sifted::Barren,
            _ => Sifted::Open,
        })
    }

    /// The new value of a state variable, and whether that is within its range.
    fn coordinate(&mut self, variable: usize, coordinate: &'a Num) -> Estimate<(Vague, Option<bool>)> {
        let instance = self.quest.referee.instance;
        let value = match coordinate {
            Num::Of(data) => self.moves.data(data)?,
            number => Vague::Number(self.moves.num(number)?),
        };
        let bounds = &instance.bounds()[variable];
        let end = |bound: &Int| {
            Span::from(bound.to_i128().unwrap_or(if bound.is_negative() { i128::MIN } else { i128::MAX }))
        };
        let is_within = |number: Span| {
            let is_below = bounds.high.as_ref().map_or(Some(true), |high| number.compare(CmpOp::Le, end(high)));
            both(number.compare(CmpOp::Ge, end(&bounds.low)), is_below)
        };
        let (numbers, is_checked) = match &value {
            // What it has kept may come from another variable, with another range.
            Vague::List(rope) => (rope.new_members().collect(), instance.bounds().iter().all(|other| other == bounds)),
            Vague::Exact(Datum::List(members)) => (members.iter().map(Vague::of).collect(), true),
            other => (vec![other.clone()], true),
        };
        let mut are_within = is_checked.then_some(true);
        for number in numbers {
            are_within = both(are_within, is_within(known(number.span())?));
        }
        let kind = &instance.game().state[variable].kind;
        let arranged = match value {
            _ if !kind.has_bags() => value,
            Vague::List(rope) if let Some(sorted) = rope.sorted() => Vague::List(sorted),
            _ => Vague::Exact(kind.arranged(self.moves.exact(&value)?)),
        };
        Ok((arranged, are_within))
    }

    /// That of a move by `rule` to `state`; see [`Goal`](super::Goal).
    fn worth(&mut self, rule: &'a MoveRule, state: Vec<Vague>) -> Estimate<Span> {
        let prepared = self.quest.referee.rule;
        self.formula.at(match &self.layout {
            Layout::Variables(variables) => variables.iter().map(|&variable| state[variable].clone()).collect(),
            Layout::Parts(parts) => {
                vec![Vague::List(known(self.part.and_then(|at| parts.spliced(at..at + 1, state)))?)]
            }
        });
        for premise in &prepared.given {
            known(self.formula.cond(premise)?.filter(|&holds| holds))?;
        }
        let value = match &prepared.trees {
            Trees::Outcome { lose, draw } => match (self.formula.cond(lose)?, draw) {
                (Some(true), _) => Span::from(-1),
                (lose, draw) => {
                    let is_draw = draw.as_ref().map_or(Ok(Some(false)), |draw| self.formula.cond(draw))?;
                    let otherwise = Span::of_truth(is_draw.map(|is_draw| !is_draw));
                    if lose.is_some() { otherwise } else { otherwise.or((-1).into()) }
                }
            },
            Trees::Grundy(value) | Trees::Score(value) => self.formula.num(value)?,
            Trees::Automaton(..) => return Err(Doubt::Unknown),
        };
        let gain = rule.gains.as_ref().map_or(Ok(0.into()), |gains| self.moves.num(gains))?;
        let again = known(rule.again.as_ref().map_or(Ok(Some(false)), |again| self.moves.cond(again))?)?;
        known(gain.op(if again || prepared.quantity() == Quantity::Grundy { BinOp::Add } else { BinOp::Sub }, value))
    }
}

/// `and`, where `None` is either.
fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}
