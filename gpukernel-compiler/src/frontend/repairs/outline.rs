//! Finds the declarations at namespace and class scope from their tokens alone, so that names which
//! nothing declares do no harm.

use std::ops::Range;

use super::text::tokens::Tokens;
use crate::frontend::lexer::Kind;

/// Words whose parentheses are no function's parameters.
const TAKE_OPERANDS: &str = "__attribute__ __attribute __declspec alignas decltype __decltype \
    typeof __typeof __typeof__ noexcept throw asm __asm __asm__ requires explicit sizeof _Atomic";
/// Words that stand beside a declaration's type.
const SPECIFIERS: &str = "const volatile static extern inline __inline __inline__ constexpr \
    consteval constinit virtual friend mutable typedef typename template using struct class union \
    enum thread_local __noinline__ __restrict__ __restrict __extension__ register";
const TYPES: &str = "void bool char short int long float double signed unsigned auto wchar_t \
    char16_t char32_t __int128 _Complex";
/// Words that may follow a class's name or a function's parameters.
const TRAILERS: &str = "final override try";

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

pub fn is_keyword(word: &str) -> bool {
    [TAKE_OPERANDS, SPECIFIERS, TYPES, TRAILERS].iter().any(|list| is_among(word, list))
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum What {
    Function,
    #[default]
    Variable,
    Class,
    /// A `typedef`, a `using`, an enumeration or a concept.
    Alias,
    /// An explicit instantiation.
    Instance,
    /// `static_assert`, `using namespace` or `asm`.
    Nameless,
    /// Where it ends is not known.
    Unclear,
}

/// Each number but `parent` is a token's index.
#[derive(Clone, Default)]
pub struct Declaration {
    pub what: What,
    pub span: Range<usize>,
    /// The class that it is a member of.
    pub parent: Option<usize>,
    /// Where it goes on after any `template <...>` and `extern "C"`.
    pub specifiers: usize,
    /// Whether it is a template or lies in one.
    pub is_template: bool,
    /// What it may declare. A function's or a class's own name is [`name`](Self::name).
    pub names: Vec<usize>,
    pub name: Option<usize>,
    /// The `(` of its parameters.
    pub params: Option<usize>,
    /// The `:` of a constructor's initialisers.
    pub initialisers: Option<usize>,
    /// The `{` of a function or a class.
    pub body: Option<usize>,
    pub has_host: bool,
    pub has_device: bool,
    pub has_global: bool,
}

impl Declaration {
    /// The one that starts `range`.
    pub fn read(tokens: &Tokens<'_>, range: Range<usize>) -> Self {
        Reader::read(tokens, range)
    }

    /// Its specifiers, before its name.
    pub fn lead(&self) -> Range<usize> {
        self.specifiers..self.name.unwrap_or(self.specifiers)
    }

    pub fn is_in_body(&self, at: usize) -> bool {
        self.what == What::Function && self.initialisers.or(self.body).is_some_and(|it| at >= it)
    }

    /// Whether it is a function that device code cannot call.
    pub fn is_host(&self, tokens: &Tokens<'_>) -> bool {
        self.what == What::Function
            && !self.has_device
            && !self.has_global
            && !tokens.has(self.lead(), &["constexpr", "consteval"])
            && !self.has_unknown_specifier(tokens)
    }

    /// A word beside the type is a macro that nothing defined, which may mean `__device__`.
    fn has_unknown_specifier(&self, tokens: &Tokens<'_>) -> bool {
        let (mut at, mut named, mut is_built_in) = (self.specifiers, 0, false);
        while at < self.lead().end {
            if !tokens.is_name(at) {
                at = tokens.after(at);
                continue;
            }
            let (word, next) = (tokens.at(at), tokens.after_name(at));
            is_built_in |= is_among(word, TYPES);
            named += usize::from(!is_keyword(word) && tokens.at(next) != "::");
            at = next;
        }
        named + usize::from(is_built_in) > 1
    }

    pub fn is_specialisation(&self, tokens: &Tokens<'_>) -> bool {
        (self.span.start..self.specifiers)
            .any(|at| tokens.at(at) == "<" && tokens.at(at + 1) == ">")
            || self
                .name
                .is_some_and(|name| tokens.at(name + 1) == "<" && tokens.at(name) != "operator")
    }

    pub fn is_qualified(&self, tokens: &Tokens<'_>) -> bool {
        self.name.is_some_and(|name| {
            tokens.before(name - usize::from(tokens.before(name) == "~")) == "::"
        })
    }

    /// Whether its result's type comes from its body.
    pub fn is_deduced(&self, tokens: &Tokens<'_>) -> bool {
        let head = self.specifiers..self.body.unwrap_or(self.span.end);
        let is_auto = |at| tokens.at(at) == "auto";
        match tokens.outermost(head.clone()).find(|&at| tokens.at(at) == "->") {
            Some(arrow) if tokens.before(arrow) != "operator" => (arrow..head.end).any(is_auto),
            _ => (self.specifiers..self.params.unwrap_or(head.end)).any(is_auto),
        }
    }
}

/// In the order of their starts, so a class comes before its members.
pub struct Outline(pub Vec<Declaration>);

impl Outline {
    pub fn new(tokens: &Tokens<'_>) -> Self {
        let mut outline = Self(Vec::new());
        outline.scope(tokens, 0..tokens.len(), None);
        outline
    }

    /// The innermost declaration that has this token.
    pub fn around(&self, at: usize) -> Option<usize> {
        let last = self.0.partition_point(|it| it.span.start <= at).checked_sub(1);
        std::iter::successors(last, |&it| self.0[it].parent)
            .find(|&it| self.0[it].span.contains(&at))
    }

    pub fn at(&self, at: usize) -> Option<&Declaration> {
        self.around(at).map(|index| &self.0[index])
    }

    fn scope(&mut self, tokens: &Tokens<'_>, range: Range<usize>, parent: Option<usize>) {
        let mut at = range.start;
        while at < range.end {
            let first = at + usize::from(tokens.at(at) == "inline");
            let is_linkage = tokens.at(at) == "extern" && tokens.at(at + 2) == "{";
            let block = (tokens.at(first) == "namespace" || is_linkage)
                .then(|| tokens.outermost(at..range.end).find(|&it| is_among(tokens.at(it), "{ ;")))
                .flatten()
                .filter(|&it| tokens.at(it) == "{");
            at = if let Some(open) = block {
                self.scope(tokens, open + 1..tokens.partner(open), parent);
                tokens.after(open)
            } else if tokens[at].kind == Kind::Directive || tokens.at(at) == ";" {
                at + 1
            } else if matches!(tokens.at(at), "public" | "protected" | "private") {
                at + 2
            } else {
                let mut found = Declaration::read(tokens, at..range.end);
                found.parent = parent;
                found.is_template |= parent.is_some_and(|it| self.0[it].is_template);
                let (end, members) =
                    (found.span.end, found.body.filter(|_| found.what == What::Class));
                self.0.push(found);
                if let Some(open) = members {
                    self.scope(tokens, open + 1..tokens.partner(open), Some(self.0.len() - 1));
                }
                end
            };
        }
    }
}

struct Reader<'t, 'a> {
    tokens: &'t Tokens<'a>,
    found: Declaration,
    /// `struct`, `enum` or their kin, until the body.
    key: Option<&'a str>,
    /// Whether words are bases, a result type or a value, and so declare nothing.
    is_past_name: bool,
}

impl<'t, 'a> Reader<'t, 'a> {
    fn read(tokens: &'t Tokens<'a>, range: Range<usize>) -> Declaration {
        let mut reader =
            Self { tokens, found: Declaration::default(), key: None, is_past_name: false };
        let mut at = reader.prefix(range.start);
        reader.found.specifiers = at;
        let end = loop {
            if at >= range.end {
                reader.found.what = What::Unclear;
                break range.end;
            }
            match reader.step(at) {
                Ok(next) => at = next,
                Err(end) => break end,
            }
        };
        reader.found.span = range.start..end;
        reader.classify();
        reader.found
    }

    fn prefix(&mut self, mut at: usize) -> usize {
        let tokens = self.tokens;
        loop {
            at = match (tokens.at(at), tokens.at(at + 1)) {
                ("template", "<") if tokens.closing_angle(at + 1).is_some() => {
                    self.found.is_template = true;
                    tokens.after_name(at)
                }
                ("template", _) => {
                    self.found.what = What::Instance;
                    at + 1
                }
                ("extern", "template") => at + 1,
                ("extern", language) if language.starts_with('"') => at + 2,
                _ => return at,
            };
        }
    }

    /// Gives the next token to look at, or as an error the declaration's end.
    fn step(&mut self, at: usize) -> Result<usize, usize> {
        let (tokens, found) = (self.tokens, &mut self.found);
        match tokens.at(at) {
            ";" => return Err(at + 1),
            "{" => return self.braces(at),
            "=" => return self.value(at),
            "," if self.key.is_none() && found.initialisers.is_none() => self.is_past_name = false,
            "->" => self.is_past_name = true,
            ":" => {
                found.initialisers = found.params.and(Some(at));
                self.is_past_name = true;
            }
            "(" if !self.is_past_name && found.params.is_none() => {
                // The name of a pointer to a function or an array.
                let mut inside = tokens.outermost(at + 1..tokens.partner(at));
                let is_name = |&it: &usize| tokens.is_name(it) && !is_keyword(tokens.at(it));
                found.names.extend(inside.find(|it| is_name(it) && tokens.at(it + 1) != "::"));
                self.is_past_name = true;
            }
            "struct" | "class" | "union" | "enum" if !self.is_past_name => {
                self.key.get_or_insert(tokens.at(at));
            }
            "operator" if !self.is_past_name => {
                let mut rest = tokens.outermost(tokens.after(at + 1)..tokens.len());
                let next = rest.find(|&it| is_among(tokens.at(it), "( ; }")).unwrap_or(at);
                found.name = Some(at);
                found.params = Some(next).filter(|&it| tokens.at(it) == "(");
                return Ok(if found.params.is_some() { tokens.after(next) } else { at + 1 });
            }
            word if tokens.at(at + 1) == "(" && is_among(word, TAKE_OPERANDS) => {
                if word.starts_with("__attribute") && tokens.at(at + 2) == "(" {
                    let has = |name| tokens.has(at + 3..tokens.partner(at + 2), &[name]);
                    found.has_host |= has("host");
                    found.has_device |= has("device");
                    found.has_global |= has("global");
                }
                return Ok(tokens.after(at + 1));
            }
            word if tokens.is_name(at) => {
                let next = tokens.after_name(at);
                let follows = tokens.at(next);
                let ends_name = is_among(follows, "( ; , = [ { : final __attribute__ asm __asm__");
                if ends_name && !self.is_past_name && !is_keyword(word) {
                    found.names.push(at);
                    if follows == "(" && !is_among(tokens.at(next + 1), "* &") {
                        (found.name, found.params) = (Some(at), Some(next));
                        return Ok(tokens.after(next));
                    }
                    if follows == "(" {
                        found.names.pop();
                    }
                }
                return Ok(next);
            }
            _ => {}
        }
        Ok(tokens.after(at))
    }

    fn braces(&mut self, at: usize) -> Result<usize, usize> {
        let (tokens, found) = (self.tokens, &mut self.found);
        let mut end = tokens.after(at);
        // In `struct MACRO(16) Name {`, a name follows what looked like parameters.
        let is_function = found.params.is_some_and(|params| {
            self.key.is_none() || found.names.last().is_none_or(|&last| last < params)
        });
        if is_function {
            let initialises = found.initialisers.is_some() && !is_among(tokens.before(at), ") } .");
            if initialises {
                return Ok(end);
            }
            while tokens.at(end) == "catch" {
                end = tokens.after(tokens.after(end + 1));
            }
            found.body = Some(at);
            return Err(end.min(tokens.len()));
        }
        match self.key.take() {
            Some("enum") => {
                found.what = What::Alias;
                found.names.extend(tokens.items(at + 1..end - 1).iter().map(|item| item.start));
            }
            Some(_) => {
                (found.what, found.body) = (What::Class, Some(at));
                (found.name, found.params) = (found.names.last().copied(), None);
                found.initialisers = None;
            }
            None => {}
        }
        self.is_past_name = false;
        Ok(end)
    }

    fn value(&mut self, equals: usize) -> Result<usize, usize> {
        let (tokens, mut at) = (self.tokens, equals);
        while !matches!(tokens.at(at), ";" | "," | "}" | ")" | "]" | "") {
            let next = if tokens.is_name(at) { tokens.after_name(at) } else { tokens.after(at) };
            if tokens.at(at) == "{" && tokens.is_name(next) {
                self.found.what = What::Unclear;
                return Err(next);
            }
            at = next;
        }
        Ok(at)
    }

    fn classify(&mut self) {
        let (tokens, found) = (self.tokens, &mut self.found);
        found.name = found.name.or(found.names.first().copied());
        if found.what != What::Variable {
            return;
        }
        let head = found.specifiers..found.span.end;
        let (first, second) = (tokens.at(head.start), tokens.at(head.start + 1));
        // `const T x(1);` has a value where a function has a parameter.
        let has_value = |&params: &usize| {
            let is_constant = tokens.has(found.lead(), &["const", "constexpr"])
                && !tokens.has(found.lead(), &["*", "&"])
                && found.parent.is_none()
                && tokens.items(params + 1..tokens.partner(params)).iter().any(|it| it.len() == 1);
            let is_literal =
                !tokens.is_name(params + 1) && !is_among(tokens.at(params + 1), ") :: . [");
            found.body.is_none() && (is_literal || is_constant)
        };
        found.what = if is_among(first, "static_assert _Static_assert asm __asm __asm__")
            || (first, second) == ("using", "namespace")
        {
            found.names.clear();
            What::Nameless
        } else if tokens.has(head, &["typedef", "using", "concept", "namespace"]) {
            What::Alias
        } else if found.params.is_some_and(|it| !has_value(&it)) {
            What::Function
        } else if self.key.is_some() && found.name.is_some_and(|it| is_keyword(tokens.before(it))) {
            What::Class
        } else {
            What::Variable
        };
    }
}
