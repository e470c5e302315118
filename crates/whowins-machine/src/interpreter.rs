//! The plain way to run a program. Constants get registers of their own, and labels become places in the list.

use crate::{Binary, Fault, Host, Memory, Op, Operand, Place, Program, Relation, Test, Unary, Width};

/// A register, or the one that holds a constant.
type Slot = u32;

#[derive(Clone, Copy)]
struct Cell {
    memory: Memory,
    width: Width,
    base: u32,
    index: Slot,
}

/// The commonest operations have cases of their own, which saves a second choice.
#[derive(Clone, Copy)]
enum Instruction {
    Add { to: Slot, a: Slot, b: Slot },
    Unary { op: Unary, to: Slot, a: Slot },
    Binary { op: Binary, to: Slot, a: Slot, b: Slot },
    Select { to: Slot, relation: Relation, a: Slot, b: Slot, yes: Slot, no: Slot },
    Load { to: Slot, from: Cell },
    Store { to: Cell, value: Slot },
    Jump(usize),
    JumpIfLess { a: Slot, b: Slot, wanted: bool, to: usize },
    JumpIfEqual { a: Slot, b: Slot, wanted: bool, to: usize },
    Call { to: Slot, routine: u32, arguments: [Slot; 3] },
    Exit(Slot),
}

pub(crate) struct Interpreter {
    instructions: Vec<Instruction>,
    slots: Vec<i64>,
    fixed_words: [usize; 2],
}

impl Interpreter {
    pub fn new(program: &Program) -> Interpreter {
        let mut labels = vec![usize::MAX; program.labels as usize];
        let mut count = 0;
        for op in &program.ops {
            match op {
                Op::Label(label) => labels[label.0 as usize] = count,
                Op::Rare => {}
                _ => count += 1,
            }
        }
        let slots = vec![0; program.registers as usize];
        let mut interpreter = Interpreter { instructions: Vec::new(), slots, fixed_words: program.fixed_words };
        interpreter.instructions = program.ops.iter().filter_map(|&op| interpreter.decoded(op, &labels)).collect();
        interpreter
    }

    fn slot(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Register(register) => register.0,
            Operand::Constant(value) => {
                self.slots.push(value);
                self.slots.len() as Slot - 1
            }
        }
    }

    fn cell(&mut self, Place { memory, width, base, index }: Place) -> Cell {
        Cell { memory, width, base, index: self.slot(index) }
    }

    fn decoded(&mut self, op: Op, labels: &[usize]) -> Option<Instruction> {
        Some(match op {
            Op::Label(_) | Op::Rare => return None,
            Op::Unary { op, to, a } => Instruction::Unary { op, to: to.0, a: self.slot(a) },
            Op::Binary { op: Binary::Add, to, a, b } => Instruction::Add { to: to.0, a: self.slot(a), b: self.slot(b) },
            Op::Binary { op, to, a, b } => Instruction::Binary { op, to: to.0, a: self.slot(a), b: self.slot(b) },
            Op::Select { to, test: Test { relation, a, b }, yes, no } => {
                let [a, b, yes, no] = [a, b, yes, no].map(|operand| self.slot(operand));
                Instruction::Select { to: to.0, relation, a, b, yes, no }
            }
            Op::Load { to, from } => Instruction::Load { to: to.0, from: self.cell(from) },
            Op::Store { to, value } => Instruction::Store { to: self.cell(to), value: self.slot(value) },
            Op::Jump(label) => Instruction::Jump(labels[label.0 as usize]),
            Op::JumpIf(Test { relation, a, b }, label) => {
                let (a, b, to) = (self.slot(a), self.slot(b), labels[label.0 as usize]);
                let wanted = matches!(relation, Relation::Equal | Relation::Less);
                match relation {
                    Relation::Equal | Relation::Unequal => Instruction::JumpIfEqual { a, b, wanted, to },
                    Relation::Less | Relation::AtLeast => Instruction::JumpIfLess { a, b, wanted, to },
                }
            }
            Op::Call { to, routine, arguments } => {
                Instruction::Call { to: to.0, routine, arguments: arguments.map(|operand| self.slot(operand)) }
            }
            Op::Exit(code) => Instruction::Exit(self.slot(code)),
        })
    }

    /// Runs the program, and counts its operations.
    pub fn run(&mut self, fixed: [&mut [i64]; 2], host: &mut impl Host, count: &mut u64) -> Result<i64, Fault> {
        let [first, second] = fixed;
        let (Some(first), Some(second)) = (first.get_mut(..self.fixed_words[0]), second.get_mut(..self.fixed_words[1]))
        else {
            return Err(Fault::OutOfBounds);
        };
        let mut fixed = [first, second];
        let slots = &mut self.slots[..];
        let mut next = 0;
        while let Some(instruction) = self.instructions.get(next) {
            let read = |slot: Slot| slots[slot as usize];
            next += 1;
            *count += 1;
            match *instruction {
                Instruction::Add { to, a, b } => slots[to as usize] = read(a).wrapping_add(read(b)),
                Instruction::Unary { op, to, a } => slots[to as usize] = op.of(read(a)),
                Instruction::Binary { op, to, a, b } => slots[to as usize] = op.of(read(a), read(b)),
                Instruction::Select { to, relation, a, b, yes, no } => {
                    slots[to as usize] = read(if relation.holds(read(a), read(b)) { yes } else { no });
                }
                Instruction::Load { to, from } => {
                    let value = from.width.get(array(from, &mut fixed, host), read(from.index));
                    slots[to as usize] = value.ok_or(Fault::OutOfBounds)?;
                }
                Instruction::Store { to, value } => {
                    to.width.set(array(to, &mut fixed, host), read(to.index), read(value)).ok_or(Fault::OutOfBounds)?;
                }
                Instruction::Jump(to) => next = to,
                Instruction::JumpIfLess { a, b, wanted, to } if (read(a) < read(b)) == wanted => next = to,
                Instruction::JumpIfEqual { a, b, wanted, to } if (read(a) == read(b)) == wanted => next = to,
                Instruction::JumpIfLess { .. } | Instruction::JumpIfEqual { .. } => {}
                Instruction::Call { to, routine, arguments } => {
                    slots[to as usize] = host.call(routine, arguments.map(read)).ok_or(Fault::Stopped)?;
                }
                Instruction::Exit(code) => return Ok(read(code)),
            }
        }
        Ok(0)
    }
}

/// The words from the base of a cell's array on.
#[inline(always)]
fn array<'a>(cell: Cell, fixed: &'a mut [&mut [i64]; 2], host: &'a mut impl Host) -> &'a mut [i64] {
    let words = match cell.memory {
        Memory::Fixed(which) => &mut *fixed[usize::from(which)],
        Memory::Growing(which) => {
            let [first, second] = host.memories();
            if which { second } else { first }
        }
    };
    words.get_mut(cell.base as usize..).unwrap_or_default()
}
