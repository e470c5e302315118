//! The grammar of views: which steps a view may take, and what each costs.

use std::collections::BTreeSet;

use super::column::{Column, Cost, Kind};
use super::cuts::{Cut, Part};
use super::folds::Fold;
use super::map::Map;
use super::op::Op;
use super::shapes::Shape;
use super::view::{Stage, View};
use super::words::Words;

/// With no more letters than this, each is told apart, whether the rules name it or not.
const FEW_LETTERS: usize = 4;
/// Only so many of the first params and number inputs are used in maps.
const MOST_NUMBERS: usize = 3;

#[derive(Clone, Debug)]
pub(super) enum Action {
    Shape(Shape),
    Map(Map),
    /// A part by so many members.
    Part(Part, Map),
    /// From a test: the members that pass it.
    Members,
    /// From a test: the places that pass it, where the first has this number.
    Places(i64),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub action: Action,
    pub cost: Cost,
    /// The stage of the view that it makes.
    pub stage: Stage,
    /// Shared by the steps that make siblings.
    pub group: Option<&'static str>,
}

/// The steps from one view.
pub(super) struct Steps<'a> {
    pub view: &'a View,
    pub words: &'a Words,
    numbers: &'a [Column],
    /// What a step may cost at most.
    pub allowed: Cost,
    stage: Stage,
    all: Vec<Step>,
}

/// The letters in `view` that a formula may name.
pub(super) fn notable_letters(view: &View, words: &Words) -> Vec<char> {
    let codes: BTreeSet<i64> = view.lists.members.iter().copied().collect();
    let is_named = |letter: &char| words.texts.iter().any(|text| text.chars().count() <= 3 && text.contains(*letter));
    let letters = codes.iter().filter_map(|&code| char::from_u32(code as u32));
    letters.filter(|letter| codes.len() <= FEW_LETTERS || is_named(letter)).take(2 * FEW_LETTERS).collect()
}

impl<'a> Steps<'a> {
    pub fn from(view: &'a View, words: &'a Words, numbers: &'a [Column], allowed: Cost) -> Vec<Step> {
        let mut steps = Steps { view, words, numbers, allowed, stage: Stage::Input, all: Vec::new() };
        match view.kind {
            _ if allowed == 0 => {}
            Kind::Truth => steps.selections(),
            Kind::Letter => steps.for_letters(),
            Kind::Number => steps.for_numbers(),
        }
        steps.all
    }

    /// Goes on to `stage`, and tells whether the view is not yet past it.
    fn enter(&mut self, stage: Stage) -> bool {
        self.stage = stage;
        self.view.stage < stage
    }

    pub fn add(&mut self, cost: Cost, group: Option<&'static str>, action: Action) {
        if cost <= self.allowed {
            self.all.push(Step { action, cost, stage: self.stage, group });
        }
    }

    fn shape(&mut self, cost: Cost, shape: Shape) {
        self.add(cost, None, Action::Shape(shape));
    }

    pub fn map(&mut self, cost: Cost, map: Map) {
        self.add(cost, None, Action::Map(map));
    }

    pub fn numbers(&self) -> Vec<Map> {
        (0..self.numbers.len().min(MOST_NUMBERS)).map(Map::Number).collect()
    }

    fn selections(&mut self) {
        if self.enter(Stage::Selected) {
            self.add(1, None, Action::Members);
            self.add(1, None, Action::Places(0));
            self.add(1, None, Action::Places(1));
        }
    }

