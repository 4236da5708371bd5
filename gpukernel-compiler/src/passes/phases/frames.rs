//! Where a block's threads keep their state between phases.
//!
//! A block's part holds its own words, its static shared arrays, its threads' words and its dynamic
//! shared memory. The same word of neighbouring threads is adjacent. The block's words exist twice,
//! and phases use the two in turn, because one thread writes while others may still read.

use gpukernel_abi::convention::{frames, header};

use crate::ir::*;

pub struct Sizes {
    /// Whether all threads of a block reach each site together, so that they share one place.
    pub together: bool,
    /// The words that values take, in the block's part and in each thread's.
    pub block_words: u32,
    pub thread_words: u32,
    pub private: Vec<ObjectId>,
    pub most_phases: Option<u32>,
}

/// Words that lie `stride` bytes apart.
#[derive(Clone, Copy)]
struct Column {
    start: Value,
    stride: Value,
}

impl Column {
    fn at(self, b: &mut Builder<'_>, word: Value) -> Value {
        let bytes = b.int(IntOp::MulNsw, word, self.stride);
        b.index(self.start, bytes, 1)
    }
}

struct SharedArray {
    array: Value,
    copy: Value,
    bytes: Value,
    /// Hands out the pieces of the copy, if threads come apart.
    counter: Value,
}

pub struct Frames {
    pub start: Value,
    sizes: Sizes,
    /// What this phase reads, and what it writes. Word 0 of each column is for the place.
    block: [Column; 2],
    thread: Column,
    shared: Vec<SharedArray>,
}

impl Frames {
    pub fn new(b: &mut Builder<'_>, sizes: Sizes) -> Self {
        let mut thread_words = 1 + u64::from(sizes.thread_words);
        for &id in &sizes.private {
            let object = &mut b.m.objects[id];
            (object.size, object.align) = (object.size.next_multiple_of(4), object.align.max(4));
            thread_words += object.size / 4;
        }
        let arrays = b.m.shared_objects();
        let counters = 8 * (1 + u64::from(sizes.block_words));
        let first_copy = counters + 4 * arrays.len() as u64;
        let static_bytes = |m: &Module, id: ObjectId| match m.objects[id].kind {
            ObjectKind::Shared => m.objects[id].size.next_multiple_of(4),
            _ => 0,
        };
        let per_block = first_copy + arrays.iter().map(|&id| static_bytes(b.m, id)).sum::<u64>();
        // No device has a buffer for frames that these cut short.
        let [per_block, per_thread] =
            [per_block, 4 * thread_words].map(|it| it.min(u32::MAX.into()));
        let kind = ObjectKind::Frames(gpukernel_abi::Frames {
            per_block: per_block as u32,
            per_thread: per_thread as u32,
            most_phases: sizes.most_phases,
        });
        let object = b.m.singleton(kind);
        let start = b.address(object);

        let threads = b.thread_count();
        let padded = rounded_up(b, threads, 32);
        let dynamic = b.value(Op::Argument(header::DYNAMIC_SHARED_BYTES), &[], Ty::I32);
        let dynamic = rounded_up(b, dynamic, 4);
        let of_threads = b.int_by(IntOp::Mul, padded, per_thread);
        let before_dynamic = b.int_by(IntOp::Add, of_threads, per_block);
        let (stride, block) = (b.int(IntOp::Add, before_dynamic, dynamic), block_index(b));
        let (first, bytes) =
            (b.offset(start, frames::HEADER.into()), b.int(IntOp::Mul, block, stride));
        let part = b.index(first, bytes, 1);

        let (phase, eight) = (b.special(Special::Phase), b.i64(8));
        let read = b.int_by(IntOp::And, phase, 1);
        let written = b.int_by(IntOp::Xor, read, 1);
        let block =
            [read, written].map(|half| Column { start: b.index(part, half, 4), stride: eight });
        let (columns, thread) = (b.offset(part, per_block), b.special(Special::Thread));
        let thread =
            Column { start: b.index(columns, thread, 4), stride: b.int_by(IntOp::Mul, padded, 4) };

        let (mut shared, mut next) = (Vec::new(), first_copy);
        for (index, id) in (0..).zip(arrays) {
            let size = static_bytes(b.m, id);
            let (copy, bytes) = match b.m.objects[id].kind {
                ObjectKind::Shared => (b.offset(part, next), b.i32(size as u32)),
                _ => (b.index(part, before_dynamic, 1), b.resize(dynamic, Ty::I32)),
            };
            let counter = b.offset(part, counters + 4 * index);
            shared.push(SharedArray { array: b.address(id), copy, bytes, counter });
            next += size;
        }
        Self { start, sizes, block, thread, shared }
    }

