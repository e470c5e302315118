//! The files that `plot`, `tree` and `explain` write, and `table` on a terminal.

use std::process::Command;

use crate::run::{BINARY, feed, whowins};

#[test]
fn the_files_name_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let written = |command: &[&str], name: &str| {
        let path = folder.path().join(name);
        let ran = whowins(&[command, &["--out", path.to_str().unwrap()]].concat());
        std::fs::read(path).map_err(|_| ran)
    };
    assert!(written(&["plot", "wythoff", "--to", "90"], "a.PNG").unwrap().starts_with(b"\x89PNG"));
    assert!(written(&["plot", "box"], "a.svg").unwrap().starts_with(b"<svg"));
    assert!(written(&["tree", "box", "4", "--depth", "2", "--unmerged"], "a.png").unwrap().starts_with(b"\x89PNG"));
    assert!(written(&["tree", "box", "4"], "a.gv").unwrap().starts_with(b"digraph"));
    assert!(written(&["plot", "box"], "a.jpg").unwrap_err().err.contains(".svg or .png"));
    assert!(written(&["plot", "box"], "none/a.svg").unwrap_err().err.contains("cannot write"));

    let markdown = String::from_utf8(written(&["explain", "sweet"], "my (1).md").unwrap()).unwrap();
    let links = Vec::from_iter(
        markdown.lines().filter_map(|line| line.strip_prefix("![")?.split_once("](")?.1.strip_suffix(')')),
    );
    assert!(!links.is_empty() && links.iter().all(|name| folder.path().join(name).is_file()), "{links:?}");
}

#[test]
fn a_cut_graph_says_so() {
    let ran = whowins(&["tree", "nim", "1e18", "--json"]);
    assert!(ran.err.contains("cut") && ran.json()["cut"] == true, "{ran:?}");
    assert_eq!(whowins(&["tree", "nim", "3", "--json"]).json()["cut"], false);
}

#[test]
#[ignore = "needs `script`, for a terminal"]
fn a_table_on_a_terminal_is_folded_and_coloured() {
    let on_terminal = |arguments: &str| {
        let mut script = Command::new("script");
        script
            .args(["-qec", &format!("'{BINARY}' table {arguments}"), "/dev/null"])
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        feed(&mut script, b"").ok()
    };
    let strip = on_terminal("last-ball --to 59");
    assert!(strip.contains("n % 15") && strip.contains("\x1b[1;97;44m  L"), "{strip}");
    assert!(!on_terminal("last-ball --to 59 --format text").contains("n % 15"));
    assert!(!whowins(&["table", "last-ball", "--to", "59"]).ok().contains("n % 15"));
}
