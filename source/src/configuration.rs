//! Reads a root module, the modules that it calls and its variable files.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use serde_json::Value as Json;

use crate::module::{Address, DEFAULT_NAMESPACE, Module};
use crate::report::{Problem, Report};
use crate::schema::Schema;
use crate::syntax::{Expr, Text, data, display, native};
use crate::threads;

/// What reads the configuration, which decides the files that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    /// `terraform query`, which adds the query files.
    TerraformQuery,
    /// It reads a `.tofu` file in place of the `.tf` file of the same name.
    OpenTofu,
}

#[derive(Default)]
pub struct Configuration {
    pub root: PathBuf,
    /// The root module is the first.
    pub modules: Vec<Module>,
    /// What the files that every run loads give to the root module's variables.
    pub assigned: HashMap<Arc<str>, Expr>,
    /// What the files that wait for `-var-file` give.
    pub offered: HashMap<Arc<str>, Vec<Expr>>,
    /// Some file was not understood, and it may read any member.
    pub is_partial: bool,
}

impl Configuration {
    pub fn read(root: &Path, tool: Tool, report: &mut Report) -> Self {
        let installed = installed_modules(root);
        let (modules, by_folder) = Default::default();
        let mut reader = Reader { root, tool, installed, modules, by_folder, report };
        reader.module(".".into(), "");
        let Reader { modules, report, .. } = reader;
        let is_partial = !report.problems.is_empty();
        Self { root: root.into(), modules, is_partial, ..Self::default() }
    }

    pub fn of_text(text: &str, report: &mut Report) -> Self {
        let mut module = Module::default();
        match native::blocks(&Text::new("the example", text)) {
            Ok(blocks) => blocks.into_iter().for_each(|block| module.add(block, false)),
            Err(problem) => report.problems.extend([problem]),
        }
        Self { modules: vec![module], ..Self::default() }
    }

    pub fn read_variable_files(&mut self, report: &mut Report) {
        let mut names = file_names(&self.root).unwrap_or_default();
        // Terraform loads these first, so that the others win.
        names.sort_by_key(|name| !name.starts_with("terraform.tfvars"));
        for name in names {
            let Some(stem) = name.trim_end_matches(".json").strip_suffix(".tfvars") else {
                continue;
            };
            let parse = if name.ends_with(".json") { data::json } else { native::assignments };
            let assignments = match Text::read(&self.root.join(&name)).and_then(|it| parse(&it)) {
                Ok(assignments) => assignments,
                Err(Problem { file, message, .. }) => {
                    report.warnings.insert(format!("{file} is left out: {message}"));
                    continue;
                }
            };
            for entry in assignments.entries() {
                let variable = entry.name.as_text().unwrap_or_default().into();
                if stem == "terraform" || stem.ends_with(".auto") {
                    self.assigned.insert(variable, entry.value.clone());
                } else {
                    self.offered.entry(variable).or_default().push(entry.value.clone());
                }
            }
        }
    }

    /// The address under which the configuration uses this provider. While people move, they use
    /// HashiCorp's provider of the same name beside it, and that one has other members.
    pub fn address_of(&self, schema: &impl Schema, report: &mut Report) -> Option<Address> {
        let mut addresses = BTreeSet::new();
        for module in &self.modules {
            addresses.extend(module.blocks.iter().filter_map(|block| module.provider_of(block)));
        }
        addresses.retain(|address| address.name == schema.name());
        let all = addresses.clone();
        if addresses.iter().any(|address| schema.is_in_namespace(&address.namespace)) {
            addresses.retain(|address| schema.is_in_namespace(&address.namespace));
        } else if addresses.len() > 1 {
            addresses.retain(|address| address.namespace != DEFAULT_NAMESPACE);
        }
        if addresses.len() > 1 {
            addresses.clear();
        }
        for Address { namespace, name } in all.difference(&addresses) {
            report.warnings.insert(format!(
                "the blocks of {namespace}/{name} are left out, since it may be another provider"
            ));
        }
        addresses.pop_first()
    }
}

struct Reader<'a> {
    root: &'a Path,
    tool: Tool,
    installed: HashMap<String, PathBuf>,
    modules: Vec<Module>,
    by_folder: HashMap<PathBuf, usize>,
    report: &'a mut Report,
}

