//! A service that acts out the facts of a random type.

use ccforge_runtime::engine::Document;
use ccforge_runtime::schema::*;
use json_patch::Patch;
use serde_json::{Value as Json, json};

use super::flat::is_unordered;
use super::types::FILLED_IN;
use crate::world::Cloud;

pub struct Actor {
    pub resource: &'static Resource,
    pub model: Json,
    /// Updates succeed and do nothing.
    pub is_deaf: bool,
}

impl Actor {
    pub fn create(resource: &'static Resource, desired: &Json) -> Self {
        let model = stored(resource.shape, resource.facts, desired, &Json::Null);
        Self { resource, model, is_deaf: false }
    }
}

impl Cloud for Actor {
    fn read(&self) -> Json {
        let mut read = reported(self.resource.shape, self.resource.facts, &self.model);
        read["Newer"] = "than our schema".into();
        read
    }

    fn update(&mut self, patch: &Patch) {
        let (read, mut desired) = (self.read(), self.read());
        json_patch::patch(&mut desired, patch)
            .unwrap_or_else(|it| panic!("{it}: {patch} on {read}"));
        assert!(!patch.is_empty() && desired["Newer"] == read["Newer"], "{patch}");
        for each in self.resource.shape.attributes {
            if each.replace == Replace::Always || each.presence == Presence::ReadOnly {
                assert_eq!(desired[each.property], read[each.property], "{patch}");
            }
            if each.replace == Replace::Always {
                desired[each.property] = self.model[each.property].clone();
            }
        }
        if !self.is_deaf {
            self.model = stored(self.resource.shape, self.resource.facts, &desired, &self.model);
        }
    }
}

fn stored(shape: &'static Shape, place: &Place, desired: &Json, old: &Json) -> Json {
    let source = [&desired["Source"], &desired["Copy"]].into_iter().find(|it| !it.is_null());
    let source = source.unwrap_or(&Json::Null);
    let members = shape.attributes.iter().map(|each| {
        let (place, old) = (place.at(each.property), &old[each.property]);
        let value = match &desired[each.property] {
            _ if each.presence == Presence::ReadOnly => read_only(place.facts, source, old),
            Json::Null => unasked(each, place.facts, source, old),
            sent => taken(each, place, sent, old),
        };
        (each.property, value)
    });
    members.filter(|(_, value)| !value.is_null()).collect()
}

fn read_only(facts: &Facts, source: &Json, old: &Json) -> Json {
    match facts.changes_with {
        Some(ChangesWith::EveryUpdate) => format!("{}+", old.as_str().unwrap_or_default()).into(),
        Some(ChangesWith::These(_)) => format!("follows {source}").into(),
        None => "assigned".into(),
    }
}

fn unasked(attribute: &Attribute, facts: &Facts, source: &Json, old: &Json) -> Json {
    let literal = |it: &Literal| Document::from(*it).to_json();
    match (facts.reset, facts.usual, attribute.default) {
        _ if (facts.reset.is_some() || facts.resend == Some(false)) && !old.is_null() => {
            old.clone()
        }
        (Some(Reset::To(own)), ..) | (_, Some(own), _) => literal(own),
        (.., Some(DefaultValue::Shown(own))) => literal(&own),
        _ if !facts.twins.is_empty() => source.clone(),
        _ if !facts.derived_from.is_empty() => format!("from {source}").into(),
        _ if attribute.description == FILLED_IN => "filled".into(),
        _ => own_entries(facts),
    }
}

fn own_entries(facts: &Facts) -> Json {
    match (facts.extended, facts.holds_tags) {
        (Some(_), _) => json!({"own": "setting"}),
        (_, Some(_)) => json!({"aws:own": "tag"}),
        _ => Json::Null,
    }
}

fn taken(attribute: &Attribute, place: &Place, sent: &Json, old: &Json) -> Json {
    let facts = place.facts;
    assert!(!facts.withdrawn, "{} is withdrawn", attribute.property);
    assert!(
        !facts.empty_refused || old.is_null() || *sent != json!([]),
        "an empty list is refused"
    );
    match (attribute.ty, sent) {
        (_, Json::String(text)) if text.is_empty() => Json::Null,
        (_, Json::String(text)) => respelled(facts, text).into(),
        (Type::Object(shape), _) => stored(shape, place, sent, old),
        (Type::List(Type::Object(shape), ..) | Type::Set(Type::Object(shape), _), _) => {
            let element = |sent: &Json| {
                let mut earlier = old.as_array().into_iter().flatten();
                let old = earlier.find(|it| it["Name"] == sent["Name"]).unwrap_or(&Json::Null);
                stored(shape, place.at("*"), sent, old)
            };
            sent.as_array().unwrap().iter().map(element).collect()
        }
        (Type::Map(..), Json::Object(entries)) => {
            let own = own_entries(facts).as_object().cloned().unwrap_or_default();
            own.into_iter().chain(entries.clone()).collect()
        }
        _ => sent.clone(),
    }
}

/// The other spellings are of texts that no random configuration has.
fn respelled(facts: &Facts, text: &str) -> String {
    const ARN: &str = "arn:aws:things:us-east-1:123456789012:thing/";
    match facts.spellings {
        [(Spelling::AnyCase, _)] => text.to_uppercase(),
        [(Spelling::ArnOrId, _)] => format!("{ARN}{}", text.trim_start_matches(ARN)),
        [(Spelling::TrailingDot, _)] => format!("{}.", text.trim_end_matches('.')),
        [(Spelling::TrailingSlash, _)] => format!("{}/", text.trim_end_matches('/')),
        _ => text.to_owned(),
    }
}

fn reported(shape: &'static Shape, place: &Place, model: &Json) -> Json {
    let members = shape.attributes.iter().map(|each| {
        let (place, value) = (place.at(each.property), &model[each.property]);
        let value = match (each.ty, value) {
            _ if each.write_only || place.facts.reads == Some(Reads::LeaveOut) => Json::Null,
            (_, Json::Null) if place.facts.empty_refused => json!([]),
            (Type::Object(shape), Json::Object(_)) => reported(shape, place, value),
            (Type::List(element, ..) | Type::Set(element, _), Json::Array(elements)) => {
                let mut elements = elements.clone();
                if let Type::Object(shape) = element {
                    elements.iter_mut().for_each(|it| *it = reported(shape, place.at("*"), it));
                }
                if is_unordered(each, place.facts) {
                    elements.sort_by_key(|it| {
                        std::cmp::Reverse(it.get("Name").unwrap_or(it).to_string())
                    });
                }
                elements.into()
            }
            _ => value.clone(),
        };
        (each.property, value)
    });
    members.filter(|(_, value)| !value.is_null()).collect()
}
