//! Validation of a configuration in which `x_wo` may stand for `x`.

use super::Secrets;
use super::declared::Declared;
use super::places::{at, set};
use crate::diagnostic::{Diagnostic, Path};
use crate::provider::{Answer, mocks};
use crate::value::Value;

impl Secrets {
    /// What is wrong with the secrets, and what `check` finds with each `x_wo` in the place of `x`.
    pub fn validate(
        &self,
        config: &Value,
        client_has_write_only: bool,
        check: impl Fn(&Value) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let holders = self.holders(config);
        let (mut plain, mut errors) = (config.clone(), Vec::new());
        for (secret, path) in &holders {
            let holder = at(config, path);
            errors.extend(secret.fault(path, holder, client_has_write_only));
            if holder.get(secret.name).is_null() {
                set(&mut plain, path, secret.name, holder.get(secret.value_name).clone());
            }
        }
        errors.extend(check(&plain).into_iter().map(|found| {
            let about = |(secret, path): &&(&Declared, Path)| {
                found.path.0.starts_with(&path.attribute(secret.name).0)
                    && at(config, path).get(secret.name).is_null()
            };
            match holders.iter().find(about) {
                Some((secret, path)) => secret.redirect(found, path, at(config, path)),
                None => found,
            }
        }));
        errors
    }

    /// Validation lets an unknown value pass, as it may turn out null. A plan has to choose.
    pub fn refuse_conflicts(&self, config: &Value) -> Answer<()> {
        let has_both = |(secret, path): &(&Declared, Path)| {
            [secret.name, secret.value_name].iter().all(|it| !at(config, path).get(it).is_null())
        };
        let both = self.holders(config).into_iter().find(has_both);
        both.map_or(Ok(()), |(secret, path)| Err(secret.conflict(&path)))
    }
}

impl Declared {
    fn fault(
        &self,
        path: &Path,
        holder: &Value,
        client_has_write_only: bool,
    ) -> Option<Diagnostic> {
        let Self { name, value_name, .. } = *self;
        let is_set = |name| !matches!(holder.get(name), Value::Null | Value::Unknown);
        if is_set(value_name) && !client_has_write_only {
            let detail = format!(
                "`{value_name}` needs Terraform or OpenTofu 1.11 or later. This one would store it \
                 in the plan. Upgrade, or set `{name}`."
            );
            let error = Diagnostic::error("Write-only attributes are not supported", detail);
            Some(error.at(path.attribute(value_name)))
        } else if is_set(value_name) && !self.parents.is_empty() && mocks::hides(value_name) {
            let detail = format!(
                "In a module with `mock_provider`, a nested `{value_name}` is write-only only if a \
                 .tf file names it. Add its name to one, in a comment if need be."
            );
            let error = Diagnostic::error("The secret would enter the plan", detail);
            Some(error.at(path.attribute(value_name)))
        } else if is_set(value_name) && is_set(name) {
            Some(self.conflict(path))
        } else {
            None
        }
    }

    fn conflict(&self, path: &Path) -> Diagnostic {
        let detail = format!("Set `{}` or `{}`, not both.", self.name, self.value_name);
        Diagnostic::error("Conflicting attributes", detail).at(path.attribute(self.value_name))
    }

    /// A finding about an `x` that is not configured is about `x_wo`, or about the lack of both.
    fn redirect(&self, found: Diagnostic, path: &Path, holder: &Value) -> Diagnostic {
        if holder.get(self.value_name).is_null() {
            let detail = format!("{} Set it, or `{}`.", found.detail, self.value_name);
            return Diagnostic { detail, ..found };
        }
        let (plain, path) = (path.attribute(self.name), path.attribute(self.value_name));
        let detail = found.detail.replacen(&plain.to_string(), &path.to_string(), 1);
        Diagnostic { detail, path, ..found }
    }
}
