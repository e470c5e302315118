//! What is known at each point of a program: bounds on registers, and forms that are not negative.
//!
//! Points make a tree, in which a point's ancestors are passed on every way to it. Whatever is learned makes a new
//! point, and holds at all that descend from it. Where two ways meet, they go on from their last common point.

use whowins_machine::Register;

use super::{Range, Word};

/// How many of the latest facts about a register are tried.
const FACTS_TRIED: usize = 6;

/// A point of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point(usize);

struct Node {
    parent: Point,
    depth: usize,
    /// The register whose bounds were narrowed here.
    narrowed: Option<(Register, Range)>,
}

struct AboutRegister {
    range: Range,
    narrower: Vec<(Point, Range)>,
    facts: Vec<(Point, Word)>,
}

pub(super) struct Knowledge {
    nodes: Vec<Node>,
    /// The present point, after its ancestors.
    path: Vec<Point>,
    registers: Vec<AboutRegister>,
}

fn saturated(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Knowledge {
    pub fn new() -> Knowledge {
        let root = Node { parent: Point(0), depth: 0, narrowed: None };
        Knowledge { nodes: vec![root], path: vec![Point(0)], registers: Vec::new() }
    }

    pub fn registers(&self) -> usize {
        self.registers.len()
    }

    pub fn register(&mut self, range: Range) -> Register {
        self.registers.push(AboutRegister { range, narrower: Vec::new(), facts: Vec::new() });
        Register(self.registers.len() as u32 - 1)
    }

    pub fn root(&self) -> Point {
        self.path[0]
    }

    pub fn here(&self) -> Point {
        self.path[self.path.len() - 1]
    }

    /// Whether every way here has passed `point`.
    pub fn has_passed(&self, point: Point) -> bool {
        self.path.get(self.nodes[point.0].depth) == Some(&point)
    }

    fn child(&mut self, parent: Point, narrowed: Option<(Register, Range)>) -> Point {
        let point = Point(self.nodes.len());
        self.nodes.push(Node { parent, depth: self.nodes[parent.0].depth + 1, narrowed });
        if let Some((register, range)) = narrowed {
            self.registers[register.0 as usize].narrower.push((point, range));
        }
        point
    }

    fn step(&mut self, narrowed: Option<(Register, Range)>) -> Point {
        let point = self.child(self.here(), narrowed);
        self.path.push(point);
        point
    }

    /// A new point, here.
    pub fn mark(&mut self) -> Point {
        self.step(None)
    }

    pub fn go_to(&mut self, mut point: Point) {
        self.path.resize(self.nodes[point.0].depth + 1, Point(usize::MAX));
        while !self.has_passed(point) {
            self.path[self.nodes[point.0].depth] = point;
            point = self.nodes[point.0].parent;
        }
    }

    /// The point where two ways meet. A register that both have narrowed keeps the hull of its two ranges.
    pub fn meeting(&mut self, a: Point, b: Point) -> Point {
        let mut points = [a, b];
        let mut narrowed: [Vec<(Register, Range)>; 2] = Default::default();
        while points[0] != points[1] {
            let deeper = usize::from(self.nodes[points[1].0].depth > self.nodes[points[0].0].depth);
            let node = &self.nodes[points[deeper].0];
            // The latest range is the narrowest.
            narrowed[deeper].extend(node.narrowed.filter(|new| narrowed[deeper].iter().all(|old| old.0 != new.0)));
            points[deeper] = node.parent;
        }
        let mut point = points[0];
        for &(register, range) in &narrowed[0] {
            if let Some((_, other)) = narrowed[1].iter().find(|other| other.0 == register) {
                point = self.child(point, Some((register, range.hull(other))));
            }
        }
        point
    }

    fn range_of(&self, register: Register) -> Range {
        let about = &self.registers[register.0 as usize];
        about.narrower.iter().rev().find(|(point, _)| self.has_passed(*point)).map_or(about.range, |found| found.1)
    }

    /// The greatest value of `sign * word`, by the ranges of its registers alone.
    fn plain_high(&self, sign: i64, word: &Word) -> i128 {
        let term = |&(register, factor): &(Register, i64)| {
            let range = self.range_of(register);
            i128::from(sign * factor) * i128::from(if sign * factor > 0 { range.high } else { range.low })
        };
        i128::from(sign) * i128::from(word.offset) + word.terms().iter().map(term).sum::<i128>()
    }

    /// The same with the help of one fact. Adding a multiple of it cannot lower the word, and may cancel a register.
    fn high(&self, sign: i64, word: &Word) -> i128 {
        let mut high = self.plain_high(sign, word);
        for &(register, factor) in word.terms() {
            let facts = self.registers[register.0 as usize].facts.iter().rev();
            for (_, fact) in facts.filter(|(point, _)| self.has_passed(*point)).take(FACTS_TRIED) {
                let multiple = -factor / fact.factor_of(register);
                if sign * multiple > 0
                    && let Some(sum) = word.combined(multiple, fact)
                {
                    high = high.min(self.plain_high(sign, &sum));
                }
            }
        }
        high
    }

    /// Bounds on a word. They cross only where no run can come here.
    pub fn range(&self, word: &Word) -> Range {
        Range { low: saturated(-self.high(-1, word)), high: saturated(self.high(1, word)) }
    }

    pub fn narrow(&mut self, register: Register, range: Range) {
        let before = self.range_of(register);
        let after = before.meet(&range);
        if after != before && !after.is_empty() {
            self.step(Some((register, after)));
        }
    }

    /// Learns that `fact` is not negative.
    pub fn learn(&mut self, fact: Word) {
        let high = self.plain_high(1, &fact);
        for &(register, factor) in fact.terms() {
            // The register may leave its best end only as far as the fact has room.
            let range = self.range_of(register);
            let room = high.div_euclid(factor.abs().into());
            let narrower = if factor > 0 {
                Range { low: saturated(i128::from(range.high) - room), ..range }
            } else {
                Range { high: saturated(i128::from(range.low) + room), ..range }
            };
            self.narrow(register, narrower);
        }
        if fact.terms().len() > 1 {
            let point = self.mark();
            for &(register, _) in fact.terms() {
                self.registers[register.0 as usize].facts.push((point, fact));
            }
        }
    }
}
