//! A matmul. The kernels add a bias and apply an activation; the epilogues for training take more launches.

use gpukernel_rt::half::{bf16, f16};

use super::attributes::{DESCRIPTIONS, Values, description as d};
use super::layouts::{Operand, is_on_device};
use crate::blas::elements::{Step, combine};
use crate::blas::operands::{Activation, Address, Matrix, Operation, Output, Scalar};
use crate::blas::plan::{Plan, Problem};
use crate::blas::product::Product;
use crate::blas::scratch::Scratch;
use crate::blas::status::require;
use crate::blas::types::{Type, scale_of};
use crate::model::{Fill, Result, Stream, Work, not_supported};

/// What follows the product, beyond its bias and its activation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extra {
    Nothing,
    /// The activation's input goes to the auxiliary matrix.
    KeepsInput,
    /// The result is multiplied by GELU's slope at the auxiliary matrix. The bias may get its rows' sums.
    GeluSlope {
        sums_rows: bool,
    },
    /// The bias gets the sums of that factor along k.
    SumsA,
    SumsB,
}

pub(super) struct Matmul {
    values: Values,
    scale: Type,
    /// Its alpha is 1 and its beta 0.
    product: Product,
    extra: Extra,
}

impl Matmul {
    /// Checks all but the addresses, which are those of A, B, C and D.
    pub fn new(description: usize, layouts: [usize; 4], addresses: [Address; 4]) -> Result<Self> {
        let values = DESCRIPTIONS.values(description)?;
        let operand = |at: usize, operation| Operand::new(layouts[at], addresses[at], operation);
        let (a, b) = (operand(0, values[d::TRANSA])?, operand(1, values[d::TRANSB])?);
        let (c, out) = (operand(2, values[d::TRANSC])?, operand(3, 0)?);
        let ([m, n], k, batches) = (out.shape, a.shape[1], out.batches);
        let (a, b) =
            (a.fitting("A", [m, k], batches)?, b.fitting("B", [k, n], batches)?.transposed());
        let (c, ty) = (c.fitting("C", [m, n], batches)?, out.matrix.ty);
        require(a.ty == b.ty, "A and B have different types")?;
        let scale = scale_of(values[d::COMPUTE_TYPE] as i32, [a.ty, b.ty, ty])?;
        if c.ty != ty || values[d::SCALE_TYPE] != scale as i64 {
            return Err(not_supported("that type of C or of the scale"));
        } else if values[d::FILL_MODE] != 2 || d::FP8_POINTERS.iter().any(|&it| values[it] != 0) {
            return Err(not_supported("a fill mode, or a scale or a maximum of a whole matrix,"));
        }
        is_on_device(values[d::POINTER_MODE])?;

        let (adds_bias, activation, extra) = epilogue(values[d::EPILOGUE])?;
        if values[d::EPILOGUE] != 1 && (ty.is_complex() || a.ty == Type::I8) {
            return Err(not_supported("an epilogue on complex numbers or integers"));
        }
        let output = Output { c, activation, ..Output::store(out.matrix, [m, n]) };
        let mut matmul =
            Self { values, scale, product: Product { a, b, k, batches, output }, extra };
        if adds_bias {
            matmul.product.output.bias = matmul.bias()?;
        }
        Ok(matmul)
    }

    pub fn problem(&self) -> Problem {
        self.product.problem()
    }

    /// That of the bias or of the auxiliary matrix, which is D's unless it is set.
    fn type_of(&self, attribute: usize) -> Result<Type> {
        let own = self.product.output.d.ty;
        let ty = if self.values[attribute] == -1 {
            own
        } else {
            Type::of(self.values[attribute] as i32)?
        };
        if ty.sum() == own.sum() {
            Ok(ty)
        } else {
            Err(not_supported("a bias or an auxiliary matrix of that type"))
        }
    }

    fn bias(&self) -> Result<Matrix> {
        let bias =
            Matrix::new(self.values[d::BIAS_POINTER] as Address, self.type_of(d::BIAS_TYPE)?, 1, 0);
        Ok(bias.every(self.values[d::BIAS_BATCH_STRIDE]))
    }

