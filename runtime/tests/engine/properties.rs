//! Seeded property tests. The service panics at any patch that touches a protected path, and the
//! world at any plan or result that Terraform would refuse, so every test here checks those too.

use std::ops::Range;

use ccforge_runtime::engine::{TagPolicy, to_document};
use ccforge_runtime::schema::{Order, Presence, Replace, Type};
use ccforge_runtime::value::Value;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::service::FILLED;
use crate::widget::WIDGET;
use crate::world::{UNKNOWN, World, fulfils, json, value};

const SEEDS: Range<u64> = 0..150;
const ROOT: Type = Type::Object(WIDGET.shape);

/// Runs a property on a random widget for each seed, and names the seed that fails.
fn for_each_widget(property: impl Fn(&mut Rng, &mut World, Json) + std::panic::RefUnwindSafe) {
    for seed in SEEDS {
        let outcome = std::panic::catch_unwind(|| {
            let mut random = Rng::with_seed(seed);
            let config = arbitrary(&mut random, ROOT);
            let mut world =
                World::create(&WIDGET, default_tags(&mut random), &value(&config), seed);
            property(&mut random, &mut world, config);
        });
        assert!(outcome.is_ok(), "seed {seed} fails");
    }
}

#[test]
fn each_patch_gives_the_configured_model_and_then_the_plan_is_empty() {
    for_each_widget(|random, world, mut config| {
        for _ in 0..4 {
            assert_holds(world, &config);
            world.assert_empty_plan(&value(&config));
            config = edited(random, ROOT, &config);
            if random.u8(..4) == 0 {
                world.tags = default_tags(random);
            }
            if let Some(plan) = world.plan(&value(&config)) {
                assert_eq!(plan.replace, [], "{config} replaces {}", json(&world.state.value));
                world.update(&plan);
            }
        }
    });
}

#[test]
fn changing_any_configured_value_is_planned_and_replaces_only_if_it_is_create_only() {
    for_each_widget(|_, world, config| {
        for pointer in scalars(&config, "") {
            let mut changed = config.clone();
            change(changed.pointer_mut(&pointer).unwrap());
            let plan = world
                .plan(&value(&changed))
                .unwrap_or_else(|| panic!("{pointer} of {config} is not planned"));
            let is_create_only = ["/name", "/seed", "/network/family"].contains(&pointer.as_str());
            assert_eq!(!plan.replace.is_empty(), is_create_only, "{pointer} of {config}");
        }
    });
}

#[test]
fn drift_in_any_configured_value_is_planned_back() {
    for_each_widget(|random, world, config| {
        let is_fixed = |pointer: &str| {
            ["/Name", "/Network/Family"].contains(&pointer) || pointer.ends_with("/Serial")
        };
        let read = world.service.read();
        let is_configured = |found: &Json| {
            found.as_str().is_some_and(|text| text.starts_with('v')) || found.is_number()
        };
        let pointers = scalars(&read, "")
            .into_iter()
            .filter(|each| !is_fixed(each) && is_configured(read.pointer(each).unwrap()));
        let Some(pointer) = random.choice(pointers.collect::<Vec<_>>()) else { return };
        change(world.service.model.pointer_mut(&pointer).unwrap());
        let plan = world
            .plan(&value(&config))
            .unwrap_or_else(|| panic!("drift at {pointer} of {read} is not planned"));
        assert_eq!(plan.replace, []);
        world.update(&plan);
        // A tag under another key is someone else's, where the resource configures none.
        if !pointer.starts_with("/Tags") {
            assert_holds(world, &config);
        }
        world.assert_empty_plan(&value(&config));
    });
}

#[test]
fn an_import_is_never_replaced_and_converges_in_one_apply() {
    for_each_widget(|_, world, config| {
        world.import();
        if let Some(plan) = world.plan(&value(&config)) {
            assert_eq!(plan.replace, [], "{config}");
            world.update(&plan);
        }
        assert_holds(world, &config);
        world.assert_empty_plan(&value(&config));
    });
}

#[test]
fn state_without_private_state_plans_nothing() {
    for_each_widget(|_, world, config| {
        world.state.private = Default::default();
        world.assert_empty_plan(&value(&config));
    });
}

#[test]
fn an_unknown_value_is_planned_as_unknown_and_its_later_plan_agrees() {
    for_each_widget(|random, world, config| {
        let Some(pointer) = random.choice(scalars(&config, "")) else { return };
        let mut hidden = config.clone();
        *hidden.pointer_mut(&pointer).unwrap() = UNKNOWN.into();
        let early =
            world.plan(&value(&hidden)).expect("an unknown value is a change").planned.value;
        let mut resolved = config.clone();
        change(resolved.pointer_mut(&pointer).unwrap());
        let late = world.plan(&value(&resolved)).expect("another value is a change").planned.value;
        // Terraform cannot line up the elements of sets that hold unknown values, and does not try.
        let without_sets = |mut planned: Value| {
            planned.set("matchers", Value::Null);
            planned
        };
        if !pointer.contains("/ports/") {
            assert!(
                fulfils(&without_sets(early.clone()), &without_sets(late.clone())),
                "{pointer}\n{}\n{}",
                json(&early),
                json(&late)
            );
        }
    });
}

