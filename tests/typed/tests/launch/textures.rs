//! Textures and surfaces as arguments.

use gpukernel_rt::{
    kernel, Buffer, Extent, KernelArg, Result, Sampler, Stream, Surface, Texture, NULL,
};

use crate::{run, stream};

const ROW: Extent = Extent::D1 { width: 2 };

#[kernel(source = "kernels/textures.cu")]
mod generated {}

#[derive(KernelArg)]
struct Layer<'a> {
    image: Option<&'a Texture<f32>>,
    gain: f32,
}

#[derive(KernelArg)]
struct Scene<'a> {
    layers: [Layer<'a>; 2],
    target: &'a Surface<f32>,
}

#[kernel(source = "kernels/textures.cu")]
fn draw(scene: Scene<'_>);

#[kernel(source = "kernels/textures.cu")]
fn blit(from: &Texture<f32>, to: &Surface<f32>);

#[kernel(source = "kernels/textures.cu", name = "generic<cudaTextureObject_t>")]
fn generic(source: &Texture<f32>, out: &mut [f32]);

#[kernel(source = "kernels/textures.cu")]
fn numbers(handle: u64, layer: generated::Layer, out: &mut [u64]);

#[kernel(source = "kernels/textures.cu", name = "numbers")]
fn unread(handle: &Texture<f32>, layer: Layer<'_>, out: &mut [u64]);

fn row(stream: &Stream, values: [f32; 2]) -> Result<Texture<f32>> {
    Texture::new(&Buffer::from_slice(stream, &values)?, ROW, Sampler::default())
}

#[test]
fn declared() -> Result<()> {
    let stream = stream();
    let (a, b, mut out) =
        (row(&stream, [1.0, 2.0])?, row(&stream, [3.0, 4.0])?, Buffer::zeroed(&stream, 2)?);
    let target = Surface::new(&mut out, ROW)?;
    run!(blit, stream, 2, &a, &target);
    assert_eq!(out.to_vec(&stream)?, [1.0, 2.0]);
    run!(generic, stream, 2, &b, &mut out);
    assert_eq!(out.to_vec(&stream)?, [3.0, 4.0]);
    for (second, expected) in [(Some(&b), [301.0, 402.0]), (None, [1.0, 2.0])] {
        let layers = [Layer { image: Some(&a), gain: 1.0 }, Layer { image: second, gain: 100.0 }];
        run!(draw, stream, 2, Scene { layers, target: &target });
        assert_eq!(out.to_vec(&stream)?, expected);
    }
    Ok(())
}

#[test]
fn in_the_mod_form() -> Result<()> {
    let stream = stream();
    let (a, mut out) = (row(&stream, [1.0, 2.0])?, Buffer::<f32>::zeroed(&stream, 2)?);
    let target = Surface::new(&mut out, ROW)?;
    run!(generated::blit, stream, 2, &a, &target);
    assert_eq!(out.to_vec(&stream)?, [1.0, 2.0]);
    run!(generated::blit, stream, 2, NULL, &target);
    assert_eq!(out.to_vec(&stream)?, [-1.0, -1.0]);
    let layers =
        [Default::default(), generated::LayerWithTextures { image: (&a).into(), gain: 3.0 }];
    run!(
        generated::draw,
        stream,
        2,
        generated::SceneWithTextures { layers, target: (&target).into() }
    );
    assert_eq!(out.to_vec(&stream)?, [3.0, 6.0]);
    Ok(())
}

#[test]
fn a_kernel_that_never_fetches_takes_integers() -> Result<()> {
    let stream = stream();
    let (layer, mut out) = (generated::Layer { image: 40, gain: 0.0 }, Buffer::zeroed(&stream, 1)?);
    run!(numbers, stream, 1, 2, layer, &mut out);
    assert_eq!(out.to_vec(&stream)?, [42]);
    run!(generated::numbers, stream, 1, 3, layer, &mut out);
    assert_eq!(out.to_vec(&stream)?, [43]);
    let texture = row(&stream, [0.0; 2])?;
    run!(unread, stream, 1, &texture, Layer { image: None, gain: 0.0 }, &mut out);
    assert_eq!(out.to_vec(&stream)?, [texture.handle()]);
    Ok(())
}
