use gpukernel_rt::*;

use crate::declared::{ops, reverse};

pub fn run(stream: &Stream) -> Result<()> {
    let (device, config) = (stream.device(), LaunchConfig::new(1, 2));
    let input = Buffer::from_slice(stream, &[10, 20])?;
    let mut out = Buffer::<i32>::zeroed(stream, 2)?;

    // The test has made this with `cargo gpukernel compile`.
    let module = Module::from_bytes(&std::fs::read("ops.gpk").unwrap())?;
    assert_eq!(module.kernels().len(), 1);
    let affine: Kernel = module.kernel("affine")?.specialize(&["n"])?;
    assert_eq!((affine.name(), affine.symbol()), ("affine", "_Z6affineiPKiPi"));
    affine.build(device)?;
    assert_eq!(affine.lowering(device, config)?, device.lowering());
    // SAFETY: each kernel stays within the elements that it is given.
    unsafe {
        affine.launch(stream, config, &[2.into(), (&input).into(), (&mut out).into()])?;
        reverse::module().kernel("reverse")?.launch(
            stream,
            config,
            &[(&mut out).into(), Arg::local(8)],
        )?;
        assert_eq!(out.to_vec(stream)?, [41, 21]);
        let inputs = Arg::fields([input.slice(..1).into(), input.slice(1..).into()]);
        let job = Arg::fields([inputs, out.slice_mut(1..).into(), true.into(), 0i32.into()]);
        ops::module().kernel("work")?.launch(stream, LaunchConfig::new(1, 1), &[job])?;
        assert_eq!(out.to_vec(stream)?, [41, 60]);

        let failing = [(-1).into(), NULL.into(), NULL.into()];
        let launch = |config, arguments| affine.launch(stream, config, arguments).unwrap_err();
        assert_eq!(variant(&launch(config, &[])), "InvalidArgument");
        assert_eq!(variant(&launch(LaunchConfig::new(0, 1), &failing)), "InvalidLaunch");
        affine.launch(stream, LaunchConfig::new(1, 1), &failing)?;
    }
    let Err(Error::Fault(fault)) = stream.synchronize() else { panic!("the assertion held") };
    let (fault, origin): (Fault, _) = (*fault, Dim3 { x: 0, y: 0, z: 0 });
    assert_eq!(
        (fault.kernel(), fault.file(), fault.line()),
        ("affine", Some("kernels/ops.cu"), Some(20))
    );
    assert_eq!((fault.block(), fault.thread()), (origin, origin));

    assert_eq!(variant(&Module::from_bytes(b"text").unwrap_err()), "Artifact");
    assert_eq!(variant(&module.kernel("absent").unwrap_err()), "NotFound");
    assert_eq!(variant(&Buffer::<u64>::zeroed(stream, 1 << 50).unwrap_err()), "OutOfMemory");
    Ok(())
}

/// Names every variant, with the types of its fields.
fn variant(error: &Error) -> &'static str {
    let named = |name, _: &[&String]| name;
    match error {
        Error::NoDevice(text) => named("NoDevice", &[text]),
        Error::Environment(text) => named("Environment", &[text]),
        Error::OutOfMemory(text) => named("OutOfMemory", &[text]),
        Error::WrongDevice(text) => named("WrongDevice", &[text]),
        Error::Artifact(text) => named("Artifact", &[text]),
        Error::NotFound(text) => named("NotFound", &[text]),
        Error::Refused { kernel, diagnostic, .. } => named("Refused", &[kernel, diagnostic]),
        Error::Unsupported(text) => named("Unsupported", &[text]),
        Error::Build { kernel, device, log, .. } => named("Build", &[kernel, device, log]),
        Error::InvalidLaunch(text) => named("InvalidLaunch", &[text]),
        Error::InvalidArgument(text) => named("InvalidArgument", &[text]),
        &Error::Driver { call, code: i32::MIN..0, .. } => call,
        _ => "another",
    }
}
