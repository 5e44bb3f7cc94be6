//! Infers two versions of a project, for a report on what differs.

use std::path::Path;

use anyhow::Context;

use crate::commands::git;
use crate::model::Provider;
use crate::outputs::changes::{Report, Side};
use crate::{OVERRIDES_DIR, Project, Result, Sources, TYPES_DIR};

pub struct Inferred {
    pub project: Project,
    pub provider: Provider,
}

impl Inferred {
    pub fn new(project: Project) -> Result<Self> {
        Ok(Self { provider: project.infer()?, project })
    }

    /// A project that has no schemas, with only these.
    pub fn alone<'a>(
        bare: &Project,
        schemas: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self> {
        let mut project = bare.clone();
        let files = schemas.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        project.sources.0.extend(files);
        Self::new(project)
    }

    /// For a project that will be generated: it refuses and warns as `generate` does.
    pub fn for_generation(sources: Sources) -> Result<Self> {
        let this = Self::new(Project::from_sources(sources)?)?;
        for warning in this.project.review(&this.provider)? {
            eprintln!("warning: {warning}");
        }
        Ok(this)
    }

    pub fn side(&self) -> Side<'_> {
        let Self { project, provider } = self;
        Side { provider, sources: &project.sources }
    }

    pub fn changes_since(&self, old: &Self) -> Report {
        Report::new(String::new(), old.side(), self.side(), &self.project.config.policy)
    }

    /// The project's files with the schemas of only these types.
    pub fn sources_of(&self, type_names: &[&str]) -> Sources {
        let resources = self.provider.resources.iter();
        let wanted = resources.filter(|resource| type_names.contains(&resource.type_name.as_str()));
        let schemas = wanted.filter_map(|it| self.project.sources.0.get_key_value(&it.file));
        let mut sources = without_schemas(&self.project.sources);
        sources.0.extend(schemas.map(|(path, bytes)| (path.clone(), bytes.clone())));
        sources
    }
}

pub fn without_schemas(sources: &Sources) -> Sources {
    let others = sources.0.iter().filter(|(path, _)| !Path::new(path).starts_with(TYPES_DIR));
    Sources(others.map(|(path, bytes)| (path.clone(), bytes.clone())).collect())
}

/// A project as a commit has it, and as the ccforge of that time saw it.
pub struct Base {
    pub commit: String,
    pub inferred: Inferred,
}

impl Base {
    pub fn at(root: &Path, revision: &str, new: &Provider) -> anyhow::Result<Self> {
        let (commit, sources) = git::read(root, revision)?;
        Self::of(commit, sources, new).with_context(|| format!("in revision {revision}"))
    }

    /// The commit is empty for files that are in none.
    pub fn of(commit: String, sources: Sources, new: &Provider) -> Result<Self> {
        if sources.under(TYPES_DIR).next().is_none() {
            return Ok(Self { commit, ..Self::empty(new)? });
        }
        let mut project = Project::as_locked(sources)?;
        // With one prefix on both sides, a new name is one change and hides no other.
        let old = project.config.provider.clone();
        project.config.provider.name = new.name.clone();
        let mut inferred = Inferred::new(project)?;
        (inferred.provider.source, inferred.provider.name) = (old.source(), old.name);
        Ok(Self { commit, inferred })
    }

    /// The same provider before it had a type.
    pub fn empty(new: &Provider) -> Result<Self> {
        let mut inferred = Inferred::new(Project::from_sources(Sources::default())?)?;
        let Provider { name, source, version, .. } = &mut inferred.provider;
        (*name, *source, *version) = (new.name.clone(), new.source.clone(), new.version.clone());
        Ok(Self { commit: String::new(), inferred })
    }

    pub fn report(&self, new: &Inferred) -> Report {
        let policy = &new.project.config.policy;
        Report::new(self.commit.clone(), self.inferred.side(), new.side(), policy)
    }

    /// A report on `new`, with what would avert each break.
    pub fn advise(&self, mut report: Report, new: &Inferred) -> Report {
        report.upgraded = self.has_other_built_ins().unwrap_or(false);
        report.add_remedies([self.inferred.side(), new.side()], |type_names, overrides| {
            let file = format!("{OVERRIDES_DIR}/.trial.toml");
            let sources = new.sources_of(type_names).with(&file, overrides);
            let tried = Project::from_sources(sources).and_then(Inferred::new).ok()?;
            Some(tried.changes_since(&self.inferred))
        });
        report
    }

    /// The lock records the built-in overrides, so today's would give another.
    fn has_other_built_ins(&self) -> Result<bool> {
        let Inferred { project, provider, .. } = &self.inferred;
        let today = Project::from_sources(without_schemas(&project.sources))?;
        Ok(today.render_lock(provider)? != project.render_lock(provider)?)
    }
}
