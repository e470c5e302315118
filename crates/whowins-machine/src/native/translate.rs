//! Writes a program in Cranelift's language, with a check before every access to memory.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, Function, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::{EXITED, Frame, OUT_OF_BOUNDS, Span};
use crate::{Binary, Label, Memory, Op, Operand, Place, Program, Register, Relation, Test, Unary, Width};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

struct Translator<'a> {
    code: FunctionBuilder<'a>,
    program: &'a Program,
    registers: Vec<Variable>,
    labels: Vec<Block>,
    frame: Value,
    fixed: [Value; 2],
    routine: SigRef,
    out_of_bounds: Block,
    stopped: Block,
}

/// Whether each label that is jumped to stands once, as Cranelift takes for granted.
fn has_sound_labels(program: &Program) -> bool {
    let mut counts = vec![0u32; program.labels as usize];
    for op in &program.ops {
        if let Op::Label(label) = op {
            counts[label.0 as usize] += 1;
        }
    }
    program.ops.iter().all(|op| match op {
        Op::Label(label) | Op::Jump(label) | Op::JumpIf(_, label) => counts[label.0 as usize] == 1,
        _ => true,
    })
}

/// Makes `function` take a [`Frame`] and run `program`.
pub(super) fn translate(program: &Program, function: &mut Function, target: TargetFrontendConfig) -> Option<()> {
    if !has_sound_labels(program) || target.pointer_type() != I64 {
        return None;
    }
    let signature = |words: usize| Signature {
        params: vec![AbiParam::new(I64); words],
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv,
    };
    function.signature = signature(1);
    let mut context = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(function, &mut context);
    let entry = code.create_block();
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    let frame = code.block_params(entry)[0];
    let mut translator = Translator {
        program,
        frame,
        registers: (0..program.registers).map(|_| code.declare_var(I64)).collect(),
        labels: (0..program.labels).map(|_| code.create_block()).collect(),
        fixed: [0, 8].map(|offset| code.ins().load(I64, TRUSTED, frame, offset_of!(Frame, fixed) as i32 + offset)),
        routine: code.import_signature(signature(5)),
        out_of_bounds: code.create_block(),
        stopped: code.create_block(),
        code,
    };
    program.ops.iter().for_each(|&op| translator.op(op));
    translator.finish(target);
    Some(())
}

