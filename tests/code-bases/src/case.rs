//! One launch of one kernel, with what each of its buffers must hold afterwards.

use gpukernel_rt::{Arg, Device, LaunchConfig, Module, NULL};

use crate::Result;
use crate::element::{Element, I32, U32, U64, Uploaded};

/// What an output holds before the launch, and what follows the end of every array.
pub const UNTOUCHED: f64 = 77.0;
const GUARD_LEN: usize = 8;

pub struct Case {
    /// The name of the source's artifact, such as `candle/affine`.
    pub source: String,
    pub kernel: String,
    config: LaunchConfig,
    params: Vec<Param>,
    tolerance: f64,
}

enum Param {
    Scalar(Element, f64),
    Struct(Vec<(Element, f64)>),
    Other(Box<dyn Fn() -> Arg<'static>>),
    Array { element: Element, before: Vec<f64>, after: Vec<f64> },
}

/// Each method that takes a value adds the kernel's next argument.
impl Case {
    /// The results must be exact, unless [`Self::within`] says otherwise.
    pub fn new(source: &str, kernel: impl Into<String>, config: LaunchConfig) -> Self {
        Self {
            source: source.to_owned(),
            kernel: kernel.into(),
            config,
            params: Vec::new(),
            tolerance: 0.0,
        }
    }

    /// Allows an error of this many epsilons, relative to the value or, since a difference may
    /// cancel, to its array's mean magnitude.
    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    fn with(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    pub fn scalar(self, element: Element, value: f64) -> Self {
        self.with(Param::Scalar(element, value))
    }

    fn counts(self, element: Element, values: &[usize]) -> Self {
        (values.iter()).fold(self, |case, &value| case.scalar(element, value as f64))
    }

    pub fn sizes(self, values: &[usize]) -> Self {
        self.counts(U64, values)
    }

    pub fn ints(self, values: &[usize]) -> Self {
        self.counts(I32, values)
    }

    pub fn unsigneds(self, values: &[usize]) -> Self {
        self.counts(U32, values)
    }

    pub fn structure(self, fields: impl IntoIterator<Item = (Element, f64)>) -> Self {
        self.with(Param::Struct(fields.into_iter().collect()))
    }

    pub fn null(self) -> Self {
        self.with(Param::Other(Box::new(|| NULL.into())))
    }

    pub fn flag(self, value: bool) -> Self {
        self.with(Param::Other(Box::new(move || value.into())))
    }

    pub fn bytes<const LEN: usize>(self, value: [u8; LEN]) -> Self {
        self.with(Param::Other(Box::new(move || value.into())))
    }

    pub fn input(self, element: Element, values: &[f64]) -> Self {
        self.updated(element, values, values.iter().copied())
    }

    /// An array of `size_t`, such as dimensions and strides.
    pub fn info(self, values: &[usize]) -> Self {
        self.input(U64, &Vec::from_iter(values.iter().map(|&n| n as f64)))
    }

    pub fn output(self, element: Element, after: impl IntoIterator<Item = f64>) -> Self {
        let after = Vec::from_iter(after);
        self.updated(element, &vec![UNTOUCHED; after.len()], after)
    }

    /// An output that the kernel adds to.
    pub fn accumulator(self, element: Element, after: impl IntoIterator<Item = f64>) -> Self {
        let after = Vec::from_iter(after);
        self.updated(element, &vec![0.0; after.len()], after)
    }

    pub fn updated(
        self,
        element: Element,
        before: &[f64],
        after: impl IntoIterator<Item = f64>,
    ) -> Self {
        let after: Vec<_> = after.into_iter().map(element.round).collect();
        assert_eq!(before.len(), after.len(), "in {}", self.kernel);
        self.with(Param::Array { element, before: before.to_vec(), after })
    }

    pub fn check(&self, module: &Module, device: &Device) -> Result<()> {
        let (kernel, stream) = (module.kernel(&self.kernel)?, device.default_stream());
        let mut arrays = Vec::new();
        for param in &self.params {
            if let Param::Array { element, before, .. } = param {
                let guarded = [before, &[UNTOUCHED; GUARD_LEN][..]].concat();
                arrays.push((element.upload)(&stream, &guarded)?);
            }
        }
        // SAFETY: each case sizes its arrays as the kernel's own crate does for these arguments.
        unsafe { kernel.launch(&stream, self.config, &self.arguments(&mut arrays))? };

        let expectations = (1..).zip(&self.params).filter_map(|(at, param)| match param {
            Param::Array { element, after, .. } => Some((at, element, after)),
            _ => None,
        });
        for ((position, element, after), array) in expectations.zip(&arrays) {
            let got = array.download(&stream)?;
            compare(&got, after, self.tolerance * element.epsilon)
                .map_err(|difference| format!("in argument {position}, {difference}"))?;
        }
        Ok(())
    }

    fn arguments<'a>(&self, arrays: &'a mut [Uploaded]) -> Vec<Arg<'a>> {
        let mut arrays = arrays.iter_mut();
        let arguments = self.params.iter().map(|param| match param {
            Param::Scalar(element, value) => (element.argument)(*value),
            Param::Struct(fields) => {
                Arg::fields(fields.iter().map(|(element, x)| (element.argument)(*x)))
            }
            Param::Other(make) => make(),
            Param::Array { .. } => arrays.next().expect("each was uploaded").argument(),
        });
        arguments.collect()
    }
}

fn compare(got: &[f64], want: &[f64], relative: f64) -> std::result::Result<(), String> {
    let (got, guard) = got.split_at(want.len());
    if guard != [UNTOUCHED; GUARD_LEN] {
        return Err("the kernel wrote past the end".into());
    }
    let mean = want.iter().map(|x| x.abs()).sum::<f64>() / want.len() as f64;
    assert!(mean.is_finite(), "a reference overflowed");
    let agrees = |i: usize| (got[i] - want[i]).abs() <= relative * want[i].abs().max(mean);
    let wrong: Vec<_> = (0..want.len()).filter(|&i| !agrees(i)).collect();
    wrong.first().map_or(Ok(()), |&i| {
        let (count, len, got, want) = (wrong.len(), want.len(), got[i], want[i]);
        Err(format!("{count} of {len} elements differ: [{i}] is {got}, not {want}"))
    })
}
