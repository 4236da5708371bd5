//! Checks and packs the arguments of a launch by name, with the checker and the writer of typed
//! launches. Each parameter is checked once for each type that it is given.

use std::sync::Mutex;

use gpukernel_abi::{Access, Kernel, Types};

use super::Arg;
use super::describe::with_types;
use crate::error::{Error, Result};
use crate::launch::Packer;
use crate::typed::generated::{Shape, Step, Writer};
use crate::typed::{Matcher, cxx};
use crate::util::lock;

/// The plans of one kernel, for each parameter.
#[derive(Default)]
pub(super) struct Plans(Mutex<Vec<Vec<Plan>>>);

struct Plan {
    shape: &'static Shape,
    steps: Vec<Step>,
}

impl Plans {
    pub fn pack(
        &self,
        types: &Types,
        kernel: &Kernel,
        args: &[Arg<'_>],
        packer: &mut Packer,
    ) -> Result<()> {
        let signature = &kernel.signature;
        let (wanted, given) = (signature.params.len(), args.len());
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(Error::InvalidArgument(format!(
                "kernel `{signature}` takes {wanted} argument{plural}, but got {given}"
            )));
        }
        let mut all = lock(&self.0);
        all.resize_with(wanted, Vec::new);
        for (index, (arg, plans)) in args.iter().zip(&mut *all).enumerate() {
            let refuse = |reason: String| {
                Error::InvalidArgument(format!(
                    "argument {} of kernel `{}` does not fit the parameter `{}`: {reason}",
                    index + 1,
                    signature.name,
                    signature.params[index]
                ))
            };
            let known = plans.iter().position(|plan| arg.has_shape(plan.shape));
            if known.is_none() {
                plans.push(Plan::new(types, kernel, index, arg.shape()).map_err(refuse)?);
            }
            let mut writer = Writer::new(packer, &plans[known.unwrap_or(plans.len() - 1)].steps);
            arg.write(&mut writer);
            writer.finish().map_err(|error| refuse(error.to_string()))?;
        }
        Ok(())
    }
}

impl Plan {
    fn new(
        types: &Types,
        kernel: &Kernel,
        index: usize,
        shape: &'static Shape,
    ) -> Result<Self, String> {
        let (declared, layout) = (&kernel.signature.params[index], &kernel.layout);
        let offset = layout.params[index];
        let slot = layout.pointers.partition_point(|slot| slot.offset < offset);
        let written: Vec<_> =
            layout.pointers[slot..].iter().map(|slot| slot.access == Access::Write).collect();
        let (ty, offset) = (declared.ty.0 as usize, offset as usize);
        let param = cxx::Param { text: "", ty, offset, slot, written: &written };
        let name = if declared.name.is_empty() { "_" } else { &declared.name };
        let mut steps = vec![Step::Copy(0); shape.steps()];
        with_types(types, |types| {
            let mut matcher = Matcher::by_size(types, &mut steps);
            if !matcher.parameter(name, shape, &param) {
                return Err(matcher.problem.as_str().to_owned());
            }
            let (planned, end, slots) = matcher.extent();
            let fits = end <= layout.size as usize && slots <= layout.pointers.len();
            match fits && planned == shape.steps() {
                true => Ok(()),
                false => Err("the argument block has no place for it in this form".to_owned()),
            }
        })?;
        Ok(Self { shape, steps })
    }
}
