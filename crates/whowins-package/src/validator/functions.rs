//! The rules' functions of lists, texts and graphs, in Python.

use whowins_rules::{Function, Origin};

use super::expression::tuple;

fn is_from_end(origin: Origin) -> &'static str {
    if origin == Origin::End { "True" } else { "False" }
}

/// `function` of arguments that are Python already.
pub(super) fn call(function: Function, arguments: &[String]) -> String {
    let all = arguments.join(", ");
    let [a, b] = [0, 1].map(|index| arguments.get(index).map_or("", String::as_str));
    let name = match function {
        Function::List | Function::Tuple => return tuple(arguments.iter().cloned()),
        Function::Member(Origin::Start) if b.bytes().all(|byte| byte.is_ascii_digit()) => return format!("{a}[{b}]"),
        Function::Member(Origin::End) => return format!("{a}[-{b}]"),
        Function::Slice(first, last) => {
            return format!("sliced({all}, ({}, {}))", is_from_end(first), is_from_end(last));
        }
        Function::Put(origin) => return format!("put({all}, {})", is_from_end(origin)),
        Function::Drop(origin) => return format!("drop({all}, {})", is_from_end(origin)),
        Function::Concat => return format!("({a} + {b})"),
        Function::Compare(op) => return format!("({a} {} {b})", op.sign()),
        Function::Reversed => return format!("{a}[::-1]"),
        Function::Ord => return format!("ord(character({a}))"),
        Function::Defined => return all,
        Function::Member(Origin::Start) => "member",
        Function::Repeat => "repeated",
        Function::Contains => "contains",
        Function::Len => "size",
        Function::Members => "tuple",
        Function::Count => "occurrences",
        Function::Index => "first_place",
        Function::Sorted => "in_order",
        Function::Distinct => "distinct",
        Function::Runs => "stretches",
        Function::Chr => "with_code",
        Function::Str => "str",
        Function::Int => "spelled_by",
        Function::Join => "\"\".join",
        Function::Letters => "letter_set",
        Function::LetterRange => "letter_range",
        Function::Step => "positive",
        Function::Subsets => "subsets",
        Function::Partitions => "partitions",
        Function::Product => "product",
        Function::Reach => "reach",
        Function::Both => "both",
        Function::Tree => "is_tree",
        Function::Acyclic => "is_acyclic",
    };
    format!("{name}({all})")
}
