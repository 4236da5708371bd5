//! How faults in a kernel are shown.

use serde_json::Value;

use crate::scratch::{Run, Scratch};

const MISSPELT: &str = "// é\n__global__ void fill(int *out) {\n    *out = mistake;\n}\n";

#[test]
fn a_cxx_error_is_shown_once_with_its_line() {
    let user = Scratch::package("misspelt");
    user.write("kernels/fill.cu", MISSPELT);
    let shown = ["kernels/fill.cu:3:12", "3 |     *out = mistake;", "^^^^^^^"];
    user.cargo("build").fails().mentions(&shown);

    user.append("src/main.rs", "#[gpukernel_rt::kernel(source = \"kernels/fill.cu\")] mod m {}");
    let said = user.tool("build").fails().mentions(&shown);
    assert_eq!(said.err.matches("undeclared identifier").count(), 1);
    let said = user.tool("build --message-format short").fails();
    said.mentions(&["kernels/fill.cu:3:12: error: use of undeclared"]);
}

#[test]
fn json_messages_are_ones_that_cargo_could_have_printed() {
    use cargo_metadata::Message;

    let user = Scratch::package("in_json");
    let said = user.tool("build --message-format json").succeeds();
    for line in said.out.lines() {
        assert!(serde_json::from_str::<Value>(line).unwrap()["reason"].is_string());
    }

    user.write("kernels/fill.cu", MISSPELT);
    let out = user.tool("build --message-format=json").fails().out;
    let messages: Vec<_> = Message::parse_stream(out.as_bytes()).flatten().collect();
    let [Message::CompilerMessage(error), Message::BuildFinished(end)] = &messages[..] else {
        panic!("{out}");
    };
    let span = &error.message.spans[0];
    assert_eq!((&*span.file_name, span.line_start), ("kernels/fill.cu", 3));
    assert_eq!(&MISSPELT[span.byte_start as usize..span.byte_end as usize], "mistake");
    assert!(!end.success);
}

#[test]
fn a_warning_reaches_the_user_once_unless_it_is_silenced() {
    let user = Scratch::package("warned");
    user.append("kernels/value.h", "int f() { 1 == 2; return 0; }\n");
    let declare = |word: &str| {
        format!(
            "#[gpukernel_rt::kernel(code = \"#warning {word}\\n__global__ void k() {{}}\")] pub mod k {{}}"
        )
    };
    let [outer, inner, own] = ["hushed outside", "hushed inside", "hushed itself"].map(declare);
    user.write("src/outer/nested.rs", outer);
    user.write("src/elsewhere.rs", format!("#![expect(deprecated)] {inner}"));
    let modules = format!(
        "#[cfg_attr(all(), allow(unused, deprecated))] mod outer {{ mod nested; }}
         #[path = \"elsewhere.rs\"] mod inner;
         #[allow(deprecated)] {own}"
    );
    user.write("src/main.rs", format!("#![deny(warnings)]\n{}{modules}", user.read("src/main.rs")));

    // The second build finds the crate fresh.
    for mut build in [user.tool("build"), user.cargo("build")] {
        let shown = ["warning: equality comparison result unused", "--> kernels/value.h:2:13"];
        let said = build.succeeds().mentions(&shown).mentions(&["generated 1 warning"]);
        assert!(!said.err.contains("deprecated") && !said.err.contains("hushed"), "{}", said.err);
    }

    // What rust-analyzer reads.
    let out = user.cargo("build --message-format json").succeeds().out;
    let messages = cargo_metadata::Message::parse_stream(out.as_bytes()).flatten();
    let warnings = messages.filter_map(|message| match message {
        cargo_metadata::Message::CompilerMessage(it) => Some(it.message),
        _ => None,
    });
    let [warning] = &warnings.collect::<Vec<_>>()[..] else { panic!("{out}") };
    let span = &warning.spans[0];
    assert_eq!(
        &user.read(&span.file_name)[span.byte_start as usize..span.byte_end as usize],
        "fill"
    );
    assert!(warning.message.starts_with("equality") && warning.message.contains("value.h:2"));
}

#[test]
fn a_kernel_that_runs_only_on_nvidia_is_pointed_out() {
    let user = Scratch::package("nvidia_only");
    let kernel =
        "__global__ void fill(int *out) {\n    asm(\"mov.u32 %0, %%smid;\" : \"=r\"(*out));\n}\n";
    user.write("kernels/fill.cu", kernel);
    let shown = ["the kernel `fill` is NVIDIA-only", "%smid", "kernels/fill.cu:2"];
    for command in [
        "build",
        "compile kernels/fill.cu -o fill.gpk",
        "inspect kernels/fill.cu",
        "inspect fill.gpk",
    ] {
        user.tool(command).succeeds().mentions(&shown);
    }
    user.append("src/main.rs", "\n");
    user.cargo("build").succeeds().mentions(&shown);
}

#[test]
fn a_refusal_shows_the_calls_that_lead_to_it() {
    let user = Scratch::package("refused");
    user.write(
        "kernels/fill.cu",
        "__device__ int nowhere();\n\
         __device__ int helper() { return nowhere(); }\n\
         __global__ void fill(int *out) { *out = helper(); }\n",
    );
    let shown = ["nowhere", "kernels/fill.cu:2", "kernels/fill.cu:3", "^", "help"];
    user.tool("build").fails().mentions(&shown);
}
