//! A program's text, in parts that an artifact stores once.

mod bundle;
mod compressed;

use std::sync::Arc;

pub use compressed::Compressed;

use crate::error::DecodeError;

/// The OpenCL C of a program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    /// What comes first: parts that many programs have, such as the items of the prelude.
    pub(crate) common: Vec<Arc<str>>,
    pub(crate) own: Own,
}

/// The rest of a program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Own {
    Plain(Vec<u8>),
    Deflated(Compressed),
    /// The text of this index in a [`bundle`].
    Bundled(Compressed, u32),
}

impl Default for Own {
    fn default() -> Self {
        Self::Plain(Vec::new())
    }
}

impl Text {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { common: Vec::new(), own: Own::Plain(bytes.into()) }
    }

    /// This text behind parts that other programs have too.
    #[must_use]
    pub fn after(mut self, common: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        self.common.splice(..0, common.into_iter().map(Into::into));
        self
    }

    /// Compresses texts together. They should be alike, as the programs of one kernel are.
    pub fn bundle<'a>(texts: impl IntoIterator<Item = &'a mut Self>) {
        let mut texts: Vec<_> = texts.into_iter().collect();
        let (mut distinct, mut places) = (Vec::<&[u8]>::new(), Vec::new());
        for (at, text) in texts.iter().enumerate() {
            if let Own::Plain(bytes) = &text.own {
                let index = distinct.iter().position(|known| known == bytes).unwrap_or_else(|| {
                    distinct.push(bytes);
                    distinct.len() - 1
                });
                places.push((at, index as u32));
            }
        }
        let bundle = bundle::pack(&distinct);
        for (at, index) in places {
            texts[at].own = Own::Bundled(bundle.clone(), index);
        }
    }

    pub fn unpack(&self) -> Result<Vec<u8>, DecodeError> {
        let mut text = self.common.concat().into_bytes();
        match &self.own {
            Own::Plain(bytes) => text.extend_from_slice(bytes),
            Own::Deflated(bytes) => text.extend(bytes.unpack()?),
            Own::Bundled(bundle, index) => bundle::unpack(bundle, *index, &mut text)?,
        }
        Ok(text)
    }
}
