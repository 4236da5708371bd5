//! The numbers that the prelude shares with Rust code. It gets each as a macro.

use gpukernel_abi::convention::{MAX_THREADS, SHARED_ALIGN, header, heap, problem, status};

use crate::ir::{Named, Sync};

/// The sizes of `gk_waiter` and `gk_sweep`, which the prelude asserts.
pub const WAITER_BYTES: u32 = 32;
pub const SWEEP_BYTES: u32 = 8;
/// The shared memory of `named_barriers.cl`, which asserts it too.
pub const NAMED_BARRIER_BYTES: u32 = 320;
/// The bytes of counters that start the exchange area.
pub const EXCHANGE_HEADER: u32 = 32;

/// A thread's state under a scheduler is one word. From the top, it holds what the thread waits for
/// (0 for nothing, else 1 plus a kind), its place in the code, and 1 plus the site that messages
/// name. The kinds are those of sync points, and the two here.
pub mod state {
    pub const KIND_SHIFT: u32 = 27;
    pub const PLACE_SHIFT: u32 = 12;
    pub const EXITED: u32 = u32::MAX;
    pub const KIND_EXITED: u32 = (EXITED >> KIND_SHIFT) - 1;
    /// Waiting, outside the scheduler, for the threads that are still in it.
    pub const KIND_PARKED: u32 = KIND_EXITED - 1;
}

/// The bits of a [`Sync::Fold`]'s recipe. The lowest five are the distances of its shuffles.
pub mod fold {
    /// The shuffles go down, and not across.
    pub const DOWN: u32 = 1 << 5;
    /// The shortest comes first.
    pub const RISING: u32 = 1 << 6;
    pub const SUM: u32 = 0;
    pub const FLOAT_SUM: u32 = 1 << 7;
    pub const FLOAT_MAX: u32 = 1 << 8;
    pub const FLOAT_MIN: u32 = 1 << 9;
}

/// What `shadow.cl` and `watch.cl` agree on with checked mode's passes.
pub mod shadow {
    /// The room for `gk_shadow`, and the size of `gk_watcher`.
    pub const HEADER_BYTES: u32 = 512;
    pub const WATCHER_BYTES: u32 = 40;
    /// The sizes of a cell, without and with room for atomics.
    pub const CELL_BYTES: [u32; 2] = [32, 48];

    /// A *place* is a byte's number among the shared arrays, this plus its number among the local
    /// arrays whose taints are kept, or `NOWHERE`.
    pub const LOCAL: u32 = 1 << 30;
    pub const NOWHERE: u32 = 1 << 31;

    /// The kinds of access.
    pub const PLAIN: u32 = 0;
    pub const VOLATILE: u32 = 1;
    pub const ATOMIC: u32 = 2;

    /// The bits that tell what part an operation may have in a handshake.
    pub const RELEASES: u32 = 1;
    pub const ACQUIRES: u32 = 2;
}

pub fn definitions() -> Vec<String> {
    let define = |name: &str, value: usize| format!("#define GK_{} {value}\n", name.to_uppercase());
    let syncs = Sync::ALL.iter().map(|(sync, name)| define(&format!("SYNC_{name}"), sync.code()));
    let sizes = [
        ("HEADER_GRID", header::GRID),
        ("HEADER_BLOCK", header::BLOCK),
        ("HEADER_DYNAMIC_BYTES", header::DYNAMIC_SHARED_BYTES),
        ("MAX_THREADS", MAX_THREADS),
        ("SHARED_ALIGN", SHARED_ALIGN),
        ("WAITER_BYTES", WAITER_BYTES),
        ("SWEEP_BYTES", SWEEP_BYTES),
        ("NAMED_BARRIER_BYTES", NAMED_BARRIER_BYTES),
        ("HEAP_GRANULE", heap::GRANULE),
        ("EXCHANGE_WORDS", EXCHANGE_HEADER / 4),
        ("KIND_SHIFT", state::KIND_SHIFT),
        ("PLACE_SHIFT", state::PLACE_SHIFT),
        ("KIND_EXITED", state::KIND_EXITED),
        ("KIND_PARKED", state::KIND_PARKED),
        ("FOLD_DOWN", fold::DOWN),
        ("FOLD_RISING", fold::RISING),
        ("FOLD_FLOAT_SUM", fold::FLOAT_SUM),
        ("FOLD_FLOAT_MAX", fold::FLOAT_MAX),
        ("FOLD_FLOAT_MIN", fold::FLOAT_MIN),
        ("PROBLEM_RACE", problem::RACE),
        ("PROBLEM_UNWRITTEN", problem::UNWRITTEN),
        ("SHADOW_HEADER_BYTES", shadow::HEADER_BYTES),
        ("WATCHER_BYTES", shadow::WATCHER_BYTES),
        ("LOCAL_PLACES", shadow::LOCAL),
        ("PLAIN_ACCESS", shadow::PLAIN),
        ("VOLATILE_ACCESS", shadow::VOLATILE),
        ("ATOMIC_ACCESS", shadow::ATOMIC),
        ("RELEASES", shadow::RELEASES),
        ("ACQUIRES", shadow::ACQUIRES),
    ];
    let words = [
        ("STATUS_CLAIMED", status::CLAIMED),
        ("STATUS_TOKEN", status::TOKEN),
        ("STATUS_SITE", status::SITE),
        ("STATUS_BLOCK", status::BLOCK),
        ("STATUS_THREAD", status::THREAD),
        ("STATUS_PROBLEM", status::PROBLEM),
        ("STATUS_OBJECT", status::OBJECT),
        ("STATUS_OTHER_SITE", status::OTHER_SITE),
        ("STATUS_OTHER_THREAD", status::OTHER_THREAD),
        ("STATUS_OFFSET", status::OFFSET),
        ("STATUS_LENGTH", status::LENGTH),
        ("STATUS_WAITING", status::WAITING.start),
        ("STATUS_WAITING_LEN", status::WAITING.len()),
        ("HEAP_GRANULES", heap::GRANULES),
        ("HEAP_DATA", heap::DATA),
        ("HEAP_USED", heap::USED),
        ("HEAP_MAP", heap::MAP),
        ("HEAP_MAP_WORDS", heap::MAP_WORDS),
    ];
    syncs
        .chain(sizes.map(|(name, value)| define(name, value as usize)))
        .chain(words.map(|(name, value)| define(name, value)))
        .chain([format!("#define GK_EXITED {:#x}u\n", state::EXITED)])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::status;

    /// The header is checked in, so that `include/` can be used as it is.
    #[test]
    fn the_status_header_is_generated_from_the_convention() {
        let words = [
            ("log_used", status::LOG_USED),
            ("log_capacity", status::LOG_CAPACITY),
            ("log_lost", status::LOG_LOST),
            ("log_start", status::LOG),
        ];
        let lines = words.map(|(name, index)| format!("constexpr unsigned {name} = {index};\n"));
        let text = format!(
            "// Generated by `UPDATE_EXPECT=1 cargo test -p gpukernel-compiler --lib`.\n\
             #pragma once\n\nnamespace __gk_printf {{\n{}}}\n",
            lines.concat()
        );
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/gpukernel/status.h");
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), text);
    }
}
