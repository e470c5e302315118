//! Where a solver keeps an integer for each position: in an array over a box, or in a hash map.

use whowins_analysis::{Extent, Interval};
use whowins_rules::{BinOp, Int, Num};
use whowins_words::words;

use super::{Solver, packed};
use crate::code::{Block, Builtin, Cell, Expr, Stmt, Type, Var};
use crate::lower::{Scope, Writer};
use crate::terms::{minus, settled};
use crate::unfit::roughly;
use crate::{Fit, Language, Unfit};

/// No array is longer.
const MOST_CELLS: f64 = 1e9;
/// A longer array misses the cache when a search jumps about in it, which costs about so many simple operations.
const CACHED_CELLS: f64 = 1e6;
const CACHE_MISS: f64 = 12.0;

/// One side of a box.
#[derive(Clone)]
pub(super) struct Side {
    pub axis: usize,
    pub low: Int,
    /// Over params.
    pub high: Num,
    /// Where only the last few rows along it are kept: how many.
    pub rows: Option<u64>,
    /// The most values that it has.
    pub most: f64,
}

impl Side {
    pub fn size(&self) -> Num {
        self.rows.map_or(minus(&self.high, &self.low - 1), Num::from)
    }
}

enum Layout {
    /// Each side with the code for its size, the outermost first.
    Array(Cell, Vec<(Side, Expr)>),
    /// By these coordinates, of these types.
    Map(Vec<usize>, Vec<Type>),
}

pub(super) struct Store {
    var: Var,
    layout: Layout,
    /// What it has for a position until that is set.
    pub missing: Int,
    /// Works out the sizes.
    sizes: Block,
    /// When it is made.
    pub stage: usize,
    /// Estimates: how many positions are solved, and how many cells an array has.
    pub positions: f64,
    pub cells: f64,
}

fn cell_for(range: &Interval) -> Cell {
    [(7, Cell::Byte), (31, Cell::Half)]
        .into_iter()
        .find(|&(bits, _)| range.fits(bits))
        .map_or(Cell::Word, |(_, cell)| cell)
}

pub(super) fn cell_bytes(range: &Interval, language: Language) -> f64 {
    match (cell_for(range), language) {
        (Cell::Byte, Language::Python) => 8.0,
        (_, Language::Python) => 40.0,
        (cell, _) => [1.0, 4.0, 8.0][cell as usize],
    }
}

/// About the bytes of a value that is kept in a list or as a key.
pub(crate) fn value_bytes(extent: &Extent, language: Language) -> f64 {
    let is_boxed = matches!(language, Language::Java | Language::Python);
    match extent {
        Extent::Text(length, _) => 48.0 + length.mean,
        Extent::List(length, member) => 56.0 + length.mean * value_bytes(member, language),
        Extent::Tuple(members) => {
            members.iter().map(|member| value_bytes(member, language)).sum::<f64>() + if is_boxed { 56.0 } else { 0.0 }
        }
        _ if is_boxed && !extent.numbers().fits(7) => 32.0,
        _ => 8.0,
    }
}

