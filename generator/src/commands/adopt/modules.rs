//! A root module and the local modules that it calls.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hcl_edit::structure::{Block, Body, Structure};

use super::syntax::{Mentions, argument, extent, label, span};
use crate::Error;
use crate::support::text;

pub struct Module {
    pub folder: PathBuf,
    /// What precedes the addresses of its resources, once for each call: "" or `module.a.`.
    pub prefixes: Vec<String>,
    pub files: Vec<File>,
    /// The local modules that it calls, by the name of the call.
    pub calls: BTreeMap<String, usize>,
    /// By the name that refers to each, such as `local.tags`.
    pub definitions: BTreeMap<String, Definition>,
}

pub struct File {
    pub path: PathBuf,
    /// Its path from the root module.
    pub name: String,
    pub text: String,
    pub has_byte_order_mark: bool,
    /// Empty for a file in JSON, which is never rewritten.
    pub body: Body,
}

/// Top-level blocks that take the place of a range of a file.
pub struct Splice<'a> {
    pub file: &'a File,
    pub range: Range<usize>,
    pub text: String,
}

pub struct Definition {
    /// A top-level block that defines it and nothing else.
    pub text: String,
    pub mentions: BTreeSet<String>,
}

/// The root module comes first.
pub fn read(root: &Path) -> Result<Vec<Module>, Error> {
    let mut modules = Vec::new();
    add(root, Path::new(""), "", &mut Vec::new(), &mut modules)?;
    Ok(modules)
}

fn add(
    root: &Path,
    relative: &Path,
    prefix: &str,
    callers: &mut Vec<usize>,
    modules: &mut Vec<Module>,
) -> Result<usize, Error> {
    let given = root.join(relative);
    let remedy = "name a module's folder";
    let unreadable = |error| Error::new(given.display(), error, remedy);
    let folder = given.canonicalize().map_err(unreadable)?;
    let index = modules.iter().position(|it| it.folder == folder).unwrap_or(modules.len());
    if callers.contains(&index) {
        return Err(Error::new(given.display(), "this module calls itself", "remove that call"));
    }
    if index == modules.len() {
        let mut files = Vec::new();
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_source = [".tf", ".tofu", ".tf.json", ".tofu.json"].map(|it| name.ends_with(it));
            if is_source.contains(&true) && !name.starts_with('.') && path.is_file() {
                files.push(File::read(path, relative.join(name).display().to_string())?);
            }
        }
        if files.is_empty() {
            return Err(Error::new(given.display(), "it has no .tf file", remedy));
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let (prefixes, calls, definitions) = (Vec::new(), BTreeMap::new(), definitions(&files));
        modules.push(Module { folder, prefixes, files, calls, definitions });
    }
    modules[index].prefixes.push(prefix.to_owned());

    let local_source = |(_, block): (&File, &Block)| {
        let source = argument(block, "source")?.as_str()?.replace('\\', "/");
        let path = if source.starts_with("../") { &source } else { source.strip_prefix("./")? };
        Some((label(block, 0).to_owned(), relative.join(path)))
    };
    let calls: Vec<_> = modules[index].blocks("module").filter_map(local_source).collect();
    callers.push(index);
    for (name, path) in calls {
        let called = add(root, &path, &format!("{prefix}module.{name}."), callers, modules)?;
        modules[index].calls.insert(name, called);
    }
    callers.pop();
    Ok(index)
}

fn definitions(files: &[File]) -> BTreeMap<String, Definition> {
    let mut definitions = BTreeMap::new();
    for file in files {
        for structure in &file.body {
            let Structure::Block(block) = structure else { continue };
            let name = match block.ident.as_str() {
                "resource" => format!("{}.{}", label(block, 0), label(block, 1)),
                "variable" => format!("var.{}", label(block, 0)),
                "module" => format!("module.{}", label(block, 0)),
                kind @ ("data" | "ephemeral") => {
                    format!("{kind}.{}.{}", label(block, 0), label(block, 1))
                }
                "locals" => {
                    for local in &block.body {
                        let Structure::Attribute(attribute) = local else { continue };
                        let text = format!("locals {{\n{}\n}}", &file.text[extent(local)]);
                        let definition = Definition { text, mentions: Mentions::of(local) };
                        definitions.insert(format!("local.{}", attribute.key.as_str()), definition);
                    }
                    continue;
                }
                _ => continue,
            };
            let text = file.text[extent(structure)].to_owned();
            definitions.insert(name, Definition { text, mentions: Mentions::of(structure) });
        }
    }
    definitions
}

impl Module {
    pub fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (&'a File, &'a Block)> {
        self.files.iter().flat_map(move |file| file.body.get_blocks(kind).map(move |it| (file, it)))
    }

    /// These names, and all that they depend on.
    pub fn closure(&self, names: impl IntoIterator<Item = String>) -> BTreeSet<String> {
        let (mut pending, mut reached) = (Vec::from_iter(names), BTreeSet::new());
        while let Some(name) = pending.pop() {
            let definition = self.definitions.get(&name);
            if reached.insert(name) {
                pending.extend(definition.into_iter().flat_map(|it| it.mentions.iter().cloned()));
            }
        }
        reached
    }
}

impl File {
    fn read(path: PathBuf, name: String) -> Result<Self, Error> {
        let bytes =
            fs::read(&path).map_err(|error| Error::new(&name, error, "make it readable"))?;
        let text = text::decode(&name, &bytes)?.into_owned();
        let body = if name.ends_with(".json") { Body::new() } else { parse(&name, &text)? };
        let has_byte_order_mark = bytes.starts_with("\u{feff}".as_bytes());
        Ok(Self { path, name, text, has_byte_order_mark, body })
    }

    pub fn replacing(&self, block: &Block, text: String) -> Splice<'_> {
        Splice { file: self, range: span(block), text }
    }

    pub fn after(&self, block: &Block, text: String) -> Splice<'_> {
        Splice { file: self, range: span(block).end..span(block).end, text }
    }

    pub fn is_json(&self) -> bool {
        self.name.ends_with(".json")
    }

    /// Terraform merges its blocks into those of the other files.
    pub fn is_override(&self) -> bool {
        ccforge_source::is_override(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }
}

pub fn parse(name: &str, text: &str) -> Result<Body, Error> {
    hcl_edit::parser::parse_body(text).map_err(|error| {
        let at = error.location();
        Error::new(name, error.message(), "mend the file until `terraform validate` accepts it")
            .at(format!("line {} column {}", at.line(), at.column()))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_end_of_its_name_makes_a_file_an_override() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.team_override.tf", "b_override.test.tf", "main.tf", "override.tf.json"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let modules = super::read(folder.path()).unwrap();
        let overrides = modules[0].files.iter().filter(|it| it.is_override());
        let names: Vec<_> = overrides.map(|it| it.name.as_str()).collect();
        assert_eq!(names, ["a.team_override.tf", "override.tf.json"]);
    }
}
