//! Overrides of every kind as files state them, before they are grouped by type.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::additions::{Additions, KeptOverride, MovedOverride};
use super::{Entry, Origin, Overrides, PropertyOverride, ResourceOverride, consistency};
use crate::load::behaviour::{BehaviourOverride, StatedBasis};
use crate::support::text;
use crate::{Error, Errors, Result};

/// Corrections and additions to CloudFormation resource schemas.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "OverridesFile")]
pub struct File {
    /// The version of this file's format: 1.
    format: Option<u32>,
    /// Other files win where they disagree with this one. The files that ccforge ships set it.
    baseline: bool,
    /// How the behaviours in this file are known, unless they say otherwise.
    basis: Option<StatedBasis>,
    /// Who observed or documents them, unless they say otherwise.
    source: Option<String>,
    #[schemars(with = "Vec<ResourceOverride>")]
    resource: Vec<Spanned<ResourceOverride>>,
    #[schemars(with = "Vec<PropertyOverride>")]
    property: Vec<Spanned<PropertyOverride>>,
    #[schemars(with = "Vec<BehaviourOverride>")]
    behaviour: Vec<Spanned<BehaviourOverride>>,
    #[schemars(with = "Vec<MovedOverride>")]
    moved: Vec<Spanned<MovedOverride>>,
    #[schemars(with = "Vec<KeptOverride>")]
    kept: Vec<Spanned<KeptOverride>>,
}

#[derive(Clone, Debug, Default)]
pub struct Statements {
    pub resources: Vec<Entry<ResourceOverride>>,
    pub properties: Vec<Entry<PropertyOverride>>,
    pub behaviours: Vec<Entry<BehaviourOverride>>,
    pub moves: Vec<Entry<MovedOverride>>,
    pub kept: Vec<Entry<KeptOverride>>,
}

/// What all entries of one file have in common.
struct Heading<'a> {
    file: &'a str,
    baseline: bool,
    line_ends: Vec<usize>,
}

impl Heading<'_> {
    fn entries<T>(&self, all: Vec<Spanned<T>>) -> Vec<Entry<T>> {
        let entry = |spanned: Spanned<T>| {
            let line = self.line_ends.partition_point(|&end| end < spanned.span().start) + 1;
            let origin = Origin { file: self.file.into(), line };
            Entry { origin, baseline: self.baseline, value: spanned.into_inner() }
        };
        all.into_iter().map(entry).collect()
    }
}

impl Statements {
    pub fn parse(file: &str, bytes: &[u8]) -> std::result::Result<Self, Error> {
        let text = text::decode(file, bytes)?;
        let mut parsed: File = text::parse_toml(file, &text)?;
        for behaviour in parsed.behaviour.iter_mut().map(Spanned::get_mut) {
            // The file's source is no credit for an entry that is known in another way.
            if behaviour.basis.is_none_or(|basis| Some(basis) == parsed.basis) {
                behaviour.basis = parsed.basis;
                behaviour.source = behaviour.source.take().or_else(|| parsed.source.clone());
            }
        }
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let heading = Heading { file, baseline: parsed.baseline, line_ends };
        Ok(Self {
            resources: heading.entries(parsed.resource),
            properties: heading.entries(parsed.property),
            behaviours: heading.entries(parsed.behaviour),
            moves: heading.entries(parsed.moved),
            kept: heading.entries(parsed.kept),
        })
    }

    pub fn append(&mut self, other: Self) {
        self.resources.extend(other.resources);
        self.properties.extend(other.properties);
        self.behaviours.extend(other.behaviours);
        self.moves.extend(other.moves);
        self.kept.extend(other.kept);
    }

    /// The type and the pointer of each entry.
    pub fn subjects(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let resources = self.resources.iter().map(|it| &it.value.type_name);
        let whole = resources.chain(self.moves.iter().map(|it| &it.value.type_name));
        let properties = self.properties.iter().map(|it| (&it.value.type_name, &it.value.pointer));
        let behaviours = self.behaviours.iter().map(|it| (&it.value.type_name, &it.value.pointer));
        let kept = self.kept.iter().map(|it| (&it.value.type_name, &it.value.pointer));
        let parts = properties.chain(behaviours).chain(kept);
        whole.map(|name| (&**name, None)).chain(parts.map(|(name, at)| (&**name, Some(&**at))))
    }

    /// Keeps the entries for whose type and pointer `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, Option<&str>) -> bool) {
        self.resources.retain(|it| keep(&it.value.type_name, None));
        self.properties.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
        self.behaviours.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
        self.moves.retain(|it| keep(&it.value.type_name, None));
        self.kept.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
    }

    /// Groups them by type, weakest first, and refuses those that are malformed or at odds.
    pub fn group(self) -> Result<(Overrides, Additions)> {
        fn weakest_first<T>(mut entries: Vec<Entry<T>>) -> Vec<Entry<T>> {
            entries.sort_by_key(|entry| (entry.origin.layer(), !entry.baseline));
            entries
        }
        let (mut overrides, mut additions) = (Overrides::default(), Additions::default());
        for entry in weakest_first(self.resources) {
            overrides.0.entry(entry.value.type_name.clone()).or_default().resource.push(entry);
        }
        for entry in weakest_first(self.properties) {
            overrides.0.entry(entry.value.type_name.clone()).or_default().properties.push(entry);
        }
        for entry in weakest_first(self.behaviours) {
            additions.0.entry(entry.value.type_name.clone()).or_default().behaviours.push(entry);
        }
        for entry in weakest_first(self.moves) {
            additions.0.entry(entry.value.type_name.clone()).or_default().moves.push(entry);
        }
        for entry in weakest_first(self.kept) {
            additions.0.entry(entry.value.type_name.clone()).or_default().kept.push(entry);
        }
        let mut errors = Errors::default();
        for of_type in overrides.0.values() {
            consistency::check(&of_type.resource, &mut errors);
            consistency::check(&of_type.properties, &mut errors);
        }
        for of_type in additions.0.values() {
            consistency::check(&of_type.behaviours, &mut errors);
            consistency::check(&of_type.moves, &mut errors);
            consistency::check(&of_type.kept, &mut errors);
        }
        errors.or((overrides, additions))
    }
}
