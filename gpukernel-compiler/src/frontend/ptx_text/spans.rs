//! Registers and `{ }` scopes that span `asm` statements.
//!
//! Compilers move, copy and inline statements one by one, so such text cannot be left as it is, even
//! on NVIDIA. Each such register becomes a variable, and each statement one that stands alone, with
//! further operands for the variables that it names.

use std::fmt::Write;

use super::{Item, Statement, declared_names, is_in_name, items, words};
use crate::ir::Ty;

/// A register that outlasts the statement that declares it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kept {
    pub name: String,
    /// How many scopes are open around it.
    depth: usize,
    /// PTX's name for its type.
    declared: String,
    /// Of its variable. A predicate is 0 or 1.
    pub ty: Ty,
}

/// What is open between two statements.
#[derive(Clone, Default)]
pub struct Scopes {
    depth: usize,
    registers: Vec<Kept>,
}

/// What a statement's text does beyond itself.
#[derive(Default)]
pub struct Reach {
    /// The scopes that it opens, less those that it closes.
    pub opens: isize,
    pub declares: Vec<String>,
    /// Whether it has a brace, a declaration or a label that other statements can see.
    pub is_visible: bool,
    /// Whether it branches to another statement, or leaves one something that no variable can hold.
    pub is_opaque: bool,
}

/// The instructions of a statement, without what it leaves to other statements.
pub struct Alone {
    body: String,
    /// The registers that it names, each with whether it may write it.
    pub used: Vec<(Kept, bool)>,
}

/// For each item, whether it is outside all the scopes that the text both opens and closes.
fn exposed(items: &[Item<'_>]) -> Vec<bool> {
    let (mut exposed, mut open) = (vec![true; items.len()], Vec::new());
    for (index, item) in items.iter().enumerate() {
        match item {
            Item::Open => open.push(index),
            Item::Close => open.pop().into_iter().for_each(|at| exposed[at..=index].fill(false)),
            _ => {}
        }
    }
    exposed
}

/// The type of the variables for what a declaration names, if they can have one.
fn variable_type(declaration: &Statement<'_>) -> Option<Ty> {
    let ["reg", name] = declaration.modifiers[..] else {
        return None;
    };
    match name {
        "b16" | "u16" | "s16" | "f16" => Some(Ty::I16),
        "pred" | "b32" | "u32" | "s32" | "f32" | "f16x2" => Some(Ty::I32),
        "b64" | "u64" | "s64" | "f64" => Some(Ty::I64),
        _ => None,
    }
}

impl Reach {
    /// `text` has no comments.
    pub fn of(text: &str) -> Self {
        let (items, mut reach) = (items(text), Self::default());
        let labels: Vec<_> = items.iter().filter_map(Item::label).collect();
        for (item, is_exposed) in items.iter().zip(exposed(&items)) {
            match item {
                Item::Statement(branch) if branch.opcode == "bra" => {
                    reach.is_opaque |= branch.operands.iter().any(|it| !labels.contains(it));
                    continue;
                }
                _ if !is_exposed => continue,
                Item::Open => reach.opens += 1,
                Item::Close => reach.opens -= 1,
                Item::Label(_) => {}
                Item::Statement(declaration) if declaration.is_declaration() => {
                    let names = variable_type(declaration).and(declared_names(declaration));
                    reach.is_opaque |= names.is_none();
                    reach.declares.extend(names.into_iter().flatten());
                }
                Item::Statement(_) => continue,
            }
            reach.is_visible = true;
        }
        reach
    }
}

impl Scopes {
    /// Where two paths join. One that left a function early has not passed its closing brace.
    pub fn join(&mut self, other: &Self) {
        let more = other.registers.iter().filter(|it| !self.registers.contains(it));
        self.registers.extend(more.cloned().collect::<Vec<_>>());
        self.close_down_to(self.depth.min(other.depth));
    }

    fn close_down_to(&mut self, depth: usize) {
        self.depth = depth;
        self.registers.retain(|register| register.depth <= depth);
    }

    fn find(&self, name: &str) -> Option<&Kept> {
        self.registers.iter().filter(|it| it.name == name).max_by_key(|it| it.depth)
    }

    /// Goes past a statement that is not opaque. `None` if it stands alone as it is.
    pub fn pass(&mut self, text: &str) -> Option<Alone> {
        let (items, mut is_visible) = (items(text), false);
        let mut alone = Alone { body: String::new(), used: Vec::new() };
        // What each of the statement's own scopes declares.
        let mut own = Vec::<Vec<String>>::new();
        for (item, is_exposed) in items.iter().zip(exposed(&items)) {
            is_visible |=
                is_exposed && !matches!(item, Item::Statement(it) if !it.is_declaration());
            match item {
                Item::Open if is_exposed => self.depth += 1,
                Item::Close if is_exposed => self.close_down_to(self.depth.saturating_sub(1)),
                Item::Open => {
                    own.push(Vec::new());
                    alone.body += "{ ";
                }
                Item::Close => {
                    own.pop();
                    alone.body += "} ";
                }
                Item::Label(name) => _ = write!(alone.body, "{name}: "),
                Item::Statement(it) if it.is_declaration() && is_exposed => self.declare(it),
                Item::Statement(it) => {
                    if let Some(scope) = own.last_mut().filter(|_| it.is_declaration()) {
                        scope.extend(declared_names(it).into_iter().flatten());
                    }
                    let is_own = |name: &str| own.iter().flatten().any(|known| known == name);
                    alone.add(it, |name| self.find(name).filter(|_| !is_own(name)));
                }
            }
        }
        (is_visible || !alone.used.is_empty()).then_some(alone)
    }

    fn declare(&mut self, declaration: &Statement<'_>) {
        let (Some(ty), Some(names)) = (variable_type(declaration), declared_names(declaration))
        else {
            return;
        };
        let (depth, declared) = (self.depth, declaration.modifiers[1]);
        self.registers.retain(|it| it.depth != depth || !names.contains(&it.name));
        let kept = |name| Kept { name, depth, declared: declared.to_owned(), ty };
        self.registers.extend(names.into_iter().map(kept));
    }
}

impl Kept {
    /// Two registers of one name may meet in a statement that closes a scope.
    fn alias(&self) -> String {
        format!("{}_kept{}", self.name, self.depth)
    }

    pub fn constraint(&self) -> &'static str {
        match self.ty {
            Ty::I16 => "h",
            Ty::I32 => "r",
            _ => "l",
        }
    }
}

