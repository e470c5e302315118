//! The steps of the grammar that treat each member by itself: maps and tests.

use std::sync::Arc;

use super::column::Cost;
use super::folds::{self, Fold};
use super::function::Function;
use super::map::Map;
use super::op::Op;
use super::steps::{Action, Steps};
use super::view::Stage;

/// Each remainder by a number of the rules is told apart, up to this number.
const FEW_REMAINDERS: i64 = 5;

impl Steps<'_> {
    /// Small numbers, the rules' own, and what params make.
    fn moduli(&self) -> Vec<(Cost, Map)> {
        let mut moduli = vec![(2, 2.into()), (3, 3.into()), (4, 4.into())];
        let constants = self.words.constants.iter();
        moduli.extend(constants.flat_map(|&constant| [(3, constant.into()), (3, (constant + 1).into())]));
        let numbers = self.numbers();
        for (index, number) in numbers.iter().enumerate() {
            moduli.extend([(2, number.clone()), (2, number.plus(1)), (4, Map::Const(2).op(Op::Mul, number.clone()))]);
            moduli.extend(numbers[..index].iter().map(|earlier| (2, earlier.op(Op::Add, number.clone()))));
        }
        moduli
    }

    pub fn maps(&mut self, extra: Cost) {
        let x = Map::Member;
        if self.view.stage < Stage::Mapped {
            self.words.maps.iter().for_each(|(cost, map)| self.map(*cost, map.clone()));
        }
        for (cost, modulus) in self.moduli() {
            self.map(extra + cost, x.op(Op::Mod, modulus.clone()));
            self.map(extra + cost + 1, x.op(Op::Div, modulus));
        }
        for number in self.numbers() {
            for op in [Op::Min, Op::Sub, Op::Distance] {
                self.map(extra + 3, x.op(op, number.clone()));
            }
            self.map(extra + 4, x.op(Op::Sub, number).op(Op::Max, 0));
        }
        self.map(extra + 2, x.plus(-1));
        self.map(extra + 3, x.plus(1));
        self.map(extra + 3, Map::Call(Function::Abs, Arc::new(x.clone())));
        self.map(extra + 4, Map::Call(Function::Popcount, Arc::new(x.clone())));
        self.map(extra + 4, x.plus(-1).op(Op::Div, 2));
        self.map(extra + 4, x.plus(1).op(Op::Div, 2));
        self.map(extra + 4, x.op(Op::Min, 2));
        self.map(extra + 4, x.plus(-2).op(Op::Max, 0));
        if self.view.stage <= Stage::Cut {
            self.map(3, x.op(Op::Sub, Map::Index));
            self.map(4, x.op(Op::Sub, Map::Index).plus(-1));
            self.map(3, x.op(Op::Mul, Map::Index));
            self.map(4, x.op(Op::Mul, Map::Index.plus(1)));
            self.map(4, x.op(Op::Add, Map::Index));
            self.own(Fold::Min).into_iter().for_each(|least| self.map(4, x.op(Op::Sub, least)));
        }
    }

    pub fn tests(&mut self) {
        let x = Map::Member;
        let mut test = |cost, group, map| self.add(cost, group, Action::Map(map));
        (0..=1).for_each(|value| test(2, Some("values"), x.op(Op::Eq, value)));
        test(2, None, x.op(Op::Gt, 1));
        test(2, Some("signs"), x.op(Op::Gt, 0));
        test(2, Some("signs"), x.op(Op::Lt, 0));
        test(3, Some("values"), x.op(Op::Eq, 2));
        test(3, None, x.op(Op::Gt, 2));
        test(2, None, x.op(Op::Mod, 2).op(Op::Eq, 1));
        let own = self.words.moduli.iter().filter(|&&modulus| modulus <= FEW_REMAINDERS).map(|&modulus| (1, modulus));
        for (cost, modulus) in own.chain([(3, 3), (4, 4)]).collect::<Vec<_>>() {
            for remainder in 0..modulus {
                self.add(
                    cost + Cost::from(self.view.stage > Stage::Input),
                    Some("remainders"),
                    Action::Map(x.op(Op::Mod, modulus).op(Op::Eq, remainder)),
                );
            }
        }
        let constants = self.words.constants.iter().map(|&constant| (3, Map::Const(constant)));
        for (cost, number) in self.numbers().into_iter().map(|number| (2, number)).chain(constants) {
            self.add(cost, Some("bounds"), Action::Map(x.op(Op::Lt, number.clone())));
            self.add(cost, Some("multiples"), Action::Map(x.op(Op::Mod, number.clone()).op(Op::Eq, 0)));
            self.map(cost + 1, x.op(Op::Gt, number.clone()));
            self.map(cost + 1, x.op(Op::Eq, number));
        }
        if self.view.stage <= Stage::Cut {
            self.map(3, x.op(Op::Gt, Map::Index));
            self.map(4, x.op(Op::Eq, Map::Index));
            self.map(3, x.op(Op::Eq, Map::Index.plus(1)));
            self.against_own(2, &[Fold::Min, Fold::Max]);
            self.against_own(3, &[Fold::Nimsum, Fold::First, Fold::Last]);
            // The members that have the highest bit of the xor.
            self.own(Fold::Nimsum).into_iter().for_each(|all| self.map(3, x.op(Op::Xor, all).op(Op::Lt, x.clone())));
            for (fold, op) in
                [Fold::First, Fold::Last, Fold::Len].into_iter().flat_map(|fold| [(fold, Op::Lt), (fold, Op::Gt)])
            {
                self.own(fold).into_iter().for_each(|own| self.map(4, x.op(op, own)));
            }
        }
    }

    /// A fold of the view itself, to hold its members against.
    fn own(&self, fold: Fold) -> Option<Map> {
        let is_short = self.allowed >= 2 && (self.view.plain.is_some() || self.view.stage == Stage::Input);
        is_short.then(|| folds::column(self.view, fold, 0)).map(|column| Map::Term(Arc::new(column)))
    }

    pub fn against_own(&mut self, cost: Cost, folds: &[Fold]) {
        for &fold in folds {
            self.own(fold).into_iter().for_each(|own| self.map(cost, Map::Member.op(Op::Eq, own)));
        }
    }
}
