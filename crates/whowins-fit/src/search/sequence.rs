//! A short formula for a function of one natural number and the params.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Stop};

use super::column::{Column, fingerprint};
use super::function::Function;
use super::map::{Map, Spot};
use super::op::{Op, UNDEFINED};

const FEWEST_POINTS: usize = 12;
/// How many expressions are tried, and how many leaves and operations one may have.
const MOST_EXPRESSIONS: usize = 12_000;
const GREATEST_SIZE: usize = 7;
/// How many of the least numbers an expression may miss.
const MOST_EXCEPTIONS: i64 = 3;
const LONGEST_PERIOD: usize = 40;

/// Values of a function. `numbers` has the params at each point.
pub(super) struct Points {
    pub sizes: Vec<i64>,
    pub values: Vec<i64>,
    pub numbers: Vec<Column>,
}

struct Expression {
    map: Map,
    values: Vec<i64>,
}

/// `None` too where the function is the number itself or a constant, which the grammar has anyway.
pub(super) fn fit(points: &Points, constants: &[i64], budget: &Budget) -> Result<Option<Map>, Stop> {
    let is_constant = points.values.windows(2).all(|pair| pair[0] == pair[1]);
    if points.sizes.len() < FEWEST_POINTS || is_constant || points.values == points.sizes {
        return Ok(None);
    }
    let _room = budget.reserve((MOST_EXPRESSIONS * (8 * points.sizes.len() + 200)) as u64)?;
    let expressions = points.expressions(constants, budget)?;
    let exact = points.cheapest(&expressions, |_| true);
    let with_exceptions = || {
        (1..=MOST_EXCEPTIONS)
            .find_map(|start| points.with_table(start, points.cheapest(&expressions, |size| size >= start)?))
    };
    let by_parity = |start: i64| {
        let [even, odd] =
            [0, 1].map(|parity| points.cheapest(&expressions, |size| size >= start && size % 2 == parity));
        points.with_table(start, Map::choice(Map::Member.op(Op::Mod, 2).op(Op::Eq, 0), even?, odd?))
    };
    Ok(exact.or_else(with_exceptions).or_else(|| (0..=1).find_map(by_parity)).or_else(|| points.periodic()))
}

impl Points {
    fn values_of(&self, map: &Map) -> Vec<i64> {
        let spot = |(row, &member)| Spot { member, index: 0, row, numbers: &self.numbers };
        self.sizes.iter().enumerate().map(|point| map.at(&spot(point))).collect()
    }

    /// Smallest first, and one for each column of values. It ends early with one that is right everywhere.
    fn expressions(&self, constants: &[i64], budget: &Budget) -> Result<Vec<Expression>, Stop> {
        let (mut all, mut seen) = (Vec::<Expression>::new(), FxHashSet::default());
        // By size, where those of the next size start.
        let mut ends = vec![0];
        let mut meter = budget.meter();
        let mut add = |all: &mut Vec<Expression>, map: Map, values: Vec<i64>| {
            meter.tick(values.len() as u64 / 2 + 20)?;
            let is_last = values == self.values || all.len() >= MOST_EXPRESSIONS;
            if !values.contains(&UNDEFINED) && seen.insert(fingerprint(&values)) {
                all.push(Expression { map, values });
            }
            Ok::<bool, Stop>(is_last)
        };
        let leaves = [Map::Member].into_iter().chain((0..self.numbers.len()).map(Map::Number));
        for leaf in leaves.chain([1, 2, 0, 3, 4].iter().chain(constants).map(|&constant| constant.into())) {
            add(&mut all, leaf.clone(), self.values_of(&leaf))?;
        }
        for size in 2..=GREATEST_SIZE {
            ends.push(all.len());
            let of_size = |size: usize| ends[size - 1]..ends[size];
            for (operand, function) in
                of_size(size - 1).filter(|_| size == 2 || size == 4).flat_map(|a| Function::ALL.map(|f| (a, f)))
            {
                let map = Map::Call(function, Arc::new(all[operand].map.clone()));
                let values = all[operand].values.iter().map(|&value| function.apply(value)).collect();
                if add(&mut all, map, values)? {
                    return Ok(all);
                }
            }
            let operands = (1..size - 1)
                .rev()
                .flat_map(|left| of_size(left).flat_map(move |a| of_size(size - 1 - left).map(move |b| (a, b))));
            for (a, b) in operands {
                for op in [Op::Add, Op::Sub, Op::Mod, Op::Div, Op::Mul, Op::Min, Op::Max, Op::Xor] {
                    let values = all[a].values.iter().zip(&all[b].values).map(|(&a, &b)| op.apply(a, b)).collect();
                    let map = all[a].map.op(op, all[b].map.clone());
                    if add(&mut all, map, values)? {
                        return Ok(all);
                    }
                }
            }
        }
        Ok(all)
    }

    /// The first that is right at the sizes that are `wanted`.
    fn cheapest(&self, expressions: &[Expression], wanted: impl Fn(i64) -> bool) -> Option<Map> {
        let is_right = |expression: &&Expression| {
            (0..self.sizes.len())
                .all(|point| expression.values[point] == self.values[point] || !wanted(self.sizes[point]))
        };
        expressions.iter().find(is_right).map(|expression| expression.map.clone())
    }

    /// The value at `size`, if no param changes it. Where no start has that size, any value will do.
    fn value_at(&self, size: i64) -> Option<i64> {
        let mut values = self.sizes.iter().zip(&self.values).filter(|(own, _)| **own == size).map(|(_, &value)| value);
        let first = values.next().unwrap_or(0);
        values.all(|value| value == first).then_some(first)
    }

    /// The listed values below `start`, and `rest` from there.
    fn with_table(&self, start: i64, rest: Map) -> Option<Map> {
        let table = (0..start).map(|size| self.value_at(size)).collect::<Option<Vec<i64>>>()?;
        let early = match table[..] {
            [] => return Some(rest),
            [first, ..] if table.iter().all(|&value| value == first) => first.into(),
            _ if table.iter().copied().eq(0..start) => Map::Member,
            _ => Map::Table(table.into(), Arc::new(Map::Member)),
        };
        let is_early = if start == 1 { Map::Member.op(Op::Eq, 0) } else { Map::Member.op(Op::Lt, start) };
        Some(Map::choice(is_early, early, rest))
    }

    /// Values that come to repeat, or to grow by the same amount in each period.
    fn periodic(&self) -> Option<Map> {
        let values: Vec<i64> =
            (0..=*self.sizes.iter().max()?).map(|size| self.value_at(size)).collect::<Option<_>>()?;
        (1..=LONGEST_PERIOD.min(values.len() / 4)).find_map(|period| {
            let rise = |size: usize| values[size + period] - values[size];
            let last = values.len() - period - 1;
            let start = (0..last).rev().find(|&size| rise(size) != rise(last)).map_or(0, |size| size + 1);
            if values.len() < start + (3 * period).max(start + FEWEST_POINTS) {
                return None;
            }
            let at_remainder = |remainder: usize| {
                let size = start + (remainder + period - start % period) % period;
                values[size] - rise(last) * (size / period) as i64
            };
            let (x, modulus) = (Map::Member, period as i64);
            let table = Map::Table((0..period).map(at_remainder).collect(), Arc::new(x.op(Op::Mod, modulus)));
            let grown = match rise(last) {
                0 => table,
                rise => x.op(Op::Div, modulus).op(Op::Mul, rise).op(Op::Add, table),
            };
            self.with_table(start as i64, grown)
        })
    }
}
