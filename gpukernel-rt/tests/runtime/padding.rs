//! No byte that the host left uninitialised can be read back.

use std::mem::MaybeUninit;

use gpukernel_rt::{Buffer, CopyRect, DeviceCopy, PinnedBuffer, SvmBuffer, View};

use crate::support::*;

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Gap {
    small: u8,
    large: u64,
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C, align(4))]
union Short {
    signed: i16,
    bytes: [u8; 2],
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Nested<T> {
    tag: u16,
    gaps: [T; 2],
    short: Short,
    last: u8,
}

/// Values whose fields are all ones, in memory that holds 0xAA elsewhere.
fn fill(values: &mut [Nested<Gap>]) {
    // SAFETY: any bytes are a valid value.
    unsafe { values.as_mut_ptr().write_bytes(0xAA, values.len()) };
    for value in values {
        (value.tag, value.short.bytes, value.last) = (u16::MAX, [0xFF; 2], 0xFF);
        for gap in &mut value.gaps {
            (gap.small, gap.large) = (0xFF, u64::MAX);
        }
    }
}

fn dirty(len: usize) -> Vec<Nested<Gap>> {
    // SAFETY: any bytes are a valid value.
    let mut values = vec![unsafe { MaybeUninit::zeroed().assume_init() }; len];
    fill(&mut values);
    values
}

#[track_caller]
fn assert_clean(view: View<'_, Nested<Gap>>) {
    let mut expected = [0u8; 48];
    for field in [0..2, 8..9, 16..24, 24..25, 32..40, 40..42, 44..45] {
        expected[field].fill(0xFF);
    }
    let values = view.cast::<[u8; 48]>().unwrap().to_vec(&stream()).unwrap();
    assert_eq!(values.into_iter().find(|bytes| *bytes != expected), None);
}

#[test]
fn padding_reaches_the_device_as_zeros() {
    let stream = stream();
    // The longer one is cleaned in two parts.
    for len in [3, 350_000] {
        assert_clean(Buffer::from_slice(&stream, &dirty(len)).unwrap().slice(..));
    }
    assert_clean(SvmBuffer::from_slice(&stream, &dirty(3)).unwrap().slice(..));

    let mut bytes = Buffer::<u8>::zeroed(&stream, 96).unwrap();
    let mut view = bytes.slice_mut(..).cast().unwrap();
    view.copy_from_slice(&stream, &dirty(2)).unwrap();
    assert_clean(view.slice(..));
}

#[test]
fn fills_and_pitched_copies_zero_it_as_well() {
    let stream = stream();
    let mut buffer = Buffer::zeroed(&stream, 2000).unwrap();
    buffer.fill(&stream, dirty(1)[0]).unwrap();
    assert_clean(buffer.slice(..));
    let rect = CopyRect::new([2, 3]).source([1, 0], [3, 3]).destination([0, 1], [4, 4]);
    buffer.copy_rect_from_slice(&stream, &dirty(9), rect).unwrap();
    assert_clean(buffer.slice(..));

    let mut gaps = Buffer::zeroed(&stream, 2).unwrap();
    gaps.fill(&stream, dirty(1)[0].gaps[0]).unwrap();
    let words = gaps.into_cast::<u64>().unwrap().to_vec(&stream).unwrap();
    assert_eq!(words, [0xFF, u64::MAX, 0xFF, u64::MAX]);
}

#[test]
fn the_padding_of_pinned_memory_does_too() {
    let stream = stream();
    let mut buffer = Buffer::zeroed(&stream, 3).unwrap();
    let mut pinned = PinnedBuffer::zeroed(&stream, 3).unwrap();
    buffer.copy_from_pinned(&stream, &pinned).unwrap();
    fill(&mut pinned);
    buffer.copy_from_pinned(&stream, &pinned).unwrap();
    assert_clean(buffer.slice(..));

    Buffer::zeroed(&stream, 3).unwrap().copy_to_pinned(&stream, &mut pinned).unwrap();
    buffer.copy_from_pinned(&stream, &pinned).unwrap();
    assert_eq!(buffer.slice(..).cast::<u8>().unwrap().to_vec(&stream).unwrap(), [0; 144]);
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
union Ragged {
    byte: u8,
    word: u64,
}

#[test]
fn a_union_that_may_leave_bytes_unset_is_not_cast() {
    let stream = stream();
    let written = Buffer::from_slice(&stream, &[[Ragged { byte: 1 }]]).unwrap();
    assert!(written.slice(..).cast::<u8>().is_none());
    let mut copy = Buffer::zeroed(&stream, 1).unwrap();
    assert!(copy.slice(..).cast::<u8>().is_some());
    copy.copy_from(&stream, &written).unwrap();
    assert!(copy.slice(..).cast::<u64>().is_none());
    // SAFETY: that field was written.
    assert_eq!(unsafe { copy.to_vec(&stream).unwrap()[0][0].byte }, 1);

    let mut words = Buffer::<u64>::zeroed(&stream, 1).unwrap();
    assert!(words.slice(..).cast::<Ragged>().is_some());
    assert!(words.slice_mut(..).cast::<Ragged>().is_none());
}

#[test]
fn each_owned_part_knows_whether_its_bytes_are_set() {
    let stream = stream();
    let mut words = Buffer::<u64>::zeroed(&stream, 5).unwrap();
    let mut ragged = words.split_off(1).unwrap().into_cast::<Ragged>().unwrap();
    let mut copied = ragged.split_off(2).unwrap();
    ragged.fill(&stream, Ragged { byte: 1 }).unwrap();
    let last = ragged.split_off(1).unwrap().into_cast::<u8>().unwrap_err();
    copied.copy_rect_from(&stream, &last, CopyRect::new([1, 1])).unwrap();
    assert!(copied.into_cast::<u64>().is_err() && ragged.into_cast::<u64>().is_err());
    assert_eq!(words.into_cast::<u32>().unwrap().to_vec(&stream).unwrap(), [0, 0]);
}
