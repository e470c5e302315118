//! Facts about texts, tuples and lists.

use std::rc::Rc;

use whowins_rules::{
    BinOp, Call, Clause, CmpOp, Cond, Data, Fold, Function, Node, Num, Origin, Pattern, Question, Set,
};

use super::Facts;
use crate::{Bound, End, Extent, Interval, Length};

/// A text of more digits than this stands for any number.
const MOST_DIGITS: f64 = 5000.0;

/// What stands for all the questions of one kind.
fn any_start(question: Question) -> Data {
    Data::Ask(question, None, Default::default())
}

fn literal_place(place: &Data, origin: Origin) -> Option<usize> {
    place.constant()?.as_number()?.to_usize().filter(|_| origin == Origin::Start)
}

/// Whether its extent takes reasoning of its own.
fn is_involved(node: Node<'_>) -> bool {
    node.walk().any(|part| match part {
        Node::Data(Data::Call(call)) => !matches!(call.function, Function::Member(_) | Function::Len),
        other => matches!(other, Node::Data(Data::Fold(..) | Data::If(..))),
    })
}

impl Facts {
    /// For the range of a number or a set. Working it out may ask for other ranges, so what might ask for this one is left out.
    pub(super) fn extent_within(&self, data: &Data) -> Extent {
        let asks_again = |atom: &Num| is_involved(Node::Num(atom));
        if !is_involved(Node::Data(data)) || !self.known.iter().any(|(atom, _)| asks_again(atom)) {
            return self.extent(data);
        }
        self.afford(self.size());
        let mut plain = self.clone();
        plain.known.retain(|(atom, _)| matches!(atom, Num::Of(_)) || !asks_again(atom));
        plain.inequalities.retain(|form| form.terms.iter().all(|(atom, _)| !asks_again(atom)));
        plain.extent(data)
    }

    /// Learns what a variable, a `for` variable or a param can be. It is given as a [`Data`], even if it is a number.
    pub fn learn(&mut self, leaf: &Data, extent: Extent) {
        let number = match *leaf {
            Data::Var(index) => Some(Num::Var(index)),
            Data::Local(slot) => Some(Num::Local(slot)),
            Data::Param(index) => Some(Num::Param(index)),
            _ => None,
        };
        match (number, extent) {
            (Some(number), Extent::Number(Bound { range, floor, cap })) => {
                self.confine(&number, &range);
                floor.iter().for_each(|floor| self.compare(&number, CmpOp::Ge, floor));
                cap.iter().for_each(|cap| self.compare(&number, CmpOp::Le, cap));
            }
            (_, extent) => {
                self.extents.retain(|(known, _)| known != leaf);
                self.extents.push((leaf.clone(), Rc::new(extent)));
            }
        }
    }

    /// Learns what the answers to `question` can be, about any start.
    pub fn learn_answers(&mut self, question: Question, range: Interval) {
        self.learn(&any_start(question), Extent::number(range));
    }

    /// Learns that the variables of `pattern` stand for a value in `extent`.
    pub(super) fn learn_pattern(&mut self, pattern: &Pattern, extent: Extent) {
        match pattern {
            Pattern::Slot(slot) => self.learn(&Data::Local(*slot), extent),
            Pattern::Members(patterns, _) => {
                (0..).zip(patterns).for_each(|(place, own)| self.learn_pattern(own, extent.member_at(Some(place))));
            }
        }
    }

    /// Of a leaf, or of a member or a length that is reached from one. It takes no reasoning.
    pub(super) fn stored_extent(&self, data: &Data) -> Option<Extent> {
        let leaf = match data.plain() {
            Data::Call(call) => {
                let whole = self.stored_extent(call.arguments.first()?)?;
                return match call.function {
                    Function::Member(origin) => Some(whole.member_at(literal_place(&call.arguments[1], origin))),
                    Function::Len => Some(Extent::Number(whole.length().bound)),
                    _ => None,
                };
            }
            Data::Ask(question, ..) => &any_start(*question),
            leaf => leaf,
        };
        self.extents.iter().find(|(known, _)| known == leaf).map(|(_, extent)| Extent::clone(extent))
    }

    /// Holds all the values that `data` can have here, where it does not fail.
    pub fn extent(&self, data: &Data) -> Extent {
        if !self.afford(30 + self.known.len()) {
            return Extent::Unknown;
        }
        let extent = match data.plain() {
            Data::Const(value) => {
                self.afford(20 * value.as_list().map_or(0, |members| members.len()));
                Extent::of(value)
            }
            Data::Num(Num::Of(inner)) | Data::Set(Set::Of(inner)) => self.extent(inner),
            Data::Num(num) => Extent::number(self.range(num)),
            Data::Cond(_) => Extent::Truth,
            Data::Set(set) => {
                Extent::list(Length::up_to(self.rounds(set, &End::Above)), Extent::number(self.members(set)))
            }
            Data::If(test, yes, no) => self.given(test, true).extent(yes).hull(&self.given(test, false).extent(no)),
            Data::Call(call) => self.extent_of_call(call),
            Data::Fold(fold, item, clauses, _) => self.extent_of_fold(*fold, item, clauses),
            leaf => self.stored_extent(leaf).unwrap_or(Extent::Unknown),
        };
        self.with_known_length(data, extent)
    }

