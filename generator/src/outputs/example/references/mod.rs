//! Finds the resource whose ARN, id or name an attribute takes.
//!
//! An override has the last word. After it come the attribute's name, pattern and description, and
//! the schema's `relationshipRef`. A wrong recommendation is worse than none, so a noun counts only
//! where something also gives its service.

mod clues;
mod offer;
pub mod phrase;
pub mod vocabulary;

use std::collections::HashMap;

use crate::model::{Attribute, Check, Presence, Provider, Replace, Resource, Type};
use crate::support::pointer;
use clues::Clues;
use offer::Offer;
use phrase::{Form, Phrase};
use vocabulary::vocabulary;

pub use offer::action_prefix;

/// An attribute, and where it stands.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub owner: &'a Resource,
    /// The property that holds the attribute's object, or nothing at the top level.
    pub parent: &'a str,
    pub attribute: &'a Attribute,
}

/// An attribute of a resource that can be passed.
#[derive(Clone)]
pub struct Target<'a> {
    pub resource: &'a Resource,
    /// Its names, joined by dots.
    pub attribute: String,
}

/// What the resources of a provider offer to each other.
#[derive(Default)]
pub struct References<'a> {
    offers: Vec<Offer<'a>>,
    by_type: HashMap<&'a str, usize>,
    /// By the last part of the type name, in lower case.
    by_noun: HashMap<String, Vec<usize>>,
    /// By service, and by a noun that only its properties use, as in `WindowId`.
    by_alias: HashMap<(&'a str, String), Vec<usize>>,
}

