//! Who starts, what a position is, where play starts and what the params are, in words.

use whowins_rules::{Names, Node, Num, StateVar, Type};

use crate::Locale;
use crate::explain::Author;
use crate::explain::markdown::{self, code, fenced};
use crate::locale::say;
use crate::notation::{self, shortened, tuple};

/// How many characters of a param's value are shown.
const LONGEST_PARAM: usize = 400;

/// "a list of texts", or as a plural "lists of texts". Chinese has no article and no plural.
fn noun(locale: Locale, kind: &Type, is_natural: bool, is_plural: bool) -> String {
    let (a, s) = if is_plural { ("", "s") } else { ("a ", "") };
    let members = |member: &Type| noun(locale, member, is_natural, true);
    match kind {
        Type::Text => say!(locale, "{a}text{s}", "字符串"),
        Type::List(member) => {
            let members = members(member);
            say!(locale, "{a}list{s} of {members}", "由{members}组成的列表")
        }
        Type::Bag(member) => {
            let members = members(member);
            say!(locale, "{a}bag{s} of {members}", "由{members}组成的多重集")
        }
        Type::Tuple(members) => {
            let members = locale.all(members.iter().map(|member| noun(locale, member, is_natural, false)));
            say!(locale, "{a}tuple{s} of {members}", "元组（{members}）")
        }
        _ if is_natural => say!(locale, "{a}natural number{s}", "自然数"),
        _ if is_plural => say!(locale, "integers", "整数"),
        _ => say!(locale, "an integer", "整数"),
    }
}

/// Whether a coordinate of the start is just the input at that place.
fn is_input(coordinate: &Num, place: usize) -> bool {
    let node = if let Num::Of(data) = coordinate { Node::Data(data) } else { Node::Num(coordinate) };
    node.variable() == Some(place)
}

