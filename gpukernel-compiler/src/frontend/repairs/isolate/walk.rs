//! Follows the files as the preprocessor read them, to find what is [in doubt](super::doubts).

use std::ops::Range;

use gpukernel_abi::{Diagnostic, Location, Note};
use rustc_hash::{FxHashMap, FxHashSet};

use super::doubts::{Missing, Preprocessing};
use super::libraries::{self, Library};
use super::{Isolation, Poison, conditions};
use crate::frontend::clang::messages;
use crate::frontend::lexer::Kind;
use crate::frontend::repairs::outline::{Outline, What};
use crate::frontend::repairs::text::tokens::{Token, Tokens};
use crate::frontend::repairs::text::{Include, Visit};

/// An `#if` whose `#endif` is still to come.
struct Group {
    /// The index of the directive that starts each branch so far.
    branches: Vec<usize>,
    /// The first branch that is in doubt, and the cause.
    doubt: Option<(usize, usize)>,
}

pub struct Walk<'w, 't, 'a> {
    isolation: &'w mut Isolation<'t, 'a>,
    said: &'w Preprocessing<'w>,
    /// The macros whose definitions are in doubt, with the causes.
    doubted: FxHashMap<String, usize>,
    /// The words in each macro's definitions, in any branch.
    bodies: FxHashMap<String, Vec<String>>,
    /// The lines in doubt, by file. An `#error` there does not count.
    excused: Vec<(&'t str, Range<u32>)>,
}

impl<'w, 't, 'a> Walk<'w, 't, 'a> {
    /// Returns the lines in doubt, by file.
    pub fn run(
        isolation: &'w mut Isolation<'t, 'a>,
        said: &'w Preprocessing<'w>,
    ) -> Vec<(&'t str, Range<u32>)> {
        let text = isolation.text;
        let (doubted, bodies, excused) = Default::default();
        let mut walk = Self { isolation, said, doubted, bodies, excused };
        if !said.missing.is_empty() {
            walk.visit(&text.visits[0], None);
        }
        walk.excused
    }

    /// `outer` is the doubt about the `#include` that led here.
    fn visit(&mut self, visit: &'t Visit, outer: Option<usize>) {
        let text = self.isolation.text;
        let named = &text.files[visit.file];
        let written = named.written.map(|it| &text.written[it]);
        let Some(tokens) = written.filter(|it| !it.is_renumbered).map(|it| &it.tokens) else {
            visit.includes.iter().for_each(|it| self.include(visit, it, outer));
            // Without its lines, no doubt can be confined to a part of the file.
            let has_macros = written
                .is_some_and(|it| it.file.text.contains("endif") || !self.doubted.is_empty());
            let is_open = |it: &Missing| it.library.is_none();
            if let Some(header) = self.isolation.missing.iter().find(|it| is_open(it) && has_macros)
            {
                self.isolation.fatal.push(header.error.clone());
            }
            return;
        };
        let (mut groups, mut includes) = (Vec::<Group>::new(), visit.includes.iter().peekable());
        for (index, token) in tokens.iter().enumerate() {
            let doubt = groups.iter().find_map(|it| it.doubt).map(|it| it.1).or(outer);
            if token.kind != Kind::Directive {
                if let Some(cause) = self.doubt_about(token.text).filter(|_| doubt.is_none()) {
                    self.used(visit, token.line, groups.is_empty(), cause);
                }
                continue;
            }
            let (parts, lines) = (token.parts(), lines_of(token));
            match parts[..] {
                ["if" | "ifdef" | "ifndef", ..] => {
                    groups.push(Group { branches: vec![], doubt: None })
                }
                [word @ ("define" | "undef"), name, ..] => {
                    let words =
                        parts[2..].iter().map(|&it| it.to_owned()).filter(|_| word == "define");
                    self.bodies.entry(name.to_owned()).or_default().extend(words);
                    self.doubted.extend(doubt.map(|cause| (name.to_owned(), cause)));
                }
                ["include" | "include_next" | "import", ..] => {
                    match includes.next_if(|it| lines.contains(&it.line)) {
                        Some(include) => self.include(visit, include, doubt),
                        None if doubt.is_some() => {
                            let name = parts[1..].concat();
                            let place =
                                Location { file: named.name.clone(), line: token.line, column: 1 };
                            self.lack(
                                name.trim_matches(['"', '<', '>']),
                                place,
                                visit.position(token.line),
                                doubt,
                            );
                        }
                        None => {}
                    }
                }
                _ => {}
            }
            let word = parts.first().copied().unwrap_or_default();
            let is_branch = word.starts_with("if") || word.starts_with("el") || word == "endif";
            if let Some(group) = groups.last_mut().filter(|_| is_branch) {
                if group.doubt.is_none() && !is_guard(tokens, index) {
                    let cause = self.condition(&named.name, token);
                    group.doubt = cause.map(|cause| (group.branches.len(), cause));
                }
                group.branches.push(index);
            }
            if let Some(Group { branches, doubt: Some((first, cause)) }) =
                groups.pop_if(|_| word == "endif")
            {
                self.excused.push((&named.name, tokens[branches[first]].line..token.line));
                for pair in branches[first..].windows(2) {
                    self.branch(visit, &tokens[pair[0]..=pair[1]], cause);
                }
            }
        }
        includes.for_each(|it| self.include(visit, it, outer));
    }

