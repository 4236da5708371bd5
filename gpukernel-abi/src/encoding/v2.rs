//! Format 2: two CBOR items. The first lists the artifact's requirements, and the second is a
//! [`Body`]. Fields and variants go by name, so an artifact may lack a field that has a default and
//! have one that this release ignores. Programs stay compressed, so opening it unpacks nothing.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::artifact::{Artifact, Kernel, Needs, Refusal, Variable};
use crate::error::DecodeError;
use crate::signature::Types;
use crate::text::{Compressed, Own, Text};

#[derive(Serialize, Deserialize)]
struct Body<'a> {
    types: Cow<'a, Types>,
    kernels: Cow<'a, [Kernel]>,
    variables: Cow<'a, [Variable]>,
    refused: Cow<'a, [Refusal]>,
    /// The text of each program of each kernel, in order.
    sources: Vec<Source>,
    common: Vec<Cow<'a, str>>,
    compressed: Vec<Compressed>,
}

#[derive(Serialize, Deserialize)]
struct Source {
    /// Indices into [`Body::common`].
    common: Vec<u32>,
    /// An index into [`Body::compressed`].
    own: u32,
    /// If that is a bundle, which of its texts.
    bundled: Option<u32>,
}

/// Numbers distinct items in the order that they come.
struct Table<T> {
    items: Vec<T>,
    indices: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn new() -> Self {
        Self { items: Vec::new(), indices: HashMap::new() }
    }

    fn index(&mut self, item: T) -> u32 {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

pub(super) fn write(artifact: &Artifact) -> Vec<u8> {
    let Artifact { types, kernels, variables, refused } = artifact;
    let programs = || kernels.iter().flat_map(|kernel| &kernel.programs);
    let requirements: BTreeSet<_> = programs()
        .flat_map(|program| program.needs.named())
        .filter_map(|(name, needed)| needed.then_some(name))
        .collect();

    let (mut common, mut compressed) = (Table::new(), Table::new());
    let sources = programs().map(|program| {
        let (own, bundled) = match &program.source.own {
            Own::Plain(bytes) => (Compressed::new(bytes), None),
            Own::Deflated(bytes) => (bytes.clone(), None),
            Own::Bundled(bundle, index) => (bundle.clone(), Some(*index)),
        };
        let parts = program.source.common.iter().map(|part| common.index(Cow::Borrowed(&**part)));
        Source { common: parts.collect(), own: compressed.index(own), bundled }
    });
    let body = Body {
        types: Cow::Borrowed(types),
        kernels: kernels.into(),
        variables: variables.into(),
        refused: refused.into(),
        sources: sources.collect(),
        common: common.items,
        compressed: compressed.items,
    };
    let mut bytes = Vec::new();
    ciborium::into_writer(&requirements, &mut bytes)
        .and_then(|()| ciborium::into_writer(&body, &mut bytes))
        .expect("a vector takes any bytes");
    bytes
}

pub(super) fn read(mut bytes: &[u8]) -> Result<Artifact, DecodeError> {
    let requirements: Vec<String> =
        ciborium::from_reader(&mut bytes).map_err(DecodeError::corrupt)?;
    let known = Needs::default().named().map(|(name, _)| name);
    if let Some(unknown) = requirements.into_iter().find(|name| !known.contains(&name.as_str())) {
        return Err(DecodeError::Requirement(unknown));
    }

    let body: Body = ciborium::from_reader(bytes).map_err(DecodeError::corrupt)?;
    let common: Vec<Arc<str>> = body.common.into_iter().map(Arc::from).collect();
    let mut texts = body.sources.iter().map(|source| {
        let parts = source.common.iter().map(|&index| common.get(index as usize).cloned());
        let own = body.compressed.get(source.own as usize)?.clone();
        let own = match source.bundled {
            Some(index) => Own::Bundled(own, index),
            None => Own::Deflated(own),
        };
        Some(Text { common: parts.collect::<Option<_>>()?, own })
    });
    let mut kernels = body.kernels.into_owned();
    for program in kernels.iter_mut().flat_map(|kernel| &mut kernel.programs) {
        let text = texts.next().flatten();
        program.source = text.ok_or_else(|| DecodeError::corrupt("a program has no text"))?;
    }
    Ok(Artifact {
        types: body.types.into_owned(),
        kernels,
        variables: body.variables.into_owned(),
        refused: body.refused.into_owned(),
    })
}
