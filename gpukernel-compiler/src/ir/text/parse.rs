//! Reads a module. Whatever it names exists afterwards; its types are for the verifier to check.

use std::collections::BTreeMap;
use std::str::FromStr;

use rustc_hash::FxHashSet;

use super::operation::{object_kind, operation};
use super::scan::{Line, Scanned, alignment, id};
use crate::ir::*;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    line: usize,
    message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Value(Value),
    Block(BlockId),
    Object(ObjectId),
    Function(FunctionId),
}

struct Parser {
    m: Module,
    /// The block whose terminator is still to come.
    open: Option<BlockId>,
    functions: BTreeMap<FunctionId, Function>,
    defined: FxHashSet<Name>,
    /// The names that the current line uses.
    used: Vec<Name>,
}

impl FromStr for Module {
    type Err = ParseError;

    fn from_str(text: &str) -> std::result::Result<Self, ParseError> {
        let mut parser = Parser::new(text);
        let mut uses = Vec::new();
        let mut last = 1;
        for (line, text) in (1..).zip(text.lines()) {
            parser.line(Line::new(text)).map_err(|message| ParseError { line, message })?;
            uses.extend(parser.used.drain(..).map(|name| (line, name)));
            last = line;
        }
        if let Some(&(line, name)) = uses.iter().find(|(_, name)| !parser.defined.contains(name)) {
            return Err(ParseError { line, message: format!("`{name}` is not defined") });
        }
        parser.finish().map_err(|message| ParseError { line: last, message })
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Value(id) => write!(out, "v{}", id.0),
            Self::Block(id) => write!(out, "b{}", id.0),
            Self::Object(id) => write!(out, "o{}", id.0),
            Self::Function(id) => write!(out, "f{}", id.0),
        }
    }
}

impl Parser {
    /// Values keep their numbers, so constants are numbered after all that `text` mentions.
    fn new(text: &str) -> Self {
        let mut m = Module::default();
        m.blocks = Table::default();
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        if let Some(last) = words.filter_map(|word| id::<Value>(word, 'v')).max() {
            while m.new_value(Ty::I32) != last {}
        }
        let defined = FxHashSet::from_iter([Name::Function(Module::KERNEL)]);
        Self { m, open: None, functions: BTreeMap::new(), defined, used: Vec::new() }
    }

    fn finish(mut self) -> Scanned<Module> {
        if let Some(block) = self.open {
            return Err(format!("`b{}` has no terminator", block.0));
        }
        if !self.defined.contains(&Name::Block(Module::ENTRY)) {
            return Err("there is no `b0`".into());
        }
        for (id, function) in self.functions {
            let next = self.m.functions.push(function);
            if next != id {
                return Err(format!("there is an `f{}` but no `f{}`", id.0, next.0));
            }
        }
        Ok(self.m)
    }

    fn define(&mut self, name: Name) -> Scanned<()> {
        if self.defined.insert(name) { Ok(()) } else { Err(format!("`{name}` is defined twice")) }
    }

    fn line(&mut self, mut line: Line<'_>) -> Scanned<()> {
        match self.open {
            _ if line.is_done() => {}
            Some(block) if line.at_number("b") || line.starts_with("function") => {
                return Err(format!("`b{}` has no terminator", block.0));
            }
            Some(block) => self.statement(&mut line, block)?,
            None if line.at_number("o") => self.object(&mut line)?,
            None if line.at_number("b") => self.label(&mut line)?,
            None if line.eat("function") => self.function(&mut line)?,
            None => return line.expected("an object, a function or a block"),
        }
        if line.is_done() { Ok(()) } else { line.expected("the end of the line") }
    }

    fn object(&mut self, line: &mut Line<'_>) -> Scanned<()> {
        let id = line.id('o')?;
        line.expect("=")?;
        let (kind, size) = (line.word_as("a kind of object", object_kind)?, line.number()?);
        line.expect("align")?;
        let (align, name) = (line.word_as("a power of two", alignment)?, line.optional_string()?);
        let next = self.m.objects.push(Object { kind, size, align, name });
        if next != id {
            return Err(format!("the next object must be `o{}`", next.0));
        }
        self.define(Name::Object(id))
    }

