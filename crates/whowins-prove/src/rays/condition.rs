//! Rays in the rule language. A linear form of the coordinates, the *level*, gives the index, and that gives the rest.

use num_integer::Integer;
use whowins_rules::{BinOp, CmpOp, Cond, Linear, Num, UnOp};

use super::floor::Floor;
use super::{Ray, Rays};

/// `constant + Σ factor · term`, with like terms joined.
fn sum<'a>(terms: impl IntoIterator<Item = (i64, &'a Num)>, constant: i64) -> Num {
    let start = Linear { terms: Vec::new(), constant: constant.into() };
    terms.into_iter().fold(start, |total, (factor, term)| total.plus(&Linear::of(term), &factor.into())).to_num()
}

/// The same, with each term left whole.
fn sum_of_wholes<const N: usize>(terms: [(i64, &Num); N], constant: i64) -> Num {
    let terms = terms.into_iter().filter(|term| term.0 != 0).map(|(factor, term)| (term.clone(), factor.into()));
    Linear { terms: terms.collect(), constant: constant.into() }.to_num()
}

fn divided(num: Num, by: i64) -> Num {
    if by == 1 { num } else { num.op(BinOp::Div, by) }
}

/// `max(a, b) - min(a, b)` is better written with `abs`.
fn level_of(form: &[i64], coordinates: &[Num]) -> Num {
    match (form, coordinates) {
        ([-1, 1], [Num::Binary(BinOp::Min, a, b, _), _]) => {
            Num::clone(a).op(BinOp::Sub, Num::clone(b)).apply(UnOp::Abs)
        }
        _ => sum(form.iter().copied().zip(coordinates), 0),
    }
}

fn squared(num: Num) -> Num {
    if let Num::Unary(UnOp::Abs, signed, _) = num { *signed } else { num }.op(BinOp::Pow, 2)
}

impl Ray {
    /// The factors of a linear form that grows evenly with the index, and two places that together fix a tuple: the
    /// form uses no others. The outer places go first, as sorted coordinates are shortest to write there.
    pub(super) fn index_form(&self) -> Option<(Vec<i64>, [usize; 2])> {
        let width = self.base.len();
        let pairs = (1..width).rev().flat_map(|apart| (0..width - apart).map(move |low| [low, low + apart]));
        let form = |[i, j]: [usize; 2]| {
            let mut form = vec![0; width];
            let common = self.extra[i].gcd(&self.extra[j]);
            match common {
                0 if self.floor != Floor::ZERO => return None,
                0 => form[if self.step[i] != 0 { i } else { j }] = 1,
                _ => (form[i], form[j]) = (-self.extra[j] / common, self.extra[i] / common),
            }
            let sign = dot(&form, &self.step).signum();
            (sign != 0).then(|| (form.iter().map(|factor| factor * sign).collect(), [i, j]))
        };
        pairs.into_iter().find_map(form)
    }

    /// The condition for `coordinates` being one of its tuples.
    fn condition(&self, coordinates: &[Num]) -> Cond {
        let Some((form, [i, j])) = self.index_form() else { return Cond::Const(false) };
        let level = level_of(&form, coordinates);
        let (at_zero, rise) = (dot(&form, &self.base), dot(&form, &self.step));
        let on_the_grid =
            (rise > 1).then(|| level.clone().op(BinOp::Mod, rise).compare(CmpOp::Eq, at_zero.rem_euclid(rise)));
        let has_begun = self.is_cut.then(|| level.clone().compare(CmpOp::Ge, at_zero + rise * self.first));
        let mut tests = Vec::from_iter(on_the_grid.into_iter().chain(has_begun));
        let is_line = self.floor == Floor::ZERO;
        if !is_line {
            // The level and this coordinate fix the other one.
            let place = if self.extra[i] != 0 { i } else { j };
            tests.push(coordinates[place].clone().compare(CmpOp::Eq, self.coordinate(place, &level, at_zero, rise)));
        }
        let others =
            (0..coordinates.len()).filter(|place| if is_line { form[*place] == 0 } else { ![i, j].contains(place) });
        tests.extend(others.map(|place| equation(&self.normal(place, [i, j], &form), &self.base, coordinates)));
        Cond::all(tests)
    }

