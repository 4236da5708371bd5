//! The shape of the control flow: block order, dominators, natural loops and post-dominators.

use std::ops::Range;

use crate::ir::graph::{dominators, reverse_postorder};
use crate::ir::{BlockId, FunctionId, Module, Table};

pub struct Loop {
    pub header: BlockId,
    /// The blocks with an edge back to the header.
    pub latches: Vec<BlockId>,
    /// Its blocks, as positions in [`Cfg::order`].
    pub span: Range<usize>,
}

pub struct Cfg {
    /// The reachable blocks in a reverse postorder that keeps each function's and each loop's
    /// blocks together.
    pub order: Vec<BlockId>,
    pub position: Table<BlockId, usize>,
    /// `None` for a block that is not in `order`.
    pub owner: Table<BlockId, Option<FunctionId>>,
    /// Reachable predecessors, once for each edge.
    pub predecessors: Table<BlockId, Vec<BlockId>>,
    /// Outer loops come before the loops inside them.
    pub loops: Vec<Loop>,
    /// The interval of each block in a preorder walk of the dominator tree.
    subtree: Table<BlockId, Range<usize>>,
}

impl Cfg {
    /// Of the kernel alone.
    pub fn new(m: &Module) -> Self {
        Self::of(m, [Module::KERNEL])
    }

    /// Of every function.
    pub fn whole(m: &Module) -> Self {
        Self::of(m, m.functions.ids())
    }

    pub fn of(m: &Module, functions: impl IntoIterator<Item = FunctionId>) -> Self {
        let (mut order, mut owner) = (Vec::new(), m.blocks.with(None));
        for function in functions {
            for block in m.body(function) {
                owner[block] = Some(function);
                order.push(block);
            }
        }
        let mut predecessors = m.blocks.with(Vec::new());
        for &block in &order {
            m.blocks[block].term.successors().for_each(|next| predecessors[next].push(block));
        }
        let mut cfg = Self {
            order: Vec::new(),
            position: m.blocks.with(usize::MAX),
            owner,
            predecessors,
            loops: Vec::new(),
            subtree: m.blocks.with(0..0),
        };
        cfg.set_order(order);
        cfg.find_dominators();
        cfg.find_loops();
        cfg
    }

    fn set_order(&mut self, order: Vec<BlockId>) {
        for (position, &block) in order.iter().enumerate() {
            self.position[block] = position;
        }
        self.order = order;
    }

    fn find_dominators(&mut self) {
        // Node 0 stands above the entries of all functions.
        let count = self.order.len() + 1;
        let parents = dominators(count, |node| {
            let before = &self.predecessors[self.order[node - 1]];
            let nodes = before.iter().map(|&block| self.position[block] + 1);
            nodes.chain(before.is_empty().then_some(0))
        });
        let mut sizes = vec![1; count];
        for node in (1..count).rev() {
            sizes[parents[node]] += sizes[node];
        }
        let mut next_free = vec![1; count];
        for node in 1..count {
            let start = next_free[parents[node]];
            next_free[parents[node]] += sizes[node];
            next_free[node] = start + 1;
            self.subtree[self.order[node - 1]] = start..start + sizes[node];
        }
    }

    fn find_loops(&mut self) {
        // Each block's key lists the headers around it, outermost first. Sorting by it keeps
        // loops together without turning a forward edge around.
        let mut keys = self.position.with(Vec::new());
        for &header in &self.order {
            let from = self.predecessors[header].iter().copied();
            let mut latches: Vec<_> = from.filter(|&block| self.dominates(header, block)).collect();
            if latches.is_empty() {
                continue;
            }
            latches.dedup();
            let body = reverse_postorder(header, |block| {
                let before = if block == header { &latches } else { &self.predecessors[block] };
                before.iter().copied()
            });
            body.iter().for_each(|&block| keys[block].push(self.position[header]));
            self.loops.push(Loop { header, latches, span: 0..body.len() });
        }
        let mut order = std::mem::take(&mut self.order);
        order.iter().for_each(|&block| keys[block].push(self.position[block]));
        order.sort_by(|&a, &b| keys[a].cmp(&keys[b]));
        self.set_order(order);
        for each in &mut self.loops {
            let start = self.position[each.header];
            each.span = start..start + each.span.len();
        }
        self.loops.sort_by_key(|each| each.span.start);
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.subtree[a].contains(&self.subtree[b].start)
    }

    /// The header of the innermost loop around `block`.
    pub fn loop_of(&self, block: BlockId) -> Option<BlockId> {
        self.loops.iter().rfind(|each| self.contains(each, block)).map(|each| each.header)
    }

    pub fn is_reducible(&self, m: &Module) -> bool {
        let edges_fit = |&from: &BlockId| {
            m.blocks[from].term.successors().all(|to| !self.is_irreducible(from, to))
        };
        self.order.iter().all(edges_fit)
    }

    pub fn body(&self, of: &Loop) -> &[BlockId] {
        &self.order[of.span.clone()]
    }

    pub fn contains(&self, outer: &Loop, block: BlockId) -> bool {
        outer.span.contains(&self.position[block])
    }

    /// Whether the edge closes a cycle that is not a natural loop.
    pub fn is_irreducible(&self, from: BlockId, to: BlockId) -> bool {
        self.position[to] <= self.position[from] && !self.dominates(to, from)
    }

    /// The first block that every way on from each block passes through; `None` where that is
    /// only the end of the thread. A loop that never ends counts as ending at its last block.
    pub fn post_dominators(&self, m: &Module) -> Table<BlockId, Option<BlockId>> {
        let is_exit = |block: &BlockId| m.blocks[*block].term.edges.is_empty();
        let mut ends: Vec<_> = self.order.iter().copied().filter(is_exit).collect();
        let order = loop {
            let order = reverse_postorder(None, |node: Option<BlockId>| {
                node.map_or(&ends, |block| &self.predecessors[block]).iter().copied().map(Some)
            });
            let mut reached = m.blocks.with(false);
            order.iter().flatten().for_each(|&block| reached[block] = true);
            match self.order.iter().rfind(|&&block| !reached[block]) {
                Some(&endless) => ends.push(endless),
                None => break order,
            }
        };
        let mut number = m.blocks.with(0);
        for (index, &block) in order.iter().flatten().enumerate() {
            number[block] = index + 1;
        }
        let mut is_end = m.blocks.with(false);
        ends.iter().for_each(|&block| is_end[block] = true);
        let parents = dominators(order.len(), |node| {
            let block = order[node].expect("only the root stands for the end");
            let next = m.blocks[block].term.successors().map(|next| number[next]);
            next.chain(is_end[block].then_some(0))
        });
        let mut result = m.blocks.with(None);
        self.order.iter().for_each(|&block| result[block] = order[parents[number[block]]]);
        result
    }
}
