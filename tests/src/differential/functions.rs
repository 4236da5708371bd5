//! The device functions that a generated kernel calls, and that are not inlined.
//!
//! A function's body is drawn as a kernel's is. It has private variables of its own, and is passed
//! the kernel's shared ones.

use super::generator::Generator;
use super::scope::{Level, Scope};

#[derive(Clone)]
pub struct Function {
    name: String,
    /// The most divergent branch under which it may be called.
    level: Level,
    /// Whether it is told which lanes call it together, and so may hold warp operations.
    takes_lanes: bool,
    /// Whether it returns an `Outcome`, or only `h`.
    returns_struct: bool,
}

impl Generator {
    /// Writes the functions of one kernel. Each may call those before it, and itself.
    pub(super) fn functions(&mut self, kernel: &str, opening: &str) -> String {
        self.functions.clear();
        let count = if self.has("functions") { self.rng.u32(2..7) / 2 } else { 0 };
        (0..count).map(|index| self.function(format!("{kernel}_{index}"), opening)).collect()
    }

    fn function(&mut self, name: String, opening: &str) -> String {
        let level = self.level();
        let function = Function {
            name,
            level,
            takes_lanes: level == Level::Thread && self.has("warps") && self.rng.bool(),
            returns_struct: self.rng.bool(),
        };
        let scope = Scope::function().under(level).with_counter("given", level);
        let scope = match function.takes_lanes {
            true => scope.with_lanes("lanes".into()),
            false => scope.with_jump("goto done;", level),
        };
        let recurses = self.has("recursion") && self.rng.u32(..3) != 0;
        // Without the attribute, a function is too large to be worth a copy at each call.
        let is_large = !recurses && self.rng.u32(..4) == 0;
        let mut body = String::from(if is_large { "    STIR_AT_LENGTH(h)\n" } else { "" });

        self.budget = self.rng.u32(1..4);
        body += &self.statement(&scope);
        if recurses {
            body +=
                &format!("    if (depth > 0) {}\n", self.call_of(&function, &scope, "depth - 1"));
        }
        if self.rng.bool() {
            body += &self.call(&scope).map(|call| format!("    {call}\n")).unwrap_or_default();
        }
        while self.budget > 0 {
            body += &self.statement(&scope);
        }

        let attribute = if is_large { "HELPER" } else { "OUTLINED" };
        let (result, section) =
            if function.returns_struct { ("Outcome", "outcome") } else { ("unsigned", "word") };
        let reference = if self.rng.bool() { "&" } else { "" };
        let parameters = self.list("parameters", &scope);
        let [declarations, results, end] =
            ["declarations", "results", section].map(|section| self.every(section, &scope));
        let text = format!(
            "\n{attribute} {result} {}(unsigned{reference} h, unsigned given, unsigned depth, \
             unsigned lanes, {parameters}) {{\n{opening}{declarations}    {{\n{body}    }}\n\
             done:\n{results}{end}}}\n",
            function.name
        );
        self.functions.push(function);
        text
    }

    /// A call of any function that may be called here.
    pub(super) fn call(&mut self, scope: &Scope) -> Option<String> {
        let fits =
            |it: &&Function| scope.level <= it.level && (!it.takes_lanes || scope.lanes.is_some());
        let callable: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        let function = self.rng.choice(callable)?;
        Some(self.call_from_outside(&function, scope))
    }

    /// A call of each function, for a kernel's own scope.
    pub(super) fn call_all(&mut self, scope: &Scope) -> String {
        let functions = self.functions.clone();
        functions.iter().map(|it| format!("    {}\n", self.call_from_outside(it, scope))).collect()
    }

    fn call_from_outside(&mut self, function: &Function, scope: &Scope) -> String {
        // Lanes that meet in a function must all go equally deep.
        let level = if function.takes_lanes { Level::Warp } else { function.level };
        let depth = format!("(unsigned){} % 3", self.draw("expr", scope, level));
        self.call_of(function, scope, &depth)
    }

    fn call_of(&mut self, function: &Function, scope: &Scope, depth: &str) -> String {
        let given = self.draw("expr", scope, function.level);
        let lanes = scope.lanes.as_deref().unwrap_or("0");
        let arguments = self.list("arguments", scope);
        let call = format!("{}(h, {given}, {depth}, {lanes}, {arguments})", function.name);
        if function.returns_struct {
            let taken = self.rules("taken", scope).join(" ");
            format!("{{ const Outcome got = {call}; {taken} }}")
        } else {
            format!("{{ const unsigned got = {call}; h = h * 5 + got; }}")
        }
    }

    fn list(&mut self, section: &str, scope: &Scope) -> String {
        self.rules(section, scope).join(", ")
    }
}
