//! The attributes by which other resources can refer to a resource.

use super::Target;
use super::phrase::{Form, Phrase};
use super::vocabulary::vocabulary;
use crate::model::{Attribute, Presence, Resource, Type};
use crate::support::names;

pub struct Offer<'a> {
    pub resource: &'a Resource,
    /// The last part of the type name, in lower case.
    pub noun: String,
    /// What its type name calls its service, in lower case.
    pub service: String,
    /// What its ARNs and IAM actions call it, without hyphens.
    pub prefix: String,
    pub arn: Option<&'a Attribute>,
    pub id: Option<&'a Attribute>,
    pub name: Option<&'a Attribute>,
    /// Its primary identifier, where that is one attribute.
    pub identifier: Option<&'a Attribute>,
}

impl<'a> Offer<'a> {
    pub fn of(resource: &'a Resource) -> Self {
        let noun = names::short_name(&resource.type_name).to_lowercase();
        let root = resource.root_shape();
        // Any other attribute may be null, or belong to another resource.
        let always_set = root.attributes.iter().filter(|attribute| {
            matches!(attribute.ty, Type::String(_))
                && (attribute.presence != Presence::Optional || identifies(resource, attribute))
        });
        let handles: Vec<_> =
            always_set.map(|it| (Phrase::of_property(&it.property, ""), it)).collect();
        let best = |forms: &[Form]| {
            let rank = |(phrase, attribute): &(Phrase, &'a Attribute)| {
                let of = phrase.words.concat();
                let is_read_only = attribute.presence == Presence::ReadOnly;
                let is_output = is_output(resource, attribute);
                let rank = match phrase.form {
                    Form::Arn if !is_output => return None,
                    // `DomainName` in the type of that name.
                    _ if attribute.property.eq_ignore_ascii_case(&noun) => 0,
                    _ if of.is_empty() => 2,
                    _ if of == noun => 0,
                    _ if noun.ends_with(&of) => 1,
                    _ if of.ends_with(&noun) && is_output && !phrase.is_of_another() => 3,
                    // An address is known by its `AllocationId`.
                    Form::Id if is_read_only && identifies(resource, attribute) => 4,
                    _ => return None,
                };
                Some((rank, *attribute))
            };
            let ranked = handles.iter().filter(|(it, _)| forms.contains(&it.form)).filter_map(rank);
            ranked.min_by_key(|(rank, _)| *rank).map(|(_, attribute)| attribute)
        };
        let stated_arn = vocabulary().arns.get(&resource.type_name);
        let identifier = match resource.identifier.as_slice() {
            [_] => handles.iter().map(|(_, it)| *it).find(|it| identifies(resource, it)),
            _ => None,
        };
        Self {
            resource,
            service: resource.service().to_lowercase(),
            prefix: action_prefix(resource).replace('-', ""),
            arn: stated_arn.map_or_else(|| best(&[Form::Arn]), |it| root.property(it)),
            id: best(&[Form::Id]).or_else(|| best(&[Form::Identifier])),
            name: best(&[Form::Name]),
            identifier,
            noun,
        }
    }

    /// The other nouns in the names of its own attributes: `window`, for a maintenance window.
    pub fn aliases(&self) -> Vec<String> {
        let handles = [self.arn, self.id, self.name].into_iter().flatten();
        let handles = handles.filter(|it| is_output(self.resource, it));
        let nouns = handles.map(|it| Phrase::of_property(&it.property, "").words.concat());
        let mut nouns: Vec<_> =
            nouns.filter(|noun| !noun.is_empty() && *noun != self.noun).collect();
        nouns.dedup();
        nouns
    }

    pub fn target(&self, attribute: &Attribute) -> Target<'a> {
        Target { resource: self.resource, attribute: attribute.name.clone() }
    }
}

fn identifies(resource: &Resource, attribute: &Attribute) -> bool {
    resource.identifier.iter().any(|part| part.path == [attribute.name.as_str()])
}

fn is_output(resource: &Resource, attribute: &Attribute) -> bool {
    attribute.presence == Presence::ReadOnly || identifies(resource, attribute)
}

/// What IAM actions and ARNs call a resource's service: the commonest prefix of the actions that
/// read and delete it.
pub fn action_prefix(resource: &Resource) -> String {
    let service = resource.service().to_lowercase();
    let handlers = &resource.handlers;
    let actions = handlers.read.permissions.iter().chain(&handlers.delete.permissions);
    let prefixes: Vec<_> = actions.filter_map(|action| action.split_once(':')).collect();
    let is_namesake = |prefix: &str| prefix.replace('-', "").eq_ignore_ascii_case(&service);
    let votes = |prefix: &&str| {
        let own = prefixes.iter().filter(|(other, _)| other == prefix);
        let deletes = own.clone().any(|(_, verb)| verb.starts_with("Delete"));
        (is_namesake(prefix), deletes, own.count())
    };
    let mut distinct: Vec<_> = prefixes.iter().map(|(prefix, _)| *prefix).collect();
    distinct.dedup();
    distinct.into_iter().max_by_key(votes).map_or_else(|| service.clone(), str::to_lowercase)
}
