//! Pooled buffers.

use std::thread;

use gpukernel_rt::{Buffer, BufferPool, Extent, NULL, Sampler, Texture};

use crate::hazards::while_held;
use crate::support::*;

#[test]
fn a_block_is_used_again_behind_the_work_that_is_queued_on_it() {
    let (held, other) = (stream(), stream());
    let pool = BufferPool::new(held.device());
    let mut results = Buffer::<u32>::zeroed(&other, 40).unwrap();
    other.synchronize().unwrap();
    while_held(&held, || {
        for step in 0..40 {
            let temporary = pool.from_slice(&other, &[step as u32]).unwrap();
            results.slice_mut(step..=step).copy_from(&held, &temporary).unwrap();
        }
    });
    assert_eq!(results.to_vec(&other).unwrap(), Vec::from_iter(0..40));
    assert_eq!((pool.reserved_bytes(), pool.used_bytes()), (4 * 512, 0));
}

#[test]
fn a_block_that_a_busy_stream_has_used_holds_up_no_other() {
    let (held, free) = (stream(), stream());
    let pool = BufferPool::new(held.device());
    while_held(&held, || {
        drop(pool.zeroed::<u32>(&held, 9).unwrap());
        assert_eq!(pool.from_slice(&free, &[7u32; 9]).unwrap().to_vec(&free).unwrap(), [7; 9]);
    });
}

#[test]
fn a_block_comes_back_clean_and_only_when_nothing_shares_it() {
    let (stream, failing) = (stream(), load(&failing_artifact(false)));
    let pool = BufferPool::new(stream.device());
    let mut front = pool.from_slice(&stream, &[7u32; 100]).unwrap();
    launch(&failing, &stream, one_thread(), (0, 1), NULL, &mut front).unwrap();
    let back = front.split_off(50).unwrap();
    let texture = Texture::new(&back, Extent::Linear, Sampler::default()).unwrap();
    drop((front, back));
    assert_eq!(pool.used_bytes(), 512);
    drop(texture);
    assert_eq!(pool.used_bytes(), 0);

    let reuse = || {
        // SAFETY: the kernel writes the one element.
        let mut next = unsafe { pool.uninit::<u32>(&stream, 1) }.unwrap();
        launch(&load(&add_artifact()), &stream, one_thread(), (1, 4), NULL, &mut next).unwrap();
        next.to_vec(&stream)
    };
    assert_eq!(thread::scope(|scope| scope.spawn(reuse).join().unwrap()).unwrap(), [4]);
    assert_fails(stream.synchronize(), "assertion");
    let survivor = pool.zeroed::<u8>(&stream, 301).unwrap();
    assert_eq!(pool.reserved_bytes(), 512);
    drop(pool);
    assert_eq!(survivor.to_vec(&stream).unwrap(), [0; 301]);
}

#[test]
fn sizes_that_never_repeat_do_not_fill_the_device() {
    let stream = stream();
    let pool = BufferPool::new(stream.device());
    for mib in 1..=64 {
        // SAFETY: nothing is read.
        drop(unsafe { pool.uninit::<u8>(&stream, mib << 20) }.unwrap());
        assert!(pool.reserved_bytes() <= (3 * mib as u64 * 9 / 8 + 65) << 20, "{pool:?}");
    }
    assert_fails(pool.zeroed::<u64>(&stream, usize::MAX), "too large");
    let empty = pool.zeroed::<u8>(&stream, 0).unwrap();
    pool.trim();
    assert_eq!((empty.len(), pool.reserved_bytes()), (0, 512));
}
