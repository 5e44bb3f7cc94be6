//! Types, alternatives, recursion and the attribute budget.

use ccforge::model::{JsonCause, Type};
use serde_json::json;

use crate::*;

#[test]
fn scalars_and_their_checks() {
    snapshot!(outline(&infer(json!({ "properties": {
        "Choice": { "enum": ["b", "a"] },
        "Constant": { "type": "string", "const": "only" },
        "Count1": { "type": "integer", "minimum": 1, "exclusiveMaximum": 9, "multipleOf": 2 },
        "Days": { "type": "integer", "enum": [1, 7] },
        "Flag": { "type": ["boolean", "null"] },
        "Name": { "type": "string", "minLength": 0, "maxLength": 8, "pattern": "^\\w+$" },
        "NumberOrText": { "type": ["integer", "string"] },
        "Ratio": { "type": ["integer", "number"] },
    }}))));
}

#[test]
fn collections() {
    let pair = json!({ "properties": { "Key": string(), "Value": string() } });
    snapshot!(outline(&infer(json!({ "properties": {
        "Flags": { "patternProperties": { ".*": { "type": ["boolean", "string"] } } },
        "Labels": { "additionalProperties": false, "maxProperties": 3,
                    "patternProperties": { "^a": string(), "^b": string() } },
        "List": { "type": "array", "items": string(), "minItems": 1 },
        "Multiset": { "type": "array", "items": string(), "insertionOrder": false },
        "OrderedSet": { "type": "array", "items": string(), "uniqueItems": true },
        "Pairs": { "type": "array", "items": pair, "insertionOrder": true },
        "Set": { "type": "array", "items": string(), "uniqueItems": true, "insertionOrder": false },
        "Settings": { "type": "array", "items": string(), "arrayType": "AttributeList" },
    }}))));
}

#[test]
fn what_terraform_cannot_type_is_json() {
    snapshot!(outline(&infer(json!({ "properties": {
        "Anything": {},
        "Document": { "type": "object" },
        "Empty": { "type": "object", "additionalProperties": false },
        "Mixed": { "oneOf": [{ "properties": { "A": string() } }, { "items": string() }] },
        "NumberOrWord": { "anyOf": [{ "type": "number" }, { "enum": ["all"] }] },
        "ObjectOrItsText": { "type": ["object", "string"], "properties": { "A": string() } },
        "Policy": { "type": ["object", "string"] },
        "Untyped": { "type": "array" },
    }}))));
}

#[test]
fn recursion_is_json_where_it_re_enters_and_pointers_reach_below() {
    snapshot!(outline(&infer(json!({
        "definitions": {
            "Leaf": { "properties": { "Text": string() } },
            "Nest": { "type": "array", "items": reference("Nest") },
            "Tree": { "required": ["Leaf"], "properties": {
                "Children": { "type": "array", "items": reference("Tree") },
                "Leaf": reference("Leaf"),
            }},
        },
        "properties": { "Nest": reference("Nest"), "Plain": reference("Tree"), "Veiled": reference("Tree") },
        "writeOnlyProperties": ["/properties/Veiled/Children/*/Leaf/Text"],
    }))));
}

#[test]
fn alternatives_merge_into_one_object_with_a_rule() {
    let only = |name: &str| json!({ "properties": { name: string() }, "required": [name], "additionalProperties": false });
    let both = json!({ "A": string(), "B": string(), "C": string() });
    let kind = |kind: &str, needs: &str| json!({ "properties": { "A": { "const": kind } }, "required": ["A", needs] });
    snapshot!(outline(&infer(json!({
        "definitions": { "Word": { "type": "string", "enum": ["x"] } },
        "properties": {
            "AllOf": { "allOf": [only("A"), { "properties": { "A": { "maxLength": 3 }, "B": string() } }] },
            "AnyOf": { "properties": both, "anyOf": [{ "required": ["A"] }, { "required": ["B"] }] },
            "Closed": { "oneOf": [only("A"), only("B")] },
            "Defaulted": { "allOf": [reference("Word"), { "default": "x" }] },
            "Dependent": { "properties": both, "dependencies": { "A": ["B"] }, "minProperties": 1, "maxProperties": 2 },
            "Discriminated": { "properties": both, "oneOf": [kind("b", "B"), kind("c", "C")] },
            "Exclusive": { "properties": both, "dependencies": { "A": { "oneOf": [{ "required": ["B"] }, {}] } } },
            "Nested": { "properties": both, "oneOf": [
                { "required": ["A"] }, { "anyOf": [{ "required": ["B"] }, { "required": ["C"] }] },
            ]},
        },
    }))));
}

#[test]
fn merging_never_refuses_what_the_schema_accepts() {
    let with = |a: Value, needs: &str| json!({ "properties": { "A": a, needs: string() }, "required": [needs] });
    let (short, long) =
        (json!({ "type": "string", "maxLength": 1 }), json!({ "type": "string", "minLength": 5 }));
    snapshot!(outline(&infer(json!({
        "definitions": { "Text": string() },
        "properties": {
            "BesideRef": { "$ref": "#/definitions/Text", "maxLength": 1 },
            "Enums": { "anyOf": [{ "enum": ["a", "b"] }, { "enum": ["b", "c"] }] },
            "Inexact": { "oneOf": [with(short.clone(), "B"), with(long, "C")] },
            "Limits": { "anyOf": [short, string()] },
            "NarrowedInOneBranch": { "properties": { "A": string(), "C": string() },
                                     "anyOf": [with(short, "B"), { "required": ["C"] }] },
        },
    }))));
}

#[test]
fn a_type_over_the_budget_keeps_the_deepest_level_that_fits() {
    let resource = infer(fan_out(60, 10));
    assert_eq!((resource.cut_depth, resource.places().len()), (Some(4), 2 + 10 + 100 + 1000));
    let cut = place(&resource, "top.p0.p9.p3").attribute;
    assert_eq!(cut.ty, Type::Json(Box::new(Type::Object("D3".into())), JsonCause::Budget));
    assert_eq!(resource.shapes.len(), 61, "each definition is one shape");
}

#[test]
fn a_narrow_type_is_cut_only_at_the_depth_limit() {
    assert_eq!(infer(fan_out(31, 1)).cut_depth, None);
    assert_eq!(infer(fan_out(3000, 1)).cut_depth, Some(32));
}
