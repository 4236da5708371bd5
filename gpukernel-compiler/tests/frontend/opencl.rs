use gpukernel_abi::{Access, TypeKind};
use gpukernel_build::Selection;

use crate::{Package, accepted, assert_fails, declarations, read};

#[test]
fn signatures() {
    let source = "typedef struct { char c; float4 v; } Params;
        kernel __attribute__((reqd_work_group_size(8, 4, 1)))
        void k(global const uint* restrict a, constant float* b, global half* c, local int* d, Params p, uchar3 e) {}";
    let artifact = accepted(read("k.cl", source, Selection::All));
    let kernel = &artifact.kernels[0];
    let types: Vec<_> = kernel.signature.params.iter().map(|it| &artifact.types[it.ty]).collect();
    assert!(matches!(types[3].kind, TypeKind::LocalPointer { .. }));
    assert_eq!((types[4].size, types[4].align, types[5].size), (32, 16, 4));
    let access: Vec<_> = kernel.layout.pointers.iter().map(|it| it.access).collect();
    assert_eq!(access, [Access::Read, Access::Read, Access::Write]);
    assert_eq!(kernel.max_threads, Some(32));
    assert!(declarations(&artifact)[0].starts_with("k(global const uint *restrict a, constant "));
}

#[test]
fn what_cannot_be_passed_or_rewritten_is_refused_by_name() {
    let source = "kernel void picture(read_only image2d_t image) {}
        kernel void sampled(sampler_t sampler) {}
        #define DEFINE(name) kernel void name(global int* out) { local int tile[4]; *out = *tile; }
        DEFINE(generated)";
    let artifact = accepted(read("k.cl", source, Selection::All));
    let reasons: Vec<_> = artifact.refused.iter().map(|it| it.reason.to_string()).collect();
    assert_eq!(reasons.len(), 3);
    assert!(
        reasons[0].starts_with("k.cl:1: in kernel `picture`: `image2d_t image`"),
        "{reasons:?}"
    );
    assert!(reasons[1].contains("`sampler_t sampler`"));
    assert!(reasons[2].contains("`generated`") && reasons[2].contains("cannot be rewritten"));
}

#[test]
fn errors_name_the_users_line_after_includes() {
    let source = "#ifdef __AMDGCN__\n#include \"a.h\"\n#include <vendor.h>\n#endif\n\
                  #include \"b.h\" // text\nkernel void k() { oops; }";
    let package = Package::new(&[
        ("k.cl", &source),
        ("a.h", &"\n\n\n"),
        ("b.h", &"#pragma once\n#include \"b.h\"\nwrong x;"),
    ]);
    let response = package.read("k.cl");
    assert_fails(&response, &["b.h:3: unknown type name 'wrong'", "k.cl:6: use of undeclared"]);
    assert_eq!(response.inputs, ["k.cl", "a.h", "b.h"].map(|it| package.root().join(it)));
}

#[test]
fn a_header_that_only_the_driver_could_open_is_an_error() {
    let source = "#define NAME \"a.h\"\n#include NAME\nkernel void k() {}";
    let package = Package::new(&[("k.cl", &source), ("a.h", &"")]);
    assert_fails(&package.read("k.cl"), &["a.h` cannot be included at build time"]);
}
