//! Reads the keywords of one schema.

use std::collections::BTreeSet;

use serde_json::Value;

use super::resolver::{Junction, Resolver};
use super::{Array, Body, BodyId, Kind, Node, Notes, Object, text_weight};
use crate::load::cfn::{members, number, strings};
use crate::model::Check;

/// CloudFormation allows 64.
const MAX_PROPERTY_NAME_BYTES: usize = 255;

impl<'a> Resolver<'a> {
    pub(super) fn read(&mut self, schema: &'a Value) -> Node<'a> {
        let notes = notes(schema);
        if !schema.is_object() {
            if !schema.is_boolean() {
                let remedy = "write a schema such as {\"type\": \"string\"}";
                self.fail(schema, "a schema must be an object", remedy);
            }
            return Node { notes, body: BodyId::ANY };
        }
        // In draft 7, no constraint beside a `$ref` counts. Its description and default do.
        if let Some(reference) = schema.get("$ref") {
            let own = Node { notes, body: BodyId::ANY };
            let parts = std::iter::once(own).chain(self.target(reference)).collect();
            return self.all_of(parts);
        }
        let body = self.read_body(schema);
        let mut parts = vec![Node { notes, body: self.add(body) }];
        parts.extend(self.subschemas(&schema["allOf"]));
        let mut node = self.all_of(parts);
        for keyword in ["anyOf", "oneOf"] {
            let branches = self.subschemas(&schema[keyword]);
            if !branches.is_empty() {
                let either = self.any_of(branches, keyword == "oneOf", node.body);
                node = self.all_of(vec![node, either]);
            }
        }
        node
    }

    fn subschemas(&mut self, list: &'a Value) -> Vec<Node<'a>> {
        if !list.is_array() && !list.is_null() {
            self.fail(list, "this must be a list of schemas", "put it in square brackets");
        }
        let ids: Vec<_> = list.as_array().into_iter().flatten().map(|s| self.raw(s)).collect();
        ids.into_iter().map(|id| self.node(id)).collect()
    }

    fn members(
        &mut self,
        object: &'a Value,
    ) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        if !object.is_object() && !object.is_null() {
            self.fail(object, "this must be an object", "write it as {\"Name\": SCHEMA}");
        }
        members(object)
    }

    fn read_body(&mut self, schema: &'a Value) -> Body<'a> {
        let values = values(schema);
        let items = match &schema["items"] {
            Value::Null => Vec::new(),
            Value::Array(tuple) => tuple.iter().map(|item| self.raw(item)).collect(),
            item => vec![self.raw(item)],
        };
        let object = self.read_object(schema);
        let text_keywords = ["enum", "const", "pattern", "required", "dependencies"];
        let keys = members(&schema["properties"]).chain(members(&schema["patternProperties"]));
        Body {
            definition: None,
            kinds: self.read_kinds(schema, values),
            type_list: schema["type"].is_array(),
            string: string_checks(schema, values.unwrap_or_default()),
            number: number_checks(schema, values.unwrap_or_default()),
            array: Array {
                items: self.merged(Junction::Any, items),
                sizes: sizes(schema, "minItems", "maxItems"),
                unique: schema["uniqueItems"] == true,
                unordered: schema["insertionOrder"] == false,
                attribute_list: schema["arrayType"] == "AttributeList",
            },
            object,
            weight: size_of::<Body>()
                + text_keywords.iter().filter_map(|key| schema.get(key)).map(weight).sum::<usize>()
                + keys.map(|(key, _)| text_weight(key)).sum::<usize>(),
        }
    }

    fn read_kinds(&mut self, schema: &Value, values: Option<&[Value]>) -> Option<BTreeSet<Kind>> {
        let has = |keyword| schema.get(keyword).is_some();
        let names = match &schema["type"] {
            Value::Null if has("properties") || has("patternProperties") => {
                return Some([Kind::Object].into());
            }
            Value::Null if has("items") => return Some([Kind::Array].into()),
            Value::Null => return values.map(|values| values.iter().map(Kind::of).collect()),
            Value::Array(names) => names.as_slice(),
            name => std::slice::from_ref(name),
        };
        let mut kinds = BTreeSet::new();
        for name in names {
            kinds.extend(match name.as_str().unwrap_or_default() {
                "null" => &[Kind::Null][..],
                "boolean" => &[Kind::Bool],
                "integer" => &[Kind::Integer],
                "number" => &[Kind::Integer, Kind::Number],
                "string" => &[Kind::String],
                "array" => &[Kind::Array],
                "object" => &[Kind::Object],
                _ => {
                    let remedy = "use string, integer, number, boolean, array or object";
                    self.fail(name, format!("{name} is not a JSON Schema type"), remedy);
                    &[]
                }
            });
        }
        Some(kinds)
    }

    fn read_object(&mut self, schema: &'a Value) -> Object<'a> {
        let mut object = Object {
            required: strings(&schema["required"]).collect(),
            closed: schema["additionalProperties"] == false,
            checks: sizes(schema, "minProperties", "maxProperties"),
            ..Object::default()
        };
        for (name, property) in self.members(&schema["properties"]) {
            if name.len() > MAX_PROPERTY_NAME_BYTES {
                let message =
                    format!("a name is over the limit of {MAX_PROPERTY_NAME_BYTES} bytes");
                self.fail(&schema["properties"], message, "shorten the property's name");
            }
            object.properties.insert(name, self.raw(property));
        }
        let mut entries = Vec::new();
        let mut key_patterns = Vec::new();
        for (pattern, entry) in self.members(&schema["patternProperties"]) {
            entries.push(self.raw(entry));
            key_patterns.push(vec![Check::KeyPattern(pattern.into())]);
        }
        if object.closed && !key_patterns.is_empty() {
            object.checks.extend(super::merge::either_checks(key_patterns));
        }
        if schema["additionalProperties"].is_object() {
            entries.push(self.raw(&schema["additionalProperties"]));
        }
        object.entries = self.merged(Junction::Any, entries);
        for (name, dependency) in self.members(&schema["dependencies"]) {
            object.rules.extend(self.dependency(name, dependency));
        }
        object
    }
}

impl Kind {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Bool,
            Value::Number(number) if number.is_f64() => Self::Number,
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }
}

/// The `const` or the `enum`.
pub(super) fn values(schema: &Value) -> Option<&[Value]> {
    let constant = schema.get("const").map(std::slice::from_ref);
    constant.or(schema["enum"].as_array().map(Vec::as_slice))
}

fn notes(schema: &Value) -> Notes<'_> {
    let relationship = &schema["relationshipRef"];
    let reference = relationship["typeName"].as_str().zip(relationship["propertyPath"].as_str());
    let keywords = ["description", "default", "examples", "format", "relationshipRef"];
    Notes {
        description: schema["description"].as_str().unwrap_or_default(),
        default: schema.get("default").filter(|default| !default.is_null()),
        examples: schema["examples"].as_array().map(Vec::as_slice).unwrap_or_default(),
        format: schema["format"].as_str(),
        references: reference.into_iter().collect(),
        weight: keywords.iter().filter_map(|key| schema.get(key)).map(weight).sum(),
    }
}

fn sizes(schema: &Value, min: &str, max: &str) -> Vec<Check> {
    let size = |keyword| number(&schema[keyword]).filter(|&n| n >= 0.0).map(|n| n as u64);
    let least = size(min).filter(|&least| least > 0);
    least.map(Check::MinSize).into_iter().chain(size(max).map(Check::MaxSize)).collect()
}

fn string_checks(schema: &Value, values: &[Value]) -> Vec<Check> {
    let allowed: Vec<_> = values.iter().filter_map(Value::as_str).map(String::from).collect();
    let pattern = schema["pattern"].as_str().filter(|pattern| !pattern.is_empty());
    let mut checks = Vec::from_iter((!allowed.is_empty()).then_some(Check::Enum(allowed)));
    checks.extend(sizes(schema, "minLength", "maxLength"));
    checks.extend(pattern.map(|pattern| Check::Pattern(pattern.into())));
    checks
}

fn number_checks(schema: &Value, values: &[Value]) -> Vec<Check> {
    let allowed: Vec<_> = values.iter().filter_map(Value::as_f64).collect();
    let checks = [
        (!allowed.is_empty()).then_some(Check::NumberEnum(allowed)),
        number(&schema["minimum"]).map(Check::Minimum),
        number(&schema["exclusiveMinimum"]).map(Check::Above),
        number(&schema["maximum"]).map(Check::Maximum),
        number(&schema["exclusiveMaximum"]).map(Check::Below),
        number(&schema["multipleOf"]).filter(|&step| step > 0.0).map(Check::MultipleOf),
    ];
    checks.into_iter().flatten().collect()
}

fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text_weight(text),
        Value::Array(items) => text_weight("") + items.iter().map(weight).sum::<usize>(),
        Value::Object(members) => {
            text_weight("") + members.iter().map(|(k, v)| text_weight(k) + weight(v)).sum::<usize>()
        }
        _ => text_weight(""),
    }
}
