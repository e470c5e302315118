//! Reads an expression at many positions at once: each variable stands for a span.

use whowins_budget::{Budget, Meter, Stop};
use whowins_rules::{BinOp, Calculator, Clause, Cond, Error, Int, IntSet, Linear, Node, Num, Set};

use super::span::{ENDLESS, Span, Truth};

/// One reading of all the moves may take this many steps.
const LONGEST_READING: u64 = 300_000;

/// Why a reading has no result.
#[derive(Debug)]
pub(super) enum Halt {
    /// The result may differ among the positions, or be an error at one.
    Unsure,
    /// It depends on a line that is not worked out as far.
    Waits,
    /// A move leads to a line that is not in the table.
    NewLine(Vec<Span>),
    Stop(Stop),
}

pub(super) type Reading<T> = Result<T, Halt>;

/// What is known of a set within a span.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Every number, at every position.
    All,
    /// Some number, at every position.
    One,
    /// Perhaps nothing.
    Maybe,
}

/// Between them they hold every member of a set.
pub(super) type Pieces = Vec<(Span, Holds)>;

pub(super) struct Reader {
    pub variables: Vec<Span>,
    locals: Vec<Span>,
    /// A variable's index, its residue and the modulus, where only such values of it are meant.
    pub class: Option<(usize, i128, i128)>,
    meter: Meter,
    /// The steps that it has spent.
    pub steps: u64,
    steps_at_most: u64,
}

impl Reader {
    pub fn new(budget: &Budget) -> Reader {
        let meter = budget.meter();
        Reader { variables: Vec::new(), locals: Vec::new(), class: None, meter, steps: 0, steps_at_most: 0 }
    }

    /// Begins a reading at these positions.
    pub fn stand_at(&mut self, variables: &[Span]) {
        variables.clone_into(&mut self.variables);
        self.class = None;
        self.steps_at_most = self.steps + LONGEST_READING;
    }

    #[inline]
    pub fn tick(&mut self, steps: u64) -> Reading<()> {
        self.steps += steps;
        self.meter.tick(steps).map_err(Halt::Stop)?;
        if self.is_weary() { Err(Halt::Unsure) } else { Ok(()) }
    }

    /// Whether this reading has taken too long.
    pub fn is_weary(&self) -> bool {
        self.steps > self.steps_at_most
    }

