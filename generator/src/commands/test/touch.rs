//! The update of an example. It must be one that real AWS takes, and that costs and risks nothing.

use ccforge_constraints::Check as _;
use serde_json::{Value, json};

use super::editor::Editor;
use super::frame::Frame;
use crate::model::{Attribute, Presence, Resource, TagForm, Type};

const DESCRIPTION: &str = "Updated";
const TAG: (&str, &str) = ("Step", "updated");

/// The model with another description and one more tag, as far as the type has those.
pub fn updated(resource: &Resource, frame: &Frame, created: &Value) -> Option<Value> {
    let editable = |property: &str| {
        resource.root_shape().property(property).filter(|attribute| {
            attribute.presence != Presence::ReadOnly
                && !Editor { resource }.is_fixed(attribute, &[&attribute.name])
                && !frame.has_argument(&attribute.name)
        })
    };
    let mut model = created.clone();
    if let Some(attribute) = editable("Description").filter(|it| takes(&it.ty, DESCRIPTION)) {
        model[&attribute.property] = DESCRIPTION.into();
    }
    if let Some(tags) = resource.tags.as_ref().filter(|tags| tags.updatable)
        && let [property] = &tags.path[..]
        && let Some(attribute) = editable(property)
        && let Some(tagged) = with_tag(resource, attribute, &tags.form, &created[property])
    {
        model[property] = tagged;
    }
    if model == *created { None } else { Some(model) }
}

fn with_tag(
    resource: &Resource,
    attribute: &Attribute,
    form: &TagForm,
    tags: &Value,
) -> Option<Value> {
    match form {
        TagForm::Map => {
            let mut tags = tags.as_object().cloned().unwrap_or_default();
            tags.insert(TAG.0.into(), TAG.1.into());
            let passes =
                |value: &Value| attribute.ty.checks().iter().all(|check| check.passes(value));
            Some(Value::Object(tags)).filter(passes)
        }
        TagForm::Pairs { key, value } => {
            let tag = json!({ key: TAG.0, value: TAG.1 });
            let members = &resource.shape(attribute.ty.nested_shape()?).attributes;
            let fits = members.iter().all(|member| match tag[&member.property].as_str() {
                Some(text) => takes(&member.ty, text),
                None => member.presence != Presence::Required,
            });
            let earlier = tags.as_array().into_iter().flatten().cloned();
            if fits { Some(earlier.chain([tag]).collect()) } else { None }
        }
    }
}

fn takes(ty: &Type, text: &str) -> bool {
    matches!(ty, Type::String(checks) if checks.iter().all(|check| check.passes(&Value::from(text))))
}