    /// Emits `write` for the threads that write what the whole block would: one, if it is sure to come.
    pub fn as_writer(&self, b: &mut Builder<'_>, write: impl FnOnce(&mut Builder<'_>)) {
        if self.sizes.together { as_first_thread(b, write) } else { write(b) }
    }

    fn place_cell(&self, writes: bool) -> Value {
        if self.sizes.together { self.block[usize::from(writes)].start } else { self.thread.start }
    }

    /// It means nothing in the first phase.
    pub fn place(&self, b: &mut Builder<'_>) -> Value {
        b.load(self.place_cell(false), Ty::I32)
    }

    pub fn set_place(&self, b: &mut Builder<'_>, place: Value) {
        self.as_writer(b, |b| b.store(self.place_cell(true), place));
    }

    pub fn cells(&self, writes: bool) -> Cells {
        let columns = [self.thread, self.block[usize::from(writes)]];
        Cells { columns, used: [0; 2], of_block: Vec::new() }
    }

    pub fn save_private(&self, b: &mut Builder<'_>) {
        self.copy_private(b, |array, cell| [array, cell]);
    }

    pub fn restore_private(&self, b: &mut Builder<'_>) {
        self.copy_private(b, |array, cell| [cell, array]);
    }

    /// `direction` puts the source first.
    fn copy_private(&self, b: &mut Builder<'_>, direction: fn(Value, Value) -> [Value; 2]) {
        let mut first = 1 + u64::from(self.sizes.thread_words);
        for &id in &self.sizes.private {
            let (array, words) = (b.address(id), b.m.objects[id].size / 4);
            let (zero, end) = (b.i64(0), b.i64(words));
            b.repeat(zero, end, |b, word| {
                let cell = b.int_by(IntOp::AddNsw, word, first);
                let [from, to] = direction(b.index(array, word, 4), self.thread.at(b, cell));
                let bits = b.load(from, Ty::I32);
                b.store(to, bits);
            });
            first += words;
        }
    }

    pub fn save_shared(&self, b: &mut Builder<'_>) {
        if self.shared.is_empty() {
            return;
        }
        b.sync(Sync::Barrier, &[]);
        let (thread, threads) = (b.special(Special::Thread), b.thread_count());
        for &SharedArray { array, copy, bytes, counter } in &self.shared {
            match self.sizes.together {
                true => b.effect("gk_save_shared", &[array, copy, bytes, thread, threads], &[]),
                false => b.effect("gk_save_shared_apart", &[array, copy, bytes, counter], &[]),
            };
        }
    }

    /// All threads of the block must come here.
    pub fn restore_shared(&self, b: &mut Builder<'_>, was_saved: Value) {
        if self.shared.is_empty() {
            return;
        }
        let (thread, threads, zero) = (b.special(Special::Thread), b.thread_count(), b.i32(0));
        for &SharedArray { array, copy, bytes, .. } in &self.shared {
            let bytes = b.select(was_saved, bytes, zero);
            b.effect("gk_restore_shared", &[array, copy, bytes, thread, threads], &[]);
        }
        if !self.sizes.together {
            as_first_thread(b, |b| self.shared.iter().for_each(|it| b.store(it.counter, zero)));
        }
        b.sync(Sync::Barrier, &[]);
    }
}

/// Deals out the words for one site's values, in the same order when saving and when restoring.
pub struct Cells {
    /// The thread's, and the block's.
    columns: [Column; 2],
    used: [u64; 2],
    /// The stores that one thread will make.
    of_block: Vec<(Value, Value)>,
}

impl Cells {
    fn next(&mut self, b: &mut Builder<'_>, is_uniform: bool) -> Value {
        let which = usize::from(is_uniform);
        self.used[which] += 1;
        let word = b.i64(self.used[which]);
        self.columns[which].at(b, word)
    }

    pub fn load(&mut self, b: &mut Builder<'_>, is_uniform: bool) -> Value {
        let cell = self.next(b, is_uniform);
        b.load(cell, Ty::I32)
    }

    pub fn store(&mut self, b: &mut Builder<'_>, is_uniform: bool, word: Value) {
        let cell = self.next(b, is_uniform);
        if is_uniform { self.of_block.push((cell, word)) } else { b.store(cell, word) }
    }

    pub fn flush(self, b: &mut Builder<'_>) {
        if !self.of_block.is_empty() {
            as_first_thread(b, |b| {
                self.of_block.iter().for_each(|&(cell, word)| b.store(cell, word))
            });
        }
    }
}

fn as_first_thread(b: &mut Builder<'_>, emit: impl FnOnce(&mut Builder<'_>)) {
    let thread = b.special(Special::Thread);
    let is_first = b.compare_to(Cond::Eq, thread, 0);
    b.when(is_first, emit);
}

/// As an `i64`.
fn rounded_up(b: &mut Builder<'_>, value: Value, multiple: u64) -> Value {
    let wide = b.resize(value, Ty::I64);
    let more = b.int_by(IntOp::Add, wide, multiple - 1);
    b.int_by(IntOp::And, more, !(multiple - 1))
}

fn block_index(b: &mut Builder<'_>) -> Value {
    let mut linear = b.i64(0);
    for (index, size) in Special::BLOCK.into_iter().zip(Special::GRID_DIM).rev() {
        let [index, size] = [index, size].map(|it| b.special(it)).map(|it| b.resize(it, Ty::I64));
        let rows = b.int(IntOp::Mul, linear, size);
        linear = b.int(IntOp::Add, rows, index);
    }
    linear
}
