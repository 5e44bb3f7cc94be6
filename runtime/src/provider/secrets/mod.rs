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
use crate::schema::{Resource, Type};
use crate::value::{Number, Value};

/// The secrets of one type.
#[derive(Clone, Copy)]
pub struct Secrets(pub &'static Resource);

/// The versions that stand beside a plain `x`, as in a module that takes either form. They mean
/// nothing, and are only handed back to Terraform.
#[derive(Clone, Default)]
pub struct SpareVersions(Vec<(Path, &'static str, Value)>);

impl Secrets {
    /// From Terraform's value to the engine's.
    pub fn seal(&self, value: &mut Value) -> SpareVersions {
        let mut spare = Vec::new();
        self.edit(value, |secret, holder| {
            let sealed = secret.seal_for(holder);
            take(holder, secret.value_name);
            let version = take(holder, secret.version_name);
            if holder.get(secret.name).is_null() {
                if !sealed.is_null() {
                    holder.set(secret.name, sealed);
                }
            } else if !version.is_null() && version.is_known() {
                spare.push((secret.holder.clone(), secret.version_name, version));
            }
        });
        SpareVersions(spare)
    }

    /// From the engine's value to Terraform's.
    pub fn unseal(&self, value: &mut Value, spare: SpareVersions) {
        for (holder, name, version) in spare.0 {
            set(value, &holder, name, version);
        }
        self.edit(value, |secret, holder| {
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
        self.edit(prior, |secret, holder| {
            let written = at(config, &secret.holder);
            let (stored, sealed) = (holder.get(secret.name), secret.seal_for(written));
            if sealed.is_null() || !sealed.is_known() || !written.get(secret.name).is_null() {
                return;
            }
            let value = written.get(secret.value_name);
            let is_version_alone = value.is_null() && secret.version_in(holder).is_some();
            if is_version_alone && *stored != sealed {
                warnings.push(secret.version_without_value());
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
        let version = |path: &Path| {
            let (Step::Attribute(name), above) = path.0.split_last()? else { return None };
            let (mut shape, mut place) = (self.0.shape, self.0.facts);
            for step in above {
                let Step::Attribute(name) = step else { return None };
                let attribute = shape.attribute(name)?;
                let Type::Object(inner) = attribute.ty else { return None };
                (shape, place) = (inner, place.at(attribute.property));
            }
            let secret = place.at(shape.attribute(name)?.property).facts.secret?;
            Some(Path(above.to_vec()).attribute(secret.version_name))
        };
        paths.iter().filter_map(version).collect()
    }

    /// Puts back the versions in stored state, which the engine's upgrade does not know.
    pub fn restore_versions(&self, upgraded: &mut Value, stored: &Json) {
        self.edit(upgraded, |secret, holder| {
            let stored = secret.holder.0.iter().fold(stored, |json, step| match step {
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

    fn edit(&self, value: &mut Value, mut edit: impl FnMut(&Declared, &mut Value)) {
        for secret in Declared::all(self.0, value) {
            if let Some(holder) = at_mut(value, &secret.holder) {
                edit(&secret, holder);
            }
        }
    }
}

impl Declared {
    fn version_without_value(&self) -> Diagnostic {
        let (path, value_name) = (self.holder.attribute(self.version_name), self.value_name);
        let detail = format!(
            "`{path}` changes, but `{value_name}` is null, so nothing is sent. To send a value \
             later, change the version again."
        );
        Diagnostic::warning("A version without a secret", detail)
            .at(path)
            .code(codes::configuration::SECRET_MISSING)
    }
}
