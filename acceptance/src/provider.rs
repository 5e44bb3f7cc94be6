//! Generates and builds providers on demand, once per test process.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use ccforge::{OVERRIDES_DIR, Project, Sources, TYPES_DIR};
use ccforge_simulator::Catalog;
use clap::Parser;
use serde_json::Value;

use crate::{august_bundle, compile, february_bundle, repository, target_dir};

const GENERATED_MAIN: &str = "generated/src/main.rs";

/// A provider binary, and the schemas that it was generated from.
pub struct Provider {
    /// The prefix of its resource names.
    pub name: String,
    /// Its address in `required_providers`.
    pub source: String,
    /// The folder that holds its `schemas/` and `generated/`.
    pub project: PathBuf,
    /// Alone in its folder, as `dev_overrides` wants it.
    pub binary: PathBuf,
    pub catalog: Catalog,
}

impl Provider {
    /// The one in `generated/`.
    pub fn committed() -> &'static Self {
        once("committed", |folder| {
            let project = Project::open(repository())?;
            let package = format!("terraform-provider-{}", project.config.provider.name);
            let built = compile::package(&package, repository())?;
            Self::install(&project, repository(), &built, folder)
        })
    }

    /// The types and overrides in `acceptance/fixtures/`.
    pub fn fixtures() -> &'static Self {
        Recipe::new("fixtures").folder(repository().join("acceptance/fixtures")).build()
    }

    /// Every type of the August bundle. Each Terraform run takes seconds; see [`Recipe::only`].
    pub fn august() -> &'static Self {
        Recipe::new("august").schemas(august_bundle()).build()
    }

    /// Every type of the February bundle.
    pub fn february() -> &'static Self {
        Recipe::new("february").schemas(february_bundle()).build()
    }

    /// The crate that a project has in its `generated/`, as it is, with today's runtime.
    pub fn build(name: &str, project_folder: &Path) -> &'static Self {
        once(name, |folder| {
            let project = Project::open(project_folder)?;
            let main = project_folder.join(GENERATED_MAIN);
            let built = compile::main_file(name, &main, folder)?;
            Self::install(&project, project_folder, &built, folder)
        })
    }

    fn install(project: &Project, root: &Path, built: &Path, folder: &Path) -> Result<Self> {
        let config = &project.config.provider;
        let binary = folder.join(format!("bin/terraform-provider-{}{EXE_SUFFIX}", config.name));
        fs::create_dir_all(folder.join("bin"))?;
        // A rename never disturbs another test process that is running the old binary.
        let staged = tempfile::tempdir_in(folder)?;
        fs::hard_link(built, staged.path().join("binary"))?;
        fs::rename(staged.path().join("binary"), &binary)?;
        Ok(Self {
            name: config.name.clone(),
            source: config.source(),
            project: root.to_owned(),
            binary,
            catalog: Catalog::load(&root.join(TYPES_DIR))?,
        })
    }
}

/// How to make a provider in a project under `target/acceptance/`, with our overrides.
///
/// Each provider costs a link of several seconds, so tests should share one where they can.
pub struct Recipe {
    name: String,
    schemas: Vec<PathBuf>,
    only: Option<Vec<String>>,
    folders: Vec<PathBuf>,
    files: Sources,
    our_overrides: bool,
}

impl Recipe {
    /// Recipes with the same name must be the same: a process builds only the first.
    pub fn new(name: &str) -> Self {
        let (schemas, folders, files) = Default::default();
        Self { name: name.to_owned(), schemas, only: None, folders, files, our_overrides: true }
    }

    /// Adds the schemas of a zip, a folder or a file.
    pub fn schemas(mut self, source: impl Into<PathBuf>) -> Self {
        self.schemas.push(source.into());
        self
    }

    /// Takes only these types from [`Self::schemas`].
    pub fn only(mut self, type_names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.only = Some(type_names.into_iter().map(Into::into).collect());
        self
    }

    /// Adds the `types/` and `overrides/` of a folder that is laid out like `schemas/`.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Adds one schema.
    pub fn schema(self, schema: &Value) -> Self {
        let name = schema["typeName"]
            .as_str()
            .expect("a schema has a typeName")
            .replace("::", "-")
            .to_lowercase();
        self.file(&format!("{TYPES_DIR}/{name}.json"), schema.to_string())
    }

