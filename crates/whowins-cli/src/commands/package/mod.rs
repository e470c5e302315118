//! `whowins package`

mod folder;
mod wrong;

use std::io::Write;
use std::path::{Path, PathBuf};

use folder::Spared;
use whowins::{Game, Package, PackageOptions, WrongSolution};
use whowins_json::reply;
use whowins_words::words;
use wrong::Wrong;

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::flags::{GameArgs, JudgeLimits, Unlimited};
use crate::numbers::count;
use crate::solutions::{CommandLine, Judging, Launcher, command_line};

const EXAMPLES: &str = "\
Examples:
  whowins package box --out box
  whowins package my.game --out stones --time-limit 1 --input tricky.in --wrong greedy.cpp

Run it again after changing the rules: it replaces only the files that you have not edited.";

/// Write a whole problem in the Kattis package format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The folder to write into; a judge wants lower-case letters and digits in its name
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// An input of your own, to become a test; may be repeated
    #[arg(long = "input", value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// A wrong solution, as a source file or a command, which some test must kill; may be repeated
    #[arg(long, value_name = "FILE", value_parser = command_line)]
    wrong: Vec<CommandLine>,
    #[command(flatten)]
    judging: Judging,
    /// The same seed gives the same files
    #[arg(long, default_value_t = 0, value_name = "S", value_parser = count)]
    seed: u64,
    #[command(flatten)]
    unlimited: Unlimited,
    #[command(flatten)]
    limits: JudgeLimits,
    /// Let answers and solutions rest on a pattern that is not proved; they are marked
    #[arg(long)]
    allow_conjecture: bool,
    /// Move your files that are in the way, edited drafts too, to backup-N/ in the folder
    #[arg(long)]
    force: bool,
}

fn own_input(path: &Path, context: &Context) -> Result<String, Failure> {
    String::from_utf8(super::judge::read_input(Some(path), super::judge::allowed_memory(context))?).map_err(|_| {
        Failure::input(
            words!("{} is not in UTF-8", "{} 不是 UTF-8 编码", path.display()),
            words!("save it in UTF-8", "请保存为 UTF-8"),
        )
    })
}

fn warn(package: &Package, spared: &Spared, folder: &Path, context: &Context) {
    package.warnings.iter().for_each(|warning| context.warn(warning));
    if package.has_conjecture {
        context.caution(&words!(
            "the package rests on a conjecture, and may be wrong; `whowins prove` shows how far it was checked",
            "题目包依赖猜想，可能有错；`whowins prove` 可以显示它被检验到什么程度"
        ));
    }
    for (path, _) in spared.kept.iter().filter(|(_, is_outdated)| *is_outdated) {
        context.caution(&words!(
            "your {} is kept, but may no longer fit; `--force` writes a new one",
            "你的 {} 已保留，但可能不再合适；`--force` 会写入新的",
            path.display()
        ));
    }
    for path in &spared.left {
        context.caution(&words!(
            "you edited {}, so it is left, though the package no longer has it",
            "你修改过 {}，所以保留了它，尽管题目包已不再包含它",
            path.display()
        ));
    }
    let name = folder.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    if name.is_some_and(|name| !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())) {
        context.caution(&words!(
            "a judge takes only a folder whose name is lower-case letters and digits; rename it",
            "评测系统只接受由小写字母和数字组成的文件夹名；请改名"
        ));
    }
}

fn reply(package: &Package, spared: &Spared, wrong: &[Wrong], folder: &Path) -> reply::Package {
    let shown = |path: &Path| path.to_string_lossy().into_owned();
    let inside = |path: &String| shown(&folder.join(path));
    let fate = |(solution, fate): (&Wrong, &whowins::Fate)| reply::PackagedWrong {
        command: solution.text.clone(),
        file: fate.path.as_ref().map(inside),
        kills: fate
            .kills
            .iter()
            .map(|(path, verdict)| reply::Kill { file: inside(path), verdict: verdict.name() })
            .collect(),
    };
    let solution = |&(language, approach): &(whowins::Language, whowins::Approach)| reply::PackagedSolution {
        language: language.name(),
        method: approach.name(),
    };
    reply::Package {
        files: package.files.iter().map(|file| inside(&file.path)).collect(),
        tests: package.tests,
        solutions: package.solutions.iter().map(solution).collect(),
        conjecture: package.has_conjecture,
        wrong: wrong.iter().zip(&package.wrong).map(fate).collect(),
        kept: spared.kept.iter().map(|(path, _)| shown(path)).collect(),
        moved: spared.moved.iter().map(|path| shown(path)).collect(),
    }
}

