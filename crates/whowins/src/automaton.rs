//! A pattern as a finite automaton.

use whowins_present::pattern::lists;
use whowins_prove::fit::MemberAutomaton;
use whowins_prove::{DigitAutomaton, Output};

use crate::Outcome;

/// A finite automaton that starts in state 0 and reads a list or a text, member by member.
///
/// In a game on numbers it has a `numeration`, and the members are columns of digits: write the numbers of `tracks` with
/// equally many digits, and read them from the most significant. A column's class is its digits as a number in base
/// [`Numeration::radix`], the first track's digit highest.
///
/// ```
/// use whowins::{Budget, Game, ProveOptions};
///
/// let automaton = Game::builtin("box")?.prove(&ProveOptions::default(), &Budget::default())?.automaton.unwrap();
/// assert_eq!(automaton.numeration.unwrap().name, "base 2");
/// let state = [1, 1, 1].iter().fold(0, |state, &digit| automaton.next[state][digit]);
/// assert_eq!(automaton.values[state].as_deref(), Some("lose"));
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Automaton {
    /// What its values are: `outcome`, `grundy` or `score`. With `grundy_graph`, the last track is no input, and they say
    /// whether its number is the Grundy value.
    pub tells: &'static str,
    /// What it reads, in the rule language; with a `numeration`, the list of numbers whose digits it reads.
    pub reads: String,
    /// The name that `classes` give a member.
    pub member: String,
    /// Conditions in the rule language. Each member meets exactly one.
    pub classes: Vec<String>,
    /// By state and then by class, the next state.
    pub next: Vec<Vec<usize>>,
    /// By state, the value of inputs that end in it: `win`, `lose`, `draw` or a number, or for a graph `true` or `false`.
    /// `None` where no legal inputs within the premises do.
    pub values: Vec<Option<String>>,
    /// How numbers are written, where it reads digits.
    pub numeration: Option<Numeration>,
    /// The names of the numbers whose digits it reads.
    pub tracks: Vec<String>,
}

/// A way to write natural numbers. Each place has a weight, and the digits are greedy: from the highest place down, each
/// is as large as what is left allows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Numeration {
    /// For people, such as `base 2` or `Fibonacci`. Its wording may change.
    pub name: String,
    /// Every digit is below this.
    pub radix: usize,
    /// The weights of the lowest places, from 1 up. They are as many as the factors of `recurrence`.
    pub weights: Vec<u64>,
    /// Each further weight is the first of these times the last weight, plus the second times the one before, and so on.
    pub recurrence: Vec<i64>,
}

impl Automaton {
    pub(crate) fn of_members(automaton: MemberAutomaton) -> Automaton {
        let MemberAutomaton { quantity, reads, member, classes, next, values } = automaton;
        let values = values.iter().map(|value| value.as_ref().map(lists::value)).collect();
        let tells = lists::quantity_name(quantity);
        Automaton { tells, reads, member, classes, next, values, numeration: None, tracks: Vec::new() }
    }

    pub(crate) fn of_digits(automaton: DigitAutomaton) -> Automaton {
        let DigitAutomaton { numeration, inputs: mut tracks, output, next, values } = automaton;
        let (tells, word): (_, fn(u32) -> String) = match output {
            Output::Outcome => {
                ("outcome", |code| Outcome::of(whowins_rules::Outcome::ALL[code as usize]).name().to_owned())
            }
            Output::Grundy => ("grundy", |value| value.to_string()),
            Output::GrundyGraph => ("grundy_graph", |holds| (holds != 0).to_string()),
        };
        tracks.extend((output == Output::GrundyGraph).then(|| "grundy".to_owned()));
        let (radix, recurrence) = (numeration.radix(), numeration.recurrence());
        let class = |letter: usize| {
            let digits = (0..tracks.len() as u32).rev().map(|place| letter / radix.pow(place) % radix);
            format!("column == {:?}", Vec::from_iter(digits))
        };
        let weights = (0..recurrence.len()).map(|place| numeration.count(place)).collect();
        Automaton {
            tells,
            reads: format!("[{}]", tracks.join(", ")),
            member: "column".to_owned(),
            classes: (0..next[0].len()).map(class).collect(),
            next,
            values: values.into_iter().map(|value| value.map(word)).collect(),
            numeration: Some(Numeration { name: numeration.to_string(), radix, weights, recurrence }),
            tracks,
        }
    }
}