impl Solver<'_> {
    pub(super) fn side(&self, axis: usize) -> Fit<Side> {
        let reach = if self.real.caps[axis].is_some() { self.reach } else { self.real };
        let range = reach.extents[axis].range();
        let (Some(low), Some(high)) = (range.low.finite(), range.high.finite()) else {
            return Err(Unfit::too_large(words!(
                "no bound on `{}` was found",
                "没有找到 `{}` 的上界",
                self.play.axes[axis].name
            )));
        };
        let capped = |cap: &Num| settled(&self.givens.facts, &cap.clone().op(BinOp::Min, high.clone()));
        let high = reach.caps[axis].as_ref().map_or(high.clone().into(), capped);
        Ok(Side { axis, low: low.clone(), high, rows: None, most: range.size() })
    }

    /// The most cells of a box. A promise such as `h * w <= 10**6` may bound it better than its sides do.
    pub(super) fn cells(&self, sides: &[Side]) -> f64 {
        let most = |side: &Side| side.rows.map_or(side.most, |rows| rows as f64);
        let (open, fixed): (Vec<&Side>, Vec<&Side>) = sides.iter().partition(|side| side.size().constant().is_none());
        let promised =
            if let [a, b] = open[..] { self.givens.greatest_product(&a.size(), &b.size()) } else { f64::INFINITY };
        promised.min(open.into_iter().map(most).product()) * fixed.into_iter().map(most).product::<f64>()
    }

    /// For integers in `range`, where the method keeps them. It starts with the one just above that range.
    pub(super) fn store(&self, writer: &mut Writer<'_>, scope: &Scope, name: &str, range: &Interval) -> Fit<Store> {
        let keys = Vec::from_iter((0..self.play.axes.len()).filter(|&axis| self.play.axes[axis].is_key));
        if !self.method.is_hashed {
            let sides = keys.into_iter().map(|axis| self.side(axis)).collect::<Fit<_>>()?;
            return self.array(writer, scope, name, range, sides);
        }
        let all_kinds = self.kinds()?;
        let kinds = Vec::from_iter(keys.iter().map(|&axis| all_kinds[axis].clone()));
        let var = writer.code.variable(name, Type::Map(Type::together(kinds.clone()).into()));
        let stage = self.stage(&[]);
        let positions = self.positions(writer, stage);
        let key = Extent::Tuple(keys.iter().map(|&axis| self.reach.extents[axis].clone()).collect());
        writer.code[var].bytes = positions * (48.0 + value_bytes(&key, writer.language));
        Ok(Store {
            var,
            layout: Layout::Map(keys, kinds),
            missing: above(range),
            sizes: Vec::new(),
            stage,
            positions,
            cells: 0.0,
        })
    }

    pub(super) fn array(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        name: &str,
        range: &Interval,
        sides: Vec<Side>,
    ) -> Fit<Store> {
        let cells = self.cells(&sides);
        if cells > MOST_CELLS {
            return Err(Unfit::too_large(words!("it would have {} entries", "它会有 {} 项", roughly(cells))));
        }
        let stage = self.stage(&Vec::from_iter(sides.iter().map(|side| side.high.clone())));
        let mut sizes = Vec::new();
        let mut sized = Vec::new();
        for side in sides {
            let size = writer.raised(scope, &side.size(), 0)?;
            let size = writer.named(&format!("{}_values", self.play.axes[side.axis].name), size, &mut sizes);
            sized.push((side, size));
        }
        let with_marks = Interval::new(range.low.clone(), &above(range) + 1);
        let cell = cell_for(&with_marks);
        let var = writer.code.variable(name, Type::Array(cell));
        writer.code[var].bytes = cells * cell_bytes(&with_marks, writer.language);
        let positions = self.positions(writer, stage).min(cells).max(2.0);
        Ok(Store { var, layout: Layout::Array(cell, sized), missing: above(range), sizes, stage, positions, cells })
    }

    /// The simple operations that it takes to find a position in `store`.
    pub(super) fn access(&self, writer: &Writer<'_>, store: &Store) -> f64 {
        let size: f64 = self.reach.extents.iter().map(Extent::size).sum();
        match (&store.layout, writer.language) {
            (Layout::Array(_, sides), Language::Python) => 3.0 + 2.0 * sides.len() as f64,
            (Layout::Array(_, sides), _) => {
                3.0 + 2.0 * sides.len() as f64 + if store.cells > CACHED_CELLS { CACHE_MISS } else { 0.0 }
            }
            (Layout::Map(..), language) => {
                language.memo_access() + size * if language == Language::Python { 0.5 } else { 5.0 }
            }
        }
    }
}

fn above(range: &Interval) -> Int {
    range.high.finite().map_or(Int::ZERO, |high| high + 1)
}

impl Store {
    /// How many cells an array has.
    pub fn size(&self) -> Expr {
        let Layout::Array(_, sides) = &self.layout else { return 0.into() };
        sides.iter().fold(1.into(), |all: Expr, (_, size)| all * size.clone())
    }

    /// Makes it. `work` is the simple operations that filling it will take.
    pub fn made(&self, writer: &mut Writer<'_>, work: f64) -> Block {
        let value = match self.layout {
            Layout::Array(cell, _) => Builtin::Filled(cell).of([self.size(), self.missing.clone().into()]),
            Layout::Map(..) => writer.code[self.var].kind.empty(),
        };
        [self.sizes.clone(), vec![self.var.be(value), Stmt::Charge(work + self.cells / 4.0)]].concat()
    }

    /// The index or the key of a position.
    pub fn place(&self, position: &[Expr]) -> Expr {
        match &self.layout {
            Layout::Map(keys, kinds) => packed(kinds, keys.iter().map(|&axis| position[axis].clone()).collect()),
            Layout::Array(_, sides) => sides.iter().fold(0.into(), |place: Expr, (side, size)| {
                if *size == 1.into() {
                    return place;
                }
                let own = position[side.axis].clone();
                let own = if side.low.is_negative() { own + side.low.abs() } else { own - side.low.clone() };
                place * size.clone() + if side.rows.is_some() { own % size.clone() } else { own }
            }),
        }
    }

    pub fn get(&self, writer: &Writer<'_>, place: Expr) -> Expr {
        match self.layout {
            Layout::Array(..) => self.var.at(place),
            Layout::Map(..) => writer.look_up(self.var.into(), place, self.missing.clone()),
        }
    }

    pub fn set(&self, place: Expr, value: impl Into<Expr>) -> Stmt {
        self.var.set_at(if let Layout::Map(..) = self.layout { Builtin::Key.of([place]) } else { place }, value)
    }
}
