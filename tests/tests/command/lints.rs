//! `clippy` and `doc`, and what they make of generated code.

use crate::scratch::{Run, Scratch, manifest, target_folder};

#[test]
fn a_strict_library_passes_clippy_and_rustdoc() {
    let user = Scratch::empty();
    user.write("Cargo.toml", manifest("strict"));
    user.write("src/lib.rs", include_str!("strict_library.rs.txt"));
    user.write("kernels/strict.cu", include_str!("strict.cu"));
    let clippy = || user.tool("clippy --no-deps -- -D warnings -D clippy::pedantic");
    clippy().succeeds();

    let browser = user.script("../browser", "echo opened \"$1\"");
    let mut doc = user.tool("doc --no-deps --open");
    let said = doc.env("RUSTDOCFLAGS", "-Dwarnings").env("BROWSER", browser).succeeds();
    said.mentions(&["opened", "strict/index.html"]);
    assert!(target_folder().join("doc/strict/all/struct.Padded.html").exists());

    user.append("src/lib.rs", "/// Pedantic.\n#[must_use] pub fn narrow(x: u64) -> u8 { x as u8 }");
    clippy().fails().mentions(&["cast_possible_truncation"]);
}
