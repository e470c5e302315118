//! What the page may ask. Every question carries the text of the rules, so no request names a file or leaves a state.

use std::time::Duration;

use serde_json::{Value, json};
use whowins::{
    Budget, Builtin, EmitOptions, Error, ExplainOptions, Game, Integer, Locale, Outcome, Place, PlotOptions,
    ProveOptions,
};

/// How long the page waits for a theorem while the user types.
const PROOF_TIME: Duration = Duration::from_secs(5);
/// How many legal moves become buttons.
const OFFERED_MOVES: usize = 12;

pub type Answer = fn(&Game, &Value, &Budget) -> Result<Value, Error>;

pub fn route(name: &str) -> Option<Answer> {
    Some(match name {
        "rules" => rules,
        "theorem" => theorem,
        "picture" => picture,
        "play" => play,
        "editorial" => editorial,
        "program" => program,
        _ => return None,
    })
}

pub fn respond(answer: Answer, question: &Value, budget: &Budget) -> Result<Value, Value> {
    Game::parse(text(question, "rules")).and_then(|game| answer(&game, question, budget)).map_err(|error| {
        let mut remark = remark(error.message(), error.hint(), error.place());
        remark["kind"] = error.kind().name().into();
        json!({"error": remark})
    })
}

pub fn games() -> Value {
    let entry = |builtin: &Builtin| {
        let title = Game::builtin(builtin.name).ok().and_then(|game| game.title().map(str::to_owned));
        json!({"name": builtin.name, "title": title.as_deref().unwrap_or(builtin.name), "rules": builtin.rules})
    };
    Builtin::all().iter().map(entry).collect()
}

fn text<'a>(question: &'a Value, key: &str) -> &'a str {
    question[key].as_str().unwrap_or_default()
}

fn locale(question: &Value) -> Locale {
    if question["lang"] == "zh" { Locale::Chinese } else { Locale::English }
}

/// An error or a warning. Only a place in the rules is one that the page can mark.
fn remark(message: &str, hint: Option<&str>, place: Option<Place>) -> Value {
    let place =
        place.filter(|place| place.origin == "rules").map(|place| json!({"line": place.line, "column": place.column}));
    json!({"message": message, "hint": hint, "place": place})
}

fn rules(game: &Game, _: &Value, budget: &Budget) -> Result<Value, Error> {
    let warnings: Value =
        game.warnings().iter().map(|warning| remark(warning.message(), warning.hint(), warning.place())).collect();
    game.params(budget)?;
    Ok(json!({"title": game.title(), "inputs": game.inputs(), "warnings": warnings}))
}

fn theorem(game: &Game, question: &Value, budget: &Budget) -> Result<Value, Error> {
    let options =
        if question["grundy"] == true { ProveOptions::default().with_grundy() } else { ProveOptions::default() };
    let pattern = game.prove(&options, &budget.with_timeout(PROOF_TIME))?;
    let number = |value: &Option<Integer>| value.as_ref().map(Integer::to_string);
    let numbers = |inputs: &Vec<Integer>| inputs.iter().map(Integer::to_string).collect::<Value>();
    Ok(json!({
        "status": pattern.status.name(),
        "first": game.players()[0],
        "lose": pattern.lose,
        "draw": pattern.draw,
        "grundy": pattern.grundy,
        "params": pattern.params,
        "period": number(&pattern.period),
        "preperiod": number(&pattern.preperiod),
        "checked": number(&pattern.checked),
        "losing": pattern.first_losing.iter().map(numbers).collect::<Value>(),
        "evidence": pattern.evidence.join(" "),
    }))
}

fn picture(game: &Game, question: &Value, budget: &Budget) -> Result<Value, Error> {
    let mut options = PlotOptions::default();
    options.grundy = question["grundy"] == true;
    options.locale = locale(question);
    Ok(json!({"svg": game.plot(&options, budget)?.to_svg()}))
}

/// `3 5`, `(3, 5)` or `3 + 4 + 5`. A `+` with no space around it is part of a number that has a power, as in `2^64+1`.
fn terms(typed: &str) -> Result<Vec<Vec<Integer>>, Error> {
    let typed = typed.replace('＋', "+").replace([',', '，', '(', ')', '（', '）'], " ");
    let typed = if typed.contains(['^', '*']) { typed } else { typed.replace('+', " + ") };
    let words: Vec<&str> = typed.split_whitespace().collect();
    words.split(|word| *word == "+").map(|term| term.iter().map(|word| word.parse()).collect()).collect()
}

/// Replays `moves` from `inputs`; with `reply`, perfect play then makes one more.
fn play(game: &Game, question: &Value, budget: &Budget) -> Result<Value, Error> {
    let mut play = game.play(&terms(text(question, "inputs"))?, budget)?;
    let typed = question["moves"].as_array().into_iter().flatten().map(|typed| typed.as_str().unwrap_or_default());
    let mut moves = typed.map(|typed| play.make_move(typed, budget)).collect::<Result<Vec<_>, _>>()?;
    if question["reply"] == true
        && let Some(best) = play.best_move(budget)?
    {
        moves.push(play.make_move(&best, budget)?);
    }
    let outcome = play.outcome(budget)?;
    let mut legal = play.moves(OFFERED_MOVES + 1, budget)?;
    let more = legal.len() > OFFERED_MOVES;
    let winner = (play.plies() + usize::from(outcome == Outcome::Lose)) % 2;
    legal.truncate(OFFERED_MOVES);
    Ok(json!({
        "position": play.position(),
        "players": game.players(),
        "moves": moves,
        "outcome": outcome.name(),
        "winner": (outcome != Outcome::Draw).then(|| game.players()[winner]),
        "over": play.result(budget)?.is_some(),
        "best": if outcome == Outcome::Lose { None } else { play.best_move(budget)? },
        "legal": legal,
        "more": more,
    }))
}

fn editorial(game: &Game, question: &Value, budget: &Budget) -> Result<Value, Error> {
    let mut options = ExplainOptions::default();
    options.locale = locale(question);
    options.language = text(question, "language").parse()?;
    let editorial = game.explain(&options, budget)?;
    Ok(json!({"markdown": editorial.to_markdown(), "html": super::html::render(&editorial)}))
}

fn program(game: &Game, question: &Value, budget: &Budget) -> Result<Value, Error> {
    Ok(json!({"source": game.emit(&EmitOptions::new(text(question, "language").parse()?), budget)?.source}))
}
