//! `whowins prove`

mod telling;

use std::path::{Path, PathBuf};

use whowins::{Checker, Export, Game, ProveOptions, Status};
use whowins_json::reply;

use self::telling::Telling;
use crate::context::Context;
use crate::document;
use crate::failure::{Done, Exit, Failure};
use crate::files::save_in_folders;
use crate::flags::{GameArgs, Out, assignment};

const EXAMPLES: &str = "\
Examples:
  whowins prove box
  whowins prove 0.77 --grundy
  whowins prove take:1,2 --claim 'n % 3 == 0'
  whowins prove greedy-nim
  whowins prove bash --vary m=1..30
  whowins prove last-ball --export smtlib | z3 -in
  whowins prove wythoff --export walnut --out Walnut";

/// Find the pattern, and prove it for all legal inputs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Find the Grundy value, not only who wins
    #[arg(long)]
    grundy: bool,
    /// Prove or refute your own condition for when the first player loses, or a recurrence
    #[arg(long, value_name = "COND", allow_hyphen_values = true, group = "claims")]
    claim: Option<String>,
    /// Prove or refute your own formula for the Grundy value
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, group = "claims")]
    claim_grundy: Option<String>,
    /// Prove or refute your own formula for the first player's final lead
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, group = "claims", conflicts_with = "grundy")]
    claim_score: Option<String>,
    /// Find one formula over the inputs and this param: m=1..30
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<String>,
    /// Print the proof's obligations for an outside checker, in place of the result
    #[arg(long, value_name = "FORMAT")]
    export: Option<Format>,
    /// With --export: the file to write, in place of standard output; for Walnut, its folder
    #[arg(long, short, value_name = "FILE", requires = "export")]
    out: Option<PathBuf>,
    /// Save the search for an octal game's period here, and resume from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["claims", "vary", "export"])]
    checkpoint: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// z3 must answer unsat to each check
    Smtlib,
    /// MONA must say "Formula is valid"
    Mona,
    /// Walnut must print TRUE for each check
    Walnut,
}

impl Args {
    fn wants_grundy(&self) -> bool {
        self.grundy || self.claim_grundy.is_some()
    }

    fn has_claim(&self) -> bool {
        self.claim.is_some() || self.claim_grundy.is_some() || self.claim_score.is_some()
    }

    fn varied(&self) -> Result<Vec<(&str, &str)>, Failure> {
        self.vary.iter().map(|text| assignment("--vary", text, &["m=1..30"])).collect()
    }

    fn options(&self) -> Result<ProveOptions, Failure> {
        let mut options = ProveOptions::default();
        if self.grundy {
            options = options.with_grundy();
        }
        if let Some(claim) = &self.claim {
            options = options.with_claim(claim);
        }
        if let Some(claim) = &self.claim_grundy {
            options = options.with_grundy_claim(claim);
        }
        if let Some(claim) = &self.claim_score {
            options = options.with_score_claim(claim);
        }
        if let Some(path) = &self.checkpoint {
            options = options.with_checkpoint(path);
        }
        for (name, values) in self.varied()? {
            options = options.varying(name, values);
        }
        Ok(options)
    }
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.game.load(context)?;
    let options = args.options()?.with_locale(context.language.locale);
    crate::progress::show();
    if let Some(format) = args.export {
        export(&game, &options, format, args.out.as_deref(), context)?;
        return Ok(Exit::Answered);
    }
    let pattern = game.prove(&options, &context.budget)?;
    if context.flags.json {
        let varied: Vec<&str> = args.varied()?.into_iter().map(|(name, _)| name).collect();
        context.print_json(&reply::Prove::of(&pattern, &varied))?;
    } else {
        for line in (Telling { game: &game, pattern: &pattern, args, context }).lines() {
            context.say(&line)?;
        }
    }
    Ok(if pattern.status == Status::Proved { Exit::Answered } else { Exit::Negative })
}

/// Writes the obligations to standard output, or to `out`. For Walnut that is a folder.
fn export(
    game: &Game,
    options: &ProveOptions,
    format: Format,
    out: Option<&Path>,
    context: &mut Context,
) -> Result<(), Failure> {
    let checker = match format {
        Format::Smtlib => Checker::SmtLib,
        Format::Mona => Checker::Mona,
        Format::Walnut => Checker::Walnut,
    };
    let Export { text, files, .. } = &game.export_files(options, checker, &context.budget)?;
    let paths = (checker == Checker::Walnut).then(|| files.iter().map(|(path, _)| path.as_str()).collect());
    let reply = reply::Export { export: text, files: paths };
    let Some(folder) = out.filter(|_| checker == Checker::Walnut) else {
        return document::deliver_text(context, &Out { file: out.map(Path::to_owned) }, text, reply);
    };
    save_in_folders(&Vec::from_iter(files.iter().map(|(path, text)| (folder.join(path), text.as_bytes()))))?;
    if context.flags.json {
        context.print_json(&reply::Saved { reply, file: Some(folder.to_string_lossy()) })?;
    }
    Ok(())
}
