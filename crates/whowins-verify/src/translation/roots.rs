//! `isqrt(k * t * t // l)` is ⌊|t|·√(k / l)⌋, which a shift of digits gives in the numeration of that root.
//!
//! Let the weights have the recurrence `[a, 1]` or `[a, -1]`, with the discriminant Δ = a² ± 4 and the root β. Let S(n)
//! be n with one more zero. Then S(n) − βn is a constant times the sum of n's digits weighted by the powers of the other
//! root, whose bounds are geometric series.
//!
//! | recurrence | S(n) − βn lies in | so with θ = | this is a whole number |
//! | --- | --- | --- | --- |
//! | `[a, 1]` | (1/β − 1, β − 1), and S(n) ≡ n modulo a | (a + 2 − √Δ) / 2a | ⌊(n + 1)θ⌋ = ((a + 1)n − S(n)) / a |
//! | `[a, -1]` | [0, 1) | (a − √Δ) / 2 | ⌊nθ⌋ = an − S(n) |

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use whowins_logic::{Dfa, Form, Formula, Numeration, Predicate, Track};
use whowins_rules::{BinOp, Num, UnOp};
use whowins_words::words;

use super::ends::Ends;
use super::translator::{Case, Cases, Scope, Translator};
use crate::error::{Error, Result};

/// The number `of * of * radicand // (divisor * divisor)`, which is never negative.
pub(super) struct Square<'a> {
    pub of: &'a Num,
    radicand: u32,
    divisor: u32,
}

/// A product as a positive constant and up to two other factors.
fn factors(num: &Num) -> Option<(u32, Vec<&Num>)> {
    let ((left, some), (right, others)) = match num.plain() {
        Num::Const(value) => {
            return Some((u32::try_from(value.to_u64()?).ok().filter(|&value| value > 0)?, Vec::new()));
        }
        Num::Binary(BinOp::Mul, a, b, _) => (factors(a)?, factors(b)?),
        Num::Binary(BinOp::Pow, a, by, _) if **by == Num::from(2) => factors(a).map(|once| (once.clone(), once))?,
        other => return Some((1, vec![other])),
    };
    Some((left.checked_mul(right)?, [some, others].concat())).filter(|(_, open)| open.len() <= 2)
}

impl Square<'_> {
    pub(super) fn of(num: &Num) -> Option<Square<'_>> {
        let (product, divisor) = match num.plain() {
            Num::Binary(BinOp::Div, product, by, _) => (&**product, factors(by).filter(|by| by.1.is_empty())?.0),
            _ => (num, 1),
        };
        let (factor, open) = factors(product)?;
        let [of, again] = open[..] else { return None };
        (of == again).then_some(Square { of, radicand: factor.checked_mul(divisor)?, divisor })
    }
}

impl Translator {
    /// Whether `num` has too many values to list them, which would need no numeration.
    pub(super) fn is_unbounded(&mut self, num: &Num, scope: &Scope) -> bool {
        self.num(num, scope).is_ok_and(|cases| cases.iter().any(|case| self.each_value(&case.value).is_none()))
    }

    /// The `isqrt` of `square`.
    pub(super) fn root(&mut self, square: &Square<'_>, scope: &Scope) -> Result<Cases> {
        let signed = self.num(square.of, scope)?;
        let sizes = self.then(signed, |this, value| this.unary(UnOp::Abs, value))?;
        let whole = square.radicand.isqrt();
        let divisor = Form::of(square.divisor);
        if whole * whole == square.radicand {
            return self.then(sizes, |this, size| this.binary(BinOp::Div, &(size * &whole.into()), &divisor));
        }
        let graph = self.graph_of_root(square)?;
        self.then(sizes, |this, size| {
            let Case { guard, value: size, .. } = this.on_track(size);
            let root = this.on_track(&Form::default()).value;
            let guard = Formula::all([guard, Formula::Call(Arc::clone(&graph), vec![size, root])]);
            Ok(vec![Case { fresh: vec![size, root], guard, value: Form::track(root) }])
        })
    }

