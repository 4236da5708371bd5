//! Called functions, their calls and their returns. Several results travel in a struct.

use std::fmt::Write;

use gpukernel_abi::Layout;

use super::types::type_name;
use super::{Emitter, Uses, line};
use crate::analysis::{Calls, Cfg};
use crate::ir::{FunctionId, Inst, Module, Ty, Value, Wish};

pub struct Definitions {
    pub text: String,
    /// The most that the variables of the calls in progress may take.
    pub private_bytes: u32,
}

/// Every function but the kernel, each before its callers.
pub fn define(m: &Module, layout: &Layout, uses: &Uses) -> Definitions {
    let calls = Calls::new(m);
    let mut results = m.functions.with(Default::default());
    for inst in calls.bottom_up().flat_map(|function| m.body_insts(function)) {
        if let Some(callee) = inst.op.callee() {
            results[callee] = m.types(&inst.results);
        }
    }
    let (mut text, mut depths) = (String::new(), m.functions.with(0u32));
    for function in calls.bottom_up() {
        let below = calls.callees[function].iter().map(|&callee| depths[callee]).max();
        depths[function] = below.unwrap_or(0);
        if function == Module::KERNEL {
            continue;
        }
        let cfg = Cfg::of(m, [function]);
        let (constants, body) = Default::default();
        let mut emitter = Emitter { m, cfg: &cfg, layout, uses, turns: None, constants, body };
        depths[function] = depths[function].saturating_add(emitter.declare_variables());
        emitter.declare_values();
        emitter.blocks();

        let declare = |value: &Value| format!("{} v{}", type_name(m.ty(*value)), value.0);
        let params: Vec<_> = m.params(function).iter().map(declare).collect();
        let params = if params.is_empty() { "void".into() } else { params.join(", ") };
        let kind = match m.functions[function].wish {
            Some(Wish::Call) => "GK_NOINLINE",
            Some(Wish::Inline) => "GK_FORCEINLINE",
            None => "GK_CALLED",
        };
        let kind = emitter.named(kind);
        let (result, name) = (emitter.result_type(&results[function]), name(m, function));
        _ = write!(text, "\n{kind} {result} {name}({params})\n{{\n{}}}\n", emitter.body);
    }
    Definitions { text, private_bytes: depths[Module::KERNEL] }
}

/// Readable in a driver's messages, and never a name of the driver's or the prelude's.
fn name(m: &Module, function: FunctionId) -> String {
    let source = m.functions[function].name.split('(').next().unwrap_or_default();
    let letters = source.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
    format!("f{}_{}", function.0, letters.take(40).collect::<String>())
}

impl Emitter<'_> {
    fn result_type(&mut self, types: &[Ty]) -> String {
        match types {
            [] => return "void".into(),
            [only] => return type_name(*only).into(),
            _ => {}
        }
        let member = |(index, ty): (usize, &Ty)| format!(" {} r{index};", type_name(*ty));
        let members: String = types.iter().enumerate().map(member).collect();
        let name = format!("results_{}", &blake3::hash(members.as_bytes()).to_hex()[..12]);
        self.uses.typedefs.borrow_mut().insert(format!("typedef struct {{{members} }} {name};\n"));
        name
    }

    pub(super) fn call(&mut self, callee: FunctionId, inst: &Inst) {
        let call = format!("{}({})", name(self.m, callee), self.operands(&inst.args));
        match inst.results[..] {
            [] => line!(self, "{call};"),
            [only] => self.assign(only, &call),
            _ => {
                let ty = self.result_type(&self.m.types(&inst.results));
                let take = |(index, value): (usize, &Value)| format!(" v{} = t.r{index};", value.0);
                let moves: String = inst.results.iter().enumerate().map(take).collect();
                line!(self, "{{ {ty} t = {call};{moves} }}");
            }
        }
    }

    pub(super) fn return_from(&mut self, results: &[Value]) {
        match results {
            [] => line!(self, "return;"),
            [only] => line!(self, "return {};", self.operand(*only)),
            _ => {
                let ty = self.result_type(&self.m.types(results));
                line!(self, "return ({ty}){{{}}};", self.operands(results));
            }
        }
    }
}
