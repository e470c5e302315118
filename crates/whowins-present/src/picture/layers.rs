//! Places a directed graph in rows, after Sugiyama, Tagawa and Toda. The work is a fixed number of sweeps.

const SWEEPS: usize = 24;
/// The room between neighbours in a row.
const GAP: f64 = 14.0;

/// An edge between two different nodes, with the width of its label.
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub label: f64,
}

/// The nodes, and after them the bends of the edges that cross rows.
pub(super) struct Layers {
    pub row: Vec<usize>,
    /// The middle of each.
    pub x: Vec<f64>,
    /// For each link, what it passes through, from the top down.
    pub paths: Vec<Vec<usize>>,
}

/// The nodes so that only edges that close a cycle lead backwards: a depth-first search's order of leaving, reversed.
fn forward_order(count: usize, links: &[Link]) -> Vec<usize> {
    fn visit(node: usize, links: &[Link], seen: &mut [bool], left: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[node], true) {
            links.iter().rev().filter(|link| link.from == node).for_each(|link| visit(link.to, links, seen, left));
            left.push(node);
        }
    }
    let mut seen = vec![false; count];
    let mut left = Vec::new();
    (0..count).for_each(|node| visit(node, links, &mut seen, &mut left));
    left.reverse();
    left
}

/// The places nearest to `wishes` that keep their order and their room: pool adjacent violators.
fn spread(wishes: &[f64], widths: &[f64]) -> Vec<f64> {
    let packed = widths.iter().scan(0.0, |edge, width| {
        *edge += width + GAP;
        Some(*edge - width / 2.0)
    });
    let packed: Vec<f64> = packed.collect();
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (wish, packed) in wishes.iter().zip(&packed) {
        let mut total = wish - packed;
        let mut count = 1;
        while let Some(last) = pools.pop_if(|last| last.0 / last.1 as f64 > total / count as f64) {
            total += last.0;
            count += last.1;
        }
        pools.push((total, count));
    }
    let shifts = pools.into_iter().flat_map(|(total, count)| std::iter::repeat_n(total / count as f64, count));
    shifts.zip(packed).map(|(shift, packed)| shift + packed).collect()
}

/// A labelled link gets at least one bend, and its first bend has the label's width.
pub(super) fn place(widths: &[f64], links: &[Link]) -> Layers {
    let order = forward_order(widths.len(), links);
    let mut row = vec![0; widths.len()];
    let mut widths = widths.to_vec();
    let rank = |node| order.iter().position(|other| *other == node);
    let ends = |link: &Link| if rank(link.from) < rank(link.to) { (link.from, link.to) } else { (link.to, link.from) };
    let ends: Vec<(usize, usize)> = links.iter().map(ends).collect();
    let drop = if links.iter().any(|link| link.label > 0.0) { 2 } else { 1 };
    for &node in &order {
        row[node] = ends.iter().filter(|ends| ends.1 == node).map(|ends| row[ends.0] + drop).max().unwrap_or(0);
    }
    let mut paths = Vec::new();
    for (link, &(upper, lower)) in links.iter().zip(&ends) {
        let mut path = vec![upper];
        for between in row[upper] + 1..row[lower] {
            widths.push(if path.len() == 1 { link.label } else { 0.0 });
            path.push(row.len());
            row.push(between);
        }
        path.push(lower);
        paths.push(path);
    }

    let mut rows = vec![Vec::new(); row.iter().max().map_or(0, |last| last + 1)];
    let mut near = vec![Vec::new(); row.len()];
    (0..row.len()).for_each(|node| rows[row[node]].push(node));
    for pair in paths.iter().flat_map(|path| path.windows(2)) {
        near[pair[0]].push(pair[1]);
        near[pair[1]].push(pair[0]);
    }
    let mut x = vec![0.0_f64; row.len()];
    for sweep in 0..2 * SWEEPS {
        // At first each row follows the one before it, and may be reordered; then all settle between both neighbours.
        let settling = sweep > SWEEPS;
        let downwards = sweep % 2 == 0;
        for at in 0..rows.len() {
            let at = if downwards { at } else { rows.len() - 1 - at };
            let members = &mut rows[at];
            let wish = |node: usize| {
                let guides = near[node].iter().filter(|&&other| settling || (row[other] < row[node]) == downwards);
                let (total, count) = guides.fold((0.0, 0.0), |(total, count), &other| (total + x[other], count + 1.0));
                if count > 0.0 { total / count } else { x[node] }
            };
            if !settling {
                members.sort_by(|&a, &b| wish(a).total_cmp(&wish(b)));
            }
            let (wishes, room): (Vec<f64>, Vec<f64>) = members.iter().map(|&node| (wish(node), widths[node])).unzip();
            members.iter().zip(spread(&wishes, &room)).for_each(|(&node, place)| x[node] = place);
        }
    }
    Layers { row, x, paths }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_nodes_overlap_and_every_edge_steps_down_row_by_row() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let widths: Vec<f64> = (0..random.usize(2..25)).map(|_| f64::from(random.u8(20..90))).collect();
            let link = |_| Link { from: random.usize(..widths.len()), to: random.usize(..widths.len()), label: 0.0 };
            let links: Vec<Link> = (0..40).map(link).filter(|link| link.from != link.to).collect();
            let Layers { row, x, paths } = place(&widths, &links);
            for (a, b) in (0..widths.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(row[a] != row[b] || (x[a] - x[b]).abs() > (widths[a] + widths[b]) / 2.0);
            }
            assert!(paths.iter().flat_map(|path| path.windows(2)).all(|pair| row[pair[0]] + 1 == row[pair[1]]));
        }
    }
}
