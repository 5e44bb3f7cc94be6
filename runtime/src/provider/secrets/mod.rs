//! Secrets that stay out of state: `x_wo` and `x_wo_version`, beside the write-only string `x`.
//!
//! The engine knows only `x`. While it plans and refreshes, `x` holds a *seal*: a text that names
//! the version. So a new version is an edit of `x`, with all that follows from one, and a version
//! stays with its element when a list is reordered. The value itself takes the seal's place only for
//! the length of an apply.

mod declared;
mod places;
mod send;
mod validate;

use serde_json::Value as Json;

use self::declared::Declared;
use self::places::{at, at_mut};
use super::take;
use crate::diagnostic::{Path, Step};
use crate::schema::{Resource, Shape, Type};
use crate::value::{Number, Value};

const SEAL: (&str, &str) = ("\0<version ", " of a secret>");

/// The secrets of one type.
pub struct Secrets {
    declared: Vec<Declared>,
    shape: &'static Shape,
}

impl Secrets {
    pub fn new(resource: &Resource) -> Self {
        Self { declared: Declared::all(resource), shape: resource.shape }
    }

    /// From Terraform's value to the engine's.
    pub fn seal(&self, value: &mut Value) {
        self.edit(value, |secret, _, holder| {
            let sealed = secret.seal_for(holder);
            take(holder, secret.value_name);
            take(holder, secret.version_name);
            if holder.get(secret.name).is_null() && !sealed.is_null() {
                holder.set(secret.name, sealed);
            }
        });
    }

    /// From the engine's value to Terraform's.
    pub fn unseal(&self, value: &mut Value) {
        self.edit(value, |secret, _, holder| {
            if let Some(version) = version_in(holder.get(secret.name)) {
                take(holder, secret.name);
                holder.set(secret.version_name, Value::Number(version));
            }
        });
    }

    /// Seals each `x` in state that is the very value now given as `x_wo`. Taking a secret out of
    /// state is then no change, and above all no replacement.
    pub fn adopt(&self, prior: &mut Value, config: &Value) {
        self.edit(prior, |secret, path, holder| {
            let written = at(config, path);
            let stored = holder.get(secret.name);
            if stored.as_str().is_some() && stored == written.get(secret.value_name) {
                let sealed = secret.seal_for(written);
                if sealed.is_known() {
                    holder.set(secret.name, sealed);
                }
            }
        });
    }

    /// Makes a version unknown where it is configured so, or where the engine cannot yet say what
    /// becomes of an `x` that is not configured.
    pub fn plan_unknown_versions(&self, planned: &mut Value, config: &Value) {
        self.edit(planned, |secret, path, holder| {
            let written = at(config, path);
            let is_open = !holder.get(secret.name).is_known() && written.get(secret.name).is_null();
            if is_open || !written.get(secret.version_name).is_known() {
                holder.set(secret.version_name, Value::Unknown);
            }
        });
    }

    /// The versions of the secrets among these attributes. Terraform ignores a reason to replace
    /// whose value has not changed, and a sealed `x` is null before and after.
    pub fn versions_of(&self, paths: &[Path]) -> Vec<Path> {
        let versions = self.declared.iter().filter_map(|secret| {
            let holder = Path::of(secret.parents.iter().copied());
            let is_among = paths.contains(&holder.attribute(secret.name));
            is_among.then(|| holder.attribute(secret.version_name))
        });
        versions.collect()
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

    fn edit(&self, value: &mut Value, edit: impl Fn(&Declared, &Path, &mut Value)) {
        for (secret, path) in self.holders(value) {
            if let Some(holder) = at_mut(value, &path) {
                edit(secret, &path, holder);
            }
        }
    }
}

impl Declared {
    /// What stands for the secret of an object as Terraform has it. A value that is given without a
    /// version has version 0, so that state shows that there is one.
    fn seal_for(&self, holder: &Value) -> Value {
        let seal = |version: &str| Value::String([SEAL.0, version, SEAL.1].concat());
        match holder.get(self.version_name) {
            Value::Number(version) => seal(version.as_str()),
            Value::Null if !holder.get(self.value_name).is_null() => seal("0"),
            null_or_unknown => null_or_unknown.clone(),
        }
    }
}

fn version_in(sealed: &Value) -> Option<Number> {
    Number::parse(sealed.as_str()?.strip_prefix(SEAL.0)?.strip_suffix(SEAL.1)?)
}
