//! The provider's default and ignored tags.
//!
//! They are taken out of every read before the rest of the engine sees it, and put into every model
//! before it is sent, so the tags attribute holds only the resource's own.

mod model;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::model::{TagSet, Tagging};
use super::document::Document;
use super::node::{Data, Node};
use super::site::is_system_tag_key;
use super::update::target::Target;
use super::{Engine, Opened, convert};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::value::Value;

/// The provider block's `default_tags` and `ignore_tags`.
#[derive(Clone, Debug, Default)]
pub struct TagPolicy {
    pub defaults: BTreeMap<String, String>,
    /// The default tags depend on something that is not known yet.
    pub defaults_unknown: bool,
    pub ignored_keys: Vec<String>,
    pub ignored_prefixes: Vec<String>,
}

impl TagPolicy {
    /// Someone else manages this tag, unless the resource or the defaults set it.
    pub(super) fn ignores(&self, key: &str) -> bool {
        is_system_tag_key(key)
            || self.ignored_keys.iter().any(|ignored| ignored == key)
            || self.ignored_prefixes.iter().any(|prefix| key.starts_with(prefix))
    }
}

/// The default tags that are in effect on one resource.
pub type Provided = BTreeMap<String, ProvidedTag>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProvidedTag {
    pub value: String,
    /// The service took the tag and does not report it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub omitted: bool,
}

