//! Decides which functions LLVM inlines, and which stay calls.
//!
//! Inlining is the rule, since it lets variables leave memory and constants fold. A function stays
//! a call if it is recursive, if it is `__noinline__` and has no sync point, or if its copies would
//! add much to a kernel: a driver's time grows faster than the function that it compiles.

mod dependent;
mod survey;

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::dependent::mark_dependent_calls;
pub use self::survey::Survey;
use super::llvm::Val;
use crate::ir::{SIZE_LIMIT, Wish};

/// A function stays a call if, for any of these pairs, it has the first weight and its further
/// copies together have the second.
type Bounds = &'static [(u64, u64)];
const PLAIN: Bounds = &[(64, 2_000), (16, 20_000)];
const FORCE_INLINED: Bounds = &[(1_024, 3_000), (32, 200_000)];
/// Counts only the copies that are written out. Those that `#pragma unroll` makes are asked for
/// twice over, and tiled kernels are made of them.
const FORCE_INLINED_BY_HAND: Bounds = &[(512, 3_000), (128, 6_000)];
/// A call of a lambda keeps all that it captures in memory, for its caller too, and a pointer in
/// memory has no known address space. That costs more than many copies do.
const CAPTURING: Bounds = &[(128, 30_000), (32, 200_000)];
/// These are inlined in our IR, where their calls may first come to share one copy.
const WITH_SYNC_POINTS: Bounds = &[(100, 5_500)];

/// A kernel of this weight is also cut at each function of [`LARGE_PART`], however few its calls.
const LARGE_KERNEL: u64 = 8_000;
const LARGE_PART: u64 = 1_000;

#[derive(Default)]
pub struct Plan {
    pub recursive: FxHashSet<String>,
    /// The functions that some kernel calls and does not inline.
    pub called: FxHashSet<String>,
    /// The functions that pass [`SIZE_LIMIT`] all the same.
    pub too_large: FxHashSet<String>,
    /// The functions of the kernels that would pass it if everything were inlined.
    pub explosive: FxHashSet<String>,
    /// Those of `called` that each kernel does inline, so that it does not suffer for another.
    exceptions: Vec<(String, FxHashSet<String>)>,
}

struct Planner<'a> {
    survey: &'a Survey,
    wishes: Vec<Option<Wish>>,
    /// Whether each function stays a call, whatever its weight.
    fixed: Vec<bool>,
    /// The weight of each function with all else inlined.
    weights: Vec<u64>,
    address_taken: Vec<usize>,
}

impl Plan {
    pub fn new(
        survey: &Survey,
        wishes: &FxHashMap<String, Wish>,
        kernels: &[&str],
        address_taken: &[String],
    ) -> Self {
        let planner = Planner::new(survey, wishes, address_taken);
        let kernels = kernels.iter().filter_map(|name| survey.index(name));
        let choices: Vec<_> = kernels.map(|kernel| (kernel, planner.choose(kernel))).collect();
        let mut called = planner.fixed.clone();
        for &function in choices.iter().flat_map(|(_, choice)| &choice.called) {
            called[function] = true;
        }
        // A function that no selected kernel reaches is not dropped if its address is taken.
        for &root in &planner.address_taken {
            planner.choose(root).called.into_iter().for_each(|function| called[function] = true);
        }
        let sizes = survey.totals(|function| function.size, &called);
        let names = |wanted: &dyn Fn(usize) -> bool| {
            let indices = (0..survey.functions.len()).filter(|&index| wanted(index));
            indices.map(|index| survey.functions[index].name.clone()).collect()
        };
        let too_large = |index: usize| sizes[index] > SIZE_LIMIT as u64;
        let exceptions = |(kernel, choice): &(usize, Choice)| {
            let all = choice.inlined.iter().filter(|&&it| called[it] && !too_large(it));
            let name = |&index: &usize| survey.functions[index].name.clone();
            (name(kernel), all.map(name).collect())
        };
        let explosive = choices.iter().filter(|(it, _)| planner.weights[*it] > SIZE_LIMIT as u64);
        let explosive: FxHashSet<_> = explosive.flat_map(|(_, choice)| &choice.called).collect();
        Self {
            explosive: names(&|index| explosive.contains(&index)),
            recursive: names(&|index| survey.functions[index].is_recursive),
            called: names(&|index| called[index]),
            too_large: names(&too_large),
            exceptions: choices.iter().map(exceptions).collect(),
        }
    }

