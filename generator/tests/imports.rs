//! Imports run one way, in the generator and in the runtime.
//!
//! An import counts between the two modules at which its ends part ways, so a child may use its
//! parent's own items, and a re-export counts as the module that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each of the generator's layers imports only those before it.
const LAYERS: [&str; 8] =
    ["support", "model", "load", "resolve", "infer", "outputs", "project", "commands"];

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

/// A package's code by module, without its tests and comments.
fn read(package: &str) -> Modules {
    fn walk(path: &Path, module: ModulePath, modules: &mut Modules) {
        for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = entry.file_stem().unwrap().to_str().unwrap();
            let mut module = module.clone();
            module.extend((!["lib", "mod"].contains(&stem)).then(|| stem.to_owned()));
            if ["main", "tests", "testing"].contains(&stem) {
                continue;
            } else if entry.is_dir() {
                walk(&entry, module, modules);
            } else if entry.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&entry).unwrap();
                let lines = text.lines().take_while(|line| *line != "mod tests {");
                let code = lines.filter(|line| !line.trim_start().starts_with("//"));
                modules.insert(module, code.collect::<Vec<_>>().join("\n"));
            }
        }
    }
    let mut modules = Modules::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src");
    walk(&root, Vec::new(), &mut modules);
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
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut found = Vec::new();
    for (end, _) in code.match_indices("::") {
        let before = code[..end].trim_end_matches(is_word);
        let first = &code[before.len()..end];
        let is_child = modules.contains_key(&[&module[..], &[first.to_owned()]].concat());
        let is_ours =
            ["crate", "self", "super"].contains(&first) || (is_child && before.ends_with("use "));
        if is_ours && !before.ends_with("::") {
            expand(&mut &code[before.len()..], module.clone(), &mut found);
        }
    }
    found
}

/// Reads one path, or one tree of them, from the start of `code`.
fn expand(code: &mut &str, mut path: ModulePath, found: &mut Vec<ModulePath>) {
    *code = code.trim_start();
    if code.starts_with('{') {
        while !code.starts_with('}') {
            *code = &code[1..];
            expand(code, path.clone(), found);
            *code = code.trim_start_matches(|c| c != ',' && c != '}');
        }
        *code = &code[1..];
        return;
    }
    let rest = code.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    match &code[..code.len() - rest.len()] {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" | "" => {}
        name => path.push(name.to_owned()),
    }
    *code = rest.strip_prefix("::").unwrap_or(rest);
    if rest.starts_with("::") { expand(code, path, found) } else { found.push(path) }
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
