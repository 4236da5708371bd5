//! Why a statement is not emulated, in words that follow "because".

use super::Machine;
use crate::frontend::ptx_text::{Statement, is_in_name};

/// PTX's special registers that have no counterpart elsewhere, without their numbers and suffixes.
const SPECIAL_REGISTERS: &str = "aggr cluster clusterid current envreg gridid is \
    nclusterid nsmid pm reserved smid total";

impl Machine<'_, '_> {
    /// Gives up on the current statement. The first cause that is given stands.
    pub(super) fn fail<T>(&mut self, cause: impl Into<String>) -> Option<T> {
        self.cause.get_or_insert(cause.into());
        None
    }

    /// Gives up on an operand that names nothing known here.
    pub(super) fn unknown_operand<T>(&mut self, operand: &str) -> Option<T> {
        let stem = operand.strip_prefix('%').and_then(|name| name.split('_').next());
        let stem = stem.map(|name| name.trim_end_matches(|it: char| it.is_ascii_digit()));
        let stem = stem.and_then(|name| name.split('.').next()).unwrap_or_default();
        self.fail(if SPECIAL_REGISTERS.split(' ').any(|special| special == stem) {
            format!("the special register `{operand}` is not emulated")
        } else if operand.chars().all(is_in_name) {
            format!("`{operand}` is declared outside this `asm` statement")
        } else {
            format!("the operand `{operand}` is not emulated")
        })
    }

    /// The cause that a handler gave, or else the form of the statement.
    pub(super) fn cause_of(&mut self, statement: &Statement<'_>) -> String {
        let unknown_type = self.modifiers.iter().find(|it| is_other_type(it));
        self.cause.take().unwrap_or_else(|| match unknown_type {
            Some(name) => unknown_modifier(statement.opcode, name),
            None => {
                let form = [&[statement.opcode], &statement.modifiers[..]].concat().join(".");
                format!("the form `{form}` with {} operands is not emulated", self.operands.len())
            }
        })
    }
}

pub fn unknown_modifier(opcode: &str, modifier: &str) -> String {
    let what = if is_type(modifier) { "type" } else { "modifier" };
    match opcode {
        "" => format!("a declaration with the {what} `.{modifier}` is not emulated"),
        _ => format!("`{opcode}` with the {what} `.{modifier}` is not emulated"),
    }
}

/// Whether the modifier is a type of PTX, such as `b128`, `s16x2` or `e4m3x2`.
pub fn is_type(modifier: &str) -> bool {
    let family = modifier.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
    let is_sized = family != modifier && !["b4e", "f4e"].contains(&modifier);
    is_sized && ["b", "u", "s", "f", "bf", "tf", "e", "ue"].contains(&family)
}

fn is_other_type(modifier: &str) -> bool {
    is_type(modifier) && super::Kind::parse(modifier).is_none()
}
