//! `judge` on lists, text and scores, and the commands that refuse them.

use crate::run::{whowins, whowins_with};

const WALK: &str = r##"rules:param grid = ["."]; state r, c; start -> (0, 0)
let free(y, x) = y < len(grid) and x < len(grid[y]) and grid[y][x] != "#"
move (r + 1, c) if free(r + 1, c); move (r, c + 1) if free(r, c + 1)
cases until 0: h, w, grid[h][w]
print "Case", case, outcome, plies"##;

#[test]
fn a_grid_is_judged_on_any_number_of_threads() {
    for threads in ["1", "3"] {
        let ran = whowins_with(&["judge", WALK, "--threads", threads], b"1 2\r\n..\r\n2 2\r\n..\r\n#.\r\n0 0\r\n");
        assert_eq!((ran.err.clone(), ran.ok()), (String::new(), "Case 1 win 1\nCase 2 lose 2\n".to_owned()));
    }
}

#[test]
fn a_short_row_is_shown_and_nothing_is_printed() {
    let ran = whowins_with(&["judge", WALK], b"1 2\n..\n2 2\n..\n#\n");
    assert_eq!((ran.code, &ran.out[..]), (2, ""));
    assert!(ran.err.contains("`grid` (2 of 2) of case 2 is `#`") && ran.err.contains("input:5:1"), "{ran:?}");
}

#[test]
fn a_param_that_is_set_may_count_a_field() {
    let rules = "rules:param k = 2; state a: list; cases until eof: a[k]; print sum(a)";
    assert_eq!(whowins_with(&["judge", rules, "--set", "k=3"], b"1 2 3 4 5 6").ok(), "6\n15\n");
}

#[test]
fn work_on_numbers_refuses_other_games() {
    let signed = "rules:param m = 0; state n in m..9; move n - 1";
    let commands: [&[&str]; 2] = [
        &["prove", signed, "--vary", "m=-1..1"],
        &["prove", signed, "--vary", "m=-1..1", "--claim", "(n - m) % 2 == 0"],
    ];
    for arguments in commands {
        let ran = whowins(arguments);
        assert!(ran.code == 2 && ran.err.contains("needs a game on natural numbers alone"), "{ran:?}");
    }
}
