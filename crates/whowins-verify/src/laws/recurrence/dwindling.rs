//! Take from 1 up to f(n) of n, where f never grows with n. Counting up by at most a function of the count is such a game.
//!
//! **Theorem.** The lost heaps are 0 and, after each lost z, the least n that cannot move to z. G(n) = n − z for the
//! greatest lost z ≤ n.
//!
//! **Proof.** As n − f(n) grows, the heaps that can move to z are a run. Each of them can move to all of z..n − 1, which
//! have the values below n − z. An earlier heap of the value n − z lies back by a whole run at least, and so by more
//! than f(z) ≥ f(n).

use whowins_rules::{Cond, Error, Int, Node, Num};
use whowins_words::words;

use super::duties::Duties;
use super::site::{Site, last_where};
use super::terms::{Terms, applied, at};
use super::{Knows, Theory};

/// Takes whose bound is smaller for a larger heap, under normal play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dwindling {
    /// n, over the position. Play is over at 0 and below.
    pub heap: Num,
    /// f, a function of one argument.
    pub most: Num,
}

impl Theory for Dwindling {
    fn knows(&self) -> Knows {
        Knows::Grundy
    }

    fn state(&self, duties: &mut Duties<'_>) {
        let width = duties.width();
        let f = |n: &Num| applied(&self.most, width, &[n]);
        let (heap, unknown) = (&self.heap, &duties.unknown(0));
        duties.require(!duties.is_misere());
        duties.number(heap);
        duties.function(Node::Num(&self.most), 1, 1);
        let given = [unknown.between(1, heap.minus(1))];
        duties.always(
            words!("the greatest take never grows", "最多可取的个数不会增大"),
            1,
            given,
            f(&unknown.plus(1)).le(f(unknown)),
        );

        // A take of more than the heap is as good as a take of all.
        let left = &at(heap, &duties.next());
        duties.every_move(Cond::all([heap.ge(1), heap.minus(left).between(1, f(heap))]));
        duties.some_move(1, [unknown.between(1, heap), unknown.le(f(heap))], left.is(heap.minus(unknown)));
        duties.ends(Cond::any([heap.le(0), f(heap).le(0)]), heap.between(1, f(heap)));
    }

    fn value(&self, site: &mut Site<'_>, _: bool) -> Result<Int, Error> {
        let heap = site.num(&self.heap)?;
        let f = &mut site.curve(&self.most);
        let mut lost = Int::ZERO;
        loop {
            let mut reaches = |n: &Int, take: &Int| Ok(*n <= heap && f.at(n)? >= *take);
            let run = last_where(|take| reaches(&(&lost + take), take))?;
            if &lost + &run >= heap {
                return Ok(run);
            }
            // All the runs of this length, at once. The last of them ends below the heap.
            let stride = &run + 1;
            let further = last_where(|runs| {
                let end = &(&lost + &(runs * &stride)) + &run;
                Ok(end < heap && (run.is_zero() || reaches(&end, &run)?))
            })?;
            lost = &lost + &(&(&further + 1) * &stride);
        }
    }

    fn reply(&self, site: &mut Site<'_>, _: bool, wanted: &Int) -> Result<Option<Vec<Int>>, Error> {
        let take = &self.value(site, false)? - wanted;
        site.target(0, &[take])
    }
}
