//! The judge format, and input as people save it.

use whowins::{Budget, Error, ErrorKind, Game, Judgement};

fn judged(format: &str, input: &[u8]) -> Result<Judgement, Error> {
    let rules = "param m = 2; param takes = {1..m}; state n; move n - k for k in takes; players W, L";
    Game::parse(&format!("{rules}\n{format}"))?.judge(input, &Budget::default())
}

#[test]
fn every_format_reads_its_cases() {
    let examples = [
        ("", "1 3 4", "W\nL\nW\n"),
        ("", "", ""),
        ("read t; cases t: n, m", "3  4 3  4 2  8 3", "L\nW\nL\n"),
        ("cases 2: _, n", "9 3 9 1", "L\nW\n"),
        ("cases until 0: m, n", "3 0  1 1  0 0", "L\nW\n"),
        ("cases until 0: m, n", "3 4  0", "L\n"),
        ("cases until 0: k, n[k]", "2 1 1  1 0  0", "L\nL\n"),
        ("cases until 0: n[2]", "0 1  0 0", "W\n"),
        ("read k, takes[k]; cases until eof: n", "2 2 5  1 2 7", "L\nW\nL\n"),
        ("read k, n[k]", "3 1 2 3", "W\n"),
        ("read top; cases n in 1..top; separator \"\"", "6", "WWLWWL\n"),
        ("say win \"#{case}\", lose \"{case}{case}\"; separator \", \"", "1 3", "#1, 22\n"),
    ];
    for (format, input, output) in examples {
        assert_eq!(judged(format, input.as_bytes()).unwrap().output, output, "{format} on {input}");
    }
}

#[test]
fn saved_input_gives_the_clean_result() {
    let utf16 =
        |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let texts =
        ["\u{feff}2\r\n12 13\r\n", "2\r12\t13", "２\n１２\u{3000}１３\n", "2\n12\u{a0}+013\n\x1a", "\n\n 2 12 13 \n\n"];
    // The last is GBK: a full-width 2 and a full-width space.
    for input in texts
        .map(|text| text.as_bytes().to_vec())
        .into_iter()
        .chain([utf16("2\r\n12 13"), b"\xa3\xb2\n12\xa1\xa113".to_vec()])
    {
        let judgement = judged("read t; cases t: n", &input).unwrap();
        assert_eq!((&judgement.output[..], judgement.warnings.len()), ("L\nW\n", 0), "{input:?}");
    }
}

#[test]
fn bad_input_is_refused_with_its_line() {
    let faults: [(&[u8], &str, Option<usize>); 9] = [
        (b"2\n1 5\n", "the input ends here, before `k` of case 2", Some(2)),
        (b"1\n3 1 2", "before `n` (3 of 3) of case 1", Some(2)),
        (b"1\n2 4 five", "`five` is not a whole number", Some(2)),
        (b"1\n1\n1e6", "`1e6` is not a whole number", Some(3)),
        (b"1\n1 -4", "is negative", Some(2)),
        (b"100000000000000\n1 1", "the count `t` is 100000000000000, but only 2 numbers are left", Some(1)),
        (b"1\n100000000000000 1", "the count `k` is 100000000000000", Some(2)),
        (b"\x7fELF\x02\x01\x01", "binary file", None),
        (b"", "the input is empty", None),
    ];
    for (input, cause, line) in faults {
        let error = judged("read t; cases t: k, n[k]", input).unwrap_err();
        assert!(error.message().contains(cause) && error.hint().is_some(), "{error}");
        assert_eq!((error.kind(), error.place().map(|place| place.line)), (ErrorKind::Input, line), "{error}");
    }
}

#[test]
fn an_illegal_start_names_its_case() {
    let game = Game::parse("state n in 1..9; move n - 1").unwrap();
    assert!(
        game.judge(b"3\n10\n", &Budget::default()).unwrap_err().message().ends_with("(case 2, on line 2 of the input)")
    );
}

#[test]
fn input_left_over_gets_a_warning() {
    let judgement = judged("cases 1: n", b"3\n4 end").unwrap();
    assert_eq!((&judgement.output[..], judgement.warnings[0].place().unwrap().line), ("L\n", 2));
}

#[test]
fn endless_cases_run_out_of_budget() {
    for format in ["read t; cases n in 1..t", "read t; read n; cases t"] {
        let game = Game::parse(&format!("state n; move n - 1; {format}")).unwrap();
        let error = game.judge(b"100000000000000 1", &Budget::default().with_memory(1 << 20)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory, "{format}");
    }
}

#[test]
fn each_case_may_have_its_own_params() {
    let cases: Vec<(u64, u64)> =
        (1..=300).map(|case| (case * 7919 % 1000 + if case % 50 == 0 { 1 << 40 } else { 0 }, case % 97 + 1)).collect();
    let input: String = cases.iter().map(|(n, m)| format!("{n} {m}\n")).collect();
    let expected: String = cases.iter().map(|(n, m)| if n % (m + 1) == 0 { "L\n" } else { "W\n" }).collect();
    assert_eq!(judged("cases until eof: n, m", input.as_bytes()).unwrap().output, expected);
}

#[test]
fn very_many_huge_heaps_are_summed() {
    let game =
        Game::parse("state n; move n - k for k in 1..n; split k, n - k for k in 1..n - 1; cases until eof: k, n[k]")
            .unwrap();
    // Lasker's Nim swaps the values of 4j + 3 and 4j + 4, so the first heaps cancel and the pairs do.
    let pairs: String = (1..15_000u64).map(|index| format!(" {0} {0}", index << 30 | index)).collect();
    let input = format!("30001 4000000004 4000000001 2{pairs}\n30001 4000000003 4000000001 2{pairs}");
    assert_eq!(game.judge(input.as_bytes(), &Budget::default()).unwrap().output, "Bob\nAlice\n");
}

#[test]
fn single_heaps_and_sums_may_come_in_any_order() {
    // No theorem is within reach, which is found out for outcomes and for Grundy values at different cases.
    let rules = "state n; split n // 2, isqrt(n) if n > 1; move n // 7 if n > 0; cases until eof: k, n[k]";
    let game = Game::parse(rules).unwrap();
    let judged = |input: &str| game.judge(input.as_bytes(), &Budget::default()).unwrap().output;
    let cases = ["1 1000000000000000", "2 5 7", "1 999999999999999999", "2 1 2", "1 888888888888888888"];
    assert_eq!(judged(&cases.join("\n")), cases.map(judged).concat());
}