/// The service has what is configured, the default tags, and beyond that only its own values.
#[track_caller]
fn assert_holds(world: &World, config: &Json) {
    let mut wanted = to_document(WIDGET.shape, &value(config));
    let mut tags = wanted["Tags"].as_array().cloned().unwrap_or_default();
    for (key, value) in &world.tags.defaults {
        if tags.iter().all(|tag| tag["Key"] != *key) {
            tags.push(json!({"Key": key, "Value": value}));
        }
    }
    wanted["Tags"] = tags.into();
    assert_eq!(essence(ROOT, &world.service.model), essence(ROOT, &wanted), "configured {config}");
}

/// A model without what the service adds, and with unordered lists sorted.
fn essence(ty: Type, model: &Json) -> Json {
    let essence = match (ty, model) {
        (Type::Object(shape), Json::Object(_)) => {
            let members =
                shape.attributes.iter().filter(|each| each.presence != Presence::ReadOnly);
            let members =
                members.map(|each| (each.property, essence(each.ty, &model[each.property])));
            members
                .filter(|(_, member)| {
                    ![Json::Null, json!({}), json!(FILLED), json!(1000)].contains(member)
                })
                .collect()
        }
        (Type::List(element, ..) | Type::Set(element, _), Json::Array(elements)) => {
            let mut elements: Vec<_> = elements
                .iter()
                .filter(|each| each["Key"] != "aws:owner")
                .map(|each| essence(*element, each))
                .collect();
            if !matches!(ty, Type::List(_, Order::Ordered, _)) {
                elements.sort_by_cached_key(Json::to_string);
            }
            elements.into()
        }
        _ => model.clone(),
    };
    if essence == json!([]) { Json::Null } else { essence }
}

fn default_tags(random: &mut Rng) -> TagPolicy {
    let defaults = (0..random.usize(..3)).map(|_| (word(random), word(random))).collect();
    TagPolicy { defaults, ..TagPolicy::default() }
}

/// Few words, so that elements often resemble each other.
fn word(random: &mut Rng) -> String {
    format!("v{}", random.u8(..4))
}

pub fn arbitrary(random: &mut Rng, ty: Type) -> Json {
    match ty {
        Type::Object(shape) => {
            let settable =
                shape.attributes.iter().filter(|each| each.presence != Presence::ReadOnly);
            let chosen: Vec<_> = settable
                .filter(|each| each.presence == Presence::Required || random.bool())
                .collect();
            chosen.into_iter().map(|each| (each.name, arbitrary(random, each.ty))).collect()
        }
        Type::List(element, ..) | Type::Set(element, _) => {
            distinct(ty, (0..random.usize(..4)).map(|_| arbitrary(random, *element)).collect())
        }
        Type::Map(element, _) => {
            (0..random.usize(..3)).map(|_| (word(random), arbitrary(random, *element))).collect()
        }
        Type::Json(_) => format!("{{ \"{}\": [\"{}\"] }}", word(random), word(random)).into(),
        Type::Integer(_) => random.u8(..4).into(),
        _ => word(random).into(),
    }
}

/// The elements without repeated keys, or in a set repeated values.
fn distinct(ty: Type, elements: Vec<Json>) -> Json {
    let mut kept: Vec<Json> = Vec::new();
    for element in elements {
        let same_key = |other: &Json| {
            ["key", "name"].iter().any(|key| element.get(key).is_some_and(|own| other[key] == *own))
        };
        if !kept
            .iter()
            .any(|other| same_key(other) || (matches!(ty, Type::Set(..)) && *other == element))
        {
            kept.push(element);
        }
    }
    kept.into()
}

/// The configuration with values changed, added, removed and reordered, but nothing create-only.
pub fn edited(random: &mut Rng, ty: Type, config: &Json) -> Json {
    match ty {
        Type::Object(shape) => {
            let members = shape
                .attributes
                .iter()
                .filter(|each| each.presence != Presence::ReadOnly)
                .map(|each| {
                    let old = &config[each.name];
                    let new = match random.u8(..6) {
                        _ if each.replace == Replace::Always => old.clone(),
                        // The model that a patch applies to has no write-only value to remove.
                        0 if each.write_only => old.clone(),
                        0 if each.presence != Presence::Required && old.get("family").is_none() => {
                            Json::Null
                        }
                        1 if !matches!(each.ty, Type::Object(_)) => arbitrary(random, each.ty),
                        1..4 if !old.is_null() || matches!(each.ty, Type::Object(_)) => {
                            edited(random, each.ty, old)
                        }
                        _ => old.clone(),
                    };
                    (each.name, new)
                });
            members.filter(|(_, member)| !member.is_null()).collect()
        }
        Type::List(element, ..) | Type::Set(element, _) => {
            let old = config.as_array().into_iter().flatten();
            let mut elements: Vec<_> = old.map(|each| edited(random, *element, each)).collect();
            elements.retain(|_| random.u8(..4) > 0);
            if random.bool() {
                elements.insert(random.usize(..=elements.len()), arbitrary(random, *element));
            }
            if random.u8(..3) == 0 {
                random.shuffle(&mut elements);
            }
            distinct(ty, elements)
        }
        _ => config.clone(),
    }
}

/// The pointer of each scalar.
fn scalars(json: &Json, at: &str) -> Vec<String> {
    match json {
        Json::Object(members) => {
            members.iter().flat_map(|(key, each)| scalars(each, &format!("{at}/{key}"))).collect()
        }
        Json::Array(elements) => elements
            .iter()
            .enumerate()
            .flat_map(|(index, each)| scalars(each, &format!("{at}/{index}")))
            .collect(),
        _ => vec![at.to_owned()],
    }
}

fn change(scalar: &mut Json) {
    *scalar = scalar.as_str().map_or(json!(77), |text| text.replace('v', "w").into());
}
