//! Slips in a schema that was written by hand: a word that means nothing as it stands, and is very
//! like one that would. No guess is acted on, since the schema is the service's too.
//!
//! # Slips
//!
//! A key, a `required` entry or a pointer that means nothing and is very like one that would is a
//! slip, such as `createOnlyProperty` or `/properties/queuename`. So is `"readOnly": true`. In a
//! schema that is not AWS's, `generate` stops at a slip that would lose a flag and warns of the
//! others, with the place and the likely spelling. Only `ccforge lint` shows AWS's own slips. A list
//! of one string may lack its brackets, and a number may stand in quotes. A key with two different
//! values is an error.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::Error;
use crate::load::cfn::{Schema, elements, members, strings};
use crate::model::Slip;
use crate::support::pointer;

const HANDLERS: &[&str] = &["create", "delete", "list", "read", "update"];
const HANDLER_KEYS: &[&str] = &["handlerSchema", "permissions", "timeoutInMinutes"];
const TAGGING_KEYS: &[&str] = &[
    "cloudFormationSystemTags",
    "permissions",
    "tagOnCreate",
    "tagProperty",
    "tagUpdatable",
    "taggable",
];

/// The top-level keys that hold lists of pointers.
const POINTER_LISTS: &[&str] = &[
    "conditionalCreateOnlyProperties",
    "createOnlyProperties",
    "deprecatedProperties",
    "primaryIdentifier",
    "readOnlyProperties",
    "writeOnlyProperties",
];

const OTHER_TOP_KEYS: &[&str] = &[
    "additionalIdentifiers",
    "definitions",
    "documentationUrl",
    "handlers",
    "nonPublicDefinitions",
    "nonPublicProperties",
    "propertyTransform",
    "replacementStrategy",
    "resourceLink",
    "sourceUrl",
    "taggable",
    "tagging",
    "typeConfiguration",
    "typeName",
];

const KEYWORDS: &[&str] = &[
    "$comment",
    "$id",
    "$ref",
    "$schema",
    "additionalProperties",
    "allOf",
    "anyOf",
    "arrayType",
    "const",
    "contains",
    "default",
    "dependencies",
    "description",
    "enum",
    "examples",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "insertionOrder",
    "items",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "not",
    "oneOf",
    "pattern",
    "patternProperties",
    "properties",
    "relationshipRef",
    "required",
    "title",
    "type",
    "uniqueItems",
];

/// Keys that mark a property elsewhere, each with the list that does so here.
const FOREIGN_FLAGS: [(&str, &str); 4] = [
    ("readOnly", "readOnlyProperties"),
    ("writeOnly", "writeOnlyProperties"),
    ("createOnly", "createOnlyProperties"),
    ("deprecated", "deprecatedProperties"),
];

/// Keys that take `true` or `false`, and mean nothing with anything else.
const SWITCHES: [&str; 2] = ["insertionOrder", "uniqueItems"];

/// A schema full of slips is no clearer for listing them all, and each costs a search.
const MAX_SLIPS: usize = 50;

pub fn find(schema: &Schema) -> Vec<Slip> {
    let mut finder = Finder { schema, found: Vec::new(), searches: 0 };
    let json = &schema.json;
    finder.keys(json, &[KEYWORDS, POINTER_LISTS, OTHER_TOP_KEYS].concat());
    finder.keys(&json["handlers"], HANDLERS);
    members(&json["handlers"]).for_each(|(_, handler)| finder.keys(handler, HANDLER_KEYS));
    finder.keys(&json["tagging"], TAGGING_KEYS);
    for entry in POINTER_LISTS.iter().flat_map(|list| elements(&json[list])) {
        finder.pointer(entry);
    }
    finder.contents(json);
    members(&json["definitions"]).for_each(|(_, definition)| finder.schema(definition));
    finder.found
}

struct Finder<'a> {
    schema: &'a Schema,
    found: Vec<Slip>,
    searches: usize,
}

impl<'a> Finder<'a> {
    fn schema(&mut self, schema: &'a Value) {
        self.keys(schema, KEYWORDS);
        let flags = FOREIGN_FLAGS.into_iter().chain([("required", "required")]);
        for (key, list) in flags.filter(|(key, _)| schema[key] == true) {
            let remedy = format!("remove it, and name the property in the list `{list}`");
            self.add(&schema[key], format!("`\"{key}\": true` means nothing here"), remedy, true);
        }
        for key in SWITCHES.into_iter().filter(|key| schema[key].is_string()) {
            let remedy = "write true or false, without quotes".into();
            self.add(&schema[key], format!("`{key}` is a string, and is ignored"), remedy, true);
        }
        self.contents(schema);
    }

