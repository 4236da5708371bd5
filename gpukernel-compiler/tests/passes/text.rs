//! The text form reads back, and broken text is an error.

use gpukernel_build::{Options, Request, Selection, Source};
use gpukernel_compiler::alone;
use libtest_mimic::{Failed, Trial};

use super::FOLDER;

pub fn trials() -> [Trial; 2] {
    [
        Trial::test("real_kernels_read_back", real_kernels_read_back),
        Trial::test("damaged_text_never_panics", damaged_text_never_panics),
    ]
}

/// The IR of each kernel of `kernels.cu`.
fn kernels(checked: bool) -> Vec<String> {
    let request = Request {
        root: FOLDER.into(),
        source: Source::File("kernels.cu".into()),
        selection: Selection::All,
        options: Options { checked, ..Options::default() },
    };
    let text = format!("\n{}", gpukernel_compiler::ir_text(&request).unwrap());
    let body = |kernel: &str| format!("{}\n", kernel.split_once('\n').unwrap().1.trim_end());
    text.split("\n; ").skip(1).map(body).collect()
}

fn real_kernels_read_back() -> Result<(), Failed> {
    let all = [kernels(false), kernels(true)].concat();
    assert_eq!(all.len(), 6);
    for text in all {
        assert_eq!(alone::run("text", &text)?, text);
        alone::run("verify", &text)?;
    }
    Ok(())
}

fn damaged_text_never_panics() -> Result<(), Failed> {
    let case = super::Case::read(format!("{FOLDER}/text/every_form.ir").as_ref());
    let text = case.expected;
    let mut refused = 0;
    for (at, letter) in text.char_indices() {
        for replacement in ["", "7"] {
            let damaged = [&text[..at], replacement, &text[at + letter.len_utf8()..]].concat();
            refused += usize::from(alone::run("verify", &damaged).is_err());
        }
    }
    assert!(refused > text.len(), "only {refused} were refused");
    Ok(())
}
