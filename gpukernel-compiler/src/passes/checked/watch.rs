//! Has each access to shared memory and each sync point keep the shadow, by calling
//! `prelude/watch.cl`, and gives each value that may be tainted an `i32` with its taint.
//!
//! It adds no block and no sync point, so a kernel keeps its forms and its results.

use gpukernel_abi::SiteKind;
use rustc_hash::FxHashMap;

use super::order::{Event, Order};
use super::places::{self, Extent, PLACE_OF, Places, Starts, Targets};
use super::taints::Taints;
use crate::analysis::{Cfg, Defs, Provenance};
use crate::ir::*;
use crate::prelude::shadow::{ACQUIRES, ATOMIC, RELEASES};

struct Watcher<'a> {
    map: &'a mut SourceMap,
    targets: FxHashMap<Value, Targets>,
    order: Order,
    may: Taints,
    shadow: ObjectId,
    local_granule: u32,
    taints: FxHashMap<Value, Value>,
    /// The results of the latest loads, if they are the pieces of one load in the source.
    pieces: Option<(Loc, Values)>,
    /// The place of the latest instruction that had one.
    loc: Loc,
}

pub fn run(m: &mut Module, provenance: &Provenance, map: &mut SourceMap) -> Starts {
    if m.shared_objects().is_empty() {
        return Starts::default();
    }
    let cfg = Cfg::whole(m);
    let defs = Defs::new(m, &cfg);
    let targets = places::targets(m, &defs, provenance);
    let (order, may) = (Order::new(m, &cfg, &defs), Taints::new(m, &cfg, &defs, &targets));
    let has_atomics = m.insts().filter(|inst| inst.op.is_write()).any(|inst| {
        let targets = &targets[&inst.args[0]];
        !targets.shared.is_empty() && order.kind(m, inst, targets) == ATOMIC
    });
    let Some(Places { starts, sizes, local_granule }) =
        Places::new(m, &targets, &may.local, has_atomics, map)
    else {
        return Starts::default();
    };
    // What receives the values that each function returns, in one of its calls.
    let mut results = m.functions.with(Values::new());
    for inst in m.insts() {
        if let Some(callee) = inst.op.callee() {
            results[callee].clone_from(&inst.results);
        }
    }
    let shadow = m.new_object(ObjectKind::Shadow(sizes), 0, 8);
    let (taints, pieces, loc) = Default::default();
    let mut this = Watcher { map, targets, order, may, shadow, local_granule, taints, pieces, loc };
    for block in m.blocks.ids() {
        m.blocks[block].params = this.with_new_taints(m, m.blocks[block].params.clone());
    }
    let mut conditions = FxHashMap::<BlockId, Values>::default();
    // Blocks are in reverse postorder, so a value has its taint before it is used.
    for block in m.blocks.ids() {
        let chosen_by = conditions.remove(&block).unwrap_or_default();
        this.choose(m, block, &chosen_by);
        this.pieces = None;
        m.rewrite_block(block, |b, inst| this.instruction(b, inst));
        let mut term = std::mem::take(&mut m.blocks[block].term);
        let mut b = Builder { m, block, loc: this.loc };
        match (&term.flow, cfg.owner[block], this.may.choices.get(&block)) {
            (Flow::Return, Some(owner), _) => this.pass(&mut b, &mut term.args, &results[owner]),
            (.., Some(&join)) => conditions.entry(join).or_default().extend_from_slice(&term.args),
            _ => this.matter(&mut b, &term.args),
        }
        for edge in &mut term.edges {
            let params = b.m.blocks[edge.target].params.clone();
            this.pass(&mut b, &mut edge.args, &params);
        }
        b.terminate(term);
    }
    starts
}

fn is_clean(b: &Builder<'_>, taint: Value) -> bool {
    b.m.constant_of(taint) == Some(0)
}

fn either(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    match () {
        () if x == y || is_clean(b, y) => x,
        () if is_clean(b, x) => y,
        () => b.builtin("gk_either_taint", &[x, y], Ty::I32),
    }
}

