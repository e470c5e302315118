//! What each language's compiler refuses for its shape or size alone.
//!
//! Where a limit is the depth of a compiler's own stack, the number here keeps a margin below what its versions take.

use whowins_rules::Int;
use whowins_words::{Words, words};

use super::{Code, Expr, Op, Stmt, Type};
use crate::Language;

/// The most of each thing.
struct Limits {
    /// Loops inside one another.
    loops: usize,
    /// Blocks of any kind inside one another.
    blocks: usize,
    brackets: usize,
    /// Operations inside one another, such as the additions of one long sum.
    operations: usize,
    parameters: usize,
}

/// The dimensions of a table. Each is a level of brackets, or of generic types.
const MOST_DIMENSIONS: usize = 40;
/// The bytes of one method in Java. All constant arrays are filled by one.
const JAVA_METHOD_BYTES: usize = 65_535 - 2000;
/// An ample estimate for one part of a statement or an expression.
const JAVA_BYTES_A_PART: usize = 6;

impl Language {
    fn limits(self) -> Limits {
        match self {
            // Clang takes 256 brackets and braces together, and MSVC 127 blocks.
            Language::Cpp | Language::Rust => {
                Limits { loops: 120, blocks: 120, brackets: 120, operations: 5000, parameters: 250 }
            }
            // A method has 255 slots for parameters, and a `long` takes two.
            Language::Java => Limits { loops: 120, blocks: 120, brackets: 120, operations: 500, parameters: 127 },
            // The parser of Python 3.8 has one stack for blocks and brackets.
            Language::Python => Limits { loops: 20, blocks: 50, brackets: 70, operations: 400, parameters: 250 },
        }
    }
}

fn at_most(count: usize, most: usize, what: Words) -> Result<(), Words> {
    if count <= most {
        Ok(())
    } else {
        Err(words!(
            "it has {count} {what}, and the language takes only {most}",
            "它有 {count} {what}，而该语言最多允许 {most}"
        ))
    }
}

impl Code {
    /// Fails with the reason why a compiler would refuse the tidy program. Brackets are counted when it is printed.
    pub(crate) fn check_limits(&self, language: Language) -> Result<(), Words> {
        let limits = language.limits();
        let functions = self.reached(&self.main);
        for body in functions.iter().map(|&func| &self[func].body).chain([&self.main]) {
            let is_loop = |stmt: &Stmt| matches!(stmt, Stmt::Loop(..));
            at_most(nesting(body, &is_loop), limits.loops, words!("nested loops", "层循环"))?;
            at_most(nesting(body, &|_| true), limits.blocks, words!("nested blocks", "层代码块"))?;
            at_most(deepest_expression(body, language), limits.operations, words!("nested operations", "层运算"))?;
            if language == Language::Java {
                at_most(
                    JAVA_BYTES_A_PART * super::size(body),
                    JAVA_METHOD_BYTES,
                    words!("bytes in one method", "字节的方法"),
                )?;
            }
        }
        for func in functions {
            at_most(
                self[func].params.len() + self[func].captures.len(),
                limits.parameters,
                words!("parameters", "个参数"),
            )?;
        }
        let mut constant_bytes = 0;
        for var in self.uses(&self.main).read {
            match &self[var].kind {
                Type::Table { sizes, .. } => {
                    at_most(sizes.len(), MOST_DIMENSIONS, words!("dimensions in a table", "维的表"))?
                }
                Type::Data(values) if language == Language::Java => constant_bytes += java_array_bytes(values),
                _ => {}
            }
        }
        at_most(constant_bytes, JAVA_METHOD_BYTES, words!("bytes of constants", "字节的常量"))
    }
}

/// How deeply the statements that `count` lie inside one another, among those that hold a block.
fn nesting(block: &[Stmt], counts: &dyn Fn(&Stmt) -> bool) -> usize {
    let of = |stmt: &Stmt| {
        let inside = stmt.blocks().into_iter().map(|inner| nesting(inner, counts)).max();
        inside.map_or(0, |inside| inside + usize::from(counts(stmt)))
    };
    block.iter().map(of).max().unwrap_or(0)
}

fn deepest_expression(block: &[Stmt], language: Language) -> usize {
    let own = block.iter().flat_map(Stmt::expressions).map(|expr| depth(expr, language));
    let inner = block.iter().flat_map(Stmt::blocks).map(|inner| deepest_expression(inner, language));
    own.chain(inner).max().unwrap_or(0)
}

fn depth(expr: &Expr, language: Language) -> usize {
    let with_operand = |operand: &Expr| {
        // Python keeps a run of `and` or of `or` as one list.
        let is_one_run = language == Language::Python
            && matches!((expr, operand), (Expr::Binary(op @ (Op::And | Op::Or), ..), Expr::Binary(inner, ..)) if op == inner);
        depth(operand, language) + usize::from(!is_one_run)
    };
    expr.operands().into_iter().map(with_operand).max().unwrap_or(0)
}

/// Each entry is a copy of the array's address, its index, its value and a store.
fn java_array_bytes(values: &[Int]) -> usize {
    let is_long = values.iter().any(|value| value.bits() > 31);
    let push_bytes = |value: Option<u64>| match value {
        Some(..6) => 1,
        Some(..128) => 2,
        _ => 3,
    };
    let entry = |(index, value): (usize, &Int)| {
        2 + push_bytes(Some(index as u64)) + if is_long { 3 } else { push_bytes(value.to_u64()) }
    };
    values.iter().enumerate().map(entry).sum()
}

/// Fails where the brackets of printed code, outside its strings and comments, nest too deeply.
pub(super) fn check_brackets(source: &str, language: Language) -> Result<(), Words> {
    let comment_mark = if language == Language::Python { "#" } else { "//" };
    let mut is_in_string = false;
    let mut open = 0usize;
    let mut deepest = 0;
    for line in source.lines() {
        if !is_in_string && line.trim_start().starts_with(comment_mark) {
            continue;
        }
        let mut characters = line.chars();
        while let Some(character) = characters.next() {
            match character {
                // A character in single quotes may be a bracket or a double quote.
                '\'' if !is_in_string => {
                    let width = if characters.next() == Some('\\') { 1 } else { 0 };
                    characters.by_ref().skip(width).find(|&own| own == '\'');
                }
                '"' => is_in_string = !is_in_string,
                '\\' => drop(characters.next()),
                '(' | '[' if !is_in_string => open += 1,
                ')' | ']' if !is_in_string => open = open.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(open);
        }
    }
    at_most(deepest, language.limits().brackets, words!("nested brackets", "层括号"))
}
