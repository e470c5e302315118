//! How to play by a rule over lists, shown on every move of a winning start and of a losing one.

use whowins_engine::{Fallible, Move, Worth};
use whowins_prove::fit::{Formula, Quantity, Rule, Written};
use whowins_rules::{At, Cond, Data, Game, Node, Num, Outcome, Sum};
use whowins_table::Wanted;

use super::Author;
use super::markdown::{code, table};
use super::unproved::Case;
use crate::locale::say;
use crate::pattern::Status;

/// An example has at most so many moves, and shows at most so many of the rule's terms.
const MOST_MOVES: usize = 8;
const MOST_TERMS: usize = 4;

/// Something that a rule works out from the inputs, such as `nimsum(a)`, as a rule of its own.
struct Term {
    text: String,
    rule: Rule,
}

impl Term {
    fn new(game: &Game, text: &str) -> Option<Term> {
        let number = Written::num(game, "the rule", text).map(Formula::Score);
        let truth = || Written::cond(game, "the rule", text).map(|lose| Formula::Outcome { lose, draw: None });
        let formula = number.or_else(|_| truth()).ok()?;
        Some(Term { text: text.to_owned(), rule: Rule { formula, given: Vec::new() } })
    }
}

/// Adds the outermost calls in `node` that have a number or a truth for their value, as they stand in `text`.
fn add_terms(game: &Game, text: &str, node: Node<'_>, terms: &mut Vec<Term>) {
    let place = match node {
        Node::Num(Num::Of(data)) | Node::Cond(Cond::Of(data)) => match &**data {
            Data::Call(call) => Some(call.at),
            Data::Fold(.., at) => Some(*at),
            _ => None,
        },
        _ => None,
    };
    match place.and_then(|At(span)| Term::new(game, text.get(span.start..span.end)?)) {
        Some(term) if terms.iter().any(|known| known.text == term.text) => {}
        Some(term) => terms.push(term),
        None => node.children().into_iter().for_each(|child| add_terms(game, text, child, terms)),
    }
}

fn terms_of(game: &Game, rule: &Rule) -> Vec<Term> {
    let mut terms = Vec::new();
    match &rule.formula {
        Formula::Outcome { lose, .. } => add_terms(game, &lose.text, Node::Cond(&lose.tree), &mut terms),
        Formula::Grundy(value) | Formula::Score(value) => {
            add_terms(game, &value.text, Node::Num(&value.tree), &mut terms);
        }
        Formula::Automaton(_) => {}
    }
    if terms.len() > MOST_TERMS { Vec::new() } else { terms }
}

/// A start with all its moves, and what each is worth to the mover.
struct Example {
    case: Case,
    moves: Vec<(Move, Worth)>,
}

impl Example {
    /// The most telling has both good and bad moves, and many.
    fn merit(&self) -> (bool, usize) {
        let differ = self
            .moves
            .windows(2)
            .any(|pair| (pair[0].1.outcome, &pair[0].1.score) != (pair[1].1.outcome, &pair[1].1.score));
        (differ, self.moves.len())
    }
}

