//! Writes `problem.yaml`.

use whowins_contest::compare::Comparison;
use whowins_rules::Setup;

use crate::Options;
use crate::data::Summary;
use crate::quoting::quoted;

const MIB: u64 = 1 << 20;
/// What a judge lets a solution print by default, in MiB.
const USUAL_OUTPUT: u64 = 8;

/// A UUID of version 8 from the 128-bit FNV hash of the game, so the same game gives the same package.
fn uuid(setup: &Setup) -> String {
    const BASIS: u128 = 0x6c62272e07bb014262b821756295c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let game = &setup.game;
    let params = setup.overrides.iter().map(|value| value.as_ref().map(ToString::to_string));
    let settings = format!("{:?}", (game.first, game.swapped, Vec::from_iter(params)));
    let bytes = settings.bytes().chain(game.source.text.bytes());
    let hex = format!("{:032x}", bytes.fold(BASIS, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME)));
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

pub(crate) fn write(setup: &Setup, title: &str, options: &Options, tests: &Summary) -> String {
    let mut lines = vec!["# Add `author`, `source` and `license` before you publish this problem.".to_owned()];
    if tests.is_conjecture {
        lines.push(
            "# CONJECTURE: some answers in data/ rest on a pattern that is not proved, and may be wrong.".to_owned(),
        );
    }
    lines.extend([format!("name: {}", quoted(title)), format!("uuid: {}", uuid(setup))]);
    lines.push(format!("validation: {}", if tests.has_choices { "custom" } else { "default" }));
    if options.comparison == Comparison::Exact {
        lines.push("validator_flags: case_sensitive space_change_sensitive".to_owned());
    } else if tests.needs_case {
        lines.push("validator_flags: case_sensitive".to_owned());
    }
    let output = Some((2 * tests.longest_output as u64).div_ceil(MIB) + 1).filter(|&wanted| wanted > USUAL_OUTPUT);
    let limits = [("memory", options.memory_limit.map(|bytes| bytes.div_ceil(MIB))), ("output", output)];
    let limits: Vec<String> = limits.iter().filter_map(|(key, mib)| Some(format!("  {key}: {}", (*mib)?))).collect();
    lines.extend((!limits.is_empty()).then(|| "limits:".to_owned()));
    lines.extend(limits);
    lines.join("\n") + "\n"
}
