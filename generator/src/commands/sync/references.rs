//! Copies what a schema refers to in other files into its own `definitions`, since it is stored alone.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use heck::ToUpperCamelCase;
use serde_json::{Value, json};

use crate::Error;
use crate::load::cfn;

/// Keywords that hold data, in which `$ref` means nothing.
const DATA: [&str; 4] = ["const", "default", "enum", "examples"];
/// Keywords that hold schemas by name.
const NAMED: [&str; 4] = ["definitions", "dependencies", "patternProperties", "properties"];

/// The folder that was given to `sync`, outside which no `$ref` is followed.
pub(super) struct Folder {
    /// As the user wrote it, and without links.
    given: PathBuf,
    real: PathBuf,
    /// The files that were referred to, by real path.
    documents: HashMap<PathBuf, Value>,
}

impl Folder {
    pub fn new(given: &Path) -> std::io::Result<Self> {
        Ok(Self { given: given.into(), real: given.canonicalize()?, documents: HashMap::new() })
    }

    pub fn was_referred_to(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|real| self.documents.contains_key(&real))
    }

    /// Makes the schema of a file in the folder stand alone.
    pub fn gather(&mut self, file: &Path, schema: &mut Value) -> Result<(), Error> {
        let definitions = schema["definitions"].as_object().into_iter().flatten();
        let main = self.real.join(file.strip_prefix(&self.given).unwrap_or(file));
        let mut gathering = Gathering {
            taken: definitions.map(|(name, _)| name.clone()).collect(),
            main: main.clone(),
            folder: self,
            names: HashMap::new(),
            waiting: Vec::new(),
            bytes: 0,
        };
        gathering.rewrite(schema, &main, String::new())?;
        while let Some((file, pointer, name, mut definition)) = gathering.waiting.pop() {
            gathering.rewrite(&mut definition, &file, pointer)?;
            if !schema["definitions"].is_object() {
                schema["definitions"] = json!({});
            }
            schema["definitions"][name] = definition;
        }
        Ok(())
    }

    /// The real path of a file that another refers to. Neither `..` nor a link leads out.
    fn locate(&self, from: &Path, relative: &str) -> Result<PathBuf, Fault> {
        let mut path = from.parent().unwrap_or(from).to_owned();
        for component in Path::new(relative).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                other => path.push(other),
            }
        }
        let inside = |path: PathBuf| {
            let remedy = "copy its target into the folder, or sync a folder that holds both";
            let outside = || (format!("leads outside {}", self.given.display()), remedy);
            path.starts_with(&self.real).then_some(path).ok_or_else(outside)
        };
        let real = inside(path)?.canonicalize().ok().filter(|real| real.is_file());
        inside(real.ok_or(("leads to no file".into(), "add the file, or correct its name"))?)
    }

    fn document(&mut self, real: &Path) -> Result<&Value, Error> {
        if !self.documents.contains_key(real) {
            let (name, mut bytes) = (self.name(real), Vec::new());
            let limit = cfn::MAX_FILE_BYTES as u64 + 1;
            let read = File::open(real).and_then(|file| file.take(limit).read_to_end(&mut bytes));
            read.map_err(|error| Error::new(&name, error, "make it readable"))?;
            self.documents.insert(real.into(), cfn::parse_json(&name, &bytes)?);
        }
        Ok(&self.documents[real])
    }

    fn name(&self, real: &Path) -> String {
        self.given.join(real.strip_prefix(&self.real).unwrap_or(real)).display().to_string()
    }
}

/// What is wrong with a `$ref`, and the remedy.
type Fault = (String, &'static str);

struct Gathering<'a> {
    folder: &'a mut Folder,
    main: PathBuf,
    /// The names in `definitions`.
    taken: BTreeSet<String>,
    /// The definition that each file and pointer became.
    names: HashMap<(PathBuf, String), String>,
    /// Copies whose own references are still to be followed: file, pointer, name and schema.
    waiting: Vec<(PathBuf, String, String, Value)>,
    bytes: usize,
}

impl Gathering<'_> {
    fn rewrite(&mut self, node: &mut Value, file: &Path, at: String) -> Result<(), Error> {
        if let Value::Array(items) = node {
            let mut items = items.iter_mut().enumerate();
            return items.try_for_each(|(n, item)| self.rewrite(item, file, format!("{at}/{n}")));
        }
        for (key, member) in node.as_object_mut().into_iter().flatten() {
            match (key.as_str(), member) {
                ("$ref", Value::String(target)) => *target = self.local(target, file, &at)?,
                (key, Value::Object(named)) if NAMED.contains(&key) => {
                    for (name, schema) in named {
                        self.rewrite(schema, file, format!("{at}/{key}/{name}"))?;
                    }
                }
                (key, member)
                    if !DATA.contains(&key) && (member.is_object() || member.is_array()) =>
                {
                    self.rewrite(member, file, format!("{at}/{key}"))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The reference as the stored schema has it.
    fn local(&mut self, reference: &str, file: &Path, at: &str) -> Result<String, Error> {
        let (path, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        // List handlers call their own file `resource-schema.json`. An address is never fetched:
        // `generate` refuses it if the provider needs it.
        let is_own = file == self.main && (path.is_empty() || path == "resource-schema.json");
        if is_own || path.contains("://") {
            return Ok(reference.into());
        }
        let referrer = self.folder.name(file);
        let fault = |(what, remedy): Fault| {
            let message = format!("the `$ref` {reference:?} {what}");
            Error::new(&referrer, message, remedy).at(format!("{at}/$ref"))
        };
        let target = if path.is_empty() { Ok(file.into()) } else { self.folder.locate(file, path) };
        let key = (target.map_err(fault)?, pointer.trim_end_matches('/').to_owned());
        if key.0 == self.main {
            return Ok(format!("#{pointer}"));
        }
        if !self.names.contains_key(&key) {
            let nowhere =
                || fault(("leads nowhere".into(), "add the definition, or correct its name"));
            let mut copy =
                self.folder.document(&key.0)?.pointer(&key.1).ok_or_else(nowhere)?.clone();
            // What is needed of a whole file's own definitions is copied one by one.
            if let Some(members) = copy.as_object_mut() {
                members.retain(|key, _| !["$id", "$schema", "definitions"].contains(&key.as_str()));
            }
            self.bytes += copy.to_string().len();
            if self.bytes > cfn::MAX_FILE_BYTES {
                return Err(fault(("makes the schema too large".into(), "refer to less")));
            }
            let name = self.free_name(&key.0, &key.1);
            self.waiting.push((key.0.clone(), key.1.clone(), name.clone(), copy));
            self.names.insert(key.clone(), name);
        }
        Ok(format!("#/definitions/{}", self.names[&key]))
    }

    /// The target's own name, or else its file's, with a number if that is taken.
    fn free_name(&mut self, file: &Path, pointer: &str) -> String {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_upper_camel_case();
        let name = pointer.rsplit_once('/').map_or(&*stem, |(_, last)| last);
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let mut candidates = [name.clone()].into_iter().chain(numbered);
        candidates.find(|it| !it.is_empty() && self.taken.insert(it.clone())).unwrap_or_default()
    }
}
