//! `whowins games`

use whowins::{Builtin, Game};
use whowins_json::reply::{GameEntry, Games};

use crate::context::Context;
use crate::document;
use crate::failure::{Done, Exit};
use crate::flags::Out;

/// List the built-in games, or print the rules of one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  whowins games\n  whowins games wythoff --out my.game\n  whowins games 0.77")]
pub struct Args {
    /// A built-in game, a code such as 0.77, or take:1,3,7,8
    name: Option<String>,
    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    if let Some(name) = &args.name {
        let game = Game::load_within(name, &context.budget)?;
        let rules = format!("{}\n", game.source().trim_end());
        document::deliver_text(context, &args.out, &rules, GameEntry::of(name, &game, context.language.locale))?;
        return Ok(Exit::Answered);
    }
    let names = Builtin::all().iter().map(|builtin| builtin.name);
    let games = names.clone().map(Game::builtin).collect::<Result<Vec<_>, _>>()?;
    let entries: Vec<GameEntry> =
        names.zip(&games).map(|(name, game)| GameEntry::of(name, game, context.language.locale)).collect();
    let name_width = entries.iter().map(|entry| entry.name.len() + 2).max().unwrap_or(0);
    let inputs_width = entries.iter().map(|entry| entry.inputs.join(" ").len() + 2).max().unwrap_or(0);
    let line = |GameEntry { name, inputs, title, .. }: &GameEntry| {
        format!("{name:<name_width$}{:<inputs_width$}{}\n", inputs.join(" "), title.unwrap_or_default())
    };
    let list: String = entries.iter().map(line).collect();
    document::deliver_text(context, &args.out, &list, Games { games: entries })?;
    Ok(Exit::Answered)
}
