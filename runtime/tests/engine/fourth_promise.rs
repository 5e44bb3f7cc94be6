//! An apply changes what its plan shows and nothing else: a seeded property test on random types,
//! each with a random table of behaviours.

use std::collections::{BTreeMap, BTreeSet};

use ccforge_runtime::engine::{Engine, Refusals, TagPolicy, to_document};
use ccforge_runtime::schema::*;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::properties::{arbitrary, edited};
use crate::table::{self, Entry, Kind};
use crate::widget::{TEXT, optional, required};
use crate::world::value;

const SEEDS: u64 = 1500;
const NAMES: [(&str, &str); 5] = [("a", "A"), ("b", "B"), ("c", "C"), ("d", "D"), ("e", "E")];
const NUMBER: Type = Type::Integer(&[Check::Maximum(5.0)]);

type Place = Vec<&'static str>;

#[test]
fn the_patched_model_differs_from_the_read_only_where_the_plan_or_the_table_says() {
    let mut patched = 0;
    for seed in 0..SEEDS {
        let outcome = std::panic::catch_unwind(|| holds(&mut Rng::with_seed(seed)));
        patched += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} fails")));
    }
    assert!(patched > SEEDS / 2, "only {patched} cases sent a patch");
}

/// Creates, reads, edits and updates one resource. False if the edit gave nothing to send.
fn holds(random: &mut Rng) -> bool {
    let mut table = Vec::new();
    let shape = shape(random, &[], &mut table);
    let engine = Engine { resource: table::resource(shape, &table), tags: &TagPolicy::default() };
    let (ty, table) = (Type::Object(shape), &table[..]);

    let config = arbitrary(random, ty);
    let planned = engine.plan(&value(&config), None).unwrap().planned;
    let read = reported(random, table, &[], ty, &engine.creation(&planned).unwrap().to_json());
    let state = match random.u8(..4) {
        0 => engine.import(&read),
        _ => engine.settle(None, &planned, Some(&read)).unwrap().0,
    };
    let state = engine.refresh(&state, &read).unwrap();
    let plan = engine.plan(&value(&edited(random, ty, &config)), Some(&state)).unwrap();
    let update = engine.update(&state.value, &plan.planned, &read, &Refusals::default()).unwrap();
    let Some(update) = update.filter(|_| plan.replace.is_empty()) else { return false };
    let patch: json_patch::Patch = serde_json::from_str(&update.patch.to_string()).unwrap();
    let mut model = read.clone();
    json_patch::patch(&mut model, &patch).unwrap();

    let [before, after] = [&state.value, &plan.planned.value].map(|it| to_document(shape, it));
    let shown = differences(ty, &before, &after);
    let mut gone = objects(ty, &before);
    gone.retain(|object| !objects(ty, &after).contains(object));
    for (pointer, place) in differences(ty, &read, &model) {
        let is_shown = shown.iter().any(|(it, _)| *it == pointer)
            || gone.iter().any(|object| pointer.starts_with(object));
        let is_reordered = has(table, &place, |kind| matches!(kind, Kind::Unordered))
            && shown.iter().any(|(it, _)| it.starts_with(&pointer));
        assert!(
            is_shown || is_reordered || is_resent(table, ty, &place),
            "{pointer} changes unseen\nread    {read}\nstate   {before}\nplanned {after}\npatch   {patch}"
        );
    }
    true
}

