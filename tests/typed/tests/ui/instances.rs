use gpukernel_rt::kernel;

#[kernel(source = "a.cu")]
fn no_table<T, const N: usize>(x: &[T]);

#[kernel(source = "a.cu", instances(T = [f32]))]
fn not_generic();

#[kernel(source = "a.cu", instances(T = [f32]))]
mod not_a_fn {}

#[kernel(source = "a.cu", instances = [f32])]
fn no_parentheses<T>();

#[kernel(source = "a.cu", instances(T = f32))]
fn no_brackets<T>();

#[kernel(source = "a.cu", instances(T = [f32], U = [f32], T = [i32]))]
fn wrong_lists<T, const N: usize>();

#[kernel(source = "a.cu", instances(T = []))]
fn empty<T>();

#[kernel(source = "a.cu", instances(N = [16, 0x10]))]
fn twice<const N: usize>();

#[kernel(source = "a.cu", instances((M, N) = [(1, 2), (3)]))]
fn uneven<const M: usize, const N: usize>();

#[kernel(source = "a.cu", instances(N = [2 * 4]))]
fn expression<const N: usize>();

#[kernel(source = "a.cu", instances(T = [4, [f32; 9]], N = [TILE]))]
fn wrong_values<T, const N: usize>();

#[kernel(source = "a.cu", name = "k<T, 4>", instances(T = [f32], N = [1, 4]))]
fn idle<T, const N: usize>(x: &[T]);

#[kernel(source = "a.cu", instances(
    A = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    B = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    C = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
))]
fn too_many<const A: u8, const B: u8, const C: u8>();

#[kernel(source = "a.cu", instances(F = [add::Op, mul::Op]))]
fn alike<F>();

// Neither this bound nor this use is a further error.
fn uses<T>() -> gpukernel_rt::Module
where
    empty<T>: gpukernel_rt::Instance,
{
    empty::<f32>::module()
}

fn main() {}
