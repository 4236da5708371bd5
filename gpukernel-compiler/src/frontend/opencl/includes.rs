//! Makes one text of an OpenCL C file and its headers. No condition is evaluated, so every header
//! that can be found is copied in, and the driver still chooses between the branches.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use gpukernel_abi::Diagnostic;
use gpukernel_build::Request;

use crate::frontend::lexer::{self, Kind};
use crate::frontend::source::{self, SIZE_LIMIT, SourceFile};

/// The text with the request's defines before it. `inputs` gains each header.
pub fn flatten(
    request: &Request,
    source: &SourceFile,
    inputs: &mut Vec<PathBuf>,
) -> Result<String, Diagnostic> {
    let mut flattener =
        Flattener { request, inputs, seen: Vec::new(), open: Vec::new(), text: String::new() };
    for define in &request.options.defines {
        let (head, body) = source::split_define(define)?;
        flattener.line(format_args!("#define {head} {body}"));
    }
    flattener.file(&request.root.join(&source.name), &source.name, &source.text())?;
    Ok(flattener.text)
}

struct Flattener<'a> {
    request: &'a Request,
    inputs: &'a mut Vec<PathBuf>,
    /// The real path of every file so far. A file's index numbers its guard.
    seen: Vec<PathBuf>,
    /// The files that are being copied, as indices into `seen`.
    open: Vec<usize>,
    text: String,
}

impl Flattener<'_> {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn resume(&mut self, name: &str, line: usize) {
        let name = name.escape_debug().to_string().replace("\\'", "'");
        self.line(format_args!("\n#line {line} \"{name}\""));
    }

    fn file(&mut self, path: &Path, name: &str, text: &str) -> Result<(), Diagnostic> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let index = self.seen.iter().position(|it| *it == real).unwrap_or_else(|| {
            self.seen.push(real);
            self.seen.len() - 1
        });
        // A header that includes itself has a guard, which makes the inner copy empty.
        if self.open.contains(&index) {
            return Ok(());
        }
        self.open.push(index);

        let text = text.replace("\r\n", "\n");
        let mut directives = lexer::tokens(&text);
        directives.retain(|token| token.kind == Kind::Directive);
        let once = directives.iter().any(|it| words(it.text).starts_with(&["pragma", "once"]));
        if once {
            self.line(format_args!("#ifndef GK_ONCE_{index}\n#define GK_ONCE_{index}"));
        }
        self.resume(name, 1);
        let (mut copied, mut line) = (0, 1);
        for directive in directives {
            let end = directive.span().end;
            self.text.push_str(&text[copied..directive.start]);
            line += text[copied..end].matches('\n').count();
            copied = end;
            match words(directive.text)[..] {
                ["pragma", "once", ..] => {}
                ["include", ..] if self.include(path, directive.text)? => self.resume(name, line),
                // A `#line` in a branch that was skipped has had no effect.
                ["elif" | "else" | "endif", ..] => {
                    self.text.push_str(directive.text);
                    self.resume(name, line);
                }
                _ => self.text.push_str(directive.text),
            }
        }
        self.text.push_str(&text[copied..]);
        self.text.push_str(if once { "\n\n#endif\n" } else { "\n\n" });
        self.open.pop();
        if self.text.len() > SIZE_LIMIT {
            return Err(source::too_large(name));
        }
        Ok(())
    }

    /// False if there is no such header: it may be a vendor's own, in that vendor's branch.
    fn include(&mut self, includer: &Path, directive: &str) -> Result<bool, Diagnostic> {
        let operand = directive.split_once("include").unwrap_or_default().1.trim_start();
        let (name, beside) = match operand.split_at_checked(1) {
            Some(("\"", rest)) => (rest.split('"').next(), includer.parent()),
            Some(("<", rest)) => (rest.split('>').next(), None),
            _ => return Ok(false),
        };
        let root = &self.request.root;
        let searched = self.request.options.include.iter().map(PathBuf::as_path);
        let mut paths = beside
            .into_iter()
            .chain(searched)
            .map(|folder| source::absolute(root, &folder.join(name.unwrap_or_default())));
        let Some(path) = paths.find(|path| path.is_file()) else {
            return Ok(false);
        };
        self.inputs.push(path.clone());
        let name = source::relative_name(root, &path)?;
        let bytes = source::without_bom(source::read_limited(&path, &name)?, &name)?;
        self.file(&path, &name, &String::from_utf8_lossy(&bytes))?;
        Ok(true)
    }
}

/// The tokens after a directive's `#`.
fn words(directive: &str) -> Vec<&str> {
    lexer::tokens(&directive[1..]).iter().map(|token| token.text).collect()
}
