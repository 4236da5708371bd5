//! Artifacts of every format open whole, and today's stores equal text once.

mod common;

use std::path::Path;
use std::sync::LazyLock;

use ciborium::Value;
use gpukernel_abi::{Artifact, FORMAT_VERSION, format_version};
use gpukernel_build::Options;
use gpukernel_rt::__private::EmbeddedModule;
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};

const FOLDER: &str = "compatibility/every-field";

fn frozen(name: &str, version: u32) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER);
    let bytes = std::fs::read(folder.join(format!("{name}-{version}.gpk"))).unwrap();
    assert_eq!(format_version(&bytes), Ok(version));
    bytes
}

#[test]
fn every_format_describes_its_source_as_the_compiler_does() {
    for (name, kind, checked) in [("everything", "cu", true), ("verbatim", "cl", false)] {
        let options = Options { checked, ..Options::default() };
        let fresh = common::compile(FOLDER, format!("{name}.{kind}"), options).unwrap();
        let describe = |artifact: &Artifact| {
            let kernels = artifact.kernels.iter().map(|kernel| {
                let is_nvidia_only = kernel.nvidia_only.is_some();
                (
                    kernel.signature.clone(),
                    kernel.layout.params.clone(),
                    kernel.max_threads,
                    is_nvidia_only,
                )
            });
            let refused = artifact.refused.iter().map(|refusal| refusal.signature.clone());
            (artifact.types.clone(), kernels.collect::<Vec<_>>(), refused.collect::<Vec<_>>())
        };
        for version in 1..=FORMAT_VERSION {
            let old = Artifact::from_bytes(&frozen(name, version)).unwrap();
            assert_eq!(describe(&old), describe(&fresh), "{name} in format {version}");
            assert!(Artifact::from_bytes(&old.to_bytes()).unwrap() == old);
        }
    }
}

/// Each module is dropped while its kernel is queued, and `compute` follows a pointer to a variable
/// that is none of its arguments.
#[test]
fn every_format_runs() {
    let stream = Device::open_default().unwrap().default_stream();
    for version in 1..=FORMAT_VERSION {
        let kernel = |file, name| Module::from_bytes(&frozen(file, version)).unwrap().kernel(name);
        let mut values = Buffer::from_slice(&stream, &[0, 1, 2]).unwrap();
        // SAFETY: one thread writes the first value, and then each of three moves one.
        unsafe {
            let args = [10.into(), Arg::from(&mut values)];
            let compute = kernel("everything", "compute").unwrap();
            compute.launch(&stream, LaunchConfig::new(1, 1), &args).unwrap();
            let args = [Arg::from(&mut values), Arg::local(12)];
            let reverse = kernel("verbatim", "reverse").unwrap();
            reverse.launch(&stream, LaunchConfig::new(1, 3), &args).unwrap();
        }
        assert_eq!(values.to_vec(&stream).unwrap(), [2, 1, 124], "format {version}");
        let refusal = kernel("everything", "refused").unwrap_err().to_string();
        assert!(refusal.contains("nowhere") && refusal.contains("everything.cu:44"), "{refusal}");
    }
}

#[test]
fn declarations_of_one_unit_share_variables_whatever_their_formats() {
    static MODULES: [LazyLock<EmbeddedModule>; 2] = [
        LazyLock::new(|| EmbeddedModule::new(frozen("everything", 1).leak(), [1; 32])),
        LazyLock::new(|| EmbeddedModule::new(frozen("everything", 2).leak(), [1; 32])),
    ];
    let stored = |version| Artifact::from_bytes(&frozen("everything", version)).unwrap().variables;
    assert_ne!(stored(1)[0].initial, stored(2)[0].initial, "the two compress `table` alike");

    let stream = Device::open_default().unwrap().default_stream();
    let [old, new] = MODULES.each_ref().map(|it| it.module().variable::<i32>("table").unwrap());
    old.write_slice(&stream, &[-1]).unwrap();
    assert_eq!(new.to_vec(&stream).unwrap()[..2], [-1, 5]);
}

/// A field that was renamed would be read as absent, and take its default in silence.
#[test]
fn format_2_loses_no_field() {
    fn assert_holds(new: &Value, old: &Value) {
        match (new, old) {
            (Value::Map(new), Value::Map(old)) => {
                for (key, old) in old {
                    let found = new.iter().find(|(name, _)| name == key);
                    assert_holds(&found.unwrap_or_else(|| panic!("{key:?} is lost")).1, old);
                }
            }
            (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
                new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old));
            }
            _ => assert_eq!(new, old),
        }
    }
    let items = |bytes: &[u8]| {
        let mut body = &bytes[44..];
        Value::Array([(); 2].map(|()| ciborium::from_reader(&mut body).unwrap()).into())
    };
    for name in ["everything", "verbatim"] {
        let old = frozen(name, 2);
        assert_holds(&items(&Artifact::from_bytes(&old).unwrap().to_bytes()), &items(&old));
    }
}

#[test]
fn equal_text_is_stored_once() {
    let folder = tempfile::tempdir().unwrap();
    let size = |kernels: usize| {
        let mut random = fastrand::Rng::with_seed(1);
        let steps = (0..2000).map(|_| format!("x = x * {}u ^ x >> 3;\n", random.u32(..)));
        let body =
            format!("unsigned x = *out;\n{}*out = x + erfinvf(x);", String::from_iter(steps));
        let source =
            (0..kernels).map(|n| format!("__global__ void k{n}(unsigned *out) {{ {body} }}\n"));
        std::fs::write(folder.path().join("k.cu"), String::from_iter(source)).unwrap();
        common::compile(folder.path(), "k.cu", Options::default()).unwrap().to_bytes().len()
    };
    let (one, four) = (size(1), size(4));
    assert!(four < one * 3 / 2, "{one} bytes for one kernel, and {four} for four that are equal");
}
