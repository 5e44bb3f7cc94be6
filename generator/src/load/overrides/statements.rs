//! Overrides of every kind, as files state them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::{
    BehaviourOverride, Entry, KeptOverride, MovedOverride, PropertyOverride, ResourceOverride,
    RuleOverride, StatedBasis, shorthand,
};
use crate::Error;
use crate::model::origin::Origin;
use crate::support::text;

/// Corrections and additions to CloudFormation resource schemas.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "OverridesFile")]
pub struct File {
    /// The version of this file's format: 1.
    format: Option<u32>,
    /// Other files win where they disagree with this one. The files that ccforge ships set it.
    baseline: bool,
    /// How the facts in this file are known, unless they say otherwise.
    basis: Option<StatedBasis>,
    /// Who observed or documents them, unless they say otherwise.
    source: Option<String>,
    /// Why they are right, unless they say otherwise.
    reason: Option<String>,
    #[schemars(with = "Vec<ResourceOverride>")]
    resource: Vec<Spanned<ResourceOverride>>,
    #[schemars(with = "Vec<PropertyOverride>")]
    property: Vec<Spanned<PropertyOverride>>,
    #[schemars(with = "Vec<BehaviourOverride>")]
    behaviour: Vec<Spanned<BehaviourOverride>>,
    #[schemars(with = "Vec<RuleOverride>")]
    rule: Vec<Spanned<RuleOverride>>,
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
    pub rules: Vec<Entry<RuleOverride>>,
    pub moves: Vec<Entry<MovedOverride>>,
    pub kept: Vec<Entry<KeptOverride>>,
}

fn entries<T>(all: Vec<Spanned<T>>, baseline: bool, at: impl Fn(usize) -> Origin) -> Vec<Entry<T>> {
    let entry =
        |it: Spanned<T>| Entry { origin: at(it.span().start), baseline, value: it.into_inner() };
    all.into_iter().map(entry).collect()
}

impl Statements {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let text = text::decode(file, bytes)?;
        let parsed: File = text::parse_toml_with(file, &text, shorthand::expand)?;
        let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let origin = |offset| {
            let line = line_ends.partition_point(|&end| end < offset) + 1;
            Origin { file: file.into(), line }
        };
        Ok(Self {
            resources: entries(parsed.resource, parsed.baseline, origin),
            properties: entries(parsed.property, parsed.baseline, origin),
            behaviours: entries(parsed.behaviour, parsed.baseline, origin),
            rules: entries(parsed.rule, parsed.baseline, origin),
            moves: entries(parsed.moved, parsed.baseline, origin),
            kept: entries(parsed.kept, parsed.baseline, origin),
        })
    }

    pub fn append(&mut self, other: Self) {
        self.resources.extend(other.resources);
        self.properties.extend(other.properties);
        self.behaviours.extend(other.behaviours);
        self.rules.extend(other.rules);
        self.moves.extend(other.moves);
        self.kept.extend(other.kept);
    }

    /// What each entry is about.
    pub fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        (self.resources.iter().map(|it| it.subject(&it.value.type_name, None)))
            .chain(self.moves.iter().map(|it| it.subject(&it.value.type_name, None)))
            .chain(self.properties.iter().map(|it| it.at(&it.value.type_name, &it.value.pointer)))
            .chain(self.behaviours.iter().map(|it| it.at(&it.value.type_name, &it.value.pointer)))
            .chain(self.rules.iter().map(|it| it.at(&it.value.type_name, &it.value.pointer)))
            .chain(self.kept.iter().map(|it| it.at(&it.value.type_name, &it.value.pointer)))
    }

    /// Keeps the entries for whose type and pointer `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, Option<&str>) -> bool) {
        self.resources.retain(|it| keep(&it.value.type_name, None));
        self.properties.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
        self.behaviours.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
        self.rules.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
        self.moves.retain(|it| keep(&it.value.type_name, None));
        self.kept.retain(|it| keep(&it.value.type_name, Some(&it.value.pointer)));
    }

    /// The entries of each type, weakest first.
    pub(super) fn by_type(self) -> BTreeMap<String, Self> {
        fn deal<T>(
            all: &mut BTreeMap<String, Statements>,
            mut entries: Vec<Entry<T>>,
            type_name: fn(&T) -> &String,
            list: fn(&mut Statements) -> &mut Vec<Entry<T>>,
        ) {
            entries.sort_by_key(Entry::standing);
            for entry in entries {
                list(all.entry(type_name(&entry.value).clone()).or_default()).push(entry);
            }
        }
        let mut all = BTreeMap::new();
        deal(&mut all, self.resources, |it| &it.type_name, |it| &mut it.resources);
        deal(&mut all, self.properties, |it| &it.type_name, |it| &mut it.properties);
        deal(&mut all, self.behaviours, |it| &it.type_name, |it| &mut it.behaviours);
        deal(&mut all, self.rules, |it| &it.type_name, |it| &mut it.rules);
        deal(&mut all, self.moves, |it| &it.type_name, |it| &mut it.moves);
        deal(&mut all, self.kept, |it| &it.type_name, |it| &mut it.kept);
        all
    }

    /// Restates as behaviours those keys of properties that say the same. A behaviour of the same
    /// standing wins.
    pub(super) fn lower(&mut self) {
        let lowered = self.properties.iter().filter_map(|Entry { origin, baseline, value }| {
            Some(Entry { origin: origin.clone(), baseline: *baseline, value: value.behaviour()? })
        });
        let mut all: Vec<_> = lowered.map(|entry| (entry, true)).collect();
        all.extend(self.behaviours.drain(..).map(|entry| (entry, false)));
        all.sort_by_key(|(entry, _)| entry.standing());
        // The property's own entry answers for its slips, so its copy is held to no more than ours.
        let lenient = |(entry, is_lowered): (Entry<_>, bool)| Entry {
            baseline: entry.baseline || is_lowered,
            ..entry
        };
        self.behaviours = all.into_iter().map(lenient).collect();
    }
}

pub struct Subject<'a> {
    pub origin: &'a Origin,
    /// See [`Entry::is_own`].
    pub is_own: bool,
    pub type_name: &'a str,
    pub pointer: Option<&'a str>,
}

impl<T> Entry<T> {
    fn subject<'a>(&'a self, type_name: &'a str, pointer: Option<&'a str>) -> Subject<'a> {
        Subject { origin: &self.origin, is_own: self.is_own(), type_name, pointer }
    }

    fn at<'a>(&'a self, type_name: &'a str, pointer: &'a str) -> Subject<'a> {
        self.subject(type_name, Some(pointer))
    }
}
