//! `whowins tests`

mod layout;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use layout::Style;
use whowins::{Kill, Run, TestOptions};
use whowins_json::reply;
use whowins_words::words;

use crate::context::{Context, Paint};
use crate::failure::{Done, Exit, Failure};
use crate::files::save_in_folders;
use crate::flags::{GameArgs, Trust, Unlimited};
use crate::numbers::count;
use crate::solutions::{CommandLine, Judging, Launcher, command_line};

const EXAMPLES: &str = "\
Examples:
  whowins tests box --out data
  whowins tests my.game --out test --style oj
  whowins tests my.game --out data --wrong ./greedy --wrong 'python3 parity.py'";

/// Write a problem setter's test files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The layout of the files
    #[arg(long, value_enum, default_value = "kattis")]
    style: Style,
    /// The same seed gives the same files
    #[arg(long, default_value_t = 0, value_name = "S", value_parser = count)]
    seed: u64,
    #[command(flatten)]
    unlimited: Unlimited,
    /// A wrong solution, which some test must kill; may be repeated
    #[arg(long, value_name = "COMMAND", value_parser = command_line)]
    wrong: Vec<CommandLine>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    trust: Trust,
    /// Overwrite files of the same names, and remove the other tests of an earlier run
    #[arg(long)]
    force: bool,
}

/// A judge would run a test that is left over, though its answer may be for other rules.
fn remove(stale: &Path) -> Result<(), Failure> {
    fs::remove_file(stale).map_err(|cause| {
        let message = words!(
            "the tests are written, but {} of an earlier run is left: {cause}",
            "测试数据已写好，但上次留下的 {} 没能删除：{cause}",
            stale.display()
        );
        Failure::input(message, words!("remove it by hand", "请手动删除"))
    })
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    context.catch_interrupt();
    let game = args.trust.grant(args.game.load(context)?);
    let mut options = TestOptions::default();
    options.seed = args.seed;
    options.to = args.unlimited.bound(context)?;
    options.comparison = args.judging.comparison();
    crate::progress::show();
    let launcher = &Launcher::new(&context.budget, args.judging.case_timeout);
    let solutions: Vec<_> =
        args.wrong.iter().map(|command| move |input: &str| launcher.run(&command.words, input)).collect();
    let wrong: Vec<&(dyn Fn(&str) -> Run + Sync)> = solutions.iter().map(|solution| solution as _).collect();
    let data = game.test_data_against(&options, &wrong, &launcher.budget);
    launcher.require_started(words!(
        "give each as a command, as in `--wrong ./a.out` or `--wrong 'python3 greedy.py'`",
        "每个都要写成命令，如 `--wrong ./a.out` 或 `--wrong 'python3 greedy.py'`"
    ))?;
    let data = data?;
    data.warnings.iter().for_each(|warning| context.warn(warning));
    let files = layout::files(&data.tests, args.style, &args.out);
    let paths: Vec<&PathBuf> = files.iter().map(|(path, _)| path).collect();
    if let Some(taken) = paths.iter().find(|path| !args.force && path.symlink_metadata().is_ok()) {
        let message =
            words!("{} exists already, so nothing was written", "{} 已经存在，所以什么也没有写入", taken.display());
        return Err(Failure::input(
            message,
            words!("choose another folder, or overwrite with `--force`", "请换一个文件夹，或者用 `--force` 覆盖"),
        ));
    }
    let earlier = if args.force { layout::earlier_files(&args.out) } else { Vec::new() };
    save_in_folders(&files)?;
    earlier.iter().filter(|path| !paths.contains(path)).try_for_each(|stale| remove(stale))?;
    // Each test has an input and then an answer.
    let name = |file: usize| paths[file].to_string_lossy().into_owned();
    let kill = |kill: &Kill| reply::Kill { file: name(2 * kill.test), verdict: kill.verdict.name() };
    let killed = |(command, kills): (&CommandLine, &Vec<Kill>)| reply::WrongSolution {
        command: command.text.clone(),
        kills: kills.iter().map(kill).collect(),
    };
    let reply = reply::Tests {
        files: (0..paths.len()).map(name).collect(),
        conjectured: (0..data.tests.len())
            .filter(|&test| data.tests[test].is_conjecture)
            .map(|test| name(2 * test + 1))
            .collect(),
        wrong: args.wrong.iter().zip(&data.kills).map(killed).collect(),
    };
    if context.flags.json {
        context.print_json(&reply)?;
    } else {
        writeln!(context.out, "Wrote {} tests to {}.", data.tests.len(), args.out.display())?;
        reply.wrong.iter().try_for_each(|solution| print_kills(solution, context))?;
    }
    Ok(if data.kills.iter().any(Vec::is_empty) { Exit::Negative } else { Exit::Answered })
}

fn print_kills(solution: &reply::WrongSolution, context: &mut Context) -> std::io::Result<()> {
    let command = solution.command.escape_debug().to_string().replace("\\'", "'");
    if solution.kills.is_empty() {
        let verdict = context.paint(Paint::Red, "survives");
        return writeln!(context.out, "`{command}` {verdict}: no input was found on which it fails.");
    }
    writeln!(context.out, "`{command}` is killed by:")?;
    solution.kills.iter().try_for_each(|kill| writeln!(context.out, "  {} ({})", kill.file, kill.verdict))
}
