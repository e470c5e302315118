//! Games whose moves take any multiple of a few directions, such as Wythoff's: one flag or one set for each line.
//!
//! The cells of a box are numbered with the last axis fastest. A step along a direction lowers the number by a fixed
//! stride, so the lines that are open at one time have different numbers modulo that stride and share a ring.

mod flags;
mod sets;

pub(crate) use flags::LineFlags;
pub(crate) use sets::LineSets;

/// The rows of a box, in order.
struct Rows {
    /// The lengths of all axes but the last.
    sides: Vec<usize>,
    width: usize,
    at: Vec<usize>,
    done: usize,
}

impl Rows {
    fn new(sides: &[usize]) -> Rows {
        let outer = sides.len() - 1;
        Rows { sides: sides[..outer].to_vec(), width: sides[outer], at: vec![0; outer], done: 0 }
    }

    /// By how many rows a step along `direction` goes back.
    fn stride(&self, direction: &[usize]) -> usize {
        self.sides.iter().zip(direction).fold(0, |stride, (side, step)| stride * side + step)
    }

    /// Whether a step along `direction` from this row leaves the box.
    #[inline(always)]
    fn starts(&self, direction: &[usize]) -> bool {
        self.at.iter().zip(direction).any(|(at, step)| at < step)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.done += 1;
        for (at, side) in self.at.iter_mut().zip(&self.sides).rev() {
            *at += 1;
            if *at < *side {
                return;
            }
            *at = 0;
        }
    }
}

/// The directions that fit into the box at least once, each with the most steps that fit.
fn fitting<'a>(directions: &'a [Vec<usize>], sides: &'a [usize]) -> impl Iterator<Item = (&'a Vec<usize>, usize)> {
    let with_steps = move |direction: &'a Vec<usize>| (direction, steps_within(direction, sides));
    directions.iter().map(with_steps).filter(|&(_, steps)| steps > 0)
}

/// The most steps along a direction that fit into these sides; 0 also where it moves along none of them.
fn steps_within(direction: &[usize], sides: &[usize]) -> usize {
    direction.iter().zip(sides).filter_map(|(&step, side)| (side - 1).checked_div(step)).min().unwrap_or(0)
}
