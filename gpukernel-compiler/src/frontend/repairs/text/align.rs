//! Gives preprocessed tokens the places at which the user wrote them.

use super::tokens::Token;
use crate::frontend::lexer::Kind;

/// The most pairs of tokens that are compared for one line.
const MOST_PAIRS: usize = 40_000;

/// `line` is one line of the preprocessor's output, and `file` all that the user wrote.
pub fn align(line: &mut [Token<'_>], file: &[Token<'_>]) {
    let written = source_of(line[0].line, file);
    if written.is_empty() {
        return;
    }
    let mut pairs = common(line, written).into_iter().peekable();
    // What a macro made stands at its name, which is the first word that has no counterpart.
    let (mut unmatched, mut name) = (0, written[0]);
    for (index, token) in line.iter_mut().enumerate() {
        let next = pairs.peek().map_or(written.len(), |pair| pair.1);
        if let Some(word) = written[unmatched..next].iter().find(|it| it.is_identifier()) {
            (name, unmatched) = (*word, next);
        }
        let pair = pairs.next_if(|pair| pair.0 == index);
        let place = pair.map_or(name, |pair| written[pair.1]);
        (token.line, token.column, token.is_written) = (place.line, place.column, pair.is_some());
        unmatched = pair.map_or(unmatched, |pair| pair.1 + 1);
    }
}

/// A line's tokens, and those of the next lines that a macro's arguments may have drawn into it.
fn source_of<'f, 'a>(line: u32, file: &'f [Token<'a>]) -> &'f [Token<'a>] {
    let rest = &file[file.partition_point(|token| token.line < line)..];
    let (mut depth, mut last) = (0, line);
    let ends = |token: &Token<'_>| {
        if token.kind == Kind::Directive || token.line > last && depth <= 0 {
            return true;
        }
        last = token.line + token.text.matches('\n').count() as u32;
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        false
    };
    &rest[..rest.iter().position(ends).unwrap_or(rest.len())]
}

/// A longest common subsequence, as pairs of indices.
fn common(left: &[Token<'_>], right: &[Token<'_>]) -> Vec<(usize, usize)> {
    let prefix = left.iter().zip(right).take_while(|(a, b)| a.text == b.text).count();
    let mut pairs: Vec<_> = (0..prefix).map(|at| (at, at)).collect();
    let (left, right) = (&left[prefix..], &right[prefix..]);
    if left.len() * right.len() > MOST_PAIRS {
        return pairs;
    }
    // A word counts for more than the signs around it.
    let width = right.len() + 1;
    let mut best = vec![0u32; (left.len() + 1) * width];
    for (a, first) in left.iter().enumerate().rev() {
        let worth = if first.kind == Kind::Word { 4 } else { 1 };
        for (b, second) in right.iter().enumerate().rev() {
            let at = a * width + b;
            let paired = if first.text == second.text { best[at + width + 1] + worth } else { 0 };
            best[at] = paired.max(best[at + width]).max(best[at + 1]);
        }
    }
    let (mut a, mut b) = (0, 0);
    while a < left.len() && b < right.len() {
        let at = a * width + b;
        if left[a].text == right[b].text && best[at] > best[at + width + 1] {
            pairs.push((prefix + a, prefix + b));
            (a, b) = (a + 1, b + 1);
        } else if best[at + width] >= best[at + 1] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}
