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
    let error = parse("src = \"a.cu\", std = 17", "fn f<T>(x: T) -> i32;").err();
    assert_eq!(error.unwrap().into_iter().count(), 4);
}
