//! Finds a module's kernels and variables by name.

use std::fmt;

use gpukernel_abi::{Signature, TypeId};

use super::{Kernel, Module, Variable};
use crate::error::{Error, Result};
use crate::typed::DeviceCopy;

impl Module {
    /// Every kernel that can be launched.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = Kernel> + use<> {
        let module = self.clone();
        (0..self.artifact().kernels.len()).map(move |index| Kernel::new(module.clone(), index))
    }

    /// The kernel with this C++ name, such as `ops::scale<float, 4>`, or with this linker symbol,
    /// which tells overloads apart. White space in the name does not matter.
    ///
    /// For a kernel that the compiler refused, the error says why.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let artifact = self.artifact();
        let refused = artifact.refused.iter().map(|refusal| &refusal.signature);
        let all: Vec<&Signature> =
            (artifact.kernels.iter()).map(|kernel| &kernel.signature).chain(refused).collect();
        let names: Vec<_> =
            (all.iter()).map(|signature| (&*signature.name, &*signature.symbol)).collect();
        let index = find("kernel", name, &names)?;
        match index.checked_sub(artifact.kernels.len()) {
            None => Ok(Kernel::new(self.clone(), index)),
            Some(refusal) => Err(Error::Refused {
                kernel: all[index].name.clone(),
                diagnostic: artifact.refused[refusal].reason.to_string(),
            }),
        }
    }

    /// The `__device__` or `__constant__` variable with this C++ name or symbol. `T` is what a
    /// buffer would hold to be passed for a pointer to it: its type, or that of its elements.
    pub fn variable<T: DeviceCopy>(&self, name: &str) -> Result<Variable<T>> {
        let (index, name, ty) = self.find_variable(name)?;
        Variable::checked(self.clone(), index, name, ty)
    }

    /// For the `mod` form, which made `T` from the variable's own type.
    #[doc(hidden)]
    pub fn generated_variable<T: DeviceCopy>(&self, name: &str) -> Result<Variable<T>> {
        let (index, name, ty) = self.find_variable(name)?;
        Variable::new(self.clone(), index, name, ty)
    }

    fn find_variable(&self, name: &str) -> Result<(usize, &str, TypeId)> {
        let declared: Vec<_> = (self.artifact().variables.iter().enumerate())
            .filter_map(|(index, variable)| Some((index, variable, variable.declared.as_ref()?)))
            .collect();
        let names: Vec<_> = (declared.iter())
            .map(|(_, variable, (name, _))| (&**name, &*variable.symbol))
            .collect();
        let (index, _, (name, ty)) = declared[find("variable", name, &names)?];
        Ok((index, name, *ty))
    }
}

/// The index of the one item that `wanted` means, among pairs of a C++ name and a symbol.
fn find(what: &str, wanted: &str, items: &[(&str, &str)]) -> Result<usize> {
    const MOST_LISTED: usize = 12;
    if let Some(index) = items.iter().position(|(_, symbol)| *symbol == wanted) {
        return Ok(index);
    }
    let squeezed = |name: &str| name.trim_start_matches("::").replace(char::is_whitespace, "");
    let spelling = squeezed(wanted);
    let found: Vec<_> =
        (0..items.len()).filter(|&index| squeezed(items[index].0) == spelling).collect();
    let message = match found[..] {
        [index] => return Ok(index),
        [] if items.is_empty() => format!("the module has no {what} `{wanted}`, nor any other"),
        [] => {
            let shared =
                |name: &str| name.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
            let mut names: Vec<_> = items.iter().map(|(name, _)| *name).collect();
            names.sort_by_key(|name| std::cmp::Reverse(shared(name)));
            if names.len() > MOST_LISTED {
                names.splice(MOST_LISTED.., ["..."]);
            }
            format!("the module has no {what} `{wanted}`; it has {}", names.join(", "))
        }
        _ => {
            let symbols: Vec<_> = found.iter().map(|&index| items[index].1).collect();
            format!(
                "`{wanted}` names several {what}s; use one of the symbols {}",
                symbols.join(", ")
            )
        }
    };
    Err(Error::NotFound(message))
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kernels: Vec<_> = self.kernels().collect();
        f.debug_struct("Module").field("kernels", &kernels).finish_non_exhaustive()
    }
}
