//! Values that the service adds, keeps, resets or works out.

use super::*;

#[test]
fn a_null_read_only_value_may_appear_when_something_is_turned_on() {
    let case = Case::created(Trust::Fact, &[], &json!({"text": "a"}), json!({"Text": "a"}));
    assert_eq!(case.planned(&json!({"text": "a", "note": "n"}))["revision"], UNKNOWN);
    assert_eq!(case.planned(&json!({"text": "b"}))["revision"], Json::Null);
}

#[test]
fn a_setting_that_an_extended_map_keeps_after_its_removal_is_named_once() {
    for (trust, kept) in [(Trust::Fact, "1"), (Trust::Guess, "1"), (Trust::Guess, "0")] {
        let (config, read) =
            (json!({"map": {"a": "1", "b": "1"}}), json!({"Map": {"a": "1", "b": "1"}}));
        let mut case = Case::created(trust, &[("Map", Kind::Extended)], &config, read);
        let (config, read) = (json!({"map": {"a": "1"}}), json!({"Map": {"a": "1", "b": kept}}));
        case.apply(&config, read.clone());
        let expected = (kept == "1").then_some("map: Removal had no effect");
        assert_eq!(summaries(&case.warnings), Vec::from_iter(expected));
        assert!(!case.drifts(&read));
    }
}

#[test]
fn entries_that_the_service_adds_are_kept_and_never_planned() {
    let table =
        [("Entries", Kind::Extended), ("Entries", Kind::Key(&["Label"])), ("Map", Kind::Extended)];
    let config = |x| json!({"entries": [{"label": "b", "value": x}], "map": {"b": x}});
    let read = |x| json!({"Entries": [{"Label": "a"}, {"Label": "b", "Value": x}], "Map": {"a": "0", "b": x}});
    for trust in [Trust::Fact, Trust::Guess] {
        let created = Case::created(trust, &table, &config("1"), read("1"));
        assert_eq!(created.warnings, []);
        let mut later = read("1");
        later["Map"]["c"] = "0".into();
        assert_eq!(created.drifts(&later), trust == Trust::Guess);
        for case in [created, Case::imported(trust, &table, read("1"))] {
            assert!(!case.changes(&config("1")));
            assert_eq!(case.sent(&config("2")), read("2"));
        }
    }
}

#[test]
fn usual_and_withdrawn_values_are_never_sent() {
    let table = [("Secret", Kind::Withdrawn), ("Text", Kind::Usual(Literal::String("u")))];
    let case = Case::created(Trust::Fact, &table, &json!({"secret": "s"}), json!({}));
    let planned = case.engine().plan(&value(&json!({"secret": "s"})), None).unwrap().planned;
    assert_eq!(world::json(&planned.value)["text"], UNKNOWN);
    assert_eq!(case.engine().creation(&planned).unwrap().to_string(), "{}");
    assert_eq!(case.patch(&json!({"secret": "t"})), "");
    assert_eq!(case.sent(&json!({"secret": "t", "note": "n"})), json!({"Note": "n"}));
}

#[test]
fn a_removal_sends_the_reset_value_or_is_warned_of() {
    let hint = Literal::Object(&[("Hint", Literal::String("none"))]);
    let table = [
        ("Login", Kind::Reset(Some(hint))),
        ("Note", Kind::Reset(None)),
        ("Text", Kind::Reset(Some(Literal::String("plain")))),
    ];
    let config =
        json!({"list": ["l"], "login": {"hint": "h", "password": "p"}, "note": "n", "text": "t"});
    let read = json!({"List": ["l"], "Login": {"Hint": "h"}, "Note": "n", "Text": "t"});
    let mut case = Case::created(Trust::Fact, &table, &config, read);
    let bare = json!({"login": {"password": "p"}});
    assert_eq!(
        case.sent(&bare),
        json!({"Login": {"Hint": "none", "Password": "p"}, "Text": "plain"})
    );
    let plan = case.plan(&bare);
    assert_eq!(summaries(&plan.warnings), ["note: Removal will be ignored"]);
    assert_eq!(case.planned(&bare)["text"], "plain");

    case.apply(&bare, json!({"List": ["l"], "Login": {"Hint": "none"}, "Text": "plain"}));
    assert_eq!(summaries(&case.warnings), ["list: Removal had no effect"]);
    assert_eq!(
        case.patch(&bare),
        r#"[{"op":"remove","path":"/List"},{"op":"add","path":"/Login/Password","value":"p"}]"#
    );
}