    fn function(&mut self, line: &mut Line<'_>) -> Scanned<()> {
        let id = line.id('f')?;
        let entry = BlockId::new(self.m.blocks.iter().len());
        if entry == Module::ENTRY || self.functions.values().any(|other| other.entry == entry) {
            return Err(format!("`b{}` already starts a function", entry.0));
        }
        let mut function = Function::new(entry, line.optional_string()?);
        function.wish = Wish::ALL.iter().find(|(_, name)| line.eat(name)).map(|&(wish, _)| wish);
        if line.eat("[") {
            function.effects = Effects::empty();
            while !line.eat("]") {
                let effect = |word: &str| Effects::from_name(&word.to_uppercase());
                function.effects |= line.word_as("an effect or `]`", effect)?;
            }
        }
        self.used.push(Name::Block(entry));
        self.functions.insert(id, function);
        self.define(Name::Function(id))
    }

    fn label(&mut self, line: &mut Line<'_>) -> Scanned<()> {
        let id = line.id('b')?;
        let params = line.group(|line| self.definition(line))?.into();
        line.expect(":")?;
        let hint = line.named("a loop hint")?;
        let next = self.m.blocks.push(Block { params, hint, ..Block::default() });
        if next != id {
            return Err(format!("the next block must be `b{}`", next.0));
        }
        self.open = Some(id);
        self.define(Name::Block(id))
    }

    fn statement(&mut self, line: &mut Line<'_>, block: BlockId) -> Scanned<()> {
        if let Some(term) = self.terminator(line)? {
            self.m.blocks[block].term = term;
            self.open = None;
            return Ok(());
        }
        let mut results = Values::new();
        if line.at_number("v") {
            results = line.list(|line| self.definition(line))?.into();
            line.expect("=")?;
        }
        let op = operation(line)?;
        match op {
            Op::Address(object) => self.used.push(Name::Object(object)),
            Op::Call(callee) => self.used.push(Name::Function(callee)),
            _ => {}
        }
        let args = self.operands(line)?;
        let loc = match line.eat("@") {
            true => Loc(line.word_as("a location's number", |word| word.parse().ok())?),
            false => Loc::default(),
        };
        self.m.blocks[block].insts.push(Inst { op, args, results, loc });
        Ok(())
    }

    /// `None`, with nothing read, if the line is no terminator.
    fn terminator(&mut self, line: &mut Line<'_>) -> Scanned<Option<Terminator>> {
        let start = *line;
        Ok(Some(match line.word() {
            "exit" => Terminator::default(),
            "return" => Terminator::returning(&self.operands(line)?),
            "jump" => Terminator::jump(self.edge(line)?),
            "branch" => {
                let condition = self.operand(line)?;
                line.expect(",")?;
                let then = self.edge(line)?;
                line.expect(",")?;
                Terminator::branch(condition, then, self.edge(line)?)
            }
            "switch" => {
                let (selector, mut cases) = (self.operand(line)?, Vec::new());
                line.expect(",")?;
                while line.at_number("") {
                    let key = line.number()?;
                    line.expect("->")?;
                    cases.push((key, self.edge(line)?));
                    line.expect(",")?;
                }
                Terminator::switch(selector, cases, self.edge(line)?)
            }
            _ => {
                *line = start;
                return Ok(None);
            }
        }))
    }

    fn edge(&mut self, line: &mut Line<'_>) -> Scanned<Edge> {
        let target = line.id('b')?;
        self.used.push(Name::Block(target));
        Ok(Edge::new(target, &line.group(|line| self.operand(line))?))
    }

    fn definition(&mut self, line: &mut Line<'_>) -> Scanned<Value> {
        let value = line.id('v')?;
        line.expect(":")?;
        self.m.values[value].ty = line.named("a type")?;
        self.m.values[value].is_vector = line.eat("[]");
        self.define(Name::Value(value))?;
        Ok(value)
    }

    fn operands(&mut self, line: &mut Line<'_>) -> Scanned<Values> {
        if line.is_done() || line.starts_with("@") {
            return Ok(Values::new());
        }
        Ok(line.list(|line| self.operand(line))?.into())
    }

    fn operand(&mut self, line: &mut Line<'_>) -> Scanned<Value> {
        if !line.at_number("") {
            let value = line.word_as("a value or a constant such as `7:i32`", |it| id(it, 'v'))?;
            self.used.push(Name::Value(value));
            return Ok(value);
        }
        let bits = line.number()?;
        line.expect(":")?;
        let ty: Ty = line.named("a type")?;
        if bits > low_bits(ty.bits()) || (ty.space().is_some() && bits != 0) {
            return Err(format!("{bits} is not a constant of type `{}`", ty.name()));
        }
        Ok(self.m.constant(ty, bits))
    }
}
