//! The command in Chinese.

use std::process::Command;

use crate::run::{BINARY, Ran, feed};

/// What may stand outside code in Chinese text: names, and words of the rule language and of the dialogue.
const KEPT: &str = "Alice Bob SG Guy Smith Nim INPUTS hint moves undo help quit gains in and or not if then else \
                    powers true false rules input len max count stones heaps here edges nimsum zeros popcount \
                    xor for upto limits cpp java python rust claim mex min abs isqrt";

fn on_system(language: &str, arguments: &str, input: &str) -> Ran {
    feed(Command::new(BINARY).args(shlex::split(arguments).unwrap()).env("LANGUAGE", language), input.as_bytes())
}

/// The words in Latin letters that are neither code, nor in a quoted line of the rules.
fn english_in(text: &str) -> Vec<&str> {
    let is_quoted =
        |line: &&str| line.split_once(" | ").is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
    let prose = text.lines().filter(|line| !is_quoted(line)).flat_map(|line| line.split('`').step_by(2));
    let words = prose.flat_map(|piece| piece.split(|letter: char| !letter.is_ascii_alphabetic()));
    words.filter(|word| word.len() > 1 && !KEPT.split_whitespace().any(|kept| kept == *word)).collect()
}

#[test]
fn no_english_is_left_on_a_chinese_system() {
    for (arguments, input, expected) in [
        ("solve box 6", "", "盒子游戏，n = 6\n先手 Alice 必胜，双方共走 3 步。"),
        ("solve ends", "", "最优对局："),
        ("solve nim 8+8", "", "警告: `8+8` 被读作一个数 16"),
        ("solve nim", "", "错误: 这个游戏需要输入"),
        ("solve nmi 3", "", "是不是想写 `nim`？"),
        ("solve nim 3 --timeout soon", "", "请写秒数"),
        ("solve nim 3 --miser", "", "是不是想写 `--misere`？"),
        ("solve 'rules:state n; move n - k for k in 0..1' 3", "", "可以走到它自己"),
        ("solve 'rules:state n; move 6 // (n - 3)' 3", "", "除以零，此时局面为 n = 3"),
        ("prove box", "", "已证明：对所有合法输入成立。"),
        ("prove bash", "", "m 可取任意值"),
        ("prove kayles --grundy", "", "以 12 为周期"),
        ("prove wythoff", "", "黄金比"),
        ("prove 'rules:state a: list; move a[1:] if a != []'", "", "对任意长度"),
        ("prove take:1,2 --claim 'n % 2 == 0'", "", "已推翻"),
        ("prove bash --vary m=1..2", "", "必败的条件"),
        ("prove squares --timeout 0.5", "", "没有证明"),
        ("judge nim", "2 1 5 2 3", "还没有读到第 2 组数据的 `n` （第 2 个，共 2 个）"),
        ("judge nim --strict", "1\n0\n", "不在 1..1000 之内"),
        ("play nim 3", "9\n提示\n取 1\n", "你走 3 -> 2。"),
        ("play ends", "2\n悔棋\n退出\n", "已撤销"),
    ] {
        let ran = on_system("zh_CN", arguments, input);
        let text = ran.err + &ran.out;
        assert!(text.contains(expected), "{arguments}: {text}");
        assert_eq!(english_in(&text), [""; 0], "{arguments}: {text}");
    }
    assert!(on_system("zh_TW", "games", "").out.contains("威佐夫博弈"));
}

#[test]
fn the_flag_decides_and_json_follows_no_system() {
    let is_chinese = |language, arguments| {
        let ran = on_system(language, arguments, "");
        (ran.err + &ran.out).contains("没有叫")
    };
    assert!(is_chinese("en", "solve x --lang zh") && is_chinese("en", "--lang=ZH emit x --lang python"));
    assert!(!is_chinese("zh_CN", "solve x --lang en") && !is_chinese("de_DE", "solve x"));
    assert!(!is_chinese("zh_CN", "solve x --json") && is_chinese("en", "solve x --json --lang zh"));
    assert_eq!(on_system("zh_CN", "judge take:1,2", "3").out, "Bob\n");
}
