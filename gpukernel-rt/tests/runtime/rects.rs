//! Pitched copies, against loops on the host.

use std::thread;

use gpukernel_rt::{Buffer, CopyRect, ErrorKind, NULL, SvmBuffer};

use crate::support::*;

type Place = ([usize; 3], [usize; 3]);

/// The index of each element of a box, in order.
fn indices([width, height, depth]: [usize; 3], (at, shape): Place) -> Vec<usize> {
    let mut all = Vec::new();
    for z in at[2]..at[2] + depth {
        for y in at[1]..at[1] + height {
            all.extend((at[0]..at[0] + width).map(|x| (z * shape[1] + y) * shape[0] + x));
        }
    }
    all
}

#[test]
fn random_boxes_go_in_every_direction() {
    let (stream, mut random) = (stream(), fastrand::Rng::with_seed(1));
    for _ in 0..150 {
        let extent = [(); 3].map(|()| random.usize(1..4));
        let [from, to]: [Place; 2] = [(); 2].map(|()| {
            let origin = [(); 3].map(|()| random.usize(..2));
            (origin, [0, 1, 2].map(|axis| origin[axis] + extent[axis] + random.usize(..2)))
        });
        let rect = CopyRect::new(extent).source(from.0, from.1).destination(to.0, to.1);
        let (reads, writes) = (indices(extent, from), indices(extent, to));
        // Neither side has anything after the copy's last element.
        let [read, written] = [&reads, &writes].map(|it| it[it.len() - 1] + 1);
        let numbers = |len: usize| Vec::from_iter((1..=len as u8).map(|it| [it, 0, !it]));
        let after = |mut target: Vec<[u8; 3]>| {
            reads.iter().zip(&writes).for_each(|(&from, &to)| target[to] = numbers(read)[from]);
            target
        };
        let (blank, both) = (vec![[0; 3]; written], numbers(read.max(written)));
        let mut plain = Buffer::zeroed(&stream, 1 + read + written).unwrap();
        let mut shared = SvmBuffer::zeroed(&stream, 1 + read + written).unwrap();
        let apart = Buffer::from_slice(&stream, &numbers(read)).unwrap();
        for mut memory in [plain.slice_mut(1..), shared.slice_mut(1..)] {
            let (mut source, mut target) = memory.split_at_mut(read);
            source.copy_from_slice(&stream, &numbers(read)).unwrap();
            let mut host = blank.clone();
            source.copy_rect_to_slice(&stream, &mut host, rect).unwrap();
            assert_eq!(host, after(blank.clone()), "{rect:?}");
            for way in 0..3 {
                target.fill_zero(&stream).unwrap();
                match way {
                    0 => target.copy_rect_from_slice(&stream, &numbers(read), rect),
                    1 => target.copy_rect_from(&stream, &source, rect),
                    _ => target.copy_rect_from(&stream, &apart, rect),
                }
                .unwrap();
                assert_eq!(target.to_vec(&stream).unwrap(), host, "{way}: {rect:?}");
            }
            let mut own = memory.slice_mut(..both.len());
            own.copy_from_slice(&stream, &both).unwrap();
            own.copy_rect_within(&stream, rect).unwrap();
            assert_eq!(own.to_vec(&stream).unwrap(), after(both.clone()), "{rect:?}");
        }
    }
}

#[test]
fn a_rectangle_that_does_not_fit_copies_nothing() {
    let stream = stream();
    let mut buffer = Buffer::<u32>::zeroed(&stream, 12).unwrap();
    let (square, most) = (CopyRect::new([2, 2]), usize::MAX);
    let cases = [
        (square.destination([3, 0], [4, 3]), "leave the destination's shape of [4, 3]"),
        (square.source([0, 0], [1, 9]), "leave the source's shape"),
        (square.source([most, 0], [most, 2]), "leave the source's shape"),
        (square.destination([0, 2], [4, 4]), "end of the destination, which has 12"),
        (square.source([0, 0], [20, 2]), "end of the source, which has 16"),
        (square.destination([0, 1], [most, 3]), "end of the destination"),
        (CopyRect::new([most, most]), "end of the source"),
        (CopyRect::new([1, 1]).source([0, 0], [most, 1]), "pitch is too large"),
    ];
    for (rect, expected) in cases {
        assert_fails(buffer.copy_rect_from_slice(&stream, &[1; 16], rect), expected);
    }
    assert_fails(buffer.copy_rect_to_slice(&stream, &mut [0; 3], square), "which has 3");
    buffer.copy_rect_from_slice(&stream, &[], CopyRect::new([0, 5])).unwrap();
    assert_eq!(buffer.to_vec(&stream).unwrap(), [0; 12]);
}

#[test]
fn a_fault_travels_with_rows_and_ends_where_they_are_overwritten() {
    let (stream, failing) = (stream(), load(&failing_artifact(false)));
    let [mut spoiled, mut copy] = [(); 2].map(|()| Buffer::<u32>::zeroed(&stream, 4).unwrap());
    let column = CopyRect::new([1, 2]).source([0, 0], [2, 2]).destination([0, 0], [2, 2]);
    launch(&failing, &stream, one_thread(), (0, 1), NULL, &mut spoiled).unwrap();
    copy.copy_rect_from(&stream, &spoiled, column).unwrap();
    spoiled.copy_rect_from_slice(&stream, &[5; 4], column).unwrap();
    let elsewhere = |read: &(dyn Fn() -> gpukernel_rt::Result<()> + Sync)| {
        thread::scope(|scope| scope.spawn(read).join().unwrap()).map_err(|error| error.kind())
    };
    let read = || copy.copy_rect_to_slice(&stream, &mut [0; 4], column);
    assert_eq!(elsewhere(&read), Err(ErrorKind::Fault));
    assert_eq!(elsewhere(&|| spoiled.slice(2..3).to_vec(&stream).map(drop)), Ok(()));
    assert_eq!(elsewhere(&|| spoiled.slice(1..2).to_vec(&stream).map(drop)), Err(ErrorKind::Fault));
    assert_fails(stream.synchronize(), "assertion");
}