    fn auxiliary(&self) -> Result<Matrix> {
        let (Output { m, n, .. }, ty) = (self.product.output, self.type_of(d::AUX_TYPE)?);
        let ld = self.values[d::AUX_LD].try_into().unwrap_or(0);
        let matrix = Matrix::stored(
            self.values[d::AUX_POINTER] as Address,
            ty,
            ld,
            Operation::NONE,
            [m, n],
        )?;
        let matrix = matrix.every(self.values[d::AUX_BATCH_STRIDE]);
        matrix.check("the auxiliary matrix", [m, n, self.product.batches]).map(|()| matrix)
    }

    pub fn run(
        &self,
        stream: &Stream,
        [alpha, beta]: [Address; 2],
        plan: Option<Plan>,
    ) -> Result<()> {
        let (mut product, on_device) = (self.product, is_on_device(self.values[d::POINTER_MODE])?);
        product.output.alpha = Scalar::at(alpha, self.scale, on_device)?;
        product.output.beta = Scalar::at(beta, self.scale, on_device)?;
        let Product { a, b, k, batches, output: Output { m, n, d: result, bias, activation, .. } } =
            product;
        require(!epilogue(self.values[d::EPILOGUE])?.0 || bias.address != 0, "the bias is null")?;
        let plain = Output::store(result, [m, n]);
        match self.extra {
            Extra::Nothing => product.run_as(stream, plan),
            Extra::KeepsInput => {
                let input = self.auxiliary()?;
                plain.checked(batches)?;
                product.output =
                    Output { d: input, activation: Activation::Identity, ..product.output };
                product.run_as(stream, plan)?;
                combine(stream, input, Step::Nothing, Output { activation, ..plain }, batches)
            }
            Extra::GeluSlope { sums_rows } => {
                let step = Step::TimesGeluSlope(self.auxiliary()?);
                product.run_as(stream, plan)?;
                combine(stream, result, step, plain, batches)?;
                if sums_rows { self.sum_rows(stream, result, [m, n]) } else { Ok(()) }
            }
            Extra::SumsA => {
                product.run_as(stream, plan).and_then(|()| self.sum_rows(stream, a, [m, k]))
            }
            Extra::SumsB => {
                product.run_as(stream, plan).and_then(|()| self.sum_rows(stream, b, [n, k]))
            }
        }
    }

    /// Into the bias, as a product with a vector that repeats a single 1.
    fn sum_rows(&self, stream: &Stream, a: Matrix, [rows, k]: [i32; 2]) -> Result<()> {
        let one = Scratch::new(stream, size_of::<f64>())?;
        let b = Matrix::new(one.address, a.ty, 0, 0);
        let value: u64 = match a.ty {
            Type::F16 => f16::ONE.to_bits().into(),
            Type::Bf16 => bf16::ONE.to_bits().into(),
            Type::F32 => 1f32.to_bits().into(),
            _ => 1f64.to_bits(),
        };
        for (to, value) in [(one.address, value as u32), (one.address + 4, (value >> 32) as u32)] {
            stream.submit(&Work::Fill(Fill { value, element: 4, ..Fill::bytes(to, 0, 4) }))?;
        }
        let output = Output::store(self.bias()?, [rows, 1]);
        Product { a, b, k, batches: self.product.batches, output }.run(stream)
    }
}

/// The meaning of a `cublasLtEpilogue_t`: whether it adds the bias, and what it does then.
fn epilogue(code: i64) -> Result<(bool, Activation, Extra)> {
    const BIAS: i64 = 4;
    let (activation, extra) = match code {
        1 | 4 => (Activation::Identity, Extra::Nothing),
        2 | 6 => (Activation::Relu, Extra::Nothing),
        32 | 36 => (Activation::Gelu, Extra::Nothing),
        160 | 164 => (Activation::Gelu, Extra::KeepsInput),
        192 | 208 => (Activation::Identity, Extra::GeluSlope { sums_rows: code == 208 }),
        256 => (Activation::Identity, Extra::SumsA),
        512 => (Activation::Identity, Extra::SumsB),
        _ => return Err(not_supported(&format!("the epilogue {code}"))),
    };
    Ok((code & BIAS != 0, activation, extra))
}
