//! What an artifact's user should know, though every kernel was translated.

use gpukernel_abi::{Artifact, Diagnostic, Severity};

/// One warning for each construct that keeps kernels off other vendors' devices.
pub fn nvidia_only(artifact: &Artifact) -> Vec<Diagnostic> {
    let mut causes: Vec<(&Diagnostic, &str, usize)> = Vec::new();
    for kernel in &artifact.kernels {
        let Some(cause) = &kernel.nvidia_only else {
            continue;
        };
        let is_same =
            |it: &Diagnostic| it.location == cause.location && it.message == cause.message;
        match causes.iter_mut().find(|(known, ..)| is_same(known)) {
            Some((.., others)) => *others += 1,
            None => causes.push((cause, &kernel.signature.name, 0)),
        }
    }
    let warning = |(cause, first, others): (&Diagnostic, &str, usize)| {
        let kernels = match others {
            0 => format!("the kernel `{first}` is"),
            _ => format!("the kernel `{first}` and {others} more are"),
        };
        let message = format!("{kernels} NVIDIA-only: {}", cause.message);
        Diagnostic { severity: Severity::Warning, message, ..cause.clone() }
    };
    causes.into_iter().map(warning).collect()
}
