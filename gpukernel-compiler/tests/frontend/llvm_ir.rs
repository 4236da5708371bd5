use gpukernel_abi::TypeKind;
use gpukernel_build::Selection;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;

use crate::{Package, accepted, assert_fails, declarations, read};

const TYPED: &str = r#"
target triple = "nvptx64-nvidia-cuda"
%struct.View = type { float*, i32 }
define ptx_kernel void @first({ i8, [2 x { i8 addrspace(1)*, i64 }] } %job, i1 %flag) { ret void }
define void @_Z6secondi(%struct.View* byval(%struct.View) %view, float* readonly %in) { ret void }
define void @helper() { ret void }
define ptx_kernel void @odd(i24 %x) { ret void }
!nvvm.annotations = !{!0}
!unknown = !{!1}
!0 = !{void (%struct.View*, float*)* @_Z6secondi, !"kernel", i32 1, !"maxntidx", i32 16, !"maxntidy", i32 4}
!1 = !{null, !"anything"}
"#;

#[test]
fn signatures_come_from_llvm_types() {
    let artifact = accepted(read("k.ll", TYPED, Selection::All));
    let expected = [
        "first({ i8, [2 x { ptr addrspace(1), i64 }] } job, i1 flag)",
        "second(View view, ptr in)",
    ];
    assert_eq!(declarations(&artifact), expected);
    let [first, second] = &artifact.kernels[..] else { panic!() };
    let slots: Vec<_> =
        first.layout.pointers.iter().map(|it| (it.path.as_str(), it.offset)).collect();
    assert_eq!(slots, [("job._1[0]._0", 40), ("job._1[1]._0", 56)]);
    assert_eq!(second.max_threads, Some(64));
    let input = &artifact.types[second.signature.params[1].ty];
    assert!(matches!(input.kind, TypeKind::Pointer { mutable: false, .. }));
    assert!(artifact.refused[0].reason.message.contains("`i24`"));
}

#[test]
fn bitcode_whole_and_truncated() {
    let context = Context::create();
    let text = MemoryBuffer::create_from_memory_range_copy(TYPED.as_bytes(), "k");
    let bitcode = context.create_module_from_ir(text).unwrap().write_bitcode_to_memory();
    let bitcode = bitcode.as_slice();
    assert_eq!(accepted(read("k.bc", bitcode, Selection::All)).kernels.len(), 2);
    assert_fails(&read("k.bc", &bitcode[..200], Selection::All), &["`k.bc` is not valid LLVM IR"]);
}

#[test]
fn broken_ir() {
    let fails =
        |text: &str, parts: &[&str]| assert_fails(&read("k.ll", text, Selection::All), parts);
    fails("\ndefine void @k() { oops }", &["k.ll:2", "expected instruction"]);
    fails("target triple = \"x86_64-pc-linux-gnu\"", &["x86_64-pc-linux-gnu", "NVPTX"]);
    fails("define void @k() { ret void }", &["has no kernel", "ptx_kernel"]);

    let unordered =
        "define ptx_kernel void @k() {\n%a = add i32 %b, 1\n%b = add i32 %a, 1\nret void\n}\n";
    let with_debug_info =
        "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}";
    for text in [unordered.to_owned(), unordered.to_owned() + with_debug_info] {
        fails(&text, &["not valid LLVM IR", "does not dominate"]);
    }
}

#[test]
fn a_refusal_names_every_undefined_function() {
    let source = r#"
        target triple = "nvptx64-nvidia-cuda"
        declare ptr @rt_box(i32)
        declare ptr @rt_alloc(i64)
        declare void @rt_throw(ptr)
        declare void @rt_unused()
        declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        define void @again(ptr %p) {
            call void @again(ptr %p)
            call void @rt_throw(ptr %p)
            ret void
        }
        define ptx_kernel void @boxes() {
            %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
            %first = call ptr @rt_box(i32 %thread)
            %second = call ptr @rt_box(i32 1)
            %third = call ptr @rt_alloc(i64 8)
            call void @again(ptr %third)
            ret void
        }"#;
    let package = Package::new(&[("k.ll", &source)]);
    let artifact = accepted(gpukernel_compiler::compile(&package.request("k.ll")));
    assert_eq!(
        artifact.refused[0].reason.message,
        "`rt_box`, `rt_alloc` and `rt_throw` are called but not defined, in the kernel `boxes`"
    );
}
