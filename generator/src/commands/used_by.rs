//! `generate --used-by`: which types a folder of Terraform configuration uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use hcl_edit::structure::Body;
use serde_json::Value;

use crate::load::cfn;
use crate::model::{Provider, Resource};
use crate::support::text;
use crate::{Error, Errors, Result};

/// Blocks whose first label is a type.
const TYPED_BLOCKS: [&str; 3] = ["resource", "data", "list"];
/// Blocks that give the address of a resource, and the arguments that hold it.
const ADDRESSES: [(&str, &str); 4] =
    [("import", "to"), ("moved", "from"), ("moved", "to"), ("removed", "from")];

/// Keeps only the resources that the modules in `folders`, or those that they call, use.
pub fn retain(provider: &mut Provider, folders: &[PathBuf]) -> Result<()> {
    let mut errors = Errors::default();
    let mut usage = Usage::default();
    for folder in folders {
        errors.keep(usage.read_configuration(folder));
    }
    let prefix = format!("{}_", provider.name);
    let mut unknown = usage.types;
    unknown.retain(|name, _| name.starts_with(&prefix));
    let none_used = unknown.is_empty();
    let is_used = |resource: &Resource| {
        let plural = resource.listing.iter().map(|listing| &listing.plural_name);
        plural.chain([&resource.name]).filter_map(|name| unknown.remove(name)).count() > 0
    };
    provider.resources.retain(is_used);
    for (name, file) in unknown {
        let remedy = "correct the name, or sync its schema and see that ccforge.toml includes it";
        errors.push(Error::new(file, "the provider has no such type", remedy).at(name));
    }
    if none_used && errors.0.is_empty() {
        let message = format!("the configuration uses no type that starts with {prefix}");
        errors.push(Error::new("--used-by", message, "name the folder of a module that does"));
    }
    errors.or(())
}

#[derive(Default)]
struct Usage {
    /// Each type, with the first file that uses it.
    types: BTreeMap<String, String>,
    visited: BTreeSet<PathBuf>,
}

/// What one file says.
#[derive(Default)]
struct Mentions {
    types: Vec<String>,
    module_sources: Vec<String>,
}

impl Usage {
    fn read_configuration(&mut self, root: &Path) -> Result<()> {
        let mut errors = Errors::default();
        let installed = errors.keep(installed_modules(root)).unwrap_or_default();
        let mut pending = vec![root.to_path_buf()];
        pending.extend(installed.iter().cloned());
        while let Some(folder) = pending.pop() {
            for path in errors.keep(self.unvisited_files(&folder)).unwrap_or_default() {
                let Some(mentions) = errors.keep(read_file(&path)) else { continue };
                let file = path.display().to_string();
                for source in mentions.module_sources {
                    if is_local(&source) {
                        pending.push(folder.join(source));
                    } else if installed.is_empty() {
                        eprintln!(
                            "warning: {file}: the types of module {source:?} are left out until \
                             `terraform get` has installed it"
                        );
                    }
                }
                for name in mentions.types {
                    self.types.entry(name).or_insert_with(|| file.clone());
                }
            }
        }
        errors.or(())
    }

    fn unvisited_files(&mut self, folder: &Path) -> std::result::Result<Vec<PathBuf>, Error> {
        let unreadable = |error| Error::new(folder.display(), error, "name a module's folder");
        let mut files = Vec::new();
        if self.visited.insert(folder.canonicalize().map_err(unreadable)?) {
            for entry in fs::read_dir(folder).map_err(unreadable)? {
                files.push(entry.map_err(unreadable)?.path());
            }
        }
        files.retain(|path| is_configuration(path));
        files.sort();
        Ok(files)
    }
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}

fn is_configuration(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let endings = [".tf", ".tf.json", ".tofu", ".tofu.json", ".tfquery.hcl", ".tfquery.json"];
    !name.starts_with('.') && endings.iter().any(|end| name.ends_with(end)) && path.is_file()
}

