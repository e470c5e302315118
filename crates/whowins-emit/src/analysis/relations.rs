//! Lower bounds of linear forms: a few steps of Fourier–Motzkin elimination, with what each operation implies.

use whowins_rules::{BinOp, Int, Linear, Num, UnOp};

use super::facts::{difference, scaled};
use super::{End, Facts};

impl Facts {
    /// A lower bound of `form`, from up to `depth` inequalities.
    pub(super) fn least(&self, form: &Linear, depth: u32) -> End {
        let mut best = self.rough_form(form).low;
        if depth == 0 || !self.burn(1 + form.terms.len() as u64) {
            return best;
        }
        for (atom, by) in &form.terms {
            for relation in self.relations.iter().chain(&self.axioms(atom)) {
                let weight = relation.coefficient(atom);
                if !weight.is_zero() && weight.is_negative() == by.is_negative() {
                    // |weight|·form ≥ |weight|·form − |by|·relation, in which the atom cancels.
                    let rest = scaled(form, &weight.abs()).plus(relation, &-&by.abs());
                    best = best.max(self.least(&rest, depth - 1).negated().over(&weight.abs().into()).negated());
                }
            }
            if let Num::If(_, a, b) | Num::Binary(BinOp::Min | BinOp::Max, a, b, _) = atom {
                let case = |value: &Num| self.least(&form.clone().plus(&difference(value, atom), by), depth - 1);
                best = best.max(case(a).min(case(b)));
            }
        }
        best
    }

    /// Forms that are at least 0 by the meaning of `atom`.
    fn axioms(&self, atom: &Num) -> Vec<Linear> {
        let natural = |num: &Num| self.rough(num).at_least(0);
        let under = |num: &Num| difference(num, atom);
        let over = |num: &Num| difference(atom, num);
        let times = |num: &Num, by: &Int| num.clone().op(BinOp::Mul, by.clone());
        let (op, a, b) = match atom {
            Num::Binary(op, a, b, _) => (*op, &**a, &**b),
            Num::Unary(UnOp::Abs, a, _) => return vec![over(a), over(&times(a, &Int::from(-1)))],
            Num::Unary(UnOp::Isqrt | UnOp::Popcount, a, _) if natural(a) => {
                return vec![under(a), difference(&a.clone().op(BinOp::Add, 1), &times(atom, &Int::from(2)))];
            }
            _ => return Vec::new(),
        };
        let sides = [(a, b), (b, a)].into_iter();
        match op {
            BinOp::Min => vec![under(a), under(b)],
            BinOp::Max => vec![over(a), over(b)],
            BinOp::Mul => sides
                .filter(|(side, _)| natural(side))
                .flat_map(|(side, other)| {
                    let range = self.rough(other);
                    [
                        range.low.finite().map(|low| over(&times(side, low))),
                        range.high.finite().map(|high| under(&times(side, high))),
                    ]
                })
                .flatten()
                .collect(),
            BinOp::Div | BinOp::Shr => {
                let by = self.rough(&if op == BinOp::Div { b.clone() } else { Num::from(2).op(BinOp::Pow, b.clone()) });
                let Some(least) = by.low.finite().filter(|_| by.at_least(1)) else { return Vec::new() };
                let rest = difference(a, &times(atom, least));
                match by.only() {
                    Some(_) => vec![Linear::of(&Num::from(least - 1)).plus(&rest, &Int::from(-1)), rest],
                    None => natural(a).then_some(rest).into_iter().collect(),
                }
            }
            BinOp::Mod if self.rough(b).at_least(1) => {
                let mut forms = vec![under(&b.clone().op(BinOp::Sub, 1))];
                forms.extend(natural(a).then(|| under(a)));
                if let Some(by) = b.constant() {
                    let same = a.clone().op(BinOp::Sub, times(&a.clone().op(BinOp::Div, b.clone()), by));
                    forms.extend([under(&same), over(&same)]);
                }
                forms
            }
            BinOp::And => sides.filter(|(side, _)| natural(side)).map(|(side, _)| under(side)).collect(),
            BinOp::Or if natural(a) && natural(b) => vec![over(a), over(b)],
            BinOp::Gcd => sides.filter(|(side, _)| self.rough(side).at_least(1)).map(|(side, _)| under(side)).collect(),
            _ => Vec::new(),
        }
    }
}
