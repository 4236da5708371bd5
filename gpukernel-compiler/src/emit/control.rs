//! Blocks and the jumps between them. Each natural loop is wrapped in a `for`, to carry its hint.

use std::fmt::Write;

use super::{Emitter, line};
use crate::ir::{BlockId, Edge, Flow, LoopHint, Terminator, Value};

impl Emitter<'_> {
    pub(super) fn blocks(&mut self) {
        let (m, cfg) = (self.m, self.cfg);
        let mut loops = cfg.loops.iter().peekable();
        let mut open = Vec::new();
        for (position, &block) in cfg.order.iter().enumerate() {
            _ = write!(self.body, "b{}:", block.0);
            if let Some(each) = loops.next_if(|each| each.header == block) {
                let (before, hint) = match m.blocks[block].hint {
                    LoopHint::None => ("", ""),
                    LoopHint::Unroll => (";\n", "#pragma unroll\n"),
                    LoopHint::NoUnroll => (";\n", "#pragma unroll 1\n"),
                    LoopHint::Independent => ("; ", self.named("GK_INDEPENDENT")),
                    LoopHint::Row => ("; ", self.named("GK_ROW_LOOP")),
                    LoopHint::Compact => ("; ", self.named("GK_COMPACT")),
                    LoopHint::Spare => ("; ", self.named("GK_SPARE")),
                    LoopHint::IndependentSpare => ("; ", self.named("GK_INDEPENDENT_SPARE")),
                    LoopHint::Simd => (";\n#if GK_LANES\n", self.named("GK_SIMD_LOOP")),
                    LoopHint::LateSimd => (";\n#if GK_LATE_LANES\n", self.named("GK_SIMD_LOOP")),
                };
                _ = write!(self.body, "{before}{hint} for (;;) {{");
                open.push(each);
            }
            self.body += "\n";
            self.instructions(block);
            self.terminator(block, &m.blocks[block].term);
            while let Some(each) = open.pop_if(|each| each.span.end == position + 1) {
                _ = writeln!(self.body, "again{}:; }}", each.header.0);
                if matches!(m.blocks[each.header].hint, LoopHint::Simd | LoopHint::LateSimd) {
                    self.body += "#endif\n";
                }
            }
        }
    }

    fn terminator(&mut self, from: BlockId, term: &Terminator) {
        let Some((last, others)) = term.edges.split_last() else {
            if let Some(statement) = self.before_leaving(from, None) {
                line!(self, "{statement}");
            }
            return self.return_from(&term.args);
        };
        if let Flow::Switch(keys) = &term.flow {
            line!(self, "switch ((ulong){}) {{", self.operand(term.args[0]));
            for (key, edge) in keys.iter().zip(others) {
                line!(self, "case {key}ul: {}", self.edge(from, edge));
            }
            line!(self, "}}");
        } else if let [taken] = others {
            line!(self, "if ({}) {}", self.operand(term.args[0]), self.edge(from, taken));
        }
        line!(self, "{}", self.edge(from, last));
    }

    /// One statement that sets the target's parameters, all at once, and jumps.
    fn edge(&self, from: BlockId, edge: &Edge) -> String {
        let label = if self.cfg.dominates(edge.target, from) { "again" } else { "b" };
        let jump = format!("goto {label}{};", edge.target.0);
        let params = &self.m.blocks[edge.target].params;
        let saved: Vec<_> = self.overwritten(edge).collect();
        let mut moves: String =
            saved.iter().map(|value| format!("t{0} = v{0}; ", value.0)).collect();
        for (&param, &arg) in params.iter().zip(&edge.args).filter(|(param, arg)| param != arg) {
            let source =
                if saved.contains(&arg) { format!("t{}", arg.0) } else { self.operand(arg) };
            _ = write!(moves, "v{} = {source}; ", param.0);
        }
        if let Some(statement) = self.before_leaving(from, Some(edge.target)) {
            _ = write!(moves, "{statement} ");
        }
        if moves.is_empty() { jump } else { format!("{{ {moves}{jump} }}") }
    }

    /// The target's parameters that an edge also passes on, so that it must save them first.
    pub(super) fn overwritten(&self, edge: &Edge) -> impl Iterator<Item = Value> {
        let params = &self.m.blocks[edge.target].params;
        let moves = params.iter().zip(&edge.args);
        moves.filter(|(param, arg)| param != arg && params.contains(arg)).map(|(_, &arg)| arg)
    }
}
