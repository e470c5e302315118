//! All that the input gives, as params: the game's own, then its inputs, its counts, and two that the program works out.
//!
//! A variable is then always a coordinate of a position, and what is over params alone can be worked out once.

use whowins_analysis::{Extent, Facts};
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_rules::format::{Repeat, Slot, params_behind};
use whowins_rules::{
    Clause, Cond, Data, Game, Instance, Int, Node, Num, Param, ParamDefault, Rewrite, Setup, Span, Type,
};

use crate::terms::{member, normalised};

/// The stages of a program: the top of the input, a case, a case within it, and the time after a case is solved.
pub(super) const TOP: usize = 0;
pub(super) const SOLVED: usize = 3;

#[derive(Clone)]
pub(super) struct Givens {
    /// With all those params.
    pub game: Game,
    /// With the defaults of the params that are read.
    pub instance: Instance,
    /// By param: its type, and the stage at which it is known. An input that is read as parts is the list of them.
    pub kinds: Vec<Type>,
    pub stages: Vec<usize>,
    /// What stands for each of the game's own params.
    meanings: Vec<Data>,
    /// The `for` variable that counts the parts which are read.
    pub part: usize,
    /// The bound on numbers that have no limit, and the name of one such.
    pub to: Int,
    pub unlimited: Option<String>,
    pub facts: Facts,
    /// The lists that are promised to hold no member twice.
    pub distinct: Vec<Data>,
    /// For estimates: the cases of each `cases` line, and whether the first has no limit.
    pub cases: [f64; 2],
    pub has_any_cases: bool,
    pub budget: Budget,
}

impl Givens {
    pub fn new(setup: &Setup, instance: &Instance, to: Option<&Int>, budget: &Budget) -> Result<Givens, Error> {
        let own = &*setup.game;
        let to = whowins_contest::domain::bound_or_default(to)?;
        let mut game = own.clone();
        let added = own.inputs.iter().chain(&own.format.counts).map(String::as_str).chain(["test", "answer"]);
        let default = ParamDefault::Number(0.into());
        game.params.extend(added.map(|name| Param {
            name: name.to_owned(),
            default: default.clone(),
            span: Span::default(),
        }));
        game.locals.push("part".to_owned());

        let mut kinds = Vec::from_iter(own.params.iter().map(Param::kind).chain(own.input_types.iter().cloned()));
        kinds.resize(game.params.len(), Type::Number);
        let mut givens = Givens {
            stages: vec![TOP; kinds.len()],
            part: own.locals.len(),
            facts: Facts::new(kinds.len(), budget),
            instance: instance.clone(),
            meanings: Vec::new(),
            unlimited: None,
            distinct: Vec::new(),
            cases: [1.0; 2],
            has_any_cases: false,
            budget: budget.clone(),
            game,
            kinds,
            to,
        };
        givens.place_slots();
        givens.settle_params(setup);
        givens.learn_limits(1.0);
        givens.facts.check()?;
        Ok(givens)
    }

    fn place_slots(&mut self) {
        let game = self.instance.game().clone();
        let levels = game.format.levels().map(|cases| (&cases.fields, Some(&cases.repeat)));
        for (stage, (fields, repeat)) in [(&game.format.header, None)].into_iter().chain(levels).enumerate() {
            let walked =
                if let Some(Repeat::Each(input, _)) = repeat { Some((Slot::Input(*input), false)) } else { None };
            let read = fields.iter().flat_map(|field| field.slots().map(|slot| (slot, field.is_parts)));
            for (slot, is_parts) in read.chain(walked) {
                let param = self.param_of(slot);
                self.stages[param] = stage;
                if is_parts {
                    self.kinds[param] = Type::list(self.kinds[param].clone());
                }
            }
        }
        let (case, answer) = (self.case_number(), self.answer());
        (self.stages[case], self.stages[answer]) = (self.case_stage(), SOLVED);
    }

    /// A param that is not read has its value, unless its default uses one that is.
    fn settle_params(&mut self, setup: &Setup) {
        let game = &*setup.game;
        let is_read = |index: usize| game.format.read_params().any(|read| read == index);
        for (index, param) in game.params.iter().enumerate() {
            let is_given = |index: usize| is_read(index) || setup.overrides[index].is_some();
            let behind = params_behind(param.default.node(), &game.params, is_given);
            let meaning = if is_read(index) {
                self.leaf(index)
            } else if !is_given(index) && (0..index).any(|earlier| behind[earlier] && is_read(earlier)) {
                self.over_state(param.default.node())
            } else {
                Data::Const(self.instance.params()[index].datum())
            };
            self.meanings.push(meaning);
        }
    }

