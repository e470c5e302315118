//! `whowins play`

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use whowins::{Budget, ErrorKind, Game, Outcome, Play};

use crate::context::{Context, Paint};
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, InputArgs};

/// How many moves `moves` lists.
const LISTED_MOVES: usize = 30;
/// No move is longer, in bytes.
const LONGEST_LINE: u64 = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  whowins play last-ball 20
  whowins play nim 3 + 4 + 1e18 --as Bob";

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

struct Dialogue<'a> {
    context: &'a mut Context,
    game: &'a Game,
    play: Play,
    /// The user's index in `Game::players`.
    side: usize,
    /// Lines that were read and not yet obeyed.
    pending: VecDeque<String>,
}

fn side(game: &Game, asked: Option<&str>) -> Result<usize, Failure> {
    let (Some(asked), [first, second]) = (asked, game.players()) else { return Ok(0) };
    let exact = [first, second].iter().position(|name| *name == asked);
    let loose = || [first, second, "first", "second"].iter().position(|name| name.eq_ignore_ascii_case(asked));
    exact.or_else(loose).map(|at| at % 2).ok_or_else(|| {
        Failure::input(format!("no player is called `{asked}`"), format!("say `--as {first}` or `--as {second}`"))
    })
}

/// A name as one harmless line.
fn shown(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// The input up to the next line feed: one line, or several that end in carriage returns, or none at the end.
fn read_lines() -> Result<VecDeque<String>, Failure> {
    let mut bytes = Vec::new();
    let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
    let refusal = |message| Failure::input(message, "give one move a line");
    if read.map_err(|cause| refusal(format!("cannot read the move: {cause}")))? as u64 == LONGEST_LINE {
        return Err(refusal("a line of the input is too long to be a move".to_owned()));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    Ok(text.lines().map(|line| shown(line).trim().to_owned()).collect())
}

impl Dialogue<'_> {
    /// `--timeout` is for each move, since the user's thinking is free.
    fn budget(&self) -> Budget {
        self.context.fresh_budget()
    }

    fn say(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.context.out, "{text}")
    }

    fn name(&self, side: usize) -> String {
        shown(self.game.players()[side % 2])
    }

    fn help(&mut self) -> Result<(), Failure> {
        let example = self.play.moves(1, &self.budget())?.concat();
        let target = example.split_once(" -> ").map_or("", |(_, target)| target);
        let take = if self.game.state().len() == 1 { ", or `take` and a number" } else { "" };
        if !example.is_empty() {
            self.say(&format!("Type a move like `{example}`, or just `{target}`{take}."))?;
        }
        Ok(self.say("Other words: hint, moves, undo, help, quit.")?)
    }

    fn hint(&mut self) -> Result<(), Failure> {
        let budget = self.budget();
        let outcome = self.play.outcome(&budget)?;
        let best = self.play.best_move(&budget)?.unwrap_or_default();
        Ok(self.say(&match outcome {
            Outcome::Win => format!("You can win: play {best}."),
            Outcome::Draw => format!("You can hold a draw: play {best}."),
            Outcome::Lose => format!("Every move loses against perfect play; try {best}."),
        })?)
    }

    fn list(&mut self) -> Result<(), Failure> {
        let mut moves = self.play.moves(LISTED_MOVES + 1, &self.budget())?;
        moves.iter_mut().skip(LISTED_MOVES).for_each(|further| *further = "...".to_owned());
        Ok(self.say(&moves.join("; "))?)
    }

    /// Goes back to the user's last turn.
    fn undo(&mut self) -> io::Result<()> {
        if self.play.plies() <= self.side {
            return self.say("There is no move of yours to undo.");
        }
        while self.play.undo() && self.play.plies() % 2 != self.side {}
        self.say("Your last move is undone.")
    }

    /// Does what one line says. A refused move, or a hint that runs out of time, leaves the game as it is.
    fn obey(&mut self, line: &str) -> Result<(), Failure> {
        let done = match line.to_lowercase().as_str() {
            "" => Ok(()),
            "help" | "?" => self.help(),
            "hint" | "h" => self.hint(),
            "moves" | "m" => self.list(),
            "undo" | "u" => Ok(self.undo()?),
            _ => match self.play.make_move(line, &self.budget()) {
                Ok(made) => Ok(self.say(&format!("You play {made}."))?),
                Err(error) => Err(error.into()),
            },
        };
        let Err(Failure::Library(error)) = &done else { return done };
        if error.kind() == ErrorKind::Interrupted {
            return done;
        }
        let refusal = format!("{} {}", self.context.paint(Paint::Red, "No:"), shown(error.message()));
        Ok(self.say(
            &error.hint().map_or(format!("{refusal}."), |hint| format!("{refusal}.\n    Hint: {}.", shown(hint))),
        )?)
    }

    /// The user's next line, or `None` at the end of input.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        write!(self.context.out, "{prompt} > ")?;
        self.context.out.flush()?;
        if self.pending.is_empty() {
            self.pending = read_lines()?;
        }
        let line = self.pending.pop_front();
        // A terminal shows what was typed by itself.
        if line.is_none() || !io::stdin().is_terminal() {
            self.say(line.as_deref().unwrap_or_default())?;
        }
        Ok(line.filter(|line| !["quit", "q", "exit"].contains(&line.to_lowercase().as_str())))
    }

    fn run(&mut self) -> Result<(), Failure> {
        loop {
            let mover = self.play.plies() % 2;
            let budget = self.budget();
            let position = self.play.position();
            if let Some(result) = self.play.result(&budget)? {
                let verdict = match (result, mover == self.side) {
                    (Outcome::Draw, _) => self.context.paint(Paint::Yellow, "It is a draw."),
                    (Outcome::Win, true) | (Outcome::Lose, false) => self.context.paint(Paint::Green, "You win."),
                    _ => self.context.paint(Paint::Red, &format!("{} wins.", self.name(self.side + 1))),
                };
                return Ok(
                    self.say(&format!("The game is over at {position}, with {} to move. {verdict}", self.name(mover)))?
                );
            }
            if mover != self.side {
                self.context.out.flush()?;
                let best = self.play.best_move(&budget)?.unwrap_or_default();
                let made = self.play.make_move(&best, &self.budget())?;
                self.say(&format!("{} plays {made}.", self.name(mover)))?;
            } else if let Some(line) = self.ask(&self.context.paint(Paint::Bold, &position))? {
                self.obey(&line)?;
            } else {
                return Ok(self.say(&format!("The game is left unfinished at {position}."))?);
            }
        }
    }
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    if context.flags.json {
        return Err(Failure::input("`play` is a dialogue and has no JSON", "`solve --json` gives the best moves"));
    }
    let game = args.game.load(context)?;
    let terms = args.inputs.numbers(&game, context)?;
    let side = side(&game, args.side.as_deref())?;
    let play = game.play(&terms, &context.budget)?;
    let mut dialogue = Dialogue { context, game: &game, play, side, pending: VecDeque::new() };
    let title = game.title().map(|title| format!("{}. ", shown(title))).unwrap_or_default();
    let order = ["first", "second"][side];
    dialogue.say(&format!(
        "{title}You are {} and move {order}, from {}.",
        dialogue.name(side),
        dialogue.play.position()
    ))?;
    dialogue.help()?;
    dialogue.run()?;
    Ok(Exit::Answered)
}
