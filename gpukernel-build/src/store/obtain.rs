//! The macro's way to an artifact: the package's vendored files, else the cache, else the tool.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::builder::Builder;
use super::cache::Entry;
use super::error::Error;
use super::premise::Premise;
use super::protocol::Task;
use super::tool::Tool;
use super::vendored;
use crate::batch::{Enquiry, Survey};
use crate::request::{Request, Response, Selection};
use crate::written::Written;

pub struct Obtained {
    /// Its `inputs` are files that cargo must watch.
    pub response: Response,
    /// More such files: those whose declarations it depends on.
    pub rust_files: Vec<PathBuf>,
    pub premises: Vec<Premise>,
}

/// For each source and its options. rustc expands a crate's declarations in one process.
type Sources = HashMap<Request, (Builder, Option<Survey>)>;
static SOURCES: LazyLock<Mutex<Sources>> = LazyLock::new(Mutex::default);

/// Answers a request without ever running cargo. `company` is all that its declaration selects, and
/// `declared_in` is the Rust file with that declaration.
pub fn obtain(
    written: &Written,
    company: &[Selection],
    declared_in: Option<PathBuf>,
) -> Result<Obtained, Error> {
    let differs = match vendored::load(written) {
        Ok(Some(response)) => {
            let premises = response.inputs.iter().filter_map(|file| Premise::file(file)).collect();
            return Ok(Obtained { response, rust_files: Vec::new(), premises });
        }
        Ok(None) => None,
        // A package's user cannot vendor it again, but may have the tool.
        Err(differs @ Error::Differs { .. }) => Some(differs),
        Err(error) => return Err(error),
    };
    compiled(&written.resolve()?, company, declared_in).map_err(|error| match error {
        Error::NoTool | Error::Unusable { .. } => differs.unwrap_or(error),
        error => error,
    })
}

fn compiled(
    request: &Request,
    company: &[Selection],
    declared_in: Option<PathBuf>,
) -> Result<Obtained, Error> {
    let tool = Tool::locate();
    let cached = Entry::find(request, tool.as_ref().ok());
    let tool = match (cached, tool) {
        (Some(entry), Err(_)) => return Ok(Obtained::new(entry, None)),
        (Some(entry), Ok(tool)) if !entry.depends_on_siblings() => {
            return Ok(Obtained::new(entry, Some(&tool)));
        }
        (_, tool) => tool?,
    };

    let mut sources = SOURCES.lock().unwrap_or_else(PoisonError::into_inner);
    let (builder, survey) = sources.entry(request.with_selection(Selection::All)).or_default();
    let find = |survey: &Survey| builder.find(request, &survey.siblings, &tool);
    let entry = match survey.as_ref().and_then(find) {
        Some(entry) => entry,
        None => {
            let enquiry = Enquiry { request: request.clone(), declared_in };
            let survey: &mut Survey = survey.insert(tool.run(Task::Survey, &enquiry)?);
            // The survey misses a declaration that a macro makes.
            let selections = &mut survey.siblings.selections;
            for selection in company {
                if !selections.contains(selection) {
                    selections.push(selection.clone());
                }
            }
            find(survey).map_or_else(|| builder.compile(request, &survey.siblings, &tool), Ok)?
        }
    };
    let survey = survey.as_ref().filter(|_| entry.depends_on_siblings());
    let mut obtained = Obtained::new(entry, Some(&tool));
    if let Some(Survey { files, digest, .. }) = survey {
        obtained.rust_files.extend(files.iter().cloned());
        obtained.premises.push(Premise::Declared(request.root.clone(), digest.clone()));
    }
    Ok(obtained)
}

impl Obtained {
    fn new(entry: Entry, tool: Option<&Tool>) -> Self {
        let inputs = entry.inputs.unwrap_or_default();
        let files = inputs.files.into_iter().map(|(path, digest)| Premise::File(path, digest));
        let absent = inputs.absent.into_iter().map(Premise::Absent);
        let tool = tool.map(|tool| Premise::Tool(tool.path().to_owned(), tool.build()));
        let premises = files.chain(absent).chain(tool).collect();
        Self { response: entry.response, rust_files: Vec::new(), premises }
    }
}
