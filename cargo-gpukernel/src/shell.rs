//! Status lines, the progress bar and diagnostics, in cargo's style.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use clap::{ArgAction, Args, ColorChoice};
use gpukernel_abi::Diagnostic;
use gpukernel_build::render::Sources;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::json;
use crate::workspace::Kernels;

pub const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print no status lines
    #[arg(short, long, global = true, env = "CARGO_TERM_QUIET", hide_env = true)]
    pub quiet: bool,
    /// Also name the kernels that are up to date
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN")]
    #[arg(env = "CARGO_TERM_COLOR", hide_env = true)]
    pub color: Option<ColorChoice>,
    /// The form of diagnostics: human, short, json or another of cargo's
    #[arg(long, global = true, value_name = "FMT", value_delimiter = ',')]
    pub message_format: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Human,
    Short,
    Json { ansi: bool },
}

pub struct Shell {
    quiet: bool,
    verbose: bool,
    format: Format,
    /// Whether standard output is a stream of JSON messages, even if diagnostics are not in it.
    json_stream: bool,
    bar: ProgressBar,
    /// Many declarations may share one faulty file, whose diagnostics are shown once.
    shown: Mutex<HashSet<String>>,
}

impl Shell {
    pub fn new(output: &Output) -> Self {
        match output.color {
            Some(ColorChoice::Always) => anstream::ColorChoice::Always.write_global(),
            Some(ColorChoice::Never) => anstream::ColorChoice::Never.write_global(),
            _ => {}
        }
        let asked = |name| output.message_format.iter().any(|f| f.starts_with(name));
        let format = if asked("json") && !asked("json-render-diagnostics") {
            let ansi = asked("json-diagnostic-rendered-ansi");
            Format::Json { ansi }
        } else if asked("short") {
            Format::Short
        } else {
            Format::Human
        };
        Self {
            quiet: output.quiet && output.verbose == 0,
            verbose: output.verbose > 0,
            format,
            json_stream: asked("json"),
            bar: ProgressBar::hidden(),
            shown: Mutex::default(),
        }
    }

    /// A line on standard error. With that closed there is nowhere to report a failure.
    pub fn line(&self, text: impl Display) {
        let _ = self.bar.suspend(|| writeln!(anstream::stderr(), "{text}"));
    }

    pub fn status(&self, verb: &str, subject: impl Display) {
        if !self.quiet {
            self.line(format_args!("{GOOD}{verb:>12}{GOOD:#} {subject}"));
        }
    }

    pub fn verbose_status(&self, verb: &str, subject: impl Display) {
        if self.verbose {
            self.status(verb, subject);
        }
    }

    pub fn warning(&self, message: impl Display) {
        self.line(format_args!("{WARNING}warning{WARNING:#}: {message}"));
    }

    pub fn error(&self, message: impl Display) {
        self.line(format_args!("{BAD}error{BAD:#}: {message}"));
    }

    /// Shows a diagnostic, as coming from `owner`'s package if it has one.
    pub fn diagnostic(&self, diagnostic: &Diagnostic, sources: Sources, owner: Option<&Kernels>) {
        let mut shown = self.shown.lock().expect("no holder panics");
        if !shown.insert(sources.gist(diagnostic)) {
            return;
        }
        match self.format {
            Format::Human => self.line(format_args!("{}\n", sources.render(diagnostic, true))),
            Format::Short => self.line(sources.short(diagnostic)),
            Format::Json { ansi } => {
                let message = json::compiler_message(diagnostic, sources, ansi, owner);
                let _ = writeln!(std::io::stdout(), "{message}");
            }
        }
    }

    pub fn wants_json(&self) -> bool {
        self.json_stream
    }

    /// Ends the JSON messages of a build that stops before cargo runs.
    pub fn build_failed(&self) {
        if self.json_stream {
            let _ = writeln!(std::io::stdout(), "{}", json::build_failed());
        }
    }

    /// Runs `work` on each item in parallel, with a progress bar on a terminal.
    pub fn in_parallel<'i, T: Sync, R: Send>(
        &self,
        pool: &rayon::ThreadPool,
        items: &'i [T],
        work: impl Fn(&'i T) -> R + Sync,
    ) -> Vec<R> {
        use rayon::prelude::*;

        let unwanted = std::env::var_os("CARGO_TERM_PROGRESS_WHEN").is_some_and(|v| v == "never");
        if !self.quiet && !unwanted && !items.is_empty() && std::io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("    Building [{bar:27}] {pos}/{len} sources");
            let style = style.expect("the template is valid").progress_chars("=> ");
            self.bar.set_style(style);
            self.bar.reset();
            self.bar.set_length(items.len() as u64);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        let step = |item| {
            let result = work(item);
            self.bar.inc(1);
            result
        };
        let results = pool.install(|| items.par_iter().with_max_len(1).map(step).collect());
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
        results
    }
}

/// `1 kernel` or `2 kernels`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