impl Author<'_> {
    /// "Bob starts if `b < a`; otherwise Alice starts".
    fn who_starts(&self, starter: &Num, names: &Names) -> String {
        let locale = self.locale;
        if let Some(index) = starter.constant() {
            let name = markdown::text(&self.game.players[usize::from(!index.is_zero())]);
            return say!(locale, "{name} starts", "{name} 先手");
        }
        let Num::If(test, yes, no) = starter else {
            let player = code(names.num(starter));
            return say!(locale, "{player} starts", "{player} 先手");
        };
        let test = code(names.cond(test));
        let [yes, no] = [yes, no].map(|starter| self.who_starts(starter, names));
        say!(locale, "{yes} if {test}; otherwise {no}", "{test} 时 {yes}，否则 {no}")
    }

    fn turns(&self) -> String {
        let locale = self.locale;
        let first = self.player(0);
        let second = self.player(1);
        let starts = self.who_starts(&self.game.rules.starter, &self.game.input_names());
        if self.game.rules.has_again() {
            say!(
                locale,
                "{first} and {second} take turns, except where a move gives an extra turn, and {starts}.",
                "除了可以连走的情形，{first} 和 {second} 轮流行动，{starts}。"
            )
        } else {
            say!(locale, "{first} and {second} take turns, and {starts}.", "{first} 和 {second} 轮流行动，{starts}。")
        }
    }

    fn positions(&self) -> Vec<String> {
        let locale = self.locale;
        let variables = &self.game.state;
        let state = code(tuple(variables.iter().map(|variable| &variable.name)));
        let is_natural = |index: usize| !self.instance.bounds()[index].low.is_negative();
        let kind = |index: usize| noun(locale, &variables[index].kind, is_natural(index), false);
        let described = |index: usize| {
            let name = code(&variables[index].name);
            let kind = kind(index);
            say!(locale, "{name} is {kind}", "{name} 是{kind}")
        };
        let mut sentences = vec![if variables.len() == 1 {
            let kind = kind(0);
            say!(locale, "A position is {kind} {state}.", "局面是一个{kind} {state}。")
        } else if self.game.has_numeric_state() && (0..variables.len()).all(is_natural) {
            say!(locale, "A position is {state}, all natural numbers.", "局面记作 {state}，各项都是自然数。")
        } else {
            let each = (0..variables.len()).map(described).collect::<Vec<_>>().join(locale.pick("; ", "，"));
            say!(locale, "A position is {state}, where {each}.", "局面记作 {state}，其中 {each}。")
        }];
        if variables.iter().any(|variable| variable.kind.has_bags()) {
            sentences.push(say!(
                locale,
                "The order in a bag does not matter, so it is kept sorted.",
                "多重集不计顺序，总是从小到大排列。"
            ));
        }
        let ranges = locale.all(variables.iter().filter_map(|variable| self.range(variable)));
        sentences.extend((!ranges.is_empty()).then(|| say!(locale, "It always has {ranges}.", "始终有 {ranges}。")));
        sentences
    }

    fn range(&self, variable: &StateVar) -> Option<String> {
        let (low, high) = variable.range.as_ref()?;
        let [low, high] = [low, high].map(|end| self.names.num(end));
        if variable.kind == Type::Number {
            return Some(code(format!("{low} <= {} <= {high}", variable.name)));
        }
        let [name, low, high] = [&variable.name, &low, &high].map(code);
        Some(say!(
            self.locale,
            "the numbers of {name} between {low} and {high}",
            "{name} 中的数在 {low} 到 {high} 之间"
        ))
    }

    /// Nothing where the inputs are the position.
    fn start(&mut self) -> String {
        let locale = self.locale;
        let game = self.game;
        let coordinates = game.rules.start[0].target.iter().take(game.state.len());
        let copied = coordinates.enumerate().all(|(place, coordinate)| is_input(coordinate, place));
        let named_alike = game.inputs.iter().eq(game.state.iter().map(|variable| &variable.name));
        if game.rules.starts_single() && copied && named_alike {
            return String::new();
        }
        let state_names = std::mem::replace(&mut self.names, game.input_names());
        let start = self.parts(&game.rules.start);
        self.names = state_names;
        let input = |(name, kind): (&String, &Type)| match (code(name), noun(locale, kind, false, false)) {
            (name, _) if *kind == Type::Number => name,
            (name, kind) => say!(locale, "{name} ({kind})", "{name}（{kind}）"),
        };
        let given = locale.all(game.inputs.iter().zip(&game.input_types).map(input));
        if given.is_empty() {
            say!(locale, "Play starts from {start}.", "初始局面是 {start}。")
        } else {
            say!(locale, "Given {given}, play starts from {start}.", "给定 {given}，初始局面是 {start}。")
        }
    }

    /// A sentence with the params' values, and a block for each grid among them.
    fn params(&self) -> (String, Vec<String>) {
        let locale = self.locale;
        let mut values = Vec::new();
        let mut grids = Vec::new();
        // The examples of a law need a value even for a param that changes.
        let has_value = |index: &usize| !self.free.is_empty() || !self.changing.contains(index);
        for index in (0..self.game.params.len()).filter(has_value) {
            let (param, value) = (&self.game.params[index], &self.instance.params()[index]);
            let name = code(&param.name);
            match notation::small_grid(&value.datum()) {
                Some(rows) => grids.extend([
                    say!(locale, "The grid {name} is:", "网格 {name} 如下："),
                    fenced("text", &rows.join("\n")),
                ]),
                None if param.kind() == Type::Number || param.kind() == Type::Set => {
                    values.push(code(format!("{} = {value}", param.name)));
                }
                None => values.push(code(shortened(&format!("{} = {value}", param.name), LONGEST_PARAM))),
            }
        }
        let values = locale.all(values);
        let sentence = match self.free.is_empty() {
            _ if values.is_empty() => values,
            true => say!(locale, "Throughout, {values}.", "以下取 {values}。"),
            false => say!(locale, "The examples take {values}.", "例子中取 {values}。"),
        };
        (sentence, grids)
    }

    pub(super) fn opening(&mut self) {
        let game = self.game;
        let (params, grids) = self.params();
        let mut sentences = vec![self.turns()];
        sentences.extend(self.positions());
        sentences.extend([self.start(), params]);
        if game.format.reads_parts() || game.rules.has_splits() || !game.rules.starts_single() {
            sentences.push(say!(
                self.locale,
                "Several positions may lie side by side, and a turn is a move in just one of them.",
                "可以同时有若干个互相独立的局面，每一步只在其中一个里行动。"
            ));
        }
        self.paragraph(sentences);
        grids.into_iter().for_each(|block| self.write(block));
    }
}