impl Reader<'_> {
    /// Gives the module's position. `calls` has the names of the blocks that lead to it, each with
    /// a dot after it.
    fn module(&mut self, folder: PathBuf, calls: &str) -> Option<usize> {
        let path = self.root.join(&folder);
        let (real, names) = match path.canonicalize().and_then(|it| Ok((it, file_names(&path)?))) {
            Ok(found) => found,
            Err(error) => {
                let problem = Problem::new(&display(&path), error, "name a module's folder");
                self.report.problems.insert(problem);
                return None;
            }
        };
        if let Some(&known) = self.by_folder.get(&real) {
            return Some(known);
        }
        let position = self.modules.len();
        self.by_folder.insert(real, position);
        self.modules.push(Module::default());

        let mut module = Module::new(folder);
        self.report.has_tofu_files |= names.iter().any(|name| ending(name) == "tofu");
        let mut files: Vec<_> = names.iter().filter(|name| self.reads(name, &names)).collect();
        self.report.has_configuration |= position == 0 && !files.is_empty();
        files.sort_by_key(|name| is_override(name));
        let parsed = threads::map(&files, |name| {
            let text = Text::read(&path.join(name))?;
            if name.ends_with(".json") { data::blocks(&text) } else { native::blocks(&text) }
        });
        for (name, blocks) in files.into_iter().zip(parsed) {
            match blocks {
                Ok(blocks) => blocks.into_iter().for_each(|it| module.add(it, is_override(name))),
                Err(problem) => self.report.problems.extend([problem]),
            }
        }
        self.read_callees(&mut module, calls);
        self.modules[position] = module;
        Some(position)
    }

    fn read_callees(&mut self, module: &mut Module, calls: &str) {
        let blocks = module.blocks.iter().enumerate();
        for (position, block) in blocks.filter(|(_, block)| &*block.word == "module") {
            let call = format!("{calls}{}", block.label());
            let source = block.argument("source").and_then(Expr::as_text).unwrap_or_default();
            let source = source.replace('\\', "/");
            let folder = if source.starts_with("./") || source.starts_with("../") {
                module.folder.join(source)
            } else if let Some(folder) = self.installed.get(&call) {
                folder.clone()
            } else {
                self.report.warnings.insert(format!(
                    "{}: module {call:?} is left out until `terraform get` has installed it",
                    block.key.line()
                ));
                continue;
            };
            if let Some(callee) = self.module(folder, &format!("{call}.")) {
                module.callees.insert(position, callee);
            }
        }
    }

    fn reads(&self, name: &str, beside: &[String]) -> bool {
        let is_shadowed = || {
            let (before, after) = name.rsplit_once(".tf").unwrap_or_default();
            beside.binary_search(&format!("{before}.tofu{after}")).is_ok()
        };
        match (ending(name), self.tool) {
            ("tf", Tool::OpenTofu) => !is_shadowed(),
            ("tf", _) | ("tofu", Tool::OpenTofu) => true,
            (_, Tool::TerraformQuery) => {
                name.ends_with(".tfquery.hcl") || name.ends_with(".tfquery.json")
            }
            _ => false,
        }
    }
}

/// The name before the ending, and the ending, which `.json` may follow.
fn parts(name: &str) -> (&str, &str) {
    name.strip_suffix(".json").unwrap_or(name).rsplit_once('.').unwrap_or_default()
}

fn ending(name: &str) -> &str {
    parts(name).1
}

/// Whether Terraform merges the blocks of a file with this name into those of the other files.
pub fn is_override(name: &str) -> bool {
    let (stem, _) = parts(name);
    stem == "override" || stem.ends_with("_override")
}

/// Sorted, and without the hidden ones.
fn file_names(folder: &Path) -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && entry.path().is_file() {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}

/// The folder of each module that `terraform get` has installed, by the calls that lead to it.
fn installed_modules(root: &Path) -> HashMap<String, PathBuf> {
    let data = env::var_os("TF_DATA_DIR").filter(|it| !it.is_empty());
    let manifest = root.join(data.unwrap_or(".terraform".into())).join("modules/modules.json");
    let manifest = fs::read(manifest).unwrap_or_default();
    let manifest: Json = serde_json::from_slice(&manifest).unwrap_or_default();
    let entry = |it: &Json| Some((it["Key"].as_str()?.into(), it["Dir"].as_str()?.into()));
    manifest["Modules"].as_array().into_iter().flatten().filter_map(entry).collect()
}
