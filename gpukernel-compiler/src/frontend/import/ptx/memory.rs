//! Loads, stores, atomics and fences. An address in any space but the shared one is the generic one.

use super::Machine;
use super::causes::unknown_modifier;
use super::formats::Format;
use super::moves::elements;
use crate::ir::{
    AtomicOp, Cast, Cond, Edge, IntOp, Mem, Named, Op, Scope, Space, Terminator, Ty, Value,
};

const SPACES: &[&str] = &["global", "shared", "shared::cta", "local", "const"];
const CACHE_HINTS: &[&str] = &["ca", "cg", "cs", "lu", "wb", "wt", "nc", "weak"];
const SCOPES: &[&str] = &["cta", "cluster", "gpu", "sys", "gl"];

impl Machine<'_, '_> {
    pub(super) fn memory(&mut self, opcode: &str) -> Option<()> {
        let (is_constant, space) = (self.modifiers.contains(&"const"), self.space());
        match opcode {
            // Emulated copies are ordinary accesses, so there is no other proxy to order them with.
            "fence" if self.take("proxy") => self.take_any(&["async", "alias"]).map(drop),
            "membar" | "fence" => {
                self.take("mbarrier_init");
                self.take_any(&["sc", "acq_rel", "acquire", "release"]);
                let scope = self.scope()?;
                self.b.emit(Op::Fence(scope), &[], &[]);
                Some(())
            }
            "cvta" => self.convert_address(space),
            "isspacep" if is_constant => self.fail(unknown_modifier(opcode, "const")),
            "isspacep" => {
                let address = self.address(self.operands.get(1)?, None)?;
                let inside = self.b.value(Op::InSpace(space?), &[address], Ty::Bool);
                self.give(inside, false)
            }
            _ => {
                let order =
                    self.take_any(&["volatile", "cv", "relaxed", "acquire", "release", "acq_rel"]);
                let fenced =
                    order.is_some_and(|order| order.starts_with('a') || order == "release");
                let scope = self.scope();
                let fence = |this: &mut Self| {
                    fenced.then(|| this.b.emit(Op::Fence(scope.unwrap_or(Scope::Device)), &[], &[]))
                };
                self.drop_cache_hints();
                fence(self);
                if matches!(opcode, "atom" | "red") {
                    self.atomic(opcode == "atom", space)?
                } else {
                    self.access(opcode == "st", order, space)?
                }
                fence(self);
                Some(())
            }
        }
    }

    /// Each block is a cluster of its own.
    fn scope(&mut self) -> Option<Scope> {
        Some(match self.take_any(SCOPES)? {
            "cta" | "cluster" => Scope::Block,
            "sys" => Scope::System,
            _ => Scope::Device,
        })
    }

    /// Takes the first space among the modifiers.
    pub(super) fn space(&mut self) -> Option<Space> {
        Some(match self.take_any(SPACES)? {
            "shared" | "shared::cta" => Space::Shared,
            "local" => Space::Private,
            _ => Space::Global,
        })
    }

    /// The pointer that `[base]` or `[base + offset]` stands for; the brackets are optional.
    pub(super) fn address(&mut self, operand: &str, space: Option<Space>) -> Option<Value> {
        let inside = operand.trim_start_matches('[').trim_end_matches(']').trim();
        let (name, offset) = inside.split_at(inside.find(['+', '-']).unwrap_or(inside.len()));
        let base = self.register(name.trim()).or_else(|| self.unknown_operand(name.trim()))?;
        let offset =
            self.evaluate(&format!("0{offset}")).or_else(|| self.unknown_operand(inside))?;
        let pointer = match self.b.ty(base) {
            Ty::I32 | Ty::I64 | Ty::Ptr(_) if space == Some(Space::Shared) => {
                let base = self.b.reinterpret(base, Ty::int(self.b.ty(base).bits()));
                // The base alone may lie outside the array, where it would be taken for another's.
                let address = self.b.int_by(IntOp::Add, base, offset as u64);
                return Some(self.b.cast(Cast::FromShared, address, Ty::PTR));
            }
            Ty::I64 | Ty::Ptr(_) => self.b.reinterpret(base, Ty::PTR),
            _ => return self.fail("only shared memory has addresses of fewer than 64 bits"),
        };
        Some(self.b.offset(pointer, offset as u64))
    }

    fn convert_address(&mut self, space: Option<Space>) -> Option<()> {
        let (operand, to_space) = (*self.operands.get(1)?, self.take("to"));
        self.take_any(&["u64"])?;
        let mut value = self.address(operand, space.filter(|_| !to_space))?;
        if to_space && space == Some(Space::Shared) {
            value = self.b.cast(Cast::ToShared, value, Ty::I32);
        }
        self.give(value, false)
    }