/// The folders of the modules that `terraform get` has downloaded.
fn installed_modules(root: &Path) -> std::result::Result<Vec<PathBuf>, Error> {
    let path = root.join(".terraform/modules/modules.json");
    let Ok(bytes) = fs::read(&path) else { return Ok(Vec::new()) };
    let manifest = cfn::parse_json(&path.display().to_string(), &bytes)?;
    let is_remote = |source: &str| !source.is_empty() && !is_local(source);
    Ok(objects(&manifest["Modules"])
        .filter(|module| module["Source"].as_str().is_some_and(is_remote))
        .filter_map(|module| Some(root.join(module["Dir"].as_str()?)))
        .collect())
}

fn read_file(path: &Path) -> std::result::Result<Mentions, Error> {
    let file = path.display().to_string();
    let remedy = "mend the file until `terraform validate` accepts it";
    let bytes = fs::read(path).map_err(|error| Error::new(&file, error, "make it readable"))?;
    let mut mentions = Mentions::default();
    if file.ends_with(".json") {
        let json = cfn::parse_json(&file, &bytes);
        mentions.add_json(&json.map_err(|error| Error { remedy: remedy.into(), ..error })?);
    } else {
        let body =
            hcl_edit::parser::parse_body(&text::decode(&file, &bytes)?).map_err(|error| {
                let at = error.location();
                let place = format!("line {} column {}", at.line(), at.column());
                Error::new(&file, error.message(), remedy).at(place)
            })?;
        mentions.add_hcl(&body);
    }
    Ok(mentions)
}

impl Mentions {
    fn add_hcl(&mut self, body: &Body) {
        for block in body.blocks() {
            let argument = |name| block.body.get_attribute(name).map(|argument| &argument.value);
            match block.ident.as_str() {
                kind if TYPED_BLOCKS.contains(&kind) => {
                    self.types.extend(block.labels.first().map(|label| label.as_str().into()));
                }
                "module" => {
                    let source = argument("source").and_then(|source| source.as_str());
                    self.module_sources.extend(source.map(Into::into));
                }
                "check" => self.add_hcl(&block.body),
                kind => {
                    let names = ADDRESSES.iter().filter(|(block, _)| *block == kind);
                    for address in names.filter_map(|(_, name)| argument(name)) {
                        self.add_address(&address.to_string());
                    }
                }
            }
        }
    }

    fn add_json(&mut self, body: &Value) {
        for kind in TYPED_BLOCKS {
            self.types.extend(labelled(&body[kind]).map(|(label, _)| label.clone()));
        }
        for (_, module) in labelled(&body["module"]) {
            let sources = objects(module).filter_map(|module| module["source"].as_str());
            self.module_sources.extend(sources.map(Into::into));
        }
        for (_, check) in labelled(&body["check"]) {
            objects(check).for_each(|check| self.add_json(check));
        }
        for (kind, name) in ADDRESSES {
            for address in objects(&body[kind]).filter_map(|block| block[name].as_str()) {
                self.add_address(address);
            }
        }
    }

    /// Takes the type from an address such as `module.a["b.c"].TYPE.NAME[each.key]`.
    fn add_address(&mut self, address: &str) {
        let Ok(address) = hcl_edit::parser::parse_expr(address.trim()) else { return };
        let Some(traversal) = address.as_traversal() else { return };
        let steps = traversal.operators.iter().filter_map(|operator| match operator.value() {
            hcl_edit::expr::TraversalOperator::GetAttr(name) => Some(name),
            _ => None,
        });
        let names: Vec<_> = traversal
            .expr
            .as_variable()
            .into_iter()
            .map(|name| name.as_str())
            .chain(steps.map(|name| name.as_str()))
            .collect();
        let resource = names.chunks(2).find(|pair| pair[0] != "module");
        self.types.extend(resource.map(|pair| pair[0].into()));
    }
}

/// In Terraform's JSON syntax, an array of objects may stand wherever an object does.
fn objects(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter()
}

fn labelled(blocks: &Value) -> impl Iterator<Item = (&String, &Value)> {
    objects(blocks).filter_map(Value::as_object).flatten()
}
