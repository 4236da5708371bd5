//! The device's heap. A process has one, so one test goes through all of its life.

use gpukernel_rt::{Arg, Buffer, Device, Error, FaultKind, LaunchConfig, Module, Stream};

use crate::{compile, launch, with_module};

const BYTES: u64 = 1 << 20;

fn threads(count: usize) -> LaunchConfig {
    LaunchConfig::new(count.div_ceil(64) as u32, count.min(64) as u32)
}

/// The address of a block of each size, or 0.
fn take(module: &Module, stream: &Stream, words: &[u32]) -> Vec<u64> {
    let sizes = Buffer::from_slice(stream, words).unwrap();
    let mut blocks = Buffer::<u64>::zeroed(stream, words.len()).unwrap();
    launch(
        module,
        "take",
        stream,
        threads(words.len()),
        &[Arg::from(&mut blocks), Arg::from(&sizes)],
    );
    blocks.to_vec(stream).unwrap()
}

fn audit(module: &Module, stream: &Stream, blocks: &[u64], words: &[u32]) {
    let (given, sizes) =
        (Buffer::from_slice(stream, blocks).unwrap(), Buffer::from_slice(stream, words).unwrap());
    let mut spoiled = Buffer::<u32>::zeroed(stream, words.len()).unwrap();
    let args = [Arg::from(&given), Arg::from(&sizes), Arg::from(&mut spoiled)];
    launch(module, "audit", stream, threads(words.len()), &args);
    assert_eq!(spoiled.to_vec(stream).unwrap(), vec![0; words.len()]);
}

fn give_back(module: &Module, stream: &Stream, blocks: &[u64]) -> Result<(), Error> {
    let given = Buffer::from_slice(stream, blocks).unwrap();
    launch(module, "give_back", stream, threads(blocks.len()), &[Arg::from(&given)]);
    stream.synchronize()
}

fn fills_up_and_is_used_again(module: &Module, other: &Module, stream: &Stream) {
    let words = [256; 2048];
    let blocks = take(module, stream, &words);
    assert_eq!(blocks.iter().filter(|&&block| block != 0).count() as u64, BYTES / 1024);
    audit(other, stream, &blocks, &words);

    // Every other block, by address, leaves holes that only small blocks fit.
    let first = *blocks.iter().filter(|&&block| block != 0).min().unwrap();
    let half = |odd: u64| -> Vec<_> {
        let is_in = |block: u64| block != 0 && (block - first) / 1024 % 2 == odd;
        blocks.iter().map(|&block| if is_in(block) { block } else { 0 }).collect()
    };
    give_back(other, stream, &half(0)).unwrap();
    assert_eq!(take(module, stream, &[257]), [0]);
    let small: Vec<_> = (0..2048).map(|index| 1 + index % 61).collect();
    let between = take(module, stream, &small);
    assert!(between.iter().all(|&block| block != 0 && block % 16 == 0));
    audit(module, stream, &between, &small);
    audit(module, stream, &half(1), &words);

    give_back(module, stream, &between).unwrap();
    give_back(module, stream, &half(1)).unwrap();
    launch(module, "churn", stream, threads(1024), &[Arg::from(20u32)]);
    assert_eq!(take(module, stream, &[BYTES as u32 / 4 + 1]), [0]);
    assert_eq!(take(module, stream, &[BYTES as u32 / 4]), [first]);
    give_back(module, stream, &[first]).unwrap();
}

fn a_wrong_free_is_a_fault(module: &Module, stream: &Stream) {
    let block = take(module, stream, &[100])[0];
    let line = include_str!("heap.cu").lines().position(|text| text.ends_with("// frees"));
    for (address, is_right) in [(block + 16, false), (8, false), (block, true), (block, false)] {
        match give_back(module, stream, &[address]) {
            Ok(()) => assert!(is_right),
            Err(Error::Fault(fault)) => {
                assert!(!is_right && fault.kind() == FaultKind::BadFree, "{fault}");
                assert_eq!(fault.line(), line.map(|index| index as u32 + 1));
            }
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn the_heap_has_the_size_that_was_set_and_all_modules_share_it() {
    let device = Device::open_default().unwrap();
    assert_eq!(device.heap_size(), 8 << 20);
    assert!(matches!(device.set_heap_size(usize::MAX), Err(Error::OutOfMemory(_))));
    device.set_heap_size(BYTES as usize).unwrap();
    let artifact = compile("heap.cu");
    let other = Module::from_bytes(&artifact).unwrap();
    with_module(&artifact, |module, stream| {
        fills_up_and_is_used_again(module, &other, stream);
        a_wrong_free_is_a_fault(module, stream);
    });
    let refusal = device.set_heap_size(2 << 20).unwrap_err().to_string();
    assert!(refusal.contains("before the first launch"), "{refusal}");
    assert_eq!(device.heap_size() as u64, BYTES);
}
