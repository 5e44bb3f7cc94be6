//! Reads Terraform modules, and those that they call.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hcl_edit::structure::Body;
use serde_json::Value;

use crate::load::cfn;
use crate::support::text;
use crate::{Error, Errors};

/// The files of one folder, in order.
pub type Module = Vec<File>;

pub struct File {
    /// Its path, as messages give it.
    pub name: String,
    pub text: String,
    pub content: Content,
}

pub enum Content {
    Hcl(Body),
    Json(Value),
}

/// The modules in `roots` and all that they call, each once. A file that is in error is left out.
pub fn read(roots: &[PathBuf], errors: &mut Errors) -> Vec<Module> {
    let (mut modules, mut visited) = (Vec::new(), BTreeSet::new());
    for root in roots {
        let installed = errors.keep(installed_modules(root)).unwrap_or_default();
        let mut pending = vec![root.clone()];
        pending.extend(installed.iter().cloned());
        while let Some(folder) = pending.pop() {
            let paths = errors.keep(unvisited_files(&folder, &mut visited)).unwrap_or_default();
            let module: Module =
                paths.iter().filter_map(|path| errors.keep(File::read(path))).collect();
            for file in &module {
                for source in file.module_sources() {
                    if is_local(source) {
                        pending.push(folder.join(source).components().collect());
                    } else if installed.is_empty() {
                        eprintln!(
                            "warning: {}: the types of module {source:?} are left out until \
                             `terraform get` has installed it",
                            file.name
                        );
                    }
                }
            }
            modules.push(module);
        }
    }
    modules
}

impl File {
    fn read(path: &Path) -> Result<Self, Error> {
        let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
        let remedy = "mend the file until `terraform validate` accepts it";
        let bytes = fs::read(path).map_err(|error| Error::new(&name, error, "make it readable"))?;
        let text = text::decode(&name, &bytes)?.into_owned();
        let content = if name.ends_with(".json") {
            let json = cfn::parse_json(&name, &bytes);
            Content::Json(json.map_err(|error| Error { remedy: remedy.into(), ..error })?)
        } else {
            Content::Hcl(hcl_edit::parser::parse_body(&text).map_err(|error| {
                let at = error.location();
                let place = format!("line {} column {}", at.line(), at.column());
                Error::new(&name, error.message(), remedy).at(place)
            })?)
        };
        Ok(Self { name, text, content })
    }

    fn module_sources(&self) -> Vec<&str> {
        match &self.content {
            Content::Hcl(body) => body
                .get_blocks("module")
                .filter_map(|block| block.body.get_attribute("source")?.value.as_str())
                .collect(),
            Content::Json(body) => labelled(&body["module"])
                .flat_map(|(_, module)| objects(module))
                .filter_map(|module| module["source"].as_str())
                .collect(),
        }
    }
}

fn unvisited_files(folder: &Path, visited: &mut BTreeSet<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    let unreadable = |error| Error::new(folder.display(), error, "name a module's folder");
    let mut files = Vec::new();
    if visited.insert(folder.canonicalize().map_err(unreadable)?) {
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            files.push(entry.map_err(unreadable)?.path());
        }
    }
    files.retain(|path| is_configuration(path));
    files.sort();
    Ok(files)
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
fn installed_modules(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let path = root.join(".terraform/modules/modules.json");
    let Ok(bytes) = fs::read(&path) else { return Ok(Vec::new()) };
    let manifest = cfn::parse_json(&path.display().to_string(), &bytes)?;
    let is_remote = |source: &str| !source.is_empty() && !is_local(source);
    Ok(objects(&manifest["Modules"])
        .filter(|module| module["Source"].as_str().is_some_and(is_remote))
        .filter_map(|module| Some(root.join(module["Dir"].as_str()?)))
        .collect())
}

/// In Terraform's JSON syntax, an array of objects may stand wherever an object does.
pub(super) fn objects(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter()
}

pub(super) fn labelled(blocks: &Value) -> impl Iterator<Item = (&String, &Value)> {
    objects(blocks).filter_map(Value::as_object).flatten()
}
