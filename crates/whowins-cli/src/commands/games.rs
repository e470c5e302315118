//! `whowins games`

use std::io::Write;

use serde_json::{Value, json};
use whowins::{Builtin, Game};

use crate::context::Context;
use crate::failure::{Done, Exit};

/// List the built-in games, or print the rules of one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  whowins games\n  whowins games wythoff > my.game\n  whowins games 0.77")]
pub struct Args {
    /// A built-in game, an octal code or take:1,3,7,8
    name: Option<String>,
}

fn object(name: &str, game: &Game) -> Value {
    json!({"name": name, "title": game.title(), "inputs": game.inputs(), "rules": game.source()})
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    if let Some(name) = &args.name {
        let game = Game::load(name)?;
        if context.json {
            context.print_json(&object(name, &game))?;
        } else {
            writeln!(context.out, "{}", game.source().trim_end())?;
        }
        return Ok(Exit::Answered);
    }
    let games = Builtin::all().iter().map(|builtin| Ok((builtin.name, Game::builtin(builtin.name)?)));
    let games = games.collect::<Result<Vec<_>, whowins::Error>>()?;
    if context.json {
        context
            .print_json(&json!({"games": games.iter().map(|(name, game)| object(name, game)).collect::<Value>()}))?;
    } else {
        for (name, game) in games {
            writeln!(context.out, "{name:<15}{:<9}{}", game.inputs().join(" "), game.title().unwrap_or_default())?;
        }
    }
    Ok(Exit::Answered)
}
