//! Imports run one way, in the generator and in the runtime.
//!
//! An import counts between the two modules at which its ends part ways, so a child may use its
//! parent's own items, and a re-export counts as the module that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{UseName, UseRename, UseTree};
use walkdir::WalkDir;

/// Each of the generator's layers imports only those before it.
const LAYERS: [&str; 9] =
    ["support", "model", "load", "resolve", "infer", "outputs", "project", "generate", "commands"];

#[test]
fn no_two_modules_import_each_other() {
    for package in ["generator", "runtime"] {
        assert_eq!(cycles(&imports(&read(package))), [""; 0], "in {package}");
    }
}

#[test]
fn the_generators_layers_import_only_those_before_them() {
    let imports = imports(&read("generator"));
    let position = |module: &str| LAYERS.iter().position(|layer| *layer == module);
    let upward: Vec<_> = (imports.iter().filter(|(from, _)| !from.contains("::")))
        .filter(|(from, to)| position(from).zip(position(to)).is_none_or(|(from, to)| from < to))
        .collect();
    assert!(upward.is_empty(), "{upward:?}");
    assert!(imports.contains(&("infer".into(), "resolve".into())));
}

#[test]
fn cycles_are_found_through_groups_re_exports_and_paths_in_code() {
    let found = |files: &[(&str, &str)]| {
        let path = |name: &str| name.split_terminator("::").map(String::from).collect();
        cycles(&imports(&files.iter().map(|(name, code)| (path(name), code.to_string())).collect()))
    };
    let root = ("", "pub use b::Thing;");
    let user = ("a::x", "use crate::{Thing, c::{self, Other as O}};");
    assert_eq!(found(&[root, ("a", ""), user, ("b", ""), ("c", "")]), [""; 0]);
    let back = "fn f() { super::a::x::g() }";
    assert_eq!(found(&[root, ("a", ""), user, ("b", back), ("c", "")]), ["a -> b", "b -> a"]);
    assert_eq!(found(&[root, ("a", ""), user, ("b", ""), ("c", back)]), ["a -> c", "c -> a"]);
}

type ModulePath = Vec<String>;
type Modules = BTreeMap<ModulePath, String>;
type Imports = BTreeSet<(String, String)>;

/// A package's code by module, without its tests.
fn read(package: &str) -> Modules {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src");
    let mut modules = Modules::new();
    for file in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        let mut module: ModulePath = stem.iter().map(|it| it.display().to_string()).collect();
        let is_left_out = module.iter().any(|it| ["main", "tests", "testing"].contains(&&**it));
        if file.extension().is_some_and(|extension| extension == "rs") && !is_left_out {
            module.pop_if(|last| ["lib", "mod"].contains(&&**last));
            modules.insert(module, fs::read_to_string(file).unwrap());
        }
    }
    modules
}

fn imports(modules: &Modules) -> Imports {
    let mentions: BTreeMap<_, _> =
        modules.iter().map(|(module, code)| (module, mentions(module, code, modules))).collect();
    // An item that a module only passes on belongs to the module that it has it from.
    let passed_on = |path: &ModulePath| {
        let length = (0..path.len()).rev().find(|&it| modules.contains_key(&path[..it]))?;
        let (owner, name) = (path[..length].to_vec(), &path[length]);
        let is_source =
            |other: &&ModulePath| other.last() == Some(name) && **other != path[..=length];
        let is_module = modules.contains_key(&path[..=length]);
        mentions[&owner].iter().find(is_source).filter(|_| !is_module).cloned()
    };
    let mut imports = Imports::new();
    for (from, path) in mentions.iter().flat_map(|(from, all)| all.iter().map(move |it| (from, it)))
    {
        let to = std::iter::successors(Some(path.clone()), passed_on).take(8).last().unwrap();
        let fork = from.iter().zip(&to).position(|(ours, theirs)| ours != theirs);
        if let Some(fork) = fork.filter(|&fork| modules.contains_key(&to[..=fork])) {
            imports.insert((from[..=fork].join("::"), to[..=fork].join("::")));
        }
    }
    imports
}

/// The paths within the crate that a module's code names, from the crate's root.
fn mentions(module: &ModulePath, code: &str, modules: &Modules) -> Vec<ModulePath> {
    let mut paths = Paths::default();
    paths.visit_file(&syn::parse_file(code).unwrap());
    let from_root = |written: Vec<String>| {
        let child = [&module[..], &written[..1]].concat();
        let is_ours = ["crate", "self", "super"].contains(&&*written[0]);
        if written.len() < 2 || !(is_ours || modules.contains_key(&child)) {
            return None;
        }
        let mut path = module.clone();
        for name in written {
            match &*name {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(name),
            }
        }
        Some(path)
    };
    paths.found.into_iter().filter_map(from_root).collect()
}

/// Every path in a file, as it is written.
#[derive(Default)]
struct Paths {
    found: Vec<Vec<String>>,
    /// The names before the branch of a `use` that is being read.
    trunk: Vec<String>,
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.found.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        let leaf = match tree {
            UseTree::Name(UseName { ident }) | UseTree::Rename(UseRename { ident, .. }) => {
                ident.to_string()
            }
            UseTree::Glob(_) => "self".into(),
            UseTree::Group(group) => return self.visit_use_group(group),
            UseTree::Path(branch) => {
                self.trunk.push(branch.ident.to_string());
                self.visit_use_tree(&branch.tree);
                self.trunk.pop();
                return;
            }
        };
        self.found.push([&self.trunk[..], &[leaf]].concat());
    }
}

/// The imports that lie on a cycle.
fn cycles(imports: &Imports) -> Vec<String> {
    let reaches = |start: &String, goal: &String| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(module) = waiting.pop() {
            let next = imports.iter().filter(|(from, _)| from == module).map(|(_, to)| to);
            waiting.extend(next.filter(|to| seen.insert(*to)));
        }
        seen.contains(goal)
    };
    let on_cycles = imports.iter().filter(|(from, to)| reaches(to, from));
    on_cycles.map(|(from, to)| format!("{from} -> {to}")).collect()
}
