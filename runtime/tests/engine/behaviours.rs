//! What the engine does with each kind in the table of behaviours.

use ccforge_runtime::diagnostic::Diagnostic;
use ccforge_runtime::engine::{Engine, Plan, Refusals, Stored};
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::table::{self, Entry, Kind};
use crate::widget::{TEXT, create_only, optional, required, write_only};
use crate::world::{self, UNKNOWN, value};

const TEXTS: Type = Type::List(&TEXT, Order::Ordered, &[]);

static KIOSK: Shape = Shape {
    attributes: &[
        optional("code", "Code", Type::Object(&CODE)),
        optional("entries", "Entries", Type::List(&Type::Object(&ENTRY), Order::Ordered, &[])),
        create_only(optional("fixed", "Fixed", TEXT)),
        optional("json", "Json", Type::Json(&Type::Map(&Type::Any, &[]))),
        optional("list", "List", TEXTS),
        optional("login", "Login", Type::Object(&LOGIN)),
        optional("map", "Map", Type::Map(&TEXT, &[])),
        optional("note", "Note", TEXT),
        Attribute { name: "revision", property: "Revision", ty: TEXT, ..Attribute::READ_ONLY },
        write_only(optional("secret", "Secret", TEXT)),
        optional("text", "Text", TEXT),
        Attribute { sensitive: true, ..write_only(optional("token", "Token", TEXT)) },
    ],
    ..Shape::BASE
};

static CODE: Shape = Shape {
    attributes: &[
        write_only(optional("bucket", "Bucket", TEXT)),
        write_only(optional("key", "Key", TEXT)),
    ],
    ..Shape::BASE
};

static ENTRY: Shape = Shape {
    attributes: &[
        optional("copy", "Copy", TEXT),
        required("label", "Label", TEXT),
        optional("value", "Value", TEXT),
    ],
    ..Shape::BASE
};

static LOGIN: Shape = Shape {
    attributes: &[
        optional("hint", "Hint", TEXT),
        write_only(required("password", "Password", TEXT)),
    ],
    ..Shape::BASE
};

/// A kiosk with a table, a read and a state.
struct Case {
    resource: &'static Resource,
    read: Json,
    state: Stored,
    warnings: Vec<Diagnostic>,
}

