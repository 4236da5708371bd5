//! Times the model with random weights, so that no download is needed.

use std::time::{Duration, Instant};

use anyhow::Result;
use candle_core::{Device, Tensor};
use candle_nn::{VarBuilder, VarMap};
use candle_transformers::models::bert::{BertModel, Config, DTYPE};

use crate::{compare, cuda, embed};

/// Sentences, and tokens in each: from a query, where launches cost most, to a batch of passages.
const SHAPES: [(usize, usize); 4] = [(1, 16), (8, 32), (32, 64), (32, 128)];

pub fn run() -> Result<()> {
    let config = Config {
        hidden_size: 384,
        num_hidden_layers: 6,
        intermediate_size: 1536,
        ..Config::default()
    };
    let variables = VarMap::new();
    let weights = VarBuilder::from_varmap(&variables, DTYPE, &Device::Cpu);
    BertModel::load(weights, &config)?;

    // Detached, since a variable would make each operation record itself for gradients.
    let variables = variables.data().lock().expect("no other thread has it");
    let load = |device: &Device| {
        let tensors = variables.iter();
        let tensors = tensors.map(|(name, it)| (name.clone(), it.as_detached_tensor()));
        let weights = VarBuilder::from_tensors(tensors.collect(), DTYPE, device);
        BertModel::load(weights, &config)
    };
    let device = cuda()?;
    let (model, reference) = (load(&device)?, load(&Device::Cpu)?);

    for shape in SHAPES {
        let tokens = Tensor::rand(0.0, config.vocab_size as f64 - 1.0, shape, &Device::Cpu)?;
        let tokens = tokens.to_dtype(candle_core::DType::U32)?;
        let expected = embed(&reference, &tokens, &tokens.ones_like()?)?;
        let pass = || -> Result<Tensor> {
            let tokens = tokens.to_device(&device)?;
            Ok(embed(&model, &tokens, &tokens.ones_like()?)?.to_device(&Device::Cpu)?)
        };
        // This pass also builds the kernels.
        let difference = compare(&pass()?, &expected)?;
        let milliseconds = median_time(pass)?.as_secs_f64() * 1e3;
        let (sentences, length) = shape;
        println!(
            "{sentences:2} x {length:3} tokens: {milliseconds:8.3} ms, within {difference:.1e} of the CPU"
        );
    }
    Ok(())
}

/// The median of as many passes as fit in half a second, and of three at least.
fn median_time(pass: impl Fn() -> Result<Tensor>) -> Result<Duration> {
    let mut times = Vec::new();
    while times.len() < 3 || times.iter().sum::<Duration>() < Duration::from_millis(500) {
        let start = Instant::now();
        pass()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