    fn include(&mut self, visit: &Visit, include: &Include, doubt: Option<usize>) {
        let text = self.isolation.text;
        let name = include.spelling.trim_matches(['"', '<', '>']);
        if let Some(inner) = include.visit {
            self.visit(&text.visits[inner], doubt);
        } else if self.said.missing.iter().any(|it| it == name.trim_start_matches("./")) {
            let (named, line) = (&text.files[visit.file], include.line);
            let mut written = named.written.iter().flat_map(|&it| &text.written[it].tokens);
            let directive = written.find(|it| it.line == line && it.kind == Kind::Directive);
            let column =
                directive.and_then(|it| Some(it.column + it.text.find(['"', '<'])? as u32));
            let place = Location { file: named.name.clone(), line, column: column.unwrap_or(0) };
            self.lack(name, place, include.position, None);
        }
    }

    /// A header is missing before the token `at`, or with `skipped` was passed over for that cause.
    fn lack(&mut self, name: &str, place: Location, at: usize, skipped: Option<usize>) {
        let isolation = &mut *self.isolation;
        let (text, library) = (isolation.text, Library::of(name));
        let mut error = Diagnostic {
            location: Some(place),
            ..Diagnostic::error(format!("'{name}' file not found"))
        };
        messages::present(&mut error);
        let error = skipped.map_or(error, |cause| isolation.causes[cause].0.clone());
        if !isolation
            .missing
            .iter()
            .any(|it| it.error.message == error.message && skipped.is_none())
        {
            isolation.missing.push(Missing {
                error: error.clone(),
                is_included: skipped.is_none(),
                library,
            });
        }
        let mut because = |reason: &str| {
            let mut error = error.clone();
            error.message += if skipped.is_none() { reason } else { "" };
            isolation.new_cause(error, None)
        };
        let [inside, device, special] = [
            "",
            ", and by its name it holds device code",
            ", and may specialise a template that precedes it",
        ]
        .map(&mut because);
        if isolation.suspect_gap(at, inside) || library.is_some() {
            return;
        }
        let is_device = [".cuh", ".cu"].iter().any(|end| name.ends_with(end));
        for declaration in isolation.outline.0.iter().filter(|it| text.is_users(it.span.start)) {
            let is_earlier = declaration.span.start < at;
            let is_template = declaration.is_template
                && declaration.parent.is_none()
                && !declaration.is_host(text);
            match (declaration.name, declaration.body) {
                (_, Some(body)) if is_device && !is_earlier && declaration.has_global => {
                    isolation.suspect(body, device)
                }
                (Some(name), _) if is_earlier && is_template && text.at(name) != "operator" => {
                    isolation.poison(text.at(name), special, Poison::Name, at);
                }
                _ => {}
            }
        }
    }

    /// The cause for which a macro, or one that it expands to, is in doubt.
    fn doubt_about(&self, word: &str) -> Option<usize> {
        if self.doubted.is_empty() {
            return None;
        }
        let (mut pending, mut seen) = (vec![word], FxHashSet::default());
        while let Some(next) = pending.pop() {
            if let Some(&cause) = self.doubted.get(next) {
                return Some(cause);
            }
            pending.extend(
                self.bodies
                    .get(next)
                    .filter(|_| seen.insert(next))
                    .into_iter()
                    .flatten()
                    .map(String::as_str),
            );
        }
        None
    }