    /// What serves members of any kind. The runs of each of `notable` are told apart.
    fn rearrangements(&mut self, notable: &[i64]) {
        if self.enter(Stage::Ordered) {
            self.shape(2, Shape::Rising);
            self.shape(if self.view.is_sorted { 2 } else { 3 }, Shape::Falling);
            self.shape(2, Shape::Reversed);
        }
        if self.enter(Stage::Reshaped) && self.view.stage == Stage::Input {
            self.shape(1, Shape::Multiplicities);
            self.shape(2, Shape::RunLengths(None));
            self.shape(3, Shape::Distinct);
            self.shape(4, Shape::RunMembers);
            for &member in notable {
                self.add(2, Some("runs"), Action::Shape(Shape::RunLengths(Some(member))));
            }
        }
        if self.enter(Stage::Cut) {
            let mut cut = |cost, group, cut| self.add(cost, group, Action::Shape(Shape::Cut(cut)));
            for skipped in 0..2 {
                cut(2, Some("turns"), Cut::Stride(skipped, 2));
                cut(2, Some("turns from the end"), Cut::FromEnd(skipped));
            }
            cut(2, None, Cut::ButLast);
            cut(2, None, Cut::Stride(1, 1));
            cut(3, None, Cut::Inner);
            cut(2, Some("halves"), Cut::FirstHalf);
            cut(2, Some("halves"), Cut::SecondHalf);
            (0..3).for_each(|skipped| cut(4, None, Cut::Stride(skipped, 3)));
            let constants = self.words.constants.iter().flat_map(|&constant| [constant, constant - 1].map(Map::Const));
            for count in self.numbers().into_iter().chain(constants) {
                for part in [Part::First, Part::Last, Part::AfterFirst, Part::BeforeLast] {
                    self.add(2, None, Action::Part(part, count.clone()));
                }
            }
        }
        if self.enter(Stage::Tested) && self.view.stage <= Stage::Ordered {
            self.shape(2, Shape::Neighbours(Op::Eq));
            self.shape(2, Shape::Neighbours(Op::Lt));
            self.shape(2, Shape::Neighbours(Op::Gt));
            self.shape(3, Shape::Mirrored(Op::Eq));
        }
    }

    fn for_letters(&mut self) {
        let letters = notable_letters(self.view, self.words);
        self.rearrangements(&letters.iter().map(|&letter| letter as i64).collect::<Vec<_>>());
        if self.enter(Stage::Read) {
            let has = |letters: std::ops::RangeInclusive<char>| {
                self.view
                    .lists
                    .members
                    .iter()
                    .any(|&code| (*letters.start() as i64..=*letters.end() as i64).contains(&code))
            };
            let first = [('a', 'z'), ('A', 'Z')].into_iter().find(|&(first, last)| has(first..=last));
            if has('2'..='9') {
                self.shape(1, Shape::Digits);
            } else if let Some((first, _)) = first {
                self.shape(4, Shape::Ranks(first));
            }
        }
        if self.enter(Stage::Tested) {
            for letter in letters {
                self.add(1, Some("letters"), Action::Map(Map::Member.op(Op::Eq, Map::Letter(letter))));
            }
            for text in self.words.texts.iter().filter(|text| text.chars().count() > 1) {
                self.add(2, Some("sets of letters"), Action::Map(Map::Among(text.as_str().into())));
            }
            self.against_own(4, &[Fold::First, Fold::Last, Fold::Min, Fold::Max]);
        }
    }

    fn for_numbers(&mut self) {
        let is_binary = self.view.lists.members.iter().all(|member| (0..=1).contains(member));
        self.rearrangements(if is_binary { &[0, 1] } else { &[] });
        if self.enter(Stage::Reshaped) {
            self.differences();
        }
        if self.enter(Stage::Tested) {
            self.tests();
        }
        if self.enter(Stage::Mapped) {
            self.maps(0);
        } else if self.enter(Stage::MappedTwice) {
            self.maps(1);
        }
        if self.enter(Stage::Last) {
            for skipped in (0..2).filter(|_| !is_binary) {
                self.add(2, Some("largest first"), Action::Shape(Shape::InTurns { is_falling: true, skipped }));
                self.add(4, Some("least first"), Action::Shape(Shape::InTurns { is_falling: false, skipped }));
            }
            if self.view.stage == Stage::Selected {
                self.words.maps.iter().for_each(|(cost, map)| self.map(*cost, map.clone()));
                self.maps(0);
                self.shape(3, Shape::Squares);
            }
        }
    }

    fn differences(&mut self) {
        let gaps = |before, less| Shape::Gaps { before, less };
        self.shape(2, gaps(None, 0));
        self.shape(2, gaps(Some(0), 0));
        self.shape(3, gaps(None, 1));
        self.shape(2, gaps(Some(0), 1));
        self.shape(2, gaps(Some(-1), 1));
        for op in [Op::Distance, Op::Min, Op::Max, Op::Add, Op::Xor] {
            self.shape(4, Shape::Neighbours(op));
        }
        self.shape(4, Shape::Opposite(Op::Sub));
        self.shape(4, Shape::Mirrored(Op::Distance));
        self.shape(4, Shape::Mirrored(Op::Add));
    }
}
