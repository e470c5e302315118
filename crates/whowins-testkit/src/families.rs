//! Games with two or more unbounded heaps, from the families that the literature studies.

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

/// A game of a family.
pub struct Member {
    /// Its family.
    pub family: &'static str,
    /// Its rules.
    pub rules: String,
}

/// Rules over `count` heaps; each move changes some heaps, and has its clauses.
struct Heaps {
    count: usize,
    rules: String,
}

impl Heaps {
    fn new(count: usize) -> Heaps {
        Heaps { count, rules: format!("state {}\n", NAMES[..count].join(", ")) }
    }

    fn add(&mut self, changes: &[(usize, &str)], clauses: &str) {
        let coordinate = |index: usize| {
            NAMES[index].to_owned() + changes.iter().find(|change| change.0 == index).map_or("", |change| change.1)
        };
        self.rules += &format!("move ({}) {clauses}\n", Vec::from_iter((0..self.count).map(coordinate)).join(", "));
    }

    /// Takes k from one heap, where `clauses` allow; `@` stands for that heap.
    fn each(count: usize, clauses: impl Fn(usize) -> String) -> Heaps {
        let mut heaps = Heaps::new(count);
        (0..count).for_each(|index| heaps.add(&[(index, " - k")], &clauses(index).replace('@', NAMES[index])));
        heaps
    }

    /// Takes `amounts[i]` from the i-th heap of every set of heaps that `allowed` accepts, given as a bit mask.
    fn subsets(
        count: usize,
        allowed: impl Fn(u32) -> bool,
        amounts: [&str; 7],
        clauses: impl Fn(&[usize]) -> String,
    ) -> Heaps {
        let mut heaps = Heaps::new(count);
        for mask in (1..1 << count).filter(|&mask| allowed(mask)) {
            let chosen = Vec::from_iter((0..count).filter(|index| mask >> index & 1 == 1));
            heaps.add(&Vec::from_iter(chosen.iter().copied().zip(amounts)), &clauses(&chosen));
        }
        heaps
    }
}

const ANY: [&str; 7] = [" - i", " - j", " - k", " - l", " - m", " - n", " - o"];

fn any_amounts(chosen: &[usize]) -> String {
    let loops = chosen.iter().zip(ANY).map(|(&heap, amount)| format!("for {} in 0..{} ", &amount[3..], NAMES[heap]));
    format!(
        "{}if {} > 0",
        String::from_iter(loops),
        Vec::from_iter(ANY[..chosen.len()].iter().map(|amount| &amount[3..])).join(" + ")
    )
}

