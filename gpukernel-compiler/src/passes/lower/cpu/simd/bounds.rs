//! What is known of integers in a twin, where `blockDim.x` is a multiple of [`LANES`].

use gpukernel_abi::convention::MAX_THREADS;

use super::Row;
use crate::analysis::Cfg;
use crate::ir::*;

#[derive(Clone, Copy)]
pub struct Bound {
    /// How many of the first lane's low bits are zero.
    pub zeros: u32,
    /// No lane is larger, read as an unsigned number.
    pub most: u64,
}

pub struct Bounds(Table<Value, Bound>);

const WHOLE_VECTORS: u32 = LANES.trailing_zeros();

impl Bounds {
    pub fn new(m: &Module, cfg: &Cfg, rows: &[Row]) -> Self {
        let mut table = m.values.with(Bound { zeros: 0, most: 0 });
        for value in m.values.ids() {
            table[value] = match m.constant_of(value) {
                Some(bits) => Bound { zeros: bits.trailing_zeros(), most: bits },
                None => Bound { zeros: 0, most: low_bits(m.ty(value).bits()) },
            };
        }
        for row in rows {
            row.index.iter().for_each(|&axis| table[axis].most = u64::from(MAX_THREADS) - 1);
            table[row.index[0]].zeros = WHOLE_VECTORS;
        }
        let mut this = Self(table);
        for inst in cfg.order.iter().flat_map(|&block| &m.blocks[block].insts) {
            if let [result] = inst.results[..]
                && m.ty(result).is_int()
                && let Some((zeros, most)) = this.of_result(m, inst)
            {
                let any = this.0[result].most;
                this.0[result] = Bound { zeros: zeros.min(64), most: most.unwrap_or(any).min(any) };
            }
        }
        this
    }

    pub fn of(&self, value: Value) -> Bound {
        self.0[value]
    }

    pub fn is_non_negative(&self, m: &Module, value: Value) -> bool {
        self.0[value].most <= low_bits(m.ty(value).bits() - 1)
    }

    fn of_result(&self, m: &Module, inst: &Inst) -> Option<(u32, Option<u64>)> {
        use IntOp::*;
        let bound = |index: usize| self.0[inst.args[index]];
        let is_non_negative = |index: usize| self.is_non_negative(m, inst.args[index]);
        let bits = m.ty(inst.results[0]).bits();
        let op = match inst.op {
            Op::Int(op) => op,
            Op::Special(Special::BlockDimX) => {
                return Some((WHOLE_VECTORS, Some(MAX_THREADS.into())));
            }
            Op::Special(Special::BlockDimY | Special::BlockDimZ) => {
                return Some((0, Some(MAX_THREADS.into())));
            }
            Op::Simd(Simd::Ramp) => return Some((bits, Some(u64::from(LANES) - 1))),
            Op::Copy | Op::Cast(Cast::Resize) => {
                return Some((bound(0).zeros, Some(bound(0).most)));
            }
            Op::Cast(Cast::SignExtend) => {
                return Some((bound(0).zeros, is_non_negative(0).then_some(bound(0).most)));
            }
            _ => return None,
        };
        let (a, b) = (bound(0), bound(1));
        let constant =
            m.constant_of(inst.args[1]).filter(|&by| (1..=low_bits(bits - 1)).contains(&by));
        let shift = constant.filter(|&by| by < bits.into()).map(|by| by as u32);
        let is_unsigned = matches!(op, LShr | UDiv | URem) || is_non_negative(0);
        Some(match op {
            Add | AddNsw | Or | Xor => (a.zeros.min(b.zeros), a.most.checked_add(b.most)),
            Sub | SubNsw => (a.zeros.min(b.zeros), None),
            Mul | MulNsw => (a.zeros + b.zeros, a.most.checked_mul(b.most)),
            And => (a.zeros.max(b.zeros), Some(a.most.min(b.most))),
            Shl => (a.zeros + shift?, a.most.checked_mul(1 << shift?)),
            LShr | AShr if is_unsigned => (a.zeros.saturating_sub(shift?), Some(a.most >> shift?)),
            UDiv | SDiv if is_unsigned => (0, Some(a.most / constant?)),
            URem | SRem if is_unsigned => (a.zeros.min(b.zeros), Some(constant? - 1)),
            _ => return None,
        })
    }
}