impl Engine<'_> {
    pub(super) fn tagging(&self) -> Option<Tagging> {
        let (tags, all_name) = (self.resource.tags.as_ref()?, self.resource.own.all_tags?);
        Some(Tagging { root: self.root(), tags, all_name })
    }

    /// The tags in the resource's own attribute.
    fn own_tags(&self, node: &Node) -> TagSet {
        self.tagging().map(|tagging| tagging.read(&self.document(node))).unwrap_or_default()
    }

    /// Those of them that the user wrote. Only they are managed although the provider ignores their key.
    fn configured_tags(&self, node: &Node) -> TagSet {
        let mut configured = node.clone();
        configured.visit(&|part| {
            if matches!(part.data, Data::Scalar(_)) && !part.note.owner.is_configured() {
                part.data = Data::Null;
            }
        });
        self.own_tags(&configured)
    }

    fn read_without(&self, live: &Document, is_hidden: impl Fn(&str) -> bool) -> Node {
        let visible = self.tagging().map(|tagging| tagging.without(live, is_hidden));
        convert::read(self.root(), visible.as_ref().unwrap_or(live))
    }

    /// The value of the all-tags attribute.
    pub(super) fn all_tags(&self, state: &Opened) -> Value {
        let provided = state.provided.iter().map(|(key, tag)| (key.clone(), tag.value.clone()));
        let all = self.own_tags(&state.node).into_iter().chain(provided);
        Value::Object(all.map(|(key, value)| (key, Value::String(value))).collect())
    }

    /// Decides which default tags the resource gets, and plans the all-tags attribute.
    pub(super) fn plan_tags(
        &self,
        tagging: Tagging,
        config: &Document,
        prior: Option<&Opened>,
        planned: &mut Opened,
        warnings: &mut Vec<Diagnostic>,
    ) -> Value {
        let are_known = tagging.are_known(config);
        let configured = tagging.read(config);
        let defaults = self.settings.tags.defaults.iter();
        let applicable =
            defaults.filter(|(key, _)| are_known.is_some() && !configured.contains_key(*key));
        planned.provided = applicable
            .map(|(key, value)| (key.clone(), ProvidedTag { value: value.clone(), omitted: false }))
            .collect();
        let mut defaults_unknown = self.settings.tags.defaults_unknown;
        if let Some(prior) = prior {
            for (key, tag) in &mut planned.provided {
                let old = prior.provided.get(key);
                tag.omitted = old.is_some_and(|old| old.omitted && old.value == tag.value);
            }
            if !tagging.tags.updatable {
                if planned.provided != prior.provided && !defaults_unknown {
                    warnings.push(tags_stay(tagging));
                }
                planned.provided = prior.provided.clone();
                defaults_unknown = false;
            }
        }
        let all = self.all_tags(planned);
        let are_left_to_service = planned.provided.is_empty()
            && tagging.are_known(&self.document(&planned.node)) == Some(false);
        let is_open = are_known == Some(false) || (are_left_to_service && configured.is_empty());
        match prior {
            _ if defaults_unknown || is_open => Value::Unknown,
            // State from another provider has no such attribute, and gaining it is no change.
            Some(prior) if self.all_tags(prior) == all => prior.all_tags.clone(),
            _ => all,
        }
    }

    /// Works out an update's target from the read without its default and ignored tags, and then
    /// puts those in.
    pub(super) fn update_tags(
        &self,
        planned: &Opened,
        prior: &Opened,
        live: &Document,
        target_from: impl FnOnce(&Document) -> Target,
    ) -> Target {
        let Some(tagging) = self.tagging() else { return target_from(live) };
        let own = self.configured_tags(&planned.node);
        let is_default = |key: &str| planned.provided.contains_key(key);
        let is_retired = |key: &str| {
            prior.provided.contains_key(key) && !is_default(key) && !own.contains_key(key)
        };
        let is_foreign = |key: &str| {
            self.settings.tags.ignores(key) && !own.contains_key(key) && !is_retired(key)
        };

        let mut target = target_from(
            &tagging.without(live, |key| is_default(key) || is_retired(key) || is_foreign(key)),
        );
        // A default tag that the plan does not change stays as the read has it.
        let mut sent = planned.provided.clone();
        sent.retain(|key, tag| tag.omitted || prior.provided.get(key) != Some(tag));
        let is_kept = |key: &str| is_foreign(key) || is_default(key);
        tagging.restore(&mut target.model, &sent, live, is_kept);
        let reported = tagging.read(live);
        let is_stale = |(key, tag): (&String, &ProvidedTag)| {
            !tag.omitted && reported.get(key) != Some(&tag.value)
        };
        target.is_needed |=
            prior.provided.keys().any(|key| is_retired(key)) || sent.iter().any(is_stale);
        target
    }

    /// Notes which default tags reads leave out, and gives those that are missing from the read after
    /// a write although reads hold tags.
    pub(super) fn settle_tags(
        &self,
        state: &mut Opened,
        before: &Opened,
        live: &Document,
    ) -> Vec<Path> {
        let Some(tagging) = self.tagging() else { return Vec::new() };
        let reported = tagging.read(live);
        let place = tagging.tags.path.iter().fold(self.root(), |site, step| site.property(step));
        let reads_hold_tags = place.table.is_reported()
            || reported.keys().any(|key| !is_system_tag_key(key))
            || before.provided.values().any(|tag| !tag.omitted);
        let mut missing = Vec::new();
        for (key, tag) in &mut state.provided {
            let is_new = before.provided.get(key) != Some(tag);
            tag.omitted = !reported.contains_key(key) && !reads_hold_tags;
            if is_new && !tag.omitted && !reported.contains_key(key) {
                missing.push(Path::of([tagging.all_name]).join(Step::Key(key.clone())));
            }
        }
        missing
    }

    /// A read around a write, without its default and ignored tags.
    pub(super) fn without_others_tags(
        &self,
        state: &Opened,
        before: &Opened,
        read: &Document,
    ) -> Node {
        let own = self.own_tags(&state.node);
        let is_default =
            |key: &str| state.provided.contains_key(key) || before.provided.contains_key(key);
        self.read_without(read, |key| {
            !own.contains_key(key) && (is_default(key) || self.settings.tags.ignores(key))
        })
    }

    /// How the record of a failed update names a default tag.
    pub(super) fn place_of_default_tag(&self, key: &str) -> String {
        format!("{}.{key}", self.resource.own.all_tags.unwrap_or_default())
    }

    /// Brings the default tags up to date with a read, and gives the rest of the read.
    pub(super) fn refresh_tags(&self, state: &mut Opened, live: &Document) -> Node {
        let reported = self.tagging().map(|tagging| tagging.read(live)).unwrap_or_default();
        let (own, configured) = (self.own_tags(&state.node), self.configured_tags(&state.node));
        state.provided.retain(|key, tag| tag.omitted || reported.contains_key(key));
        for (key, value) in reported {
            let was_sent = state.history.attempted.contains(&self.place_of_default_tag(&key));
            let is_default = !own.contains_key(&key)
                && (was_sent || self.settings.tags.defaults.get(&key) == Some(&value));
            if is_default || state.provided.contains_key(&key) {
                state.provided.insert(key, ProvidedTag { value, omitted: false });
            }
        }
        self.read_without(live, |key| {
            state.provided.contains_key(key)
                || (self.settings.tags.ignores(key) && !configured.contains_key(key))
        })
    }
}

fn tags_stay(tagging: Tagging) -> Diagnostic {
    let detail = "The provider's default tags differ from this resource's, but the service cannot change its tags in \
                  place, so they stay. Only -replace would apply them, and it destroys the resource with all that it holds.";
    Diagnostic::warning("Default tags not applied", detail).at(Path::of([tagging.all_name]))
}
