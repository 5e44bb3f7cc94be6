//! Secrets that stay out of state: `x_wo` and `x_wo_version`, beside the write-only `x`.
//!
//! The engine knows only `x`. While it plans and refreshes, `x` holds a *seal*: a text that names
//! the version. So a new version is an edit of `x`, with all that follows from one, and a version
//! stays with its element when a list is reordered. The value itself takes the seal's place only for
//! the length of an apply.

mod declared;
mod paired;
mod places;
mod validate;

use ccforge_constraints::codes;
use serde_json::Value as Json;

use self::declared::Declared;
use self::places::{at, at_mut, set};
use super::take;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::{Resource, Shape, Type};
use crate::value::{Number, Value};

/// The secrets of one type.
pub struct Secrets {
    declared: Vec<Declared>,
    shape: &'static Shape,
}

/// The versions that stand beside a plain `x`, as in a module that takes either form. They mean
/// nothing, and are only handed back to Terraform.
#[derive(Clone, Default)]
pub struct SpareVersions(Vec<(Path, &'static str, Value)>);

impl Secrets {
    pub fn new(resource: &Resource) -> Self {
        Self { declared: Declared::all(resource), shape: resource.shape }
    }

    /// From Terraform's value to the engine's.
    pub fn seal(&self, value: &mut Value) -> SpareVersions {
        let mut spare = Vec::new();
        self.edit(value, |secret, path, holder| {
            let sealed = secret.seal_for(holder);
            take(holder, secret.value_name);
            let version = take(holder, secret.version_name);
            if holder.get(secret.name).is_null() {
                if !sealed.is_null() {
                    holder.set(secret.name, sealed);
                }
            } else if !version.is_null() && version.is_known() {
                spare.push((path.clone(), secret.version_name, version));
            }
        });
        SpareVersions(spare)
    }

    /// From the engine's value to Terraform's.
    pub fn unseal(&self, value: &mut Value, spare: SpareVersions) {
        for (holder, name, version) in spare.0 {
            set(value, &holder, name, version);
        }
        self.edit(value, |secret, _, holder| {
            if let Some(version) = secret.version_in(holder) {
                take(holder, secret.name);
                holder.set(secret.version_name, Value::Number(version));
            }
        });
    }

    /// Gives the state the configuration's seal wherever there is nothing to send: `x` is the very
    /// value now given as `x_wo`, or `x_wo` is null. That is then no change, and above all no
    /// replacement. Warns where a new version comes without a value.
    pub fn adopt(&self, prior: &mut Value, config: &Value) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        self.edit(prior, |secret, path, holder| {
            let written = at(config, path);
            let (stored, sealed) = (holder.get(secret.name), secret.seal_for(written));
            if sealed.is_null() || !sealed.is_known() || !written.get(secret.name).is_null() {
                return;
            }
            let value = written.get(secret.value_name);
            let is_version_alone = value.is_null() && secret.version_in(holder).is_some();
            if is_version_alone && *stored != sealed {
                warnings.push(secret.version_without_value(path));
            }
            if is_version_alone || stored == value {
                holder.set(secret.name, sealed);
            }
        });
        warnings
    }

    /// The versions of the secrets among these attributes. Terraform ignores a reason to replace
    /// whose value has not changed, and a sealed `x` is null before and after.
    pub fn versions_of(&self, paths: &[Path]) -> Vec<Path> {
        let mut versions = Vec::new();
        for secret in &self.declared {
            let holder = Path::of(secret.parents.iter().copied());
            if paths.contains(&holder.attribute(secret.name)) {
                versions.push(holder.attribute(secret.version_name));
            }
        }
        versions
    }

    /// Puts back the versions in stored state, which the engine's upgrade does not know.
    pub fn restore_versions(&self, upgraded: &mut Value, stored: &Json) {
        self.edit(upgraded, |secret, path, holder| {
            let stored = path.0.iter().fold(stored, |json, step| match step {
                Step::Attribute(name) | Step::Key(name) => &json[name],
                Step::Index(index) => &json[index],
                Step::Element => &Json::Null,
            });
            let version = stored[secret.version_name].as_number();
            if let Some(version) = version.and_then(|it| Number::parse(&it.to_string())) {
                holder.set(secret.version_name, Value::Number(version));
            }
        });
    }

    /// Each secret, with the path of each object in the value that may hold it.
    fn holders(&self, value: &Value) -> Vec<(&Declared, Path)> {
        let holders = self.declared.iter().flat_map(|secret| {
            let paths = places::objects(Type::Object(self.shape), &secret.parents, value);
            paths.into_iter().map(move |path| (secret, path))
        });
        holders.collect()
    }

    fn edit(&self, value: &mut Value, mut edit: impl FnMut(&Declared, &Path, &mut Value)) {
        for (secret, path) in self.holders(value) {
            if let Some(holder) = at_mut(value, &path) {
                edit(secret, &path, holder);
            }
        }
    }
}

impl Declared {
    fn version_without_value(&self, holder: &Path) -> Diagnostic {
        let (path, value_name) = (holder.attribute(self.version_name), self.value_name);
        let detail = format!(
            "`{path}` changes, but `{value_name}` is null, so nothing is sent. To send a value \
             later, change the version again."
        );
        Diagnostic::warning("A version without a secret", detail)
            .at(path)
            .code(codes::configuration::SECRET_MISSING)
    }
}
