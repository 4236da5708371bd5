//! `cargo install` installs only binaries, so a release build of the tool carries the sources of
//! the CUDA library. A debug build reads them where they lie, so that editing the library does not
//! make a new tool, which would empty the cache of kernels.

#[path = "src/toolkit/checkout.rs"]
mod checkout;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    // The loader does not search where conda or a build from source puts LLVM.
    let llvm = env::var("DEP_GPUKERNEL_COMPILER_LLVM_LIBDIR");
    if let (Ok(folder), Ok(_)) = (llvm, env::var("CARGO_CFG_UNIX")) {
        for argument in ["-Xlinker", "-rpath", "-Xlinker", &folder] {
            println!("cargo::rustc-link-arg={argument}");
        }
    }
    let sources = match checkout::root() {
        None => "Sources::Registry".to_owned(),
        Some(_) if env::var("PROFILE")? == "debug" => "Sources::Checkout".to_owned(),
        Some(root) => {
            for name in checkout::CRATES {
                println!("cargo::rerun-if-changed={}", root.join(name).display());
            }
            let files = checkout::files(root)?.into_iter();
            let files = files.map(|it| format!("({it:?}, include_bytes!({:?})),", root.join(&it)));
            format!("Sources::Embedded(&[{}])", String::from_iter(files))
        }
    };
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("sources.rs"), sources)?)
}
