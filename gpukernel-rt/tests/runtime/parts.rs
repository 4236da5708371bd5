//! Owned parts and casts of buffers.

use std::thread;

use gpukernel_rt::{Buffer, BufferPool, NULL, SvmBuffer};

use crate::hazards::while_held;
use crate::support::*;

#[test]
fn parts_go_to_threads_and_outlive_each_other() {
    let (stream, add) = (stream(), load(&add_artifact()));
    let mut first = Buffer::from_slice(&stream, &[1u32, 2, 3, 4, 5, 6]).unwrap();
    let mut second = first.split_off(1).unwrap();
    let third = second.split_off(2).unwrap().into_slice(1..).unwrap();
    let threads = [first, second, third].map(|mut part| {
        let add = add.clone();
        thread::spawn(move || {
            let (stream, io) = (crate::support::stream(), part.aliased());
            launch(&add, &stream, one_thread(), (io.len() as i32, 10), io, io).unwrap();
            part
        })
    });
    let values = threads.map(|thread| thread.join().unwrap().to_vec(&stream).unwrap());
    assert_eq!(values, [vec![11], vec![12, 13], vec![15, 16]]);
}

#[test]
fn a_part_does_not_wait_for_the_stream_of_another() {
    let (held, free) = (stream(), stream());
    let mut front = Buffer::<u32>::zeroed(&free, 64).unwrap();
    let mut back = front.split_off(32).unwrap();
    free.synchronize().unwrap();
    while_held(&held, || {
        front.fill(&held, 1).unwrap();
        back.fill(&free, 2).unwrap();
        assert_eq!(back.to_vec(&free).unwrap(), [2; 32]);
    });
    assert_eq!(front.to_vec(&free).unwrap(), [1; 32]);
}

#[test]
fn a_refusal_loses_nothing() {
    let stream = stream();
    let mut bytes = Buffer::from_slice(&stream, &[1u8, 2, 3, 4, 5, 6, 7, 8, 9]).unwrap();
    assert_fails(bytes.split_off(10), "cannot split 9 elements at 10");
    assert!(bytes.split_off(9).unwrap().is_empty());
    let bytes = bytes.into_slice(..10).unwrap_err().into_cast::<u32>().unwrap_err();
    let unaligned = bytes.into_cast::<()>().unwrap_err().into_slice(1..).unwrap();
    let word = unaligned.into_cast::<u32>().unwrap_err().into_slice(3..7).unwrap();
    let mut word = word.into_cast::<u32>().unwrap();
    assert_eq!(word.to_vec(&stream).unwrap(), [0x0807_0605]);
    launch(&load(&add_artifact()), &stream, one_thread(), (1, 3), NULL, &mut word).unwrap();
    assert_eq!(word.into_cast::<u16>().unwrap().to_vec(&stream).unwrap(), [3, 0]);
}

#[test]
fn a_part_of_shared_memory_has_its_own_address() {
    let stream = stream();
    let mut front = SvmBuffer::from_slice(&stream, &[1u32, 2, 3]).unwrap();
    let (start, back) = (front.device_ptr(), front.split_off(2).unwrap());
    drop(front);
    assert_eq!(back.device_ptr(), start.add(2));
    assert_eq!(back.into_cast::<u16>().unwrap().to_vec(&stream).unwrap(), [3, 0]);
}

#[test]
fn other_opencl_code_gets_only_the_part() {
    use gpukernel_rt::opencl3::memory::ClMem;
    let stream = stream();
    let queue = stream.cl_queue().unwrap();
    let mut front = BufferPool::new(stream.device()).zeroed::<u32>(&stream, 1027).unwrap();
    let mut back = front.split_off(1024).unwrap();
    assert_eq!(back.with_cl_buffer(&stream, |it| it.size().unwrap()).unwrap(), 12);
    // SAFETY: the range is the second element.
    let fill = |buffer: &mut _| unsafe { queue.enqueue_fill_buffer(buffer, &[9u32], 4, 4, &[]) };
    back.with_cl_buffer(&stream, fill).unwrap().unwrap();
    assert_eq!(back.to_vec(&stream).unwrap(), [0, 9, 0]);
    assert_eq!(front.to_vec(&stream).unwrap(), [0; 1024]);
    assert_fails(back.split_off(1).unwrap().with_cl_buffer(&stream, |_| ()), "byte 4100");
}
