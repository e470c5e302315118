//! The parts of `python/validator.py` that a validator needs.

use std::collections::BTreeSet;

const SOURCE: &str = include_str!("../../python/validator.py");

/// The name that a block gives a meaning.
fn defined_by(block: &str) -> &str {
    let start = block.strip_prefix("def ").or_else(|| block.strip_prefix("class ")).unwrap_or(block);
    start.split(['(', ':']).next().unwrap_or(start)
}

/// The names in `code` that stand outside strings, and after no dot.
fn names_in(code: &str) -> impl Iterator<Item = String> {
    let plain = code.replace("\\\\", "").replace("\\\"", "");
    let outside = plain.split('"').step_by(2).collect::<Vec<_>>().join(" ");
    let chains = outside.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '.');
    Vec::from_iter(chains.filter_map(|chain| chain.split('.').next()).map(str::to_owned)).into_iter()
}

/// The imports, and every block that `code` names or that those name.
pub(super) fn needed_by(code: &str) -> String {
    let source = SOURCE.replace('\r', "");
    let mut blocks = source.trim_end().split("\n\n\n");
    let head = blocks.next().unwrap_or_default();
    let imports = head.rsplit("\"\"\"").next().unwrap_or(head).trim_start();
    let blocks: Vec<&str> = blocks.collect();
    let mut is_needed = vec![false; blocks.len()];
    let mut names: BTreeSet<String> = names_in(code).collect();
    while let Some(index) = (0..blocks.len()).find(|&at| !is_needed[at] && names.contains(defined_by(blocks[at]))) {
        is_needed[index] = true;
        names.extend(names_in(blocks[index]));
    }
    let needed = blocks.iter().zip(is_needed).filter_map(|(block, is_needed)| is_needed.then_some(*block));
    std::iter::once(imports).chain(needed).collect::<Vec<_>>().join("\n\n\n")
}
