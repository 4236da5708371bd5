//! Which functions call which, and which objects they name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::graph::components;
use crate::ir::{FunctionId, Module, ObjectId, ObjectKind, Op, Table};

pub struct Calls {
    /// What each call of a function's body calls.
    pub callees: Table<FunctionId, Vec<FunctionId>>,
    /// The functions that the kernel reaches, in groups of those that reach each other. Each group
    /// comes after all that it calls, so the kernel is last.
    pub groups: Vec<Vec<FunctionId>>,
    /// The objects that several functions name.
    common: FxHashSet<ObjectId>,
}

impl Calls {
    pub fn new(m: &Module) -> Self {
        let mut callees = m.functions.with(Vec::new());
        let mut objects = m.functions.with(Vec::new());
        for function in m.functions.ids() {
            for inst in m.body_insts(function) {
                callees[function].extend(inst.op.callee());
                if let Op::Address(object) = inst.op {
                    objects[function].push(object);
                }
            }
        }
        let groups = components(&[Module::KERNEL], |function| callees[function].clone());
        let (mut first_user, mut common) = (FxHashMap::default(), FxHashSet::default());
        for &function in groups.iter().flatten() {
            for &object in &objects[function] {
                if *first_user.entry(object).or_insert(function) != function {
                    common.insert(object);
                }
            }
        }
        Self { callees, groups, common }
    }

    /// Each function after those that it calls, unless they call it too.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = FunctionId> {
        self.groups.iter().flatten().copied()
    }

    pub fn is_recursive(&self, group: &[FunctionId]) -> bool {
        group.len() > 1 || self.callees[group[0]].contains(&group[0])
    }

    /// Whether the object is private memory that one function alone names.
    pub fn is_local(&self, m: &Module, object: ObjectId) -> bool {
        matches!(m.objects[object].kind, ObjectKind::Private | ObjectKind::Stack)
            && !self.common.contains(&object)
    }

    /// Whether a copy of the function that names the object needs a copy of that too.
    pub fn is_variable(&self, m: &Module, object: ObjectId) -> bool {
        self.is_local(m, object) && m.objects[object].kind != ObjectKind::Stack
    }
}