    /// Adds or replaces a file of the project, such as `schemas/overrides/test.toml`.
    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files = self.files.with(path, bytes);
        self
    }

    /// Turns the built-in overrides off.
    pub fn without_our_overrides(mut self) -> Self {
        self.our_overrides = false;
        self
    }

    pub fn build(self) -> &'static Provider {
        once(&self.name, |root| {
            let sources = self.sources()?;
            if root.join("schemas").exists() {
                fs::remove_dir_all(root.join("schemas"))?;
            }
            fs::create_dir_all(root.join(OVERRIDES_DIR))?;
            fs::create_dir_all(root.join(TYPES_DIR))?;
            for (path, bytes) in &sources.0 {
                fs::create_dir_all(root.join(path).parent().unwrap_or(root))?;
                fs::write(root.join(path), bytes)?;
            }
            let project = Project::from_sources(sources)?;
            generate(root)?;
            let built = compile::main_file(&self.name, &root.join(GENERATED_MAIN), root)?;
            Provider::install(&project, root, &built, root)
        })
    }

    fn sources(&self) -> Result<Sources> {
        let (runtime, ours) = (repository().join("runtime"), self.our_overrides);
        let config = format!("runtime.path = {runtime:?}\noverrides.built_in = {ours}\n");
        let mut sources = Sources::default().with(ccforge::load::config::FILE, config);
        let mut add = |into: &str, files: Files| {
            sources
                .0
                .extend(files.into_iter().map(|(name, bytes)| (format!("{into}/{name}"), bytes)));
        };
        for folder in &self.folders {
            add(TYPES_DIR, read(&folder.join("types"), ".json")?);
            if folder.join("overrides").exists() {
                add(OVERRIDES_DIR, read(&folder.join("overrides"), ".toml")?);
            }
        }
        let mut schemas = Files::new();
        for source in &self.schemas {
            schemas.extend(read(source, ".json")?);
        }
        if let Some(only) = &self.only {
            let wanted = |schema: Value| only.iter().any(|name| schema["typeName"] == *name);
            schemas.retain(|_, bytes| serde_json::from_slice(bytes).is_ok_and(wanted));
            ensure!(schemas.len() == only.len(), "wanted {only:?}, but found {:?}", schemas.keys());
        }
        add(TYPES_DIR, schemas);
        sources.0.extend(self.files.0.clone());
        Ok(sources)
    }
}

fn generate(root: &Path) -> Result<()> {
    ccforge::commands::cli::CommandLine::parse_from(["ccforge", "generate"])
        .command
        .run(root)
        .map(drop)
}

/// Builds in the folder for this name, while other threads and processes that want it wait.
fn once(name: &str, build: impl FnOnce(&Path) -> Result<Provider>) -> &'static Provider {
    type Slot = OnceLock<Result<Provider>>;
    static SLOTS: Mutex<BTreeMap<String, &Slot>> = Mutex::new(BTreeMap::new());
    let mut slots = SLOTS.lock().expect("nothing panics with the lock held");
    let slot = *slots.entry(name.to_owned()).or_insert_with(|| Box::leak(Box::default()));
    drop(slots);
    let built = slot.get_or_init(|| {
        let folder = target_dir().join("acceptance").join(name);
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(".lock"))?;
        lock.lock()?;
        build(&folder)
    });
    built.as_ref().unwrap_or_else(|error| panic!("cannot build the provider `{name}`: {error:#}"))
}

/// The schemas of a zip, a folder or a file, for a simulator that needs no provider of its own.
pub fn catalog(source: &Path) -> Catalog {
    let load = || {
        let documents =
            read(source, ".json")?.into_values().map(|bytes| serde_json::from_slice(&bytes));
        Catalog::new(documents.collect::<Result<Vec<_>, _>>()?)
    };
    load().unwrap_or_else(|error| panic!("cannot load {}: {error:#}", source.display()))
}

/// By file name.
type Files = BTreeMap<String, Vec<u8>>;

/// The files with a suffix in a zip or a folder, or the one file.
fn read(source: &Path, suffix: &str) -> Result<Files> {
    let context = || format!("cannot read {}", source.display());
    let name_of = |path: &Path| {
        Some(path.file_name()?.to_str()?.to_owned()).filter(|name| name.ends_with(suffix))
    };
    let mut files = Files::new();
    if source.is_dir() {
        for entry in fs::read_dir(source).with_context(context)? {
            let path = entry?.path();
            if let Some(name) = name_of(&path) {
                files.insert(name, fs::read(path)?);
            }
        }
    } else if let Some(name) = name_of(source) {
        files.insert(name, fs::read(source).with_context(context)?);
    } else {
        let mut zip = zip::ZipArchive::new(File::open(source).with_context(context)?)?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            if let Some(name) = entry.enclosed_name().as_deref().and_then(name_of) {
                entry.read_to_end(files.entry(name).or_default())?;
            }
        }
    }
    Ok(files)
}
