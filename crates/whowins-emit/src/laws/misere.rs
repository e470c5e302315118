//! Misère sums, by the rule of misère Nim or by a multiplication table.

use whowins_analysis::start_cuboid;
use whowins_budget::Budget;
use whowins_prove::Period;
use whowins_prove::laws::misere::{
    Algebra, GenusFormulas, MisereLaw, MisereSearch, Quotient, Reach, Table, genus_formulas,
};
use whowins_rules::{BinOp, CmpOp, Family, Int, Num, Position, Sum};
use whowins_words::words;

use crate::code::{Block, Expr, Term, Var, choice, when};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Heading, Plan};
use crate::problem::Problem;
use crate::theorem::place_in;
use crate::value_list::{MOST_CONSTANTS, data, named_entry};
use crate::{Approach, Fit, Program, Unfit, program};

/// No more values fit into a program, however they are packed.
const MOST_CELLS: usize = 100_000;

/// The values that one coordinate has in a table.
enum Axis {
    Range { low: Int, count: usize },
    Repeating(Period),
}

impl Axis {
    fn count(&self) -> usize {
        match self {
            Axis::Range { count, .. } => *count,
            Axis::Repeating(period) => period.end(),
        }
    }
}

/// The parts that a table has, with the last coordinate varying fastest.
struct Grid(Vec<Axis>);

impl Grid {
    /// All that a start within the limits can have, with `heap` cut down to one period.
    fn new(problem: &Problem<'_>, heap: Option<(usize, Period)>) -> Fit<Grid> {
        let starts = start_cuboid(problem.game, &problem.rules, &problem.facts);
        let axis = |coordinate: usize| match heap {
            Some((heap, period)) if heap == coordinate => Some(Axis::Repeating(period)),
            _ => {
                let (low, high) = (starts[coordinate].low.finite()?, starts[coordinate].high.finite()?);
                Some(Axis::Range { low: low.clone(), count: (&(high - low) + 1).to_usize()? })
            }
        };
        let grid = (0..problem.instance.width()).map(axis).collect::<Option<_>>().map(Grid);
        grid.filter(|grid| (1..=MOST_CELLS).contains(&grid.cells()))
            .ok_or_else(|| Unfit::too_large(words!("the parts are too many to list", "部分太多，无法一一列出")))
    }

    fn cells(&self) -> usize {
        self.0.iter().fold(1, |cells, axis| cells.saturating_mul(axis.count()))
    }

    /// The part in each cell, where that is legal.
    fn parts<'a>(&'a self, problem: &'a Problem<'_>) -> impl Iterator<Item = Option<Sum>> {
        (0..self.cells()).map(|mut cell| {
            let mut numbers = Vec::new();
            for axis in self.0.iter().rev() {
                let step = Int::from(cell % axis.count());
                numbers.insert(0, if let Axis::Range { low, .. } = axis { low + &step } else { step });
                cell /= axis.count();
            }
            Some(Position::new(&numbers)).filter(|&part| problem.instance.is_legal(part)).map(Sum::of)
        })
    }

    /// The cell of `position`.
    fn cell(&self, position: &[Num]) -> Num {
        let cell = self.0.iter().zip(position).fold(Num::from(0), |cell, (axis, number)| {
            let step = match axis {
                Axis::Range { low, .. } => number.clone().op(BinOp::Sub, low.clone()),
                Axis::Repeating(period) => place_in(*period, number),
            };
            cell.op(BinOp::Mul, axis.count()).op(BinOp::Add, step)
        });
        cell.substitute(&|_| None)
    }
}

/// How the program knows the value of a part.
enum Values {
    Formulas(GenusFormulas),
    Genera { grid: Grid, nimbers: Vec<u64>, firm: Vec<u64> },
    Elements { grid: Grid, values: Vec<u64>, quotient: Quotient },
}

struct Sums<'a> {
    problem: &'a Problem<'a>,
    values: Values,
}

