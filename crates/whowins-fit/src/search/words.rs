//! What a game's own rules add to the grammar: their numbers, their letters, and what they ask of a position.

use std::collections::BTreeSet;

use whowins_budget::Budget;
use whowins_rules::{
    BinOp, Calculator, Clause, Cond, Data, Datum, Error, Function, Game, Names, Node, Num, ParamValue, Rewrite,
};

use super::column::{Column, Cost, Kind};
use super::map::Map;
use super::names::free_name;
use super::op::UNDEFINED;
use super::phrase::{Level, Phrase};
use crate::rule::{Hoist, Place, unless_faulty};
use crate::{Sample, Subject, Written};

/// The most of each sort that are taken.
const MOST_WORDS: usize = 6;
const MOST_TERMS: usize = 24;
const LONGEST_TERM: usize = 200;
const TERM_COST: Cost = 2;

/// The words of one game.
#[derive(Clone, Debug)]
pub(super) struct Words {
    /// Its numbers above 2.
    pub constants: Vec<i64>,
    /// Those that it takes remainders by.
    pub moduli: Vec<i64>,
    /// The texts and sets of letters that it names.
    pub texts: Vec<String>,
    /// The functions that tell what one member is worth.
    pub maps: Vec<(Cost, Map)>,
    /// The numbers and conditions of its rules that speak of the inputs alone.
    terms: Vec<(Phrase, Kind, Data)>,
}

impl Words {
    pub fn of(subject: &Subject) -> Words {
        let game = &**subject.instance.game();
        let parts = || game.rules.nodes().flat_map(Node::walk);
        let fixed = (0..game.params.len()).filter(|param| !subject.free_params.contains(param));
        let fixed = fixed.filter_map(|param| match &subject.instance.params()[param] {
            ParamValue::Number(value) => Some(value),
            _ => None,
        });
        let constants = game.rules.nodes().flat_map(Node::constants).chain(fixed).filter_map(|value| value.to_i64());
        let constants: BTreeSet<i64> = constants.filter(|value| (3..1 << 40).contains(value)).collect();
        let texts: BTreeSet<String> =
            subject.instance.rules().nodes().flat_map(Node::walk).filter_map(letters).collect();
        let mut terms: Vec<(Phrase, Kind, Data)> = Vec::new();
        for term in parts().filter_map(|part| over_inputs(game, part)).take(8 * MOST_TERMS) {
            if terms.len() < MOST_TERMS && terms.iter().all(|known| known.2 != term.2) {
                terms.push(term);
            }
        }
        let moduli: BTreeSet<i64> = parts().filter_map(modulus).filter(|modulus| constants.contains(modulus)).collect();
        Words {
            moduli: moduli.into_iter().take(MOST_WORDS).collect(),
            constants: constants.into_iter().take(MOST_WORDS).collect(),
            texts: texts.into_iter().take(2 * MOST_WORDS).collect(),
            maps: Vec::new(),
            terms,
        }
    }

    /// Those of its terms that are defined in all rows.
    pub fn columns(&self, rows: &[&Sample], budget: &Budget) -> Result<Vec<Column>, Error> {
        let mut columns = Vec::new();
        for (phrase, kind, tree) in &self.terms {
            let mut values = Vec::new();
            for sample in rows {
                let mut calculator = Calculator::new(sample.instance.params(), budget);
                values.push(match unless_faulty(calculator.at_values(sample.inputs.iter().cloned()).data(tree))? {
                    Some(Datum::Truth(holds)) => holds.into(),
                    Some(Datum::Number(number)) => number.to_i64().unwrap_or(UNDEFINED),
                    _ => UNDEFINED,
                });
            }
            let cost = TERM_COST + phrase.to_string().len().ilog2() / 2;
            columns.extend(Some(Column::new(phrase.clone(), *kind, cost, values)).filter(Column::is_total));
        }
        Ok(columns)
    }
}

fn modulus(part: Node<'_>) -> Option<i64> {
    let Node::Num(Num::Binary(BinOp::Mod, _, modulus, _)) = part else { return None };
    modulus.constant()?.to_i64()
}

fn letters(part: Node<'_>) -> Option<String> {
    let Node::Data(Data::Const(value)) = part else { return None };
    let texts = value.as_list().map_or(std::slice::from_ref(value), |members| members);
    let letters: String = texts.iter().filter_map(Datum::as_text).flat_map(|text| text.iter()).collect();
    Some(letters).filter(|letters| !letters.is_empty())
}

