//! Many values of a loop at once: a range of numbers, or a range for each member of a `product`.

use whowins_rules::{Datum, Int, IntSet};

use super::domain::Domain;
use crate::estimate::{Rope, Span, Vague};

/// No product of more choices is halved.
const MOST_RANGES: usize = 64;

#[derive(Clone)]
pub(super) struct Block(Vec<(i128, i128)>);

fn ends((low, high): &(Int, Int)) -> Option<(i128, i128)> {
    low.to_i128().zip(high.to_i128())
}

impl Block {
    /// Blocks that make up `domain`.
    pub fn all_of(domain: &Domain) -> Option<Vec<Block>> {
        let range = |choice: &Domain| match choice {
            Domain::Numbers(set) if let [run] = set.runs() => ends(run),
            _ => None,
        };
        match domain {
            Domain::Numbers(set) => set.runs().iter().map(|run| Some(Block(vec![ends(run)?]))).collect(),
            Domain::Product(each) if each.len() <= MOST_RANGES => {
                Some(vec![Block(each.iter().map(range).collect::<Option<_>>()?)])
            }
            _ => None,
        }
    }

    /// What the loop's variable is within it.
    pub fn value(&self, domain: &Domain) -> Vague {
        match (domain, &self.0[..]) {
            (Domain::Numbers(_), &[(low, high)]) => Vague::Number(Span::linear(low, high)),
            (_, each) => {
                Vague::List(Rope::of(each.iter().map(|&(low, high)| Vague::Number(Span::new(low, high))).collect()))
            }
        }
    }

    /// Its lower and its upper part, cut at the highest bit that is still open; `None` where it is one value.
    pub fn halves(&self) -> Option<[Block; 2]> {
        let open_bit = |&(low, high): &(i128, i128)| ((low ^ high) as u128).checked_ilog2();
        let (bit, range) = self.0.iter().enumerate().filter_map(|(range, own)| Some((open_bit(own)?, range))).max()?;
        let (low, high) = self.0[range];
        let middle = high >> bit << bit;
        let mut halves = [self.clone(), self.clone()];
        (halves[0].0[range], halves[1].0[range]) = ((low, middle - 1), (middle, high));
        Some(halves)
    }
}

/// The values of a loop that have not been ruled out.
pub(super) struct Narrowed {
    /// Some that were followed to the end.
    pub likely: Vec<Datum>,
    /// All of them, where that can be told.
    pub all: Option<Domain>,
}

impl Narrowed {
    /// `points` are single values of `domain`, and `open` has not been looked at.
    pub fn of(domain: &Domain, points: Vec<Block>, open: Vec<Block>) -> Narrowed {
        let numbers = |point: &Block| point.0.iter().map(|&(number, _)| Int::from(number).into()).collect();
        if let Domain::Numbers(_) = domain {
            let runs = points.iter().chain(&open).flat_map(|block| &block.0);
            let all = IntSet::from_runs(runs.map(|&(low, high)| (low.into(), high.into())).collect());
            let likely = points.iter().flat_map(numbers).collect();
            return Narrowed { likely, all: Some(Domain::Numbers(all)) };
        }
        let likely: Vec<Datum> = points.iter().map(numbers).map(|numbers: Vec<_>| Datum::list(numbers)).collect();
        Narrowed { all: open.is_empty().then(|| Domain::Listed(likely.clone())), likely }
    }
}
