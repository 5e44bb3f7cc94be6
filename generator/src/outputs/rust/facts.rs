//! The static of a resource's facts: a tree, with one line for each place. Each line ends in how
//! its facts are known.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::code::{Code, Str};
use crate::model::behaviour::{Behaviour, KeepsData, Kind};
use crate::model::{Resource, Secret};

#[derive(Default)]
struct Place<'a> {
    facts: Vec<&'a Behaviour>,
    secret: Option<&'a Secret>,
    below: BTreeMap<&'a str, Place<'a>>,
}

pub fn exist(resource: &Resource) -> bool {
    !resource.facts.is_empty() || !resource.secrets.is_empty()
}

pub fn write(resource: &Resource, text: &mut String) -> fmt::Result {
    let mut root = Place::default();
    for fact in &resource.facts {
        root.at(&fact.path).facts.push(fact);
    }
    for secret in &resource.secrets {
        root.at(&secret.place).secret = Some(secret);
    }
    text.push_str("static FACTS: Place = ");
    root.write("", 0, text)
}

impl<'a> Place<'a> {
    fn at(&mut self, path: &'a [String]) -> &mut Self {
        path.iter().fold(self, |place, step| place.below.entry(step).or_default())
    }

    fn write(&self, step: &str, depth: usize, text: &mut String) -> fmt::Result {
        let (indent, end) = ("    ".repeat(depth), if depth == 0 { ';' } else { ',' });
        write!(text, "{indent}Place {{ step: {}, facts: &{}, below: &[", Str(step), self.facts())?;
        if self.below.is_empty() {
            return writeln!(text, "] }}{end}{}", self.bases());
        }
        writeln!(text, "{}", self.bases())?;
        for (step, place) in &self.below {
            place.write(step, depth + 1, text)?;
        }
        writeln!(text, "{indent}] }}{end}")
    }

    fn facts(&self) -> String {
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for (name, value) in self.facts.iter().map(|fact| field(fact)) {
            fields.entry(name).or_default().push(value);
        }
        if let Some(Secret { value_name, version_name, .. }) = self.secret {
            let (value, version) = (Str(value_name), Str(version_name));
            let secret =
                format!("Some(&Secret {{ value_name: {value}, version_name: {version} }})");
            fields.insert("secret", vec![secret]);
        }
        if fields.is_empty() {
            return "Facts::NONE".into();
        }
        let mut text = String::from("Facts { ");
        for (name, values) in fields {
            let (values, is_list) = (values.join(", "), LISTS.contains(&name));
            text += &if is_list {
                format!("{name}: &[{values}], ")
            } else {
                format!("{name}: {values}, ")
            };
        }
        text + "..Facts::NONE }"
    }

    fn bases(&self) -> String {
        let mut bases: Vec<_> = self.facts.iter().map(|fact| fact.basis).collect();
        bases.sort();
        bases.dedup();
        let words: Vec<_> = bases.iter().map(ToString::to_string).collect();
        if words.is_empty() { String::new() } else { format!(" // {}", words.join(", ")) }
    }
}

/// The fields to which each fact adds one element.
const LISTS: [&str; 3] = ["spellings", "twins", "advice"];

fn field(Behaviour { kind, basis, .. }: &Behaviour) -> (&'static str, String) {
    let trust = if basis.is_guess() { "Trust::Guess" } else { "Trust::Fact" };
    match kind {
        Kind::Spelling(spelling) => ("spellings", format!("(Spelling::{spelling:?}, {trust})")),
        Kind::Ordered => ("order", format!("Some((Order::Ordered, {trust}))")),
        Kind::Unordered => ("order", format!("Some((Order::Unordered, {trust}))")),
        Kind::Key(properties) => ("key", properties.code().to_string()),
        Kind::Extended => ("extended", format!("Some({trust})")),
        Kind::HoldsTags(None) => ("holds_tags", "Some(TagKeys::OfMap)".into()),
        Kind::HoldsTags(Some(key)) => ("holds_tags", format!("Some(TagKeys::In({}))", Str(key))),
        Kind::NotReadBack => ("reads", "Some(Reads::LeaveOut)".into()),
        Kind::Reported => ("reads", "Some(Reads::Report)".into()),
        Kind::Usual(value) => ("usual", format!("Some(&{})", value.code())),
        Kind::Reset(Some(value)) => ("reset", format!("Some(Reset::To(&{}))", value.code())),
        Kind::Reset(None) => ("reset", "Some(Reset::Unknown)".into()),
        Kind::ManagedElsewhere => ("managed_elsewhere", "true".into()),
        Kind::Twin(path) => ("twins", path.code().to_string()),
        Kind::DerivedFrom(paths) => ("derived_from", paths.code().to_string()),
        Kind::Resend(resend) => ("resend", format!("Some({resend})")),
        Kind::GoesWith(paths) => ("goes_with", paths.code().to_string()),
        Kind::DroppedWhenMissing => ("dropped_when_missing", "true".into()),
        Kind::EmptyRefused => ("empty_refused", "true".into()),
        Kind::Follows(all) => ("changes_with", format!("Some(ChangesWith::These({}))", all.code())),
        Kind::FollowsEveryUpdate => ("changes_with", "Some(ChangesWith::EveryUpdate)".into()),
        Kind::BlocksUpdates => ("blocks_updates", "true".into()),
        Kind::DeleteOnly(KeepsData::When(values)) => {
            ("delete_only", format!("Some(KeepsData::When({}))", values.code()))
        }
        Kind::DeleteOnly(keeps) => ("delete_only", format!("Some(KeepsData::{keeps:?})")),
        Kind::Withdrawn => ("withdrawn", "true".into()),
        Kind::Advice(advice) => ("advice", advice.code().to_string()),
    }
}
