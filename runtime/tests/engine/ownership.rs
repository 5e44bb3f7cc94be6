//! Values that state holds and that the user may not have chosen.

use ccforge_runtime::engine::{Engine, Settings, Stored, TagPolicy};
use serde_json::{Value as Json, json};

use crate::widget::WIDGET;
use crate::world::{self, value};

/// State that another provider wrote, after its first refresh.
fn refreshed(tags: &TagPolicy, state: &Json, live: &Json) -> Json {
    let state = Stored { value: value(state), private: Default::default() };
    let settings = Settings { tags: tags.clone(), ..Settings::default() };
    world::json(&Engine::new(&WIDGET, &settings).refresh(&state, live).unwrap().value)
}

#[test]
fn a_create_only_value_in_another_providers_state_survives_reads_that_leave_it_out() {
    let state = json!({"name": "n", "description": "d"});
    assert_eq!(
        refreshed(&TagPolicy::default(), &state, &json!({})),
        json!({"name": "n", "tags_all": {}})
    );
}

#[test]
fn system_and_ignored_tags_leave_another_providers_state() {
    let tags = TagPolicy { ignored_keys: vec!["scanned".to_owned()], ..TagPolicy::default() };
    let keys = ["aws:owner", "scanned", "team"];
    let state = json!({"tags": keys.map(|key| json!({"key": key, "value": "v"}))});
    let live = json!({"Tags": keys.map(|key| json!({"Key": key, "Value": "v"}))});
    assert_eq!(
        refreshed(&tags, &state, &live),
        json!({"tags": [{"key": "team", "value": "v"}], "tags_all": {"team": "v"}})
    );
}

#[test]
fn a_default_that_the_service_changes_during_another_update_stands() {
    let engine = world::engine(&WIDGET);
    let config = value(&json!({"description": "large"}));
    let found = json!({"Description": "small", "Size": 1000});
    let prior = engine.import(&found);
    let planned = engine.plan(&config, Some(&prior)).unwrap().planned;
    let live = json!({"Description": "large", "Size": 4000});
    let (state, warnings) = engine.settle(Some((&prior.value, &found)), &planned, &live).unwrap();
    assert_eq!(warnings[0].path.to_string(), "size");
    let state = engine.refresh(&state, &live).unwrap();
    assert_eq!(
        world::json(&engine.plan(&config, Some(&state)).unwrap().planned.value)["size"],
        4000
    );
}

#[test]
fn a_failed_first_update_after_an_import_keeps_what_was_configured() {
    let (engine, live) = (world::engine(&WIDGET), json!({"Description": "d", "Layers": ["a"]}));
    let state = engine.import(&live);
    let config = json!({"description": "never applied", "layers": ["a"]});
    let planned = engine.plan(&value(&config), Some(&state)).unwrap().planned;
    let state = engine.refresh(&engine.attempted(&state.value, &planned).unwrap(), &live).unwrap();
    let planned = engine.plan(&value(&json!({})), Some(&state)).unwrap().planned;
    let planned = world::json(&planned.value);
    assert_eq!([&planned["description"], &planned["layers"]], ["d", world::UNKNOWN]);
}
