//! Splits inline PTX into statements, and finds what they share with other `asm` statements.

mod links;
mod spans;

pub use self::links::{Links, statements};
pub use self::spans::{Kept, Reach, Scopes};
use super::llvm::Val;

/// The most registers that `name<count>` may declare.
const LONGEST_RANGE: u16 = 1024;

/// An instruction or a declaration, such as `@!p add.cc.u32 d, a, b`.
pub struct Statement<'t> {
    pub text: &'t str,
    /// A predicate operand, which may start with `!`.
    pub guard: Option<&'t str>,
    /// Empty for a declaration, whose first modifier is `reg`.
    pub opcode: &'t str,
    pub modifiers: Vec<&'t str>,
    pub operands: Vec<&'t str>,
}

impl Statement<'_> {
    pub fn is_declaration(&self) -> bool {
        self.opcode.is_empty() && self.modifiers.first() != Some(&"pragma")
    }

    pub fn uses_carry(&self) -> bool {
        self.modifiers.contains(&"cc") || ["addc", "subc", "madc"].contains(&self.opcode)
    }
}

/// The names in a declaration, where `r<2>` stands for `r0` and `r1`.
pub fn declared_names(declaration: &Statement<'_>) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for operand in &declaration.operands {
        match operand.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            Some((stem, count)) => {
                let count = count.trim().parse().ok().filter(|&count| count <= LONGEST_RANGE)?;
                names.extend((0..count).map(|index: u16| format!("{}{index}", stem.trim_end())));
            }
            None => names.push((*operand).to_owned()),
        }
    }
    Some(names).filter(|names| names.iter().all(|name| name.chars().all(is_in_name)))
}

pub enum Item<'t> {
    Open,
    Close,
    Label(&'t str),
    Statement(Statement<'t>),
}

impl<'t> Item<'t> {
    pub fn label(&self) -> Option<&'t str> {
        if let Self::Label(name) = self { Some(name) } else { None }
    }
}

/// The text of inline PTX as GCC would take it, without comments.
pub fn text_of(asm: Val<'_>) -> String {
    strip_comments(&gcc_syntax(&asm.asm_text()))
}

/// Turns LLVM's `$0`, `${0:r}`, `$$` and `%` back into `%0`, `%0`, `$` and `%%`.
fn gcc_syntax(text: &str) -> String {
    let mut result = String::new();
    let mut chars = text.chars();
    while let Some(next) = chars.next() {
        match next {
            '%' => result += "%%",
            '$' => match chars.next() {
                Some('$') => result.push('$'),
                Some('(') => result.push('{'),
                Some(')') => result.push('}'),
                Some('|') => result.push('|'),
                Some('{') => {
                    let inside: String = chars.by_ref().take_while(|&next| next != '}').collect();
                    let operand = inside.split(':').next().filter(|operand| !operand.is_empty());
                    result.push('%');
                    result += operand.unwrap_or("=");
                }
                digit => result.extend(['%'].into_iter().chain(digit)),
            },
            other => result.push(other),
        }
    }
    result
}

fn strip_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(start) = [rest.find("//"), rest.find("/*")].into_iter().flatten().min() {
        let end = if rest[start..].starts_with("//") { "\n" } else { "*/" };
        kept = kept + &rest[..start] + " ";
        rest = rest[start + 2..].split_once(end).map_or("", |(_, after)| after);
    }
    kept + rest
}

pub fn items(mut text: &str) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    loop {
        text = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';');
        let (item, rest) = match text.split_at_checked(1) {
            _ if text.is_empty() => return items,
            Some(("{", rest)) => (Item::Open, rest),
            Some(("}", rest)) => (Item::Close, rest),
            _ => label(text).unwrap_or_else(|| {
                let (own, rest) = text.split_once(';').unwrap_or((text, ""));
                (Item::Statement(statement(own.trim_end())), rest)
            }),
        };
        items.push(item);
        text = rest;
    }
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_$%".contains(letter)
}

/// Whether the text depends on what an address means to NVIDIA's hardware.
pub fn has_address(text: &str) -> bool {
    text.contains('[') || words(text).any(|word| matches!(word, "cvta" | "isspacep"))
}

/// The names and numbers in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty())
}

/// The label that `text` starts with, and the rest.
fn label(text: &str) -> Option<(Item<'_>, &str)> {
    let (name, rest) = text.split_once(':')?;
    let name = name.trim_end();
    name.chars()
        .all(|letter| is_in_name(letter) || letter == '=')
        .then_some((Item::Label(name), rest))
}

fn statement(text: &str) -> Statement<'_> {
    let (mut guard, mut rest) = (None, text);
    if let Some((predicate, after)) =
        text.strip_prefix('@').and_then(|rest| rest.split_once(char::is_whitespace))
    {
        (guard, rest) = (Some(predicate), after.trim_start());
    }
    let word = |text: &str| {
        text.find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter))
            .unwrap_or(text.len())
    };
    let (opcode, mut rest) = rest.split_at(word(rest));
    let mut modifiers = Vec::new();
    while let Some(after) = rest.trim_start().strip_prefix('.') {
        let (modifier, after) = after.split_at(word(after));
        modifiers.push(modifier);
        rest = after;
    }
    Statement { text, guard, opcode, modifiers, operands: list(rest) }
}

/// Splits at the commas that are not inside braces.
pub fn list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let at_top = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    };
    text.split(at_top).map(str::trim).filter(|operand| !operand.is_empty()).collect()
}

pub enum Literal {
    Int(u64),
    /// The bits of a `float`.
    Single(u32),
    Double(f64),
}

pub fn literal(text: &str) -> Option<Literal> {
    let lower = text.to_ascii_lowercase();
    let (negative, digits) =
        lower.strip_prefix('-').map_or((false, &*lower), |rest| (true, rest.trim_start()));
    let (radix, digits) = match digits.trim_end_matches('u').split_at_checked(2) {
        Some(("0f", bits)) if !negative => {
            return u32::from_str_radix(bits, 16).ok().map(Literal::Single);
        }
        Some(("0d", bits)) if !negative => {
            return u64::from_str_radix(bits, 16).ok().map(f64::from_bits).map(Literal::Double);
        }
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ if digits.starts_with(|first: char| first.is_ascii_digit()) && digits.contains('.') => {
            return lower.parse().ok().map(Literal::Double);
        }
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits.trim_end_matches('u')),
    };
    let size = u64::from_str_radix(digits, radix).ok()?;
    Some(Literal::Int(if negative { size.wrapping_neg() } else { size }))
}
