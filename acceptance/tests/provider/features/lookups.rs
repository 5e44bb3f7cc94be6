//! Data sources with `match`.

use ccforge_acceptance::{
    Exception, Listing, Operation, Options, Place, Provider, Step, Workspace, terraform,
};
use serde_json::{Value, json};

use super::{LOCK, SHELF, provider};

fn plural(name: &str, criteria: &str) -> String {
    format!("data \"awscc_test_vault_shelfs\" {name:?} {{ match = {{ {criteria} }} }}\n")
}

fn singular(criteria: &str) -> String {
    format!("data \"awscc_test_vault_shelf\" \"it\" {{ match = {{ {criteria} }} }}\n")
}

fn ids(tf: &Workspace, name: &str) -> Value {
    tf.attributes(&format!("data.awscc_test_vault_shelfs.{name}"))["ids"].take()
}

fn library() -> Workspace {
    let tf = Workspace::new(provider());
    let full = json!({
        "Name": "a",
        "Room": "hall",
        "Domain": "example.com.",
        "Size": 10,
        "Locked": true,
        "Owner": { "Team": "core" },
        "Books": [{ "Title": "Emma" }, { "Title": "Ulysses" }],
        "Labels": { "app.example/tier": "web" },
        "Policy": { "Open": "never", "Days": [1, 2] },
        "Tags": [{ "Key": "tier", "Value": "web" }, { "Key": "a.b", "Value": "c" }],
    });
    tf.cloud.insert(SHELF, full);
    let tags = json!([{ "Key": "tier", "Value": "db" }, { "Key": "was", "Value": "web" }]);
    tf.cloud.insert(SHELF, json!({ "Name": "b", "Room": "hall", "Size": 1, "Tags": tags }));
    tf.cloud.insert(SHELF, json!({ "Name": "c", "Room": "attic", "Locked": false }));
    tf
}

