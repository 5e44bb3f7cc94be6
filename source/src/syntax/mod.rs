//! One form for what is written in Terraform's native syntax, in its JSON syntax and in YAML.

pub mod data;
pub mod native;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value as Json;

use crate::report::{Line, Problem};

/// Operators and templates are calls of functions whose names no user can write.
pub const JOIN: &str = "${}";
/// A function of which nothing is known, but that it uses its arguments.
pub const OPAQUE: &str = "?";
/// The elements of a last argument that ends in `...`.
pub const SPREAD: &str = "...";
/// What a splat runs over: a list, or a list of one.
pub const SPLAT: &str = "[*]";

#[derive(Clone)]
pub enum Expr {
    Scalar(Arc<Json>),
    /// A key that is written after a dot.
    Attribute(Arc<Json>),
    List(Vec<Expr>),
    /// Also a nested block.
    Object(Vec<Entry>),
    Reference(Reference),
    /// A value, and the keys that lead into it.
    Index(Box<Expr>, Vec<Expr>),
    Call(Arc<str>, Vec<Expr>),
    /// The condition and the two branches.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    /// A template in JSON that does not parse.
    Unparsed,
}

/// A name and the keys after it, such as `local.rules[0]`.
#[derive(Clone)]
pub struct Reference {
    pub root: Arc<str>,
    pub steps: Vec<Expr>,
    pub line: usize,
}

#[derive(Clone)]
pub struct For {
    pub key_name: Option<Arc<str>>,
    pub value_name: Arc<str>,
    pub collection: Expr,
    /// Present when it makes an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub is_grouped: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone)]
pub struct Entry {
    pub name: Expr,
    pub key: Arc<Key>,
    pub value: Expr,
}

/// The place where a member is written.
pub struct Key {
    pub file: Arc<str>,
    pub line: usize,
    /// It is written as a block, without `=`.
    pub is_block: bool,
    is_read: AtomicBool,
}

impl Key {
    pub fn new(file: &Arc<str>, line: usize, is_block: bool) -> Arc<Self> {
        Arc::new(Self { file: file.clone(), line, is_block, is_read: AtomicBool::new(false) })
    }

    /// Whether something in the configuration uses the member, so that it is there on purpose.
    pub fn is_read(&self) -> bool {
        self.is_read.load(Ordering::Relaxed)
    }

    pub fn mark_read(&self) {
        self.is_read.store(true, Ordering::Relaxed);
    }

    pub fn line(&self) -> Line {
        Line { file: self.file.to_string(), number: self.line }
    }
}

impl Expr {
    pub fn scalar(value: impl Into<Json>) -> Self {
        Self::Scalar(Arc::new(value.into()))
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) | Self::Attribute(scalar) => scalar.as_str(),
            _ => None,
        }
    }

    /// Those of an object, or of an array of objects, which JSON may put wherever a block stands.
    pub fn entries(&self) -> Vec<&Entry> {
        match self {
            Self::Object(entries) => entries.iter().collect(),
            Self::List(objects) => objects.iter().flat_map(Self::entries).collect(),
            _ => Vec::new(),
        }
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        self.entries().into_iter().rfind(|entry| entry.is(name)).map(|entry| &entry.value)
    }

    /// The text of a reference whose keys are all constant.
    pub fn address(&self) -> Option<String> {
        let Self::Reference(Reference { root, steps, .. }) = self else { return None };
        steps.iter().try_fold(root.to_string(), |address, step| match step {
            Self::Attribute(name) => Some(format!("{address}.{}", name.as_str()?)),
            Self::Scalar(key) => Some(format!("{address}[{key}]")),
            _ => None,
        })
    }

    /// The first name of a reference.
    pub fn root(&self) -> Option<&str> {
        match self {
            Self::Reference(reference) => Some(&reference.root),
            _ => None,
        }
    }
}

impl Reference {
    /// The names after the root, without the keys in brackets.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|it| matches!(it, Expr::Attribute(_))).filter_map(Expr::as_text)
    }
}

impl Entry {
    pub fn is(&self, name: &str) -> bool {
        self.name.as_text() == Some(name)
    }
}

/// A top-level block. Each local, and each entry of `required_providers`, is one too.
pub struct Block {
    pub word: Arc<str>,
    pub labels: Vec<Arc<str>>,
    pub key: Arc<Key>,
    pub entries: Vec<Entry>,
}

impl Block {
    pub fn argument(&self, name: &str) -> Option<&Expr> {
        self.entries.iter().rfind(|entry| entry.is(name)).map(|entry| &entry.value)
    }

    pub fn label(&self) -> &str {
        self.labels.first().map_or("", |label| label)
    }
}

/// A file's text, with its name as messages give it.
pub struct Text {
    pub name: Arc<str>,
    pub content: String,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let name = display(path);
        let bytes = fs::read(path).map_err(|it| Problem::new(&name, it, "make it readable"))?;
        let not_text = |_| Problem::new(&name, "this is not UTF-8 text", "save the file as UTF-8");
        Ok(Self::new(&name, str::from_utf8(&bytes).map_err(not_text)?))
    }

    pub fn new(name: &str, content: &str) -> Self {
        Self { name: name.into(), content: content.trim_start_matches('\u{feff}').into() }
    }
}

/// A path without the steps that stay in place.
pub fn display(path: &Path) -> String {
    let path: std::path::PathBuf = path.components().collect();
    match path.strip_prefix(".") {
        Ok(rest) if rest != Path::new("") => rest.display().to_string(),
        _ => path.display().to_string(),
    }
}

/// Gives the line of an offset without counting from the start each time.
struct Lines {
    first: usize,
    ends: Vec<usize>,
}

impl Lines {
    fn of(text: &str) -> Self {
        Self { first: 1, ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    /// For an expression inside a JSON string.
    fn all_on(line: usize) -> Self {
        Self { first: line, ends: Vec::new() }
    }

    fn at(&self, offset: usize) -> usize {
        self.first + self.ends.partition_point(|end| *end < offset)
    }
}
