//! Which differences of form are excused, and which never are.

use super::*;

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
fn null_in_free_form_json_is_patched_in_and_out() {
    for (old, new) in [("{}", r#"{"a":null}"#), (r#"{"a":null,"b":1}"#, r#"{"b":1}"#)] {
        let [old_read, new_read] =
            [old, new].map(|it| json!({"Json": it.parse::<Json>().unwrap()}));
        let case = Case::created(Trust::Fact, &[], &json!({"json": old}), old_read);
        assert_eq!(case.sent(&json!({"json": new})), new_read);
    }
}