fn print(reply: &reply::Package, folder: &Path, out: &mut impl Write) -> std::io::Result<()> {
    let languages: Vec<&str> = reply.solutions.iter().map(|solution| solution.language).collect();
    let solutions =
        if languages.is_empty() { "no solution".to_owned() } else { format!("solutions in {}", languages.join(", ")) };
    writeln!(out, "Wrote a package to {}: {} tests, and {solutions}.", folder.display(), reply.tests)?;
    for reply::PackagedWrong { command, file, kills } in &reply.wrong {
        let command = command.replace(char::is_control, " ");
        let Some(reply::Kill { file: test, verdict }) = kills.first() else {
            writeln!(out, "`{command}` survives, and is left out: no input was found on which it fails.")?;
            continue;
        };
        let place = file.as_ref().map_or("has no source to add".to_owned(), |file| format!("is now {file}"));
        writeln!(out, "`{command}` is killed by {test} ({verdict}), and {place}.")?;
    }
    reply.kept.iter().try_for_each(|path| writeln!(out, "Kept your {path}."))?;
    reply.moved.iter().try_for_each(|path| writeln!(out, "Moved a file of yours to {path}."))
}

fn make(game: &Game, options: &PackageOptions, wrong: &[Wrong], launcher: &Launcher) -> Result<Package, Failure> {
    let runs: Vec<_> = wrong.iter().map(|solution| move |input: &str| launcher.run(&solution.words, input)).collect();
    let mut solutions = Vec::new();
    for (solution, run) in wrong.iter().zip(&runs) {
        solutions.push(match &solution.source {
            Some((name, contents)) => WrongSolution::new(run).with_source(name, contents),
            None => WrongSolution::new(run),
        });
    }
    let package = game.package_against(options, &solutions, &launcher.budget);
    launcher.require_started(words!(
        "give a source file or a command, as in `--wrong greedy.cpp` or `--wrong 'ruby greedy.rb'`",
        "请给出源文件或命令，如 `--wrong greedy.cpp` 或 `--wrong 'ruby greedy.rb'`"
    ))?;
    Ok(package?)
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let game = args.game.load(context)?;
    let game = if args.allow_conjecture { game.allowing_conjecture() } else { game };
    let mut options = PackageOptions::default();
    options.seed = args.seed;
    options.to = args.unlimited.bound(context)?;
    options.comparison = args.judging.comparison();
    // A package is the same on every system.
    options.locale = if context.language.is_asked { context.language.locale } else { Default::default() };
    options.time_limit = args.limits.time_limit;
    options.memory_limit = args.limits.memory_limit;
    options.own_inputs = args.inputs.iter().map(|path| own_input(path, context)).collect::<Result<_, _>>()?;
    context.catch_interrupt();
    let wrong = args.wrong.iter().map(wrong::prepare).collect::<Result<Vec<_>, _>>()?;
    crate::progress::show();
    let package = make(&game, &options, &wrong, &Launcher::new(&context.budget, args.judging.case_timeout))?;
    let spared = folder::write(&args.out, &package.files, args.force)?;
    warn(&package, &spared, &args.out, context);
    let reply = reply(&package, &spared, &wrong, &args.out);
    if context.flags.json {
        context.print_json(&reply)?;
    } else {
        print(&reply, &args.out, &mut context.out)?;
    }
    let is_lacking = package.solutions.is_empty() || package.wrong.iter().any(|fate| fate.kills.is_empty());
    Ok(if is_lacking { Exit::Negative } else { Exit::Answered })
}
