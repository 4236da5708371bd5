//! Types and layouts. The sources assert the expected sizes too, so clang vouches for them.

use std::sync::LazyLock;

use gpukernel_abi::{Artifact, FieldKind, Kernel, Type, TypeKind};
use gpukernel_build::Selection;

use crate::{Package, accepted, read};

static TYPES: LazyLock<Artifact> =
    LazyLock::new(|| accepted(read("types.cu", include_str!("types.cu"), Selection::All)));

fn kernel(name: &str) -> &'static Kernel {
    TYPES.kernels.iter().find(|it| it.signature.name == name).unwrap()
}

fn params(name: &str) -> Vec<&'static Type> {
    kernel(name).signature.params.iter().map(|it| &TYPES.types[it.ty]).collect()
}

fn named(name: &str) -> &'static Type {
    TYPES.types.0.iter().find(|ty| ty.name == name).expect(name)
}

fn fields(name: &str) -> Vec<(&'static str, u64, FieldKind)> {
    let (TypeKind::Struct { fields } | TypeKind::Union { fields }) = &named(name).kind else {
        panic!("{name} has no fields");
    };
    fields.iter().map(|it| (it.name.as_str(), it.offset, it.kind)).collect()
}

#[test]
fn scalars() {
    let found: Vec<_> = params("scalars").iter().map(|ty| (ty.kind.clone(), ty.size)).collect();
    let int = |signed| TypeKind::Int { signed };
    let values = vec![("off".to_owned(), 0), ("on".to_owned(), 200)];
    let expected = [
        (TypeKind::Bool, 1),
        (TypeKind::Char, 1),
        (int(true), 1),
        (int(false), 2),
        (int(true), 8),
        (int(false), 16),
        (TypeKind::Float, 8),
        (TypeKind::Half, 2),
        (TypeKind::BFloat16, 2),
        (TypeKind::Enum { signed: false, values }, 1),
        (int(false), 8),
    ];
    assert_eq!(found, expected);
    assert_eq!(kernel("scalars").layout.params, [32, 33, 34, 36, 40, 48, 64, 72, 74, 76, 80]);
    assert_eq!(kernel("scalars").max_threads, Some(128));
}

#[test]
fn constness_and_spelling() {
    assert_eq!(
        kernel("pointers").signature.to_string(),
        "pointers(const size_t *__restrict__ a, float *const b, Input c, const int &d, void *, \
         const float (*rows)[4])"
    );
    let mutable = params("pointers").into_iter().map(|ty| match ty.kind {
        TypeKind::Pointer { mutable, .. } => mutable,
        _ => panic!("{ty:?}"),
    });
    assert_eq!(mutable.collect::<Vec<_>>(), [false, true, false, false, true, false]);
    assert_eq!(params("pointers")[0].name, "const unsigned long *");
}

#[test]
fn sizes_and_alignments() {
    let expected = [
        ("Wide", 64, 32),
        ("Packed", 5, 1),
        ("PackedPair", 8, 1),
        ("PackedByTwo", 10, 2),
        ("Empty", 1, 1),
        ("float4", 16, 16),
        ("float3", 12, 4),
        ("Plain", 4, 4),
        ("geo::Box<float, 3>", 24, 4),
        ("float[2][3]", 24, 4),
    ];
    for (name, size, align) in expected {
        assert_eq!((name, named(name).size, named(name).align), (name, size, align));
    }
}

#[test]
fn members() {
    let bits = |shift, width| FieldKind::Bits { shift, width };
    let member = FieldKind::Member;
    let expected = [
        ("", 0, FieldKind::Base),
        ("c", 4, member),
        ("e", 5, member),
        ("x", 6, bits(0, 3)),
        ("y", 6, bits(3, 9)),
        ("f", 16, member),
        ("", 40, member),
    ];
    assert_eq!(fields("Wide"), expected);
    assert_eq!(fields("Overlaid"), [("i", 0, member)]);
}