    fn contents(&mut self, schema: &'a Value) {
        let branches =
            || ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|it| elements(&schema[it]));
        if let Some(declared) = schema["properties"].as_object() {
            for listing in std::iter::once(schema).chain(branches()) {
                self.required(&listing["required"], declared, &listing["properties"]);
            }
        }
        let below = members(&schema["properties"]).chain(members(&schema["patternProperties"]));
        for inner in below.map(|(_, inner)| inner).chain(schema.get("items")).chain(branches()) {
            self.schema(inner);
        }
    }

    fn keys(&mut self, object: &'a Value, known: &[&'a str]) {
        for (key, value) in members(object).filter(|(key, _)| !known.contains(key)) {
            let absent = known.iter().copied().filter(|it| object.get(it).is_none());
            if let Some(meant) = self.likely(key, absent) {
                let sets_flags = [POINTER_LISTS, HANDLERS, &["required", "handlers"]].concat();
                let message = format!("`{key}` means nothing here, and is ignored");
                self.misspelt(value, message, meant, sets_flags.contains(&meant));
            }
        }
    }

    fn required(&mut self, list: &'a Value, declared: &'a Map<String, Value>, also: &Value) {
        for entry in elements(list) {
            let is_known = |name: &&str| declared.contains_key(*name) || also.get(name).is_some();
            let Some(name) = entry.as_str().filter(|name| !is_known(name)) else { continue };
            if self.searches >= MAX_SLIPS {
                return;
            }
            let listed: BTreeSet<_> = strings(list).collect();
            let others = declared.keys().map(String::as_str).filter(|it| !listed.contains(it));
            if let Some(meant) = self.likely(name, others) {
                let message = format!("`{name}` is required, but is not declared");
                self.misspelt(entry, message, meant, true);
            }
        }
    }

    /// Follows a pointer as far as it goes, and respells the names that lead nowhere.
    fn pointer(&mut self, entry: &'a Value) {
        let Some(written) = entry.as_str() else { return };
        let mut segments = written.trim_start_matches(['#', '/']).split('/').peekable();
        segments.next_if(|first| first.eq_ignore_ascii_case("properties"));
        let (mut at, mut meant) = (&self.schema.json, String::from("/properties"));
        for segment in segments {
            let mut name = segment;
            if segment != "*" {
                let Some(declared) = self.properties_of(at) else { return };
                if !declared.contains_key(name) {
                    let Some(near) = self.likely(name, declared.keys().map(String::as_str)) else {
                        return;
                    };
                    name = near;
                }
                at = &declared[name];
            }
            meant.extend(["/", name]);
        }
        let is_listed = |list: &&str| {
            let list = &self.schema.json[list];
            elements(list).iter().any(|it| std::ptr::eq(it, entry))
                && strings(list).any(|it| it == meant)
        };
        if pointer::properties(written) != pointer::properties(&meant)
            && !POINTER_LISTS.iter().any(is_listed)
        {
            let message = format!("`{written}` leads nowhere, and is ignored");
            self.misspelt(entry, message, &meant, true);
        }
    }

    /// The properties of a schema, or of what it refers to or holds.
    fn properties_of(&self, schema: &'a Value) -> Option<&'a Map<String, Value>> {
        let inner = |schema: &&'a Value| match schema["$ref"].as_str() {
            Some(reference) => self.schema.json.pointer(reference.strip_prefix('#')?),
            None => schema.get("items"),
        };
        let mut chain = std::iter::successors(Some(schema), inner).take(16);
        let owner = chain.find(|schema| schema.get("properties").is_some())?;
        owner["properties"].as_object()
    }

    /// The candidate that differs only in case, in punctuation, or in a letter or two of many.
    fn likely<'c>(
        &mut self,
        written: &str,
        candidates: impl Iterator<Item = &'c str>,
    ) -> Option<&'c str> {
        if self.searches >= MAX_SLIPS || written.len() > 255 {
            return None;
        }
        self.searches += 1;
        let plain = |text: &str| text.replace(['_', '-', ' '], "").to_lowercase();
        let written = plain(written);
        let allowed = match written.len() {
            0..5 => 0,
            5..10 => 1,
            10..16 => 2,
            // `Property` is three letters from `Properties`.
            _ => 3,
        };
        let near = candidates.filter(|it| it.len().abs_diff(written.len()) <= 8);
        let distances = near.map(|it| (strsim::osa_distance(&written, &plain(it)), it));
        distances.filter(|(distance, _)| *distance <= allowed).min().map(|(_, it)| it)
    }

    fn misspelt(&mut self, at: &Value, message: String, meant: &str, loses_a_flag: bool) {
        self.add(at, message, format!("if it means `{meant}`, write that"), loses_a_flag);
    }

    fn add(&mut self, at: &Value, message: String, remedy: String, loses_a_flag: bool) {
        if self.found.len() < MAX_SLIPS {
            let place = pointer::find(&self.schema.json, at).unwrap_or_default();
            let error = Error::new(&self.schema.file, message, remedy).at(place);
            self.found.push(Slip { error, loses_a_flag });
        }
    }
}
