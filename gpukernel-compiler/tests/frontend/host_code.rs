//! An error costs only the kernels that need its code, and never changes what another one means.
//!
//! In each source, the kernels named `good*` must build, and those named `bad*` must be refused.

use gpukernel_abi::{Artifact, Severity};
use gpukernel_build::{Response, Selection};

use crate::{Package, accepted, assert_fails, read};

fn names(artifact: &Artifact) -> Vec<&str> {
    let mut names: Vec<_> = artifact.kernels.iter().map(|it| &*it.signature.name).collect();
    names.sort_unstable();
    names
}

/// A `bad` kernel's reason must be on a line that has `// bad_NAME`, where its error lies.
#[track_caller]
fn check(source: &str) -> Artifact {
    let artifact = accepted(read("k.cu", source, Selection::All));
    let words = source.split(|it: char| !it.is_alphanumeric() && it != '_');
    let is_named =
        |name: &str, word: &str| name.rsplit("::").any(|part| part.split('<').next() == Some(word));
    for word in words.filter(|it| it.starts_with("good") || it.starts_with("bad")) {
        let is_built = names(&artifact).iter().any(|name| is_named(name, word));
        let refusal = artifact.refused.iter().find(|it| is_named(&it.signature.name, word));
        match refusal.map(|it| &it.reason) {
            None => {
                assert!(is_built && word.starts_with("good"), "{word} was not refused, or is lost")
            }
            Some(reason) => {
                assert!(!is_built && word.starts_with("bad"), "{word}: {reason}");
                let line = source.lines().nth(reason.location.as_ref().unwrap().line as usize - 1);
                let comment = line.and_then(|it| it.split("// ").nth(1)).unwrap_or_default();
                assert!(comment.split(' ').any(|it| it == word), "{word}: {reason}");
            }
        }
    }
    artifact
}

