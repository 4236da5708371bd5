//! Translates inline PTX into our IR, for the devices that cannot run it.
//!
//! Each family of instructions has a file. An instruction is accepted only if its handler takes
//! every modifier, so one that is not known is never ignored.

mod causes;
mod cells;
mod clocks;
mod control;
mod convert;
mod copies;
mod expression;
mod floats;
mod formats;
mod integers;
mod matrices;
mod mbarrier;
mod memory;
mod moves;
mod registers;
mod threads;

pub use self::cells::Cells;
use self::control::Labels;
use self::registers::Registers;
use crate::frontend::ptx_text::{Item, Statement, has_address, items};
use crate::ir::{Builder, SourceMap, Ty, Value, Values};

pub struct Emulation {
    pub results: Values,
    pub text_is_for: TextIsFor,
}

/// Which of NVIDIA's programs get the original text.
pub enum TextIsFor {
    /// It only moves values; or it has `trap`, which would destroy the context, or the constant or the
    /// local space, whose addresses are generic ones here.
    None,
    /// It takes or makes an address, which checked mode can follow only in the emulation.
    HardwareAddresses,
    All,
}

/// The first statement that cannot be emulated.
pub struct NotEmulated {
    pub statement: String,
    /// Words that follow "because".
    pub cause: String,
}

const FLOAT_TYPES: &[&str] = &["f16", "f16x2", "bf16", "bf16x2", "f32", "f64"];

pub struct Machine<'a, 'f> {
    b: &'a mut Builder<'f>,
    map: &'a mut SourceMap,
    registers: Registers,
    cells: &'a mut Cells,
    /// What is left of the current instruction.
    modifiers: Vec<&'a str>,
    operands: Vec<&'a str>,
    labels: Labels<'a>,
    reads_clock: bool,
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
    cells: &mut Cells,
    asm: &crate::ir::Asm,
    (args, results): (&[Value], &[Ty]),
) -> Result<Emulation, NotEmulated> {
    let text = asm.text.replace("%%", "%");
    let registers = Registers::new(b, &asm.constraints, args, results);
    let items = items(&text);
    let (modifiers, operands, labels) = (Vec::new(), Vec::new(), Labels::new(&items));
    let mut machine = Machine {
        b,
        map,
        registers,
        cells,
        modifiers,
        operands,
        labels,
        reads_clock: false,
        cause: None,
    };
    for (index, item) in items.iter().enumerate() {
        machine.labels.pass(index, item);
        match item {
            Item::Open => machine.registers.open_scope(),
            Item::Close => machine.registers.close_scope(),
            Item::Label(name) => machine.label(name),
            Item::Statement(statement) => machine.statement(statement)?,
        }
    }
    machine.join_labels();
    machine.save_carry();

    let any = |test: fn(&Statement<'_>) -> bool| {
        items.iter().any(|item| matches!(item, Item::Statement(statement) if test(statement)))
    };
    let computes = any(|it| it.opcode != "mov") || items.iter().any(|it| it.label().is_some());
    // The hardware's barriers and the emulation's have different bits, so they never mix.
    let has_barrier = any(|it| {
        it.opcode == "mbarrier" || it.modifiers.iter().any(|it| it.starts_with("mbarrier"))
    });
    let must_emulate = any(|it| {
        matches!(it.opcode, "trap" | "brkpt")
            || it.modifiers.iter().any(|space| matches!(*space, "const" | "local"))
    });
    // Other statements find these in the hardware.
    let has_state = machine.reads_clock
        || !machine.registers.is_balanced()
        || any(|it| it.uses_carry() || it.modifiers.contains(&"bulk"));
    let text_is_for = if has_barrier {
        TextIsFor::All
    } else if must_emulate || !(computes || has_state) {
        TextIsFor::None
    } else if has_address(&text) && !has_state {
        TextIsFor::HardwareAddresses
    } else {
        TextIsFor::All
    };
    Ok(Emulation { results: machine.registers.results(machine.b, results), text_is_for })
}

impl<'a> Machine<'a, '_> {
    fn statement(&mut self, statement: &Statement<'a>) -> Result<(), NotEmulated> {
        let outcome = match statement.guard {
            Some(guard) => self.guarded(guard, statement),
            None => self.instruction(statement),
        };
        outcome.ok_or_else(|| NotEmulated {
            statement: statement.text.split_whitespace().collect::<Vec<_>>().join(" "),
            cause: self.cause_of(statement),
        })
    }

    fn instruction(&mut self, statement: &Statement<'a>) -> Option<()> {
        (self.modifiers, self.operands) = (statement.modifiers.clone(), statement.operands.clone());
        let is_float = self.modifiers.iter().any(|it| FLOAT_TYPES.contains(it));
        match statement.opcode {
            "" if self.take("pragma") => Some(()),
            "" => self.declare(statement),
            "mov" => self.mov(),
            "cvt" if self.take("pack") => self.pack(),
            "cvt" => self.convert(),
            "testp" => self.classify(),
            "bra" => self.branch(),
            opcode @ ("setp" | "set" | "selp" | "slct") => self.choose(opcode),
            opcode @ ("ld" | "ldu" | "st" | "atom" | "red" | "cvta" | "isspacep" | "membar"
            | "fence") => self.memory(opcode),
            opcode @ ("prefetch" | "prefetchu" | "applypriority" | "discard" | "createpolicy") => {
                self.advise(opcode)
            }
            "cp" => self.copy(),
            "mbarrier" => self.mbarrier(),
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
