//! Splits inline PTX into statements.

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

pub fn strip_comments(text: &str) -> String {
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