/// The program by a law that is found for just the parts within the limits.
pub(crate) fn within_limits(problem: &Problem<'_>, writer: Writer<'_>, budget: &Budget) -> Fit<Program> {
    let grid = Grid::new(problem, None)?;
    let search = Family::of(&problem.instance, budget)?.and_then(|family| MisereSearch::new(&family, budget));
    let mut search = search.ok_or_else(|| Unfit::because(words!("the game is not plain", "这不是普通游戏")))?;
    for part in grid.parts(problem).flatten() {
        search.expect(&part);
    }
    proved(problem, writer, &search.run(budget)?, budget)
}

pub(super) fn proved(problem: &Problem<'_>, writer: Writer<'_>, law: &MisereLaw, budget: &Budget) -> Fit<Program> {
    let period = match law.reach() {
        Reach::Table(_, Table::Repeating(repeating)) => Some((repeating.table.layout.heaps[0], repeating.table.period)),
        _ => None,
    };
    let (values, approach) = match genus_formulas(law, budget) {
        Some(formulas) => (Values::Formulas(formulas), Approach::Formula),
        None => {
            let approach = if period.is_some() { Approach::Period } else { Approach::Stored };
            (listed(problem, law, Grid::new(problem, period)?, budget)?, approach)
        }
    };
    let result = match &values {
        Values::Elements { quotient, .. } => {
            format!("the values of the parts are multiplied in the misere quotient, of order {}.", quotient.order())
        }
        _ => "as in misere Nim, a sum is lost when the xor of the Grundy values is 0, or 1 if no part is firm."
            .to_owned(),
    };
    let parts = if approach == Approach::Stored { "parts within the limits" } else { "parts of any size" };
    let evidence = format!("whowins proved this from the rules, for all sums of {parts}.");
    program::write(problem, writer, &mut Sums { problem, values }, Heading::new(approach, result, evidence))
}

fn listed(problem: &Problem<'_>, law: &MisereLaw, grid: Grid, budget: &Budget) -> Fit<Values> {
    let beyond =
        || Unfit::too_large(words!("it does not reach all parts within the limits", "它没有涵盖数据范围内的所有部分"));
    let parts = Vec::from_iter(grid.parts(problem).map(Option::unwrap_or_default));
    budget.spend(20 * parts.len() as u64)?;
    if let Reach::Table(algebra @ Algebra::Quotient(quotient), table) = law.reach() {
        if quotient.order().pow(2) > MOST_CONSTANTS {
            return Err(Unfit::too_large(words!(
                "a multiplication table of order {} is too long",
                "{} 阶的乘法表太长",
                quotient.order()
            )));
        }
        let values = parts.iter().map(|part| algebra.product(part, |part| table.at(part)).map(u64::from));
        return Ok(Values::Elements {
            grid,
            values: values.collect::<Option<_>>().ok_or_else(beyond)?,
            quotient: quotient.clone(),
        });
    }
    let (mut nimbers, mut firm) = (Vec::new(), Vec::new());
    for part in &parts {
        let genus = law.genus(problem.instance.params(), part, budget)?.ok_or_else(beyond)?;
        nimbers.push(genus.nimber.to_u64().ok_or_else(beyond)?);
        firm.push(u64::from(!genus.is_fickle));
    }
    Ok(Values::Genera { grid, nimbers, firm })
}

