//! NVRTC.

mod compile;
mod names;
mod options;
mod standard;

use std::ffi::{CStr, CString, c_char};
use std::sync::Mutex;

use self::compile::Source;
use self::options::Options;
use crate::ffi::{In, Out};
use crate::model::{self, Code, Handles, Result, guard, lock};

const INVALID_INPUT: Code = Code(3);
const INVALID_PROGRAM: Code = Code(4);
const INVALID_OPTION: Code = Code(5);
const COMPILATION: Code = Code(6);
const NAME_TOO_LATE: Code = Code(8);
const NAME_TOO_EARLY: Code = Code(9);
const NAME_NOT_VALID: Code = Code(10);
const INTERNAL_ERROR: Code = Code(11);

/// By `nvrtcResult`.
const NAMES: [&CStr; 12] = [
    c"NVRTC_SUCCESS",
    c"NVRTC_ERROR_OUT_OF_MEMORY",
    c"NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
    c"NVRTC_ERROR_INVALID_INPUT",
    c"NVRTC_ERROR_INVALID_PROGRAM",
    c"NVRTC_ERROR_INVALID_OPTION",
    c"NVRTC_ERROR_COMPILATION",
    c"NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
    c"NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
    c"NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
    c"NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
    c"NVRTC_ERROR_INTERNAL_ERROR",
];
const ARCHITECTURES: [i32; 14] = [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90];

static PROGRAMS: Handles<Mutex<Program>> = Handles::new();

struct Program {
    source: Source,
    log: String,
    /// The image in its two forms. They are empty until it has been compiled.
    text: String,
    binary: Vec<u8>,
    /// For each name expression, once it has been compiled.
    symbols: Option<Vec<Option<CString>>>,
}

impl Program {
    fn compile(&mut self, options: &[String]) -> Result<()> {
        (self.text, self.binary, self.symbols) = Default::default();
        let mut fail = |code: Code, why: &dyn std::fmt::Display| {
            self.log = format!("nvrtc: error: {why}\n");
            code
        };
        let options = Options::parse(options).map_err(|why| fail(INVALID_OPTION, &why))?;
        if options.flushes_denormals {
            Code::SUCCESS.because("NVRTC's --ftz=true has no effect: denormals are kept").tell();
        }
        let (compiled, log) =
            self.source.compile(&options).map_err(|why| fail(COMPILATION, &why))?;
        self.log = log;
        let compiled = compiled.ok_or(COMPILATION)?;
        (self.text, self.binary) = (compiled.image.to_text(), compiled.image.to_bytes());
        self.symbols =
            Some(compiled.symbols.into_iter().map(|it| CString::new(it?).ok()).collect());
        Ok(())
    }

    /// With their terminators.
    fn log(&self) -> Vec<u8> {
        [self.log.as_bytes(), &[0]].concat()
    }

    fn text(&self) -> Vec<u8> {
        [self.text.as_bytes(), &[0]].concat()
    }
}

/// NVRTC's codes pass as the model's, of which only these three can arise.
fn call(body: impl FnOnce() -> Result<()>) -> Code {
    match Code::of(guard(body)) {
        Code::INVALID_VALUE => INVALID_INPUT,
        Code::INVALID_HANDLE => INVALID_PROGRAM,
        Code::UNKNOWN => INTERNAL_ERROR,
        code => code,
    }
}

fn with(handle: usize, body: impl FnOnce(&mut Program) -> Result<()>) -> Code {
    call(|| body(&mut lock(&*PROGRAMS.get(handle)?)))
}

fn string(text: &In<c_char>) -> Result<String> {
    Ok(text.text()?.to_str().map_err(|_| INVALID_INPUT)?.to_owned())
}

fn list(texts: &In<In<c_char>>, count: i32) -> Result<&[In<c_char>]> {
    texts.slice(count.try_into().map_err(|_| INVALID_INPUT)?)
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetErrorString(code: u32) -> *const c_char {
    NAMES.get(code as usize).unwrap_or(&c"NVRTC_ERROR unknown").as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcVersion(major: Out<i32>, minor: Out<i32>) -> Code {
    call(|| major.set(model::VERSION / 1000).and(minor.set(model::VERSION % 1000 / 10)))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetNumSupportedArchs(out: Out<i32>) -> Code {
    call(|| out.set(ARCHITECTURES.len() as i32))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetSupportedArchs(out: Out<i32>) -> Code {
    call(|| out.set_all(&ARCHITECTURES))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcCreateProgram(
    out: Out<usize>,
    text: In<c_char>,
    name: In<c_char>,
    count: i32,
    headers: In<In<c_char>>,
    names: In<In<c_char>>,
) -> Code {
    call(|| {
        INVALID_PROGRAM.unless(!out.is_null())?;
        let headers = list(&names, count)?.iter().zip(list(&headers, count)?);
        let headers =
            headers.map(|(name, text)| Ok((string(name)?, text.text()?.to_bytes().into())));
        let source = Source {
            name: string(&name).unwrap_or_default(),
            text: text.text()?.to_bytes().into(),
            headers: headers.collect::<Result<_>>()?,
            expressions: Vec::new(),
        };
        let (log, text, binary, symbols) = Default::default();
        out.set(PROGRAMS.insert(Mutex::new(Program { source, log, text, binary, symbols })))
    })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcDestroyProgram(program: Out<usize>) -> Code {
    call(|| {
        PROGRAMS.remove(program.as_in().get().copied().unwrap_or(0))?;
        program.set(0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcAddNameExpression(handle: usize, expression: In<c_char>) -> Code {
    with(handle, |program| {
        NAME_TOO_LATE.unless(program.symbols.is_none())?;
        program.source.expressions.push(string(&expression)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcCompileProgram(handle: usize, count: i32, options: In<In<c_char>>) -> Code {
    with(handle, |program| {
        program.compile(&list(&options, count)?.iter().map(string).collect::<Result<Vec<_>>>()?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetLoweredName(
    handle: usize,
    expression: In<c_char>,
    out: Out<*const c_char>,
) -> Code {
    with(handle, |program| {
        let (expression, symbols) =
            (string(&expression)?, program.symbols.as_ref().ok_or(NAME_TOO_EARLY)?);
        let index = program.source.expressions.iter().position(|it| *it == expression);
        out.set(index.and_then(|index| symbols[index].as_ref()).ok_or(NAME_NOT_VALID)?.as_ptr())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetProgramLogSize(handle: usize, out: Out<usize>) -> Code {
    with(handle, |program| out.set(program.log().len()))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetProgramLog(handle: usize, out: Out<u8>) -> Code {
    with(handle, |program| out.set_all(&program.log()))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetPTXSize(handle: usize, out: Out<usize>) -> Code {
    with(handle, |program| out.set(program.text().len()))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetPTX(handle: usize, out: Out<u8>) -> Code {
    with(handle, |program| out.set_all(&program.text()))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetCUBINSize(handle: usize, out: Out<usize>) -> Code {
    with(handle, |program| out.set(program.binary.len()))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetCUBIN(handle: usize, out: Out<u8>) -> Code {
    with(handle, |program| out.set_all(&program.binary))
}
