//! The inferred references, against the values that AWS accepted in the same places.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use ccforge::model::{Resource, Shape, Type};
use ccforge::outputs::example::Mention;
use ccforge_acceptance::shared;
use serde_json::Value;

use super::EXAMPLES;

/// The kinds of value that were declared at each place, with where it stands.
type Places<'a> = BTreeMap<String, (Mention<'a>, BTreeSet<String>)>;

#[test]
fn references_name_the_kind_of_thing_that_aws_accepted() {
    let recordings = fs::read_to_string(shared().join("recordings/aws.jsonl")).unwrap();
    let (mut places, mut reported) = (Places::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for line in recordings.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let Some(resource) = EXAMPLES.provider.resource(case["type"].as_str().unwrap()) else {
            continue;
        };
        collect(
            resource,
            resource.root_shape(),
            "",
            &resource.name,
            &case["declared"],
            &mut places,
        );
        for attribute in &resource.root_shape().attributes {
            let kinds = reported.entry((&resource.name, attribute.name.clone())).or_default();
            kinds.extend(case["read"][&attribute.property].as_str().map(kind));
        }
    }

    let (mut right, mut wrong, mut missed, mut by_name) = (0, Vec::new(), 0, 0);
    for (place, (mention, declared)) in &places {
        let targets = EXAMPLES.references.taken_by(*mention);
        let Some(target) = targets.first() else {
            missed += usize::from(declared.iter().any(|kind| kind != PLAIN));
            continue;
        };
        // Only the first is judged, since that is the one that examples use.
        let (resource, attribute) = (target.resource, &target.attribute);
        let known = reported.get(&(&resource.name, attribute.clone())).filter(|it| !it.is_empty());
        by_name += usize::from(known.is_none());
        let fits = |kind: &String| {
            known.map_or_else(|| could_be(kind, resource, attribute), |it| it.contains(kind))
        };
        if declared.iter().any(fits) {
            right += 1;
        } else {
            wrong.push(format!("{place} took {declared:?}, not {}.{attribute}", resource.name));
        }
    }
    let judged = right + wrong.len();
    println!(
        "{wrong:#?}\n{right} of {judged} references are right, {by_name} of them judged by name."
    );
    println!("{missed} places took an ARN or an id, and have no reference.");
    assert!(judged >= 200 && right * 100 >= judged * 90);
}

/// Judges an attribute that no recording reports, by the type's name and IAM actions.
fn could_be(kind: &str, resource: &Resource, attribute: &str) -> bool {
    let noun = resource.type_name.rsplit("::").next().unwrap().to_lowercase();
    // As `rtb` is short for a route table.
    let abbreviates = |short: &str| {
        let mut letters = noun.chars();
        short
            .to_lowercase()
            .chars()
            .filter(char::is_ascii_alphabetic)
            .all(|it| letters.any(|other| other == it))
    };
    match kind.split(':').collect::<Vec<_>>()[..] {
        ["arn", service, ty] => {
            let mut actions =
                resource.handlers.create.permissions.iter().map(|it| it.to_lowercase());
            attribute.ends_with("arn")
                && actions.any(|action| action.starts_with(&format!("{service}:")))
                && abbreviates(ty)
        }
        [PLAIN] => !attribute.ends_with("arn"),
        _ => attribute.ends_with("_id") && abbreviates(kind),
    }
}

fn collect<'a>(
    owner: &'a Resource,
    shape: &'a Shape,
    parent: &'a str,
    path: &str,
    value: &Value,
    places: &mut Places<'a>,
) {
    for attribute in &shape.attributes {
        let Some(value) = value.get(&attribute.property) else { continue };
        let path = format!("{path}.{}", attribute.name);
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match (attribute.ty.leaf(), value) {
                (Type::Object(name), _) => {
                    collect(owner, owner.shape(name), &attribute.property, &path, value, places)
                }
                (Type::String(_), Value::String(text)) if !text.is_empty() => {
                    let mention = Mention { owner, parent, attribute };
                    places
                        .entry(path.clone())
                        .or_insert((mention, BTreeSet::new()))
                        .1
                        .insert(kind(text));
                }
                _ => {}
            }
        }
    }
}

/// A name, or an id that does not say what it is of.
const PLAIN: &str = "plain";

/// The service and the type of resource in an ARN, or the prefix of an id such as `subnet-0a1b2c3d`.
fn kind(text: &str) -> String {
    if let ["arn", _, service, _, _, resource] = text.splitn(6, ':').collect::<Vec<_>>()[..] {
        let ty = resource.split_once(['/', ':']).map_or("", |(ty, _)| ty);
        return format!("arn:{service}:{}", if service == "s3" { "" } else { ty });
    }
    match text.rsplit_once('-') {
        Some((prefix, hex)) if hex.len() == 17 && hex.bytes().all(|it| it.is_ascii_hexdigit()) => {
            prefix.into()
        }
        _ => PLAIN.into(),
    }
}