#[test]
fn only_pointers_refer_forwards() {
    for (index, ty) in TYPES.types.0.iter().enumerate() {
        let parts = match &ty.kind {
            TypeKind::Array { element, .. } => vec![*element],
            TypeKind::Struct { fields } | TypeKind::Union { fields } => {
                fields.iter().map(|it| it.ty).collect()
            }
            _ => Vec::new(),
        };
        assert!(parts.iter().all(|part| (part.0 as usize) < index), "{ty:?}");
    }
    assert_eq!(fields("Link").len(), 2);
    assert_eq!(named("Incomplete").kind, TypeKind::Opaque);
}

#[test]
fn pointer_slots() {
    let slots = kernel("nested").layout.pointers.iter();
    let slots: Vec<_> = slots.map(|it| (it.path.as_str(), it.offset)).collect();
    let expected = [
        ("job.data", 40),
        ("job.inputs[0].data", 56),
        ("job.inputs[1].data", 72),
        ("link.next", 88),
        ("link.rest", 96),
    ];
    assert_eq!(slots, expected);
}

#[test]
fn parameters_that_cannot_be_passed_refuse_only_their_kernel() {
    let reason = |name: &str| {
        let refusal = TYPES.refused.iter().find(|it| it.signature.name == name);
        refusal.unwrap().reason.to_string()
    };
    assert_eq!(TYPES.refused.len(), 2);
    assert!(reason("polymorphic").contains("`Holder holder` has virtual functions"));
    assert!(reason("too_large").contains("CUDA allows 32764"));
    assert_eq!(kernel("largest").layout.size, 32_800);
    assert_eq!(params("behind_pointer").len(), 1);
}

#[test]
fn packs_and_lambdas() {
    assert_eq!(
        kernel("pack<int, char>").signature.to_string(),
        "pack<int, char>(int x_0, char x_1)"
    );
    let apply = TYPES.kernels.iter().find(|it| it.signature.name.starts_with("apply<"));
    assert_eq!(apply.unwrap().layout.pointers[0].path, "f.out");
}

#[test]
fn checked_mode_adds_bounds_for_each_pointer() {
    let package = Package::new(&[("k.cu", &"__global__ void k(int* a, int* b, char c) {}")]);
    let mut request = package.request("k.cu");
    request.options.checked = true;
    let layout = &accepted(gpukernel_compiler::signatures(&request)).kernels[0].layout;
    let lengths: Vec<_> =
        layout.pointers.iter().map(|it| (it.length_offset, it.before_offset)).collect();
    assert_eq!((lengths, layout.size), (vec![(Some(56), Some(64)), (Some(72), Some(80))], 88));
}

#[test]
fn a_pointer_that_is_compared_or_converted_is_more_than_followed() {
    let source = "__global__ void k(int* a, int* b, int* c, int** d, int* e) {
        a[1] = b ? e[0] : 2; *d = c; }";
    let package = Package::new(&[("k.cu", &source)]);
    let artifact = accepted(gpukernel_compiler::compile(&package.request("k.cu")));
    let slots = artifact.kernels[0].layout.pointers.iter();
    assert!(slots.map(|slot| slot.only_followed).eq([true, false, false, true, true]));
}

#[test]
fn variables_that_the_host_may_write() {
    let source = "namespace tables { __constant__ float weights[4]; }
        static __device__ int counter;
        __device__ const int fixed = 3;
        __shared__ int tile;
        __global__ void k(const int** out) { static int calls; tile = counter + ++calls + tables::weights[1]; *out = &fixed; }";
    let package = Package::new(&[("k.cu", &source)]);
    let artifact = accepted(gpukernel_compiler::compile(&package.request("k.cu")));
    let declared = artifact.variables.iter().flat_map(|it| &it.declared);
    let mut found: Vec<_> =
        declared.map(|(name, ty)| (name.as_str(), artifact.types[*ty].name.as_str())).collect();
    found.sort_unstable();
    assert_eq!(found, [("counter", "int"), ("tables::weights", "float[4]")]);
}