impl<'a> References<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        let mut all = Self::default();
        for (index, resource) in provider.resources.iter().enumerate() {
            let offer = Offer::of(resource);
            all.by_type.insert(&resource.type_name, index);
            all.by_noun.entry(offer.noun.clone()).or_default().push(index);
            for alias in offer.aliases() {
                all.by_alias.entry((resource.service(), alias)).or_default().push(index);
            }
            all.offers.push(offer);
        }
        all
    }

    pub fn resource(&self, type_name: &str) -> Option<&'a Resource> {
        self.offer(type_name).map(|offer| offer.resource)
    }

    /// The attribute in which a resource reports its ARN.
    pub fn arn_of(&self, resource: &Resource) -> Option<&'a Attribute> {
        self.offer(&resource.type_name)?.arn
    }

    /// The name of the resource that a well-known noun, such as `bucket`, stands for.
    pub fn name_of(&self, noun: &str) -> Option<Target<'a>> {
        let offer = self.offer(&vocabulary().nouns.get(noun)?.type_name)?;
        Some(offer.target(offer.name?))
    }

    /// What can be passed to an attribute, the likeliest first.
    pub fn taken_by(&self, mention: Mention) -> Vec<Target<'a>> {
        let attribute = mention.attribute;
        let stated = attribute.references.iter().filter_map(|to| {
            let offer = self.offer(&to.type_name)?;
            // The other type has since renamed what a schema points at.
            let arn =
                || Some(offer.arn.filter(|_| attribute.property.ends_with("Arn"))?.name.clone());
            let attribute = attribute_at(offer.resource, &to.pointer).or_else(arn)?;
            Some(Target { resource: offer.resource, attribute })
        });
        let mut stated: Vec<_> = stated.collect();
        if attribute.references.iter().any(|to| to.is_stated) {
            return stated;
        }
        let mut targets = self.inferred(mention);
        let is_among = |targets: &[Target], target: &Target| {
            targets.iter().any(|other| other.resource.name == target.resource.name)
        };
        // Schemas relate a list of security groups to the VPC, and a client's id to its pool's.
        if targets.first().is_some_and(|first| !is_among(&stated, first))
            || (!stated.is_empty() && is_another_thing(mention))
        {
            stated.clear();
        }
        for target in stated {
            if !is_among(&targets, &target) {
                targets.push(target);
            }
        }
        targets
    }

    fn offer(&self, type_name: &str) -> Option<&Offer<'a>> {
        self.by_type.get(type_name).map(|&index| &self.offers[index])
    }

    fn inferred(&self, mention: Mention) -> Vec<Target<'a>> {
        let Some(clues) = Clues::of(mention) else { return Vec::new() };
        let named = Phrase::of_property(&mention.attribute.property, mention.parent);
        // A bare `Id` may be that of the parent, which only its description tells.
        let is_bare_id =
            named.words.is_empty() && named.form == Form::Id && mention.parent.is_empty();
        if named.is_own_name(mention) && !is_bare_id {
            return Vec::new();
        }
        if let Some(target) = self.find(&named, &clues) {
            return vec![target];
        }
        // Descriptions are often copied from a neighbour, so a noun in the name has the last word.
        let known = named.nouns().map(|(_, noun)| noun).find(|noun| self.knows(noun));
        let is_silent =
            is_bare_id || named.is_vague() || (known.is_none() && named.form != Form::Id);
        let has_noun = |phrase: &Phrase| match &known {
            Some(known) => phrase.nouns().any(|(_, noun)| noun == *known),
            None => phrase.last() == named.last(),
        };
        let agrees = |phrase: &&Phrase| match named.form {
            _ if !is_silent && !has_noun(phrase) => false,
            Form::Bare => phrase.form == Form::Arn && !named.is_text(),
            Form::Identifier => phrase.form != Form::Name,
            form => phrase.form == form,
        };
        let described = clues.described.iter().filter(agrees);
        let mut found: Vec<_> = described.filter_map(|phrase| self.find(phrase, &clues)).collect();
        found.dedup_by_key(|target| &target.resource.name);
        if found.is_empty()
            && clues.demanded.is_some()
            && !named.words.iter().any(|it| it == "managed")
        {
            let spelt = clues.arn.and_then(Phrase::of_arn_pattern);
            found.extend(spelt.and_then(|phrase| self.find(&phrase, &clues)));
        }
        found
    }

    fn knows(&self, noun: &str) -> bool {
        self.by_noun.contains_key(noun) || vocabulary().nouns.contains_key(noun)
    }

    /// Tries each noun that ends the phrase, the longest first.
    fn find(&self, phrase: &Phrase, clues: &Clues) -> Option<Target<'a>> {
        let (qualifiers, offer, known) = phrase.nouns().find_map(|(qualifiers, noun)| {
            let known =
                vocabulary().nouns.get(&noun).filter(|it| it.holds(qualifiers, clues.mention));
            let well_known = || self.offer(&known?.type_name).filter(|offer| clues.admits(offer));
            let offer = (self.of_named_service(&noun, qualifiers, phrase, clues))
                .or_else(|| self.sibling(&noun, qualifiers, phrase, clues))
                .or_else(well_known)?;
            let known = known.filter(|known| known.type_name == offer.resource.type_name);
            Some((qualifiers, offer, known))
        })?;
        let is_self = offer.resource.name == clues.mention.owner.name;
        if is_self && !qualifiers.last().is_some_and(|word| phrase::means_another(word)) {
            return None;
        }
        Some(offer.target(clues.choose(offer, phrase.form, known)?))
    }

    fn offering(&self, noun: &str) -> impl Iterator<Item = &Offer<'a>> + Clone {
        self.by_noun.get(noun).into_iter().flatten().map(|&index| &self.offers[index])
    }

    /// The offer whose service the pattern demands, or the words before the noun name.
    fn of_named_service(
        &self,
        noun: &str,
        qualifiers: &[String],
        phrase: &Phrase,
        clues: &Clues,
    ) -> Option<&Offer<'a>> {
        // AWS owns what it manages, so no resource stands for it.
        let is_owned = qualifiers != ["managed"];
        let offers = self.offering(noun).filter(|offer| is_owned && clues.admits(offer));
        let described = clues.described.iter().filter(|it| it.last() == phrase.last());
        let described = described.flat_map(Phrase::nouns).filter(|(_, it)| it == noun);
        let described: Vec<_> = described.map(|(qualifiers, _)| qualifiers).collect();
        let is_named = |service: &str| {
            // The name of a thing is as often a new one as a reference.
            let described = described.iter().filter(|_| phrase.form != Form::Name);
            described.chain([&qualifiers]).any(|words| phrase::names_service(words, service))
        };
        let is_sibling = |offer: &Offer| offer.resource.service() == clues.mention.owner.service();
        // Several services share the prefix of their actions.
        let rank = |offer: &&Offer| {
            let by_name = is_named(&offer.service).then_some(offer.service.len());
            (by_name, is_sibling(offer), clues.demanded.as_ref() == Some(&offer.service))
        };
        let is_meant = |offer: &&Offer| {
            clues.demanded.is_some() || is_named(&offer.service) || is_named(&offer.prefix)
        };
        offers.filter(is_meant).max_by_key(rank)
    }

    /// The offer of the owner's own service, where nothing in the name points elsewhere.
    fn sibling(
        &self,
        noun: &str,
        qualifiers: &[String],
        phrase: &Phrase,
        clues: &Clues,
    ) -> Option<&Offer<'a>> {
        let Mention { owner, parent, attribute } = clues.mention;
        if phrase.is_vague() || !qualifiers.iter().all(|word| phrase::is_neutral(word)) {
            return None;
        }
        let by_noun = self.offering(noun).find(|it| it.resource.service() == owner.service());
        let offer = by_noun.or_else(|| {
            match self.by_alias.get(&(owner.service(), noun.to_owned()))?.as_slice() {
                &[only] => Some(&self.offers[only]),
                _ => None,
            }
        })?;
        // A short name or id deep in a document is mostly a label that the user makes up.
        let is_bound =
            attribute.presence == Presence::Required || attribute.replace != Replace::Never;
        let is_compound = phrase.words.len() - qualifiers.len() > 1;
        let is_reference = match phrase.form {
            Form::Arn => true,
            Form::Id => parent.is_empty() || is_compound,
            Form::Identifier => parent.is_empty(),
            Form::Bare if attribute.presence == Presence::Required => {
                parent.is_empty() || is_compound
            }
            Form::Bare => parent.is_empty() && is_compound,
            Form::Name => parent.is_empty() && (is_bound || is_compound),
        };
        (is_reference && clues.admits(offer)).then_some(offer)
    }
}

/// Whether the name shows that a schema relates it to the wrong thing.
fn is_another_thing(mention: Mention) -> bool {
    let named = Phrase::of_property(&mention.attribute.property, mention.parent);
    let is_ruled_out = |(qualifiers, noun): (&[String], String)| {
        vocabulary().nouns.get(&noun).is_some_and(|known| known.is_ruled_out_by(qualifiers))
    };
    named.is_text() || named.nouns().any(is_ruled_out)
}

pub fn is_enumerated(ty: &Type) -> bool {
    ty.leaf().checks().iter().any(|check| matches!(check, Check::Enum(_)))
}

fn patterns(attribute: &Attribute) -> impl Iterator<Item = &str> {
    attribute.ty.leaf().checks().iter().filter_map(|check| match check {
        Check::Pattern(pattern) => Some(pattern.as_str()),
        _ => None,
    })
}

/// The names that lead to a property, joined by dots.
pub fn attribute_at(resource: &Resource, pointer: &str) -> Option<String> {
    let properties = pointer::properties(pointer)?;
    let names = Vec::from_iter(resource.attributes_along(&properties).iter().map(|it| &*it.name));
    (names.len() == properties.len()).then(|| names.join("."))
}
