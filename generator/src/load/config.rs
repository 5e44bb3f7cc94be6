//! `schemas/ccforge.toml`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use super::policy::Policy;
use crate::support::text;
use crate::{Error, Errors, Result};

pub const FILE: &str = "schemas/ccforge.toml";

/// The settings of a ccforge project. Every key is optional.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The version of this file's format: 1.
    pub format: Option<u32>,
    pub provider: ProviderConfig,
    pub types: TypesConfig,
    pub runtime: RuntimeSource,
    pub overrides: OverridesConfig,
    pub docs: DocsFolder,
    pub policy: Policy,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProviderConfig {
    /// The prefix of every resource name: lower-case letters and digits.
    pub name: String,
    /// The address in `required_providers`, as `[HOST/]NAMESPACE/NAME`. By default `ccforge/NAME`.
    pub source: Option<String>,
    /// The provider's version, as `MAJOR.MINOR.PATCH`.
    pub version: String,
    /// Leaves out an organisation that is the provider's name: `Acme::Shop::Queue` is
    /// `acme_shop_queue`, not `acme_acme_shop_queue`.
    pub short_names: bool,
}

impl Default for ProviderConfig {
    fn default() -> Self {
        Self { name: "awscc".into(), source: None, version: "0.1.0".into(), short_names: false }
    }
}

impl ProviderConfig {
    pub fn source(&self) -> String {
        self.source.clone().unwrap_or_else(|| format!("ccforge/{}", self.name))
    }
}

/// Which schemas become resources. Globs match CloudFormation type names, in any case.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TypesConfig {
    /// Globs such as `AWS::S3::*`.
    pub include: Vec<String>,
    /// Globs of types to leave out even where `include` matches.
    pub exclude: Vec<String>,
}

impl Default for TypesConfig {
    fn default() -> Self {
        Self { include: vec!["*".into()], exclude: Vec::new() }
    }
}

impl TypesConfig {
    /// A test of whether a type name is included and not excluded.
    pub fn filter(&self) -> Result<impl Fn(&str) -> bool + Sync + use<>> {
        let mut errors = Errors::default();
        let include = errors.keep(glob_set("types.include", &self.include)).unwrap_or_default();
        let exclude = errors.keep(glob_set("types.exclude", &self.exclude)).unwrap_or_default();
        errors.or(move |name: &str| include.is_match(name) && !exclude.is_match(name))
    }
}

pub(super) fn glob_set(key: &str, globs: &[String]) -> std::result::Result<GlobSet, Error> {
    let invalid = |error| Error::new(FILE, error, "write a glob such as \"AWS::S3::*\"").at(key);
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        set.add(GlobBuilder::new(glob).case_insensitive(true).build().map_err(invalid)?);
    }
    set.build().map_err(invalid)
}

/// Where the generated crate gets `ccforge-runtime` from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum RuntimeSource {
    /// The copy inside the ccforge binary, written to `generated/runtime/`.
    #[default]
    Bundled,
    /// A folder, absolute or relative to the project (the folder that holds `schemas/`).
    Path(String),
    /// A git repository, with `#REVISION` after its URL to pin a commit, tag or branch.
    Git(String),
    /// A version requirement for the published crate.
    Version(String),
}

/// Where the provider's docs are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DocsFolder {
    /// To `generated/docs/`.
    #[default]
    Generated,
    /// To `docs/` at the project's root, where the Terraform Registry reads them.
    Root,
}

/// What the project takes of the overrides that are built into ccforge.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OverridesConfig {
    /// `false` turns them all off.
    pub built_in: bool,
    /// Those to turn off.
    pub off: Vec<Off>,
}

impl Default for OverridesConfig {
    fn default() -> Self {
        Self { built_in: true, off: Vec::new() }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Off {
    /// The CloudFormation type, such as `AWS::EC2::VPC`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The property, such as `/properties/EnableDnsSupport`. Without it, all of the type's.
    pub pointer: Option<String>,
}

impl Off {
    pub fn covers(&self, type_name: &str, pointer: Option<&str>) -> bool {
        self.type_name == type_name && self.pointer.as_deref().is_none_or(|it| Some(it) == pointer)
    }
}

impl Config {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let config: Self = text::parse_toml(FILE, &text::decode(FILE, bytes)?)?;
        let mut errors = Errors::default();
        errors.keep(config.types.filter());
        let ProviderConfig { name, version, .. } = &config.provider;
        let source = config.provider.source();
        let mut invalid = |key: &str, value: &str, remedy: &str| {
            let message = format!("{value:?} is not a valid {key}");
            errors.push(Error::new(FILE, message, remedy).at(format!("provider.{key}")));
        };
        if !is_provider_name(name) {
            invalid("name", name, "use lower-case letters and digits, starting with a letter");
        } else if !is_source(&source, name) {
            invalid("source", &source, &format!("write it as [HOST/]NAMESPACE/{name}"));
        }
        if !is_version(version) {
            invalid("version", version, "write it as MAJOR.MINOR.PATCH, such as \"1.0.0\"");
        }
        errors.or(config)
    }
}

/// Terraform takes a resource's provider from its name up to the first underscore.
pub fn is_provider_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
}

/// Terraform's rules for a source address, whose last part is the provider's name.
pub fn is_source(source: &str, name: &str) -> bool {
    let is_label = |label: &str| {
        label
            .split('-')
            .all(|run| !run.is_empty() && run.chars().all(|c| c.is_ascii_alphanumeric()))
    };
    let is_host = |host: &str| {
        let (domain, port) = host.split_once(':').unwrap_or((host, "443"));
        domain.split('.').all(is_label) && port.parse::<u16>().is_ok()
    };
    match source.split('/').collect::<Vec<_>>()[..] {
        [namespace, last] => is_label(namespace) && last == name,
        [host, namespace, last] => is_host(host) && is_label(namespace) && last == name,
        _ => false,
    }
}

/// Cargo and Terraform must both take it, and a provider's file names have no room for `+build`.
pub fn is_version(version: &str) -> bool {
    semver::Version::parse(version).is_ok_and(|version| version.build.is_empty())
}
