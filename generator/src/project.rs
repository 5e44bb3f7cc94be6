//! A project, and the way from its files to what is generated.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::load::config::{self, Config};
use crate::load::lock::{self, Lock};
use crate::load::overrides::Overrides;
use crate::load::overrides::statements::Statements;
use crate::load::{Inputs, layers, old_forms, review};
use crate::model::Provider;
use crate::outputs::{docs, editor, rust};
use crate::{Error, Errors, Output, Result, Sources, infer};

#[derive(Clone, Debug)]
pub struct Project {
    pub sources: Sources,
    pub config: Config,
    /// The project's own, above those that it takes of ccforge's.
    pub overrides: Overrides,
    pub(crate) lock: Lock,
    built_in: Statements,
}

/// Where the built-in layer of overrides comes from.
#[derive(Clone, Copy)]
enum BuiltIn {
    Binary,
    Lock,
}

impl Project {
    /// Opens the project in the folder that holds `schemas/`.
    pub fn open(root: &Path) -> Result<Self> {
        Self::from_sources(Sources::read(root)?)
    }

    /// A project without `ccforge.toml` has the default settings.
    pub fn from_sources(sources: Sources) -> Result<Self> {
        Self::load(sources, BuiltIn::Binary)
    }

    /// The project with the built-in overrides of the ccforge that wrote its lock, if it has one.
    pub fn as_locked(sources: Sources) -> Result<Self> {
        Self::load(sources, BuiltIn::Lock)
    }

    /// The paths of the project's copies of built-in files, each of which hides its original.
    pub fn copies(&self) -> BTreeSet<&'static str> {
        let is_hiding = self.config.overrides.built_in;
        if is_hiding { old_forms::copies(&self.sources) } else { BTreeSet::new() }
    }

    /// The project as it would be with these files deleted.
    pub fn without_copies(&self, paths: &[&str]) -> Result<Self> {
        let mut sources = self.sources.clone();
        sources.0.retain(|path, _| !paths.contains(&path.as_str()));
        Self::from_sources(sources)
    }

    fn load(sources: Sources, from: BuiltIn) -> Result<Self> {
        let mut errors = Errors::default();
        let config = Config::parse(sources.get(config::FILE).unwrap_or_default());
        let config = errors.keep(config).unwrap_or_default();
        let mut lock = None;
        // The layers stay on this thread: a worker that waits for the built-in files to be parsed
        // could take up another project's loading, and wait for itself.
        let (own, of_binary) = rayon::in_place_scope(|scope| {
            scope.spawn(|_| lock = sources.get(lock::FILE).map(Lock::parse));
            (layers::own(&sources, &mut errors), layers::built_in(&sources, &config.overrides))
        });
        let lock = lock.and_then(|lock| errors.keep(lock));
        let built_in = match (from, &lock) {
            (BuiltIn::Lock, Some(lock)) => errors.keep(lock.built_in()),
            _ => errors.keep(of_binary),
        };
        let built_in = built_in.unwrap_or_default();
        let mut statements = built_in.clone();
        statements.append(own);
        let overrides = errors.keep(Overrides::new(statements)).unwrap_or_default();
        let lock = lock.unwrap_or_default();
        let project = Self { sources, config, overrides, lock, built_in };
        // Inference will not be reached, and its errors should not wait for another run.
        if !errors.0.is_empty() {
            errors.keep(project.infer());
        }
        errors.or(project)
    }

    /// Infers the provider from every schema that the config includes.
    pub fn infer(&self) -> Result<Provider> {
        let mut provider = infer::provider(self.inputs())?;
        provider.slips.extend(layers::idle_switches(&self.config.overrides));
        Ok(provider)
    }

    /// Warnings of what the project's files say in vain, or errors where that loses something.
    pub fn review(&self, provider: &Provider) -> Result<Vec<Error>> {
        review::review(self.inputs(), provider)
    }

    fn inputs(&self) -> Inputs<'_> {
        let Self { sources, config, overrides, lock, .. } = self;
        Inputs { sources, config, overrides, lock }
    }

    /// Renders everything under `generated/`.
    pub fn render(&self, provider: &Provider) -> Result<Output> {
        let (docs, code) =
            rayon::join(|| self.docs(provider), || rust::render(provider, &self.config.runtime));
        let mut output = code?;
        output.append(editor::schemas());
        output.append(docs?);
        Ok(output)
    }

    /// Only what is under `generated/docs/`.
    pub fn docs(&self, provider: &Provider) -> Result<Output> {
        docs::render(provider, self.inputs())
    }

    /// The text of `schemas/ccforge.lock` once `provider` is released.
    pub fn render_lock(&self, provider: &Provider) -> Result<String> {
        let served: HashSet<_> = provider.resources.iter().map(|it| &*it.type_name).collect();
        let mut built_in = self.built_in.clone();
        built_in.retain(|type_name, _| served.contains(type_name));
        Ok(self.lock.updated(provider, &self.overrides).to_toml(&built_in)?)
    }
}