    /// The pairs of a size and ⌊size · √radicand / divisor⌋. All cases share it, so that it is compiled once.
    fn graph_of_root(&mut self, square: &Square<'_>) -> Result<Arc<Predicate>> {
        if let Some(known) = self.roots.get(&(square.radicand, square.divisor)) {
            return Ok(Arc::clone(known));
        }
        let numeration = Numeration::of_root(square.radicand.into())
            .ok_or_else(|| Error::Outside(words!("the multiples of the root of {}", " √{} 的倍数", square.radicand)))?;
        let tracks = [(); 2].map(|()| self.on_track(&Form::default()).value);
        let [size, root] = tracks.map(Form::track);
        let is_zero = Formula::equal(&size, &Form::default());
        let values = self.times_root(&size, square, numeration)?;
        let is_root = self.some(values, |_, value| Ok(Formula::equal(&root, value)))?;
        let body = Formula::any([
            Formula::all([is_zero.clone(), Formula::equal(&root, &size)]),
            Formula::all([!is_zero, is_root]),
        ]);
        let graph = Arc::new(Predicate { name: "root", tracks: tracks.to_vec(), body: body.shared() });
        self.roots.insert((square.radicand, square.divisor), Arc::clone(&graph));
        Ok(graph)
    }

    /// ⌊size · √radicand / divisor⌋ for a positive `size`.
    fn times_root(&mut self, size: &Form, square: &Square<'_>, numeration: Numeration) -> Result<Cases> {
        let factors = numeration.recurrence();
        let (a, is_plus) = (factors[0], factors[1] == 1);
        let discriminant = a * a + 4 * factors[1];
        let (p, q) = if is_plus { (a + 2, 2 * a) } else { (a, 2) };
        // √radicand = scale · √Δ / Δ and √Δ = p − qθ, so the root wanted is (whole − times · θ) / over.
        let scale = (discriminant * i64::from(square.radicand)).isqrt();
        let terms = [scale * p, scale * q, discriminant * i64::from(square.divisor)];
        let common = terms.iter().fold(0, |common, term| term.gcd(&common));
        let [whole, times, over] = terms.map(|term| BigInt::from(term / common));

        let n = &(size * &times) + -i32::from(is_plus);
        let shifted = self.with_a_zero(&n, numeration)?;
        let floors = self.integer(Ends::NATURAL);
        self.then(vec![shifted], |this, &(n, shifted)| {
            let difference = &(&Form::track(n) * &(a + i64::from(is_plus)).into()) - &Form::track(shifted);
            let per_floor = BigInt::from(if is_plus { a } else { 1 });
            let floors = this.then(floors.clone(), |_, floor| {
                Ok(vec![Case::when(Formula::equal(&(floor * &per_floor), &difference), floor.clone())])
            })?;
            // The multiple of θ is irrational, so its ceiling is one above its floor.
            this.then(floors, |this, floor| {
                this.binary(BinOp::Div, &(&(&(size * &whole) - floor) + -1), &Form::of(over.clone()))
            })
        })
    }

    /// A track that equals `number`, and one that has its digits and then a zero.
    fn with_a_zero(&mut self, number: &Form, numeration: Numeration) -> Result<Case<(Track, Track)>> {
        let Case { guard, value: short, .. } = self.on_track(number);
        let long = self.on_track(&Form::default()).value;
        // The state is the digit that the short number must have next.
        let step = |layer: usize, due: &Option<u8>, digit: u8| match layer {
            0 => due.filter(|&due| due == digit),
            _ => due.map(|_| digit),
        };
        let ends_in_zero = |due: &Option<u8>| u32::from(*due == Some(0));
        let shift = Dfa::from_machine(numeration, &[short, long], Some(0), step, ends_in_zero, self.meter.budget())?;
        Ok(Case {
            fresh: vec![short, long],
            guard: Formula::all([guard, Formula::Accepts(shift)]),
            value: (short, long),
        })
    }
}
