//! Whole games through a pipe.

use crate::run::{whowins, whowins_with};

fn play(arguments: &[&str], lines: &str) -> String {
    whowins_with(&[&["play"], arguments].concat(), lines.as_bytes()).ok()
}

#[track_caller]
fn in_order(out: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(out, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in order in:\n{out}")).1);
}

#[test]
fn the_right_moves_win_and_a_slip_is_punished() {
    in_order(&play(&["take:1,2,3", "9"], "8\n4\n0\n"), &["You play 9 -> 8.", "Bob plays 8 -> ", "-> 0.", "You win."]);
    in_order(
        &play(&["take:1,2,3", "9"], "take 2\n3\n"),
        &["You play 9 -> 7.", "Bob plays 7 -> 4.", "Bob plays 3 -> 0.", "Bob wins."],
    );
}

#[test]
fn either_side_can_be_played_to_a_win_a_loss_or_a_draw() {
    in_order(
        &play(&["box", "3", "--as", "second"], "1 1\n"),
        &["You are Bob", "Alice plays (3, 1) -> (1, 2).", "You win."],
    );
    in_order(&play(&["last-ball", "1"], "0\n"), &["with B to move. B wins."]);
    in_order(&play(&["odd-balls", "2"], "(0, 0, 0)\n"), &["It is a draw."]);
    let own_moves = "rules:state n; move n - 1 if turn == Alice; move n - 2 if turn == Bob";
    in_order(
        &play(&[own_moves, "4", "--as", "Bob"], "2\n1\n"),
        &["Alice plays 4 -> 3.", "3 -> 2 is not a legal move", "You play 3 -> 1.", "Alice wins."],
    );
}

#[test]
fn an_illegal_move_is_explained_and_asked_for_again() {
    let out = play(&["take:1,3", "2"], "0\ntake 3\n5 -> 4\nfoo\n1 2\n\n1\n");
    let parts = [
        "2 -> 0 is not a legal move",
        "the legal moves are 2 -> 1",
        "`n` cannot be -1",
        "there is no 5",
        "`foo` is not a number",
        "No:",
        "You play 2 -> 1.",
    ];
    in_order(&out, &parts);
}

#[test]
fn a_split_is_not_misread_as_an_addition() {
    let out = play(&["rules:state n; move n - k for k in 1..n if turn == Alice", "9"], "1 + 1\n2 of 0\n2^2 + 1\n");
    in_order(&out, &["`1 + 1` is not one position", "`2 of 0` is not one position", "You play 9 -> 5."]);
}

#[test]
fn hint_undo_and_the_end_of_input() {
    let out = play(&["nim", "3", "+", "4", "+", "5"], "undo\nhint\n2\n5 -> 2\nundo\n1+4+5\nhint");
    let parts = [
        "no move of yours",
        "play 3 -> 1.",
        "more than one heap",
        "You play 5 -> 2.",
        "undone",
        "3 + 4 + 5 >",
        "You play 3 -> 1.",
        "You can win",
        "unfinished",
    ];
    in_order(&out, &parts);
}

#[test]
fn splits_and_huge_heaps() {
    in_order(&play(&["kayles", "3"], "1 + 1\n0\n"), &["You play 3 -> 1 + 1.", "You win."]);
    let out = play(&["nim", "1e30", "+", "5"], "1e30 -> 1e31\n1e30 -> 10^29\n");
    in_order(&out, &["not a legal move", &format!("Bob plays 1{} -> 5.", "0".repeat(29)), "unfinished at 5 + 5."]);
}

#[test]
fn lines_as_windows_and_a_chinese_keyboard_type_them() {
    in_order(&play(&["wythoff", "2", "2"], "\u{feff}（０，０）\r\n"), &["You win."]);
    in_order(&play(&["take:1", "3"], "2\r0\r"), &["You play 3 -> 2.", "You win."]);
}

#[test]
fn an_unknown_side_is_refused() {
    let ran = whowins(&["play", "nim", "3", "--as", "Carol"]);
    assert!(ran.code == 2 && ran.err.contains("`--as Alice` or `--as Bob`"), "{ran:?}");
}

#[test]
fn a_board_is_drawn_before_each_turn_and_at_the_end() {
    let out = play(&["chomp", "2", "2"], "hint\n1 1\n1\n");
    let start = "    0 1\n  0 x #\n  1 # #\n  #1 r=0 c=1   #2 r=1 c=0   #3 r=1 c=1\n";
    let end = "  0 x .\n  1 . .\nThe game is over, with Bob to move. You win.";
    in_order(&out, &[start, "You can win: play r=1 c=1.", "You play r=1 c=1.", "Bob plays r=", end]);
}

#[test]
fn the_result_counts_the_points_and_the_payoff() {
    let out = play(&["ends", "--set", "a=1,9,2"], "hint\n#1\n#1\n");
    in_order(
        &out,
        &["a = [1, 9, 2]", "At best you lose by 6", "gains 9.", "Points: Alice 3, Bob 9.", "Bob wins by 6."],
    );
    let fined = play(&["rules:state n; move n - 1 gains 2; stuck payoff 5 to Bob", "3"], "2\n0\n");
    in_order(&fined, &["Points: Alice 4, Bob 2.", "The ending is worth 5 to Bob.", "Bob wins by 3."]);
}

#[test]
fn undo_goes_back_one_move_of_yours_whatever_the_extra_turns() {
    let rules = "rules:state n; move n - 1 gains n again when n % 2 == 0; first Bob if n > 5";
    let out = play(&[rules, "8", "--as", "second"], "undo\n5\n4\nundo\nundo\nundo\n");
    let parts = [
        "You are Alice and move second",
        "Bob plays 8 -> 7, gains 8, again.\nBob plays 7 -> 6, gains 7.",
        "no move of yours",
        "You play 6 -> 5, gains 6, again.",
        "Points: Alice 11, Bob 22.",
        "undone.\nPoints: Alice 6, Bob 15.",
        "undone.\nPoints: Alice 0, Bob 15.",
        "no move of yours",
    ];
    in_order(&out, &parts);
}

#[test]
fn a_computer_that_can_keep_the_turn_for_ever_says_so() {
    let out = play(&["rules:state n; move n again", "1", "--as", "Bob"], "");
    in_order(&out, &["Alice plays 1 -> 1, again.", "Alice can keep the turn for ever. It is a draw."]);
}

#[test]
fn no_text_in_a_position_reaches_the_terminal_as_a_command() {
    let out = play(&["erase", "\u{1b}[2J\u{7}"], "hint\nx\n#1\n#1\n");
    assert!(!out.contains(['\u{1b}', '\u{7}']) && out.contains("Bob wins."), "{out}");
}
