//! The kernels' parameters, laid out as in `kernels/blas/operands.cuh`.

use std::ptr;

use gpukernel_rt::half::{bf16, f16};

use super::status::require;
use super::types::Type;
use crate::model::{Code, Result, addresses, memory};

/// The argument of a C function that leads to the device's memory.
pub(super) type Address = u64;

/// `cublasOperation_t`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Operation(pub i32);

impl Operation {
    pub const NONE: Self = Self(0);
    pub const TRANSPOSE: Self = Self(1);
    pub const ADJOINT: Self = Self(2);

    pub fn transposes(self) -> Result<bool> {
        require((0..=2).contains(&self.0), "an operation is not N, T or C")?;
        Ok(self != Self::NONE)
    }
}

/// A batch of matrices without their sizes. Strides count elements.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Matrix {
    pub address: Address,
    /// Where the first element lies, from the address or from each pointer of a list.
    pub first: i64,
    pub row_stride: i64,
    pub column_stride: i64,
    pub batch_stride: i64,
    pub ty: Type,
    pub is_conjugated: bool,
    /// Whether each four rows are one aligned access. Only a product's output has it set.
    pub has_runs: bool,
    /// Whether the address is that of an array with a pointer to each matrix.
    pub is_listed: bool,
}

impl Matrix {
    pub const ABSENT: Self = Self::new(0, Type::F32, 0, 0);

    pub const fn new(address: Address, ty: Type, row_stride: i64, column_stride: i64) -> Self {
        let (is_conjugated, has_runs, is_listed) = (false, false, false);
        let (first, batch_stride) = (0, 0);
        Self {
            address,
            first,
            row_stride,
            column_stride,
            batch_stride,
            ty,
            is_conjugated,
            has_runs,
            is_listed,
        }
    }

    /// The operation on a matrix that is stored by columns, which has this shape afterwards.
    pub fn stored(
        address: Address,
        ty: Type,
        ld: i32,
        operation: Operation,
        [rows, columns]: [i32; 2],
    ) -> Result<Self> {
        let least = if operation.transposes()? { columns } else { rows }.max(1);
        require(
            ld >= least,
            format_args!("a leading dimension is {ld}, and must be {least} or more"),
        )?;
        Ok(Self::new(address, ty, 1, ld.into()).after(operation))
    }

    /// One column. With a negative step, it starts at its far end.
    pub fn vector(address: Address, ty: Type, step: i32, len: i32) -> Self {
        let first = i64::from(step.min(0)) * i64::from(1 - len.max(1));
        Self { first, ..Self::new(address, ty, step.into(), 0) }
    }

    /// Matrices of that shape without gaps.
    pub fn dense(address: Address, ty: Type, [rows, columns]: [i32; 2]) -> Self {
        Self::new(address, ty, 1, rows.into()).every(i64::from(rows) * i64::from(columns))
    }

    pub fn after(self, operation: Operation) -> Self {
        match operation {
            Operation::NONE => self,
            _ => self.transposed().conjugated_if(operation == Operation::ADJOINT),
        }
    }

    pub fn transposed(self) -> Self {
        Self { row_stride: self.column_stride, column_stride: self.row_stride, ..self }
    }

    pub fn conjugated_if(self, is_conjugated: bool) -> Self {
        Self { is_conjugated, ..self }
    }

    pub fn every(self, batch_stride: i64) -> Self {
        Self { batch_stride, ..self }
    }

    pub fn listed(self) -> Self {
        Self { is_listed: true, ..self }
    }

    /// The part that starts at this element.
    pub fn from(self, row: i32, column: i32) -> Self {
        let skipped = i64::from(row) * self.row_stride + i64::from(column) * self.column_stride;
        Self { first: self.first + skipped, ..self }
    }

    /// Whether its columns can be read in aligned runs of `len` elements, as far as the host can tell.
    pub fn lies_in_runs(&self, len: usize) -> bool {
        let size = self.ty.size() as i64;
        let start = if self.is_listed { 0 } else { self.address as i64 };
        let offsets = (self.first | self.column_stride | self.batch_stride).wrapping_mul(size);
        self.row_stride == 1 && (start | offsets) % (len as i64 * size).min(16) == 0
    }

    /// Fails unless that many rows, columns and matrices lie within one allocation. Of a listed
    /// batch, only the list is checked.
    pub fn check(&self, name: &str, extent: [i32; 3]) -> Result<()> {
        if extent.contains(&0) {
            return Ok(());
        }
        let (mut low, mut high, size) = match self.is_listed {
            true => (0, i128::from(extent[2]) - 1, size_of::<Address>()),
            false => (self.first.into(), self.first.into(), self.ty.size()),
        };
        let strides = [self.row_stride, self.column_stride, self.batch_stride];
        for (count, stride) in extent.into_iter().zip(strides).filter(|_| !self.is_listed) {
            let span = i128::from(count - 1) * i128::from(stride);
            (low, high) = (low + span.min(0), high + span.max(0));
        }
        let alignment = if self.is_listed { size } else { self.ty.real().size() };
        require(
            self.address.is_multiple_of(alignment as u64),
            format_args!("{name} is misaligned"),
        )?;
        let bytes = |element: i128| i128::from(self.address) + element * size as i128;
        let lies_within = addresses::find(self.address).is_some_and(|region| {
            bytes(low) >= region.start.into() && bytes(high + 1) <= region.end().into()
        });
        let complaint = "does not lie within an allocation that the device can use";
        require(lies_within, format_args!("{name} {complaint}"))
    }
}