impl Translator<'_> {
    fn finish(mut self, target: TargetFrontendConfig) {
        self.leave(Some(EXITED), 0.into());
        for (block, status) in [(self.out_of_bounds, Some(OUT_OF_BOUNDS)), (self.stopped, None)] {
            self.code.set_cold_block(block);
            self.code.switch_to_block(block);
            self.leave(status, 0.into());
        }
        self.code.seal_all_blocks();
        self.code.finalize(target);
    }

    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.code.use_var(self.registers[register.0 as usize]),
            Operand::Constant(value) => self.constant(value),
        }
    }

    fn constant(&mut self, value: i64) -> Value {
        self.code.ins().iconst(I64, value)
    }

    fn set(&mut self, to: Register, value: Value) {
        self.code.def_var(self.registers[to.0 as usize], value);
    }

    fn field(&mut self, offset: usize) -> Value {
        self.code.ins().load(I64, TRUSTED, self.frame, offset as i32)
    }

    fn block(&self, label: Label) -> Block {
        self.labels[label.0 as usize]
    }

    fn leave(&mut self, status: Option<i64>, result: Operand) {
        if let Some(status) = status {
            let status = self.constant(status);
            self.code.ins().store(TRUSTED, status, self.frame, offset_of!(Frame, status) as i32);
        }
        let result = self.value(result);
        self.code.ins().return_(&[result]);
    }

    fn branch(&mut self, condition: Value, to: Block) {
        let next = self.code.create_block();
        self.code.ins().brif(condition, to, &[], next, &[]);
        self.code.seal_block(next);
        self.code.switch_to_block(next);
    }

    /// A block for whatever follows a jump or an exit.
    fn go_on_unreached(&mut self) {
        let next = self.code.create_block();
        self.code.seal_block(next);
        self.code.switch_to_block(next);
    }

    fn test(&mut self, Test { relation, a, b }: Test) -> Value {
        let relation = match relation {
            Relation::Equal => IntCC::Equal,
            Relation::Unequal => IntCC::NotEqual,
            Relation::Less => IntCC::SignedLessThan,
            Relation::AtLeast => IntCC::SignedGreaterThanOrEqual,
        };
        let (a, b) = (self.value(a), self.value(b));
        self.code.ins().icmp(relation, a, b)
    }

    fn shifted(&mut self, value: Value, bits: u32) -> Value {
        if bits == 0 {
            return value;
        }
        let bits = self.constant(bits.into());
        self.code.ins().ishl(value, bits)
    }

    /// The address of a cell, after a branch that leaves unless the cell is inside its memory.
    fn address(&mut self, Place { memory, width, base, index }: Place) -> Value {
        // A slice has fewer than 2^63 bytes, so a count of cells does not wrap.
        let (start, cells) = match memory {
            Memory::Fixed(which) => {
                let words = self.program.fixed_words[usize::from(which)].saturating_sub(base as usize);
                (self.fixed[usize::from(which)], self.constant((words << width.cells_shift()) as i64))
            }
            Memory::Growing(which) => {
                let span = offset_of!(Frame, growing) + usize::from(which) * size_of::<Span>();
                let mut words = self.field(span + offset_of!(Span, words));
                if base > 0 {
                    let base = self.constant(base.into());
                    let at_least_base = self.code.ins().umax(words, base);
                    words = self.code.ins().isub(at_least_base, base);
                }
                (self.field(span + offset_of!(Span, start)), self.shifted(words, width.cells_shift()))
            }
        };
        let index = self.value(index);
        let is_outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, cells);
        self.branch(is_outside, self.out_of_bounds);
        let offset = self.shifted(index, width as u32);
        let address = self.code.ins().iadd(start, offset);
        let base = self.constant(8 * i64::from(base));
        self.code.ins().iadd(address, base)
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Value {
        let (a, b) = (self.value(a), self.value(b));
        match op {
            Binary::Add => self.code.ins().iadd(a, b),
            Binary::Sub => self.code.ins().isub(a, b),
            Binary::Mul => self.code.ins().imul(a, b),
            Binary::MulOrMax => {
                let (product, overflows) = self.code.ins().smul_overflow(a, b);
                let greatest = self.constant(i64::MAX);
                self.code.ins().select(overflows, greatest, product)
            }
            Binary::Quotient => {
                let one = self.constant(1);
                let divisor = self.code.ins().smax(b, one);
                self.code.ins().udiv(a, divisor)
            }
            Binary::And => self.code.ins().band(a, b),
            Binary::Or => self.code.ins().bor(a, b),
            Binary::Xor => self.code.ins().bxor(a, b),
            Binary::ShiftLeft => self.code.ins().ishl(a, b),
            Binary::ShiftRight => self.code.ins().sshr(a, b),
            Binary::Min => self.code.ins().smin(a, b),
            Binary::Max => self.code.ins().smax(a, b),
        }
    }

    fn load(&mut self, from: Place) -> Value {
        let address = self.address(from);
        let narrow = match from.width {
            Width::Bits8 => I8,
            Width::Bits16 => I16,
            Width::Bits32 => I32,
            Width::Bits64 => return self.code.ins().load(I64, TRUSTED, address, 0),
        };
        let cell = self.code.ins().load(narrow, TRUSTED, address, 0);
        self.code.ins().sextend(I64, cell)
    }

    fn store(&mut self, to: Place, value: Operand) {
        let address = self.address(to);
        let value = self.value(value);
        match to.width {
            Width::Bits8 => self.code.ins().istore8(TRUSTED, value, address, 0),
            Width::Bits16 => self.code.ins().istore16(TRUSTED, value, address, 0),
            Width::Bits32 => self.code.ins().istore32(TRUSTED, value, address, 0),
            Width::Bits64 => self.code.ins().store(TRUSTED, value, address, 0),
        };
    }

    fn call(&mut self, routine: u32, arguments: [Operand; 3]) -> Value {
        let [a, b, c] = arguments.map(|argument| self.value(argument));
        let routine = self.constant(routine.into());
        let callee = self.field(offset_of!(Frame, call));
        let call = self.code.ins().call_indirect(self.routine, callee, &[self.frame, routine, a, b, c]);
        let result = self.code.inst_results(call)[0];
        let status = self.field(offset_of!(Frame, status));
        self.branch(status, self.stopped);
        result
    }

    fn op(&mut self, op: Op) {
        match op {
            Op::Unary { op, to, a } => {
                let a = self.value(a);
                let value = match op {
                    Unary::Copy => a,
                    Unary::Popcount => self.code.ins().popcnt(a),
                    Unary::TrailingZeros => self.code.ins().ctz(a),
                };
                self.set(to, value);
            }
            Op::Binary { op, to, a, b } => {
                let value = self.binary(op, a, b);
                self.set(to, value);
            }
            Op::Select { to, test, yes, no } => {
                let (test, yes, no) = (self.test(test), self.value(yes), self.value(no));
                let value = self.code.ins().select(test, yes, no);
                self.set(to, value);
            }
            Op::Load { to, from } => {
                let value = self.load(from);
                self.set(to, value);
            }
            Op::Store { to, value } => self.store(to, value),
            Op::Label(label) => {
                let block = self.block(label);
                self.code.ins().jump(block, &[]);
                self.code.switch_to_block(block);
            }
            Op::Jump(label) => {
                let block = self.block(label);
                self.code.ins().jump(block, &[]);
                self.go_on_unreached();
            }
            Op::JumpIf(test, label) => {
                let test = self.test(test);
                self.branch(test, self.block(label));
            }
            Op::Rare => {
                let rare = self.code.create_block();
                self.code.ins().jump(rare, &[]);
                self.code.seal_block(rare);
                self.code.set_cold_block(rare);
                self.code.switch_to_block(rare);
            }
            Op::Call { to, routine, arguments } => {
                let value = self.call(routine, arguments);
                self.set(to, value);
            }
            Op::Exit(result) => {
                self.leave(Some(EXITED), result);
                self.go_on_unreached();
            }
        }
    }
}
