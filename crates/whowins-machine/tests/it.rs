//! Compiled code must do what the interpreter does, on random programs that also reach outside their memories.

use fastrand::Rng;
use whowins_machine::{
    Binary, Fault, Host, Label, Machine, Memory, Mode, Op, Operand, Place, Program, Register, Relation, Test, Unary,
    Width,
};

const REGISTERS: u32 = 20;
const LABELS: u32 = 4;

/// Resizes its memories in every call, and stops the run after a few.
#[derive(Clone, Debug, PartialEq)]
struct Restless {
    memories: [Vec<i64>; 2],
    calls: Vec<[i64; 3]>,
}

impl Host for Restless {
    fn call(&mut self, routine: u32, arguments: [i64; 3]) -> Option<i64> {
        self.calls.push(arguments);
        self.memories[routine as usize % 2] = vec![arguments[0]; 6 + routine as usize];
        (self.calls.len() < 12).then_some(arguments[1] ^ arguments[2])
    }

    fn memories(&mut self) -> [&mut [i64]; 2] {
        self.memories.each_mut().map(|memory| &mut memory[..])
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn word(rng: &mut Rng) -> i64 {
    let choices = [rng.i64(-3..70), rng.i64(..), rng.i64(-300..300), pick(rng, &[i64::MIN, i64::MAX, -1, 0, 1 << 32])];
    pick(rng, &choices)
}

fn operand(rng: &mut Rng) -> Operand {
    if rng.u8(..4) == 0 { word(rng).into() } else { Register(rng.u32(..REGISTERS)).into() }
}

fn test(rng: &mut Rng) -> Test {
    let relation = pick(rng, &[Relation::Equal, Relation::Unequal, Relation::Less, Relation::AtLeast]);
    Test { relation, a: operand(rng), b: operand(rng) }
}

fn place(rng: &mut Rng) -> Place {
    let memory = if rng.bool() { Memory::Fixed(rng.bool()) } else { Memory::Growing(rng.bool()) };
    let width = pick(rng, &[Width::Bits8, Width::Bits16, Width::Bits32, Width::Bits64]);
    let cells = 64 / i64::from(width.bits());
    match rng.u8(..30) {
        0 => Place { memory, width, base: 0, index: operand(rng) },
        1..4 => Place { memory, width, base: rng.u32(..12), index: rng.i64(-1..=8 * cells).into() },
        _ => Place { memory, width, base: rng.u32(..3), index: rng.i64(0..4 * cells).into() },
    }
}

fn op(rng: &mut Rng) -> Op {
    use Binary::*;
    let to = Register(rng.u32(..REGISTERS));
    let binary = pick(rng, &[Add, Sub, Mul, MulOrMax, Quotient, And, Or, Xor, ShiftLeft, ShiftRight, Min, Max]);
    match rng.u8(..14) {
        0 => Op::Unary { op: pick(rng, &[Unary::Copy, Unary::Popcount, Unary::TrailingZeros]), to, a: operand(rng) },
        1 => Op::Select { to, test: test(rng), yes: operand(rng), no: operand(rng) },
        2 | 3 => Op::Load { to, from: place(rng) },
        4 | 5 => Op::Store { to: place(rng), value: operand(rng) },
        6 => Op::JumpIf(test(rng), Label(rng.u32(..LABELS))),
        7 => Op::Rare,
        _ => Op::Binary { op: binary, to, a: operand(rng), b: operand(rng) },
    }
}

/// A call follows each label, so that every loop is stopped. At the end the registers are stored.
fn program(rng: &mut Rng) -> Program {
    let registers = || (0..REGISTERS).map(Register);
    let saved = |register: Register| Place {
        memory: Memory::Fixed(false),
        width: Width::Bits64,
        base: 0,
        index: i64::from(register.0).into(),
    };
    let mut ops: Vec<Op> = registers().map(|to| Op::Load { to, from: saved(to) }).collect();
    for label in 0..LABELS {
        let arguments = [(); 3].map(|()| operand(rng));
        ops.extend([Op::Label(Label(label)), Op::Call { to: Register(label), routine: rng.u32(..4), arguments }]);
        ops.extend((0..10).map(|_| op(rng)));
    }
    ops.extend(registers().map(|register| Op::Store { to: saved(register), value: register.into() }));
    ops.push(Op::Exit(operand(rng)));
    Program { ops, registers: REGISTERS, labels: LABELS, fixed_words: [REGISTERS as usize, 8] }
}

#[test]
fn compiled_code_does_what_the_interpreter_does() {
    let mut endings = [0; 3];
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let program = program(rng);
        let start = [REGISTERS + 2, 10].map(|words| (0..words).map(|_| word(rng)).collect::<Vec<i64>>());
        let [interpreted, compiled] = [Mode::Interpret, Mode::Compile].map(|mode| {
            let mut machine = Machine::new(program.clone(), mode);
            let can_compile = cfg!(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")));
            assert_eq!(machine.is_compiled(), can_compile && mode == Mode::Compile);
            let mut fixed = start.clone();
            let mut host = Restless { memories: [vec![1; 7], vec![2; 7]], calls: Vec::new() };
            (machine.run(fixed.each_mut().map(|memory| &mut memory[..]), &mut host), fixed, host)
        });
        assert_eq!(interpreted, compiled, "seed {seed}");
        endings[compiled.0.map_or_else(|fault| 1 + fault as usize, |_| 0)] += 1;
    }
    assert!(endings.iter().all(|&count| count >= 30), "{endings:?}");
}

#[test]
fn a_fixed_memory_that_is_too_short_is_refused() {
    let program = Program { fixed_words: [2, 0], ..Program::default() };
    for mode in [Mode::Interpret, Mode::Compile] {
        let mut host = Restless { memories: Default::default(), calls: Vec::new() };
        assert_eq!(Machine::new(program.clone(), mode).run([&mut [0], &mut []], &mut host), Err(Fault::OutOfBounds));
    }
}
