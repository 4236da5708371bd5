//! Embeds sentences with all-MiniLM-L6-v2, through candle's CUDA back end. Nothing here names
//! gpukernel: NVIDIA's toolkit builds the same program.

mod timing;

use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, DTYPE};
use tokenizers::{Encoding, PaddingParams, Tokenizer, TruncationParams};

const USAGE: &str = "usage: minilm FOLDER [SENTENCE...]  pairs sentences by meaning
       minilm --time                times the model, with random weights
FOLDER holds config.json, tokenizer.json and model.safetensors";

const SENTENCES: [&str; 8] = [
    "The cat is asleep on the sofa.",
    "My program crashes when it starts.",
    "What shall we cook tonight?",
    "It will pour all weekend.",
    "A kitten naps on the couch.",
    "I need an idea for dinner.",
    "The app segfaults at launch.",
    "Expect heavy rain on Saturday and Sunday.",
];

/// The most by which an element of a unit vector may differ from the CPU's.
const TOLERANCE: f32 = 1e-5;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match args[..] {
        ["--time"] => timing::run(),
        [folder, ..] if folder.starts_with('-') => bail!(USAGE),
        [] | [_, _] => bail!(USAGE),
        [folder] => pair(folder.as_ref(), &SENTENCES),
        [folder, ref sentences @ ..] => pair(folder.as_ref(), sentences),
    }
}

/// Prints each sentence beside the one that is closest in meaning.
fn pair(folder: &Path, sentences: &[&str]) -> Result<()> {
    let read = |name| {
        let path = folder.join(name);
        std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    };
    let config: Config = serde_json::from_slice(&read("config.json")?)?;
    let weights = read("model.safetensors")?;
    let (tokens, mask) = tokenize(&read("tokenizer.json")?, sentences)?;
    let embed_on = |device: &Device| {
        let weights = VarBuilder::from_slice_safetensors(&weights, DTYPE, device)?;
        let model = BertModel::load(weights, &config)?;
        embed(&model, &tokens.to_device(device)?, &mask.to_device(device)?)
    };

    let embeddings = embed_on(&cuda()?)?;
    let similarities = embeddings.matmul(&embeddings.t()?)?.to_vec2::<f32>()?;
    let width = sentences.iter().map(|it| it.len()).max().unwrap_or(0);
    for (index, row) in similarities.iter().enumerate() {
        let others = (0..row.len()).filter(|&other| other != index);
        let closest = others.max_by(|&a, &b| row[a].total_cmp(&row[b]));
        let closest = closest.context("there is only one sentence")?;
        let (sentence, other) = (sentences[index], sentences[closest]);
        println!("{sentence:width$}  {:.2}  {other}", row[closest]);
    }

    let difference = compare(&embeddings, &embed_on(&Device::Cpu)?)?;
    println!("The embeddings are within {difference:.1e} of candle's on the CPU.");
    Ok(())
}

fn cuda() -> Result<Device> {
    let device = Device::new_cuda(0)?;
    #[cfg(feature = "cuda")]
    println!("Running on {}", device.as_cuda_device()?.cuda_stream().context().name()?);
    Ok(device)
}

/// Each sentence's tokens, padded to one length, and a mask that is 0 at the padding.
fn tokenize(tokenizer: &[u8], sentences: &[&str]) -> Result<(Tensor, Tensor)> {
    let mut tokenizer = Tokenizer::from_bytes(tokenizer).map_err(Error::msg)?;
    tokenizer
        .with_padding(Some(PaddingParams::default()))
        .with_truncation(Some(TruncationParams::default()))
        .map_err(Error::msg)?;
    let encodings = tokenizer.encode_batch(sentences.to_vec(), true);
    let encodings = encodings.map_err(Error::msg)?;
    let matrix = |row: fn(&Encoding) -> &[u32]| {
        let rows: Vec<Vec<u32>> = encodings.iter().map(|it| row(it).to_vec()).collect();
        Tensor::new(rows, &Device::Cpu)
    };
    Ok((matrix(Encoding::get_ids)?, matrix(Encoding::get_attention_mask)?))
}

/// A unit vector for each sentence, along the mean of its tokens' states.
fn embed(model: &BertModel, tokens: &Tensor, mask: &Tensor) -> Result<Tensor> {
    let states = model.forward(tokens, &tokens.zeros_like()?, Some(mask))?;
    let mask = mask.to_dtype(DTYPE)?.unsqueeze(2)?;
    let sums = states.broadcast_mul(&mask)?.sum(1)?;
    Ok(sums.broadcast_div(&sums.sqr()?.sum_keepdim(1)?.sqrt()?)?)
}

/// The largest difference between two sets of embeddings, or an error if they do not match.
fn compare(found: &Tensor, expected: &Tensor) -> Result<f32> {
    let differences = (found.to_device(&Device::Cpu)? - expected)?.abs()?;
    let differences = differences.flatten_all()?.to_vec1::<f32>()?;
    // In this order a NaN is the largest of all.
    let largest = differences.into_iter().max_by(f32::total_cmp);
    let largest = largest.context("there are no embeddings")?;
    ensure!(largest <= TOLERANCE, "the embeddings differ from the CPU's by {largest}");
    Ok(largest)
}
