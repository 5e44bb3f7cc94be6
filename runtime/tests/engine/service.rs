//! A service for one resource. It fills in what it can, and shuffles what it may.

use ccforge_runtime::schema::{Attribute, Order, Presence, Replace, Type};
use json_patch::{Patch, PatchOperation};
use serde_json::{Value as Json, json};

use crate::world::Cloud;

pub const FILLED: &str = "by the service";

pub struct Service {
    ty: Type,
    pub model: Json,
    random: fastrand::Rng,
}

impl Service {
    pub fn create(ty: Type, desired: Json, seed: u64) -> Self {
        let mut service = Self { ty, model: Json::Null, random: fastrand::Rng::with_seed(seed) };
        service.store(desired);
        if service.random.bool() {
            let mut tags = service.model["Tags"].as_array().cloned().unwrap_or_default();
            tags.insert(0, json!({"Key": "aws:owner", "Value": "system"}));
            service.model["Tags"] = tags.into();
        }
        service
    }
}

impl Cloud for Service {
    fn read(&self) -> Json {
        let mut model = self.model.clone();
        each_member(self.ty, &mut model, &mut |attribute, object| {
            if attribute.write_only {
                object.remove(attribute.property);
            } else if attribute.property == "Description" {
                object.entry("Description").or_insert("".into());
            }
        });
        model["NewerThanOurSchema"] = true.into();
        model
    }

    /// Patches the model as it is read, and panics at anything that Cloud Control would refuse.
    fn update(&mut self, patch: &Patch) {
        assert!(!patch.is_empty(), "an empty patch was sent");
        patch.iter().for_each(|operation| self.check(operation));
        let before = self.read();
        let mut model = before.clone();
        json_patch::patch(&mut model, patch)
            .unwrap_or_else(|error| panic!("{error}: {patch} on {before}"));
        assert_ne!(model["Description"], "", "an invalid description was kept: {patch}");
        assert_eq!(model["NewerThanOurSchema"], true, "an unknown property was lost: {patch}");
        for pointer in ["/Name", "/Serial", "/Network/Family"] {
            assert_eq!(
                model.pointer(pointer),
                before.pointer(pointer),
                "{patch} changes {pointer}"
            );
        }
        assert_eq!(
            model.to_string().contains("aws:owner"),
            before.to_string().contains("aws:owner"),
            "{patch}"
        );
        assert!(!patch.to_string().contains("aws:"), "{patch} names a system tag");
        if let Some(seed) = self.model.get("Seed") {
            model["Seed"] = seed.clone();
        }
        self.store(model);
    }
}

impl Service {
    fn check(&self, operation: &PatchOperation) {
        let mut ty = self.ty;
        for token in operation.path().tokens() {
            ty = match ty {
                Type::Object(shape) => {
                    let attribute = shape
                        .property(&token.decoded())
                        .unwrap_or_else(|| panic!("{operation} is off the schema"));
                    assert!(
                        attribute.presence != Presence::ReadOnly,
                        "{operation} touches a read-only path"
                    );
                    assert!(
                        attribute.replace != Replace::Always,
                        "{operation} touches a create-only path"
                    );
                    assert!(
                        !attribute.write_only || matches!(operation, PatchOperation::Add(_)),
                        "{operation} is not an add"
                    );
                    attribute.ty
                }
                Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => *element,
                Type::Json(_) | Type::Any => Type::Any,
                _ => panic!("{operation} leads into a scalar"),
            };
        }
    }

    fn store(&mut self, mut model: Json) {
        let random = &mut self.random;
        each_member(self.ty, &mut model, &mut |attribute, object| {
            let filler = match attribute.property {
                "Serial" => json!(format!("serial-{}", random.u32(..))),
                "Size" => json!(1000),
                "Filled" | "Family" => json!(FILLED),
                _ => Json::Null,
            };
            if !filler.is_null() {
                object.entry(attribute.property).or_insert(filler);
            }
            let is_unordered =
                matches!(attribute.ty, Type::Set(..) | Type::List(_, Order::Unordered, _));
            if let Some(elements) = object
                .get_mut(attribute.property)
                .and_then(Json::as_array_mut)
                .filter(|_| is_unordered)
            {
                random.shuffle(elements);
            }
        });
        self.model = model;
    }
}

fn each_member(
    ty: Type,
    model: &mut Json,
    visit: &mut impl FnMut(&Attribute, &mut serde_json::Map<String, Json>),
) {
    match (ty, model) {
        (Type::Object(shape), Json::Object(object)) => {
            for attribute in shape.attributes {
                visit(attribute, object);
                object
                    .get_mut(attribute.property)
                    .into_iter()
                    .for_each(|member| each_member(attribute.ty, member, visit));
            }
        }
        (Type::List(element, ..) | Type::Set(element, _), Json::Array(elements)) => {
            elements.iter_mut().for_each(|each| each_member(*element, each, visit));
        }
        _ => {}
    }
}