/// A factor such as alpha.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct Scalar {
    /// Null for one that the host has read.
    address: Address,
    /// Its value, in the type that kernels compute with.
    bits: [u8; 16],
    ty: Type,
}

impl Scalar {
    pub const ZERO: Self = Self { address: 0, bits: [0; 16], ty: Type::F32 };

    pub fn whole(value: i8, ty: Type) -> Self {
        match ty.sum().real() {
            Type::F32 => Self::of(&f32::from(value).to_ne_bytes(), ty.sum()),
            Type::F64 => Self::of(&f64::from(value).to_ne_bytes(), ty),
            _ => Self::of(&i32::from(value).to_ne_bytes(), ty.sum()),
        }
    }

    fn of(bytes: &[u8], ty: Type) -> Self {
        let mut bits = [0; 16];
        bits[..bytes.len()].copy_from_slice(bytes);
        Self { address: 0, bits, ty }
    }

    /// A C function's argument, which is read at once unless it is on the device.
    pub fn at(address: Address, ty: Type, is_on_device: bool) -> Result<Self> {
        if is_on_device {
            memory::check_range(address, ty.size()).map_err(|_| {
                Code::INVALID_VALUE
                    .because("the pointer mode is the device's, but a scalar is not in its memory")
            })?;
            require(address.is_multiple_of(ty.real().size() as u64), "a scalar is misaligned")?;
            return Ok(Self { address, bits: [0; 16], ty });
        }
        let mut bits = [0; 16];
        // SAFETY: the program vouches for an address of the host's.
        unsafe { bits.as_mut_ptr().copy_from(on_host(address)?, ty.size()) };
        let narrow = [bits[0], bits[1]];
        Ok(match ty {
            Type::F16 => Self::of(&f16::from_ne_bytes(narrow).to_f32().to_ne_bytes(), Type::F32),
            Type::Bf16 => Self::of(&bf16::from_ne_bytes(narrow).to_f32().to_ne_bytes(), Type::F32),
            _ => Self::of(&bits, ty),
        })
    }

    /// Whether the host knows that it is zero.
    pub fn is_zero(&self) -> bool {
        let part = self.ty.real().size();
        let sign = if self.ty == Type::I32 { 0 } else { 1 << (8 * part - 1) };
        let signs: u128 = sign | sign << (8 * part);
        self.address == 0 && u128::from_le_bytes(self.bits) & !signs == 0
    }
}

/// Where a scalar or a result lies under the host's pointer mode.
pub(super) fn on_host(address: Address) -> Result<*mut u8> {
    require(address != 0, "a pointer to a scalar is null")?;
    let is_on_device = addresses::find(address).is_some_and(|region| region.is_on_device());
    require(!is_on_device, "the pointer mode is the host's, but a scalar is on the device")?;
    Ok(ptr::with_exposed_provenance_mut(address as usize))
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub(super) enum Activation {
    Identity,
    Relu,
    Gelu,
}

/// D = activation(alpha * sums + beta * C + bias), of m rows and n columns.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Output {
    pub c: Matrix,
    pub bias: Matrix,
    pub d: Matrix,
    pub alpha: Scalar,
    pub beta: Scalar,
    pub m: i32,
    pub n: i32,
    pub activation: Activation,
}

impl Output {
    /// C = alpha * sums + beta * C.
    pub fn update(c: Matrix, alpha: Scalar, beta: Scalar, [m, n]: [i32; 2]) -> Self {
        Self { c, bias: Matrix::ABSENT, d: c, alpha, beta, m, n, activation: Activation::Identity }
    }

    /// D = sums.
    pub fn store(d: Matrix, shape: [i32; 2]) -> Self {
        Self::update(d, Scalar::whole(1, d.ty), Scalar::ZERO, shape)
    }

    pub fn transposed(self) -> Self {
        let [c, bias, d] = [self.c, self.bias, self.d].map(Matrix::transposed);
        Self { c, bias, d, m: self.n, n: self.m, ..self }
    }

    /// Checks what will be used. A C that will not be becomes D, which is a valid argument.
    pub fn checked(mut self, batches: i32) -> Result<Self> {
        let extent = [self.m, self.n, batches];
        self.d.check("the output", extent)?;
        if self.beta.is_zero() {
            self.c = self.d;
        }
        self.c.check("the matrix that is added", extent)?;
        if self.bias.address != 0 {
            self.bias.check("the bias", extent)?;
        }
        Ok(self)
    }
}
