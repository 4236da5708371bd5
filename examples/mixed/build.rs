//! Builds the launcher as any crate for NVIDIA's toolkit would.

fn main() {
    println!("cargo::rerun-if-changed=kernels/bias.cu");
    cc::Build::new().cuda(true).cudart("shared").file("kernels/bias.cu").compile("bias");
    println!("cargo::rustc-link-lib=cublas");
}
