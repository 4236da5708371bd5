//! The containers of the IR: values, memory objects, blocks, functions and the module.

use gpukernel_abi::Frames;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    BlockId, Effects, FunctionId, Loc, ObjectId, Op, Space, Table, Ty, Value, low_bits, signed,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueInfo {
    pub ty: Ty,
    /// A constant belongs to no block. The only constant pointer is null.
    pub constant: Option<u64>,
    /// It holds a number of that type for each of [`LANES`](super::LANES) threads.
    pub is_vector: bool,
}

/// A piece of memory that [`Op::Address`] names.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub kind: ObjectKind,
    pub size: u64,
    pub align: u32,
    /// For messages; may be empty.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Private,
    /// A thread's copy of the struct at this offset of the argument block, before the `arguments`
    /// pass has filled it.
    Parameter(u32),
    /// The frames of a thread's recursive calls. Unlike a local variable, it is not copied with the
    /// functions that use it.
    Stack,
    /// In the `cpu` lowering, a private array with `size` bytes for each thread of the block.
    PerThread,
    Shared,
    DynamicShared,
    /// Shared memory for a lowering's own use, with `size` bytes for each thread after a header.
    Exchange,
    /// Shared memory for the `matrices` pass, with `size` bytes for each thread.
    Staging,
    /// This element of the artifact's variables.
    Variable(u32),
    Status,
    /// Global memory with `size` bytes for each thread of the block.
    Scratch,
    /// What threads keep from one phase to the next.
    Frames(Frames),
    /// This block's part of checked mode's records of shared memory.
    Shadow(Shadow),
    /// The device's heap. Checked mode looks at it without allocating.
    Heap {
        allocates: bool,
    },
}

/// The sizes in the layout that `prelude/shadow.cl` describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shadow {
    /// Of the static shared arrays together. A multiple of 16.
    pub static_bytes: u32,
    pub has_dynamic: bool,
    /// The bytes of shared memory that have one cell.
    pub granule: u32,
    pub cell_bytes: u32,
    pub per_thread: u32,
}

impl ObjectKind {
    /// Whether it is shared memory whose contents last from one sync point to the next.
    pub fn is_shared_array(self) -> bool {
        matches!(self, Self::Shared | Self::DynamicShared)
    }

    pub fn space(self) -> Space {
        match self {
            Self::Private | Self::Parameter(_) | Self::Stack | Self::PerThread => Space::Private,
            Self::Shared | Self::DynamicShared | Self::Exchange | Self::Staging => Space::Shared,
            Self::Variable(_)
            | Self::Status
            | Self::Scratch
            | Self::Frames(_)
            | Self::Shadow(_)
            | Self::Heap { .. } => Space::Global,
        }
    }
}

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub results: Values,
    pub loc: Loc,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub target: BlockId,
    pub args: Values,
}

impl Edge {
    pub fn new(target: BlockId, args: &[Value]) -> Self {
        Self { target, args: args.into() }
    }
}

impl From<BlockId> for Edge {
    fn from(target: BlockId) -> Self {
        Self::new(target, &[])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Flow {
    /// Ends the thread.
    #[default]
    Exit,
    /// Leaves a called function with the terminator's arguments as its results.
    Return,
    Jump,
    /// Takes the first edge if its argument is true, else the second.
    Branch,
    /// Takes the edge of the case that equals its argument, else the last.
    Switch(Vec<u64>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terminator {
    pub flow: Flow,
    pub args: Values,
    pub edges: Vec<Edge>,
}

impl Terminator {
    pub fn jump(edge: impl Into<Edge>) -> Self {
        Self { flow: Flow::Jump, args: Values::new(), edges: vec![edge.into()] }
    }

    pub fn returning(results: &[Value]) -> Self {
        Self { flow: Flow::Return, args: results.into(), edges: Vec::new() }
    }

    pub fn branch(condition: Value, then: impl Into<Edge>, otherwise: impl Into<Edge>) -> Self {
        let edges = vec![then.into(), otherwise.into()];
        Self { flow: Flow::Branch, args: [condition][..].into(), edges }
    }

    pub fn switch(value: Value, cases: Vec<(u64, Edge)>, default: impl Into<Edge>) -> Self {
        let (keys, mut edges): (_, Vec<_>) = cases.into_iter().unzip();
        edges.push(default.into());
        Self { flow: Flow::Switch(keys), args: [value][..].into(), edges }
    }

    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + '_ {
        self.edges.iter().map(|edge| edge.target)
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> + '_ {
        let passed = self.edges.iter().flat_map(|edge| &edge.args);
        self.args.iter().chain(passed).copied()
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let passed = self.edges.iter_mut().flat_map(|edge| &mut edge.args);
        self.args.iter_mut().chain(passed)
    }
}

/// What the driver's compiler is told about the loop that a block heads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopHint {
    #[default]
    None,
    Unroll,
    NoUnroll,
    /// All its rounds fit in a vector or two.
    Row,
    /// Iterations are CUDA threads that do not depend on each other.
    Independent,
    /// Not worth the time that vectorising or unrolling it would take. On a block that ends in a
    /// switch, it says so of the arms.
    Compact,
    /// It holds vectors, so it is left out where the device has none.
    Simd,
    /// The same, and also from the kernel's first build.
    LateSimd,
    /// A loop with vectors stands beside it. It is `Compact` while the block's shape is unknown and
    /// the device has vectors. Otherwise it has no hint, or is `Independent`.
    Spare,
    IndependentSpare,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub params: Values,
    pub insts: Vec<Inst>,
    pub term: Terminator,
    pub hint: LoopHint,
}

impl Block {
    /// Every value that the block reads.
    pub fn operands(&self) -> impl Iterator<Item = Value> + '_ {
        let args = self.insts.iter().flat_map(|inst| &inst.args).copied();
        args.chain(self.term.operands())
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let args = self.insts.iter_mut().flat_map(|inst| &mut inst.args);
        args.chain(self.term.operands_mut())
    }

    /// Every value that the block defines.
    pub fn defined(&self) -> impl Iterator<Item = Value> + '_ {
        let results = self.insts.iter().flat_map(|inst| &inst.results);
        self.params.iter().chain(results).copied()
    }
}

