//! The clocks. OpenCL has none, so each thread counts how often it has read one.

use super::Machine;
use crate::ir::{IntOp, Ty, Value};

/// What each reading adds: about the cycles of a round of polling, and odd, so that all bits change.
const TICKS: u64 = 997;

impl Machine<'_, '_> {
    /// The value of the special register `%name`, if it is a clock.
    pub(super) fn clock(&mut self, name: &str) -> Option<Value> {
        let (shift, ty) = match name {
            "clock64" | "globaltimer" => (0, Ty::I64),
            "clock" | "globaltimer_lo" => (0, Ty::I32),
            "clock_hi" | "globaltimer_hi" => (32, Ty::I32),
            _ => return None,
        };
        self.reads_clock = true;
        let cell = self.cells.clock(self.b);
        let before = self.b.load(cell, Ty::I64);
        let now = self.b.int_by(IntOp::Add, before, TICKS);
        self.b.store(cell, now);
        let part = self.b.int_by(IntOp::LShr, now, shift);
        Some(self.b.resize(part, ty))
    }
}
