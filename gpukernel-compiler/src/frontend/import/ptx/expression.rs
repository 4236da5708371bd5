//! PTX's constant expressions on integers, such as `(1 << 4) - 2`.

use crate::frontend::ptx_text::is_in_name;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/"]];
/// Bounds the recursion.
const LONGEST: usize = 256;

struct Reader<'t, F> {
    rest: &'t str,
    word: F,
}

/// `word` gives the value of a literal or a name.
pub fn evaluate(text: &str, word: impl Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut reader = Reader { rest: Some(text).filter(|text| text.len() <= LONGEST)?, word };
    reader.binary(0).filter(|_| reader.rest.trim().is_empty())
}

impl<F: Fn(&str) -> Option<i64>> Reader<'_, F> {
    fn take(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        let rest = self.rest.trim_start();
        let symbol = symbols.iter().find(|&symbol| rest.starts_with(symbol))?;
        self.rest = &rest[symbol.len()..];
        Some(symbol)
    }

    fn binary(&mut self, level: usize) -> Option<i64> {
        let Some(symbols) = LEVELS.get(level) else {
            return self.unary();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(symbol) = self.take(symbols) {
            let right = self.binary(level + 1)?;
            left = match symbol {
                "|" => left | right,
                "^" => left ^ right,
                "&" => left & right,
                "<<" => left.checked_shl(right.try_into().ok()?)?,
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                // These two depend on whether an operand is unsigned, which is not tracked.
                _ if left < 0 || right < 0 => return None,
                ">>" => left.checked_shr(right.try_into().ok()?)?,
                _ => left.checked_div(right)?,
            };
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<i64> {
        match self.take(&["(", "-", "+", "~"]) {
            Some("(") => self.binary(0).filter(|_| self.take(&[")"]).is_some()),
            Some("-") => self.unary().map(i64::wrapping_neg),
            Some("+") => self.unary(),
            Some(_) => self.unary().map(|value| !value),
            None => {
                let rest = self.rest.trim_start();
                let end = rest.find(|letter| !is_in_name(letter));
                let word;
                (word, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
                (self.word)(word)
            }
        }
    }
}
