//! Takes out what a program does in vain.

use whowins_machine::{Op, Program};

use crate::runtime::Routine;

/// Without the operations whose results nothing reads, and the jumps that lead to the next operation.
pub(super) fn tidied(mut program: Program) -> Program {
    let mut readers = vec![0u32; program.registers as usize];
    program.ops.iter().flat_map(Op::read).for_each(|register| readers[register.0 as usize] += 1);
    let mut kept: Vec<Op> = Vec::with_capacity(program.ops.len());
    for op in program.ops.into_iter().rev() {
        let is_idle = match op {
            Op::Call { routine, .. } if routine != Routine::Unpack as u32 => false,
            Op::Jump(label) | Op::JumpIf(_, label) => {
                kept.iter().rev().take_while(|next| matches!(next, Op::Label(_))).any(|next| *next == Op::Label(label))
            }
            _ => op.written().is_some_and(|register| readers[register.0 as usize] == 0),
        };
        if is_idle {
            op.read().for_each(|register| readers[register.0 as usize] -= 1);
        } else {
            kept.push(op);
        }
    }
    kept.reverse();
    program.ops = kept;
    program
}