    /// Asks LLVM to inline the exceptions that stand in the kernels by now. Returns whether there
    /// were any.
    pub fn mark_calls_in_kernels(&self, module: &Module<'_>) -> bool {
        let mut marked = false;
        for (kernel, inlined) in self.exceptions.iter().filter(|(_, all)| !all.is_empty()) {
            for (call, callee) in Val::function(module, kernel).into_iter().flat_map(Val::calls) {
                if callee.is_function() && inlined.contains(&*callee.name()) {
                    marked |= call.add_call_attribute("alwaysinline");
                }
            }
        }
        marked
    }
}

/// How often a function would stand in a kernel.
#[derive(Clone, Copy, Default)]
struct Copies {
    all: u64,
    /// Without unrolling.
    written: u64,
}

impl Copies {
    const ONE: Self = Self { all: 1, written: 1 };
}

/// What one kernel does with the functions that it reaches.
#[derive(Default)]
struct Choice {
    called: Vec<usize>,
    inlined: Vec<usize>,
}

impl<'a> Planner<'a> {
    fn new(survey: &'a Survey, wishes: &FxHashMap<String, Wish>, address_taken: &[String]) -> Self {
        let wishes: Vec<_> =
            survey.functions.iter().map(|it| wishes.get(&it.name).copied()).collect();
        let fixed: Vec<_> = (survey.functions.iter().zip(&wishes))
            .map(|(it, wish)| it.is_recursive || (*wish == Some(Wish::Call) && !it.synchronises))
            .collect();
        let weights = survey.totals(|function| function.weight, &fixed);
        let address_taken = address_taken.iter().filter_map(|name| survey.index(name)).collect();
        Self { survey, wishes, fixed, weights, address_taken }
    }

    /// Callers are decided first, since a function that stays a call holds its callees once.
    fn choose(&self, root: usize) -> Choice {
        let functions = &self.survey.functions;
        let mut roots = vec![root];
        if functions[root].calls_pointers {
            roots.extend(&self.address_taken);
        }
        let reached = self.survey.reached(roots.clone());
        let mut copies = vec![Copies::default(); functions.len()];
        roots.iter().for_each(|&root| copies[root] = Copies::ONE);
        let mut choice = Choice::default();
        for (index, function) in functions.iter().enumerate().rev() {
            if !reached.contains(&index) {
                continue;
            }
            let stays =
                self.fixed[index] || (index != root && self.is_heavy(index, copies[index], root));
            (if stays { &mut choice.called } else { &mut choice.inlined }).push(index);
            let is_one = function.is_recursive || (stays && !function.synchronises);
            let own = if is_one { Copies::ONE } else { copies[index] };
            for &callee in &function.callees {
                copies[callee].all = copies[callee].all.saturating_add(own.all);
            }
            for &callee in &function.written_callees {
                copies[callee].written = copies[callee].written.saturating_add(own.written);
            }
        }
        choice
    }

    fn is_heavy(&self, index: usize, copies: Copies, root: usize) -> bool {
        let weight = self.weights[index];
        let passes = |bounds: Bounds, copies: u64| {
            let growth = weight.saturating_mul(copies.saturating_sub(1));
            bounds.iter().any(|&(least, most)| weight >= least && growth >= most)
        };
        if self.survey.functions[index].captures {
            passes(CAPTURING, copies.all)
        } else if self.survey.functions[index].synchronises {
            passes(WITH_SYNC_POINTS, copies.all)
        } else if self.wishes[index] == Some(Wish::Inline) {
            passes(FORCE_INLINED, copies.all) || passes(FORCE_INLINED_BY_HAND, copies.written)
        } else {
            let whole = self.weights[root];
            passes(PLAIN, copies.all)
                || (whole >= LARGE_KERNEL && (LARGE_PART..=whole / 2).contains(&weight))
        }
    }
}