    /// The game as its user wrote it.
    pub fn own(&self) -> &Game {
        self.instance.game()
    }

    pub fn param_of(&self, slot: Slot) -> usize {
        let own = self.own();
        match slot {
            Slot::Param(index) => index,
            Slot::Input(index) => own.params.len() + index,
            Slot::Count(index) => own.params.len() + own.inputs.len() + index,
        }
    }

    /// The param for the number of a case.
    pub fn case_number(&self) -> usize {
        self.kinds.len() - 2
    }

    /// The param for the value of a case's own start.
    pub fn answer(&self) -> usize {
        self.kinds.len() - 1
    }

    /// That of the cases which are answered.
    pub fn case_stage(&self) -> usize {
        self.own().format.levels().count()
    }

    /// The stage from which on `nodes` can be worked out.
    pub fn stage<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> usize {
        crate::lower::stage(&self.stages, nodes)
    }

    /// How many cases are answered while what is known at `stage` stays the same.
    pub fn cases_within(&self, stage: usize) -> f64 {
        self.cases.iter().skip(stage).product()
    }

    pub fn guessed_cases(&self) -> Option<f64> {
        self.has_any_cases.then_some(self.cases[0])
    }

    /// The params that the input gives, in the order of reading.
    pub fn read_params(&self) -> Vec<usize> {
        let format = &self.own().format;
        let walked =
            |repeat: &Repeat| if let Repeat::Each(input, _) = repeat { Some(Slot::Input(*input)) } else { None };
        let in_cases = format.levels().flat_map(|cases| {
            walked(&cases.repeat).into_iter().chain(cases.fields.iter().flat_map(|field| field.slots()))
        });
        format.header.iter().flat_map(|field| field.slots()).chain(in_cases).map(|slot| self.param_of(slot)).collect()
    }

    pub fn leaf(&self, param: usize) -> Data {
        match self.kinds[param] {
            Type::Number | Type::Player | Type::Outcome => Num::Param(param).into(),
            _ => Data::Param(param),
        }
    }

    pub fn extent(&self, param: usize) -> Extent {
        self.facts.extent(&self.leaf(param))
    }

    /// The params of the inputs that are read as parts.
    pub fn columns(&self) -> Vec<usize> {
        let parted = self.own().format.fields().filter(|field| field.is_parts);
        parted.flat_map(|field| field.slots()).map(|slot| self.param_of(slot)).collect()
    }

    /// The inputs of a case, or of its part [`Givens::part`], and then the counts.
    pub fn inputs(&self) -> Vec<Data> {
        let columns = self.columns();
        let input = |param: usize| match self.kinds[param].member() {
            Some(kind) if columns.contains(&param) => member(&self.leaf(param), Num::Local(self.part), kind),
            _ => self.leaf(param),
        };
        (self.own().params.len()..self.case_number()).map(input).collect()
    }

    /// A `for` variable that no loop has yet.
    pub fn new_slot(&mut self, name: &str) -> usize {
        self.game.locals.push(name.to_owned());
        self.game.locals.len() - 1
    }

    /// Keeps clear of the `for` variables of a formula, which are numbered on from those of the game.
    pub fn make_way_for(&mut self, formula: Node<'_>) {
        let slots = formula.walk().flat_map(Node::own_clauses).flat_map(Clause::slots);
        let Some(last) = slots.max().filter(|&last| last >= self.own().locals.len()) else { return };
        self.game.locals.truncate(self.own().locals.len());
        self.game.locals.resize(last + 1, "x".to_owned());
        self.part = self.new_slot("part");
    }

    /// An expression of the rules in these terms. Its variables stay.
    pub fn over_state(&self, node: Node<'_>) -> Data {
        self.tidied(&Rewrite(&mut |part| self.meanings.get(part.param()?).cloned()).node(node))
    }

    /// The same for an expression of the judge format.
    pub fn over_case(&self, node: Node<'_>) -> Data {
        self.at(Node::Data(&self.over_state(node)), &self.inputs())
    }

    /// With `values` for its variables.
    pub fn at(&self, node: Node<'_>, values: &[Data]) -> Data {
        self.tidied(&Rewrite(&mut |part| values.get(part.variable()?).cloned()).node(node))
    }

    fn tidied(&self, data: &Data) -> Data {
        normalised(Node::Data(data)).with_params(&[], &self.budget)
    }
}

/// The same clauses, with `change` made to what each works out.
pub(super) fn changed(clauses: &[Clause], change: &mut dyn FnMut(Node<'_>) -> Data) -> Vec<Clause> {
    let mut all = Rewrite(&mut |node| Some(change(node))).clauses(clauses);
    all.retain(|clause| *clause != Clause::If(Cond::Const(true)));
    all
}