    fn with_known_length(&self, data: &Data, extent: Extent) -> Extent {
        let is_its_length = |atom: &Num| {
            matches!(atom, Num::Of(of) if matches!(&**of, Data::Call(call)
                if call.function == Function::Len && call.arguments[0] == *data))
        };
        let Some((_, known)) = self.known.iter().find(|(atom, _)| is_its_length(atom)) else { return extent };
        let Length { mut bound, mean } = extent.length();
        bound.range = bound.range.meet(known);
        extent.with_length(Length::from(bound).averaging(mean))
    }

    /// How often the body of `clauses` runs, and what is known there.
    pub fn binding_count(&self, clauses: &[Clause]) -> (Length, Facts) {
        let mut facts = self.clone();
        let mut count = Interval::new(1, 1);
        let mut mean = 1.0;
        for clause in clauses {
            let own = match clause {
                Clause::For(_, set) => Length::up_to(facts.rounds(set, &End::Above).ceil()),
                Clause::Each(_, members) => facts.extent(members).length(),
                Clause::If(test) => Length::up_to(1.0).averaging(1.0 / self.sharers(test, clauses)),
            };
            count = count.binary(BinOp::Mul, &own.bound.range);
            mean *= own.mean;
            facts.enter(clause);
        }
        (Length::from(count).averaging(mean.max(1.0)), facts)
    }

    /// Where `test` is `key == variable`, a binding passes for just one value of the variable. Then it is how many
    /// values that has, and else 1.
    fn sharers(&self, test: &Cond, clauses: &[Clause]) -> f64 {
        let Cond::Compare(CmpOp::Eq, a, b) = test else { return 1.0 };
        let is_outer = |variable: &Num| match variable {
            Num::Local(slot) => clauses.iter().all(|clause| !clause.slots().contains(slot)),
            other => matches!(other, Num::Var(_)),
        };
        let pairs = [(a, b), (b, a)].into_iter();
        let mut probes = pairs.filter(|(probe, key)| is_outer(probe) && !Node::Num(key).mentions(probe));
        probes.next().map_or(1.0, |(probe, _)| self.range(probe).size().max(1.0))
    }

    fn extent_of_fold(&self, fold: Fold, item: &Data, clauses: &[Clause]) -> Extent {
        if matches!(fold, Fold::Any | Fold::All) {
            return Extent::Truth;
        }
        let (count, inside) = self.binding_count(clauses);
        let item = inside.extent(item);
        let zero = Interval::new(0, 0);
        let any_count = count.bound.range.hull(&zero);
        let or_zero = item.range().hull(&zero);
        Extent::number(match (fold, &item) {
            (Fold::List, _) => return Extent::list(count, item),
            (Fold::Count | Fold::Mex, _) | (Fold::Sum, Extent::Truth) => any_count,
            // It holds every sum along the way.
            (Fold::Sum, _) => or_zero.binary(BinOp::Mul, &any_count),
            (Fold::Nimsum, Extent::Truth) => Interval::new(0, 1),
            (Fold::Nimsum, _) => or_zero.magnitude().finite().map_or(Interval::ALL, |most| {
                let top = Interval::new(1, 1).binary(BinOp::Shl, &Interval::point(&most.bits().into())).high;
                Interval::new(if or_zero.at_least(0) { 0.into() } else { top.negated() }, top.plus(&(-1).into()))
            }),
            (_, Extent::Number(_)) if !count.bound.range.at_least(1) => or_zero,
            _ => return item,
        })
    }

