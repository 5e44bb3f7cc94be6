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

/// Targets by the last part of their type names, in lower case.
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
            if let Some(arn) = own_arn {
                let services = [resource.service().to_lowercase(), action_prefix(resource, &noun)];
                targets.entry(noun).or_default().push(Target {
                    resource,
                    attribute: &arn.name,
                    services,
                });
            }
        }
        Self(targets)
    }

    /// The resources whose ARNs an attribute of `owner` takes.
    pub fn taken_by(&self, owner: &Resource, attribute: &Attribute) -> Vec<&Target<'a>> {
        let Type::String(checks) = attribute.ty.leaf() else { return Vec::new() };
        let mut phrases = described_nouns(&attribute.description);
        let named = named_noun(attribute, !phrases.is_empty());
        if phrases.is_empty() && named.is_none() {
            return Vec::new();
        }
        let patterns = checks.iter().filter_map(|check| match check {
            Check::Pattern(pattern) => Some(pattern),
            _ => None,
        });
        let demanded = patterns.chain(&attribute.transform).find_map(|text| arn_service(text));
        let described = phrases.len();
        phrases.extend(named);
        let find = |phrase: &Vec<String>| self.find(owner, phrase, &phrases, demanded.as_deref());
        let mut found: Vec<_> = phrases[..described].iter().filter_map(find).collect();
        if found.is_empty() {
            found.extend(phrases[described..].iter().filter_map(find));
        }
        found.dedup_by_key(|target| &target.resource.name);
        found.retain(|target| target.resource.name != owner.name);
        found
    }

    /// The target of the longest noun that ends `phrase`. Its service is the one that the pattern
    /// demands, or else one that the phrases mention, or else the owner's.
    fn find(
        &self,
        owner: &Resource,
        phrase: &[String],
        context: &[Vec<String>],
        demanded: Option<&str>,
    ) -> Option<&Target<'a>> {
        let is_mentioned = |service: &String| match demanded {
            Some(demanded) => service == demanded,
            None => context.iter().any(|words| {
                words.contains(service) || words.windows(2).any(|pair| pair.concat() == *service)
            }),
        };
        let is_sibling = |target: &&Target| target.resource.service() == owner.service();
        (0..phrase.len()).find_map(|start| {
            let noun = phrase[start..].concat();
            let targets = self.0.get(&noun).or_else(|| self.0.get(noun.strip_suffix('s')?))?;
            let mentioned =
                || targets.iter().filter(|target| target.services.iter().any(is_mentioned));
            // Several services share the prefix of their actions.
            let by_name = || mentioned().find(|target| is_mentioned(&target.services[0]));
            let unqualified =
                || targets.iter().find(is_sibling).filter(|_| demanded.is_none() && start == 0);
            mentioned()
                .find(is_sibling)
                .or_else(by_name)
                .or_else(|| mentioned().next())
                .or_else(unqualified)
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

/// The words of a property's name before `Arn`, or before `Id` where that takes an ARN too.
fn named_noun(attribute: &Attribute, is_described_as_arn: bool) -> Option<Vec<String>> {
    let strip = |suffixes: &[&str]| {
        suffixes.iter().find_map(|suffix| attribute.property.strip_suffix(suffix))
    };
    let noun = strip(&["Arn", "ARN", "Arns", "ARNs"]).or_else(|| {
        strip(&["Id", "ID", "Identifier"])
            .filter(|_| is_described_as_arn || is_reported_as_arn(attribute))
    })?;
    Some(noun.to_snake_case().split('_').map(String::from).collect())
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
    let after = after.to_lowercase();
    let mut words = after
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .peekable();
    words.next_if(|word| ["a", "an", "the"].contains(word));
    let words: Vec<_> =
        words.take_while(|word| !AFTER_NOUN.contains(word)).map(String::from).collect();
    words.split(|word| word == "or").map(<[_]>::to_vec).collect()
}
