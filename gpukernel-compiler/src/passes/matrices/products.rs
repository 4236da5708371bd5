//! A lane's sums in a product whose factors have been posted. Each form of product is one function,
//! since a kernel may have hundreds of a form.

use super::{MATRIX_BYTES, Stage};
use crate::ir::*;

/// Each function by its operation, the number of posted registers and the number of sums.
#[derive(Default)]
pub struct Products(Vec<((Matrix, usize, usize), FunctionId)>);

impl Products {
    pub(super) fn call(
        &mut self,
        b: &mut Builder<'_>,
        matrix: Matrix,
        posted: usize,
        stage: Stage,
        sums: &[Value],
    ) -> Values {
        let (form, args) =
            ((matrix, posted, sums.len()), [&[stage.start, stage.lane], sums].concat());
        let known = self.0.iter().find(|(known, _)| *known == form).map(|&(_, it)| it);
        let function = known.unwrap_or_else(|| {
            let function = define(b.m, matrix, posted, &args);
            self.0.push((form, function));
            function
        });
        b.emit(Op::Call(function), &args, &b.m.types(sums))
    }
}

fn define(m: &mut Module, matrix: Matrix, posted: usize, args: &[Value]) -> FunctionId {
    let entry = m.new_block(&m.types(args));
    let params = m.blocks[entry].params.clone();
    let (stage, mut sums) = (Stage { start: params[0], lane: params[1] }, params[2..].to_vec());
    let b = &mut Builder::new(m, entry);
    match matrix {
        Matrix::Product(left, right) => product(b, [left, right], posted, stage, &mut sums),
        Matrix::Quads { a_by_rows, b_by_rows, wide } => {
            quads(b, [a_by_rows, !b_by_rows], wide, stage, &mut sums);
        }
        Matrix::AwaitWrites | Matrix::Rearrange(..) => unreachable!("{matrix:?} is no product"),
    }
    b.terminate(Terminator::returning(&sums));
    m.functions.push(Function { effects: Effects::READS, ..Function::new(entry, "mma".into()) })
}

/// Whatever the shape, a register holds one stretch of k for eight rows of A or the eight columns of
/// B, and four neighbouring lanes share a row or a column. A's registers go down before they go along.
fn product(
    b: &mut Builder<'_>,
    elements: [Element; 2],
    posted: usize,
    stage: Stage,
    sums: &mut [Value],
) {
    let ty = if elements[0] == Element::F64 { Ty::F64 } else { Ty::I32 };
    let (line, bands) = (4 * u64::from(ty.bytes()), sums.len() as u64 / 2);
    let stretches = posted as u64 / (bands + 1);
    let [group, place] = stage.group_and_place(b);
    let (row, columns) = (b.index(stage.start, group, line), b.index(stage.start, place, 2 * line));
    let read = |b: &mut Builder<'_>, start: Value, register: u64, next: u64| {
        let address = b.offset(start, (8 * register + next) * line);
        b.emit(Op::Load(Mem::aligned(16)), &[address], &[ty; 4])
    };
    for stretch in 0..stretches {
        let columns = [0, 1].map(|next| read(b, columns, bands * stretches + stretch, next));
        for (band, pair) in (0..).zip(sums.chunks_mut(2)) {
            let row = read(b, row, stretch * bands + band, 0);
            for (sum, column) in pair.iter_mut().zip(&columns) {
                *sum = dot(b, elements, &row, column, *sum);
            }
        }
    }
}

fn dot(
    b: &mut Builder<'_>,
    elements: [Element; 2],
    row: &[Value],
    column: &[Value],
    sum: Value,
) -> Value {
    use Element::*;
    let (function, variant) = match elements[0] {
        F64 => ("gk_dot_double", None),
        F16 => ("gk_dot_half", None),
        BF16 => ("gk_dot_bfloat16", None),
        TF32 => ("gk_dot_tf32", None),
        E4M3 | E5M2 => ("gk_dot_fp8", Some(E5M2)),
        S8 | U8 => ("gk_dot_bytes", Some(S8)),
        S4 | U4 => ("gk_dot_nibbles", Some(S4)),
        BitAnd => ("gk_dot_and", None),
        BitXor => ("gk_dot_xor", None),
    };
    let mut args = [row, column, &[sum]].concat();
    if let Some(variant) = variant {
        args.extend(elements.map(|element| b.i32((element == variant).into())));
    }
    b.builtin(function, &args, b.ty(sum))
}

/// Lanes 4q to 4q + 3 have rows and columns 0 to 3 of product q, and those 16 further on have the
/// rest. `along_k` tells for A and B whether a lane's four elements run along k, or else across it.
fn quads(b: &mut Builder<'_>, along_k: [bool; 2], wide: bool, stage: Stage, sums: &mut [Value]) {
    let bits = |b: &mut Builder<'_>, mask| b.int_by(IntOp::And, stage.lane, mask);
    let (quad, upper) = (bits(b, 12), bits(b, 16));
    for (index, sum) in (0..).zip(sums) {
        // The row and the column, each as its half of the lanes and its place among four.
        let (row, column) = if wide {
            let (odd, second) = (bits(b, 1), bits(b, 2));
            (b.int_by(IntOp::Or, odd, index & 2), b.int_by(IntOp::Or, second, index & 1))
        } else {
            (bits(b, 3), b.i32(index as u32 & 3))
        };
        let lines = [(upper, row), (b.i32(4 * (index as u32 & 4)), column)];
        for k in 0..4 {
            let k = b.i32(k);
            let [x, y] = [0, 1].map(|factor| {
                let (half, place) = lines[factor];
                let (lane, element) = if along_k[factor] { (place, k) } else { (k, place) };
                let first = b.int(IntOp::Or, quad, half);
                let lane = b.int(IntOp::Or, first, lane);
                let start = b.offset(stage.start, 2 * factor as u64 * MATRIX_BYTES);
                half_of(b, start, lane, element)
            });
            let product = b.value(Op::Float { op: FloatOp::Mul, fusable: true }, &[x, y], Ty::F32);
            *sum =
                b.value(Op::Float { op: FloatOp::Add, fusable: true }, &[*sum, product], Ty::F32);
        }
    }
}

/// One of the four elements that a lane has posted in two registers.
fn half_of(b: &mut Builder<'_>, start: Value, lane: Value, element: Value) -> Value {
    let (register, side) = (b.int_by(IntOp::LShr, element, 1), b.int_by(IntOp::And, element, 1));
    let matrix = b.index(start, register, MATRIX_BYTES);
    let word = b.index(matrix, lane, 4);
    let address = b.index(word, side, 2);
    let bits = b.load(address, Ty::I16);
    b.builtin("gk_half_to_float", &[bits], Ty::F32)
}
