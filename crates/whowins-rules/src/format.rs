//! The judge format: how a contest problem's input and output look.

use crate::{Clause, Cond, Data, Game, Int, Node, Num, Outcome, Param, Set, Span, Type};

/// Something that the judge input gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// A param, by its index in `Game::params`.
    Param(usize),
    /// An input, by its index in `Game::inputs`.
    Input(usize),
    /// A count, by its index in [`Format::counts`].
    Count(usize),
}

/// How many cases, members or parts there are.
#[derive(Clone, Debug)]
pub struct Amount {
    /// Over what has been read, and params that nothing later changes.
    pub value: Num,
    /// Where it is written.
    pub span: Span,
}

/// One pair of square brackets in a field.
#[derive(Clone, Debug)]
pub enum Length {
    /// `[k]`.
    Given(Amount),
    /// `[]`: a number in the input, just before the members.
    Leading,
}

/// One item of a `read` or `cases` line.
///
/// A value is read by its type. A list or a set takes the next of the lengths and leaves the rest to its members. A
/// tuple leaves them all to each member. A text is one word; outside a tuple it takes a length, if one is left.
#[derive(Clone, Debug)]
pub struct Field {
    /// What is read; `None` for `_`, which is a number. Several take turns, a member of each to a row.
    pub columns: Vec<Option<Slot>>,
    /// Outermost first.
    pub lengths: Vec<Length>,
    /// Whether the first length counts the parts of a sum, and each row gives these inputs for one part. Other inputs
    /// are the same in every part. All such fields of a format have the same first length.
    pub is_parts: bool,
    /// For a lone text: the earlier number that `limits len(s) in n..n` ties its length to.
    pub stated_length: Option<Slot>,
    /// Whether it is the first of its `read` or `cases` line. In the strict layout, such a field starts a line.
    pub starts_line: bool,
    /// Where it is written.
    pub span: Span,
}

/// How the cases follow one another.
#[derive(Clone, Debug)]
pub enum Repeat {
    /// That many.
    Counted(Amount),
    /// Until a case of zeros, a final lone 0, or the end of input.
    UntilZero,
    /// Until a case that starts with this number, or the end of input.
    Until(Int),
    /// Until the end of input.
    UntilEof,
    /// One for each member of the set, as the value of the input of that index.
    Each(usize, Set),
}

/// A `cases` line, or its default.
#[derive(Clone, Debug)]
pub struct Cases {
    /// How they follow one another.
    pub repeat: Repeat,
    /// What each reads, before any cases inside it.
    pub fields: Vec<Field>,
    /// What stands between their answers.
    pub separator: String,
    /// The whole line; for the default, that of the start.
    pub span: Span,
}

/// `a in 1..9`: a problem's bounds on all the numbers in one value.
#[derive(Clone, Debug)]
pub struct Limit {
    /// What is bounded.
    pub slot: Slot,
    /// Its least value, over params and the names to its left.
    pub low: Num,
    /// Its greatest value, likewise.
    pub high: Num,
    /// Where it is written.
    pub span: Span,
}

/// What a value, or one column of it, may hold. Its expressions are over params and the names to its left.
#[derive(Clone, Debug)]
pub enum Allowed {
    /// The least and the greatest of all the numbers in it.
    Numbers(Num, Num),
    /// All the characters in it: a text, or a set of characters.
    Characters(Data),
    /// One for each member of the tuples in it.
    Columns(Vec<Allowed>),
}

/// What a limit is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// The numbers or the characters in the value.
    Contents,
    /// The length of the value at depth 0, of each member at depth 1, and so on.
    Length(usize),
}

/// Any limit but a [`Limit`]: one on characters, columns, lengths or a total.
#[derive(Clone, Debug)]
pub struct FurtherLimit {
    /// What is bounded.
    pub slot: Slot,
    /// Which side of it.
    pub measure: Measure,
    /// Whether it bounds the sum of all that is measured, over all the cases of one input.
    pub is_total: bool,
    /// Always [`Allowed::Numbers`] for a length or a total.
    pub allowed: Allowed,
    /// Where it is written.
    pub span: Span,
}

/// An `assume` line: a promise about one case.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// Over params, inputs and counts.
    pub condition: Cond,
    /// The whole line.
    pub span: Span,
}

/// A `print` line. It writes one line for each binding of its clauses.
#[derive(Clone, Debug)]
pub struct Print {
    /// What it writes, each with its type.
    pub items: Vec<(Type, Data)>,
    /// Its loops and guards, outermost first.
    pub clauses: Vec<Clause>,
    /// `print one of …`: only the first line is written, and any of them would be right.
    pub is_choice: bool,
    /// The whole line.
    pub span: Span,
}