    /// The instructions that only tell the caches what to keep.
    pub(super) fn advise(&mut self, opcode: &str) -> Option<()> {
        self.space();
        self.drop_cache_hints();
        self.modifiers.retain(|it| !["L1", "L2", "fractional", "range", "cvt", "b64"].contains(it));
        let policy = self.b.i64(0);
        if opcode == "createpolicy" { self.give(policy, false) } else { Some(()) }
    }

    /// With the last operand, if that is a cache policy.
    pub(super) fn drop_cache_hints(&mut self) {
        if self.modifiers.contains(&"L2::cache_hint") {
            self.operands.pop();
        }
        self.modifiers.retain(|hint| !hint.starts_with("L1::") && !hint.starts_with("L2::"));
    }

    fn access(&mut self, stores: bool, order: Option<&str>, space: Option<Space>) -> Option<()> {
        let [first, second] = self.operands[..].try_into().ok()?;
        let (place, data) =
            if stores { (first, elements(second)) } else { (second, elements(first)) };
        let (kind, address) =
            (self.kind().filter(|kind| kind.ty != Ty::Bool)?, self.address(place, space)?);
        // Polling with `.cg` relies on missing the first-level cache.
        let volatile = order.is_some() || (!stores && self.modifiers.contains(&"cg"));
        self.modifiers.retain(|hint| !CACHE_HINTS.contains(hint));
        let lanes =
            self.take_any(&["v2", "v4"]).map_or(1, |vector| if vector == "v2" { 2 } else { 4 });
        let mem = Mem {
            align: Some(lanes).filter(|&lanes| lanes == data.len())? as u32 * kind.ty.bytes(),
            volatile,
            atomic: order.is_some_and(|order| !matches!(order, "volatile" | "cv")),
        };
        if stores {
            let values = self.read_all(&data, kind)?;
            self.b.emit(Op::Store(mem), &[&[address], &values[..]].concat(), &[]);
            return Some(());
        }
        let values = self.b.emit(Op::Load(mem), &[address], &vec![kind.ty; lanes]);
        data.iter()
            .zip(values)
            .try_for_each(|(operand, value)| self.write(operand, value, kind.signed))
    }

    /// Each element of a vector is an atomic of its own.
    fn atomic(&mut self, gives: bool, space: Option<Space>) -> Option<()> {
        self.modifiers.retain(|modifier| !["noftz", "v2", "v4", "v8"].contains(modifier));
        let short = self.short_format();
        let kind =
            short.map(Format::register).or_else(|| self.kind()).filter(|it| it.ty.bits() >= 16)?;
        let op = match (self.modifiers.pop()?, kind.ty.is_float() || short.is_some()) {
            ("add", true) => AtomicOp::FAdd,
            (_, true) => return None,
            (name @ ("min" | "max"), _) => {
                AtomicOp::from_name(&format!("{}{name}", if kind.signed { 's' } else { 'u' }))?
            }
            (name, _) => AtomicOp::from_name(name).filter(|_| !name.starts_with('f'))?,
        };
        let (place, data, new) = match (self.operands.get(usize::from(gives)..)?, op) {
            (&[place, expected, new], AtomicOp::CompareSwap) => {
                (place, expected, Some(self.read(new, kind)?))
            }
            (&[place, data], _) if op != AtomicOp::CompareSwap => (place, data, None),
            _ => return None,
        };
        let (start, mut olds) = (self.address(place, space)?, Vec::new());
        for (index, operand) in (0..).zip(self.read_all(&elements(data), kind)?) {
            let address = self.b.offset(start, index * u64::from(kind.ty.bytes()));
            let args: Vec<_> = [address, operand].into_iter().chain(new).collect();
            olds.push(match short {
                Some(format) => self.add_short(address, operand, format),
                None => self.b.value(Op::Atomic(op), &args, kind.ty),
            });
        }
        match self.operands[0] {
            results if gives && results != "_" => self.write_all(&elements(results), &olds),
            _ => Some(()),
        }
    }

    /// The first guess is zero, not a load, which would race with other threads' atomics.
    fn add_short(&mut self, address: Value, operand: Value, format: Format) -> Value {
        let (b, ty) = (&mut *self.b, format.register().ty);
        let (again, done, zero) = (b.m.new_block(&[ty]), b.m.new_block(&[]), b.constant(ty, 0));
        let guess = b.jump(again, &[zero])[0];
        let pairs = if format.lanes == 2 { "2" } else { "" };
        let sum = b.builtin(format!("gk_{}_add{pairs}", format.family()), &[guess, operand], ty);
        let seen = b.value(Op::Atomic(AtomicOp::CompareSwap), &[address, guess, sum], ty);
        let swapped = b.compare(Cond::Eq, seen, guess);
        b.end(Terminator::branch(swapped, done, Edge::new(again, &[seen])), done);
        seen
    }
}