#[test]
fn no_reset_value_stands_against_the_edit_that_replaces_it() {
    let table = [
        ("Note", Kind::DerivedFrom(&[&["Text"]])),
        ("Note", Kind::Reset(Some(Literal::String("on")))),
    ];
    let case = Case::created(Trust::Fact, &table, &json!({"note": "off"}), json!({"Note": "off"}));
    assert_eq!(case.sent(&json!({})), json!({"Note": "on"}));
    assert_eq!(case.sent(&json!({"text": "t"})), json!({"Text": "t"}));
}

#[test]
fn a_twin_goes_only_from_the_element_that_changes() {
    let table = [
        ("Entries/*/Copy", Kind::Twin(&["Entries", "*", "Value"])),
        ("Entries/*/Value", Kind::Twin(&["Entries", "*", "Copy"])),
    ];
    let config = |x| json!({"entries": [{"label": "a", "value": "1"}, {"label": "b", "value": x}]});
    let [a, b] = ["a", "b"].map(|label| json!({"Copy": "1", "Label": label, "Value": "1"}));
    let case = Case::created(Trust::Guess, &table, &config("1"), json!({"Entries": [a, b]}));
    let planned = case.planned(&config("2"));
    assert_eq!([0, 1].map(|index| planned["entries"][index]["copy"].clone()), ["1", UNKNOWN]);
    assert_eq!(case.sent(&config("2")), json!({"Entries": [a, {"Label": "b", "Value": "2"}]}));
}

#[test]
fn what_is_derived_from_a_change_is_unknown_and_so_is_what_follows_that() {
    let table = [
        ("Entries/*/Copy", Kind::DerivedFrom(&[&["Text"]])),
        ("Revision", Kind::Follows(&[&["Entries", "*", "Copy"]])),
    ];
    let read = json!({"Entries": [{"Copy": "c", "Label": "a"}], "Revision": "r", "Text": "1"});
    let case = Case::created(Trust::Fact, &table, &json!({"text": "1"}), read);
    assert_eq!(case.planned(&json!({"text": "1", "note": "n"}))["revision"], "r");
    assert_eq!(case.planned(&json!({"text": "2"}))["revision"], UNKNOWN);
    assert_eq!(case.sent(&json!({"text": "2"}))["Entries"], json!([{"Label": "a"}]));
}

#[test]
fn a_refused_empty_value_is_taken_out_and_any_other_stays() {
    let case = Case::imported(
        Trust::Fact,
        &[("List", Kind::EmptyRefused)],
        json!({"List": [], "Map": {}}),
    );
    assert_eq!(case.sent(&json!({"note": "n"})), json!({"Map": {}, "Note": "n"}));
}

#[test]
fn a_missing_value_stays_planned_only_where_reads_are_known_to_hold_it() {
    let config = json!({"note": "n", "text": "t"});
    let stays = |table: Entries, first_read| {
        let mut case = Case::created(Trust::Fact, table, &json!({"note": "n"}), first_read);
        (0..2).all(|_| {
            case.apply(&config, json!({"Note": "n"}));
            case.changes(&config)
        })
    };
    assert!(!stays(&[], json!({"Note": "n"})));
    assert!(stays(&[("Text", Kind::Reported)], json!({"Note": "n"})));
    assert!(stays(&[], json!({"Note": "n", "Text": "was read"})));
}

