//! What all the programs for one game share: its data, its runtime, and what was worked out ahead of play.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};
use whowins_machine::Width;
use whowins_rules::{Calculator, Clause, Datum, Error, Function, Instance, Node, Span};

use crate::Refusal;
use crate::builder::Array;
use crate::forms::Form;
use crate::lower::PrefixSums;
use crate::runtime::Runtime;
use crate::signature::Signature;
use crate::store::{ColumnId, Identity, Numbers, Store};

/// The steps that a value which depends on nothing may take. Play may never need it.
const CLOSED_STEPS: u64 = 50_000_000;

/// Stands for an expression of the rules, which stay where they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(u8, usize);

impl NodeId {
    pub fn of(node: Node<'_>) -> NodeId {
        fn address<T>(part: &T) -> usize {
            std::ptr::from_ref(part).addr()
        }
        match node {
            Node::Num(num) => NodeId(0, address(num)),
            Node::Cond(cond) => NodeId(1, address(cond)),
            Node::Set(set) => NodeId(2, address(set)),
            Node::Data(data) => NodeId(3, address(data)),
        }
    }
}

/// What an expression depends on.
pub(crate) struct Uses {
    pub position: bool,
    /// The `for` variables that are bound outside it.
    pub slots: Vec<usize>,
    pub has_loops: bool,
}

/// Why the rules could not be lowered, where another try may do better.
#[derive(Clone, Copy)]
pub(crate) enum Complaint {
    /// A move takes this state variable out of its form.
    Misfit(usize),
    TooLong,
}

/// What is summed over a column.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Summand {
    Itself,
    /// 1 for each member that equals this.
    Equal(i64),
    /// The item of a fold.
    Item(NodeId),
}

/// What an index is of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Indexed {
    Members(Identity),
    /// The members of a loop, by one side of an equation.
    Join(NodeId),
}

pub(crate) struct Workshop {
    pub instance: Instance,
    pub store: Store,
    pub runtime: Runtime,
    /// That of each state variable, `turn` included.
    pub forms: Arc<[Form]>,
    pub may_unroll: bool,
    pub complaint: Option<Complaint>,
    /// About how many operations build the largest index, all in one run.
    pub index_work: u64,
    /// The shortcuts that the code takes, in words.
    pub shortcuts: BTreeSet<&'static str>,
    pub prefix_sums: FxHashMap<(ColumnId, Summand), Option<PrefixSums>>,
    /// For the column of a sublist, and each number from its least on: the bits of the members that equal it.
    pub masks: FxHashMap<ColumnId, Numbers>,
    /// For each index, a cell that says whether it is built.
    indexes: FxHashMap<Indexed, Array>,
    uses: FxHashMap<NodeId, Arc<Uses>>,
    /// Expressions have one number where they have one signature.
    numbers: FxHashMap<NodeId, usize>,
    signatures: FxHashMap<Signature, usize>,
    closed: FxHashMap<NodeId, Option<Datum>>,
    applied: FxHashMap<(Function, Vec<Identity>), Option<Datum>>,
}

impl Workshop {
    pub fn new(instance: &Instance, budget: &Budget) -> Workshop {
        Workshop {
            instance: instance.clone(),
            store: Store::new(budget),
            runtime: Runtime::new(budget),
            forms: Arc::new([]),
            may_unroll: true,
            complaint: None,
            index_work: 0,
            shortcuts: BTreeSet::new(),
            prefix_sums: FxHashMap::default(),
            indexes: FxHashMap::default(),
            uses: FxHashMap::default(),
            numbers: FxHashMap::default(),
            signatures: FxHashMap::default(),
            closed: FxHashMap::default(),
            masks: FxHashMap::default(),
            applied: FxHashMap::default(),
        }
    }

    pub fn uses(&mut self, node: Node<'_>) -> Arc<Uses> {
        let find = || {
            let mut uses = Uses { position: false, slots: Vec::new(), has_loops: false };
            let mut own = BTreeSet::new();
            for part in node.walk() {
                own.extend(part.own_clauses().iter().flat_map(Clause::slots));
                uses.position |= part.variable().is_some();
                uses.slots.extend(part.local().filter(|slot| !own.contains(slot) && !uses.slots.contains(slot)));
            }
            Arc::new(Uses { has_loops: !own.is_empty(), ..uses })
        };
        Arc::clone(self.uses.entry(NodeId::of(node)).or_insert_with(find))
    }

    /// A number that expressions share where they differ only in the names of their `for` variables.
    pub fn number_of(&mut self, node: Node<'_>) -> usize {
        let next = self.signatures.len();
        *self
            .numbers
            .entry(NodeId::of(node))
            .or_insert_with(|| *self.signatures.entry(Signature::of(node)).or_insert(next))
    }

    /// What the plain calculator gives within a bounded effort, unless that is an error.
    pub fn attempt<T>(&self, work: impl FnOnce(&mut Calculator) -> Result<T, Error>) -> Result<Option<T>, Stop> {
        let budget = self.runtime.meter.budget();
        let result = work(&mut Calculator::new(&[], &budget.with_steps(CLOSED_STEPS))).ok();
        budget.check().map(|()| result)
    }

    /// The value of a set or of data that depends on nothing.
    pub fn closed(&mut self, node: Node<'_>) -> Result<Option<Datum>, Stop> {
        if let Some(known) = self.closed.get(&NodeId::of(node)) {
            return Ok(known.clone());
        }
        let uses = self.uses(node);
        let value = match node {
            _ if uses.position || !uses.slots.is_empty() => None,
            Node::Data(data) => self.attempt(|calculator| calculator.data(data))?,
            Node::Set(set) => self.attempt(|calculator| calculator.set(set).map(Datum::Set))?,
            Node::Num(_) | Node::Cond(_) => None,
        };
        self.closed.insert(NodeId::of(node), value.clone());
        Ok(value)
    }

    /// A function of known values. Asked again, it gives the same value in the same place.
    pub fn apply(&mut self, function: Function, arguments: &[Datum]) -> Result<Option<Datum>, Stop> {
        let key = (function, arguments.iter().map(|argument| self.store.identity(argument)).collect());
        if let Some(known) = self.applied.get(&key) {
            return Ok(known.clone());
        }
        let value = self.attempt(|calculator| calculator.apply(function, arguments, Span::default()))?;
        self.applied.insert(key, value.clone());
        Ok(value)
    }

    /// The cell that says whether an index is built. Its address is the index's number.
    pub fn index(&mut self, of: Indexed) -> Result<Array, Refusal> {
        if let Some(&flag) = self.indexes.get(&of) {
            return Ok(flag);
        }
        let flag = self.store.array(Width::Bits64, 1)?;
        self.indexes.insert(of, flag);
        Ok(flag)
    }

    pub fn column_of(&mut self, datum: &Datum) -> Result<ColumnId, Refusal> {
        self.store.members_of(datum, &mut self.runtime.meter)
    }
}
