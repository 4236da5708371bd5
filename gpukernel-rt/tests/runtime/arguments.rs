//! Launches by name, and their checks.

use gpukernel_abi::{Diagnostic, Refusal};
use gpukernel_rt::{Arg, Buffer, Module, NULL, SvmBuffer};

use crate::support::*;

#[test]
fn views_null_and_aliases_arrive() {
    let (stream, add) = (stream(), load(&add_artifact()));
    let from = Buffer::from_slice(&stream, &[1u32, 2, 3]).unwrap();
    let mut to = Buffer::<u32>::zeroed(&stream, 5).unwrap();
    launch(&add, &stream, one_thread(), (2, 10), from.slice(1..), to.slice_mut(2..)).unwrap();
    launch(&add, &stream, one_thread(), (1, 7), NULL, &mut to).unwrap();
    let io = to.aliased();
    launch(&add, &stream, one_thread(), (1, 100), io.slice(3..), io.slice(4..)).unwrap();
    assert_eq!(to.to_vec(&stream).unwrap(), [7, 0, 12, 13, 113]);
}

#[test]
fn one_parameter_takes_buffers_shared_memory_and_null_in_turn() {
    let (stream, add) = (stream(), load(&add_artifact()));
    let mut plain = Buffer::<u32>::zeroed(&stream, 1).unwrap();
    let mut shared = SvmBuffer::<u32>::zeroed(&stream, 1).unwrap();
    launch(&add, &stream, one_thread(), (1, 1), NULL, &mut shared).unwrap();
    for _ in 0..2 {
        launch(&add, &stream, one_thread(), (1, 10), &shared, &mut plain).unwrap();
        launch(&add, &stream, one_thread(), (1, 100), &plain, &mut shared).unwrap();
    }
    launch(&add, &stream, one_thread(), (1, 10), &shared, &mut plain).unwrap();
    launch(&add, &stream, one_thread(), (1, 5), NULL, &mut shared).unwrap();
    assert_eq!(plain.to_vec(&stream).unwrap(), [231]);
    assert_eq!(shared.to_vec(&stream).unwrap(), [5]);
}

#[test]
fn a_struct_takes_buffers_and_stored_addresses() {
    let (stream, job) = (stream(), load(&job_artifact()));
    let a = Buffer::from_slice(&stream, &[1u32, 2]).unwrap();
    let b = SvmBuffer::from_slice(&stream, &[0u32, 10, 20]).unwrap();
    let mut out = SvmBuffer::<u32>::zeroed(&stream, 2).unwrap();
    let second = b.device_ptr().add(1);
    let inputs = Arg::fields([Arg::from(&a), Arg::from(second)]);
    let args = [Arg::fields([inputs, Arg::from(&mut out), Arg::from(2)]), Arg::from(true)];
    // SAFETY: each pointer has two elements.
    unsafe { job.launch(&stream, one_thread(), &args) }.unwrap();
    drop(b);
    // SAFETY: the dangling address is refused.
    assert_fails(unsafe { job.launch(&stream, one_thread(), &args) }, "no live SvmBuffer");
    assert_eq!(out.to_vec(&stream).unwrap(), [-11i32 as u32, -22i32 as u32]);
}

#[test]
fn a_block_past_the_parameter_limit_arrives() {
    let stream = stream();
    let params = [("table", TABLE), ("out", OUTPUT)];
    let wide = load(&artifact("wide", &params, include_str!("programs/wide.cl"), &[]));
    let mut out = Buffer::<u32>::zeroed(&stream, 3).unwrap();
    for index in 0..3 {
        let args = [Arg::from([index as u32 + 1; 2048]), Arg::from(out.slice_mut(index..))];
        // SAFETY: the kernel writes one element.
        unsafe { wide.launch(&stream, one_thread(), &args) }.unwrap();
    }
    assert_eq!(out.to_vec(&stream).unwrap(), [2048, 4096, 6144]);
}

#[test]
fn a_wrong_argument_is_named_with_its_parameter() {
    let (stream, add, job) = (stream(), load(&add_artifact()), load(&job_artifact()));
    let words = Buffer::<u32>::zeroed(&stream, 1).unwrap();
    let floats = Buffer::<f32>::zeroed(&stream, 1).unwrap();
    let replaced = |index: usize, arg| {
        let mut args = vec![Arg::from(0), Arg::from(0u32), Arg::from(NULL), Arg::from(NULL)];
        args[index] = arg;
        args
    };
    let fields = || Arg::fields([Arg::fields([NULL.into(), 1.into()]), NULL.into(), 0.into()]);
    let cases = [
        (&add, vec![Arg::from(0)], "unsigned *to)` takes 4 arguments, but got 1"),
        (&add, replaced(0, 0u32.into()), "`int n`: `n` is `u32`, but its type in C++ is `int`"),
        (&add, replaced(0, 0i64.into()), "`i64`"),
        (&add, replaced(0, 0f32.into()), "`f32`"),
        (&add, replaced(1, NULL.into()), "`unsigned amount`"),
        (&add, replaced(2, 0u64.into()), "`const unsigned *from`"),
        (&add, replaced(2, Arg::from(&floats)), "`from[_]` is `f32`"),
        (&add, replaced(2, Arg::local(4)), "is `Arg::local`"),
        (&add, replaced(3, Arg::from(&words)), "not mutable, but the kernel may write"),
        (&job, vec![[0u8; 31].into(), true.into()], "is `[u8; 31]`, but its type in C++ is `Job`"),
        (&job, vec![[0u8; 32].into(), 2u8.into()], "`bool negate`"),
        (&job, vec![fields(), true.into()], "`job.inputs[1]` is `i32`"),
    ];
    for (kernel, args, expected) in cases {
        // SAFETY: every case is refused, and would touch no element if it were not.
        assert_fails(unsafe { kernel.launch(&stream, one_thread(), &args) }, expected);
    }
}

#[test]
fn kernels_are_found_by_name_or_symbol() {
    let mut artifact = add_artifact();
    let template = artifact.kernels.remove(0);
    let names =
        [("ops::scale<float, 4>", "_Z1"), ("twice", "_Z2"), ("twice", "_Z3"), ("tex", "_Z4")];
    for (name, symbol) in names {
        let mut kernel = template.clone();
        (kernel.signature.name, kernel.signature.symbol) = (name.into(), symbol.into());
        artifact.kernels.push(kernel);
    }
    let signature = artifact.kernels.pop().unwrap().signature;
    let reason = Diagnostic::error("a texture is not supported");
    artifact.refused.push(Refusal { signature, reason });

    let module = Module::from_bytes(&artifact.to_bytes()).unwrap();
    assert_eq!(module.kernels().len(), 3);
    assert_eq!(module.kernel("ops::scale< float,4 >").unwrap().symbol(), "_Z1");
    assert_eq!(module.kernel("_Z3").unwrap().name(), "twice");
    assert_fails(module.kernel("twice"), "_Z2, _Z3");
    assert_fails(module.kernel("tex"), "a texture is not supported");
    assert_fails(module.kernel("twise"), "it has twice");
}