    fn extent_of_call(&self, Call { function, arguments, .. }: &Call) -> Extent {
        let of = |index: usize| self.extent(&arguments[index]);
        let length = |index: usize| of(index).length().bound.range;
        let all = || arguments.iter().map(|argument| self.extent(argument));
        let number = Extent::number;
        let one = Interval::new(1, 1);
        let shorter = |whole: &Extent| Length::up_to(whole.length().most()).averaging(whole.length().mean);
        match function {
            Function::List => Extent::list(Length::of(arguments.len()), Extent::all(all())),
            Function::Tuple => Extent::Tuple(all().collect()),
            Function::Member(origin) => of(0).member_at(literal_place(&arguments[1], *origin)),
            Function::Slice(Origin::Start, Origin::Start) => self.extent_of_slice(arguments),
            Function::Slice(..) => of(0).with_length(shorter(&of(0))),
            Function::Concat => Extent::all(all()).with_length(length(0).binary(BinOp::Add, &length(1))),
            Function::Repeat => of(0).with_length(length(0).binary(BinOp::Mul, &of(1).range().raised(0))),
            Function::Compare(_) | Function::Contains | Function::Distinct | Function::Tree | Function::Acyclic => {
                Extent::Truth
            }
            Function::Len => Extent::Number(of(0).length().bound),
            Function::Members => Extent::list(of(0).length(), of(0).member()),
            Function::Count | Function::Index => number(Interval::new(0, length(0).binary(BinOp::Add, &one).high)),
            Function::Sorted | Function::Reversed | Function::Step | Function::Defined => of(0),
            Function::Runs => {
                let run = vec![of(0).member(), number(Interval::new(1, length(0).high))];
                Extent::list(shorter(&of(0)), Extent::Tuple(run))
            }
            Function::Put(_) => match of(0) {
                Extent::List(length, member) => Extent::list(length, member.hull(&of(2))),
                text => text.hull(&of(2)).with_length(text.length()),
            },
            Function::Drop(_) => of(0).with_length(length(0).binary(BinOp::Sub, &one)),
            Function::Ord => number(of(0).codes()),
            Function::Chr => Extent::Text(Length::of(1), of(0).range()),
            Function::Str => digits_of(&of(0).range()),
            Function::Int => number(spelled_by(&of(0))),
            Function::Join => {
                let piece = of(0).member();
                Extent::Text(length(0).binary(BinOp::Mul, &piece.length().bound.range).into(), piece.codes())
            }
            Function::Letters | Function::LetterRange => {
                let codes = all().fold(Interval::EMPTY, |codes, item| codes.hull(&item.member().codes()));
                Extent::list(Length::up_to(codes.size()), Extent::Text(Length::of(1), codes))
            }
            Function::Subsets => {
                let members = of(0).length().most();
                let kept = all().nth(1).map_or(members, |kept| kept.range().high.to_f64().clamp(0.0, members));
                let ways =
                    if arguments.len() == 1 { members.exp2() } else { members.exp2().min(members.max(1.0).powf(kept)) };
                Extent::list(Length::up_to(ways), Extent::list(Length::up_to(kept), of(0).member()))
            }
            Function::Partitions => {
                let total = of(0).range().raised(0).high;
                // No number n has more partitions than e^(π √(2n/3)).
                let ways = (2.566 * total.to_f64().sqrt()).exp();
                let partition = Extent::list(Interval::new(0, total.clone()), number(Interval::new(1, total.clone())));
                Extent::list(Length::up_to(ways).averaging(ways / (1.0 + 6.9 * total.to_f64())), partition)
            }
            Function::Product => {
                let choice = of(0).member();
                let ways = choice.length().most().max(1.0).powf(of(0).length().most());
                Extent::list(Length::up_to(ways), Extent::list(of(0).length(), choice.member()))
            }
            Function::Reach => {
                let vertices = of(0).member().member_at(Some(1)).hull(&of(1));
                let most = (of(0).length().most() + 1.0).min(vertices.range().size());
                Extent::list(Length::up_to(most), vertices)
            }
            Function::Both => {
                let mut swapped = of(0).member();
                if let Extent::Tuple(members) = &mut swapped {
                    members.swap(0, 1);
                }
                Extent::list(length(0).binary(BinOp::Add, &length(0)), of(0).member().hull(&swapped))
            }
        }
    }

    fn extent_of_slice(&self, arguments: &[Data]) -> Extent {
        let whole = self.extent(&arguments[0]);
        let [from, to, step] = [1, 2, 3].map(|index| arguments[index].clone().into_num());
        let rest = whole.length().bound.range.binary(BinOp::Sub, &self.range(&from).raised(0));
        let span = self.range(&to.op(BinOp::Sub, from)).binary(BinOp::Min, &rest).raised(0);
        let length = if step == 1.into() { span } else { Interval::new(0, span.high) };
        let mean = whole.length().mean;
        whole.with_length(Length::from(length).averaging(mean))
    }
}

/// Of `str(n)`.
fn digits_of(range: &Interval) -> Extent {
    let sign = usize::from(!range.at_least(0));
    let longest = range.magnitude().finite().map_or(End::Above, |most| End::At((most.to_string().len() + sign).into()));
    let least_code = if sign == 0 { b'0' } else { b'-' };
    Extent::Text(Interval::new(1, longest).into(), Interval::new(u32::from(least_code), u32::from(b'9')))
}

/// Of `int(text)`. A lone character that is no digit counts by its code.
fn spelled_by(text: &Extent) -> Interval {
    let digits = text.length().most();
    if digits <= 1.0 {
        return text.codes().binary(BinOp::Sub, &Interval::point(&b'0'.into()));
    }
    if digits > MOST_DIGITS {
        return Interval::ALL;
    }
    let top = Interval::new(10, 10).binary(BinOp::Pow, &Interval::point(&(digits as u64).into())).high;
    Interval::new(if text.codes().at_least(b'0'.into()) { 0.into() } else { top.negated() }, top)
}
