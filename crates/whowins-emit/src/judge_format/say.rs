//! Printing the word for one case.

use whowins_contest::judge::is_numbered;
use whowins_rules::{Game, Outcome};

use crate::code::{Block, Expr, Stmt, Term, Type, Var, choice, when};
use crate::lower::Writer;
use crate::plan::Answer;

pub(super) fn prints_case_numbers(game: &Game) -> bool {
    Outcome::ALL.iter().any(|&outcome| is_numbered(game, outcome))
}

/// `number` counts the cases, where there are several.
pub(super) fn print(writer: &mut Writer<'_>, answer: Answer, number: Option<Var>, block: &mut Block) {
    let game = writer.game;
    let (lose, draw) = match answer {
        Answer::Grundy(value) => (value.equals(0), false.into()),
        Answer::Tests { lose, draw } => (lose, draw),
        Answer::Sign(sign) => {
            let sign = writer.named("score", sign, block);
            (sign.clone().below(0), sign.equals(0))
        }
    };
    let lose = short_test(writer, "loses", lose, block);
    let draw = short_test(writer, "draws", draw, block);

    let separator = game.format.cases.separator.as_str();
    let ends_line = separator == "\n" || number.is_none();
    if let Some(number) = number.filter(|_| !ends_line && !separator.is_empty()) {
        block.push(when(number.above(1), [Stmt::Print(vec![separator.into()])]));
    }
    let print = |mut items: Vec<Expr>| {
        items.extend(ends_line.then(|| "\n".into()));
        Stmt::Print(items)
    };
    if prints_case_numbers(game) {
        let number = number.map_or(Expr::from(1), Expr::from);
        let say = |outcome| vec![print(pieces(game, outcome, &number))];
        block.push(Stmt::If(lose, say(Outcome::Lose), vec![Stmt::If(draw, say(Outcome::Draw), say(Outcome::Win))]));
    } else {
        let unless_lost = choice(draw, game.verdict(Outcome::Draw), game.verdict(Outcome::Win));
        block.push(print(vec![choice(lose, game.verdict(Outcome::Lose), unless_lost)]));
    }
}

/// The test itself, or a variable for it where it would not read well inside another expression.
fn short_test(writer: &mut Writer<'_>, name: &str, test: Expr, block: &mut Block) -> Expr {
    if test.is_short() {
        return test;
    }
    let var = writer.code.variable(name, Type::Bool);
    block.push(var.be(test));
    var.into()
}

/// The word for `outcome`, with `number` in place of each `{case}`.
fn pieces(game: &Game, outcome: Outcome, number: &Expr) -> Vec<Expr> {
    let word = game.verdict(outcome);
    if !is_numbered(game, outcome) {
        return vec![word.into()];
    }
    word.split("{case}").flat_map(|text| [number.clone(), text.into()]).skip(1).collect()
}
