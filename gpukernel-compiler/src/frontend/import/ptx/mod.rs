//! Translates inline PTX into our IR, for the devices that cannot run it.
//!
//! Each family of instructions has a file. An instruction is accepted only if its handler takes
//! every modifier, so one that is not known is never ignored.

mod causes;
mod convert;
mod copies;
mod expression;
mod floats;
mod integers;
mod matrices;
mod memory;
mod moves;
mod parse;
mod registers;
mod threads;

use self::parse::{Item, Statement};
use self::registers::Registers;
use crate::ir::{Builder, Edge, ObjectId, SourceMap, Terminator, Ty, Value, Values};

pub struct Emulation {
    pub results: Values,
    /// Whether NVIDIA does better with the original text. It does not if that only moves values,
    /// and must not see `trap`, which would destroy the context, or the constant and local spaces,
    /// whose addresses are generic ones here.
    pub keep_text: bool,
    /// Whether it reads or writes memory, which checked mode can guard only in the emulation.
    pub accesses_memory: bool,
}

/// The first statement that cannot be emulated.
pub struct NotEmulated {
    pub statement: String,
    /// Words that follow "because".
    pub cause: String,
}

const ACCESSES: &[&str] = &["ld", "ldu", "st", "atom", "red", "cp", "ldmatrix", "stmatrix"];
const FLOAT_TYPES: &[&str] = &["f16", "f16x2", "bf16", "bf16x2", "f32", "f64"];

pub struct Machine<'a, 'f> {
    b: &'a mut Builder<'f>,
    map: &'a mut SourceMap,
    registers: Registers,
    /// Holds the carry flag from one `asm` statement to the next.
    carry_cell: ObjectId,
    /// What is left of the current instruction.
    modifiers: Vec<&'a str>,
    operands: Vec<&'a str>,
    labels: Vec<&'a str>,
    cause: Option<String>,
}

/// A type modifier such as `s32`.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    ty: Ty,
    signed: bool,
}

impl Kind {
    const U32: Self = Self::unsigned(Ty::I32);
    const PREDICATE: Self = Self::unsigned(Ty::Bool);

    const fn unsigned(ty: Ty) -> Self {
        Self { ty, signed: false }
    }

    fn parse(name: &str) -> Option<Self> {
        let ty = match name.split_at_checked(1)? {
            ("p", "red") => Ty::Bool,
            ("f", "32") => Ty::F32,
            ("f", "64") => Ty::F64,
            ("b" | "u" | "s", bits @ ("8" | "16" | "32" | "64")) => Ty::int(bits.parse().ok()?),
            _ => return None,
        };
        Some(Self { ty, signed: name.starts_with('s') })
    }
}

/// Emits `text`, whose operands are the `results` and then `args`. On failure, what it has emitted
/// must not be reached.
pub fn emulate(
    b: &mut Builder<'_>,
    map: &mut SourceMap,
    carry_cell: ObjectId,
    asm: &crate::ir::Asm,
    (args, results): (&[Value], &[Ty]),
) -> Result<Emulation, NotEmulated> {
    let text = parse::strip_comments(&asm.text.replace("%%", "%"));
    let registers = Registers::new(b, &asm.constraints, args, results);
    let items = parse::items(&text);
    let labels = items.iter().filter_map(Item::label).collect();
    let (modifiers, operands) = (Vec::new(), Vec::new());
    let mut machine =
        Machine { b, map, registers, carry_cell, modifiers, operands, labels, cause: None };
    let (mut computes, mut must_emulate, mut accesses_memory) = (false, false, false);
    for item in items {
        match item {
            Item::Open => machine.registers.open_scope(),
            Item::Close => machine.registers.close_scope(),
            // Only a branch can use it, and none is emulated.
            Item::Label(_) => computes = true,
            Item::Statement(statement) => {
                computes |= statement.opcode != "mov";
                accesses_memory |= ACCESSES.contains(&statement.opcode)
                    && !statement.modifiers.contains(&"mbarrier");
                must_emulate |= matches!(statement.opcode, "trap" | "brkpt")
                    || statement.modifiers.iter().any(|space| matches!(*space, "const" | "local"));
                machine.statement(&statement).ok_or_else(|| NotEmulated {
                    statement: statement.text.split_whitespace().collect::<Vec<_>>().join(" "),
                    cause: machine.cause_of(&statement),
                })?;
            }
        }
    }
    machine.save_carry();
    let keep_text = (computes || !machine.registers.is_balanced()) && !must_emulate;
    Ok(Emulation {
        results: machine.registers.results(machine.b, results),
        keep_text,
        accesses_memory,
    })
}