impl Author<'_> {
    /// `None` where it has too many moves.
    fn example_at(&mut self, case: &Case) -> Fallible<Option<Example>> {
        let start = &case.start.sum;
        let (steps, false) = self.referee.steps(start, MOST_MOVES)? else { return Ok(None) };
        let mut moves = Vec::new();
        for step in steps {
            let worth = Worth::of(&step.bonus, self.referee.session.value(&step.after(start), Wanted::SCORE)?);
            moves.push((step, worth));
        }
        Ok(Some(Example { case: case.clone(), moves }))
    }

    fn best_example<'a>(&mut self, cases: impl DoubleEndedIterator<Item = &'a Case>) -> Option<Example> {
        // Of equals `max_by_key` takes the last, and the smallest is wanted.
        cases.rev().filter_map(|case| self.example_at(case).ok().flatten()).max_by_key(Example::merit)
    }

    /// The values of `terms` at `sum`; `None` where that is no start, or one of them is undefined.
    fn cells_at(&self, terms: &[Term], sum: &Sum) -> Option<Vec<String>> {
        let cell = |term: &Term| {
            let verdict = term.rule.at_sum(self.instance, sum, &self.side_budget()).ok()??;
            Some(verdict.number.map_or_else(|| (verdict.outcome == Outcome::Lose).to_string(), |it| it.to_string()))
        };
        terms.iter().map(cell).collect()
    }

    fn table_of_options(&mut self, terms: &[Term], Example { case, moves }: &Example) -> Fallible<String> {
        let locale = self.locale;
        let start = &case.start.sum;
        let best = moves.iter().filter_map(|(_, worth)| worth.score.as_ref()).max();
        let mut rows = vec![vec![say!(locale, "before the move", "走之前")]];
        let mut values = vec![self.cells_at(terms, start)];
        let mut results = vec![String::new()];
        for (step, worth) in moves {
            rows.push(vec![self.short_move(step, start)?]);
            values.push(self.cells_at(terms, &step.after(start)));
            let result =
                worth.score.as_ref().map_or_else(|| locale.word(worth.outcome).to_owned(), ToString::to_string);
            let is_good = best.map_or(worth.outcome == Outcome::Win, |_| worth.score.as_ref() == best);
            results.push(if is_good { format!("**{result}**") } else { result });
        }
        let has_terms = !terms.is_empty() && values[1..].iter().any(Option::is_some);
        let mut header = vec![say!(locale, "move", "走法")];
        header.extend(terms.iter().filter(|_| has_terms).map(|term| code(&term.text)));
        header.push(match best {
            Some(_) => say!(locale, "the mover's final lead", "走这一步的一方最终的分差"),
            None => say!(locale, "for the mover", "走这一步的一方的胜负"),
        });
        for ((row, values), result) in rows.iter_mut().zip(values).zip(results) {
            row.extend(values.unwrap_or_default());
            row.resize(header.len() - 1, String::new());
            row.push(result);
        }
        Ok(table(&header, rows.into_iter().skip(usize::from(!has_terms))))
    }

    fn show_options(&mut self, terms: &[Term], example: &Example) {
        let locale = self.locale;
        let Ok(options) = self.table_of_options(terms, example) else { return };
        let given = self.inputs(&example.case.inputs);
        self.write(match example.case.outcome {
            _ if self.instance.rules().is_scoring() => say!(
                locale,
                "Here is every move from {given}. The best are in bold.",
                "下面是 {given} 的所有走法，最优的用粗体标出。"
            ),
            Outcome::Lose => say!(
                locale,
                "From {given}, which is losing, no move helps. Here is every one.",
                "{given} 是必败态，怎么走都没有用。下面是它的所有走法。"
            ),
            _ => say!(
                locale,
                "Here is every move from {given}, which is winning. Only those in bold keep the win.",
                "{given} 是必胜态。下面是它的所有走法，只有粗体的才能取胜。"
            ),
        });
        self.write(options);
    }

    fn advice(&self, rule: &Rule) -> String {
        let locale = self.locale;
        // Otherwise what a move leaves is no start, and the formula does not speak of it.
        let is_about_positions = !self.game.has_start_line
            && !self.game.has_turn
            && !self.game.rules.has_again()
            && !self.game.rules.has_splits();
        match &rule.formula {
            _ if rule.quantity() == Quantity::Score => say!(
                locale,
                "Take a move that is worth as much as the position. Any other gives points away.",
                "每一步都选择价值等于当前局面分差的走法；其他走法都会损失分数。"
            ),
            Formula::Outcome { lose, .. } if is_about_positions && !matches!(lose.tree, Cond::Const(_)) => {
                let lose = code(&lose.text);
                say!(
                    locale,
                    "To win, make a move after which {lose}. Any other move leaves the opponent a position that is not \
                     losing, and so throws the win away.",
                    "要取胜，就走一步使 {lose} 成立。其他走法留给对方的都不是必败态，所以都不能取胜。"
                )
            }
            _ if self.game.rules.has_again() => say!(
                locale,
                "To win, leave the opponent a losing position, or keep the turn in a winning one. No other move wins.",
                "要取胜，就把必败态留给对方，或者在连走时走到必胜态；其他走法都不能取胜。"
            ),
            _ => say!(
                locale,
                "To win, leave the opponent a losing position. No other move wins.",
                "要取胜，就把必败态留给对方；其他走法都不能取胜。"
            ),
        }
    }

    /// The strategy, with examples from among `cases`.
    pub(super) fn play_by(&mut self, rule: &Rule, cases: &[Case], status: Status) {
        let locale = self.locale;
        self.section("How to play", "必胜策略");
        let doubt = (status != Status::Proved).then(|| {
            say!(
                locale,
                "The rule is a safe guide only if it is true; the examples were solved exactly.",
                "只有猜想成立时，照它走才可靠；下面的例子都是精确求解的。"
            )
        });
        self.paragraph([self.advice(rule)].into_iter().chain(doubt));

        self.referee.set_budget(&self.side_budget());
        let is_scoring = self.instance.rules().is_scoring();
        let winning = self.best_example(cases.iter().filter(|case| is_scoring || case.outcome == Outcome::Win));
        let losing = self.best_example(cases.iter().filter(|case| !is_scoring && case.outcome == Outcome::Lose));
        let terms = terms_of(self.game, rule);
        winning.iter().chain(&losing).for_each(|example| self.show_options(&terms, example));

        let played = winning.or(losing).map(|example| vec![example.case]);
        if let Some(worked) = self.longest_game(played.as_deref().unwrap_or(cases)) {
            self.section("A game, played perfectly", "最优对局");
            self.worked_game(&worked);
        }
    }
}
