//! What a layout says of a batch of matrices, and the transform from one layout to another.

use super::attributes::{LAYOUTS, TRANSFORMS, layout, transform};
use crate::blas::elements::{Step, combine};
use crate::blas::handle::Handle;
use crate::blas::operands::{Address, Matrix, Operation, Output, Scalar};
use crate::blas::status::require;
use crate::blas::types::Type;
use crate::model::{Result, Stream, not_supported};

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub matrix: Matrix,
    pub shape: [i32; 2],
    pub batches: i32,
}

impl Operand {
    /// The matrices at an address, after an operation.
    pub fn new(handle: usize, address: Address, operation: i64) -> Result<Self> {
        let (values, operation) = (LAYOUTS.values(handle)?, Operation(operation as i32));
        let size = |number| match u64::try_from(values[number]).map(i32::try_from) {
            Ok(Ok(size)) => Ok(size),
            _ => Err(not_supported("a size that is negative or past 2^31 - 1")),
        };
        let (ty, mut shape) =
            (Type::of(values[layout::TYPE] as i32)?, [size(layout::ROWS)?, size(layout::COLUMNS)?]);
        let storage = match (values[layout::ORDER], values[layout::PLANE_OFFSET]) {
            (0, 0) => Operation::NONE,
            (1, 0) => Operation::TRANSPOSE,
            _ => return Err(not_supported("a layout in tiles or planes")),
        };
        let matrix = Matrix::stored(address, ty, size(layout::LD)?, storage, shape)?;
        if operation.transposes()? {
            shape.reverse();
        }
        let batches = size(layout::BATCH_COUNT)?;
        let stride = if batches > 1 { values[layout::BATCH_STRIDE] } else { 0 };
        Ok(Self { matrix: matrix.after(operation).every(stride), shape, batches })
    }

    /// Its matrices, if it has this shape, and a matrix for each of a batch or one for all.
    pub fn fitting(self, name: &str, shape: [i32; 2], batches: i32) -> Result<Matrix> {
        require(
            self.shape == shape,
            format_args!("{name} has the shape {:?}, not {shape:?}", self.shape),
        )?;
        require(
            [1, batches].contains(&self.batches),
            format_args!("{name} has another batch count"),
        )?;
        Ok(self.matrix)
    }
}

/// Whether a `cublasLtPointerMode_t` has the scalars on the device.
pub(super) fn is_on_device(mode: i64) -> Result<bool> {
    match mode {
        0 | 1 => Ok(mode == 1),
        _ => Err(not_supported("a vector of factors")),
    }
}

routine! {
    fn cublasLtMatrixTransform(
        handle: Handle, description: usize, alpha: Address, a: Address, a_layout: usize, beta: Address,
        b: Address, b_layout: usize, c: Address, c_layout: usize, stream: usize,
    ) {
        handle.check()?;
        let values = TRANSFORMS.values(description)?;
        let (scale, mode) = (Type::of(values[transform::SCALE_TYPE] as i32)?, values[transform::POINTER_MODE]);
        let c = Operand::new(c_layout, c, 0)?;
        // An input may be left out whole.
        let input = |name, factor, address, layout, operation| match (factor, address) {
            (0, _) | (_, 0) => Ok((Scalar::ZERO, c.matrix)),
            _ => {
                let matrix = Operand::new(layout, address, values[operation])?.fitting(name, c.shape, c.batches)?;
                Scalar::at(factor, scale, is_on_device(mode)?).map(|factor| (factor, matrix))
            }
        };
        let (alpha, a) = input("A", alpha, a, a_layout, transform::TRANSA)?;
        let (beta, b) = input("B", beta, b, b_layout, transform::TRANSB)?;
        if [a.ty, b.ty, c.matrix.ty].iter().any(|ty| ty.sum() != scale.sum() || *ty == Type::I8) {
            return Err(not_supported("that combination of types"));
        }
        let output = Output { c: b, ..Output::update(c.matrix, alpha, beta, c.shape) };
        combine(&*Stream::find(stream)?, a, Step::Nothing, output, c.batches)
    }
}
