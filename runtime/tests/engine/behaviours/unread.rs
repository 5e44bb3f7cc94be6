//! Values that reads do not show.

use super::*;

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
fn a_write_only_value_or_the_twin_that_reads_show_goes_out_but_never_both() {
    let table = [("Secret", Kind::Twin(&["Text"])), ("Text", Kind::Twin(&["Secret"]))];
    let case = Case::created(Trust::Fact, &table, &json!({"secret": "s"}), json!({"Text": "s"}));
    assert_eq!(case.sent(&json!({"secret": "s", "note": "n"})), json!({"Note": "n", "Text": "s"}));
    assert_eq!(case.sent(&json!({"secret": "t"})), json!({"Secret": "t"}));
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