fn shape(random: &mut Rng, at: &[&'static str], table: &mut Vec<Entry>) -> &'static Shape {
    let names = &NAMES[..random.usize(2..=NAMES.len())];
    let mut attributes = Vec::new();
    for (name, property) in names {
        let place = |property| -> &'static [&'static str] { [at, &[property]].concat().leak() };
        let (path, sibling) = (place(property), place(names[random.usize(..names.len())].1));
        let mut attribute = optional(name, property, ty(random, path, table));
        let is_scalar = matches!(attribute.ty, Type::String(_) | Type::Integer(_));
        let mut kinds = Vec::new();
        match (random.u8(..12), attribute.ty) {
            (0, _) if is_scalar => attribute.write_only = true,
            (1, _) if is_scalar => {
                attribute.write_only = true;
                kinds.push(Kind::Resend(false));
            }
            (2, _) if is_scalar => attribute.presence = Presence::ReadOnly,
            (3, _) if is_scalar && at.is_empty() => attribute.replace = Replace::Always,
            (4, Type::Integer(_)) => {
                attribute.default = Some(DefaultValue::Shown(Literal::Integer(1)))
            }
            (5, Type::Integer(_)) => kinds.push(Kind::Reset(Some(Literal::Integer(5)))),
            (4 | 5, Type::String(_)) => kinds.push(Kind::Spelling(Spelling::AnyCase)),
            (4, Type::List(..)) => kinds.push(Kind::EmptyRefused),
            (5, Type::List(_, Order::Ordered, _)) => kinds.push(Kind::Unordered),
            (6, _) if sibling != path => kinds.push(Kind::DerivedFrom(vec![sibling].leak())),
            _ => {}
        }
        let trust = if random.bool() { Trust::Fact } else { Trust::Guess };
        table.extend(kinds.into_iter().map(|kind| Entry { path, kind, trust }));
        attributes.push(attribute);
    }
    if at.last() == Some(&"*") {
        let path = at[..at.len() - 1].to_vec().leak();
        table.push(Entry { path, kind: Kind::Key(&["Name"]), trust: Trust::Guess });
        attributes.push(required("name", "Name", TEXT));
    }
    Box::leak(Box::new(Shape { attributes: attributes.leak(), ..Shape::BASE }))
}

fn ty(random: &mut Rng, at: &[&'static str], table: &mut Vec<Entry>) -> Type {
    let order = if random.bool() { Order::Ordered } else { Order::Unordered };
    match random.u8(..if at.len() < 3 { 10 } else { 8 }) {
        0..3 => TEXT,
        3..5 => NUMBER,
        5 => Type::List(&TEXT, order, &[]),
        6 => Type::Map(&TEXT, &[]),
        7 => Type::Json(&Type::Map(&Type::Any, &[])),
        8 => Type::Object(shape(random, at, table)),
        _ => {
            let element = Type::Object(shape(random, &[at, &["*"]].concat(), table));
            Type::List(Box::leak(Box::new(element)), order, &[])
        }
    }
}

/// A model as a service reads it back: filled in, respelled, reordered, and past our schema.
fn reported(
    random: &mut Rng,
    table: &[Entry],
    at: &[&'static str],
    ty: Type,
    model: &Json,
) -> Json {
    match (ty, model) {
        (_, Json::Null) if random.bool() => Json::Null,
        (Type::String(_), Json::Null) => "filled".into(),
        (Type::Integer(_), Json::Null) => 9.into(),
        (Type::List(..), Json::Null) => json!([]),
        (Type::Object(shape), _) => {
            let mut object = json!({"Newer": "than our schema"});
            for each in shape.attributes.iter().filter(|each| !each.write_only) {
                let at = [at, &[each.property]].concat();
                match reported(random, table, &at, each.ty, &model[each.property]) {
                    Json::Null => {}
                    member => object[each.property] = member,
                }
            }
            object
        }
        (Type::List(element, ..), Json::Array(elements)) => {
            let below = [at, &["*"]].concat();
            let mut elements: Vec<_> = elements
                .iter()
                .map(|each| reported(random, table, &below, *element, each))
                .collect();
            if is_unordered(table, at, ty) {
                random.shuffle(&mut elements);
            }
            elements.into()
        }
        (_, Json::String(text)) if has(table, at, |kind| matches!(kind, Kind::Spelling(_))) => {
            text.to_uppercase().into()
        }
        _ => model.clone(),
    }
}

fn has(table: &[Entry], at: &[&str], wanted: impl Fn(Kind) -> bool) -> bool {
    table.iter().any(|entry| entry.path == at && wanted(entry.kind))
}

fn is_unordered(table: &[Entry], at: &[&str], ty: Type) -> bool {
    matches!(ty, Type::List(_, Order::Unordered, _))
        || has(table, at, |kind| matches!(kind, Kind::Unordered))
}

fn is_resent(table: &[Entry], root: Type, place: &[&str]) -> bool {
    let (mut ty, mut write_only) = (root, false);
    for step in place {
        (ty, write_only) = match ty {
            Type::Object(shape) => match shape.property(step) {
                Some(each) => (each.ty, each.write_only),
                None => return false,
            },
            Type::List(element, ..) => (*element, false),
            _ => return false,
        };
    }
    // The write-only members of a nested object go out together when one of them changes.
    write_only && (place.len() > 1 || !has(table, place, |kind| matches!(kind, Kind::Resend(_))))
}

/// Each value of a model, by its pointer and its place. An element goes by its name, the order of a
/// list is a value of its own, and an object is null.
type Flat = BTreeMap<(String, Place), Json>;

fn differences(ty: Type, a: &Json, b: &Json) -> BTreeSet<(String, Place)> {
    let [a, b] = [a, b].map(|model| flat(ty, model));
    let differs =
        |key: &&_| a.get(*key).unwrap_or(&Json::Null) != b.get(*key).unwrap_or(&Json::Null);
    a.keys().chain(b.keys()).filter(differs).cloned().collect()
}

fn objects(ty: Type, model: &Json) -> Vec<String> {
    flat(ty, model).into_iter().filter(|(_, it)| it.is_null()).map(|((it, _), _)| it).collect()
}

fn flat(ty: Type, model: &Json) -> Flat {
    let mut found = Flat::new();
    flatten((String::new(), Vec::new()), ty, model, &mut found);
    found
}

fn flatten(at: (String, Place), ty: Type, model: &Json, found: &mut Flat) {
    let below = |name: &str, step| (format!("{}{name}/", at.0), [&at.1[..], &[step]].concat());
    let own = match (ty, model) {
        (_, Json::Null) => return,
        (Type::Object(shape), _) => {
            let declared = shape.attributes.iter().map(|each| (each.property, each.ty));
            for (property, ty) in declared.chain([("Newer", TEXT)]) {
                flatten(below(property, property), ty, &model[property], found);
            }
            Json::Null
        }
        (Type::List(element, order, _), Json::Array(elements)) => {
            let name = |each: &Json| each.get("Name").unwrap_or(each).to_string();
            for each in elements.iter().filter(|each| each.is_object()) {
                flatten(below(&name(each), "*"), *element, each, found);
            }
            let mut names: Vec<_> = elements.iter().map(name).collect();
            if order == Order::Unordered {
                names.sort();
            }
            if names.is_empty() {
                return;
            }
            names.into()
        }
        _ => model.clone(),
    };
    found.insert(at, own);
}
