//! `cp.async`. A copy may finish at any time before its wait, so here it finishes at once.

use super::{Kind, Machine};
use crate::ir::{Cond, Mem, Op, Ty, Value};

impl Machine<'_, '_> {
    pub(super) fn copy(&mut self) -> Option<()> {
        if !self.take("async") {
            return self.fail("of the forms of `cp`, only `cp.async` is emulated");
        } else if self.take("mbarrier") {
            return self.arrive_after_copies();
        } else if self.take("bulk") {
            return self.bulk_copy();
        }
        if self.take_any(&["commit_group", "wait_group", "wait_all"]).is_some() {
            return Some(());
        }
        self.take_any(&["ca", "cg"])?;
        self.drop_cache_hints();
        let (to_space, from_space) = (self.space(), self.space());
        let (to, from, size, limit) = match self.operands[..] {
            [to, from, size] => (to, from, size, None),
            [to, from, size, limit] => (to, from, size, Some(limit)),
            _ => return None,
        };
        let (to, from) = (self.address(to, to_space)?, self.address(from, from_space)?);
        let size = self.read(size, Kind::U32)?;
        let bytes = self.b.m.constant_of(size).filter(|bytes| matches!(bytes, 4 | 8 | 16))?;
        let wanted = limit.map_or(Some(size), |limit| self.source_size(limit, size))?;

        let (mem, words) = (Mem::aligned(bytes as u32), vec![Ty::I32; bytes as usize / 4]);
        let is_whole = self.b.compare(Cond::ULe, size, wanted);
        let data = self.b.either(is_whole, |b, is_whole| match is_whole {
            true => b.emit(Op::Load(mem), &[from], &words),
            false => b.m.zeros(&words),
        });
        self.b.emit(Op::Store(mem), &[&[to], &data[..]].concat(), &[]);
        if limit.is_some_and(|limit| !self.is_predicate(limit)) {
            let zero = self.b.i32(0);
            let part = self.b.select(is_whole, zero, wanted);
            self.b.repeat(zero, part, |b, index| {
                let (to, from) = (b.index(to, index, 1), b.index(from, index, 1));
                let byte = b.load(from, Ty::I8);
                b.store(to, byte);
            });
        }
        Some(())
    }

    /// The operand is a number of bytes, or a predicate that says to ignore the source.
    fn source_size(&mut self, operand: &str, size: Value) -> Option<Value> {
        if !self.is_predicate(operand) {
            return self.read(operand, Kind::U32);
        }
        let (ignores, zero) = (self.read(operand, Kind::PREDICATE)?, self.b.i32(0));
        Some(self.b.select(ignores, zero, size))
    }

    fn is_predicate(&self, operand: &str) -> bool {
        let register = self.register(operand.trim_start_matches('!').trim_start());
        register.is_some_and(|value| self.b.ty(value) == Ty::Bool)
    }
}
