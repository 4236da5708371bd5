//! The example library, from its author's folder to a user who has only its package.

use std::os::unix::fs::symlink;
use std::{env, fs};

use crate::scratch::{Run, Scratch, manifest, repository};

#[test]
fn the_packaged_library_serves_a_user_without_tool_clang_or_llvm() {
    let (author, runtime) = (Scratch::empty(), repository().join("gpukernel-rt"));
    for file in ["Cargo.toml", "kernels/blas.cu", "src/kernels.rs", "src/lib.rs"] {
        let text = fs::read_to_string(repository().join("examples/library").join(file)).unwrap();
        author.write(file, text.replace("\"../../gpukernel-rt\"", &format!("{runtime:?}")));
    }
    author.tool("vendor").succeeds().mentions(&["9 artifacts"]);
    author.cargo("package --no-verify --exclude-lockfile --target-dir ../packaged").succeeds();

    let user = Scratch::empty();
    let package = author.path("../packaged/package/small-blas-0.1.0.crate");
    user.bare("tar", "-C .. -xmf").arg(package).succeeds();
    drop(author);
    let dependency = "small-blas.path = '../small-blas-0.1.0'\n[patch.crates-io]\n";
    let patch = format!("gpukernel-rt.path = {runtime:?}\n");
    user.write("Cargo.toml", manifest("blas_user") + dependency + &patch);
    user.write("src/main.rs", include_str!("library_user.rs.txt"));

    // Rust's own programs, and what it and the driver link with.
    fs::create_dir(user.path("../path")).unwrap();
    let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap();
    let system: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
    for program in ["cc", "as", "ar", "ld"] {
        let found = system.iter().map(|folder| folder.join(program)).find(|it| it.exists());
        symlink(found.unwrap(), user.path("../path").join(program)).unwrap();
    }
    let mut run = user.bare(env!("CARGO"), "run");
    run.env("PATH", env::join_paths([toolchain, &user.path("../path")]).unwrap());
    assert!(!user.path("../cache").exists());
    assert_eq!(run.succeeds().out, "all agree");
    assert!(!user.path("../cache/artifacts").exists());
}
