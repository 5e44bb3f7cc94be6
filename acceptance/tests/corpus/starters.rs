//! The starter schemas agree with AWS's in everything that they state, and share no sentence.

use std::collections::BTreeSet;
use std::fs::{self, File};

use ccforge_acceptance::{august_bundle, repository};
use serde_json::{Map, Value, json};

/// The lists of pointers, which must hold every one of AWS's that the starter has a property for.
const POINTER_LISTS: [&str; 5] = [
    "conditionalCreateOnlyProperties",
    "createOnlyProperties",
    "deprecatedProperties",
    "readOnlyProperties",
    "writeOnlyProperties",
];

#[test]
fn starters_agree_with_aws() {
    let pairs = starters_and_originals();
    assert_eq!(pairs.len(), 10);
    for (ours, aws) in &pairs {
        assert_eq!(Comparison::of(ours, aws), Vec::<String>::new(), "{}", ours["typeName"]);
        let (our_sentences, their_sentences) = (sentences(ours), sentences(aws));
        let shared: Vec<_> = our_sentences.intersection(&their_sentences).collect();
        assert!(shared.is_empty(), "{} repeats AWS: {shared:?}", ours["typeName"]);
    }
}

#[test]
fn the_comparison_notices_each_kind_of_disagreement() {
    let pairs = starters_and_originals();
    let (ours, aws) = pairs.iter().find(|(ours, _)| ours["typeName"] == "AWS::IAM::Role").unwrap();
    for (pointer, wrong) in [
        ("/properties/Path/default", json!("/x/")),
        ("/properties/Path/type", json!("integer")),
        ("/properties/Path", json!({"type": "string"})),
        ("/definitions/Policy/required", json!(["PolicyName"])),
        ("/definitions/Tag/properties", json!({"Name": {"type": "string"}})),
        ("/createOnlyProperties", json!(["/properties/Path"])),
        ("/handlers/list/permissions", json!(["iam:ListUsers"])),
        ("/tagging/tagUpdatable", json!(false)),
    ] {
        let mut changed = ours.clone();
        *changed.pointer_mut(pointer).unwrap() = wrong;
        assert_ne!(Comparison::of(&changed, aws), Vec::<String>::new(), "{pointer}");
    }
}

fn starters_and_originals() -> Vec<(Value, Value)> {
    let mut bundle = zip::ZipArchive::new(File::open(august_bundle()).unwrap()).unwrap();
    let files = fs::read_dir(repository().join(ccforge::TYPES_DIR)).unwrap();
    let pair = |file: fs::DirEntry| {
        let original = bundle.by_name(file.file_name().to_str().unwrap()).unwrap();
        let ours = serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap();
        (ours, serde_json::from_reader(std::io::BufReader::new(original)).unwrap())
    };
    files.map(Result::unwrap).map(pair).collect()
}

/// A starter may leave things out only if its description says so.
struct Comparison<'a> {
    ours: &'a Value,
    aws: &'a Value,
    is_subset: bool,
    /// Pairs of references that are being compared or have been.
    seen: BTreeSet<String>,
    differences: Vec<String>,
}

impl<'a> Comparison<'a> {
    fn of(ours: &'a Value, aws: &'a Value) -> Vec<String> {
        let is_subset = ours["description"].as_str().unwrap().contains("subset");
        let mut comparison =
            Self { ours, aws, is_subset, seen: BTreeSet::new(), differences: Vec::new() };
        comparison.schemas("", ours, aws);
        for list in POINTER_LISTS {
            let expected: BTreeSet<_> = members(&aws[list])
                .into_iter()
                .filter(|pointer| has_property(ours, pointer))
                .collect();
            comparison.check(list, members(&ours[list]) == expected);
        }
        let mut transforms = aws["propertyTransform"].as_object().cloned().unwrap_or_default();
        transforms.retain(|pointer, _| has_property(ours, pointer));
        let stated = ours["propertyTransform"].as_object().cloned().unwrap_or_default();
        comparison.check("propertyTransform", stated == transforms);
        comparison.differences
    }

    fn check(&mut self, place: &str, agrees: bool) {
        if !agrees {
            self.differences.push(place.into());
        }
    }

