//! What an attribute's checks and description say of the thing that it refers to.

use super::offer::Offer;
use super::phrase::{self, Form, Phrase};
use super::vocabulary::Noun;
use super::{Mention, is_enumerated, patterns};
use crate::model::{Attribute, Check, Type};

/// What is known of one attribute beside its name.
pub struct Clues<'a> {
    pub mention: Mention<'a>,
    /// The pattern or transform that spells out an ARN.
    pub arn: Option<&'a str>,
    /// The service in that ARN.
    pub demanded: Option<String>,
    pub described: Vec<Phrase>,
}

impl<'a> Clues<'a> {
    /// Nothing for an attribute that cannot hold a reference.
    pub fn of(mention: Mention<'a>) -> Option<Self> {
        let attribute = mention.attribute;
        let is_text =
            matches!(attribute.ty.leaf(), Type::String(_)) && !is_enumerated(&attribute.ty);
        if !is_text || matches!(attribute.ty, Type::Map(..)) || attribute.sensitive {
            return None;
        }
        let arn = patterns(attribute).chain(attribute.transform.as_deref());
        let arn = arn.into_iter().find(|text| text.contains("arn:"));
        let described = Phrase::of_description(&attribute.description);
        Some(Self { mention, arn, demanded: arn.and_then(phrase::arn_service), described })
    }

    pub fn admits(&self, offer: &Offer) -> bool {
        self.demanded.as_ref().is_none_or(|it| *it == offer.prefix || *it == offer.service)
    }

    /// Which of an offer's attributes the place takes.
    pub fn choose<'b>(
        &self,
        offer: &Offer<'b>,
        form: Form,
        known: Option<&Noun>,
    ) -> Option<&'b Attribute> {
        let attribute = self.mention.attribute;
        let described = self.described.first().map(|phrase| phrase.form);
        let described = Phrase::form_stated_in(&attribute.description).or(described);
        let refuses_arn = patterns(attribute).any(phrase::refuses_arn)
            || attribute.ty.leaf().checks().iter().any(|it| matches!(it, Check::MaxSize(..=64)));
        let is_described_as_arn =
            described == Some(Form::Arn) && (form != Form::Id || offer.id.is_none());
        let wants_arn = !refuses_arn && (self.arn.is_some() || is_described_as_arn);
        let prefers_arn = !refuses_arn && known.is_some_and(|known| known.prefers_arn);
        let is_arn = |it: &Attribute| offer.arn.is_some_and(|arn| arn.name == it.name);
        let identifier = match offer.identifier {
            Some(identifier) if refuses_arn && is_arn(identifier) => offer.id.or(offer.name),
            identifier => identifier,
        };
        let admits_id = || patterns(attribute).any(phrase::admits_id);
        let chosen = match form {
            Form::Arn => offer.arn,
            Form::Name => offer.name.or(offer.arn.filter(|_| wants_arn)),
            Form::Bare if described == Some(Form::Name) && self.arn.is_none() => offer.name,
            // Such a place takes either, and reads give the id that its name asks for.
            Form::Id if !prefers_arn && offer.id.is_some() && admits_id() => offer.id,
            _ if wants_arn || prefers_arn => offer.arn,
            Form::Id => offer.id,
            Form::Identifier => offer.id.or(identifier),
            Form::Bare => match described.or(known.and_then(|known| known.bare)) {
                Some(Form::Arn) => offer.arn.filter(|_| !refuses_arn).or(offer.name),
                Some(Form::Name) => offer.name,
                Some(_) => offer.id.or(identifier),
                None => identifier.filter(|_| known.is_none()),
            },
        }?;
        // Ids that must start differently are of different things.
        let start = |attribute| patterns(attribute).next().map_or("", phrase::literal_start);
        let (ours, theirs) = (start(attribute), start(chosen));
        (ours.starts_with(theirs) || theirs.starts_with(ours)).then_some(chosen)
    }
}
