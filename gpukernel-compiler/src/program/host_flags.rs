//! Sorts the flags that were meant for g++ by what clang should make of them.

use gpukernel_abi::{Diagnostic, Severity};

use super::native;
use crate::frontend::report::{Failed, Report};

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It changes what the source means, so the device half gets it too.
    Both,
    /// It describes the processor. The device half needs its macros to read host code.
    Processor,
    Host,
    OpenMp,
    Dropped,
    Refused(&'static str),
}

const OTHER_LAYOUT: Use = Use::Refused("kernels need 64-bit pointers and a signed `char`");

/// The first row with a prefix of a flag decides. Any other flag is for the host half, if clang has it.
#[rustfmt::skip]
const TABLE: &[(&str, Use)] = &[
    ("-m32 -mx32 -funsigned-char -fno-signed-char", OTHER_LAYOUT),
    ("-fopenmp-simd -Wa,", Use::Host),
    ("-fopenmp", Use::OpenMp),
    ("-fopenacc", Use::Refused("OpenACC is not supported in a CUDA file")),
    ("-D -U -I -isystem -iquote -idirafter -include -Wp, --sysroot -pthread -stdlib=", Use::Both),
    ("-fexceptions -fno-exceptions -frtti -fno-rtti -fshort-enums -fshort-wchar -fpack-struct", Use::Both),
    ("-fms-extensions -fchar8_t -fno-char8_t -fno-operator-names -fno-access-control", Use::Both),
    ("-ftemplate-depth -fconstexpr-depth -fsized-deallocation -faligned-new", Use::Both),
    // clang's warnings are not g++'s, so `-Werror` would fail what g++ accepts.
    ("-W -pedantic -fdiagnostics- -fno-diagnostics- -fmessage-length -fmax-errors", Use::Dropped),
    // Objects hold machine code, and suit any kind of link.
    ("-flto -fno-lto -ffat-lto -fno-fat-lto -fuse-linker-plugin -fpic -fPIC -fpie -fPIE", Use::Dropped),
    ("-fno-pic -fno-PIC -fno-pie -fno-PIE -m64 -pipe", Use::Dropped),
    // The linker's, and those that the command has carried out.
    ("-l -L -shared -static -rdynamic -pie -no-pie -fuse-ld -M -std= -Xlinker", Use::Dropped),
    // g++'s own optimiser and debug info, and what clang does anyway.
    ("--param -ftree- -fno-tree- -fipa- -fno-ipa- -fvar-tracking -fno-var-tracking -floop-", Use::Dropped),
    ("-fgraphite -fopt-info -fno-gnu-unique -fpermissive -fconcepts -fcoroutines -fabi-version", Use::Dropped),
    ("-fext-numeric-literals -fconstexpr-ops-limit -fconstexpr-loop-limit", Use::Dropped),
    ("-m", Use::Processor),
];

/// Flags whose value may be the next word.
const WITH_VALUE: &str =
    "-D -U -I -isystem -iquote -idirafter -include -l -L -MF -MT -MQ -Xlinker --param --sysroot";
/// Flags that need no asking whether clang has them.
const WELL_KNOWN: &str = "-O0 -O1 -O2 -O3 -Os -g -w -ffunction-sections -fdata-sections \
    -fno-omit-frame-pointer -fvisibility=hidden -fno-strict-aliasing -gdwarf-4";

#[derive(Default)]
pub struct HostFlags {
    /// For the host half.
    pub all: Vec<String>,
    pub for_device: Vec<String>,
}

impl HostFlags {
    pub fn sort(words: &[String], report: &mut Report) -> Result<Self, Failed> {
        let is_among = |flag: &str, list: &str| list.split_whitespace().any(|it| it == flag);
        let (mut sorted, mut words) = (Vec::new(), words.iter().filter(|it| !it.is_empty()));
        let mut flags = Self::default();
        while let Some(word) = words.next() {
            let value = is_among(word, WITH_VALUE).then(|| words.next()).flatten();
            let sign = if word.starts_with("--") && value.is_some() { "=" } else { "" };
            let flag = format!("{word}{sign}{}", value.map_or("", String::as_str));
            let row = TABLE.iter().find(|row| row.0.split(' ').any(|it| flag.starts_with(it)));
            let refusal = match row.map_or(Use::Host, |row| row.1) {
                Use::Refused(reason) => reason,
                _ if !flag.starts_with('-') || is_among(&flag, "- -o -c -S -E -x") => {
                    "it is not a flag that says how to compile"
                }
                Use::Dropped => continue,
                Use::OpenMp => {
                    flags.all.extend(["-fopenmp=libomp", "-fopenmp-version=45"].map(String::from));
                    flags.for_device.push("-D_OPENMP=201511".to_owned());
                    continue;
                }
                usage => {
                    sorted.push((flag, usage));
                    continue;
                }
            };
            let message = format!("cannot take the host compiler's flag `{flag}`: {refusal}");
            return report.check(Err(Diagnostic::error(message)));
        }

        let is_doubtful = |it: &&(String, Use)| it.1 != Use::Both && !is_among(&it.0, WELL_KNOWN);
        let doubtful: Vec<_> = sorted.iter().filter(is_doubtful).map(|it| it.0.as_str()).collect();
        let unknown = report.check(native::unknown_flags(&doubtful))?;
        for (flag, usage) in sorted {
            if unknown.contains(&flag) {
                let message =
                    format!("`{flag}` is left out: clang, which compiles the host code, lacks it");
                let warning =
                    Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) };
                report.diagnostics.push(warning);
                continue;
            }
            match usage {
                Use::Both => flags.for_device.push(flag.clone()),
                Use::Processor => flags.for_device.extend(["-Xarch_host".into(), flag.clone()]),
                _ => {}
            }
            flags.all.push(flag);
        }
        Ok(flags)
    }
}
