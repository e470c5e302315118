//! The input validator in Python, held against `judge --strict` and the evaluator.

mod expressions;
mod layouts;

use std::io::Write;
use std::process::{Command, Stdio};

use whowins_contest::judge;
use whowins_package::validator;
use whowins_rules::{Game, Setup};
use whowins_testkit::budget;

/// Runs one validator on many inputs. Standard input has the program and then each input, in hexadecimal.
const DRIVER: &str = "
import io, sys
program, *inputs = (bytes.fromhex(line) for line in sys.stdin.read().split(','))
program = compile(program, 'validate.py', 'exec')
report = sys.stderr
for given in inputs:
    sys.stdin, sys.stderr = io.TextIOWrapper(io.BytesIO(given)), io.TextIOWrapper(io.BytesIO())
    try:
        exec(program, {'__name__': '__main__'})
    except SystemExit as end:
        print(end.code)
    finally:
        sys.stderr = report
";

fn setup(rules: &str) -> Setup {
    Setup::new(Game::parse("rules", rules).unwrap_or_else(|error| panic!("{error}")))
}

/// Both must give each input the same verdict. It returns how many they accept.
#[track_caller]
fn assert_agreement(setup: &Setup, inputs: &[Vec<u8>]) -> usize {
    let source = validator::write(setup, &budget());
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let all = Vec::from_iter([source.as_bytes()].into_iter().chain(inputs.iter().map(Vec::as_slice)).map(hex));
    let mut python = Command::new("python3");
    let mut child =
        python.args(["-W", "error", "-c", DRIVER]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(all.join(",").as_bytes()).unwrap();
    let codes = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let own = &source[source.find("\n\n\n@").or(source.find("def main(")).unwrap()..];
    assert_eq!(codes.lines().count(), inputs.len(), "{own}");
    for (input, code) in inputs.iter().zip(codes.lines()) {
        let verdict = judge::validate(setup, input, &budget());
        let input = String::from_utf8_lossy(input);
        assert_eq!(
            code,
            if verdict.is_ok() { "42" } else { "43" },
            "{input:?}: {:?}\n{own}",
            verdict.map_err(|error| error.diagnostic.to_string())
        );
    }
    codes.matches("42").count()
}