fn wythoffs(add: &mut impl FnMut(&'static str, String)) {
    let game = |one: &str, both: &str| {
        format!(
            "state a, b\nmove (a - k, b) for k in 1..a {one}\nmove (a, b - k) for k in 1..b {one}\nmove (a - k, b - k) for k in 1..min(a, b) {both}\n"
        )
    };
    for most in 1..=5 {
        let bounded = format!("if k <= {most}");
        [(&bounded[..], ""), ("", &bounded[..]), (&bounded[..], &bounded[..])]
            .iter()
            .for_each(|(one, both)| add("Wythoff, restricted takes", game(one, both)));
    }
    let parities = ["", "if k % 2 == 1", "if k % 2 == 0"];
    for (one, both) in parities.iter().flat_map(|one| parities.iter().map(move |both| (one, both))) {
        add("Wythoff, odd or even takes", game(one, both));
    }
    let single = "state a, b\nmove (a - k, b) for k in 1..a\nmove (a, b - k) for k in 1..b\n";
    for (p, q) in [(1, 2), (1, 3), (2, 3), (2, 2), (3, 3), (2, 4)] {
        add("Wythoff, proportional takes", format!("{single}move (a - {p} * k, b - {q} * k) for k in 1..a\n"));
        add(
            "Wythoff, proportional takes",
            format!(
                "{single}move (a - {p} * k, b - {q} * k) for k in 1..a\nmove (a - {q} * k, b - {p} * k) for k in 1..b\n"
            ),
        );
    }
    for both in [
        "k == l",
        "k == l and k % 2 == 1",
        "k == l and k <= 2",
        "abs(k - l) <= 1",
        "k == 2 * l",
        "k + l == 3",
        "k == l and k % 3 == 0",
        "k == 1 or l == 1",
    ] {
        add(
            "Wythoff, worded by a program",
            format!(
                "state a, b\nmove (a - k, b - l) for k in 0..a + b for l in 0..a + b if k + l > 0 and (k == 0 or l == 0 or ({both}))\n"
            ),
        );
    }
}

fn nims(add: &mut impl FnMut(&'static str, String)) {
    let any = |_| "for k in 1..@".to_owned();
    for count in 2..=7 {
        add("Nim", Heaps::each(count, any).rules);
    }
    for count in 2..=5 {
        let names = NAMES[..count].join(", ");
        add(
            "monotonic Nim",
            Heaps::each(count, |index| {
                format!("for k in 1..@{}", NAMES[..index].last().map_or(String::new(), |left| format!(" - {left}")))
            })
            .rules,
        );
        add("greedy Nim", Heaps::each(count, |_| format!("if @ == max({names}) for k in 1..@")).rules);
        let at_an_end = |index: usize| {
            format!(
                "if {} == 0 or {} == 0 for k in 1..@",
                [&["0"], &NAMES[..index]].concat().join(" + "),
                [&["0"], &NAMES[index + 1..count]].concat().join(" + ")
            )
        };
        add("end Nim", Heaps::each(count, at_an_end).rules);
        let mut stairs = Heaps::new(count);
        (0..count).for_each(|index| {
            stairs.add(&[(index, " - k"), (index.wrapping_sub(1), " + k")], &format!("for k in 1..{}", NAMES[index]))
        });
        add("staircase Nim", stairs.rules);
    }
    for count in 2..=4 {
        let free = |index: usize| {
            String::from_iter(
                (0..count).filter(|&other| other != index).map(|other| format!(" if @ - k != {}", NAMES[other])),
            )
        };
        add("Welter's game", Heaps::each(count, |index| format!("for k in 1..@{}", free(index))).rules);
    }
    for (count, run) in [(3, 2), (4, 2), (4, 3), (5, 2), (5, 3)] {
        let ring = |mask: u32| {
            (0..count)
                .any(|turn| ((1 << run) - 1) << turn & ((1 << count) - 1) | ((1 << run) - 1) >> (count - turn) == mask)
        };
        add("circular Nim", Heaps::subsets(count, ring, ANY, any_amounts).rules);
    }
    for (count, most) in [(3, 2), (4, 2), (4, 3)] {
        add("Moore's Nim", Heaps::subsets(count, |mask| mask.count_ones() == most, ANY, any_amounts).rules);
    }
    for (count, size) in [(2, 2), (3, 2), (3, 3), (4, 2), (4, 3)] {
        add("slow Nim", Heaps::subsets(count, |mask| mask.count_ones() == size, [" - 1"; 7], |_| String::new()).rules);
        add("slow Nim", Heaps::subsets(count, |mask| mask.count_ones() <= size, [" - 1"; 7], |_| String::new()).rules);
    }
    for (count, takes) in [2, 3]
        .into_iter()
        .flat_map(|count| ["1..2", "1..3", "{1, 3, 4}", "powers(2) upto @"].map(|takes| (count, takes)))
    {
        add("subtraction on several heaps", Heaps::each(count, |_| format!("for k in {takes}")).rules);
    }
}

fn others(add: &mut impl FnMut(&'static str, String)) {
    for rules in [
        "state a, b\nmove (k, min(b, k)) for k in 1..a - 1\nmove (a, k) for k in 0..b - 1\n",
        "state a, b\nmove (k, l) for k in 0..a + b for l in 0..a + b if (1 <= k < a and l == min(b, k)) or (k == a and l < b)\n",
        "state a, b\nmove (a - k, b) for k in 1..a\nmove (a + k, b - k) for k in 1..b\nmove (0, b - k) for k in 1..b\n",
    ] {
        add("two-row Chomp", rules.to_owned());
    }
    for (take, give) in [(2, 1), (3, 1), (3, 2), (4, 1)] {
        add(
            "take and give",
            format!(
                "state a, b\nmove (a - {take} * k, b + {give} * k) for k in 1..a\nmove (a + {give} * k, b - {take} * k) for k in 1..b\n"
            ),
        );
    }
    for kept in ["a", "max(a, b)"] {
        add(
            "empty and divide",
            format!("state a, b\nmove (k, {kept} - k) for k in 1..{kept} - 1\nmove (k, b - k) for k in 1..b - 1\n"),
        );
    }
}

/// Every member, under normal and under misère play.
pub fn families() -> Vec<Member> {
    let mut all = Vec::new();
    let mut add = |family, rules: String| {
        all.extend([rules.clone(), rules + "stuck win\n"].map(|rules| Member { family, rules }))
    };
    wythoffs(&mut add);
    nims(&mut add);
    others(&mut add);
    all
}
