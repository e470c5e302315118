//! Why all play ends: an order in which every move leads backwards, or a potential that every move lowers.

use whowins_analysis::{Facts, Measure, Moves, Order};
use whowins_rules::{Clause, CmpOp, Data, Fold, Function, Num, Pattern, Type};

use super::play::{Play, variable};
use super::reach::{Arrival, Reach};
use crate::terms::{DROP, PUT, arguments_of, fold, length, member, minus, plus, settled};

/// For a loop that is only reasoned about.
const UNUSED_SLOT: usize = usize::MAX;

/// The order, and the most moves in a line.
pub(super) fn descent(reach: &Reach<'_>, play: &Play) -> (Option<Order>, Option<f64>) {
    let arrivals = reach.arrivals();
    let by_lengths = Steps { play, arrivals: arrivals.clone(), weighs_heaps: false };
    let depth = by_lengths.depth(reach).or_else(|| Steps { play, arrivals, weighs_heaps: true }.depth(reach));
    let depth = depth.into_iter().chain(play.depth).reduce(f64::min);
    (Order::find(by_lengths, play.axes.len(), &[]), depth)
}

/// A member, without the `put`s that `facts` show to be elsewhere.
fn member_at(facts: Option<&Facts>, list: &Data, place: Num) -> Num {
    match arguments_of(list, PUT) {
        Some([before, other, _])
            if facts.is_some_and(|facts| facts.proves(&other.clone().into_num(), CmpOp::Ne, &place)) =>
        {
            member_at(facts, before, place)
        }
        _ => member(list, place, Type::Number).into_num(),
    }
}

/// The sum of a list of numbers, in terms of that of the list which it is made from.
pub(super) fn total(facts: Option<&Facts>, list: &Data) -> Num {
    let at = |list: &Data, place: Num| member_at(facts, list, place);
    let sum = |list: &Data| total(facts, list);
    let as_it_is = || {
        fold(Fold::Sum, Num::Local(UNUSED_SLOT), vec![Clause::Each(Pattern::Slot(UNUSED_SLOT), list.clone())])
            .into_num()
    };
    let Data::Call(call) = list else { return as_it_is() };
    let number = |index: usize| call.arguments[index].clone().into_num();
    match (call.function, &call.arguments[..]) {
        (Function::List, members) => members.iter().fold(0.into(), |all, one| plus(&all, one.clone().into_num())),
        (Function::Sorted | Function::Reversed, [whole]) => sum(whole),
        (Function::Concat, [a, b]) => plus(&sum(a), sum(b)),
        (DROP, [whole, _]) => minus(&sum(whole), at(whole, number(1))),
        (PUT, [whole, ..]) => plus(&minus(&sum(whole), at(whole, number(1))), number(2)),
        _ => as_it_is(),
    }
}

/// The moves, as an order sees them.
struct Steps<'a> {
    play: &'a Play,
    arrivals: Vec<Arrival>,
    /// Whether a list of numbers counts by its length and its sum together, and not by its length alone.
    weighs_heaps: bool,
}

impl Steps<'_> {
    /// Where `arrival` comes to, or else at the position itself.
    fn measure(&self, measure: Measure, arrival: Option<&Arrival>) -> Num {
        let index = measure.axis().unwrap_or_default();
        let axis = &self.play.axes[index];
        let value = arrival.map_or(variable(index, &axis.kind), |arrival| arrival.position[index].clone().into());
        let size = match axis.kind.member() {
            _ if axis.is_number() => value.into_num(),
            Some(Type::Number) if self.weighs_heaps && !matches!(axis.kind, Type::Tuple(_)) => {
                plus(&length(&value), total(arrival.map(|arrival| &arrival.facts), &value))
            }
            _ => length(&value),
        };
        let size = arrival.map_or(size.clone(), |arrival| settled(&arrival.facts, &size));
        if let Measure::Down(_) = measure { minus(&0.into(), size) } else { size }
    }

    fn change(&self, measure: Measure, arrival: &Arrival) -> Num {
        minus(&self.measure(measure, Some(arrival)), self.measure(measure, None))
    }

    /// The potential is the sum of all the measures that no move raises.
    fn depth(&self, reach: &Reach<'_>) -> Option<f64> {
        let unraised =
            |axis: usize| [Measure::Up(axis), Measure::Down(axis)].into_iter().find(|&own| self.never_raise(own));
        let changes = |own: &Measure| self.arrivals.iter().any(|arrival| self.change(*own, arrival) != 0.into());
        let falling = Vec::from_iter((0..self.play.axes.len()).filter_map(unraised).filter(changes));
        let sum = |term: &dyn Fn(Measure) -> Num| falling.iter().fold(Num::from(0), |sum, &own| plus(&sum, term(own)));
        let falls =
            |arrival: &Arrival| arrival.facts.proves(&sum(&|own| self.change(own, arrival)), CmpOp::Lt, &0.into());
        self.arrivals.iter().all(falls).then_some(())?;
        Some(reach.anywhere().range(&sum(&|own| self.measure(own, None))).size()).filter(|depth| depth.is_finite())
    }
}

impl Moves for Steps<'_> {
    fn never_raise(&self, measure: Measure) -> bool {
        self.arrivals.iter().all(|arrival| arrival.facts.proves(&self.change(measure, arrival), CmpOp::Le, &0.into()))
    }

    fn keep_level(&mut self, measure: Measure) {
        let mut level = Vec::new();
        for arrival in &self.arrivals {
            let (change, mut kept) = (self.change(measure, arrival), arrival.clone());
            kept.facts.compare(&change, CmpOp::Eq, &0.into());
            if !arrival.facts.proves(&change, CmpOp::Lt, &0.into()) && !kept.facts.is_impossible() {
                level.push(kept);
            }
        }
        self.arrivals = level;
    }

    fn is_empty(&self) -> bool {
        self.arrivals.is_empty()
    }
}
