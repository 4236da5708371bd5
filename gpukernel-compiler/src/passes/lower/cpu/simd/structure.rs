//! A loop's body as graphs without cycles: one for the body, and one for each loop inside it.

use super::Row;
use crate::analysis::{Cfg, Loop};
use crate::ir::*;

/// Larger bodies take a driver too long, and their masks leave few lanes on.
const MOST_BLOCKS: usize = 400;
const MOST_EDGES: usize = 16;

/// One round of a loop.
pub struct Level {
    /// With those of inner loops, in the order of [`Cfg::order`].
    pub blocks: Vec<BlockId>,
    /// In that order too. Their number stands for the end of the round.
    pub nodes: Vec<Node>,
}

/// A block, or a whole inner loop.
pub struct Node {
    pub head: BlockId,
    pub inner: Option<Level>,
    pub next: Vec<usize>,
    /// How many edges lead to it.
    pub entries: usize,
    pub dominator: usize,
    /// The first node that every way on from it passes through.
    pub meeting: usize,
}

impl Level {
    /// `None` if the row's control flow is not made of loops with one entry and one way back.
    pub fn of_row(m: &Module, cfg: &Cfg, row: &Row) -> Option<Self> {
        let whole = cfg.loops.iter().find(|each| each.header == row.header)?;
        let (&last, blocks) = cfg.body(whole).split_last()?;
        let is_orderly = |&block: &BlockId| {
            let term = &m.blocks[block].term;
            (1..=MOST_EDGES).contains(&term.edges.len())
                && term
                    .successors()
                    .all(|to| cfg.contains(whole, to) && !cfg.is_irreducible(block, to))
        };
        (last == row.step && blocks.len() <= MOST_BLOCKS && blocks.iter().all(is_orderly))
            .then(|| Self::new(m, cfg, blocks))?
    }

    fn of_loop(m: &Module, cfg: &Cfg, each: &Loop) -> Option<Self> {
        let [latch] = each.latches[..] else {
            return None;
        };
        (m.blocks[latch].term.flow == Flow::Jump).then(|| Self::new(m, cfg, cfg.body(each)))?
    }

    fn new(m: &Module, cfg: &Cfg, blocks: &[BlockId]) -> Option<Self> {
        let (mut nodes, mut node_of) = (Vec::new(), Vec::new());
        while let Some(&head) = blocks.get(node_of.len()) {
            let inner = match cfg.loops.iter().find(|each| each.header == head) {
                Some(each) if !nodes.is_empty() => Some(Self::of_loop(m, cfg, each)?),
                _ => None,
            };
            let size = inner.as_ref().map_or(1, |inner| inner.blocks.len());
            node_of.resize(node_of.len() + size, nodes.len());
            nodes.push(Node {
                head,
                inner,
                next: Vec::new(),
                entries: 0,
                dominator: 0,
                meeting: 0,
            });
        }

        let (start, end) = (cfg.position[blocks[0]], nodes.len());
        let mut before = vec![Vec::new(); end + 1];
        for (&block, &from) in blocks.iter().zip(&node_of) {
            for target in m.blocks[block].term.successors() {
                let place = cfg.position[target].checked_sub(start).filter(|&place| place > 0);
                let to = place.and_then(|place| node_of.get(place)).copied().unwrap_or(end);
                if to != from {
                    nodes[from].next.push(to);
                    before[to].push(from);
                }
            }
        }
        if nodes.iter().any(|node| node.next.is_empty()) {
            return None;
        }
        let dominators = graph::dominators(end, |node| before[node].iter().copied());
        let meetings =
            graph::dominators(end + 1, |back| nodes[end - back].next.iter().map(|&to| end - to));
        for (index, node) in nodes.iter_mut().enumerate() {
            node.entries = before[index].len();
            (node.dominator, node.meeting) = (dominators[index], end - meetings[end - index]);
        }
        Some(Self { blocks: blocks.to_vec(), nodes })
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.contains(&block)
    }

    /// The nodes that `index` is the immediate dominator of, in order.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        (index + 1..self.nodes.len()).filter(move |&child| self.nodes[child].dominator == index)
    }

    pub fn dominates(&self, above: usize, mut below: usize) -> bool {
        while below > above {
            below = self.nodes[below].dominator;
        }
        below == above
    }

    /// Whether all that passes through the node's dominator comes to it.
    pub fn is_certain(&self, index: usize) -> bool {
        self.nodes[self.nodes[index].dominator].meeting == index
    }

    /// The nodes that lie on the ways from `index` to its meeting, with that.
    pub fn apart_from(&self, index: usize) -> Vec<usize> {
        let meeting = self.nodes[index].meeting;
        let next = |node: usize| {
            let ways = self.nodes.get(node).filter(|_| node != meeting);
            ways.into_iter().flat_map(|node| node.next.iter().copied())
        };
        let found = graph::reverse_postorder(index, next).into_iter().skip(1);
        found.filter(|&node| node < self.nodes.len()).collect()
    }
}
