//! Which loops over threads the driver is told to vectorise.
//!
//! The hint spares it from proving that threads are independent, but also overrides its judgement.
//! So it goes only on loops whose stores and conditional loads need no scatter or gather, and
//! not on those that touch only the lowering's own arrays, which the driver can tell apart.

use rustc_hash::FxHashMap;

use super::Lowering;
use super::regions::Region;
use crate::ir::*;

/// How much each value grows from one column to the next, where that is known.
type Strides = FxHashMap<Value, Option<u64>>;

/// A driver takes many seconds to vectorise a zone of more regions.
const VECTORISED_ZONE: usize = 48;

impl Lowering<'_> {
    /// Whether the region has no loop of its own.
    pub(super) fn is_innermost(&self, region: &Region) -> bool {
        region.blocks.iter().all(|&id| {
            let mut next = self.source.blocks[id].term.successors();
            next.all(|next| {
                self.regions.is_head(next) || self.cfg.position[next] > self.cfg.position[id]
            })
        })
    }

    pub(super) fn hint(&self, region: &Region) -> LoopHint {
        let mut insts = region.blocks.iter().flat_map(|&block| &self.source.blocks[block].insts);
        let is_compact = |&block: &BlockId| self.source.blocks[block].hint == LoopHint::Compact;
        if (!region.converged && self.zones.size(self.regions.of[region.head]) > VECTORISED_ZONE)
            || (region.blocks.len() > 1 && region.blocks.iter().any(is_compact))
        {
            LoopHint::Compact
        } else if insts.any(|inst| inst.op.is_access() && !self.is_hoisted(inst))
            && self.is_parallel(region)
        {
            LoopHint::Independent
        } else {
            LoopHint::None
        }
    }

    fn is_parallel(&self, region: &Region) -> bool {
        let mut strides = Strides::default();
        self.is_innermost(region)
            && region.blocks.iter().all(|&id| {
                let always = region.converged && self.uniformity.is_converged(id);
                let mut insts = self.source.blocks[id].insts.iter();
                insts.all(|inst| {
                    self.is_hoisted(inst) || self.suits_vectors(inst, always, &mut strides)
                })
            })
    }

    fn suits_vectors(&self, inst: &Inst, always: bool, strides: &mut Strides) -> bool {
        let (mem, data) = match inst.op {
            Op::Load(mem) => (mem, inst.results[0]),
            Op::Store(mem) => (mem, inst.args[1]),
            _ => return inst.op.sync().is_some() || !inst.op.has_effect(),
        };
        let stride = self.stride(inst.args[0], strides);
        let is_dense = stride == Some(self.source.ty(data).bytes().into());
        let is_private = self.source.ty(inst.args[0]) == Ty::Ptr(Space::Private);
        !mem.volatile
            && !is_private
            && (is_dense || (!inst.op.is_write() && (always || stride == Some(0))))
    }

    fn stride(&self, value: Value, strides: &mut Strides) -> Option<u64> {
        if self.uniformity.is_uniform(value) {
            return Some(0);
        }
        if let Some(&known) = strides.get(&value) {
            return known;
        }
        let inst = self
            .defs
            .inst(value)
            .filter(|inst| inst.op.is_pure() && !self.storage.values.contains_key(&value))?;
        let args: Option<Vec<_>> = inst.args.iter().map(|&arg| self.stride(arg, strides)).collect();
        let stride = args.and_then(|args| self.combine_strides(inst, &args));
        strides.insert(value, stride);
        stride
    }

    fn combine_strides(&self, inst: &Inst, args: &[u64]) -> Option<u64> {
        use IntOp::*;
        let constant =
            |index: usize| Some(self.source.signed_constant_of(inst.args[index])? as u64);
        Some(match (&inst.op, args) {
            (Op::Special(Special::ThreadX | Special::Thread), _) => 1,
            (Op::Special(Special::Lane), _) => return None,
            _ if args.iter().all(|&stride| stride == 0) => 0,
            (Op::Cast(Cast::Resize | Cast::SignExtend), &[x]) => x,
            (Op::Int(Add | AddNsw), &[x, y]) => x.wrapping_add(y),
            (Op::Int(Sub | SubNsw), &[x, y]) => x.wrapping_sub(y),
            (Op::Int(Mul | MulNsw), &[x, 0]) => x.wrapping_mul(constant(1)?),
            (Op::Int(Mul | MulNsw), &[0, y]) => y.wrapping_mul(constant(0)?),
            (Op::Offset { scale, .. }, &[base, index]) => {
                base.wrapping_add(index.wrapping_mul(*scale))
            }
            _ => return None,
        })
    }
}
