//! Sums of matrices, element by element.

use super::kernels::{Source, for_each};
use super::operands::{Matrix, Output};
use crate::model::{Result, Stream};

/// What else happens to an element.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Nothing,
    Times(Matrix),
    TimesGeluSlope(Matrix),
    OnlyLower,
    OnlyUpper,
}

/// Puts each matrix of `source` through the epilogue.
pub(super) fn combine(
    stream: &Stream,
    source: Matrix,
    step: Step,
    output: Output,
    batches: i32,
) -> Result<()> {
    let (extent, parts) = ([output.m, output.n, batches], !output.alpha.is_zero());
    if extent.contains(&0) {
        return Ok(());
    } else if parts {
        source.check("an input", extent)?;
    }
    if let Step::Times(second) | Step::TimesGeluSlope(second) = step {
        second.check("an input", extent)?;
    }
    let source = if parts { source } else { Matrix::ABSENT };
    add_up(stream, source, parts.into(), step, output.checked(batches)?, batches)
}

/// The same for the sum of each `parts` matrices in a row. All have been checked.
pub(super) fn add_up(
    stream: &Stream,
    source: Matrix,
    parts: i32,
    step: Step,
    output: Output,
    batches: i32,
) -> Result<()> {
    let (step, second): (i32, _) = match step {
        Step::Nothing => (0, Matrix::ABSENT),
        Step::Times(second) => (1, second),
        Step::TimesGeluSlope(second) => (2, second),
        Step::OnlyLower => (3, Matrix::ABSENT),
        Step::OnlyUpper => (4, Matrix::ABSENT),
    };
    let (kernel, config) =
        (("combine", Some(output.d.ty.sum())), for_each(&[output.m, output.n, batches])?);
    Source::Elements.launch(
        stream,
        kernel,
        config,
        &[&source, &second, &output, &parts, &batches, &step],
    )
}