#[test]
fn paths_reach_every_kind_of_value() {
    let cases: [(&str, &[&str]); 16] = [
        ("", &["a", "b", "c"]),
        (r#"room = "hall""#, &["a", "b"]),
        (r#"room = "Hall""#, &[]),
        (r#"room = "hall.""#, &[]),
        (r#"domain = "Example.com""#, &["a"]),
        (r#"room = "hall", size = 1"#, &["b"]),
        (r#"size = "10.0""#, &["a"]),
        ("locked = false", &["c"]),
        (r#"id = "b""#, &["b"]),
        (r#""owner.team" = "core""#, &["a"]),
        (r#""books.title" = "Ulysses""#, &["a"]),
        (r#""labels.app.example/tier" = "web""#, &["a"]),
        (r#""tags.tier" = "web""#, &["a"]),
        (r#""tags.a.b" = "c""#, &["a"]),
        (r#""policy.Open" = "never""#, &["a"]),
        (r#"policy = "{ \"Open\": \"never\", \"Days\": [1, 2] }""#, &["a"]),
    ];
    let tf = library();
    let blocks = cases.iter().enumerate().map(|(index, case)| plural(&format!("c{index}"), case.0));
    tf.write(blocks.collect::<String>() + &singular(r#""tags.tier" = "db""#)).apply();
    for (index, (criteria, expected)) in cases.into_iter().enumerate() {
        assert_eq!(ids(&tf, &format!("c{index}")), json!(expected), "{criteria}");
    }
    let one = tf.attributes("data.awscc_test_vault_shelf.it");
    assert_eq!([&one["id"], &one["room"]], ["b", "hall"]);
}

#[test]
fn a_resource_is_read_only_where_the_listing_leaves_the_answer_open() {
    let tf = library();
    let reads = |criteria: &str| {
        tf.cloud.take_calls();
        tf.write(plural("it", criteria)).apply();
        assert_eq!(ids(&tf, "it"), json!(["b"]));
        tf.cloud.calls_of(Operation::Get).len()
    };
    assert_eq!(reads(r#"name = "b""#), 0);
    tf.cloud.list_as(SHELF, Listing::With(vec!["Room".into()]));
    assert_eq!(reads(r#"room = "hall", size = 1"#), 2);
}

#[test]
fn a_singular_lookup_needs_exactly_one_result() {
    let tf = library();
    let none = singular(r#"room = "cellar""#).replace("\"it\"", "\"none\"");
    let run = tf.write(singular(r#"room = "hall""#) + &none).try_plan();
    run.error("Found 2 matches").assert_mentions(&["\n  a\n  b"]);
    run.error("Found 0 matches");
}

#[test]
fn a_denied_read_warns_beside_one_match_and_fails_a_list() {
    let tf = library();
    tf.cloud.on_call(|call| {
        let denial = Step::Reject(Exception::new("AccessDeniedException", "Not for you"));
        (call.text("Identifier") == Some("c")).then_some(denial)
    });
    let run = tf.write(singular("size = 1")).apply();
    run.warning("may not be the only one").assert_mentions(&["Not for you", "Identifier: c"]);
    assert_eq!(tf.attributes("data.awscc_test_vault_shelf.it")["id"], "b");

    let run = tf.write(singular("size = 2") + &plural("it", "size = 1")).try_plan();
    run.error("one of those may be it");
    assert_eq!(run.error("could be incomplete").code(), Some("lookup-denied"));
}

#[test]
fn what_lives_in_another_region_is_passed_over() {
    let tf = Workspace::new(provider());
    tf.cloud.list_every_region(LOCK);
    let lock = |name: &str, size: u8| json!({ "Name": name, "Size": size, "Password": "p" });
    tf.cloud.at(Place::region("eu-west-1")).insert(LOCK, lock("abroad", 1));
    for (name, size) in [("large", 2), ("small", 1)] {
        tf.cloud.insert(LOCK, lock(name, size));
    }
    tf.write(
        r#"data "awscc_test_vault_locks" "all" {}
           data "awscc_test_vault_lock" "it" { match = { size = 1 } }"#,
    );
    tf.apply();
    assert_eq!(tf.attributes("data.awscc_test_vault_locks.all")["ids"], json!(["large", "small"]));
    assert_eq!(tf.attributes("data.awscc_test_vault_lock.it")["id"], "small");

    tf.write("").write_provider("").write_file(
        "main.tfquery.hcl",
        r#"list "awscc_test_vault_lock" "small" {
             provider = awscc
             limit    = 1
             config { match = { size = 1 } }
           }"#,
    );
    let run = tf.run(&["query", "-json"]);
    let found = run.messages_of("list_resource_found");
    let names: Vec<_> = found.map(|it| &it["list_resource_found"]["display_name"]).collect();
    let expected: &[&str] = if terraform().supports_query() { &["small"] } else { &[] };
    assert_eq!(names, expected, "{run}");
}

#[test]
fn a_path_that_leads_nowhere_fails_validation() {
    let cases = [
        (r#"rom = "hall""#, r#"has no attribute "rom". It has books,"#),
        (r#""owner.tem" = "x""#, r#"`owner` has no attribute "tem""#),
        (r#"owner = "x""#, "as in `owner.NAME`"),
        (r#""room.x" = "x""#, "`room` is a single value"),
        (r#"size = "big""#, "must be a number"),
        (r#"locked = "yes""#, "must be true or false"),
        ("room = null", "The value is null"),
    ];
    let blocks = cases.iter().enumerate().map(|(index, case)| plural(&format!("c{index}"), case.0));
    let others = r#"
        data "awscc_test_vault_safe" "secret" { match = { password = "x" } }
        data "awscc_test_vault_shelf" "neither" {}
        data "awscc_test_vault_shelf" "both" {
          id    = "a"
          match = {}
        }
    "#;
    let tf = Workspace::new(provider());
    let run = tf.write(blocks.collect::<String>() + others).validate();
    for (_, message) in cases {
        run.error(message);
    }
    run.error("never reports `password`");
    assert_eq!(run.errors.iter().filter(|it| it.mentions("either `id` or `match`")).count(), 2);
}

#[test]
fn a_singular_lookup_takes_the_arguments_of_its_listing_from_its_criteria() {
    let tf = Workspace::new(Provider::fixtures());
    for (cluster, name, size) in [("blue", "a", 1), ("blue", "b", 2), ("green", "c", 2)] {
        let model = json!({ "Cluster": cluster, "Name": name, "Size": size });
        tf.cloud.insert("Test::Fleet::Worker", model);
    }
    let lookup = |criteria: &str| {
        tf.write(format!(
            "data \"awscc_test_fleet_worker\" \"it\" {{ match_attributes = {{ {criteria} }} }}"
        ))
    };
    lookup("size = 2").validate().error("cluster is required");
    lookup(r#"cluster = "blue", size = 2"#).apply();
    assert_eq!(tf.attributes("data.awscc_test_fleet_worker.it")["id"], "blue|b");
}

#[test]
fn a_lookup_among_thousands_outlasts_pages_and_throttling() {
    let options = Options { page_size: 50, throttle_rate: 0.03, ..Options::default() };
    let tf = Workspace::with_options(provider(), options);
    for index in 0..2000 {
        let tags = json!([{ "Key": "tier", "Value": format!("t{}", index % 500) }]);
        tf.cloud.insert(SHELF, json!({ "Name": format!("s{index:04}"), "Tags": tags }));
    }
    tf.write(plural("it", r#""tags.tier" = "t499""#)).apply();
    assert_eq!(ids(&tf, "it"), json!(["s0499", "s0999", "s1499", "s1999"]));
    let reads = tf.cloud.calls_of(Operation::Get).len();
    assert!((2001..2200).contains(&reads), "{reads} reads");
    assert!(tf.cloud.most_calls_at_once() <= 8);
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_a_lookup() {
    let reply_delay = std::time::Duration::from_millis(200);
    let options = Options { page_size: 1000, reply_delay, ..Options::default() };
    let tf = Workspace::with_options(provider(), options);
    for index in 0..1000 {
        tf.cloud.insert(SHELF, json!({ "Name": format!("s{index}") }));
    }
    let reads = || tf.cloud.calls_of(Operation::Get).len();
    let running = tf.write(plural("it", "size = 1")).spawn(&["plan", "-json"]);
    ccforge_acceptance::wait_until("the reads begin", || reads() > 0);
    running.interrupt();
    assert!(!running.wait().succeeded());
    assert!(reads() < 1000);
}
