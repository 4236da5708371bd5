//! Compiles many declarations in parallel, each source once.

use std::process::Command;
use std::sync::OnceLock;

use clap::Args;
use gpukernel_build::store::{self, Builder, Entry, Tool, vendored};
use gpukernel_build::{Response, Selection, Siblings};

use crate::shell::Shell;
use crate::workspace::{self, Declared, Kernels};

#[derive(Args)]
pub struct Jobs {
    /// How many threads compile at once; a negative number counts back from the CPUs
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    #[arg(env = "CARGO_BUILD_JOBS", hide_env = true)]
    jobs: Option<String>,
}

/// What a pipe holds on every system.
const MOST_TOKENS: usize = 4096;

/// A token for each job. A source that is being compiled holds one, and its tool takes more for
/// further threads while no other source needs them.
static TOKENS: OnceLock<jobserver::Client> = OnceLock::new();

pub struct Compiler<'a> {
    pool: rayon::ThreadPool,
    pub tool: Tool,
    shell: &'a Shell,
    /// Whether a vendored artifact answers its declaration.
    pub takes_vendored: bool,
}

type Outcome<'k, 'm> = (&'k Kernels<'m>, Result<Response, store::Error>);

impl<'a> Compiler<'a> {
    pub fn new(jobs: &Jobs, takes_vendored: bool, shell: &'a Shell) -> anyhow::Result<Self> {
        let cpus = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = match jobs.jobs.as_deref().map(str::parse::<isize>) {
            Some(Ok(count @ 1..)) => count.unsigned_abs(),
            Some(Ok(fewer)) => cpus.saturating_add_signed(fewer).max(1),
            _ => cpus,
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let _ = TOKENS.set(jobserver::Client::new(threads.min(MOST_TOKENS))?);
        let share = |tool: &mut Command| TOKENS.get().into_iter().for_each(|it| it.configure(tool));
        Ok(Self {
            pool,
            tool: crate::process::own_tool()?.prepared_by(share),
            shell,
            takes_vendored,
        })
    }

    /// Does what the macro will do for each declaration, with status lines.
    pub fn respond<'k, 'm>(&self, wanted: &'k [Kernels<'m>]) -> Vec<Outcome<'k, 'm>> {
        let mut groups: Vec<Vec<&Kernels>> = Vec::new();
        let source = |kernels: &Kernels| kernels.request.with_selection(Selection::All);
        for kernels in wanted {
            match groups.iter_mut().find(|group| source(group[0]) == source(kernels)) {
                Some(group) => group.push(kernels),
                None => groups.push(vec![kernels]),
            }
        }
        let outcomes = self.shell.in_parallel(&self.pool, &groups, |group| self.source(group));
        outcomes.into_iter().flatten().collect()
    }

    /// The declarations of `group` have one source and the same options.
    fn source<'k, 'm>(&self, group: &[&'k Kernels<'m>]) -> Vec<Outcome<'k, 'm>> {
        let siblings = std::cell::LazyCell::new(|| siblings(group));
        let (mut outcomes, mut pending) = (Vec::new(), Vec::new());
        for &kernels in group {
            let request = &kernels.request;
            let vendored =
                self.takes_vendored.then(|| vendored::load(&request.clone().into()).transpose());
            let suits = |entry: &Entry| !entry.depends_on_siblings() || entry.suits(&siblings);
            if let Some(outcome) = vendored.flatten() {
                self.shell.verbose_status("Vendored", kernels);
                outcomes.push((kernels, outcome));
            } else if let Some(entry) = Entry::find(request, Some(&self.tool)).filter(suits) {
                self.shell.verbose_status("Fresh", kernels);
                outcomes.push((kernels, Ok(entry.response)));
            } else {
                pending.push(kernels);
            }
        }
        let _token = TOKENS.get().filter(|_| !pending.is_empty()).map(jobserver::Client::acquire);
        match pending[..] {
            [] => return outcomes,
            [only] => self.shell.status("Compiling", only),
            [first, ..] => self.shell.status("Compiling", first.source_name()),
        }
        let selections = pending.iter().map(|kernels| kernels.request.selection.clone()).collect();
        let siblings = Siblings { selections, ..siblings.clone() };
        let mut builder = Builder::default();
        for kernels in pending {
            let known = builder.find(&kernels.request, &siblings, &self.tool);
            let entry =
                known.map_or_else(|| builder.compile(&kernels.request, &siblings, &self.tool), Ok);
            outcomes.push((kernels, entry.map(|entry| entry.response)));
        }
        outcomes
    }
}

fn siblings(group: &[&Kernels]) -> Siblings {
    let request = &group[0].request;
    let Some(declared) = Declared::scan(&request.root, None) else {
        return Siblings::default();
    };
    // Only `vendor` asks for a path with a variable, and does so through its link.
    let checked = request.options.checked;
    declared
        .survey(request, |it, package| Ok(workspace::written(it, package, checked).linked()))
        .siblings
}
