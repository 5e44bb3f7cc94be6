//! The secrets of a plan, each with its places in the configuration and in the prior state.
//!
//! The engine alone decides what an update sends. It is shown a secret whose version stays as a
//! value that has not changed, so it sends `x_wo` just when it would send `x`.

use ccforge_constraints::codes;

use super::Secrets;
use super::declared::Declared;
use super::places::{at, set};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine::{Engine, Stored};
use crate::provider::{Answer, walk};
use crate::value::Value;

pub struct Paired<'a>(Vec<Holder<'a>>);

/// An object of the plan that may hold a secret.
struct Holder<'a> {
    secret: Declared,
    /// The same object in the configuration.
    written: &'a Value,
    /// Null where the secret is plain or absent.
    seal: Value,
    /// The same object in the prior state, if it has the same seal there.
    unchanged_at: Option<Path>,
}

impl Secrets {
    /// The configuration is as Terraform has it, and the other two are sealed.
    pub fn pair<'a>(
        &self,
        engine: Engine,
        config: &'a Value,
        prior: Option<&Value>,
        planned: &Stored,
    ) -> Answer<Paired<'a>> {
        let secrets = Declared::all(self.0, &planned.value);
        let paths: Vec<_> = secrets.iter().map(|secret| secret.holder.clone()).collect();
        let is_in_list = |path: &Path| path.0.iter().any(|step| matches!(step, Step::Index(_)));
        let counterparts = if paths.iter().any(is_in_list) {
            let mut sealed = config.clone();
            self.seal(&mut sealed);
            engine.counterparts(&sealed, prior, planned, &paths)?
        } else {
            paths.into_iter().map(|path| (path.clone(), Some(path))).collect()
        };
        let mut paired = Vec::new();
        for (secret, (in_config, in_prior)) in secrets.into_iter().zip(counterparts) {
            let (object, written) = (at(&planned.value, &secret.holder), at(config, &in_config));
            let (mut seal, mut unchanged_at) = (Value::Null, None);
            if secret.version_in(object).is_some() {
                seal = object.get(secret.name).clone();
                if let Some((prior, earlier)) = prior.zip(in_prior)
                    && *at(prior, &earlier).get(secret.name) == seal
                {
                    unchanged_at = Some(earlier);
                }
            }
            paired.push(Holder { secret, written, seal, unchanged_at });
        }
        Ok(Paired(paired))
    }
}

impl Paired<'_> {
    /// Puts the configuration's values in the places of the seals.
    pub fn reveal(&self, mut prior: Option<&mut Value>, planned: &mut Value) {
        for holder in self.sealed() {
            holder.put(prior.as_deref_mut(), planned, holder.value().clone());
        }
    }

    /// Puts the seals back. A state has each object where its plan has it.
    pub fn conceal(&self, state: &mut Value) {
        for Holder { secret, seal, .. } in self.sealed() {
            if secret.version_in(at(state, &secret.holder)).is_none() {
                set(state, &secret.holder, secret.name, seal.clone());
            }
        }
    }

    /// Every text that is revealed.
    pub fn texts(&self) -> Vec<String> {
        self.sealed().flat_map(|holder| walk::scalars(holder.value())).collect()
    }

    /// Plans the versions that no seal gives: those beside a plain `x`, and the unknown ones, also
    /// where the engine cannot yet say what becomes of an `x` that is not configured.
    pub fn plan_versions(&self, planned: &mut Value) {
        for Holder { secret, written, .. } in &self.0 {
            let (path, version) = (&secret.holder, written.get(secret.version_name));
            if !written.get(secret.name).is_null() {
                set(planned, path, secret.version_name, version.clone());
            } else if !version.is_known() || !at(planned, path).get(secret.name).is_known() {
                set(planned, path, secret.version_name, Value::Unknown);
            }
        }
    }

    /// Adds a warning for each secret that an update carries although its version stays. A value
    /// from an ephemeral resource is another one in every run.
    pub fn warn_of_resending(
        &self,
        engine: Engine,
        prior: &Value,
        planned: &Stored,
        warnings: &mut Vec<Diagnostic>,
    ) -> Answer<()> {
        let unchanged: Vec<_> = self.0.iter().filter(|it| it.unchanged_at.is_some()).collect();
        if unchanged.is_empty() {
            return Ok(());
        }
        let marker = |index: usize| format!("(unchanged secret {index})");
        let (mut prior, mut planned) = (prior.clone(), planned.clone());
        for (index, holder) in unchanged.iter().enumerate() {
            holder.put(Some(&mut prior), &mut planned.value, holder.secret.holding(marker(index)));
        }
        let Some(patch) = engine.foreseen_patch(&prior, &planned)? else { return Ok(()) };
        let patch = patch.to_string();
        for (index, holder) in unchanged.iter().enumerate() {
            if patch.contains(&marker(index)) {
                // The engine's own warning would name `x`, which the configuration does not have.
                warnings.retain(|it| !it.has_code(codes::plans::SENT_AGAIN) || !holder.is_at(it));
                warnings.push(holder.resent());
            }
        }
        Ok(())
    }

    fn sealed(&self) -> impl Iterator<Item = &Holder<'_>> {
        self.0.iter().filter(|holder| !holder.seal.is_null())
    }
}

impl Holder<'_> {
    fn value(&self) -> &Value {
        self.written.get(self.secret.value_name)
    }

    fn put(&self, prior: Option<&mut Value>, planned: &mut Value, value: Value) {
        if let Some((prior, path)) = prior.zip(self.unchanged_at.as_ref()) {
            set(prior, path, self.secret.name, value.clone());
        }
        set(planned, &self.secret.holder, self.secret.name, value);
    }

    /// Whether the diagnostic is about this secret, in any element of the collections above it.
    fn is_at(&self, diagnostic: &Diagnostic) -> bool {
        let is_name = |step: &&Step| matches!(step, Step::Attribute(_));
        let own = self.secret.holder.attribute(self.secret.name);
        diagnostic.path.0.iter().filter(is_name).eq(own.0.iter().filter(is_name))
    }

    fn resent(&self) -> Diagnostic {
        let path = self.secret.holder.attribute(self.secret.value_name);
        if self.value().is_null() {
            let detail = format!(
                "This update would carry `{path}`, which is null. If the resource has that secret, \
                 the service may drop it."
            );
            return Diagnostic::warning("A version without a secret", detail)
                .at(path)
                .code(codes::configuration::SECRET_MISSING);
        }
        let detail = format!(
            "The service may drop or refuse what an update lacks, so this one carries `{path}` \
             although its version stays. The resource gets the value that it has during the apply."
        );
        Diagnostic::warning("A secret is sent again", detail)
            .at(path)
            .code(codes::configuration::SECRET_RESENT)
    }
}