impl Alone {
    fn add<'k>(&mut self, statement: &Statement<'_>, find: impl Fn(&str) -> Option<&'k Kept>) {
        let first = statement.operands.first().filter(|operand| !operand.starts_with('['));
        for piece in statement.text.split_inclusive(|letter| !is_in_name(letter)) {
            let word = piece.trim_end_matches(|letter| !is_in_name(letter));
            // The name of a register may be that of an instruction or a modifier too.
            let is_operand = !self.body.ends_with('.') && piece != format!("{}.", statement.opcode);
            let Some(kept) = find(word).filter(|_| is_operand) else {
                self.body += piece;
                continue;
            };
            _ = write!(self.body, "{}{}", kept.alias(), &piece[word.len()..]);
            let writes = first.is_some_and(|operand| words(operand).any(|name| name == word));
            match self.used.iter_mut().find(|(known, _)| known == kept) {
                Some((_, is_written)) => *is_written |= writes,
                None => self.used.push((kept.clone(), writes)),
            }
        }
        self.body += "; ";
    }

    pub fn is_empty(&self) -> bool {
        self.body.is_empty()
    }

    /// The text for a statement that had so many `outputs` and `inputs`. Each register that is written
    /// gets an output after those, and each that is used an input after those.
    pub fn text(&self, outputs: usize, inputs: usize) -> String {
        let added = self.used.iter().filter(|(_, is_written)| *is_written).count();
        let (mut before, mut after, mut output) = (String::new(), String::new(), outputs);
        for (input, (kept, is_written)) in (outputs + added + inputs..).zip(&self.used) {
            let (name, bits, is_predicate) =
                (kept.alias(), kept.ty.bits(), kept.declared == "pred");
            _ = write!(before, ".reg .{} {name}; ", kept.declared);
            _ = match is_predicate {
                true => write!(before, "setp.ne.u32 {name}, %{input}, 0; "),
                false => write!(before, "mov.b{bits} {name}, %{input}; "),
            };
            if *is_written {
                _ = match is_predicate {
                    true => write!(after, "selp.u32 %{output}, 1, 0, {name}; "),
                    false => write!(after, "mov.b{bits} %{output}, {name}; "),
                };
                output += 1;
            }
        }
        let moved = |operand| if operand < outputs { operand } else { operand + added };
        format!("{{ {before}{}{after}}}", renumber(&self.body, moved))
    }
}

/// Changes the number of each operand `%N`. `%%` is a plain percent sign.
fn renumber(text: &str, moved: impl Fn(usize) -> usize) -> String {
    let in_part = |part: &str| {
        let mut pieces = part.split('%');
        let mut result = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_digit());
            _ = match piece[..piece.len() - rest.len()].parse() {
                Ok(operand) => write!(result, "%{}{rest}", moved(operand)),
                Err(_) => write!(result, "%{piece}"),
            };
        }
        result
    };
    text.split("%%").map(in_part).collect::<Vec<_>>().join("%%")
}
