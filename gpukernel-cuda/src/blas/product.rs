//! The product of two batches of matrices, which GEMM, GEMV, GER and cuBLASLt all come down to.

use super::elements::{Step, add_up};
use super::kernels::{Source, grid};
use super::lists;
use super::operands::{Matrix, Output, Scalar};
use super::plan::{KERNELS, Plan, Problem, panel_bytes};
use super::scratch::Scratch;
use crate::model::{Result, Stream};

/// The most columns that the kernels for few of them are meant for.
const FEW: i32 = 8;

/// The output's sums are those of A times the transpose of B. No size is negative.
#[derive(Clone, Copy)]
pub(super) struct Product {
    /// It has m rows and k columns.
    pub a: Matrix,
    /// It has n rows and k columns.
    pub b: Matrix,
    pub k: i32,
    pub batches: i32,
    pub output: Output,
}

/// `Product` in `kernels/blas/operands.cuh`.
#[repr(C)]
struct Factors {
    a: Matrix,
    b: Matrix,
    k: i32,
    part_k: u32,
    parts: u32,
}

impl Product {
    pub fn run(self, stream: &Stream) -> Result<()> {
        self.run_as(stream, None)
    }

    /// A plan must be one that can do [`problem`](Self::problem).
    pub fn run_as(mut self, stream: &Stream, plan: Option<Plan>) -> Result<()> {
        let Output { m, n, d, alpha, .. } = self.output;
        if [m, n, self.batches].contains(&0) {
            return Ok(());
        }
        self.output = self.output.checked(self.batches)?;
        if self.k == 0 || alpha.is_zero() {
            // The factors are not read, and may be null.
            self.a = Matrix { is_listed: d.is_listed, ..Matrix::new(d.address, self.a.ty, 0, 0) };
            (self.b, self.k, self.output.alpha) = (self.a, 0, Scalar::ZERO);
        }
        self.a.check("A", [m, self.k, self.batches])?;
        self.b.check("B", [n, self.k, self.batches])?;
        if d.is_listed && lists::are_read_by_host(stream)? {
            return self.run_each(stream);
        }
        let problem = self.problem();
        let plan = plan.unwrap_or_else(|| Plan::best(stream.device(), &problem));
        let product = self.oriented();
        let parts = plan.split(problem.k).1;
        // Sums of integers become floats as parts do.
        if parts == 1 && d.ty.sum() == problem.ty.sum() {
            return product.launch(stream, plan, &problem);
        } else if d.is_listed {
            return self.run_each(stream);
        }
        let (output, shape) = (product.output, [product.output.m, product.output.n]);
        let count = i64::from(self.batches) * i64::from(parts);
        let (_scratch, sums) = Scratch::matrices(stream, problem.ty.sum(), shape, count)?;
        Self { output: Output::store(sums, shape), ..product }.launch(stream, plan, &problem)?;
        add_up(stream, sums, parts as i32, Step::Nothing, output, self.batches)
    }

    fn run_each(self, stream: &Stream) -> Result<()> {
        let [a, b, d] =
            [self.a, self.b, self.output.d].map(|it| lists::read(stream, it, self.batches));
        a?.into_iter().zip(b?).zip(d?).try_for_each(|((a, b), d)| {
            Self { a, b, batches: 1, output: Output { c: d, d, ..self.output }, ..self }.run(stream)
        })
    }

    /// Kernels want a short side to be the columns, and otherwise an output that is stored by columns.
    fn oriented(self) -> Self {
        let Output { m, n, d, .. } = self.output;
        match if m.min(n) <= FEW { m < n } else { d.row_stride != 1 } {
            true => Self { a: self.b, b: self.a, output: self.output.transposed(), ..self },
            false => self,
        }
    }

    pub fn problem(self) -> Problem {
        let Self { a, k, batches, output, .. } = self.oriented();
        let [m, n, k, batches] = [output.m, output.n, k, batches].map(|size| size as u32);
        Problem {
            ty: a.ty,
            m,
            n,
            k,
            batches,
            a_lies_along_k: lies_along_k(&a, output.m),
            is_listed: a.is_listed,
        }
    }

    fn launch(self, stream: &Stream, plan: Plan, problem: &Problem) -> Result<()> {
        let Self { a, b, k, mut output, .. } = self;
        let (kernel, units) = (&KERNELS[plan.kernel], stream.device().inner.limits().compute_units);
        let (part_k, parts) = plan.split(problem.k);
        let (factors, tile) = (Factors { a, b, k, part_k, parts }, plan.tile(units, problem));
        output.d.has_runs = output.d.lies_in_runs(4);
        let mut config = grid(plan.blocks(units, problem), kernel.threads)?;
        let run = kernel.run_length(a.ty);
        let walk = |factor: &Matrix, rows| {
            // The skinny kernels go one way, however a factor lies.
            let is_along_k = match kernel.name {
                "dots" => true,
                "axpys" => false,
                _ => lies_along_k(factor, rows),
            };
            let (lines, len) = if is_along_k { (factor.transposed(), k) } else { (*factor, rows) };
            i32::from(is_along_k)
                | i32::from(lines.lies_in_runs(run) && (len as usize).is_multiple_of(run)) << 1
        };
        let (a_walk, b_walk, name) =
            (walk(&a, output.m), walk(&b, output.n), (kernel.name, Some(a.ty)));
        match kernel.source {
            Source::Panels => {
                config.shared_bytes = panel_bytes(tile, a.ty);
                Source::Panels.launch(
                    stream,
                    name,
                    config,
                    &[&factors, &output, &tile[0], &tile[1]],
                )
            }
            Source::Skinny => Source::Skinny.launch(
                stream,
                name,
                config,
                &[&factors, &output, &a_walk, &b_walk, &tile[1]],
            ),
            source => source.launch(stream, name, config, &[&factors, &output, &a_walk, &b_walk]),
        }
    }
}

fn lies_along_k(factor: &Matrix, rows: i32) -> bool {
    rows == 1 || (factor.column_stride != 0 && factor.column_stride.abs() < factor.row_stride.abs())
}