fn both(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    match () {
        () if x == y || is_clean(b, x) => x,
        () if is_clean(b, y) => y,
        () => b.builtin("gk_both_taints", &[x, y], Ty::I32),
    }
}

/// The first 16 bytes of the lanes of a store.
fn first_bytes(b: &mut Builder<'_>, lanes: &[Value]) -> [Value; 2] {
    let (mut words, bits) = ([b.i64(0); 2], u64::from(b.ty(lanes[0]).bits()));
    for (at, &lane) in (0..128).step_by(bits as usize).zip(lanes) {
        let number = b.reinterpret(lane, Ty::int(bits as u32));
        let wide = b.resize(number, Ty::I64);
        let moved = b.int_by(IntOp::Shl, wide, at % 64);
        words[at as usize / 64] = b.int(IntOp::Or, words[at as usize / 64], moved);
    }
    words
}

impl Watcher<'_> {
    fn of(&self, b: &mut Builder<'_>, value: Value) -> Value {
        self.taints.get(&value).copied().unwrap_or_else(|| b.i32(0))
    }

    fn of_any(&self, b: &mut Builder<'_>, values: &[Value]) -> Value {
        values.iter().fold(b.i32(0), |taint, &value| {
            let next = self.of(b, value);
            either(b, taint, next)
        })
    }

    /// Adds the values that receive what [`Self::pass`] adds.
    fn with_new_taints(&mut self, m: &mut Module, mut received: Values) -> Values {
        for value in received.clone().into_iter().filter(|&value| self.may.has(value)) {
            let taint = m.new_value(Ty::I32);
            received.push(taint);
            self.taints.insert(value, taint);
        }
        received
    }

    fn pass(&self, b: &mut Builder<'_>, passed: &mut Values, receivers: &[Value]) {
        for (value, &receiver) in passed.clone().into_iter().zip(receivers) {
            if self.may.has(receiver) {
                passed.push(self.of(b, value));
            }
        }
    }

    /// What a tainted condition has chosen is tainted too.
    fn choose(&mut self, m: &mut Module, join: BlockId, conditions: &[Value]) {
        if self.may.any(conditions) {
            m.prepend(join, |b| {
                let chooser = self.of_any(b, conditions);
                for param in b.m.blocks[join].params.clone() {
                    if let Some(taint) = self.taints.get_mut(&param) {
                        *taint = either(b, *taint, chooser);
                    }
                }
            });
        }
    }

    fn call(
        &self,
        b: &mut Builder<'_>,
        name: &'static str,
        args: &[Value],
        types: &[Ty],
    ) -> Values {
        let watch = [b.address(self.shadow), b.special(Special::Thread)];
        b.effect(name, &[&watch, args].concat(), types)
    }

    /// The status buffer, and a site for this place.
    fn reporter(&mut self, b: &mut Builder<'_>, kind: SiteKind) -> [Value; 2] {
        let status = b.m.singleton(ObjectKind::Status);
        [b.address(status), b.i32(self.map.site(kind, b.loc))]
    }

    /// Reports the taint of any of `values`.
    fn matter(&mut self, b: &mut Builder<'_>, values: &[Value]) {
        let taint = self.of_any(b, values);
        self.report(b, taint);
    }

    fn report(&mut self, b: &mut Builder<'_>, taint: Value) {
        if !is_clean(b, taint) {
            let [status, site] = self.reporter(b, SiteKind::Use);
            self.call(b, "gk_watch_use", &[status, site, taint], &[]);
        }
    }

    fn instruction(&mut self, b: &mut Builder<'_>, mut inst: Inst) {
        if inst.loc != Loc::default() {
            self.loc = inst.loc;
        }
        self.pieces.take_if(|(loc, _)| *loc != inst.loc);
        self.keep_order(b, &inst);
        if let Some(callee) = inst.op.callee() {
            let params = b.m.params(callee).clone();
            self.pass(b, &mut inst.args, &params);
            inst.results = self.with_new_taints(b.m, inst.results);
            return b.push(inst);
        }
        let taint = match inst.op {
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) => return self.access(b, &inst),
            Op::Sync(sync) if sync.is_shuffle() => return self.shuffle(b, sync, &inst),
            Op::Sync(_) => {
                self.matter(b, &inst.args);
                return b.push(inst);
            }
            _ if self.may.any(&inst.results) => self.computed(b, &inst),
            _ => return b.push(inst),
        };
        self.taints.extend(inst.results.iter().map(|&result| (result, taint)));
        b.push(inst);
    }

    /// This comes before the instruction, so that whoever is then let through finds it done.
    fn keep_order(&mut self, b: &mut Builder<'_>, inst: &Inst) {
        let (zero, mut parts) = (b.i32(0), self.order.handshake(inst));
        // Volatile accesses keep a warp's lanes in step.
        let converges = inst.op.is_volatile() && !self.targets[&inst.args[0]].shared.is_empty();
        match self.order.event(b.m, inst).or(converges.then_some(Event::Meeting(None))) {
            Some(Event::Barrier) => _ = self.call(b, "gk_watch_barrier", &[], &[]),
            Some(Event::Meeting(mask)) => {
                let is_shuffle = inst.op.sync().is_some_and(Sync::is_shuffle);
                let offered = if is_shuffle { self.of(b, inst.args[1]) } else { zero };
                self.call(b, "gk_watch_meeting", &[mask.unwrap_or(zero), offered], &[]);
            }
            Some(Event::WholeMeeting) => {
                let all = b.i32(u32::MAX);
                self.call(b, "gk_watch_meeting", &[all, zero], &[]);
            }
            Some(Event::Gate(number)) => {
                // It may meet a `__syncthreads`, which only some threads would then have counted.
                let is_first = b.compare_to(Cond::Eq, number, 0);
                self.call(b, "gk_watch_give_up", &[is_first], &[]);
                parts = RELEASES | ACQUIRES;
            }
            Some(Event::Unknown) => {
                let always = b.constant(Ty::Bool, 1);
                self.call(b, "gk_watch_give_up", &[always], &[]);
            }
            None => {}
        }
        if parts != 0 {
            let parts = b.i32(parts);
            self.call(b, "gk_watch_handshake", &[parts], &[]);
        }
    }

    /// The taint of a pure instruction's results.
    fn computed(&self, b: &mut Builder<'_>, inst: &Inst) -> Value {
        use IntOp::{And, Mul, MulNsw, Or};
        match (&inst.op, &inst.args[..]) {
            (Op::Select, &[condition, then, otherwise]) => {
                let [chooser, then, otherwise] =
                    [condition, then, otherwise].map(|it| self.of(b, it));
                let chosen = b.select(condition, then, otherwise);
                either(b, chooser, chosen)
            }
            // It packs fields, of which the clean one may be all that is wanted.
            (Op::Int(Or), &[x, y]) if b.ty(x) != Ty::Bool => {
                let (x, y) = (self.of(b, x), self.of(b, y));
                both(b, x, y)
            }
            (&Op::Int(op @ (And | Or | Mul | MulNsw)), &[x, y]) => {
                let [x, y] = [(x, y), (y, x)].map(|(own, other)| {
                    let (taint, of_other) = (self.of(b, own), self.of(b, other));
                    if is_clean(b, taint) {
                        return taint;
                    }
                    // The other operand may settle the result alone.
                    let settles = b.compare_to(Cond::Eq, other, (op == Or).into());
                    b.select(settles, of_other, taint)
                });
                either(b, x, y)
            }
            _ => self.of_any(b, &inst.args),
        }
    }

    fn shuffle(&mut self, b: &mut Builder<'_>, sync: Sync, inst: &Inst) {
        b.push(inst.clone());
        if self.may.has(inst.results[0]) {
            let (kind, lane) = (b.i32(sync.code() as u32), b.special(Special::Lane));
            let source =
                b.builtin("gk_shuffle_source", &[kind, lane, inst.args[2], inst.args[3]], Ty::I32);
            let threads = b.thread_count();
            let taint = self.call(b, "gk_watch_shuffled", &[source, threads], &[Ty::I32])[0];
            self.taints.insert(inst.results[0], taint);
        }
    }

    /// The shadow is kept after the access, which by then has passed its guard.
    fn access(&mut self, b: &mut Builder<'_>, inst: &Inst) {
        let (address, data) = (inst.args[0], &inst.args[1..]);
        let targets = &self.targets[&address];
        let (is_shared, is_local) = (!targets.shared.is_empty(), self.may.are_kept(targets));
        let (may_be_global, kind) = (targets.global, self.order.kind(b.m, inst, targets));
        let is_store = matches!(inst.op, Op::Store(_));
        self.matter(b, if is_store { &inst.args[..1] } else { &inst.args });
        if is_store && may_be_global && self.may.any(data) {
            let is_global = b.value(Op::InSpace(Space::Global), &[address], Ty::Bool);
            let (taint, zero) = (self.of_any(b, data), b.i32(0));
            let taint = b.select(is_global, taint, zero);
            self.report(b, taint);
        }
        b.push(inst.clone());
        if !is_shared && !is_local {
            return;
        }

        let bytes = Extent::of(b.m, inst).bytes;
        let (place, size, mut taint) =
            (b.value(PLACE_OF, &[address], Ty::I32), b.i32(bytes), b.i32(0));
        let stored = is_store.then(|| self.stored(b, data));
        if is_shared {
            let [status, site] =
                self.reporter(b, SiteKind::Access { write: inst.op.is_write(), bytes });
            let mut args = vec![status, site, place, size];
            if let Op::Atomic(op) = inst.op {
                args.push(b.constant(Ty::Bool, (op == AtomicOp::Exchange).into()));
                taint = self.call(b, "gk_watch_atomic", &args, &[Ty::I32])[0];
            } else if let Some(stored) = stored {
                let [low, high] = first_bytes(b, data);
                args.extend([b.i32(kind), low, high, stored]);
                self.call(b, "gk_watch_write", &args, &[]);
            } else {
                args.push(b.i32(kind));
                taint = self.call(b, "gk_watch_read", &args, &[Ty::I32])[0];
            }
        }
        if is_local {
            let shift = b.i32(self.local_granule.ilog2());
            if let Some(stored) = stored {
                self.call(b, "gk_watch_local_write", &[place, size, shift, stored], &[]);
            } else {
                let kept =
                    self.call(b, "gk_watch_local_read", &[place, size, shift], &[Ty::I32])[0];
                taint = either(b, taint, kept);
            }
        }
        if self.may.any(&inst.results) {
            self.loaded(b, inst, taint);
        }
    }

    /// As for a read, one clean lane makes all clean.
    fn stored(&self, b: &mut Builder<'_>, lanes: &[Value]) -> Value {
        let of_lane = |b: &mut Builder<'_>, lane| match self.may.masked.contains(&lane) {
            true => b.i32(0),
            false => self.of(b, lane),
        };
        lanes[1..].iter().fold(of_lane(b, lanes[0]), |taint, &lane| {
            let next = of_lane(b, lane);
            both(b, taint, next)
        })
    }

    /// The copy of a struct is several loads, which are tainted only if all of them are.
    fn loaded(&mut self, b: &mut Builder<'_>, inst: &Inst, mut taint: Value) {
        let (_, pieces) = self.pieces.get_or_insert_with(|| (inst.loc, Values::new()));
        if let Some(earlier) = pieces.first() {
            taint = both(b, self.taints[earlier], taint);
        }
        pieces.extend_from_slice(&inst.results);
        self.taints.extend(pieces.iter().map(|&piece| (piece, taint)));
    }
}