type Entries<'a> = &'a [(&'static str, Kind)];

impl Case {
    fn imported(trust: Trust, entries: Entries, read: Json) -> Self {
        let entry = |(path, kind): &(&'static str, Kind)| Entry {
            path: path.split('/').collect::<Vec<_>>().leak(),
            kind: *kind,
            trust,
        };
        let resource = table::resource(&KIOSK, &entries.iter().map(entry).collect::<Vec<_>>());
        let mut case = Self { resource, read, state: Stored::default(), warnings: Vec::new() };
        case.state = case.engine().import(&case.read);
        case
    }

    fn created(trust: Trust, entries: Entries, config: &Json, read: Json) -> Self {
        let mut case = Self::imported(trust, entries, read);
        let planned = case.engine().plan(&value(config), None).unwrap().planned;
        (case.state, case.warnings) = case.engine().settle(None, &planned, &case.read).unwrap();
        case.state = case.engine().refresh(&case.state, &case.read).unwrap();
        case
    }

    fn engine(&self) -> Engine<'static> {
        world::engine(self.resource)
    }

    fn plan(&self, config: &Json) -> Plan {
        self.engine().plan(&value(config), Some(&self.state)).unwrap()
    }

    /// Applies a configuration, after which the service reports `read`, and refreshes.
    fn apply(&mut self, config: &Json, read: Json) {
        let (planned, prior) = (self.plan(config).planned, Some((&self.state.value, &self.read)));
        let (state, warnings) = self.engine().settle(prior, &planned, &read).unwrap();
        self.state = self.engine().refresh(&state, &read).unwrap();
        (self.read, self.warnings) = (read, warnings);
    }

    fn planned(&self, config: &Json) -> Json {
        world::json(&self.plan(config).planned.value)
    }

    fn changes(&self, config: &Json) -> bool {
        self.planned(config) != world::json(&self.state.value)
    }

    fn drifts(&self, read: &Json) -> bool {
        let fresh = self.engine().refresh(&self.state, read).unwrap();
        world::json(&fresh.value) != world::json(&self.state.value)
    }

    fn patch(&self, config: &Json) -> String {
        let (planned, refusals) = (self.plan(config).planned, Refusals::default());
        let update = self.engine().update(&self.state.value, &planned, &self.read, &refusals);
        update.unwrap().map(|update| update.patch.to_string()).unwrap_or_default()
    }

    /// The model that the service is left with.
    fn sent(&self, config: &Json) -> Json {
        let patch: json_patch::Patch = serde_json::from_str(&self.patch(config)).unwrap();
        let mut model = self.read.clone();
        json_patch::patch(&mut model, &patch).unwrap();
        model
    }
}

fn summaries(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(|each| format!("{}: {}", each.path, each.summary)).collect()
}

/// A spelling, what is configured, what is reported, and another value.
const SPELLINGS: [(Spelling, &str, &str, &str); 11] = [
    (Spelling::AnyCase, "Shop-Cache", "shop-cache", "Shop-Cash"),
    (Spelling::ArnOrId, "k-1", "arn:aws:kms:us-east-1:111111111111:key/k-1", "k-2"),
    (Spelling::Json, r#"{"a": 1}"#, r#"{"a":1}"#, r#"{"a": 2}"#),
    (Spelling::Latest, "LATEST", "1.4.0", "1.3.0"),
    (Spelling::Rate, "rate(60 minutes)", "rate(1 hour)", "rate(6 minutes)"),
    (Spelling::SshKey, "ssh-rsa AAAAB3 me@home", "ssh-rsa AAAAB3 key\n", "ssh-rsa AAAAB4 me@home"),
    (Spelling::Timestamp, "2026-01-01T02:00:00+02:00", "2026-01-01T00:00:00Z", "2026-01-02"),
    (Spelling::TrailingDot, "example.com", "example.com.", "example.org"),
    (Spelling::TrailingSlash, "images/", "images", "image/"),
    (Spelling::VersionPrefix, "8.0", "8.0.39", "8.0.3"),
    (Spelling::VersionPrefix, "1.6.22", "1.6", "1.7"),
];

#[test]
fn each_spelling_excuses_a_read_and_an_import_but_no_other_value() {
    for (spelling, ours, theirs, other) in SPELLINGS {
        let table = [("Fixed", Kind::Spelling(spelling))];
        let [config, other] = [ours, other].map(|text| json!({"fixed": text}));
        let created = Case::created(Trust::Guess, &table, &config, json!({"Fixed": theirs}));
        assert_eq!(created.warnings, [], "{spelling:?}");
        for case in [created, Case::imported(Trust::Guess, &table, json!({"Fixed": theirs}))] {
            assert!(!case.changes(&config), "{spelling:?}");
            assert_eq!(case.plan(&other).replace.len(), 1, "{spelling:?}");
        }
    }
}

#[test]
fn a_guess_never_excuses_an_edit_of_what_the_service_echoes() {
    for (spelling, old, new, _) in SPELLINGS {
        for table in [&[("Text", Kind::Spelling(spelling))][..], &[]] {
            let case =
                Case::created(Trust::Guess, table, &json!({"text": old}), json!({"Text": old}));
            assert_eq!(case.sent(&json!({"text": new})), json!({"Text": new}), "{spelling:?}");
        }
    }
}

#[test]
fn a_fact_or_a_seen_respelling_excuses_an_edit() {
    let table = [("Text", Kind::Spelling(Spelling::AnyCase))];
    let edits = |trust, old| {
        Case::created(trust, &table, &json!({"text": old}), json!({"Text": "shop"}))
            .changes(&json!({"text": "SHOP"}))
    };
    assert!(!edits(Trust::Fact, "shop") && !edits(Trust::Guess, "Shop"));
    assert!(edits(Trust::Guess, "shop"));
}

#[test]
fn a_version_that_the_service_shortens_can_still_be_raised() {
    let table = [("Text", Kind::Spelling(Spelling::VersionPrefix))];
    let case =
        Case::created(Trust::Fact, &table, &json!({"text": "1.6.22"}), json!({"Text": "1.6"}));
    assert_eq!(case.sent(&json!({"text": "1.6.23"})), json!({"Text": "1.6.23"}));
}

#[test]
fn an_adopted_spelling_excuses_only_the_text_that_it_was_adopted_for() {
    let table = [("Text", Kind::Spelling(Spelling::VersionPrefix))];
    let mut case = Case::imported(Trust::Guess, &table, json!({"Text": "1.6"}));
    let config = |text| json!({"note": "n", "text": text});
    case.apply(&config("1.6.22"), case.sent(&config("1.6.22")));
    assert!(!case.changes(&config("1.6.22")));
    assert_eq!(case.sent(&config("1.6.23"))["Text"], "1.6.23");
}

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
fn exact_text_has_no_other_spelling_even_in_a_read() {
    let table = [("Text", Kind::Spelling(Spelling::Exact))];
    let case = Case::imported(Trust::Fact, &table, json!({"Text": r#"{"a": 1}"#}));
    assert!(
        case.changes(&json!({"text": r#"{"a":1}"#})) && case.drifts(&json!({"Text": r#"{"a":1}"#}))
    );
}

#[test]
fn numbers_in_json_go_out_as_they_were_written() {
    let text = r#"{"a-1\\":"\"2","n":[7,7.0,7.50,-1E+3,12345678901234567890123]}"#;
    let config = json!({"json": text});
    let case =
        Case::created(Trust::Fact, &[], &config, json!({"Json": text.parse::<Json>().unwrap()}));
    let planned = case.engine().plan(&value(&config), None).unwrap().planned;
    assert_eq!(
        case.engine().creation(&planned).unwrap().to_string(),
        format!(r#"{{"Json":{text}}}"#)
    );
    assert!(case.warnings.is_empty() && !case.changes(&config));
    assert!(case.patch(&json!({"json": text, "note": "n"})).contains("12345678901234567890123"));

    let case = Case::created(
        Trust::Fact,
        &[],
        &json!({"json": r#"{"n": [8]}"#}),
        json!({"Json": {"n": [8]}}),
    );
    let patch = case.patch(&json!({"json": r#"{"n": [8.0]}"#}));
    assert_eq!(patch, r#"[{"op":"replace","path":"/Json/n","value":[8.0]}]"#);
}

#[test]
fn a_guess_about_order_excuses_a_read_and_only_a_fact_an_edit() {
    let (table, config) = ([("List", Kind::Unordered)], json!({"list": ["a", "b"]}));
    let case = |trust| Case::created(trust, &table, &config, json!({"List": ["a", "b"]}));
    assert!(!case(Trust::Guess).drifts(&json!({"List": ["b", "a"]})));
    assert_eq!(
        case(Trust::Guess).sent(&json!({"list": ["c", "b", "a"]})),
        json!({"List": ["c", "b", "a"]})
    );
    assert!(!case(Trust::Fact).changes(&json!({"list": ["b", "a"]})));
    assert!(!Case::imported(Trust::Guess, &table, json!({"List": ["b", "a"]})).changes(&config));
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
fn a_value_that_is_not_read_back_is_quiet_and_adopted_after_an_import() {
    let (table, config) = ([("Fixed", Kind::NotReadBack)], json!({"fixed": "f"}));
    let case = Case::created(Trust::Fact, &table, &config, json!({}));
    assert!(case.warnings.is_empty() && !case.changes(&config));
    assert_eq!(Case::imported(Trust::Fact, &table, json!({})).plan(&config).replace, []);
    assert_eq!(
        Case::created(Trust::Fact, &table, &json!({}), json!({})).plan(&config).replace.len(),
        1
    );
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
fn an_unchanged_value_is_held_back_unless_the_schema_requires_it() {
    let table = ["Code", "Login/Password", "Secret"].map(|path| (path, Kind::Resend(false)));
    let mut config =
        json!({"code": {"bucket": "b", "key": "1"}, "login": {"password": "p"}, "secret": "s"});
    let case = Case::created(Trust::Fact, &table, &config, json!({"Login": {}}));
    config["note"] = "n".into();
    assert_eq!(case.sent(&config), json!({"Login": {"Password": "p"}, "Note": "n"}));
    assert_eq!(
        summaries(&case.plan(&config).warnings),
        ["login.password: Unchanged value is sent again"]
    );

    (config["code"]["key"], config["secret"]) = ("2".into(), "t".into());
    let sent = case.sent(&config);
    assert_eq!(
        [&sent["Code"], &sent["Secret"]],
        [&json!({"Bucket": "b", "Key": "2"}), &json!("t")]
    );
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
fn a_write_only_value_or_the_twin_that_reads_show_goes_out_but_never_both() {
    let table = [("Secret", Kind::Twin(&["Text"])), ("Text", Kind::Twin(&["Secret"]))];
    let case = Case::created(Trust::Fact, &table, &json!({"secret": "s"}), json!({"Text": "s"}));
    assert_eq!(case.sent(&json!({"secret": "s", "note": "n"})), json!({"Note": "n", "Text": "s"}));
    assert_eq!(case.sent(&json!({"secret": "t"})), json!({"Secret": "t"}));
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
fn a_held_value_goes_out_with_those_that_need_it() {
    let table = [("Secret", Kind::Resend(false)), ("Secret", Kind::GoesWith(&[&["Text"]]))];
    let case = Case::created(Trust::Fact, &table, &json!({"secret": "s"}), json!({}));
    assert_eq!(case.sent(&json!({"secret": "s", "note": "n"})), json!({"Note": "n"}));
    let config = json!({"secret": "s", "text": "t"});
    assert_eq!(case.sent(&config), json!({"Secret": "s", "Text": "t"}));
    assert_eq!(summaries(&case.plan(&config).warnings), ["secret: Unchanged value is sent again"]);
}

#[test]
fn an_imported_secret_is_adopted_by_the_first_plan_alone() {
    let (read, config) = (json!({"Note": "n"}), json!({"token": "t"}));
    let mut case = Case::imported(Trust::Fact, &[], read.clone());
    assert_eq!(summaries(&case.plan(&config).warnings), ["token: Write-only value adopted"]);
    assert_eq!(case.patch(&config), "");
    case.apply(&json!({}), read);
    assert_eq!(case.sent(&config)["Token"], "t");
}

#[test]
fn a_value_for_the_delete_alone_needs_no_update_and_goes_along_with_any() {
    let table = [("Secret", Kind::DeleteOnly)];
    let case = Case::created(Trust::Fact, &table, &json!({"secret": "s"}), json!({"Note": "n"}));
    for config in [json!({}), json!({"secret": "t"})] {
        assert!(case.changes(&config) && case.patch(&config).is_empty());
    }
    assert_eq!(case.sent(&json!({"secret": "s", "text": "t"}))["Secret"], "s");
}

#[test]
fn a_write_only_value_that_a_failed_update_may_have_changed_is_sent_again() {
    let old = json!({"secret": "s"});
    let mut case = Case::created(Trust::Fact, &[], &old, json!({}));
    let planned = case.plan(&json!({"secret": "t"})).planned;
    case.state = case.engine().attempted(&case.state.value, &planned).unwrap();
    assert_eq!(case.sent(&old), json!({"Secret": "s"}));
}

#[test]
fn null_in_free_form_json_is_patched_in_and_out() {
    for (old, new) in [("{}", r#"{"a":null}"#), (r#"{"a":null,"b":1}"#, r#"{"b":1}"#)] {
        let [old_read, new_read] =
            [old, new].map(|it| json!({"Json": it.parse::<Json>().unwrap()}));
        let case = Case::created(Trust::Fact, &[], &json!({"json": old}), old_read);
        assert_eq!(case.sent(&json!({"json": new})), new_read);
    }
}
