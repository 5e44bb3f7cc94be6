//! Property tests on the widget, with its tags. The service panics at any patch that touches a protected path, and the
//! world at any plan or result that Terraform would refuse, so every test here checks those too.

use ccforge_runtime::engine::{TagPolicy, to_document};
use ccforge_runtime::schema::{Order, Presence, Type};
use serde_json::{Value as Json, json};

use crate::choices::{Choices, check};
use crate::configurations::{arbitrary, change, edited, scalars, word};
use crate::service::{FILLED, Service};
use crate::widget::WIDGET;
use crate::world::{Cloud, json, value};

type World = crate::world::World<Service>;

const ROOT: Type = Type::Object(WIDGET.shape);

fn for_each_widget(property: impl Fn(&mut Choices, &mut World, Json)) {
    check(60, |random| {
        let (config, seed) = (arbitrary(random, ROOT), random.below(256) as u64);
        let start = |desired| Service::create(ROOT, desired, seed);
        let mut world = World::create(&WIDGET, default_tags(random), &value(&config), start);
        property(random, &mut world, config);
        assert_eq!(world.warnings, []);
        true
    });
}

#[test]
fn each_patch_gives_the_configured_model_and_then_the_plan_is_empty() {
    for_each_widget(|random, world, mut config| {
        for _ in 0..4 {
            assert_holds(world, &config);
            world.assert_empty_plan(&value(&config));
            config = edited(random, ROOT, &config);
            if random.below(4) == 0 {
                world.settings.tags = default_tags(random);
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
        let Some(pointer) = random.pick(pointers.collect::<Vec<_>>()) else { return };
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
fn state_without_private_state_only_records_what_is_configured() {
    for_each_widget(|_, world, config| {
        world.state.private = Default::default();
        let plan = world.plan(&value(&config)).expect("the first plan records ownership");
        assert_eq!(json(&plan.planned.value), json(&world.state.value));
        assert_eq!(world.patch(&plan), None);
        world.update(&plan);
        world.assert_empty_plan(&value(&config));
    });
}

/// The service has what is configured, the default tags, and beyond that only its own values.
#[track_caller]
fn assert_holds(world: &World, config: &Json) {
    let mut wanted = to_document(WIDGET.shape, &value(config));
    let mut tags = wanted["Tags"].as_array().cloned().unwrap_or_default();
    for (key, value) in &world.settings.tags.defaults {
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

fn default_tags(random: &mut Choices) -> TagPolicy {
    let defaults = (0..random.below(3)).map(|_| (word(random), word(random))).collect();
    TagPolicy { defaults, ..TagPolicy::default() }
}
