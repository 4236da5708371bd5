//! The support code of `prelude/*.cl`: what it defines, with which types, and what each part needs.
//!
//! Blank lines cut those files into items. An item defines the `gk_` or `GK_` names that it
//! `#define`s, the name of its `typedef`, or else the name of its function or table.
//!
//! The items of `soft_double/` are compiled only on devices without fp64, and functions that take or
//! give a `double` only on the others.

mod constants;
mod lanewise;
mod signatures;

use std::sync::LazyLock;

use gpukernel_abi::convention::define;
use gpukernel_abi::{Optional, wave};
use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

pub use self::constants::{
    EXCHANGE_HEADER, NAMED_BARRIER_BYTES, SWEEP_BYTES, WAITER_BYTES, fold, shadow, state,
};
pub use self::signatures::Signature;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/prelude");
static PRELUDE: LazyLock<Prelude> = LazyLock::new(Prelude::new);

struct Prelude {
    items: Vec<Item>,
    definitions: FxHashMap<String, usize>,
    signatures: FxHashMap<String, Signature>,
}

struct Item {
    text: String,
    /// The items that it names.
    needs: Vec<usize>,
    has_barrier: bool,
    looks_at: Optional,
}

/// The part of the prelude that one program needs.
#[derive(Default)]
pub struct Support {
    /// Each after those that it uses.
    pub items: Vec<&'static str>,
    pub has_barrier: bool,
    pub looks_at: Optional,
}

/// What stands in for a function of doubles on a device without fp64: `gk_soft_exp` for `exp`, and
/// `gk_soft_fma` for `GK_FMA`. One that is written in terms of `gk_double` needs nothing.
pub fn in_software(name: &str) -> Option<String> {
    let own = name.strip_prefix("gk_cpu_").and_then(|it| it.strip_suffix(lanewise::OF_DOUBLES));
    let soft = format!("gk_soft_{}", own.unwrap_or(name).to_lowercase().trim_start_matches("gk_"));
    PRELUDE.definitions.contains_key(&soft).then_some(soft)
}

/// The form of a built-in or a prelude function that takes vectors, and gives the same bits in each
/// lane: `gk_simd_floor` for `floor`, and `gk_simd_root` for `gk_root`. `gk_simd_exp` is that of
/// `gk_cpu_exp`, and so not of the driver's `exp`.
pub fn in_vectors(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let own = name.strip_prefix("gk_cpu_");
    let stem = own.unwrap_or(name.trim_start_matches("gk_"));
    let has = |name: &str| PRELUDE.definitions.contains_key(name);
    let simd = format!("gk_simd_{stem}");
    (has(&simd) && own.is_some() == has(&format!("gk_cpu_{stem}"))).then_some(simd)
}

/// The types of a function that the IR may name: one of the prelude's, or a built-in.
pub fn signature(name: &str) -> Option<&'static Signature> {
    PRELUDE.signatures.get(name)
}

/// What the `cpu` lowering calls for a built-in: `gk_cpu_exp2` for `exp2` and for
/// `gk_approximate_exp2`, or `gk_cpu_exp2_f64` on doubles.
pub fn on_cpu(name: &str, on_doubles: bool) -> Option<String> {
    let suffix = if on_doubles { lanewise::OF_DOUBLES } else { "" };
    let own = format!("gk_cpu_{}{suffix}", name.strip_prefix("gk_approximate_").unwrap_or(name));
    PRELUDE.signatures.contains_key(&own).then_some(own)
}

/// What `names` need, directly or not. OpenCL's own need nothing.
pub fn support<'a>(names: impl IntoIterator<Item = &'a str>) -> Support {
    let (mut support, mut included) = (Support::default(), vec![false; PRELUDE.items.len()]);
    for &index in names.into_iter().filter_map(|name| PRELUDE.definitions.get(name)) {
        support.include(index, &mut included);
    }
    support
}

impl Support {
    fn include(&mut self, index: usize, included: &mut [bool]) {
        if std::mem::replace(&mut included[index], true) {
            return;
        }
        let item = &PRELUDE.items[index];
        item.needs.iter().for_each(|&needed| self.include(needed, included));
        self.items.push(&item.text);
        self.has_barrier |= item.has_barrier;
        self.looks_at.block_dim |= item.looks_at.block_dim;
        self.looks_at.grid_x |= item.looks_at.grid_x;
        self.looks_at.no_offsets |= item.looks_at.no_offsets;
        self.looks_at.distinct |= item.looks_at.distinct;
        self.looks_at.scoped_fences |= item.looks_at.scoped_fences;
        self.looks_at.soft_double |= item.looks_at.soft_double;
        self.looks_at.faulty_fma |= item.looks_at.faulty_fma;
    }
}