/// The judge format, with the defaults filled in. An input gets a value once for each case, unless nothing that
/// is said about a case needs it.
///
/// In its expressions `Num::Var` is an input or, past the inputs, a count.
#[derive(Clone, Debug)]
pub struct Format {
    /// The names of the counts.
    pub counts: Vec<String>,
    /// The bounds on numbers, left to right.
    pub limits: Vec<Limit>,
    /// All other bounds, left to right.
    pub further_limits: Vec<FurtherLimit>,
    /// What is read once, at the top.
    pub header: Vec<Field>,
    /// The cases.
    pub cases: Cases,
    /// The cases inside each of those, which are then the ones that are answered.
    pub inner_cases: Option<Cases>,
    /// The `say` words, by `Outcome as usize`, with `{case}` still in them.
    pub words: [Option<String>; 3],
    /// The promises about each case.
    pub assumptions: Vec<Assumption>,
    /// What is written for each case in place of a word; none where the words count.
    pub prints: Vec<Print>,
}

impl Slot {
    /// The slot that an expression of the judge format is, given how many inputs the game has.
    pub fn of(node: Node<'_>, inputs: usize) -> Option<Slot> {
        let variable = |index: usize| index.checked_sub(inputs).map_or(Slot::Input(index), Slot::Count);
        node.param().map(Slot::Param).or(node.variable().map(variable))
    }
}

impl Field {
    /// All that it gives a value.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.columns.iter().flatten().copied()
    }
}

impl Print {
    /// Its expressions.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.clauses.iter().map(Node::from).chain(self.items.iter().map(|(_, item)| Node::Data(item)))
    }
}

impl Format {
    /// The `cases` lines, outermost first.
    pub fn levels(&self) -> impl Iterator<Item = &Cases> {
        std::iter::once(&self.cases).chain(&self.inner_cases)
    }

    /// Every field, in the order of reading.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.header.iter().chain(self.levels().flat_map(|cases| &cases.fields))
    }

    /// Whether a case is a sum of several lists of inputs.
    pub fn reads_parts(&self) -> bool {
        self.fields().any(|field| field.is_parts)
    }

    /// The params that the input gives, in the order of reading.
    pub fn read_params(&self) -> impl Iterator<Item = usize> {
        self.fields()
            .flat_map(Field::slots)
            .filter_map(|slot| if let Slot::Param(index) = slot { Some(index) } else { None })
    }

    /// Whether the start of a case is played. Otherwise `print` asks only about other starts.
    pub fn plays_each_case(&self) -> bool {
        let is_about_case = |node: Node<'_>| matches!(node, Node::Data(Data::Ask(question, None, _)) if *question != crate::Question::Case);
        self.prints.is_empty() || self.prints.iter().flat_map(Print::nodes).flat_map(Node::walk).any(is_about_case)
    }
}

/// For each param, whether the value of `node` rests on it. One that `is_given` no longer rests on those in its default.
pub fn params_behind(node: Node<'_>, params: &[Param], is_given: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut is_behind = vec![false; params.len()];
    let mut waiting = vec![node];
    while let Some(next) = waiting.pop() {
        for index in next.walk().filter_map(Node::param) {
            if !std::mem::replace(&mut is_behind[index], true) && !is_given(index) {
                waiting.push(params[index].default.node());
            }
        }
    }
    is_behind
}

impl Game {
    /// The judge's word for a result of the player who starts, with any `{case}` still in it.
    pub fn verdict(&self, outcome: Outcome) -> &str {
        self.verdict_for(self.first, outcome)
    }

    /// The same, where `starter` is the index of the player who starts.
    pub fn verdict_for(&self, starter: usize, outcome: Outcome) -> &str {
        let winner = || self.winner_after(starter, outcome).unwrap_or("Draw");
        self.format.words[outcome as usize].as_deref().unwrap_or_else(winner)
    }

    /// Who wins, given the result for the player who starts.
    pub fn winner(&self, outcome: Outcome) -> Option<&str> {
        self.winner_after(self.first, outcome)
    }

    /// Who wins, given the result for the player of index `starter`.
    pub fn winner_after(&self, starter: usize, outcome: Outcome) -> Option<&str> {
        match outcome {
            Outcome::Win => Some(&self.players[starter]),
            Outcome::Lose => Some(&self.players[1 - starter]),
            Outcome::Draw => None,
        }
    }

    /// The type of a slot's values.
    pub fn slot_type(&self, slot: Slot) -> Type {
        match slot {
            Slot::Param(index) => self.params[index].kind(),
            Slot::Input(index) => self.input_types[index].settled(),
            Slot::Count(_) => Type::Number,
        }
    }

    /// The user's name for a slot.
    pub fn slot_name(&self, slot: Slot) -> &str {
        match slot {
            Slot::Param(index) => &self.params[index].name,
            Slot::Input(index) => &self.inputs[index],
            Slot::Count(index) => &self.format.counts[index],
        }
    }
}
