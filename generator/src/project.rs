//! A project, and the way from its files to what is generated.

use std::path::Path;

use crate::load::Inputs;
use crate::load::config::{self, Config};
use crate::load::lock::{self, Lock};
use crate::load::overrides::Overrides;
use crate::model::Provider;
use crate::outputs::{docs, editor, rust};
use crate::{Errors, OVERRIDES_DIR, Output, Result, Sources, infer};

#[derive(Clone, Debug)]
pub struct Project {
    pub sources: Sources,
    pub config: Config,
    pub overrides: Overrides,
    pub(crate) lock: Lock,
}

impl Project {
    /// Opens the project in the folder that holds `schemas/`.
    pub fn open(root: &Path) -> Result<Self> {
        Self::from_sources(Sources::read(root)?)
    }

    /// A project without `ccforge.toml` has the default settings.
    pub fn from_sources(sources: Sources) -> Result<Self> {
        let mut errors = Errors::default();
        let config = errors.keep(Config::parse(sources.get(config::FILE).unwrap_or_default()));
        let files = sources.under(OVERRIDES_DIR).filter(|(path, _)| path.ends_with(".toml"));
        let overrides = errors.keep(Overrides::parse(files));
        let lock = sources.get(lock::FILE).and_then(|bytes| errors.keep(Lock::parse(bytes)));
        let project = Self {
            config: config.unwrap_or_default(),
            overrides: overrides.unwrap_or_default(),
            lock: lock.unwrap_or_default(),
            sources,
        };
        // Inference will not be reached, and its errors should not wait for another run.
        if !errors.0.is_empty() {
            errors.keep(project.infer());
        }
        errors.or(project)
    }

    /// Infers the provider from every schema that the config includes.
    pub fn infer(&self) -> Result<Provider> {
        infer::provider(self.inputs())
    }

    fn inputs(&self) -> Inputs<'_> {
        let Self { sources, config, overrides, lock } = self;
        Inputs { sources, config, overrides, lock }
    }

    /// Renders everything under `generated/`.
    pub fn render(&self, provider: &Provider) -> Result<Output> {
        let mut output = rust::render(provider, &self.config.runtime)?;
        output.append(editor::schemas());
        output.append(self.render_docs(provider)?);
        Ok(output)
    }

    pub(crate) fn render_docs(&self, provider: &Provider) -> Result<Output> {
        docs::render(provider, &self.sources)
    }

    /// The text of `schemas/ccforge.lock` once `provider` is released.
    pub fn render_lock(&self, provider: &Provider) -> Result<String> {
        Ok(self.lock.updated(provider, &self.overrides).to_toml()?)
    }
}
