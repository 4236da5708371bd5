//! Graph algorithms, free of recursion so that a long kernel cannot overflow the stack.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

pub fn reverse_postorder<N, I>(start: N, successors: impl Fn(N) -> I) -> Vec<N>
where
    N: Copy + Eq + Hash,
    I: Iterator<Item = N>,
{
    let mut order = Vec::new();
    let mut seen = FxHashSet::from_iter([start]);
    let mut stack = vec![(start, successors(start))];
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&next| seen.insert(next)) {
            Some(next) => stack.push((next, successors(next))),
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The strongly connected components of what `roots` reach, each after all those that it reaches.
pub fn components<N: Copy + Eq + Hash>(
    roots: &[N],
    successors: impl Fn(N) -> Vec<N>,
) -> Vec<Vec<N>> {
    let from = |node: Option<N>| node.map_or_else(|| roots.to_vec(), &successors);
    let order = reverse_postorder(None, |node| from(node).into_iter().map(Some));
    let mut predecessors = FxHashMap::<N, Vec<N>>::default();
    for &node in order.iter().flatten() {
        for next in successors(node) {
            predecessors.entry(next).or_default().push(node);
        }
    }
    let mut placed = FxHashSet::default();
    let mut found = Vec::new();
    for &node in order.iter().flatten() {
        if placed.contains(&node) {
            continue;
        }
        let members = reverse_postorder(node, |member| {
            let all = predecessors.get(&member).into_iter().flatten().copied();
            all.filter(|before| !placed.contains(before))
        });
        placed.extend(members.iter().copied());
        found.push(members);
    }
    found.reverse();
    found
}

/// The immediate dominator of each node, where nodes are numbered in reverse postorder. The root,
/// node 0, is its own.
pub fn dominators<I: Iterator<Item = usize>>(
    count: usize,
    predecessors: impl Fn(usize) -> I,
) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut parents = vec![UNKNOWN; count];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for node in 1..count {
            let known = predecessors(node).filter(|&before| parents[before] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            let common = common.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[node], common) != common;
        }
    }
    parents
}