    /// The cause for which a condition may have had another value.
    fn condition(&mut self, file: &str, directive: &Token<'_>) -> Option<usize> {
        if let Some(cause) =
            directive.parts().iter().skip(1).find_map(|word| self.doubt_about(word))
        {
            return Some(cause);
        }
        let is_here = |it: &Location| it.file == file && lines_of(directive).contains(&it.line);
        let here =
            self.said.diagnostics.iter().filter(|it| it.location.as_ref().is_some_and(is_here));
        let (name, header) = here.filter_map(conditions::undefined_macro).find_map(|name| {
            Some((
                name,
                self.isolation.missing.iter().find(|it| libraries::may_define(it.library, name))?,
            ))
        })?;
        let location = Some(Location {
            file: file.to_owned(),
            line: directive.line,
            column: directive.column,
        });
        let mut error = header.error.clone();
        if header.is_included {
            error.message += &format!(", and may define `{name}`");
        }
        error.notes.push(Note { message: format!("this depends on `{name}`"), location });
        error.help.get_or_insert("add the header's folder to `include`, or an empty file of that name if no kernel needs it".to_owned());
        Some(self.isolation.new_cause(error, None))
    }

    /// A macro that is in doubt stands on this line.
    fn used(&mut self, visit: &Visit, line: u32, is_read: bool, cause: usize) {
        let range = visit.position(line)..visit.position(line + 1);
        // It may have given nothing, or be an argument of a macro that starts on an earlier line.
        if range.is_empty() && range.start > 0 {
            let (text, at) = (self.isolation.text, range.start);
            if !self.isolation.suspect_gap(at, cause) && (is_read || text[at - 1].line + 1 >= line)
            {
                self.isolation.suspect(at - 1, cause);
                self.isolation.suspect(at, cause);
            }
        }
        // A macro in a declaration's head may decide its type, whatever else is on the line.
        range.for_each(|at| self.isolation.suspect(at, cause));
    }

    /// `written` runs from the directive that starts a branch in doubt to the one that ends it.
    fn branch(&mut self, visit: &Visit, written: &[Token<'a>], cause: usize) {
        let isolation = &mut *self.isolation;
        let given =
            visit.position(written[0].line)..visit.position(written[written.len() - 1].line);
        let code: Vec<_> =
            written.iter().filter(|it| it.kind != Kind::Directive).copied().collect();
        let packs = written
            .iter()
            .any(|it| it.kind == Kind::Directive && it.parts().starts_with(&["pragma", "pack"]));
        if packs {
            isolation.fatal.push(isolation.causes[cause].0.clone());
        }
        if code.is_empty() && given.is_empty()
            || isolation.suspect_gap(given.start, cause) && given.is_empty()
        {
            return;
        }
        let starts = isolation.outline.0.iter().map(|it| it.span.start);
        for start in starts
            .filter(|&it| given.contains(&it) && isolation.text.is_users(it))
            .collect::<Vec<_>>()
        {
            isolation.suspect(start, cause);
        }
        if isolation.outline.at(given.start).is_some_and(|it| it.span.start < given.start) {
            return;
        }
        // What was skipped could have been a better overload, a specialisation or a nearer name.
        let skipped = Tokens::new(code).map(|tokens| (Outline::new(&tokens), tokens));
        match skipped.filter(|(outline, _)| outline.0.iter().all(|it| it.what != What::Unclear)) {
            Some((outline, tokens)) => {
                for declaration in outline.0.iter().filter(|it| it.parent.is_none()) {
                    let is_host = declaration.is_host(&tokens)
                        && !tokens.has(declaration.lead(), &["__device__", "__global__"])
                        && !declaration.is_specialisation(&tokens);
                    for &name in declaration.names.iter().filter(|_| !is_host) {
                        isolation.poison(tokens.at(name), cause, Poison::Name, 0);
                    }
                    if !is_host && declaration.name.is_some_and(|it| tokens.at(it) == "operator") {
                        isolation.fatal.push(isolation.causes[cause].0.clone());
                    }
                }
            }
            None => isolation.suspect(given.start, cause),
        }
    }
}

fn lines_of(directive: &Token<'_>) -> Range<u32> {
    directive.line..directive.line + 1 + directive.text.matches('\n').count() as u32
}

/// Whether `#ifndef NAME` and `#define NAME` start here, and guard something.
fn is_guard(tokens: &[Token<'_>], at: usize) -> bool {
    let parts =
        |at: usize| tokens.get(at).filter(|it| it.kind == Kind::Directive).map(Token::parts);
    let (Some(test), Some(definition)) = (parts(at), parts(at + 1)) else {
        return false;
    };
    let name = match test[..] {
        ["ifndef", name]
        | ["if", "!", "defined", name]
        | ["if", "!", "defined", "(", name, ")"] => name,
        _ => return false,
    };
    let is_whole_file = at == 0 && definition == ["define", name, "1"];
    (definition == ["define", name] || is_whole_file)
        && parts(at + 2).is_none_or(|next| !matches!(next.first(), Some(&("endif" | "else"))))
}