/// What the source asks for a function's calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Inline,
    Call,
}

/// The blocks that `entry` reaches. It takes that block's parameters, and gives what its `Return`s
/// pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// No edge leads to it.
    pub entry: BlockId,
    /// For people; may be empty.
    pub name: String,
    pub wish: Option<Wish>,
    /// The most that a call may do, apart from using the function's own variables.
    pub effects: Effects,
}

impl Function {
    pub fn new(entry: BlockId, name: String) -> Self {
        Self { entry, name, wish: None, effects: Effects::all() }
    }
}

/// A kernel and the functions that it calls. They share the tables, so that code moves between
/// them as it is, but no block or value belongs to two of them.
#[derive(Clone, Debug)]
pub struct Module {
    pub functions: Table<FunctionId, Function>,
    pub blocks: Table<BlockId, Block>,
    pub values: Table<Value, ValueInfo>,
    pub objects: Table<ObjectId, Object>,
    constants: FxHashMap<(Ty, u64), Value>,
}

impl Default for Module {
    fn default() -> Self {
        let mut blocks = Table::default();
        blocks.push(Block::default());
        let mut functions = Table::default();
        functions.push(Function::new(Self::ENTRY, String::new()));
        Self {
            functions,
            blocks,
            values: Table::default(),
            objects: Table::default(),
            constants: FxHashMap::default(),
        }
    }
}

impl Module {
    pub const KERNEL: FunctionId = FunctionId(0);
    /// The kernel's entry.
    pub const ENTRY: BlockId = BlockId(0);

    /// The function's blocks, in reverse postorder.
    pub fn body(&self, function: FunctionId) -> Vec<BlockId> {
        self.reachable(self.functions[function].entry, |_| false)
    }

    pub fn body_insts(&self, function: FunctionId) -> impl Iterator<Item = &Inst> {
        self.body(function).into_iter().flat_map(|block| &self.blocks[block].insts)
    }

    pub fn has_functions(&self) -> bool {
        self.functions.iter().len() > 1
    }

    /// Unlike [`Op::effects`], this knows what a called function does.
    pub fn effects(&self, op: &Op) -> Effects {
        op.callee().map_or_else(|| op.effects(), |callee| self.functions[callee].effects)
    }

    pub fn params(&self, function: FunctionId) -> &Values {
        &self.blocks[self.functions[function].entry].params
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.values[value].ty
    }

    pub fn has_double(&self, inst: &Inst) -> bool {
        inst.args.iter().chain(&inst.results).any(|&value| self.ty(value) == Ty::F64)
    }

    pub fn constant_of(&self, value: Value) -> Option<u64> {
        self.values[value].constant
    }

    pub fn signed_constant_of(&self, value: Value) -> Option<i64> {
        Some(signed(self.constant_of(value)?, self.ty(value).bits()))
    }

    pub fn new_value(&mut self, ty: Ty) -> Value {
        self.values.push(ValueInfo { ty, constant: None, is_vector: false })
    }

    pub fn new_vector(&mut self, ty: Ty) -> Value {
        self.values.push(ValueInfo { ty, constant: None, is_vector: true })
    }

    pub fn is_vector(&self, value: Value) -> bool {
        self.values[value].is_vector
    }

    pub fn constant(&mut self, ty: Ty, bits: u64) -> Value {
        let bits = bits & low_bits(ty.bits());
        let info = ValueInfo { ty, constant: Some(bits), is_vector: false };
        *self.constants.entry((ty, bits)).or_insert_with(|| self.values.push(info))
    }

    /// Zero, or null, of each type.
    pub fn zeros(&mut self, types: &[Ty]) -> Values {
        types.iter().map(|&ty| self.constant(ty, 0)).collect()
    }

    pub fn new_block(&mut self, params: &[Ty]) -> BlockId {
        let params = params.iter().map(|&ty| self.new_value(ty)).collect();
        self.blocks.push(Block { params, ..Block::default() })
    }

    pub fn new_object(&mut self, kind: ObjectKind, size: u64, align: u32) -> ObjectId {
        self.objects.push(Object { kind, size, align, name: String::new() })
    }

    /// The one object of a kind that a function has at most once.
    pub fn singleton(&mut self, kind: ObjectKind) -> ObjectId {
        let found = self.objects.ids().find(|&id| self.objects[id].kind == kind);
        found.unwrap_or_else(|| self.new_object(kind, 0, 16))
    }

    /// The arrays of shared memory whose address is taken, static and dynamic.
    pub fn shared_objects(&self) -> Vec<ObjectId> {
        let mut all: Vec<_> = self.insts().filter_map(|inst| inst.op.object()).collect();
        all.retain(|&id| self.objects[id].kind.is_shared_array());
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    pub fn types(&self, values: &[Value]) -> SmallVec<[Ty; 4]> {
        values.iter().map(|&value| self.ty(value)).collect()
    }
}
