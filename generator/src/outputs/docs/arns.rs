//! Finds the resource whose ARN an attribute takes, from its name, wording, pattern and transform.
//!
//! A wrong recommendation is worse than none, so both the noun and the service must match.

use std::collections::HashMap;

use heck::ToSnakeCase;

use crate::model::{Attribute, Check, Presence, Provider, Resource, Type};

/// The words that end a noun phrase such as "the IAM role that ...".
const AFTER_NOUN: &[&str] = &[
    "assigned",
    "associated",
    "assumed",
    "attached",
    "by",
    "containing",
    "for",
    "from",
    "in",
    "is",
    "of",
    "on",
    "that",
    "the",
    "this",
    "to",
    "used",
    "when",
    "where",
    "which",
    "whose",
    "with",
    "you",
];

/// A resource that reports its own ARN.
pub struct Target<'a> {
    pub resource: &'a Resource,
    pub attribute: &'a str,
    /// What its type name and its IAM actions call its service, in lower case.
    services: [String; 2],
}

/// Targets by noun: the last part of a type name, in lower case. Every type's noun has an entry.
pub struct Arns<'a>(HashMap<String, Vec<Target<'a>>>);

impl<'a> Arns<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        let mut targets: HashMap<_, Vec<_>> = HashMap::new();
        for resource in &provider.resources {
            let noun = resource.type_name.rsplit("::").next().unwrap_or_default().to_lowercase();
            let own_arn = resource.root_shape().attributes.iter().find(|attribute| {
                let property = attribute.property.to_lowercase();
                attribute.presence == Presence::ReadOnly
                    && property.strip_suffix("arn").is_some_and(|of| of.is_empty() || of == noun)
            });
            let services = [resource.service().to_lowercase(), action_prefix(resource, &noun)];
            let target = own_arn.map(|arn| Target { resource, attribute: &arn.name, services });
            targets.entry(noun).or_default().extend(target);
        }
        Self(targets)
    }

    /// The resources whose ARNs an attribute of `owner` takes.
    pub fn taken_by(&self, owner: &Resource, attribute: &Attribute) -> Vec<&Target<'a>> {
        let Type::String(checks) = attribute.ty.leaf() else { return Vec::new() };
        let described = described_nouns(&attribute.description);
        let is_named_arn =
            ["Arn", "ARN", "Arns", "ARNs"].iter().any(|end| attribute.property.ends_with(end));
        if described.is_empty() && !is_named_arn && !is_reported_as_arn(attribute) {
            return Vec::new();
        }
        let name = name_words(&attribute.property);
        let patterns = checks.iter().filter_map(|check| match check {
            Check::Pattern(pattern) => Some(pattern),
            _ => None,
        });
        let demanded = patterns.chain(&attribute.transform).find_map(|text| arn_service(text));
        let is_mentioned = |service: &String| match &demanded {
            Some(demanded) => service == demanded,
            None => described.iter().chain([&name]).any(|words| {
                words.contains(service) || words.windows(2).any(|pair| pair.concat() == *service)
            }),
        };
        let find = |phrase: &[String]| {
            let (noun, targets) = self.longest_noun(phrase)?;
            let is_sibling = |target: &&Target| target.resource.service() == owner.service();
            let mentioned =
                || targets.iter().filter(|target| target.services.iter().any(is_mentioned));
            // Several services share the prefix of their actions.
            let by_name = || mentioned().find(|target| is_mentioned(&target.services[0]));
            let is_unqualified = demanded.is_none() && phrase.concat().starts_with(noun);
            let target =
                (mentioned().find(is_sibling).or_else(by_name).or_else(|| mentioned().next()))
                    .or_else(|| targets.iter().find(is_sibling).filter(|_| is_unqualified))?;
            Some((noun, target))
        };
        // Descriptions are often copied from a neighbour, so a noun in the name has the last word.
        let named = self.longest_noun(&name).map_or("", |(noun, _)| noun);
        let mut found: Vec<_> = described.iter().filter_map(|phrase| find(phrase)).collect();
        if found.is_empty() {
            found.extend(find(&name));
        }
        found.retain(|(noun, _)| noun.ends_with(named));
        found.dedup_by_key(|(_, target)| &target.resource.name);
        let found = found.into_iter().map(|(_, target)| target);
        found.filter(|target| target.resource.name != owner.name).collect()
    }

    /// The longest noun that ends `phrase`, singular or plural, and its targets.
    fn longest_noun(&self, phrase: &[String]) -> Option<(&str, &[Target<'a>])> {
        (0..phrase.len()).find_map(|start| {
            let noun = phrase[start..].concat();
            let singular = || self.0.get_key_value(noun.strip_suffix('s')?);
            let (noun, targets) = self.0.get_key_value(&noun).or_else(singular)?;
            Some((noun.as_str(), targets.as_slice()))
        })
    }
}

/// Whether a transform says that the service turns the value into an ARN.
pub fn is_reported_as_arn(attribute: &Attribute) -> bool {
    attribute.transform.as_ref().is_some_and(|transform| transform.contains("arn:"))
}

/// The service in the action that deletes a resource, which is the one in its ARN.
fn action_prefix(resource: &Resource, noun: &str) -> String {
    let mut actions =
        resource.handlers.delete.permissions.iter().map(|action| action.to_lowercase());
    let deletion = actions.find(|action| action.ends_with(&format!(":delete{noun}")));
    deletion.unwrap_or_default().split(':').next().unwrap_or_default().replace('-', "")
}

/// The service that a regular expression for an ARN spells out.
fn arn_service(pattern: &str) -> Option<String> {
    let fields = pattern.split_once("arn:")?.1.split(':').skip(1);
    let mut fields = fields.take(2).map(|field| field.replace('-', ""));
    fields.find(|field| !field.is_empty() && field.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// The words of a property's name, without the one that says how it refers.
fn name_words(property: &str) -> Vec<String> {
    let ends = ["Arn", "ARN", "Arns", "ARNs", "Id", "ID", "Identifier", "Name"];
    let noun = ends.iter().find_map(|end| property.strip_suffix(end)).unwrap_or(property);
    noun.to_snake_case().split_terminator('_').map(String::from).collect()
}

/// The words of each alternative in an opening such as "The ARN of the IAM user or role that".
fn described_nouns(description: &str) -> Vec<Vec<String>> {
    const LATEST_START: usize = 60;
    let opening = &description[..description.floor_char_boundary(250)];
    let opening = opening.split(['.', '\n']).next().unwrap_or_default();
    let Some((before, after)) = opening.split_once("ARN") else { return Vec::new() };
    let after = after.trim_start_matches(['s', ')', ' ']);
    let is_about_arn =
        before.len() < LATEST_START && !before.contains("not ") && !before.contains(" of the ");
    let Some(after) =
        after.strip_prefix("of ").or_else(|| after.strip_prefix("for ")).filter(|_| is_about_arn)
    else {
        return Vec::new();
    };
    let after = after.to_lowercase().replace(',', " or ");
    let mut words = after
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .peekable();
    words.next_if(|word| ["a", "an", "the"].contains(word));
    let words: Vec<_> =
        words.take_while(|word| !AFTER_NOUN.contains(word)).map(String::from).collect();
    words.split(|word| word == "or").map(<[_]>::to_vec).collect()
}
