//! The variables in which inline PTX keeps what lasts from one `asm` statement to another.

use rustc_hash::FxHashMap;

use crate::frontend::ptx_text::Kept;
use crate::ir::{Builder, Module, ObjectId, ObjectKind, Ty, Value};

#[derive(Default)]
pub struct Cells {
    carry: Option<ObjectId>,
    clock: Option<ObjectId>,
    registers: FxHashMap<Kept, ObjectId>,
}

fn variable(m: &mut Module, ty: Ty) -> ObjectId {
    m.new_object(ObjectKind::Private, ty.bytes().into(), ty.bytes())
}

impl Cells {
    /// A function that shares the carry flag or a register with its caller has been inlined.
    pub fn enter_function(&mut self) {
        *self = Self { clock: self.clock, ..Self::default() };
    }

    pub fn carry(&mut self, b: &mut Builder<'_>) -> Value {
        let cell = *self.carry.get_or_insert_with(|| variable(b.m, Ty::Bool));
        b.address(cell)
    }

    pub fn clock(&mut self, b: &mut Builder<'_>) -> Value {
        let cell = *self.clock.get_or_insert_with(|| variable(b.m, Ty::I64));
        b.address(cell)
    }

    pub fn register(&mut self, b: &mut Builder<'_>, kept: &Kept) -> Value {
        let cell = *self.registers.entry(kept.clone()).or_insert_with(|| variable(b.m, kept.ty));
        b.address(cell)
    }

    /// Sets the clock as the kernel starts, if anything reads it.
    pub fn start_clock(&self, m: &mut Module) {
        if let Some(cell) = self.clock {
            m.prepend(Module::ENTRY, |b| {
                let (cell, zero) = (b.address(cell), b.i64(0));
                b.store(cell, zero);
            });
        }
    }
}
