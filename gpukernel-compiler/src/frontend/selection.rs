//! Picks the kernels that a request asks for, and says what there is when none fits.

use std::collections::BTreeSet;

use gpukernel_abi::{Diagnostic, Note};
use gpukernel_build::{Batch, Selection};

use super::kernels::Candidate;
use super::lexer::{self, Kind};
use super::source::{Language, SourceFile};

/// How many kernels an error lists.
const LISTED: usize = 20;
/// From 0 for nothing in common to 1 for the same text.
const CLOSE_ENOUGH: f64 = 0.6;

/// The names that a kernel answers to.
#[derive(Clone)]
pub struct Names {
    /// With the user's typedefs for long template arguments.
    pub short: String,
    pub full: String,
    pub symbol: String,
}

pub fn select<'ctx, 'a>(
    kernels: &[Candidate<'ctx, 'a>],
    selection: &Selection,
    source: &SourceFile,
) -> Result<Vec<Candidate<'ctx, 'a>>, Diagnostic> {
    let file = &source.name;
    let missing = |message, wanted| not_found(message, wanted, kernels, source);
    match selection {
        _ if kernels.is_empty() && !matches!(selection, Selection::Named(_)) => {
            Err(missing(format!("`{file}` has no kernel"), ""))
        }
        Selection::All | Selection::AllAnd(_) => Ok(kernels.to_vec()),
        Selection::Matching(globs) if globs.is_empty() => {
            Err(missing("the list of kernels to keep is empty".to_owned(), ""))
        }
        Selection::Matching(globs) => {
            let mut patterns = Vec::new();
            for glob in globs {
                let pattern = glob::Pattern::new(glob).map_err(|error| {
                    Diagnostic::error(format!("`{glob}` is not a valid glob: {}", error.msg))
                })?;
                if keep(kernels, |name| matches(&pattern, name)).is_empty() {
                    return Err(missing(format!("no kernel in `{file}` matches `{glob}`"), glob));
                }
                patterns.push(pattern);
            }
            Ok(keep(kernels, |name| patterns.iter().any(|it| matches(it, name))))
        }
        Selection::Named(wanted) => match named(kernels, wanted) {
            found if found.is_empty() => {
                Err(missing(format!("`{file}` has no kernel `{wanted}`"), wanted))
            }
            found => Ok(found),
        },
    }
}

/// The kernel of this name, or each overload or instance.
pub fn named<'ctx, 'a>(kernels: &[Candidate<'ctx, 'a>], wanted: &str) -> Vec<Candidate<'ctx, 'a>> {
    let squeezed = |name: &str| name.replace(char::is_whitespace, "");
    let key = squeezed(wanted.trim_start().trim_start_matches("::"));
    keep(kernels, |name| squeezed(name) == key || template_name(name) == key)
}

/// The batch's guesses that name some of `kernels` as they are, and that it does not ask for anyway.
pub fn guessed(kernels: &[Candidate<'_, '_>], batch: &Batch) -> Vec<Selection> {
    let siblings = &batch.siblings;
    let all = kernels.iter().map(|it| &it.names.short).filter(|_| siblings.guess_all);
    let names: BTreeSet<_> = siblings.guesses.iter().chain(all).collect();
    (names.into_iter())
        .filter(|name| !name.contains('<') && !named(kernels, name).is_empty())
        .map(|name| Selection::Named(name.clone()))
        .filter(|guess| !batch.selections().any(|asked| asked == guess))
        .collect()
}

fn keep<'ctx, 'a>(
    kernels: &[Candidate<'ctx, 'a>],
    test: impl Fn(&str) -> bool,
) -> Vec<Candidate<'ctx, 'a>> {
    let fits = |it: &Names| [&it.short, &it.full, &it.symbol].iter().any(|name| test(name));
    kernels.iter().filter(|it| fits(&it.names)).cloned().collect()
}

/// A mangled symbol is for naming one kernel: `*add*` must not match by a parameter's type.
fn matches(pattern: &glob::Pattern, name: &str) -> bool {
    let mangled = name.starts_with("_Z") && !pattern.as_str().starts_with("_Z");
    !mangled && (pattern.matches(name) || pattern.matches(template_name(name)))
}

/// `ops::scale` for `ops::scale<float, 4>`.
fn template_name(name: &str) -> &str {
    name.split('<').next().unwrap_or(name).trim()
}

fn unqualified(name: &str) -> &str {
    template_name(name).rsplit("::").next().unwrap_or(name)
}

fn not_found(
    message: String,
    wanted: &str,
    kernels: &[Candidate<'_, '_>],
    source: &SourceFile,
) -> Diagnostic {
    let text = source.text();
    let templates = match source.language {
        Language::Cuda => kernel_templates(&text),
        _ => Vec::new(),
    };
    let uninstantiated = templates.iter().filter(|&&template| {
        let mut instances = kernels.iter().map(|it| unqualified(&it.names.full));
        !instances.any(|name| name == template)
    });
    let mut names: Vec<_> = kernels.iter().map(|it| it.names.short.clone()).collect();
    names.extend(uninstantiated.map(|template| format!("{template}<...>")));
    names.dedup();

    let likeness = |name: &str| {
        let [name, wanted] = [name, wanted].map(|it| unqualified(it).to_lowercase());
        strsim::normalized_damerau_levenshtein(&name, &wanted)
    };
    let close = names.iter().rev().filter(|name| likeness(name) >= CLOSE_ENOUGH);
    let closest = close.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let is_template = |name: &&String| name.ends_with("<...>");
    let help = match closest.or(names.iter().find(is_template)) {
        Some(name) if is_template(&name) => {
            Some(format!("a template needs its arguments: give `name = \"{name}\"`"))
        }
        Some(name) => Some(format!("did you mean `{name}`?")),
        None if names.is_empty() => Some(how_to_write(source.language).to_owned()),
        None => None,
    };

    let listed: Vec<_> = names.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    let more = match names.len() - listed.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let note = Note { message: format!("it has {}{more}", listed.join(", ")), location: None };
    Diagnostic {
        notes: (!names.is_empty()).then_some(note).into_iter().collect(),
        help,
        ..Diagnostic::error(message)
    }
}

fn how_to_write(language: Language) -> &'static str {
    match language {
        Language::Cuda => "a kernel is a `__global__` function; check the `#if`s around it",
        Language::OpenCl => "a kernel is a `kernel void` function; check the `#if`s around it",
        Language::LlvmText | Language::LlvmBitcode => {
            "a kernel is a `ptx_kernel` function, or is marked in `nvvm.annotations`"
        }
    }
}

/// The names of the `__global__` templates in `text`, which leave no trace in a module until they
/// are instantiated. This only improves a message, so it may miss those that macros write.
fn kernel_templates(text: &str) -> Vec<&str> {
    let tokens = lexer::tokens(text);
    let declarations = tokens.split(|token| matches!(token.text, ";" | "{" | "}"));
    let templates = declarations.filter_map(|declaration| {
        let find = |word| declaration.iter().position(|token| token.text == word);
        let mut pairs = declaration[find("template").and(find("__global__"))?..].windows(2);
        let named = pairs.find(|pair| {
            pair[0].kind == Kind::Word && pair[1].text == "(" && !pair[0].text.starts_with("__")
        });
        named.map(|pair| pair[0].text)
    });
    templates.collect()
}
