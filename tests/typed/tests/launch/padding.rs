//! The padding of arguments and of variables is zero on the device.

use gpukernel_rt::{Buffer, Result};

use crate::by_name::{all, by_name};
use crate::{run, stream};

const CLEAN: [u8; 16] = [1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0];

/// A generated struct whose padding holds 0xAA.
fn dirty() -> Box<all::Gap> {
    let mut gap = Box::<all::Gap>::default();
    // SAFETY: any bytes are a valid value.
    unsafe { std::ptr::from_mut(&mut *gap).write_bytes(0xAA, 1) };
    (gap.small, gap.large) = (1, 2);
    gap
}

#[test]
fn an_argument_that_a_kernel_copies_out() -> Result<()> {
    let stream = stream();
    let mut out = Buffer::<u8>::zeroed(&stream, 32)?;
    run!(all::copy_out, stream, 1, *dirty(), &mut out);
    by_name("copy_out", &stream, &[(*dirty()).into(), out.slice_mut(16..).into()])?;
    assert_eq!(out.to_vec(&stream)?, [CLEAN; 2].concat());
    Ok(())
}

#[test]
fn a_variable_that_is_read_as_bytes() -> Result<()> {
    let stream = stream();
    all::stored()?.write(&stream, &dirty())?;
    assert_eq!(all::module().variable::<[u8; 16]>("stored")?.read(&stream)?, CLEAN);
    Ok(())
}
