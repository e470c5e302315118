//! Numbers and conditions as columns.

use whowins_rules::{BinOp, CmpOp, Cond, Int, Num, UnOp};

use super::{Builder, Built, LIMIT, Lanes, Op, Reg, Unsupported};

impl Builder {
    /// A literal; one that is too large is a fault.
    pub fn literal(&mut self, value: &Int, lanes: Lanes) -> Reg {
        let word = value.to_i64().filter(|word| word.unsigned_abs() < LIMIT as u64);
        let fits = self.constant(i64::from(word.is_some()));
        self.require(fits, lanes);
        self.constant(word.unwrap_or(0))
    }

    /// `value`, with a fault where it is below `least`, and `least` there.
    pub fn at_least(&mut self, value: Reg, least: i64, lanes: Lanes) -> Reg {
        let least = self.constant(least);
        let fits = self.at_most(least, value);
        self.require(fits, lanes);
        self.saturating(BinOp::Max, value, least)
    }

    pub fn num(&mut self, num: &Num, lanes: Lanes) -> Built<Reg> {
        self.visit()?;
        Ok(match num {
            Num::Const(value) => self.literal(value, lanes),
            Num::Var(index) => *self.inputs.get(*index).ok_or(Unsupported)?,
            Num::Local(slot) => *self.locals.get(slot).ok_or(Unsupported)?,
            Num::Param(_) | Num::Of(_) => return Err(Unsupported),
            Num::Let(named) => self.num(&named.body, lanes)?,
            Num::Unary(op, a, _) => {
                let a = self.num(a, lanes)?;
                self.unary(*op, a, lanes)
            }
            Num::Binary(op, a, b, _) => {
                let a = self.num(a, lanes)?;
                let b = self.num(b, lanes)?;
                self.binary(*op, a, b, lanes)
            }
            Num::If(test, yes, no) => {
                self.choice(test, lanes, &mut |this, holds, lanes| this.num(if holds { yes } else { no }, lanes))?
            }
            Num::Least(set, _) => self.extreme(set, true, lanes)?,
            Num::Greatest(set, _) => self.extreme(set, false, lanes)?,
        })
    }

    pub(super) fn unary(&mut self, op: UnOp, a: Reg, lanes: Lanes) -> Reg {
        if let UnOp::Neg | UnOp::Abs = op {
            let zero = self.constant(0);
            let negated = self.saturating(BinOp::Sub, zero, a);
            return if op == UnOp::Neg { negated } else { self.saturating(BinOp::Max, a, negated) };
        }
        let a = self.at_least(a, 0, lanes);
        let range = self.range(a).exact().unary(op).clamped();
        self.apply(if op == UnOp::Isqrt { Op::Isqrt } else { Op::Popcount }, [a; 3], range)
    }

    pub(super) fn binary(&mut self, op: BinOp, a: Reg, b: Reg, lanes: Lanes) -> Reg {
        let a = if op == BinOp::Zeros { self.at_least(a, 0, lanes) } else { a };
        let b = match op {
            BinOp::Zeros => self.at_least(b, 2, lanes),
            BinOp::Pow | BinOp::Shl | BinOp::Shr => self.at_least(b, 0, lanes),
            BinOp::Div | BinOp::Mod if self.range(b).low >= 0 => self.at_least(b, 1, lanes),
            BinOp::Div | BinOp::Mod => {
                let is_zero = self.within(b, 0, 0);
                let divides = self.not(is_zero);
                self.require(divides, lanes);
                b
            }
            _ => b,
        };
        self.exact(op, a, b, lanes)
    }

    /// `if test then branch(true) else branch(false)`.
    pub(super) fn choice(
        &mut self,
        test: &Cond,
        lanes: Lanes,
        branch: &mut dyn FnMut(&mut Builder, bool, Lanes) -> Built<Reg>,
    ) -> Built<Reg> {
        let test = self.cond(test, lanes)?;
        if let Some(holds) = self.value(test) {
            return branch(self, holds != 0, lanes);
        }
        let holding = self.only(lanes, test);
        let failing = self.except(lanes, test);
        let yes = branch(self, true, holding)?;
        let no = branch(self, false, failing)?;
        Ok(self.select(test, yes, no))
    }

    pub fn cond(&mut self, cond: &Cond, lanes: Lanes) -> Built<Reg> {
        self.visit()?;
        Ok(match cond {
            Cond::Const(holds) => self.constant(i64::from(*holds)),
            Cond::Let(named) => self.cond(&named.body, lanes)?,
            Cond::Of(_) => return Err(Unsupported),
            Cond::Not(inner) => {
                let inner = self.cond(inner, lanes)?;
                self.not(inner)
            }
            Cond::And(items) | Cond::Or(items) => {
                let all = matches!(cond, Cond::And(_));
                let mut total = self.constant(i64::from(all));
                for item in items {
                    let undecided = if all { self.only(lanes, total) } else { self.except(lanes, total) };
                    let item = self.cond(item, undecided)?;
                    total = self.saturating(if all { BinOp::And } else { BinOp::Or }, total, item);
                }
                total
            }
            Cond::Compare(op, a, b) => {
                let a = self.num(a, lanes)?;
                let b = self.num(b, lanes)?;
                let test = match op {
                    CmpOp::Eq | CmpOp::Ne => self.equal(a, b),
                    CmpOp::Le | CmpOp::Gt => self.at_most(a, b),
                    CmpOp::Ge | CmpOp::Lt => self.at_most(b, a),
                };
                if matches!(op, CmpOp::Ne | CmpOp::Gt | CmpOp::Lt) { self.not(test) } else { test }
            }
            Cond::In(value, set) => {
                let value = self.num(value, lanes)?;
                self.member(value, set, lanes)?
            }
            Cond::If(test, yes, no) => {
                self.choice(test, lanes, &mut |this, holds, lanes| this.cond(if holds { yes } else { no }, lanes))?
            }
        })
    }
}
