//! Which refusals are waited out, and how soon the others are reported.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::cloud::client;
use super::scripted::Scripted;
use crate::cloud_control::client::Client;
use crate::cloud_control::creation::Created;
use crate::cloud_control::remains::Wanted;
use crate::cloud_control::service::{Change, Service, Status};

const CODES: [&str; 2] = ["InvalidRequest", "GeneralServiceException"];
const ROLE: &str = "arn:aws:iam::123456789012:role/team/app";
const FOR_EVER: u64 = 100_000;

/// A process that has just made the role `app`.
fn after_a_new_role() -> Client<Scripted> {
    let client = client(Scripted::new(), &Arc::default());
    let role = Change::Create { desired: r#"{"Name": "app"}"# };
    client.service.clock.run(client.request(role)).unwrap();
    client
}

/// Whether the work succeeds when the service refuses for so many seconds, and the seconds it takes.
fn outcome(
    client: &Client<Scripted>,
    (code, message, seconds): (&str, &str, u64),
    work: impl Future<Output = bool>,
) -> (bool, u64) {
    let (service, start) = (&client.service, client.service.now());
    let refusal = Status::Failed { code: code.to_owned(), message: message.to_owned() };
    service.script().refusal = Some((refusal, start + Duration::from_secs(seconds)));
    (service.clock.run(work), (service.now() - start).as_secs())
}

async fn create(client: &Client<Scripted>, role: &str) -> bool {
    let model = json!({ "Policy": json!({ "Principal": [role] }).to_string() });
    let (desired, address) = (model.to_string(), Box::new(str::to_owned));
    let created = client.create(&Wanted { name: None, model, address }, &desired).await;
    matches!(created, Created::Made(_))
}

async fn delete(client: &Client<Scripted>) -> bool {
    client.service.script().resources.push("hub".to_owned());
    client.delete("hub", "hub", true).await.is_ok()
}

#[test]
fn a_refusal_in_any_words_is_waited_out_only_while_it_refers_to_something_new() {
    for code in CODES.into_iter().chain(["AccessDenied", "NotFound"]) {
        let client = &after_a_new_role();
        let (is_made, took) = outcome(client, (code, "No.", FOR_EVER), create(client, "old"));
        assert!(!is_made && took < 2, "{code}: {took} s");
        assert!(outcome(client, (code, "No.", 25), create(client, ROLE)).0, "{code}");

        let client = &after_a_new_role();
        let (is_made, took) = outcome(client, (code, "No.", FOR_EVER), create(client, ROLE));
        assert!(!is_made && (30..60).contains(&took), "{code}: {took} s");
        assert!(outcome(client, (code, "No.", FOR_EVER), create(client, ROLE)).1 < 2);
    }
}

#[test]
fn what_no_wait_can_mend_fails_at_once_even_beside_something_new() {
    for (code, message) in [
        ("InvalidRequest", "Model validation failed (#/Size: 2 is too many)"),
        ("InvalidRequest", "Hook Corp::Guard::Size ended HOOK_COMPLETE_FAILED: Too big"),
        ("GeneralServiceException", "The alias already exists"),
        ("ServiceLimitExceeded", "Too many keys"),
    ] {
        let client = &after_a_new_role();
        assert_eq!(
            outcome(client, (code, message, 5), create(client, ROLE)),
            (false, 0),
            "{message}"
        );
    }
}

#[test]
fn a_refused_delete_is_waited_out_only_after_another() {
    for code in CODES {
        let client = &after_a_new_role();
        let (is_deleted, took) = outcome(client, (code, "No.", 30), delete(client));
        assert!(!is_deleted && took < 5, "{code}: {took} s");

        assert!(outcome(client, (code, "", 0), delete(client)).0);
        assert!(outcome(client, (code, "No.", 50), delete(client)).0, "{code}");
        let (is_deleted, took) = outcome(client, (code, "No.", FOR_EVER), delete(client));
        assert!(!is_deleted && took < 90, "{code}: {took} s");
    }
}

#[test]
fn words_are_waited_out_without_a_cause_and_not_for_ever() {
    for (message, is_delete, seconds) in [
        ("Rate exceeded (Service: S3, Status Code: 400)", false, 60),
        ("The table is being updated. Try again later.", false, 60),
        ("Cluster c is not in the available state", false, 60),
        ("You must wait before you use this name again", false, 60),
        ("The service could not assume the given role", false, 15),
        ("The group is in use by a listener", true, 120),
    ] {
        for (code, lasts) in [(CODES[0], seconds), (CODES[1], seconds), (CODES[0], FOR_EVER)] {
            let client = &client(Scripted::new(), &Arc::default());
            let work = async {
                if is_delete { delete(client).await } else { create(client, "old").await }
            };
            let (passed, took) = outcome(client, (code, message, lasts), work);
            assert!(passed == (lasts != FOR_EVER) && took < 400, "{code}: {message}: {took} s");
        }
    }
}
