//! The examples under `templates/examples/`, each written for a job that people have.

use std::ffi::OsStr;
use std::path::Path;

use super::inspect::Inspector;
use crate::model::{Provider, Resource};
use crate::support::{bundled, names};

const FOLDER: &str = "templates/examples/";

/// The provider for which the files are written.
const PREFIX: &str = "awscc";

#[derive(Clone)]
pub struct Written {
    /// The first example of a page needs none.
    pub title: Option<String>,
    /// The comment that opens the file, as paragraphs of markdown.
    pub introduction: Vec<String>,
    pub text: String,
}

/// An example that is a guide of its own.
pub struct Stack {
    pub name: String,
    pub title: String,
    pub example: Written,
}

/// The examples of one type that fit this provider: `NAME.tf`, and then each `NAME.TITLE.tf`.
pub fn of(provider: &Provider, inspector: &Inspector, resource: &Resource) -> Vec<Written> {
    if names::stem(&resource.type_name) != resource.stem {
        return Vec::new();
    }
    let start = format!("{FOLDER}{}.", resource.stem);
    let fitting = bundled::files(&start).filter_map(|(path, file)| {
        Some(Written { title: name_and_title(path).1, ..adapted(provider, inspector, file)? })
    });
    let mut examples: Vec<_> = fitting.collect();
    examples.sort_by(|a, b| a.title.cmp(&b.title));
    examples
}

/// `s3_bucket.access-logs.tf` is an example of `s3_bucket` with the title "Access logs".
pub fn name_and_title(path: &str) -> (&str, Option<String>) {
    let stem = Path::new(path).file_stem().and_then(OsStr::to_str).unwrap_or_default();
    let Some((name, words)) = stem.split_once('.') else { return (stem, None) };
    let mut title = words.replace(['-', '_'], " ");
    title.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    (name, Some(title))
}

/// The whole stacks that fit this provider. Each introduction opens with a title.
pub fn stacks(provider: &Provider, inspector: &Inspector) -> Vec<Stack> {
    let folder = format!("{FOLDER}stacks/");
    let stacks = bundled::files(&folder).filter_map(|(path, file)| {
        let name = path.strip_prefix(&folder)?.strip_suffix(".tf")?.into();
        let mut example = adapted(provider, inspector, file)?;
        Some(Stack { name, title: example.introduction.remove(0), example })
    });
    stacks.collect()
}

fn adapted(provider: &Provider, inspector: &Inspector, file: &str) -> Option<Written> {
    let file = file.replace("\r\n", "\n").replace(PREFIX, &provider.name);
    let (comment, text) = file.split_at(file.find("\nresource ")?);
    let paragraphs = comment.split("\n#\n").map(|paragraph| {
        paragraph.lines().filter_map(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ")
    });
    let example =
        Written { title: None, introduction: paragraphs.collect(), text: text.trim().into() };
    inspector.faults(text).is_empty().then_some(example)
}