#[test]
fn an_element_that_the_service_did_not_add_stays_planned() {
    let read = json!({"List": ["a"]});
    let mut case = Case::created(Trust::Fact, &[], &json!({"list": ["a"]}), read.clone());
    case.apply(&json!({"list": ["a", "b"]}), read);
    assert!(case.warnings[0].detail.contains("list[1] is missing"));
    assert!(case.changes(&json!({"list": ["a", "b"]})));
}

#[test]
fn a_value_that_leaves_its_reset_is_planned_back_unless_it_is_managed_elsewhere() {
    let reset = ("Text", Kind::Reset(Some(Literal::String("plain"))));
    let planned = |table: Entries, first: &str| {
        let mut case = Case::created(Trust::Fact, table, &json!({}), json!({"Text": first}));
        case.state = case.engine().refresh(&case.state, &json!({"Text": "fancy"})).unwrap();
        case.planned(&json!({}))["text"].clone()
    };
    assert_eq!(planned(&[reset], "plain"), "plain");
    assert_eq!(planned(&[reset], "its own choice"), "fancy");
    assert_eq!(planned(&[reset, ("Text", Kind::ManagedElsewhere)], "plain"), "fancy");
}

#[test]
fn drift_after_the_plan_is_neither_patched_nor_hidden() {
    let config = |key: &str| json!({"list": ["a"], "map": {key: "1"}, "note": "n", "text": "t"});
    let read = json!({"List": ["a"], "Map": {"a": "1"}, "Note": "n", "Text": "t"});
    let mut case = Case::created(Trust::Fact, &[], &config("a"), read);
    case.read = json!({"List": ["a", "z"], "Map": {"a": "1", "z": "1"}, "Text": "drifted"});
    let sent = case.sent(&config("b"));
    assert_eq!(sent, json!({"List": ["a", "z"], "Map": {"b": "1", "z": "1"}, "Text": "drifted"}));
    case.apply(&config("b"), sent);
    assert_eq!(case.warnings, []);
    let restored = json!({"List": ["a"], "Map": {"b": "1"}, "Note": "n", "Text": "t"});
    assert_eq!(case.sent(&config("b")), restored);
}

#[test]
fn a_transform_is_applied_to_a_reset_and_not_to_the_value_that_is_held_against_it() {
    static CLUSTER: Shape = Shape {
        attributes: &[Attribute {
            transform: Some("$lowercase(Network)"),
            ..optional("network", "Network", TEXT)
        }],
        ..Shape::BASE
    };
    let kind = Kind::Reset(Some(Literal::String("IPV4")));
    let reset = Entry { path: &["Network"], kind, trust: Trust::Fact };
    let engine = world::engine(table::resource(&CLUSTER, &[reset]));
    for (first, later, planned) in [("dual", "dual", "dual"), ("ipv4", "dual", "IPV4")] {
        let creation = engine.plan(&value(&json!({})), None).unwrap().planned;
        let state = engine.settle(None, &creation, &json!({"Network": first})).unwrap().0;
        let state = engine.refresh(&state, &json!({"Network": later})).unwrap();
        let plan = engine.plan(&value(&json!({})), Some(&state)).unwrap();
        assert_eq!(world::json(&plan.planned.value), json!({"network": planned}));
    }
}

#[test]
fn the_entries_of_a_reset_stay_without_a_word_beside_a_configured_one() {
    let reset = Literal::Object(&[("own", Literal::String("1"))]);
    let table = [("Map", Kind::Extended), ("Map", Kind::Reset(Some(reset)))];
    let mut case = Case::created(Trust::Guess, &table, &json!({}), json!({"Map": {"own": "1"}}));
    let config = json!({"map": {"b": "2"}});
    case.apply(&config, json!({"Map": {"own": "1", "b": "2"}}));
    assert_eq!(case.warnings, []);
    assert!(!case.changes(&config));
}
