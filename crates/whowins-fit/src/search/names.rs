//! The variables of a formula's loops, which get their names only when it is whole.

use whowins_rules::Game;

/// Each stands for the variable of the innermost loop that binds it. Unicode keeps these code points for such use.
pub(super) const MEMBER: &str = "\u{FDD0}";
pub(super) const LETTER: &str = "\u{FDD1}";
pub(super) const INDEX: &str = "\u{FDD2}";
pub(super) const LENGTH: &str = "\u{FDD3}";
pub(super) const ROW: &str = "\u{FDD4}";
pub(super) const BIT: &str = "\u{FDD5}";
pub(super) const FACTOR: &str = "\u{FDD6}";
/// The names that each prefers.
const NAMES: [(&str, &str); 7] = [
    (MEMBER, "x y z v"),
    (LETTER, "c d e h"),
    (INDEX, "i j k l"),
    (LENGTH, "n m r q"),
    (ROW, "p q r w"),
    (BIT, "b d u t"),
    (FACTOR, "p f g e"),
];

/// The first of `wanted`, or else a numbered one, that is no input, no param and not taken.
pub fn free_name(game: &Game, wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{}{number}", &wanted[..1]));
    let is_free = |name: &String| {
        !is_taken(name) && !game.inputs.contains(name) && game.params.iter().all(|param| param.name != *name)
    };
    wanted.split(' ').map(str::to_owned).chain(numbered).find(is_free).unwrap_or_default()
}

/// Each character outside quotes, by its place.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.char_indices().filter(move |&(_, letter)| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        !is_quoted
    })
}

/// The variables that are bound by the loops at the top of `text`, which goes on to a closing bracket.
fn bound(text: &str) -> Vec<(&'static str, &'static str)> {
    let mut depth = 0;
    let mut bound = Vec::new();
    for (place, letter) in unquoted(text) {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        if depth < 0 {
            break;
        }
        if let (0, Some(clause)) = (depth, text[place..].strip_prefix(" for ")) {
            let pattern = clause.split(" in ").next().unwrap_or_default();
            bound.extend(NAMES.iter().filter(|(variable, _)| pattern.contains(variable)));
        }
    }
    bound
}

/// `text` with a name for each variable, which no loop round it has.
pub(super) fn named(text: &str, game: &Game) -> String {
    // For each open bracket, the variables that it binds.
    let mut scopes: Vec<Vec<(&str, String)>> = Vec::new();
    let (mut named, mut copied) = (String::new(), 0);
    for (place, letter) in unquoted(text) {
        if "([{".contains(letter) {
            let mut scope: Vec<(&str, String)> = Vec::new();
            for (variable, wanted) in bound(&text[place + 1..]) {
                let is_taken = |name: &str| scopes.iter().flatten().chain(&scope).any(|(_, taken)| taken == name);
                scope.push((variable, free_name(game, wanted, is_taken)));
            }
            scopes.push(scope);
        } else if ")]}".contains(letter) {
            scopes.pop();
        } else if let Some((variable, name)) = scopes.iter().flatten().rfind(|(own, _)| own.starts_with(letter)) {
            named.extend([&text[copied..place], name]);
            copied = place + variable.len();
        }
    }
    named + &text[copied..]
}
