//! `whowins play`

mod dialogue;
mod news;

use dialogue::Dialogue;
use whowins::Game;
use whowins_words::words;

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, InputArgs};

const EXAMPLES: &str = "\
Examples:
  whowins play last-ball 20
  whowins play nim 3 + 4 + 1e18 --as Bob
  whowins play noughts-and-crosses
  whowins play ends --set a=8,15,3,7";

/// Play against perfect play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
    /// Your side: a player's name, `first` or `second` [default: first]
    #[arg(long = "as", value_name = "PLAYER")]
    side: Option<String>,
}

/// The user's index in `Game::players`, where the player with the index `starter` moves first.
fn side(game: &Game, starter: usize, asked: Option<&str>) -> Result<usize, Failure> {
    let (Some(asked), [first, second]) = (asked, game.players()) else { return Ok(starter) };
    let sides = [(first, 0), (second, 1), ("first", starter), ("second", 1 - starter)];
    let exact = sides[..2].iter().find(|(name, _)| *name == asked);
    let loose = || sides.iter().find(|(name, _)| name.eq_ignore_ascii_case(asked));
    exact.or_else(loose).map(|(_, side)| *side).ok_or_else(|| {
        Failure::input(
            words!("no player is called `{asked}`", "没有叫 `{asked}` 的玩家"),
            words!("say `--as {first}` or `--as {second}`", "请写 `--as {first}` 或 `--as {second}`"),
        )
    })
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    if context.flags.json {
        return Err(Failure::input(
            words!("`play` is a dialogue and has no JSON", "`play` 是对话，没有 JSON 输出"),
            words!("`solve --json` gives the best moves", "`solve --json` 可以给出最优走法"),
        ));
    }
    let game = args.game.load(context)?;
    let terms = args.inputs.terms(&game, context)?;
    let play = game.play_values(&terms, &context.budget)?;
    let side = side(&game, play.mover(), args.side.as_deref())?;
    Dialogue::new(context, &game, play, side)?.run()?;
    Ok(Exit::Answered)
}