/// `part`, which is about a position, as a term about the inputs that start there.
fn over_inputs(game: &Game, part: Node<'_>) -> Option<(Phrase, Kind, Data)> {
    let kind = match part {
        Node::Num(_) => Kind::Number,
        Node::Cond(_) => Kind::Truth,
        _ => return None,
    };
    if part.walk().nth(LONGEST_TERM).is_some() || !part.uses_data() || part.uses_outer_loops() || is_slow(part) {
        return None;
    }
    let input_in = |variable| {
        (0..game.inputs.len()).find(|&input| Place::of(game, input) == Some(Place::Variable { part: 0, variable }))
    };
    if !part.walk().filter_map(Node::variable).all(|variable| input_in(variable).is_some()) {
        return None;
    }
    let renamed = Rewrite(&mut |leaf| match leaf {
        Node::Num(Num::Var(variable)) => input_in(*variable).map(|input| Num::Var(input).into()),
        Node::Data(Data::Var(variable)) => input_in(*variable).map(Data::Var),
        _ => None,
    })
    .node(part);
    let text = Some(names_for(game, part).data(&renamed)).filter(|text| text.len() <= LONGEST_TERM)?;
    let mut hoist = Hoist::default();
    if kind == Kind::Number {
        let tree = Written::num(game, "a term", &text).ok()?.tree;
        let level = if matches!(tree, Num::Of(_)) && !text.starts_with("if ") { Level::Tight } else { Level::Choice };
        return Some((Phrase::new(text, level), kind, hoist.num(&tree).into()));
    }
    let tree = Written::cond(game, "a term", &text).ok()?.tree;
    let phrase = match renamed.into_cond() {
        Cond::Compare(op, a, b) => {
            let denial = Phrase::new(names_for(game, part).cond(&Cond::Compare(op.negated(), a, b)), Level::Comparison);
            Phrase::new(text, Level::Comparison).denied_by(denial)
        }
        _ => Phrase::new(text, Level::Choice),
    };
    Some((phrase, kind, hoist.cond(&tree).into()))
}

/// The names of the inputs, and short ones for the variables of the loops in `whole`.
fn names_for(game: &Game, whole: Node<'_>) -> Names {
    let mut names = Names { locals: Vec::new(), ..game.input_names() };
    for clause in whole.walk().flat_map(Node::own_clauses) {
        for slot in clause.slots() {
            let wanted = match whole.walk().find(|part| part.local() == Some(slot)) {
                _ if matches!(clause, Clause::For(..)) => "i j k l",
                Some(Node::Data(_)) => "c d e h",
                _ => "x y z v",
            };
            let name = free_name(game, wanted, |name| names.locals.iter().any(|taken| taken == name));
            names.locals.resize(names.locals.len().max(slot + 1), String::new());
            names.locals[slot] = name;
        }
    }
    names
}

/// Whether it may take more than n log n time.
fn is_slow(whole: Node<'_>) -> bool {
    let is_long = |clause: &Clause| !matches!(clause, Clause::If(_)) && Node::from(clause).walk().any(varies);
    let takes_time = |part: Node<'_>| match part {
        Node::Data(Data::Call(call)) => {
            let is_instant = matches!(call.function, Function::Member(_) | Function::Len | Function::Compare(_));
            !is_instant && part.uses_variables()
        }
        _ => part.own_clauses().iter().any(is_long),
    };
    whole.walk().any(|part| {
        let clauses = part.own_clauses();
        let over_numbers = |clause: &Clause| matches!(clause, Clause::For(..)) && !is_over_places(clause);
        let lists_choices = matches!(part, Node::Data(Data::Call(call))
            if matches!(call.function, Function::Subsets | Function::Partitions | Function::Product | Function::Repeat));
        lists_choices
            || clauses.iter().filter(|clause| is_long(clause)).count() > 1
            || clauses.iter().any(|clause| is_long(clause) && over_numbers(clause))
            || clauses.iter().any(is_long) && part.walk().any(|inner| inner.uses_outer_loops() && takes_time(inner))
    })
}

fn varies(part: Node<'_>) -> bool {
    part.variable().is_some() || part.local().is_some() || part.param().is_some()
}

/// Whether the ends of its range are made of lengths and constants alone.
fn is_over_places(clause: &Clause) -> bool {
    let is_length = |part: &Node<'_>| matches!(part, Node::Data(Data::Call(call)) if call.function == Function::Len);
    let whole = Node::from(clause);
    whole.walk().filter(is_length).count() == whole.walk().filter(|&part| varies(part)).count()
}
