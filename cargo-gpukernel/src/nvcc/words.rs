//! How nvcc cuts text into values.
//!
//! nvcc hands what it has cut to a shell, which expands `$` and loses backslashes. No shell runs
//! here, so such text stays as it was written.

use std::path::Path;

use anyhow::{Context, ensure};

/// The words of an options file or a variable. Double quotes and backslashes keep words together.
pub fn of_text(text: &str) -> anyhow::Result<Vec<String>> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    let mut letters = text.trim_start_matches('\u{feff}').chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            '\\' if letters.next_if_eq(&'\n').is_some() => {}
            '\\' => {
                // `\,` is for the list that the word may be.
                let escaped = letters.next_if(|&next| !next.is_alphanumeric() && next != ',');
                word.get_or_insert_default().push(escaped.unwrap_or('\\'));
            }
            _ if letter.is_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    ensure!(!quoted, "a `\"` is not closed");
    words.extend(word);
    Ok(words)
}

/// The items of a list, with their quotes. A comma between quotes or brackets, or after a
/// backslash, belongs to its item.
pub fn of_list(list: &str) -> Vec<String> {
    let (mut items, mut item) = (Vec::new(), String::new());
    let (mut quoted, mut depth) = (false, 0_usize);
    let mut letters = list.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => match letters.next() {
                Some(next @ (',' | '\\')) => item.push(next),
                Some('"') if !quoted => item.push('"'),
                next => item.extend(['\\'].into_iter().chain(next)),
            },
            ',' if item.ends_with('\'') && letters.peek() == Some(&'\'') => item.push(letter),
            ',' if !quoted && depth == 0 => items.push(std::mem::take(&mut item)),
            _ => {
                match letter {
                    '"' => quoted = !quoted,
                    '(' | '[' if !quoted => depth += 1,
                    ')' | ']' if !quoted => depth = depth.saturating_sub(1),
                    _ => {}
                }
                item.push(letter);
            }
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// The paths of a list. One that exists is never cut.
pub fn of_paths(list: &str) -> Vec<String> {
    if Path::new(list).exists() {
        return vec![list.to_owned()];
    }
    of_list(list).iter().map(|item| unquoted(item).to_owned()).collect()
}

/// The arguments for another program: a list, each of whose items is cut as a shell would cut it.
pub fn of_arguments(list: &str) -> anyhow::Result<Vec<String>> {
    let mut words = Vec::new();
    for item in of_list(list) {
        let after_flag = [item.split_once('=').map(|(_, path)| path), item.get(2..), Some(&item)];
        if after_flag.into_iter().flatten().any(|path| Path::new(path).exists()) {
            words.push(item);
        } else {
            words.extend(
                shlex::split(&item).with_context(|| format!("`{item}` has an open quote"))?,
            );
        }
    }
    Ok(words)
}

pub fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What nvcc 13.0 makes of each.
    #[test]
    fn lists_are_cut_as_nvcc_cuts_them() {
        assert_eq!(of_list("A=1,B=2"), ["A=1", "B=2"]);
        assert_eq!(of_list("A=x y"), ["A=x y"]);
        assert_eq!(of_list(r#"A="x,y""#), [r#"A="x,y""#]);
        assert_eq!(of_list(r#"A=x\,y,B=\"x\",C=a\\b"#), ["A=x,y", r#"B="x""#, r"C=a\b"]);
        assert_eq!(of_list("arch=a,code=[b,c]"), ["arch=a", "code=[b,c]"]);
        let cut = |list| of_arguments(list).unwrap();
        assert_eq!(cut("-DA=1 -DB=2,-DC=3"), ["-DA=1", "-DB=2", "-DC=3"]);
        assert_eq!(cut(r#","-DA=1 2",'-DB=3 4',"-DC=5,6""#), ["-DA=1 2", "-DB=3 4", "-DC=5,6"]);
        assert_eq!(cut(r#"-DA=\\\"1\\\""#), [r#"-DA="1""#]);
    }

    #[test]
    fn what_nvcc_would_break_stays_whole() {
        for item in ["F(x,y)=x", "A=f(1,2)", "A=','", "A=$HOME", r#"A="a\n\"b,c""#] {
            assert_eq!(of_list(item), [item]);
        }
    }

    #[test]
    fn text_is_cut_at_spaces_outside_quotes() {
        let words = of_text("-DA=\"x y\" \"-DB=p q\"\r\n-Ia\\ b \\\n-DC='c' \"\"").unwrap();
        assert_eq!(words, ["-DA=x y", "-DB=p q", "-Ia b", "-DC='c'", ""]);
        assert!(of_text("-DA=\"").is_err());
    }
}