    #[inline]
    pub fn bind(&mut self, slot: usize, span: Span) {
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, Span::ALL);
        }
        self.locals[slot] = span;
    }

    /// Holds its value at each position.
    #[inline]
    pub fn num(&mut self, num: &Num) -> Reading<Span> {
        match num {
            Num::Const(value) => Ok(Span::of(value)),
            Num::Var(index) => self.variables.get(*index).copied().ok_or(Halt::Unsure),
            Num::Local(slot) => self.locals.get(*slot).copied().ok_or(Halt::Unsure),
            _ => self.compound(num),
        }
    }

    fn compound(&mut self, num: &Num) -> Reading<Span> {
        self.tick(2)?;
        match num {
            Num::Let(named) => self.num(&named.body),
            Num::Unary(op, a, _) => self.num(a)?.unary(*op).ok_or(Halt::Unsure),
            Num::Binary(BinOp::Sub, whole, share, _)
                if let Num::Binary(BinOp::Div, same, by, _) = &**share
                    && same == whole =>
            {
                self.num(whole)?.less_a_share(self.num(by)?).ok_or(Halt::Unsure)
            }
            Num::Binary(op, left, right, _) => {
                let (a, b) = (self.num(left)?, self.num(right)?);
                if let Some(remainder) = self.remainder(*op, left, b)? {
                    return Ok(Span::at(remainder));
                }
                a.binary(*op, b).ok_or(Halt::Unsure)
            }
            Num::If(test, yes, no) => match self.cond(test)? {
                Some(holds) => self.num(if holds { yes } else { no }),
                None => Ok(self.num(yes)?.hull(self.num(no)?)),
            },
            _ => Ok(Span::of(&self.exactly(Node::Num(num), |plain| plain.num(num))?.ok_or(Halt::Unsure)?)),
        }
    }

    /// `left % right` or `left & 1`, where the class of the positions settles it.
    #[inline]
    fn remainder(&mut self, op: BinOp, left: &Num, right: Span) -> Reading<Option<i128>> {
        let Some((_, _, modulus)) = self.class else { return Ok(None) };
        let divisor = match (op, right.only()) {
            (BinOp::Mod, Some(divisor @ 1..)) => divisor,
            (BinOp::And, Some(1)) => 2,
            _ => return Ok(None),
        };
        Ok(if modulus % divisor == 0 { self.residue(left)?.map(|residue| residue % divisor) } else { None })
    }

    /// What `num` leaves when divided by the class's modulus, if that is the same at each position.
    pub fn residue(&mut self, num: &Num) -> Reading<Option<i128>> {
        let Some((variable, residue, modulus)) = self.class else { return Ok(Some(0)) };
        let known = match num.plain() {
            Num::Var(index) if *index == variable => Some(residue),
            Num::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), a, b, _) => {
                match (op, self.residue(a)?, self.residue(b)?) {
                    (BinOp::Mul, Some(0), _) | (BinOp::Mul, _, Some(0)) => Some(0),
                    (BinOp::Add, Some(a), Some(b)) => Some(a + b),
                    (BinOp::Sub, Some(a), Some(b)) => Some(a - b),
                    (_, a, b) => a.zip(b).map(|(a, b)| a * b),
                }
            }
            other => self.num(other)?.only(),
        };
        Ok(known.map(|value| value.rem_euclid(modulus)))
    }

    /// What it is at each position.
    pub fn cond(&mut self, cond: &Cond) -> Reading<Truth> {
        self.tick(2)?;
        Ok(match cond {
            Cond::Const(value) => Some(*value),
            Cond::Let(named) => self.cond(&named.body)?,
            Cond::Not(inner) => self.cond(inner)?.map(|holds| !holds),
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                let mut otherwise = Some(!decider);
                for item in items {
                    match self.cond(item)? {
                        Some(holds) if holds == decider => return Ok(Some(decider)),
                        Some(_) => {}
                        None => otherwise = None,
                    }
                }
                otherwise
            }
            Cond::Compare(op, a, b) => self.num(a)?.compare(*op, self.num(b)?),
            Cond::If(test, yes, no) => match self.cond(test)? {
                Some(holds) => self.cond(if holds { yes } else { no })?,
                None => {
                    let (yes, no) = (self.cond(yes)?, self.cond(no)?);
                    yes.filter(|_| yes == no)
                }
            },
            Cond::In(value, set) => self.membership(cond, value, set)?,
            Cond::Of(_) => return Err(Halt::Unsure),
        })
    }

    fn membership(&mut self, whole: &Cond, value: &Num, set: &Set) -> Reading<Truth> {
        let value = self.num(value)?;
        if !matches!(set.plain(), Set::Const(_) | Set::Range(..)) {
            if let Some(holds) = self.exactly(Node::Cond(whole), |plain| plain.cond(whole))? {
                return Ok(Some(holds));
            }
            // Beyond a word, a test for primality is an error.
            if value.high > u64::MAX.into() {
                return Err(Halt::Unsure);
            }
        }
        let mut pieces = Pieces::new();
        self.pieces(set, Span::at(value.high), &mut pieces)?;
        if pieces.iter().any(|&(span, holds)| holds == Holds::All && value.is_within(span)) {
            return Ok(Some(true));
        }
        Ok(pieces.iter().all(|(span, _)| span.meet(value).is_empty()).then_some(false))
    }

    /// The pieces of a finite set.
    pub fn members(&mut self, set: &Set) -> Reading<Pieces> {
        let mut pieces = Pieces::new();
        self.pieces(set, Span { low: ENDLESS, high: ENDLESS }, &mut pieces)?;
        Ok(pieces)
    }

    /// Adds the pieces of the members up to `cap`.
    fn pieces(&mut self, set: &Set, cap: Span, pieces: &mut Pieces) -> Reading<()> {
        self.tick(4)?;
        match set {
            Set::Let(named) => self.pieces(&named.body, cap, pieces),
            Set::Const(known) => self.known_pieces(known, cap, pieces),
            Set::Range(low, high) => self.range(low, high, cap, pieces),
            Set::List(items) => {
                items.iter().try_for_each(|(low, high)| self.range(low, high.as_ref().unwrap_or(low), cap, pieces))
            }
            Set::Upto(inner, bound) => {
                let bound = self.num(bound)?;
                self.pieces(inner, lesser(cap, bound), pieces)
            }
            Set::If(test, yes, no) => {
                let holds = self.cond(test)?.ok_or(Halt::Unsure)?;
                self.pieces(if holds { yes } else { no }, cap, pieces)
            }
            _ if cap.high == ENDLESS && !set.is_finite() => {
                pieces.push((Span::new(1, ENDLESS), Holds::Maybe));
                if Node::Set(set).can_fail() { Err(Halt::Unsure) } else { Ok(()) }
            }
            _ => {
                let capped = (cap.high < ENDLESS).then(|| Set::Upto(Box::new(set.clone()), cap.high.into()));
                let known = self.exactly(Node::Set(set), |plain| plain.set(capped.as_ref().unwrap_or(set)))?;
                self.known_pieces(&known.ok_or(Halt::Unsure)?, cap, pieces)
            }
        }
    }

    fn known_pieces(&mut self, set: &IntSet, cap: Span, pieces: &mut Pieces) -> Reading<()> {
        for (low, high) in set.runs() {
            self.tick(1)?;
            add_range(Span::of(low), lesser(Span::of(high), cap), false, pieces);
        }
        Ok(())
    }

    fn range(&mut self, from: &Num, to: &Num, cap: Span, pieces: &mut Pieces) -> Reading<()> {
        let (low, high) = (self.num(from)?, self.num(to)?);
        if std::ptr::eq(from, to) && low.high <= cap.low {
            pieces.push((low, if low.only().is_some() { Holds::All } else { Holds::One }));
            return Ok(());
        }
        let ends_overlap = low.high > high.low && low.low <= high.high;
        let is_inhabited = ends_overlap && high.high <= cap.low && self.is_at_most(from, to)?;
        add_range(low, lesser(high, cap), is_inhabited, pieces);
        Ok(())
    }

    /// Whether `a <= b` shows in their forms, as with `n / k` and `(n + k - 1) / k`. Neither is an error.
    fn is_at_most(&mut self, a: &Num, b: &Num) -> Reading<bool> {
        if let (Num::Binary(BinOp::Div, a, by, _), Num::Binary(BinOp::Div, b, also_by, _)) = (a.plain(), b.plain())
            && by == also_by
        {
            return self.is_at_most(a, b);
        }
        self.tick(40)?;
        Ok(self.num(&Linear::of(b).minus(&Linear::of(a)).to_num())?.low >= 0)
    }

    /// What the plain evaluator gives, where `node` reads only single numbers.
    fn exactly<T>(
        &mut self,
        node: Node<'_>,
        work: impl FnOnce(&mut Calculator) -> Result<T, Error>,
    ) -> Reading<Option<T>> {
        let budget = self.meter.budget().with_steps(LONGEST_READING);
        let mut plain = Calculator::new(&[], &budget);
        let mut own_slots = Vec::new();
        for node in node.walk() {
            self.tick(10)?;
            own_slots.extend(node.own_clauses().iter().flat_map(Clause::slots));
            let Node::Num(name @ (Num::Var(_) | Num::Local(_))) = node else { continue };
            if node.local().is_some_and(|slot| own_slots.contains(&slot)) {
                continue;
            }
            let Some(value) = self.num(name)?.only() else { return Ok(None) };
            if let Some(slot) = node.local() {
                plain.bind(slot, Int::from(value));
            }
        }
        let result = work(plain.at(&self.variables.iter().map(|span| span.low.into()).collect::<Vec<Int>>()));
        drop(plain);
        self.steps += budget.steps_spent();
        self.meter.budget().check().map_err(Halt::Stop)?;
        result.map(Some).map_err(|_| Halt::Unsure)
    }
}

fn lesser(a: Span, b: Span) -> Span {
    Span { low: a.low.min(b.low), high: a.high.min(b.high) }
}

/// Adds the pieces of `low..high`. One that `is_inhabited` is empty at no position.
fn add_range(low: Span, high: Span, is_inhabited: bool, pieces: &mut Pieces) {
    let core = Span { low: low.high, high: high.low };
    let hull = Span { low: low.low, high: high.high };
    if !core.is_empty() {
        pieces.push((core, Holds::All));
        pieces.extend([low, high].into_iter().filter(|end| end.only().is_none()).map(|end| (end, Holds::One)));
    } else if is_inhabited {
        pieces.extend([(low, Holds::One), (high, Holds::One), (hull, Holds::Maybe)]);
    } else if !hull.is_empty() {
        pieces.push((hull, Holds::Maybe));
    }
}