fn warnings(response: &Response) -> Vec<String> {
    assert!(response.diagnostics.iter().all(|it| it.severity == Severity::Warning));
    response.diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn an_error_costs_the_kernels_that_reach_it() {
    check(include_str!("host_code/errors.cu"));
}

#[test]
fn nothing_else_is_chosen_in_place_of_what_has_an_error() {
    check(include_str!("host_code/rivals.cu"));
}

#[test]
fn launches_outlast_the_errors_around_them() {
    let artifact = check(include_str!("host_code/launches.cu"));
    let expected = [
        "good_deduced<double>",
        "good_deduced<float>",
        "good_deduced<long>",
        "good_deduced<short>",
        "good_given<char, 7>",
        "good_given<double, 2>",
        "good_given<float, 1>",
        "good_given<float, 3>",
        "good_given<int, 4>",
        "good_given<int, 5>",
        "good_given<long, 8>",
        "good_given<short, 6>",
        "partly<int>",
    ];
    assert_eq!(names(&artifact), expected);
    let refused: Vec<_> = artifact.refused.iter().map(|it| &*it.signature.name).collect();
    assert!(
        refused.contains(&"partly<float>") && refused.contains(&"partly<double>"),
        "{refused:?}"
    );
}

#[test]
fn a_missing_header_costs_what_it_could_have_changed() {
    check(include_str!("host_code/unknown_header.cu"));
    check(include_str!("host_code/known_library.cu"));
    let old_line_ends = "#include <absent.h>\r__global__ void sound() {}\r\
                         __global__ void doubted() {\r#ifdef FAST\rreturn;\r#endif\r}\r";
    assert_eq!(names(&accepted(read("k.cu", old_line_ends, Selection::All))), ["sound"]);
}

#[test]
fn a_missing_library_still_brings_the_types_that_it_includes() {
    for (header, ty) in
        [("cufftXt.h", "cufftComplex"), ("cusparse.h", "cuComplex"), ("nccl.h", "__half2")]
    {
        let source = format!("#include <{header}>\n__global__ void k({ty}* p) {{ p->x = p->y; }}");
        assert_eq!(names(&accepted(read("k.cu", &source, Selection::All))), ["k"]);
    }
}

#[test]
fn what_was_passed_over_is_a_warning() {
    let source = "#include <absent.h>\nHandle open();\n__global__ void k() {}";
    let package = Package::new(&[("src/k.cu", &source)]);
    let response = package.read("src/k.cu");
    let expected = [
        "src/k.cu:1: 'absent.h' file not found, and is taken to hold only host code",
        "src/k.cu:2: unknown type name 'Handle'; this error costs only the kernels that need that code",
    ];
    assert_eq!(warnings(&response), expected);
    // The cache watches these.
    assert!(response.absent.contains(&"/usr/include/absent.h".into()), "{:?}", response.absent);
}

#[test]
fn a_wanted_kernel_keeps_its_errors() {
    let source = "#include <absent.h>
        __device__ Real half(Real x) { return x / 2; }
        __global__ void uses(float* x) { *x = half(*x); }
        template <class T> __global__ void takes(Real* x) {}
        template <class T> __global__ void sound(T* x) { *x %= 2; }";
    let named = |name: &str| read("k.cu", source, Selection::Named(name.to_owned()));
    assert_fails(
        &named("uses"),
        &["k.cu:2: unknown type name 'Real'", "'absent.h' file not found", "k.cu:3"],
    );
    assert_fails(&named("takes<int>"), &["k.cu:4: unknown type name 'Real'"]);
    assert_fails(&named("sound<float>"), &["k.cu:5: invalid operands"]);
    assert_eq!(names(&accepted(named("sound<int>"))), ["sound<int>"]);
}

#[test]
fn a_named_instance_is_in_doubt_like_any_other() {
    let source = "template <class T> __global__ void early(T* x) {}
        #include \"config.h\"
        template <class T> __global__ void late(T* x) {}
        template <class T> __global__ void chosen(T* x) {
        #ifdef TWICE
            *x *= 2;
        #endif
        }";
    let named = |name: &str| read("k.cu", source, Selection::Named(name.to_owned()));
    assert_fails(&named("early<int>"), &["'config.h' file not found, and may specialise"]);
    assert_fails(&named("chosen<int>"), &["may define `TWICE`", "k.cu:5", "an empty file"]);
    assert_eq!(names(&accepted(named("late<int>"))), ["late<int>"]);
}

#[test]
fn some_errors_speak_for_the_whole_file() {
    let fails = |first: &str, message: &str| {
        let source = format!("{first}\n__global__ void k() {{}}");
        assert_fails(&read("k.cu", source, Selection::All), &[message]);
    };
    fails("#error needs sm_90", "needs sm_90");
    fails("static_assert(sizeof(int) == 8, \"wide\");", "wide");
    fails("#include \"helpers.cuh\"", "by its name it holds device code");
    fails("void host() {", "expected '}'");
}

#[test]
fn places_are_the_users_own_after_a_repair() {
    let header = b"// caf\xe9\r\n#define TWICE(x) \\\r\n  ((x) + (x))\r\nHandle handle;\r\n";
    let source = "\u{feff}#include \"a.h\"\r\n\
                  const char* text = R\"(\r\n# 9\r\n)\";\r\n\
                  __global__   void k(int*   x) { *x = TWICE(\r\n    *x) /* \u{e9} */ +  absent; }\r\n";
    let response = Package::new(&[("k.cu", &source), ("a.h", header)]).read("k.cu");
    let places = response.diagnostics.iter().map(|it| {
        let place = it.location.as_ref().unwrap();
        (it.severity, place.file.as_str(), place.line, place.column)
    });
    let expected = [(Severity::Warning, "a.h", 4, 1), (Severity::Error, "k.cu", 6, 21)];
    assert_eq!(places.collect::<Vec<_>>(), expected);
}