impl Prelude {
    fn new() -> Self {
        let waves = split(wave::PRIMITIVES);
        let mut texts: Vec<_> =
            items_of(&FILES).chain(waves).chain(constants::definitions()).collect();
        let mut declaring = texts.clone();
        for item in FILES.get_dir("lanewise").into_iter().flat_map(items_of) {
            let name = defined_by(&item)[0];
            let [scalar, vector] = lanewise::both_forms(&item, name);
            declaring.extend(lanewise::built_in(name).map(|_| scalar.clone()));
            texts.extend([scalar, vector]);
        }
        let first_soft = texts.len();
        texts.extend(FILES.get_dir("soft_double").into_iter().flat_map(items_of));
        let mut definitions = FxHashMap::default();
        for (index, text) in texts.iter().enumerate() {
            for name in defined_by(text) {
                let earlier = definitions.insert(name.to_owned(), index);
                assert!(
                    earlier.is_none_or(|earlier| earlier == index),
                    "the prelude defines {name} twice"
                );
            }
        }
        let signatures = signatures::all(&declaring);
        let item = |(index, text)| Item::new(guarded(text, index >= first_soft), &definitions);
        let items = texts.into_iter().enumerate().map(item).collect();
        Self { items, definitions, signatures }
    }
}

impl Item {
    fn new(text: String, definitions: &FxHashMap<String, usize>) -> Self {
        let has = |name| identifiers(&text).any(|word| word == name);
        Self {
            needs: names(&text).filter_map(|name| definitions.get(name)).copied().collect(),
            has_barrier: has("barrier") || has("sub_group_barrier"),
            looks_at: Optional {
                block_dim: define::BLOCK_DIM.into_iter().any(has),
                grid_x: has(define::GRID_X),
                no_offsets: has(define::NO_OFFSETS),
                distinct: has(define::DISTINCT),
                scoped_fences: has(define::SCOPED_FENCES),
                soft_double: has(define::SOFT_DOUBLE),
                faulty_fma: has(define::FAULTY_FMA),
                ..Optional::default()
            },
            text,
        }
    }
}

fn items_of(folder: &Dir<'static>) -> impl Iterator<Item = String> {
    let files = folder.files().filter_map(|file| file.contents_utf8());
    files.flat_map(split)
}

/// Hides an item from the devices that it is not for.
fn guarded(item: String, is_soft: bool) -> String {
    let head = item.lines().next().filter(|line| !line.starts_with('#')).unwrap_or_default();
    if is_soft {
        format!("#ifdef {}\n{item}#endif\n", define::SOFT_DOUBLE)
    } else if identifiers(head).any(|word| word == "double") {
        format!("#ifndef {}\n{item}#endif\n", define::SOFT_DOUBLE)
    } else {
        item
    }
}

/// The items of a file, without their comment lines.
fn split(file: &str) -> Vec<String> {
    let lines: Vec<_> = file.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let item = |lines: &[&str]| lines.iter().flat_map(|line| [line, "\n"]).collect();
    lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(item).collect()
}

fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    identifiers(code).filter(|word| word.starts_with("gk_") || word.starts_with("GK_"))
}

fn defined_by(item: &str) -> Vec<&str> {
    let first = item.lines().find(|line| !line.starts_with("#if")).unwrap_or_default();
    if first.starts_with("#define") {
        let macros = item.lines().filter_map(|line| line.strip_prefix("#define "));
        macros.filter_map(|rest| names(rest).next().filter(|name| rest.starts_with(name))).collect()
    } else if first.starts_with("typedef") {
        names(item).last().into_iter().collect()
    } else {
        // A function's result may be one of the prelude's types.
        let from = item.find("gk_").unwrap_or(item.len());
        let declaration = item[from..].split(['(', '[']).next().unwrap_or_default();
        names(declaration).last().into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_of_doubles_works_without_fp64() {
        let of_doubles = PRELUDE.signatures.iter().filter(|(_, types)| types.may_have_double());
        let is_neutral = |name: &str| {
            let item = PRELUDE.definitions.get(name).map(|&index| &PRELUDE.items[index].text);
            item.is_some_and(|text| text.starts_with("static inline gk_double "))
        };
        let (served, lacking): (Vec<_>, Vec<_>) = of_doubles
            .map(|(name, _)| name.as_str())
            .partition(|name| in_software(name).is_some() || is_neutral(name));
        assert!(lacking.is_empty() && served.contains(&"exp"), "{lacking:?}");
    }
}
