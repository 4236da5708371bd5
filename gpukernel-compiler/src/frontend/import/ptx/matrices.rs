//! `mma`, and the instructions that move its operands: `ldmatrix`, `stmatrix` and `movmatrix`.

use super::causes::{is_type, unknown_modifier};
use super::moves::elements;
use super::{Kind, Machine};
use crate::ir::{Arrangement, Cond, Element, Matrix, Mem, Named, Op, Special, Ty, Value, Values};

const ROW: Mem = Mem::aligned(16);

impl Machine<'_, '_> {
    pub(super) fn matrix(&mut self, opcode: &str) -> Option<()> {
        self.modifiers.retain(|modifier| !["sync", "aligned"].contains(modifier));
        if opcode == "mma" {
            return self.multiply();
        }
        self.take_any(&["m8n8"]).and(self.take_any(&["b16"]))?;
        let held =
            if self.take("trans") { Arrangement::Transposed } else { Arrangement::Fragments };
        if opcode == "movmatrix" {
            let word = self.sources([Kind::U32])?;
            let word = self.rearrange([Arrangement::Fragments, held], &word, 1);
            return self.give(word[0], false);
        }
        let count = self.take_any(&["x1", "x2", "x4"])?[1..].parse().ok()?;
        let (space, [first, second]) = (self.space(), self.operands[..].try_into().ok()?);
        let (place, registers) =
            if opcode == "ldmatrix" { (second, first) } else { (first, second) };
        let registers = Some(elements(registers)).filter(|it| it.len() == count)?;
        // Only the lanes that have a row need a valid address.
        let (address, lane) = (self.address(place, space)?, self.b.special(Special::Lane));
        let has_row = match count {
            4 => self.b.constant(Ty::Bool, 1),
            _ => self.b.compare_to(Cond::ULt, lane, 8 * count as u64),
        };
        if opcode == "stmatrix" {
            let words = self.read_all(&registers, Kind::U32)?;
            let row = self.rearrange([held, Arrangement::Rows], &words, 4);
            let args = [&[address], &row[..]].concat();
            self.b.when(has_row, |b| _ = b.emit(Op::Store(ROW), &args, &[]));
            self.b.emit(Op::Matrix(Matrix::AwaitWrites), &[], &[]);
            return Some(());
        }
        self.b.emit(Op::Matrix(Matrix::AwaitWrites), &[], &[]);
        let row = self.b.either(has_row, |b, has_row| match has_row {
            true => b.emit(Op::Load(ROW), &[address], &[Ty::I32; 4]),
            false => b.m.zeros(&[Ty::I32; 4]),
        });
        let words = self.rearrange([Arrangement::Rows, held], &row, count);
        self.write_all(&registers, &words)
    }

    fn rearrange(&mut self, [from, to]: [Arrangement; 2], words: &[Value], count: usize) -> Values {
        self.b.emit(Op::Matrix(Matrix::Rearrange(from, to)), words, &vec![Ty::I32; count])
    }

    fn multiply(&mut self) -> Option<()> {
        let is_other = |it: &&&str| it.starts_with("sp") || it.contains("::") || it.contains('_');
        if let Some(other) = self.modifiers.iter().find(is_other) {
            return self.fail(unknown_modifier("mma", other));
        }
        let types: Vec<_> = self.modifiers.extract_if(.., |it| is_type(it)).collect();
        let [d_type, a_type, b_type, c_type] = types.try_into().ok()?;
        let shape = self.modifiers.extract_if(.., |it| it.starts_with('m')).next()?;
        let (rows, depth) = shape[1..].split_once("n8k")?;
        let (rows, depth) = (rows.parse::<usize>().ok()?, depth.parse::<usize>().ok()?);
        let layouts = [self.take_any(&["row", "col"])?, self.take_any(&["row", "col"])?];
        let bitwise = self.take_any(&["and", "xor"]).filter(|_| self.take("popc"));
        let [left, right] = [a_type, b_type].map(|name| {
            let element = Element::from_name(bitwise.filter(|_| name == "b1").unwrap_or(name));
            element.or_else(|| self.fail(unknown_modifier("mma", name)))
        });
        let (left, right) = (left?, right?);
        let (bits, sum) = traits(left);
        let has_sum = |name| match Kind::parse(name) {
            Some(kind) => kind.ty == sum,
            None => name == "f16" && sum == Ty::F32,
        };
        if traits(right) != (bits, sum) || !has_sum(d_type) || !has_sum(c_type) {
            return None;
        }
        // With how many registers each of A and B has, and how many sums a lane has.
        let (matrix, counts) = match (shape, left) {
            ("m8n8k4", Element::F16) if d_type == c_type => {
                let [a_by_rows, b_by_rows] = layouts.map(|layout| layout == "row");
                (Matrix::Quads { a_by_rows, b_by_rows, wide: d_type == "f32" }, [2, 2, 8])
            }
            _ if layouts == ["row", "col"] && matches!(rows, 8 | 16) => {
                let stretches = depth.checked_mul(bits)? / (4 * bits.max(32));
                (Matrix::Product(left, right), [rows / 8 * stretches, stretches, rows / 4])
            }
            _ => return None,
        };

        let [d, a, b, c] = <[&str; 4]>::try_from(&self.operands[..]).ok()?.map(elements);
        let word = if left == Element::F64 { Kind::unsigned(Ty::F64) } else { Kind::U32 };
        let (a, b) = (self.read_all(&a, word)?, self.read_all(&b, word)?);
        let c = self.read_sums(&c, c_type)?;
        if [a.len(), b.len(), c.len()] != counts || b.is_empty() {
            return None;
        }
        let (types, saturates) = (self.b.m.types(&c), sum == Ty::I32 && self.take("satfinite"));
        let start = if saturates { self.b.m.zeros(&types) } else { c.clone() };
        self.take("rn");
        let mut sums = self.b.emit(Op::Matrix(matrix), &[a, b, start].concat(), &types);
        if saturates {
            for (sum, &before) in sums.iter_mut().zip(&c) {
                let args = [*sum, before, self.b.i32(0)];
                *sum = self.b.builtin("gk_ptx_saturating_sum", &args, Ty::I32);
            }
        }
        if d_type == "f16" {
            let pack = |pair| self.b.builtin("gk_half_from_floats", pair, Ty::I32);
            sums = sums.chunks(2).map(pack).collect();
        }
        self.write_all(&d, &sums)
    }

    /// Each pair of halves comes as two `float`s.
    fn read_sums(&mut self, registers: &[&str], name: &str) -> Option<Values> {
        if let Some(kind) = Kind::parse(name) {
            return self.read_all(registers, kind);
        }
        let pairs = self.read_all(registers, Kind::U32)?;
        let halves: Values = pairs.into_iter().flat_map(|pair| self.split(pair, 2)).collect();
        Some(halves.iter().map(|&it| self.b.builtin("gk_half_to_float", &[it], Ty::F32)).collect())
    }
}

/// An element's width, and the type in which its products are summed.
fn traits(element: Element) -> (usize, Ty) {
    use Element::*;
    match element {
        F64 => (64, Ty::F64),
        TF32 => (32, Ty::F32),
        F16 | BF16 => (16, Ty::F32),
        E4M3 | E5M2 => (8, Ty::F32),
        S8 | U8 => (8, Ty::I32),
        S4 | U4 => (4, Ty::I32),
        BitAnd | BitXor => (1, Ty::I32),
    }
}