impl Sums<'_> {
    /// Adds to `body` what `add` writes for each part of the start, given its position and its copies unless it is one.
    fn each_part(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        body: &mut Block,
        mut add: impl FnMut(&mut Writer<'_>, &Scope, &[Num], Option<Expr>, &mut Block) -> Fit<()>,
    ) -> Fit<()> {
        for part in &self.problem.rules.start {
            let inner = scope.with_part(self.problem.game, part);
            match &part.copies {
                None => add(writer, &inner, &part.target, None, body)?,
                Some(_) if inner.facts.is_impossible() => {}
                Some(copies) => {
                    let (mut block, count) = (Vec::new(), writer.num(&inner, copies)?);
                    add(writer, &inner, &part.target, Some(count), &mut block)?;
                    body.push(when(writer.cond(scope, &copies.clone().compare(CmpOp::Gt, 0))?, block));
                }
            }
        }
        Ok(())
    }

    /// The Grundy value of a part, and whether it is firm.
    fn genus(&self, writer: &mut Writer<'_>, scope: &Scope, position: &[Num], block: &mut Block) -> Fit<(Expr, Expr)> {
        let given = |leaf: &Num| if let Num::Var(index) = leaf { position.get(*index).cloned() } else { None };
        match &self.values {
            Values::Formulas(GenusFormulas { nimber, fickle }) => Ok((
                writer.num(scope, &nimber.substitute(&given))?,
                writer.cond(scope, &fickle.substitute(&given))?.negated(),
            )),
            Values::Genera { grid, nimbers, firm } => {
                let cell = cell(writer, scope, grid, position, block)?;
                let nimber =
                    named_entry(writer, nimbers, "GRUNDY", "Grundy values under normal play.", cell.clone(), block)?;
                Ok((nimber, named_entry(writer, firm, "FIRM", "1 where the part is firm.", cell, block)?.equals(1)))
            }
            Values::Elements { .. } => Err(Unfit::because(words!("the game is not tame", "游戏不是驯服的"))),
        }
    }
}

fn cell(writer: &mut Writer<'_>, scope: &Scope, grid: &Grid, position: &[Num], block: &mut Block) -> Fit<Expr> {
    let cell = writer.num(scope, &grid.cell(position))?;
    Ok(writer.named("place", cell, block))
}

/// What multiplies `product` by so many `copies` of `value`, by repeated squaring.
fn times_power(
    writer: &mut Writer<'_>,
    product: Var,
    value: Expr,
    copies: Expr,
    times: impl Fn(Var, Expr) -> Expr,
) -> Block {
    let [power, left] = ["power", "copies"].map(|name| writer.code.int(name));
    let multiply = when((left % 2).equals(1), [product.set(times(product, power.into()))]);
    let round = [multiply, power.set(times(power, power.into())), left.set(left / 2)];
    vec![power.be(value), left.be(copies), left.above(0).repeat(64.0, round)]
}

impl Plan for Sums<'_> {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let mut body = Vec::new();
        let (before, answer) = self.sum(writer, scope, &mut body)?;
        block.extend([before, body].concat());
        Ok(answer)
    }

    fn sum(&mut self, writer: &mut Writer<'_>, scope: &Scope, body: &mut Block) -> Fit<(Block, Answer)> {
        let Values::Elements { grid, values, quotient } = &self.values else {
            let [total, firm] = ["nim_sum", "any_firm"].map(|name| writer.code.int(name));
            self.each_part(writer, scope, body, |writer, scope, position, copies, block| {
                let (nimber, is_firm) = self.genus(writer, scope, position, block)?;
                let counts = copies.map_or(true.into(), |copies| (copies % 2).equals(1));
                block.extend([total.set(total ^ choice(counts, nimber, 0)), firm.set(choice(is_firm, 1, firm))]);
                Ok(())
            })?;
            return Ok((vec![total.be(0), firm.be(0)], Answer::wins(total.differs(Expr::from(1) - firm))));
        };
        let order = quotient.order();
        let products = quotient.elements().flat_map(|a| quotient.elements().map(move |b| quotient.times(a, b)));
        let table =
            writer.code.global("TIMES", data(products), &format!("The product of a and b, at {order} * a + b."));
        let times = |a: Var, b: Expr| table.at(a * order + b);
        let product = writer.code.int("product");
        self.each_part(writer, scope, body, |writer, scope, position, copies, block| {
            let cell = cell(writer, scope, grid, position, block)?;
            let value =
                named_entry(writer, values, "VALUE", "The element for each part. 0 is the identity.", cell, block)?;
            block.extend(match copies {
                None => vec![product.set(times(product, value))],
                Some(copies) => times_power(writer, product, value, copies, times),
            });
            Ok(())
        })?;
        let losing = data(quotient.elements().map(|element| u8::from(quotient.is_losing(element))));
        let losing = writer.code.global("LOSING", losing, "1 where the player to move loses a sum with that product.");
        Ok((vec![product.be(0)], Answer::wins(losing.at(product).equals(0))))
    }
}