impl<'a> Machine<'a, '_> {
    fn statement(&mut self, statement: &Statement<'a>) -> Option<()> {
        let Some(guard) = statement.guard else {
            return self.instruction(statement);
        };
        let (condition, before) = (self.read(guard, Kind::PREDICATE)?, self.registers.values());
        let (skip, taken) = (self.b.block, self.b.m.new_block(&[]));
        self.b.block = taken;
        self.instruction(statement)?;
        if statement.modifiers.contains(&"cc")
            || ["addc", "subc", "madc"].contains(&statement.opcode)
        {
            return self.fail("the carry flag is not emulated under a guard");
        }
        let now = self.registers.values();
        let changed: Vec<_> =
            (0..before.len()).filter(|&index| before[index] != now[index]).collect();
        let new: Values = changed.iter().map(|&index| now[index]).collect();
        let after = self.b.m.new_block(&self.b.m.types(&new));
        self.b.end(Terminator::jump(Edge::new(after, &new)), skip);
        let old: Values = changed
            .iter()
            .map(|&index| self.b.reinterpret(before[index], self.b.m.ty(now[index])))
            .collect();
        let merged =
            self.b.end(Terminator::branch(condition, taken, Edge::new(after, &old)), after);
        changed.into_iter().zip(merged).for_each(|(index, value)| self.registers.set(index, value));
        Some(())
    }

    fn instruction(&mut self, statement: &Statement<'a>) -> Option<()> {
        (self.modifiers, self.operands) = (statement.modifiers.clone(), statement.operands.clone());
        let is_float = self.modifiers.iter().any(|it| FLOAT_TYPES.contains(it));
        match statement.opcode {
            "" => self.declare(),
            "mov" => self.mov(),
            "cvt" => self.convert(),
            "bra" => self.branch(),
            opcode @ ("setp" | "set" | "selp" | "slct") => self.choose(opcode),
            opcode @ ("ld" | "ldu" | "st" | "atom" | "red" | "cvta" | "isspacep" | "membar"
            | "fence") => self.memory(opcode),
            opcode @ ("prefetch" | "prefetchu" | "applypriority" | "discard" | "createpolicy") => {
                self.advise(opcode)
            }
            "cp" => self.copy(),
            opcode @ ("mma" | "ldmatrix" | "stmatrix" | "movmatrix") => self.matrix(opcode),
            opcode @ ("shfl" | "vote" | "match" | "redux" | "activemask" | "bar" | "barrier"
            | "exit" | "trap" | "brkpt" | "nanosleep") => self.threads(opcode),
            opcode if is_float && floats::is_known(opcode) => self.float(opcode),
            opcode if integers::is_known(opcode) => self.integer(opcode),
            opcode if floats::is_known(opcode) => None,
            opcode => self.fail(format!("the instruction `{opcode}` is not emulated")),
        }?;
        match self.modifiers.first() {
            Some(left) => self.fail(causes::unknown_modifier(statement.opcode, left)),
            None => Some(()),
        }
    }

    fn take(&mut self, modifier: &str) -> bool {
        self.take_any(&[modifier]).is_some()
    }

    fn take_any(&mut self, choices: &[&str]) -> Option<&'a str> {
        let position = self.modifiers.iter().position(|modifier| choices.contains(modifier))?;
        Some(self.modifiers.remove(position))
    }

    /// Takes the last type among the modifiers.
    fn kind(&mut self) -> Option<Kind> {
        let position =
            self.modifiers.iter().rposition(|modifier| Kind::parse(modifier).is_some())?;
        Kind::parse(self.modifiers.remove(position))
    }

    /// Reads all operands but the first, which must be as many as `kinds`.
    fn sources<const N: usize>(&mut self, kinds: [Kind; N]) -> Option<[Value; N]> {
        let texts: [&str; N] = self.operands.get(1..)?.try_into().ok()?;
        let values: Option<Vec<_>> =
            texts.iter().zip(kinds).map(|(text, kind)| self.read(text, kind)).collect();
        values?.try_into().ok()
    }

    /// Writes the first operand.
    fn give(&mut self, value: Value, signed: bool) -> Option<()> {
        self.write(self.operands.first()?, value, signed)
    }
}
