//! Damaged artifacts, and variables.

use gpukernel_abi::{Artifact, Compressed, DriverArg, Relocation, TypeKind, Variable};
use gpukernel_rt::{Arg, DevicePtr, Module, NULL};

use crate::support::*;

/// `unsigned table[2048] = {1, 2}; unsigned *cursor = table + 1, *start = table;`
fn with_variables(mut artifact: Artifact) -> Artifact {
    let variable = |name: &str, ty, initial: &[u8], relocations: &[Relocation]| Variable {
        symbol: name.into(),
        declared: Some((name.into(), ty)),
        size: artifact.types[ty].size,
        initial: Compressed::new(initial),
        relocations: relocations.into(),
        constant: false,
        managed: false,
    };
    let into_table = [Relocation { offset: 0, target: 0 }];
    artifact.variables = vec![
        variable("table", TABLE, &[1, 0, 0, 0, 2], &[]),
        variable("cursor", OUTPUT, &[4], &into_table),
        variable("start", OUTPUT, &[], &into_table),
    ];
    artifact
}

#[test]
fn variables_are_initialised_typed_and_private_to_a_module() {
    let (stream, bytes) = (stream(), with_variables(add_artifact()).to_bytes());
    let [module, other] = [(); 2].map(|()| Module::from_bytes(&bytes).unwrap());
    let table = module.variable::<u32>("table").unwrap();
    table.write_slice(&stream, &[9]).unwrap();
    assert_eq!(table.to_vec(&stream).unwrap()[..3], [9, 2, 0]);
    let whole = other.variable::<[u32; 2048]>("table").unwrap();
    assert_eq!(whole.read(&stream).unwrap()[..3], [1, 2, 0]);

    let [cursor, start] = ["cursor", "start"]
        .map(|name| module.variable::<DevicePtr<u32>>(name).unwrap().read(&stream).unwrap());
    assert!(!start.is_null());
    assert_eq!(cursor, start.add(1));

    assert_fails(table.write_slice(&stream, &[0; 2049]), "2049 elements into 2048");
    assert_fails(table.read(&stream), "2048 elements into 1");
    assert_fails(module.variable::<i32>("table"), "cannot be used as `i32`");
    assert_fails(module.variable::<u32>("tables"), "it has table");
}

#[test]
fn damage_is_named() {
    let bytes = add_artifact().to_bytes();
    for len in 0..bytes.len() {
        assert_fails(Module::from_bytes(&bytes[..len]), "artifact");
    }
    let mut newer = bytes.clone();
    newer[8] += 1;
    assert_fails(Module::from_bytes(&newer), "format version 3");

    type Damage = fn(&mut Artifact);
    let cases: [(Damage, &str); 6] = [
        (
            |it| it.types.0[4].kind = TypeKind::Array { element: TABLE, len: 1 },
            "does not come before it",
        ),
        (|it| it.types.0[6].size = 27, "field past its end"),
        (|it| it.kernels[0].layout.params[3] = 52, "parameter outside"),
        (|it| it.kernels[0].layout.pointers.reverse(), "out of order"),
        (|it| it.kernels[0].programs[0].args.push(DriverArg::Pointer(2)), "does not exist"),
        (|it| it.variables[1].relocations[0].offset = 1, "pointer past its end"),
    ];
    for (damage, expected) in cases {
        let mut artifact = with_variables(add_artifact());
        damage(&mut artifact);
        assert_fails(Module::from_bytes(&artifact.to_bytes()), expected);
    }
}

/// The checksum is made again after each change, so that it is the validation that has to hold.
#[test]
fn no_changed_artifact_causes_a_panic() {
    const HASH: std::ops::Range<usize> = 12..44;
    let mut artifact = with_variables(job_artifact());
    // With no program to build, a launch ends after its arguments have been checked and packed.
    artifact.kernels[0].programs.truncate(1);
    artifact.kernels[0].programs[0].source = gpukernel_abi::Text::default();
    artifact.kernels[0].programs[0].target = gpukernel_abi::Target::SubGroup;
    let (original, stream) = (artifact.to_bytes(), stream());
    let mut random = fastrand::Rng::with_seed(1);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let mut bytes = original.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(HASH.end..bytes.len());
            match random.u8(..4) {
                0 => bytes[at] = random.u8(..),
                1 => bytes[at] = random.u8(..12),
                2 => bytes[at] ^= 1 << random.u8(..8),
                _ => drop(bytes.splice(at..at, vec![0xff; random.usize(1..10)])),
            }
        }
        let hash = blake3::hash(&bytes[HASH.end..]);
        bytes[HASH].copy_from_slice(hash.as_bytes());
        let Ok(module) = Module::from_bytes(&bytes) else {
            refused += 1;
            continue;
        };
        accepted += 1;
        let _ = module.variable::<u32>("table");
        for kernel in module.kernels() {
            let kernel = kernel.specialize(&["negate"]).unwrap_or(kernel);
            let inputs = Arg::fields([NULL.into(), NULL.into()]);
            let args = [Arg::fields([inputs, NULL.into(), 0.into()]), false.into()];
            // SAFETY: an empty source has no kernel to run.
            let launched = unsafe { kernel.launch(&stream, one_thread(), &args) };
            assert!(launched.is_err(), "{kernel}");
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} and {refused}");
}