    fn schemas(&mut self, place: &str, ours: &Value, aws: &Value) {
        let references = format!("{} {}", ours["$ref"], aws["$ref"]);
        if ours["$ref"].is_string() && aws["$ref"].is_string() && !self.seen.insert(references) {
            return;
        }
        let (ours, aws) = (resolved(self.ours, ours), resolved(self.aws, aws));
        for (keyword, stated) in &ours {
            let theirs = aws.get(keyword).unwrap_or(&Value::Null);
            self.keyword(&format!("{place}/{keyword}"), keyword, stated, theirs);
        }
        // Leaving one of these out would state something else.
        let is_telling = |keyword: &str, value: &Value| match keyword {
            "type" | "items" => true,
            "required" => !members(value).is_empty(),
            "uniqueItems" => value == true,
            "insertionOrder" => value == false && aws["type"] == "array",
            "default" | "enum" | "pattern" | "minimum" | "maximum" | "minItems" | "maxItems"
            | "minLength" | "maxLength" | "oneOf" => !self.is_subset,
            _ => false,
        };
        let omitted = aws
            .iter()
            .filter(|(keyword, value)| !ours.contains_key(*keyword) && is_telling(keyword, value));
        let omitted: Vec<_> =
            omitted.map(|(keyword, _)| format!("{place} lacks {keyword}")).collect();
        self.differences.extend(omitted);
    }

    fn keyword(&mut self, place: &str, keyword: &str, ours: &Value, aws: &Value) {
        match (keyword, ours) {
            ("description" | "definitions" | "propertyTransform", _) => {}
            _ if POINTER_LISTS.contains(&keyword) => {}
            ("properties" | "patternProperties" | "handlers", Value::Object(stated)) => {
                let is_whole = aws.as_object().is_some_and(|all| all.len() == stated.len());
                self.check(place, is_whole || (self.is_subset && keyword == "properties"));
                for (name, schema) in stated {
                    self.check(&format!("{place}/{name}"), aws[name].is_object());
                    self.schemas(&format!("{place}/{name}"), schema, &aws[name]);
                }
            }
            ("items" | "handlerSchema" | "tagging", _) => self.schemas(place, ours, aws),
            ("oneOf", Value::Array(branches)) => {
                self.check(place, aws.as_array().is_some_and(|all| all.len() == branches.len()));
                for (index, branch) in branches.iter().enumerate() {
                    self.schemas(&format!("{place}/{index}"), branch, &aws[index]);
                }
            }
            ("permissions", _) if self.is_subset => {
                self.check(place, members(ours).is_subset(&members(aws)))
            }
            ("permissions" | "required" | "enum" | "type", Value::Array(_)) => {
                self.check(place, members(ours) == members(aws))
            }
            _ => self.check(place, ours == aws),
        }
    }
}

/// The keywords of a schema, with those of what it refers to.
fn resolved(root: &Value, schema: &Value) -> Map<String, Value> {
    let mut own = schema.as_object().cloned().unwrap_or_default();
    let Some(Value::String(reference)) = own.remove("$ref") else { return own };
    let mut keywords = resolved(root, root.pointer(reference.split_once('#').unwrap().1).unwrap());
    keywords.extend(own);
    keywords
}

fn has_property(root: &Value, pointer: &str) -> bool {
    let step = |schema: Value, name: &str| {
        let mut keywords = resolved(root, &schema);
        if name == "*" {
            keywords.remove("items")
        } else {
            keywords.get("properties")?.get(name).cloned()
        }
    };
    pointer.split('/').skip(2).try_fold(root.clone(), step).is_some()
}

fn members(list: &Value) -> BTreeSet<String> {
    let text = |member: &Value| member.as_str().map_or_else(|| member.to_string(), String::from);
    list.as_array().into_iter().flatten().map(text).collect()
}

fn sentences(schema: &Value) -> BTreeSet<String> {
    match schema {
        Value::Array(items) => items.iter().flat_map(sentences).collect(),
        Value::Object(keywords) => {
            let description =
                keywords.get("description").and_then(Value::as_str).unwrap_or_default();
            let plain =
                ccforge::outputs::prose::plain(description).to_lowercase().replace('\n', " ") + " ";
            let own = plain.split(". ").map(str::trim).filter(|sentence| !sentence.is_empty());
            own.map(String::from).chain(keywords.values().flat_map(sentences)).collect()
        }
        _ => BTreeSet::new(),
    }
}
