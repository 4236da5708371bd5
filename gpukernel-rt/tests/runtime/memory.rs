//! Buffers, views and copies.

use gpukernel_rt::opencl3::memory::{Buffer as ClBuffer, CL_MEM_READ_WRITE};
use gpukernel_rt::opencl3::{context::Context, types::CL_BLOCKING};
use gpukernel_rt::{Buffer, DeviceCopy, Error, PinnedBuffer, SvmBuffer};

use crate::support::*;

#[test]
fn copies_reach_views_in_every_direction() {
    let stream = stream();
    let source = Buffer::from_slice(&stream, &[1u8, 2, 3, 4, 5]).unwrap();
    let mut shared = SvmBuffer::<u8>::zeroed(&stream, 3).unwrap();
    let mut target = Buffer::<u8>::zeroed(&stream, 9).unwrap();
    shared.copy_from(&stream, source.slice(2..)).unwrap();
    target.slice_mut(..2).copy_from_slice(&stream, &[8, 9]).unwrap();
    target.slice_mut(3..=5).copy_from(&stream, &shared).unwrap();
    let (front, mut back) = target.split_at_mut(6);
    back.copy_from(&stream, front.slice(1..).slice(..3)).unwrap();
    target.slice_mut(4..5).fill_zero(&stream).unwrap();
    assert_eq!(target.to_vec(&stream).unwrap(), [8, 9, 0, 3, 0, 5, 9, 0, 3]);

    let mut word = [0u32];
    let words = source.slice(..4).cast::<u32>().unwrap();
    words.copy_to_slice(&stream, &mut word).unwrap();
    assert_eq!(word, [0x0403_0201]);
    assert!(source.slice(1..).cast::<u32>().is_none());
}

#[test]
fn elements_of_any_size_are_zeroed() {
    let stream = stream();
    let buffer = Buffer::<[f32; 3]>::zeroed(&stream, 5).unwrap();
    assert_eq!(buffer.to_vec(&stream).unwrap(), [[0.0; 3]; 5]);
}

#[test]
fn elements_of_any_size_are_filled_at_any_offset() {
    fn check<T: DeviceCopy + PartialEq>(value: T, len: usize) {
        let stream = stream();
        let mut plain = Buffer::<T>::zeroed(&stream, len + 2).unwrap();
        let mut shared = SvmBuffer::<u8>::zeroed(&stream, size_of::<T>() * (len + 2) + 8).unwrap();
        let mut expected = plain.to_vec(&stream).unwrap();
        expected[1..=len].fill(value);
        for mut view in [plain.slice_mut(..), shared.slice_mut(8..).cast().unwrap()] {
            view.slice_mut(1..=len).fill(&stream, value).unwrap();
            assert!(view.to_vec(&stream).unwrap() == expected, "{len} of {}", size_of::<T>());
        }
    }
    for len in [0, 1, 7, 50_001] {
        check(7u8, len);
        check(-1.5f64, len);
        check([1u8, 2, 3], len);
        check([1.0f32, 2.0, 3.0], len);
        check([4.0f32; 3], len);
        check([1u32, 2, 3, 4], len);
        check(std::array::from_fn::<u8, 200, _>(|at| at as u8), len.min(1001));
    }
}

#[test]
fn empty_buffers_work() {
    let stream = stream();
    let from = Buffer::<u32>::from_slice(&stream, &[]).unwrap();
    let mut to = Buffer::<u32>::zeroed(&stream, 0).unwrap();
    to.copy_from(&stream, &from).unwrap();
    to.fill_zero(&stream).unwrap();
    let config = gpukernel_rt::LaunchConfig::for_num_elems(0);
    launch(&load(&add_artifact()), &stream, config, (0, 1), &from, &mut to).unwrap();
    assert_eq!(to.to_vec(&stream).unwrap(), [0u32; 0]);
    assert!(PinnedBuffer::<u32>::zeroed(&stream, 0).unwrap().is_empty());
    assert_eq!(SvmBuffer::<u32>::zeroed(&stream, 0).unwrap().to_vec(&stream).unwrap(), [0u32; 0]);
}

#[test]
fn impossible_sizes_are_errors() {
    let stream = stream();
    for len in [1 << 50, usize::MAX] {
        assert!(matches!(Buffer::<u64>::zeroed(&stream, len), Err(Error::OutOfMemory(_))));
        assert_fails(SvmBuffer::<u64>::zeroed(&stream, len), "too large");
        assert_fails(PinnedBuffer::<u64>::zeroed(&stream, len), "too large");
    }
    let mut buffer = Buffer::<u8>::zeroed(&stream, 2).unwrap();
    assert_fails(buffer.copy_from_slice(&stream, &[0; 3]), "3 elements into 2");
    assert_fails(buffer.copy_to_slice(&stream, &mut [0; 1]), "2 elements into 1");
}

#[test]
#[should_panic(expected = "1..3 is out of bounds for 2 elements")]
fn a_view_cannot_pass_the_end() {
    Buffer::<u8>::zeroed(&stream(), 2).unwrap().slice(1..3);
}

#[test]
fn pinned_memory_waits_for_its_copies() {
    let (stream, add) = (stream(), load(&add_artifact()));
    let len = 1 << 20;
    let mut pinned = PinnedBuffer::from_slice(&stream, &vec![5u32; len]).unwrap();
    let mut buffer = Buffer::zeroed(&stream, len).unwrap();
    buffer.copy_from_pinned(&stream, &pinned).unwrap();
    pinned.fill(0);
    let io = buffer.aliased();
    launch(&add, &stream, one_thread(), (len as i32, 2), io, io).unwrap();
    buffer.copy_to_pinned(&stream, &mut pinned).unwrap();
    assert!(pinned[..] == vec![7; len]);
}

#[test]
fn other_opencl_code_shares_buffers_both_ways() {
    let (stream, other) = (stream(), stream());
    let (context, queue) = (stream.device().cl_context().unwrap(), stream.cl_queue().unwrap());
    let create = |context| {
        // SAFETY: these flags take no host pointer.
        unsafe { ClBuffer::<u32>::create(context, CL_MEM_READ_WRITE, 2, std::ptr::null_mut()) }
            .unwrap()
    };
    let mut foreign = create(context);
    // SAFETY: the write fills the buffer, which is then left to the runtime.
    let adopted = unsafe {
        queue.enqueue_write_buffer(&mut foreign, CL_BLOCKING, 0, &[3, 4], &[]).unwrap();
        Buffer::from_cl_buffer(&stream, &foreign).unwrap()
    };
    drop(foreign);

    let mut ours = Buffer::<u32>::zeroed(&other, 2).unwrap();
    ours.copy_from(&other, &adopted).unwrap();
    // SAFETY: the range is the second element.
    let fill = |buffer: &mut _| unsafe { queue.enqueue_fill_buffer(buffer, &[9u32], 4, 4, &[]) };
    ours.with_cl_buffer(&stream, fill).unwrap().unwrap();
    assert_eq!(ours.to_vec(&other).unwrap(), [3, 9]);

    let elsewhere = Context::from_device(&stream.device().cl_device()).unwrap();
    // SAFETY: the buffer is refused before it is used.
    assert_fails(unsafe { Buffer::from_cl_buffer(&stream, &create(&elsewhere)) }, "context");
}
