//! Prime factors of machine words. Play mostly stays among the divisors of one number, so recent primes are tried first.

use whowins_rules::{is_prime_word, prime_factors};

/// How many primes are remembered.
const RECENT: usize = 24;

#[derive(Default)]
pub(super) struct Factors {
    /// The number that was last taken apart, and how often each prime divides it.
    number: u64,
    pub powers: Vec<(u64, usize)>,
    recent: Vec<u64>,
}

impl Factors {
    /// Makes `self.powers` those of a positive number, and says how many steps that took.
    pub fn take_apart(&mut self, number: u64) -> u64 {
        if std::mem::replace(&mut self.number, number) == number {
            return 1;
        }
        self.powers.clear();
        let mut rest = number;
        for &prime in &self.recent {
            let mut times = 0;
            while rest >= prime && rest.is_multiple_of(prime) {
                rest /= prime;
                times += 1;
            }
            self.powers.extend((times > 0).then_some((prime, times)));
        }
        if rest == 1 {
            return 8;
        }
        self.powers.extend(prime_factors(rest));
        if self.recent.len() >= RECENT {
            self.recent.clear();
        }
        for (prime, _) in &self.powers {
            if !self.recent.contains(prime) {
                self.recent.push(*prime);
            }
        }
        // Pollard's method takes about the fourth root.
        30 + (1 << (rest.ilog2() / 4))
    }

    pub fn is_prime(&self, number: i64) -> bool {
        u64::try_from(number).is_ok_and(|number| self.recent.contains(&number) || is_prime_word(number))
    }

    /// How many divisors the last number has.
    pub fn count(&self) -> usize {
        self.powers.iter().map(|(_, times)| times + 1).product()
    }

    /// Adds them to `list`, in no order.
    pub fn add_divisors(&self, list: &mut Vec<i64>) {
        let first = list.len();
        list.push(1);
        for &(prime, times) in &self.powers {
            for index in first..first + (list.len() - first) * times {
                list.push(list[index] * prime as i64);
            }
        }
    }
}
