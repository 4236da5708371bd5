//! Takes single statements out of a host function, so that its launches still instantiate kernels.
//!
//! The function is never run. An instance means the same whatever asked for it, so a wrong guess
//! here can only lose an instance or add one.

use std::ops::Range;

use super::{Blow, Isolation, reach};
use crate::frontend::lexer::Kind;
use crate::frontend::repairs::outline::{Declaration, is_among};
use crate::frontend::repairs::text::Edits;
use crate::frontend::repairs::text::tokens::Tokens;

enum Piece {
    Block,
    /// `if (...)` or its kin, with the `(`.
    Head(usize),
    Label,
    Keyword,
    Simple,
}

/// The piece that starts at `at` and its end, in a block that ends at `close`.
fn piece(tokens: &Tokens<'_>, at: usize, close: usize) -> (Piece, usize) {
    let until = |sign| tokens.outermost(at..close).find(|&it| tokens.at(it) == sign);
    let open = at + 1 + usize::from(tokens.at(at + 1) == "constexpr");
    match tokens.at(at) {
        "{" => (Piece::Block, tokens.after(at)),
        "if" | "while" | "for" | "switch" | "catch" if tokens.at(open) == "(" => {
            (Piece::Head(open), tokens.after(open))
        }
        "else" | "do" | "try" => (Piece::Keyword, at + 1),
        _ if tokens[at].kind == Kind::Directive => (Piece::Label, at + 1),
        word if word == "case" || tokens.at(at + 1) == ":" => {
            (Piece::Label, until(":").map_or(close, |colon| colon + 1))
        }
        _ => (Piece::Simple, until(";").map_or(close, |end| end + 1)),
    }
}

/// The body of a lambda or of a local class's function that holds `at`, in this statement.
fn inner_body(tokens: &Tokens<'_>, statement: Range<usize>, at: usize) -> Option<usize> {
    let is_class = is_among(tokens.at(statement.start), "struct class union typedef");
    let opens = (statement.start..at).filter(|&it| tokens.at(it) == "{" && tokens.partner(it) > at);
    let mut bodies = opens.skip(is_class.into());
    bodies.find(|&open| tokens.has(open + 1..tokens.partner(open), &[";", "if", "for", "switch"]))
}

impl Isolation<'_, '_> {
    /// Returns false if the body that `open` starts cannot do without the token.
    pub(super) fn strike_statement(
        &mut self,
        edits: &mut Edits,
        open: usize,
        marker: usize,
        blow: Blow,
    ) -> bool {
        // A kernel may run a lambda, which must then refuse it.
        edits.append(open, &reach::call(marker));
        let (text, mut block, mut start) = (self.text, open, open + 1);
        while (start..text.partner(block)).contains(&blow.at) {
            let close = text.partner(block);
            let (piece, end) = piece(text, start, close);
            match piece {
                _ if blow.at >= end => start = end,
                Piece::Block => (block, start) = (start, start + 1),
                Piece::Keyword => return false,
                Piece::Label => {
                    edits.remove(start..end);
                    return !blow.is_repeat;
                }
                Piece::Head(paren) => {
                    let condition = match text.at(start) {
                        "for" => "(;;)",
                        "switch" => "(0)",
                        "catch" => "(...)",
                        _ => "(true)",
                    };
                    edits.replace(start + 1..end, condition);
                    self.strike_declared(paren + 1..end - 1, close, blow.cause);
                    return !blow.is_repeat;
                }
                Piece::Simple => {
                    if let Some(body) = inner_body(text, start..end, blow.at)
                        && !edits.is_removed(body)
                        && self.strike_statement(edits, body, marker, blow)
                    {
                        return true;
                    }
                    if blow.is_repeat || !self.strike_operand(edits, start..end, blow.at) {
                        edits.remove(start..end);
                        // With what is kept, this is one statement, as an `if` may need.
                        edits.append(end - 1, "{}");
                        self.keep_instances(edits, start..end, blow, false);
                        self.strike_declared(start..end, close, blow.cause);
                    }
                    return true;
                }
            }
        }
        false
    }

    /// Replaces a launch's argument or configuration, or the value of a variable whose type is given.
    fn strike_operand(&self, edits: &mut Edits, statement: Range<usize>, at: usize) -> bool {
        let text = self.text;
        for &name in self.launchers.within(statement.start..at).iter().rev() {
            let mut open = text.after_name(name);
            if text.at(open) == "<" {
                let is_end =
                    |&it: &usize| (0..4).map(|by| text.at(it + by)).eq([">", ">", ">", "("]);
                let Some(end) = text.outermost(open..statement.end).find(is_end) else {
                    continue;
                };
                if (open + 3..end).contains(&at) {
                    edits.replace(open + 3..end, "1, 1");
                    return true;
                }
                open = end + 3;
            }
            let arguments = text.items(open + 1..text.partner(open));
            if let Some(argument) = arguments.into_iter().find(|it| it.contains(&at)) {
                edits.replace(argument, "{}");
                return true;
            }
        }
        let Some(equals) = text.outermost(statement.start..at).find(|&it| text.at(it) == "=")
        else {
            return false;
        };
        let (lead, value) = (statement.start..equals, equals + 1..statement.end - 1);
        let is_plain = declared(text, statement.clone()) == [equals - 1]
            && !text.has(lead.clone(), &["auto", "constexpr", "using", "&"])
            && (text.has(lead.clone(), &["*"]) || !text.has(lead, &["const"]))
            && self.launchers.within(value.clone()).is_empty()
            && value.contains(&at);
        if is_plain {
            edits.replace(value, "{}");
        }
        is_plain
    }

    fn strike_declared(&mut self, statement: Range<usize>, scope_end: usize, cause: usize) {
        for name in declared(self.text, statement.clone()) {
            self.strike_uses(name, statement.end..scope_end, cause);
        }
    }

    /// Strikes the uses of a local name that is gone, which saves a round.
    pub(super) fn strike_uses(&mut self, name: usize, scope: Range<usize>, cause: usize) {
        let text = self.text;
        let is_use =
            |&at: &usize| text.at(at) == text.at(name) && !is_among(text.before(at), ". -> ::");
        self.pending.extend(scope.filter(is_use).map(|at| Blow { at, cause, is_repeat: false }));
    }
}

/// The names that a statement seems to declare.
fn declared(tokens: &Tokens<'_>, statement: Range<usize>) -> Vec<usize> {
    let start = statement.start;
    if !tokens.is_name(start) || is_among(tokens.at(start), "return delete throw goto") {
        return Vec::new();
    }
    let follows_type = |&at: &usize| {
        at > start && (tokens.is_name(at - 1) || is_among(tokens.before(at), "> * & ,"))
    };
    Declaration::read(tokens, statement).names.into_iter().filter(follows_type).collect()
}
