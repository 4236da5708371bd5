use std::path::PathBuf;

use super::*;

fn parse(arguments: &str, item: &str) -> syn::Result<Declaration> {
    Declaration::parse(arguments.parse().unwrap(), item.parse().unwrap())
}

fn package(metadata: &str) -> Result<Package, PackageError> {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!("[package]\nname = 'a'\n[package.metadata.gpukernel]\n{metadata}");
    std::fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    Package::load(folder.path())
}

#[test]
fn the_attribute_overrides_the_package() {
    let package = package(
        "defines = ['N=1', 'M']\ninclude = ['base']\narch = 'sm_70'\nstd = 'c++14'\nfast_math = true",
    );
    let declaration = parse(
        r#"source = "${DIR}/a.cu", defines = ["N=2"], include = "own", arch = "sm_90""#,
        "pub fn r#type(n: i32);",
    );
    let env = |name: &str| Some(if name == "DIR" { "/x y" } else { "1" }.to_owned());
    let request = declaration.unwrap().request(&package.unwrap(), env);
    let request = request.unwrap();
    assert_eq!(request.source, Source::File("/x y/a.cu".into()));
    assert_eq!(request.selection, Selection::Named("type".into()));
    let expected = Options {
        defines: vec!["M".into(), "N=2".into()],
        include: ["own", "base"].map(PathBuf::from).into(),
        std: Some("c++14".into()),
        arch: Some("sm_90".into()),
        fast_math: true,
        checked: true,
    };
    assert_eq!(request.options, expected);
}

#[test]
fn an_unset_variable_is_named() {
    let declaration = parse(r#"source = "${OUT_DIR}/a.cu""#, "mod a {}").unwrap();
    let error = declaration.request(&package("").unwrap(), |_| None);
    assert_eq!(error.unwrap_err().name, "OUT_DIR");
}

#[test]
fn an_unknown_package_key_is_an_error() {
    let message = package("define = ['A']").unwrap_err().to_string();
    assert!(message.contains("unknown field `define`"), "{message}");
}

#[test]
fn every_mistake_is_reported() {
    let error = parse("src = \"a.cu\", std = 17", "const fn f(x: i32) -> i32;").err();
    assert_eq!(error.unwrap().into_iter().count(), 4);
}

fn names(keys: &str, item: &str) -> Vec<String> {
    let declaration = parse(&format!("code = \"\", {keys}"), item).unwrap();
    declaration.instances.into_iter().map(|instance| instance.cxx).collect()
}

#[test]
fn lists_multiply_and_tuples_do_not() {
    let keys = "instances((N, A) = [(1, f32), (0x10, i64)], T = [u8, ::half::bf16])";
    assert_eq!(
        names(keys, "fn k<'a, T, A, const N: u32>();"),
        [
            "k<unsigned char, float, 1>",
            "k<__nv_bfloat16, float, 1>",
            "k<unsigned char, long long, 16>",
            "k<__nv_bfloat16, long long, 16>",
        ]
    );
}

#[test]
fn arguments_are_spelt_as_in_cxx() {
    for (rust, cxx) in [
        ("[f32; 4]", "float4"),
        ("[half::f16; 2]", "__half2"),
        ("[u64; 2]", "ulonglong2"),
        ("ops::Pair<'_, [u8; 3], 4, true>", "Pair<uchar3, 4, true>"),
        ("DevicePtr<usize>", "unsigned long*"),
        ("[f32; 9] as \"la::Matrix<3>\"", "la::Matrix<3>"),
    ] {
        let keys = format!("name = \"ops::k\", instances(T = [{rust}])");
        assert_eq!(names(&keys, "fn k<T>();"), [format!("ops::k<{cxx}>")]);
    }
    let keys = "name = \"k<N-N, a::N, NN>\", instances(N = [-1, 18446744073709551615])";
    let large = "18446744073709551615ull";
    assert_eq!(
        names(keys, "fn k<const N: i128>();"),
        ["k<-1- -1, a::N, NN>".to_owned(), format!("k<{large}-{large}, a::N, NN>")]
    );
}
