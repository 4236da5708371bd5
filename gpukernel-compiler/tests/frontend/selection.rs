use gpukernel_build::{Response, Selection};

use crate::{accepted, assert_fails, declarations, read};

const SOURCE: &str = "\
template <class T, int N> __global__ void scale(T* x) {}
namespace ops { __global__ void add(int* x) {} __global__ void add(float* x) {} }
namespace { __global__ void hidden(int) {} }
static __global__ void local_sum() {}
template <class T> __global__ void fill(T) {}
template <class T> __global__ void fill(T, T) {}
template __global__ void fill(int);
template __global__ void fill(int, int);
template <class T> __global__ void __launch_bounds__(32) unused(T) {}
typedef unsigned char byte;
constexpr auto doubled = &scale<double, 2>; // and no line end";

fn select(selection: Selection) -> Response {
    read("k.cu", SOURCE, selection)
}

fn named(name: &str) -> Response {
    select(Selection::Named(name.to_owned()))
}

fn matching(globs: &[&str]) -> Response {
    select(Selection::Matching(globs.iter().map(|&it| it.to_owned()).collect()))
}

#[test]
fn any_spelling_names_a_kernel() {
    let cases: [(&str, &[&str]); 7] = [
        ("scale<byte,2 + 2>", &["scale<unsigned char, 4>(unsigned char *x)"]),
        ("::ops::add", &["ops::add(int *x)", "ops::add(float *x)"]),
        ("_ZN3ops3addEPf", &["ops::add(float *x)"]),
        ("hidden", &["hidden(int)"]),
        ("local_sum", &["local_sum()"]),
        ("fill<int>", &["fill<int>(int)", "fill<int>(int, int)"]),
        ("doubled", &["scale<double, 2>(double *x)"]),
    ];
    for (name, expected) in cases {
        assert_eq!(declarations(&accepted(named(name))), expected);
    }
}

#[test]
fn the_selection_changes_no_lines() {
    let (one, all) = (accepted(named("scale<int, 1>")), accepted(select(Selection::All)));
    let location = one.kernels[0].signature.location.as_ref().unwrap();
    assert_eq!(location.to_string(), "k.cu:1");
    assert_eq!(all.kernels.len(), 7);
}

#[test]
fn globs() {
    let found = declarations(&accepted(matching(&["*_sum", "hid?en"])));
    assert_eq!(found, ["hidden(int)", "local_sum()"]);
    assert_fails(&matching(&["ops::*", "mul*"]), &["no kernel in `k.cu` matches `mul*`"]);
}

#[test]
fn a_wrong_name_is_told_what_there_is() {
    assert_fails(
        &named("local_smu"),
        &["did you mean `local_sum`?", "`ops::add`", "`unused<...>`"],
    );
    assert_fails(&named("unused"), &["give `name = \"unused<...>\"`"]);
    assert_fails(&named("scale<flaot, 4>"), &["no kernel `scale<flaot, 4>`", "'flaot'"]);
    assert_fails(&named("hidden; int x"), &["is not the name of a kernel"]);
}

#[test]
fn a_file_without_kernels() {
    assert_fails(&read("k.cu", " \n", Selection::All), &["`k.cu` is empty"]);
    assert_fails(
        &read("k.cu", "int f();", Selection::All),
        &["`k.cu` has no kernel", "__global__"],
    );
}

#[test]
fn long_instances_go_by_the_users_typedefs() {
    let source = "\
        namespace library { template <class... T> struct RatherLongExpression { float* data; }; }
        template <class E> __global__ void evaluate(E expression) {}
        using library::RatherLongExpression;
        template <class T> using With = RatherLongExpression<T, RatherLongExpression<float>>;
        using Sum = With<RatherLongExpression<int>>;
        template __global__ void evaluate(Sum);";
    let artifact = accepted(read("k.cu", source, Selection::All));
    assert_eq!(declarations(&artifact), ["evaluate<Sum>(Sum expression)"]);
    assert_eq!(artifact.types[artifact.kernels[0].signature.params[0].ty].name, "Sum");
}
