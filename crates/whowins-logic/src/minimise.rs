//! Moore's partition refinement, a layer at a time. It needs as many rounds as the longest word that tells two states
//! apart, which is about the length of the largest constant.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whowins_budget::{Meter, Stop};

use crate::dfa::{Graph, NONE};

/// Numbers the distinct rows in order of appearance, so that the start keeps number 0.
/// Returns each row's number, and the first row with each number.
fn classify(cells: &[u32], width: usize, table: &mut HashTable<u32>) -> (Vec<u32>, Vec<u32>) {
    let row = |index: u32| &cells[index as usize * width..][..width];
    let mut firsts: Vec<u32> = Vec::new();
    table.clear();
    let classes = (0..(cells.len() / width) as u32).map(|index| {
        let same = |&class: &u32| row(firsts[class as usize]) == row(index);
        let rehash = |&class: &u32| FxBuildHasher.hash_one(row(firsts[class as usize]));
        let class = *table.entry(FxBuildHasher.hash_one(row(index)), same, rehash).or_insert(firsts.len() as u32).get();
        if class as usize == firsts.len() {
            firsts.push(index);
        }
        class
    });
    (classes.collect(), firsts)
}

fn renamed(edge: u32, classes: &[u32]) -> u32 {
    if edge == NONE { NONE } else { classes[edge as usize] }
}

/// Every node must be reachable.
pub(crate) fn minimise(
    layers: Vec<Vec<u32>>,
    outputs: Vec<u32>,
    radix: usize,
    meter: &mut Meter,
) -> Result<Graph, Stop> {
    let count = layers.len();
    let mut table = HashTable::new();
    let mut cells = Vec::new();
    let mut parts = vec![(Vec::new(), Vec::new()); count];
    parts[0] = classify(&outputs, 1, &mut table);
    loop {
        let before = parts[0].1.len();
        for layer in (0..count).rev() {
            meter.tick(layers[layer].len() as u64 / 2)?;
            let next = &parts[(layer + 1) % count].0;
            cells.clear();
            for (node, edges) in layers[layer].chunks_exact(radix).enumerate() {
                if layer == 0 {
                    cells.push(outputs[node]);
                }
                cells.extend(edges.iter().map(|&edge| renamed(edge, next)));
            }
            parts[layer] = classify(&cells, radix + usize::from(layer == 0), &mut table);
        }
        if parts[0].1.len() == before {
            break;
        }
    }
    let quotient = |layer: usize| {
        let edges = parts[layer].1.iter().flat_map(|&node| &layers[layer][node as usize * radix..][..radix]);
        edges.map(|&edge| renamed(edge, &parts[(layer + 1) % count].0)).collect()
    };
    let outputs: Vec<u32> = parts[0].1.iter().map(|&state| outputs[state as usize]).collect();
    let layers: Vec<Vec<u32>> = (0..count).map(quotient).collect();
    let settled = settled(&layers, &outputs, radix, meter)?;
    Ok(Graph { layers, outputs, settled })
}

/// The greatest fixed point: a state starts settled at its own output, until it is seen to reach another.
fn settled(layers: &[Vec<u32>], outputs: &[u32], radix: usize, meter: &mut Meter) -> Result<Vec<Vec<u32>>, Stop> {
    let mut settled = vec![Vec::new(); layers.len()];
    settled[0] = outputs.to_vec();
    loop {
        for layer in (0..layers.len()).rev() {
            meter.tick(layers[layer].len() as u64 / 8)?;
            let next = &settled[(layer + 1) % layers.len()];
            // The digit 0 is always allowed.
            let common = |edges: &[u32]| {
                let first = next[edges[0] as usize];
                if edges.iter().all(|&edge| edge == NONE || next[edge as usize] == first) { first } else { NONE }
            };
            let mut now: Vec<u32> = layers[layer].chunks_exact(radix).map(common).collect();
            if layer == 0 {
                now.iter_mut()
                    .zip(&settled[0])
                    .filter(|(now, before)| **now != **before)
                    .for_each(|(now, _)| *now = NONE);
                if now == settled[0] {
                    return Ok(settled);
                }
            }
            settled[layer] = now;
        }
    }
}
