//! Reads and writes of a thread's elements in the lowering's own arrays.
//!
//! A conditional write would become a masked store, which is very slow on some CPUs. So a loop that
//! may be vectorised stages its writes in variables, and stores each once at its end.

use super::Lowering;
use super::thread_loop::Thread;
use crate::ir::*;

/// Positions in [`Storage::lanes`](super::storage::Storage::lanes).
pub const STATE: usize = 0;
pub const MASK: usize = 1;
pub const VALUE: usize = 2;
pub const SOURCE: usize = 3;
pub const RESULT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Lane(usize),
    Value(Value),
}

pub struct Staged {
    cell: Cell,
    ty: Ty,
    variable: ObjectId,
}

impl Lowering<'_> {
    fn cell_address(&mut self, cell: Cell, thread: Thread) -> Value {
        match cell {
            Cell::Lane(array) => self.b.index(self.lanes[array], thread.linear, 4),
            Cell::Value(value) => {
                self.storage.values[&value].element(&mut self.b, thread.linear, self.scratch)
            }
        }
    }

    /// Gives what the cell held when the iteration began, so it must come before any write.
    pub(super) fn read(&mut self, cell: Cell, ty: Ty, thread: Thread) -> Value {
        let address = self.cell_address(cell, thread);
        self.b.load(address, ty)
    }

    pub(super) fn write(&mut self, cell: Cell, value: Value, thread: Thread) {
        let ty = self.b.ty(value);
        let address = match &mut self.staged {
            None => self.cell_address(cell, thread),
            Some(staged) => {
                let index = staged.iter().position(|each| each.cell == cell).unwrap_or_else(|| {
                    let variable =
                        self.b.m.new_object(ObjectKind::Private, ty.bytes().into(), ty.bytes());
                    staged.push(Staged { cell, ty, variable });
                    staged.len() - 1
                });
                self.b.address(staged[index].variable)
            }
        };
        self.b.store(address, value);
    }

    /// Fills each staged variable from its cell in `first`, and stores it back in `last`.
    pub(super) fn write_staged(&mut self, thread: Thread, first: BlockId, last: BlockId) {
        for Staged { cell, ty, variable } in self.staged.take().into_iter().flatten() {
            self.b.block = first;
            let (element, variable) = (self.cell_address(cell, thread), self.b.address(variable));
            for (block, from, to) in [(first, element, variable), (last, variable, element)] {
                self.b.block = block;
                let value = self.b.load(from, ty);
                self.b.store(to, value);
            }
        }
    }
}
