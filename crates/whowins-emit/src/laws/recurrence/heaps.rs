//! The recurrences on the size of a heap.

use whowins_analysis::{Cuboid, End, Interval};
use whowins_prove::laws::recurrence::terms::Terms;
use whowins_prove::laws::recurrence::{Dwindling, Halving, LastTake, Share};
use whowins_rules::{BinOp, Int, Node, Num};
use whowins_words::words;

use super::{Body, Draft, roughly};
use crate::code::{Stmt, Term, Type, choice, when};
use crate::{Fit, Unfit};

impl Draft<'_, '_> {
    pub(super) fn share(&mut self, Share { heap, most }: &Share) -> Fit<Body> {
        let top = self.top(heap)?;
        self.top(&heap.plus(1))?;
        // A round removes more than the greatest take. Where that is small, few rounds lower it by one.
        let least_take = roughly(&self.range_at(most, &top).low);
        let rounds = (roughly(&top) / least_take * roughly(&top).ln()).min(roughly(&top).sqrt());
        let most = most.least(self.argument(0)).greatest(0);
        let most = self.ingredient(["most", "size", "The greatest take."], &most, &Interval::new(0, top))?;
        let [left, take, stride] = self.variables(["left", "take", "stride"]);
        let can_double = stride.at_most(left / 2).and(most.at(left - stride * 2).equals(take));
        let round = [
            stride.be(take + 1),
            can_double.repeat(0.5, [stride.set(stride * 2)]),
            left.set(left - stride),
            take.set(most.at(left)),
        ];
        let block = vec![
            left.be(self.num(heap)?),
            take.be(most.at(left)),
            take.above(0).and(most.at(left - 1).equals(take)).repeat(rounds, round),
            choice(take.at_most(1).and(self.is_misere), take ^ 1, take).returned(),
        ];
        let about = "G(n) is most(n) where that grows, and else G(n - most(n) - 1). Equal steps are made together.";
        Ok(Body { is_number: true, about, block })
    }

    pub(super) fn dwindling(&mut self, Dwindling { heap, most }: &Dwindling) -> Fit<Body> {
        let top = self.top(heap)?.max(1.into());
        self.top(&heap.plus(1))?;
        // Under a polynomial bound, each run covers a share of what is left. Else the runs at least differ in length.
        let is_polynomial = Node::Num(most).walk().all(|node| {
            node.children().is_empty()
                || matches!(node, Node::Num(Num::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..)))
        });
        let digits = roughly(&top).log2();
        let rounds = if is_polynomial { digits } else { roughly(&top).sqrt() };
        let most = self.ingredient(["most", "size", "The greatest take."], most, &Interval::new(1, top))?;
        let [size, lost, run, high, middle, jump] = self.variables(["size", "lost", "run", "high", "middle", "jump"]);
        let halve = [
            middle.be(high - (high - run) / 2),
            Stmt::If(most.at(lost + middle).at_least(middle), vec![run.set(middle)], vec![high.set(middle - 1)]),
        ];
        let is_alike = run.equals(0).or(most.at(lost + jump * 2 - 1).at_least(run));
        let round = [
            run.be(0),
            high.be(size - lost),
            run.below(high).repeat(digits, halve),
            when(run.equals(size - lost), [run.returned()]),
            jump.be(run + 1),
            jump.at_most((size - lost) / 2).and(is_alike).repeat(1.0, [jump.set(jump * 2)]),
            lost.set(lost + jump),
        ];
        let block = vec![size.be(self.num(heap)?), lost.be(0), lost.below(size).repeat(rounds, round), 0.returned()];
        let about =
            "After a lost size comes a run of sizes that can move to it. Runs of one length are passed together.";
        Ok(Body { is_number: true, about, block })
    }

    pub(super) fn last_take(&mut self, LastTake { heap, cap, next_cap }: &LastTake) -> Fit<Body> {
        let top = self.top(heap)?;
        // A base is at most twice the one before.
        self.top(&heap.times(2))?;
        // While about t is added, the bases go through f(t)..2 * f(t).
        let doublings = (0..=roughly(&top).log2() as u64).map(|bits| Int::ONE.shifted_left(bits)).map(End::from);
        let count = doublings
            .map(|t| 0.7 * roughly(&self.range_at(next_cap, &t).high.min(top.clone())) / roughly(&t))
            .sum::<f64>();

        let [left, added, step, last, least] = self.variables(["left", "added", "step", "last", "least"]);
        // As a comparison, the cap may exceed a word.
        let scope = self.with_arguments(&[step, last], &Interval::new(1, top.max(1.into())));
        let falls_short = self.writer.cond(&scope, &next_cap.lt(self.argument(1)))?;
        let bases = self.writer.code.variable("bases", Type::ints());
        let is_over = self.writer.cond(&self.scope, &heap.least(cap).le(0))?;
        let grow = [
            step.be(bases.at(added)),
            Stmt::If(falls_short, vec![added.set(added + 1)], vec![last.set(last + step), bases.push(last)]),
        ];
        let spend = [least.set(bases.at(bases.length() - 1)), left.set(left % least), Stmt::Pop(bases)];
        let block = vec![
            when(is_over, [self.is_misere.returned()]),
            left.be(self.num(heap)? - i32::from(self.is_misere)),
            bases.be(Type::ints().empty()),
            bases.push(1),
            added.be(0),
            last.be(1),
            last.below(left).and(added.below(bases.length())).repeat(2.0 * count, grow),
            least.be(0),
            left.above(0).repeat(count, spend),
            least.above(0).and(least.at_most(self.num(cap)?)).returned(),
        ];
        let about =
            "After a base b comes b + m, for the least base m after which b may be taken. They are used greedily.";
        Ok(Body { is_number: false, about, block })
    }

    /// The function changes its parameters, which must stay in `cuboid`.
    pub(super) fn halving(&mut self, Halving { lost, half }: &Halving, cuboid: &Cuboid) -> Fit<Body> {
        let won = self.scope.given(lost, false);
        let value = self.writer.code.int("value");
        let (mut round, mut changes) = (Vec::new(), Vec::new());
        for ((term, range), &var) in half.iter().zip(cuboid.iter()).zip(&self.coordinates) {
            if !range.encloses(&won.facts.range(term)) {
                return Err(Unfit::because(words!("the recurrence may leave the limits", "递推可能超出数据范围")));
            }
            let next = self.writer.num(&won, term)?;
            if next != var.into() {
                let smaller = self.writer.code.int("half");
                round.push(smaller.be(next));
                changes.push(var.set(smaller));
            }
        }
        round.extend(changes.into_iter().chain([value.set(value + 1)]));

        let rounds = cuboid.iter().map(|range| roughly(&range.high).log2()).fold(1.0, f64::max);
        let block =
            vec![value.be(0), self.writer.cond(&self.scope, lost)?.negated().repeat(rounds, round), value.returned()];
        Ok(Body { is_number: true, about: "A won position is worth 1 more than its half.", block })
    }
}
