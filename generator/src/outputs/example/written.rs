//! The examples under `templates/examples/`, each written for a job that people have.

use hcl_edit::parser::parse_body;

use super::inspect::Inspector;
use crate::model::{Provider, Resource};
use crate::support::{bundled, names};

const FOLDER: &str = "templates/examples/";

/// The provider for which the files are written.
const PREFIX: &str = "awscc";

pub struct Written {
    /// The comment that opens the file, as paragraphs of markdown.
    pub introduction: Vec<String>,
    pub text: String,
}

/// The example of one type, if there is one and it fits this provider.
pub fn of(provider: &Provider, inspector: &Inspector, resource: &Resource) -> Option<Written> {
    let stem = names::stem(&resource.type_name);
    let path = format!("{FOLDER}{stem}.tf");
    let (_, file) = bundled::files(&path).next().filter(|_| stem == resource.stem)?;
    adapted(provider, inspector, file)
}

/// The whole stacks that fit this provider, by name. Each introduction opens with a title.
pub fn stacks(provider: &Provider, inspector: &Inspector) -> Vec<(String, Written)> {
    let folder = format!("{FOLDER}stacks/");
    let stacks = bundled::files(&folder).filter_map(|(path, file)| {
        let name = path.strip_prefix(&folder)?.strip_suffix(".tf")?;
        Some((name.to_owned(), adapted(provider, inspector, file)?))
    });
    stacks.collect()
}

fn adapted(provider: &Provider, inspector: &Inspector, file: &str) -> Option<Written> {
    let file = file.replace("\r\n", "\n").replace(PREFIX, &provider.name);
    let (comment, text) = file.split_at(file.find("\nresource ")?);
    let paragraphs = comment.split("\n#\n").map(|paragraph| {
        paragraph.lines().filter_map(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ")
    });
    let fits = inspector.faults(&parse_body(text).ok()?).is_empty();
    fits.then(|| Written { introduction: paragraphs.collect(), text: text.trim().into() })
}