    /// A form that is constant on the ray, and gives the coordinate at `place` by those at `i` and `j`.
    fn normal(&self, place: usize, [i, j]: [usize; 2], form: &[i64]) -> Vec<i64> {
        let mut normal = vec![0; self.base.len()];
        if self.floor == Floor::ZERO {
            normal = form.iter().map(|factor| -factor * self.step[place]).collect();
            normal[place] = dot(form, &self.step);
        } else {
            let minor = |a: usize, b: usize| self.step[a] * self.extra[b] - self.step[b] * self.extra[a];
            (normal[place], normal[i], normal[j]) = (minor(i, j), minor(j, place), minor(place, i));
        }
        let common = normal.iter().fold(0, |common, factor| factor.gcd(&common)) * normal[place].signum();
        normal.iter().map(|factor| factor / common).collect()
    }

    /// The coordinate at `place`, where `level` is `at_zero + rise * n`.
    fn coordinate(&self, place: usize, level: &Num, at_zero: i64, rise: i64) -> Num {
        let Floor { whole, radicand, offset, divisor, stride, phase } = self.floor;
        let (base, step, extra) = (self.base[place], self.step[place], self.extra[place]);
        // Here `extra · ⌊z / divisor⌋` is ⌊(sign · z + rounding) / divisor⌋, times the size of `extra`.
        let (sign, size) = (extra.signum(), extra.abs());
        let rounding = if sign < 0 { divisor - 1 } else { 0 };
        let ((steps_within, steps), (base_within, base)) = (step.div_mod_floor(&size), base.div_mod_floor(&size));
        let per_index = sign * whole * stride + steps_within * divisor;
        let constant = sign * (whole * phase + offset) + rounding + base_within * divisor;

        let index = sum([(1, &divided(level.clone(), rise))], -at_zero.div_euclid(rise));
        let floor = if radicand == 0 {
            // One division does for both, as `rise` divides what it is asked to.
            let common = per_index.gcd(&(divisor * rise));
            let constant = (constant * rise - per_index * at_zero).div_euclid(common);
            divided(sum([(per_index / common, level)], constant), divisor * rise / common)
        } else {
            let square = squared(match stride % rise {
                0 => sum([(stride / rise, level)], phase - stride / rise * at_zero),
                _ => sum([(stride, &index)], phase),
            });
            let root = Num::from(radicand).op(BinOp::Mul, square).apply(UnOp::Isqrt);
            divided(sum_of_wholes([(per_index, &index), (sign, &root)], constant), divisor)
        };
        sum_of_wholes([(size, &floor), (steps, &index)], base)
    }
}

fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `form` has at `coordinates` the value that it has at `point`. No term on either side has a minus sign.
fn equation(form: &[i64], point: &[i64], coordinates: &[Num]) -> Cond {
    let whole = Linear::of(&sum(form.iter().copied().zip(coordinates), 0));
    let (added, taken): (Vec<_>, Vec<_>) = whole.terms.into_iter().partition(|(_, factor)| !factor.is_negative());
    let taken = taken.into_iter().map(|(atom, factor)| (atom, factor.abs())).collect();
    let left = Linear { terms: added, constant: 0.into() };
    left.to_num().compare(CmpOp::Eq, Linear { terms: taken, constant: dot(form, point).into() }.to_num())
}

impl Rays {
    /// The condition for `coordinates` being a member. They are the variables, in order if those may have any.
    pub(crate) fn condition(&self, coordinates: &[Num]) -> Cond {
        let is_at = |tuple: &Vec<i64>| {
            if tuple.iter().all(|&number| number == 0) {
                return joined(BinOp::Add, tuple.len()).compare(CmpOp::Eq, 0);
            }
            Cond::all(
                coordinates.iter().zip(tuple).map(|(coordinate, &value)| coordinate.clone().compare(CmpOp::Eq, value)),
            )
        };
        Cond::any(self.others.iter().map(is_at).chain(self.rays.iter().map(|ray| ray.condition(coordinates))))
    }

    /// The condition for two or three variables being a member.
    pub(crate) fn formula(&self, width: usize) -> Cond {
        let (least, most) = (joined(BinOp::Min, width), joined(BinOp::Max, width));
        let middle = joined(BinOp::Add, width).op(BinOp::Sub, least.clone()).op(BinOp::Sub, most.clone());
        self.condition(&match width {
            _ if !self.in_any_order => (0..width).map(Num::Var).collect(),
            2 => vec![least, most],
            _ => vec![least, middle, most],
        })
    }
}

/// `op` of all the variables.
fn joined(op: BinOp, width: usize) -> Num {
    (1..width).fold(Num::Var(0), |all, variable| all.op(op, Num::Var(variable)))
}
