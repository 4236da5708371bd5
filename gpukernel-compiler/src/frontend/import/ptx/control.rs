//! Guards, labels and branches within one `asm` statement.

use super::registers::fit;
use super::{Kind, Machine};
use crate::frontend::ptx_text::{Item, Statement};
use crate::ir::{BlockId, Edge, Inst, IntOp, Op, Terminator, Value, Values};

/// A scope goes by the index of its opening brace among the items. The outermost has none.
type Scope = Option<usize>;

struct Label<'a> {
    scope: Scope,
    name: &'a str,
    /// Once it has been passed: its block, whose parameters are the registers that can change.
    block: Option<BlockId>,
}

pub struct Labels<'a> {
    all: Vec<Label<'a>>,
    open: Vec<Scope>,
    /// Each block that ends in a jump, with the label's index and the registers at that point.
    jumps: Vec<(BlockId, usize, Vec<Value>)>,
}

impl<'a> Labels<'a> {
    pub fn new(items: &[Item<'a>]) -> Self {
        let mut labels = Self { all: Vec::new(), open: vec![None], jumps: Vec::new() };
        for (index, item) in items.iter().enumerate() {
            labels.pass(index, item);
            let scope = labels.open.last().copied().flatten();
            labels.all.extend(item.label().map(|name| Label { scope, name, block: None }));
        }
        labels.open = vec![None];
        labels
    }

    pub fn pass(&mut self, index: usize, item: &Item<'_>) {
        match item {
            Item::Open => self.open.push(Some(index)),
            Item::Close if self.open.len() > 1 => _ = self.open.pop(),
            _ => {}
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        let within = |&scope| self.all.iter().position(|it| it.scope == scope && it.name == name);
        self.open.iter().rev().find_map(within)
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn label(&mut self, name: &str) {
        let Some(label) = self.labels.find(name) else {
            return;
        };
        self.jump(label);
        let (changing, values) = (self.registers.changing(), self.registers.values());
        for index in changing {
            let param = self.b.m.new_value(self.b.ty(values[index]));
            self.b.m.blocks[self.b.block].params.push(param);
            self.registers.set(index, param);
        }
        self.labels.all[label].block = Some(self.b.block);
    }

    pub(super) fn branch(&mut self) -> Option<()> {
        self.take("uni");
        let [name] = self.operands[..].try_into().ok()?;
        let Some(label) = self.labels.find(name) else {
            return self.fail(format!("the label `{name}` is outside this `asm` statement"));
        };
        self.jump(label);
        Some(())
    }

    /// Leaves the block for [`Self::join_labels`] to end, and goes on in a new one.
    fn jump(&mut self, label: usize) {
        self.save_carry();
        let values = self.registers.values();
        let passed = self.registers.changing().into_iter().map(|index| values[index]).collect();
        self.labels.jumps.push((self.b.block, label, passed));
        self.b.block = self.b.m.new_block(&[]);
    }

    /// A register that is declared between a jump and its label is unset there, so any value will do.
    pub(super) fn join_labels(&mut self) {
        let last = self.b.block;
        for (from, label, passed) in std::mem::take(&mut self.labels.jumps) {
            let target = self.labels.all[label].block.expect("every label has been passed");
            self.b.block = from;
            let types = self.b.m.types(&self.b.m.blocks[target].params);
            let argument = |(index, &ty)| match passed.get(index) {
                Some(&value) => fit(self.b, value, ty, false),
                None => self.b.constant(ty, 0),
            };
            let args: Values = types.iter().enumerate().map(argument).collect();
            self.b.terminate(Terminator::jump(Edge::new(target, &args)));
        }
        self.b.block = last;
    }

    pub(super) fn guarded(&mut self, guard: &str, statement: &Statement<'a>) -> Option<()> {
        let condition = self.read(guard, Kind::PREDICATE)?;
        if statement.uses_carry() {
            self.registers.carry = Some(self.carry());
        }
        let (before, carry) = (self.registers.values(), self.registers.carry);
        let (skip, taken) = (self.b.block, self.b.m.new_block(&[]));
        self.b.block = taken;
        self.instruction(statement)?;
        let now = self.registers.values();
        let changed: Vec<_> = (0..before.len()).filter(|&it| before[it] != now[it]).collect();
        let mut pairs: Vec<_> = changed.iter().map(|&it| [now[it], before[it]]).collect();
        pairs.extend(carry.map(|old| [self.registers.carry.unwrap_or(old), old]));
        let mut merged = self.merge(condition, [skip, taken], &pairs);
        if carry.is_some() {
            self.registers.carry = merged.pop();
        }
        changed.into_iter().zip(merged).for_each(|(index, value)| self.registers.set(index, value));
        Some(())
    }

    /// Runs what was emitted from `taken` on if `condition` holds at the end of `skip`. Gives the first
    /// of each pair if it does, and else the second.
    fn merge(
        &mut self,
        condition: Value,
        [skip, taken]: [BlockId; 2],
        pairs: &[[Value; 2]],
    ) -> Values {
        let last = std::mem::replace(&mut self.b.block, skip);
        let new: Values = pairs.iter().map(|pair| pair[0]).collect();
        let old: Values =
            pairs.iter().map(|&[new, old]| self.b.reinterpret(old, self.b.ty(new))).collect();
        // Checked mode reports a division by zero, so that must stay under its guard.
        let is_harmless = |inst: &Inst| inst.op.is_pure() && !divides(&inst.op);
        if last == taken && self.b.m.blocks[taken].insts.iter().all(is_harmless) {
            self.b.jump(taken, &[]);
            return new
                .iter()
                .zip(old)
                .map(|(&new, old)| self.b.select(condition, new, old))
                .collect();
        }
        let after = self.b.m.new_block(&self.b.m.types(&new));
        self.b.end(Terminator::branch(condition, taken, Edge::new(after, &old)), last);
        self.b.jump(after, &new)
    }
}

fn divides(op: &Op) -> bool {
    use IntOp::{SDiv, SRem, UDiv, URem};
    matches!(op, Op::Int(UDiv | SDiv | URem | SRem))
}
