//! What a delete would lose, and what is sure to fail after one.

use ccforge_acceptance::{Action, Operation, Workspace};
use serde_json::json;

use super::{CRATE, a_crate, provider, write_instances};

const IT: &str = "awscc_test_vault_crate.it";
const REFUSAL: &str = "A delete would not keep the data";

#[test]
fn no_way_of_deleting_passes_over_a_wish_to_keep_data() {
    let tf = Workspace::new(provider());
    tf.write(a_crate("shred = false")).apply();
    let destroy = tf.run(&["plan", "-json", "-destroy"]);
    assert_eq!(destroy.error(REFUSAL).code(), Some("keeps-data"));
    tf.run(&["plan", "-json", &format!("-replace={IT}")]).error("give `shred` another value");
    tf.write("").try_plan().error(REFUSAL);
    tf.write(a_crate("size = 1\nlid = \"new\"")).try_plan().error(REFUSAL);

    tf.write(a_crate("shred = false")).run(&["taint", IT]).assert_success();
    tf.try_apply().error("terraform untaint");
    assert!(tf.cloud.calls_of(Operation::Delete).is_empty());

    tf.run(&["untaint", IT]).assert_success();
    tf.cloud.remove(CRATE, "a");
    tf.assert_plan(IT, Action::Create).apply();
    tf.write(a_crate("shred = true")).apply();
    tf.destroy();
    assert!(tf.cloud.models(CRATE).is_empty());
}

#[test]
fn a_replacement_says_that_data_goes_and_is_refused_where_its_create_must_fail() {
    let tf = Workspace::new(provider());
    tf.write(a_crate("size = 1")).apply().assert_no_warnings();
    let plan = tf.write(a_crate("size = 1\nlid = \"new\"")).assert_plan(IT, Action::Replace);
    assert_eq!(plan.warning("A change of `lid` replaces").code(), Some("data-goes"));

    // The limit is in characters, and each of these takes two bytes.
    let with_note = |length| {
        tf.write_file("note", &"é".repeat(length));
        tf.write(a_crate("size = 1\nlid = \"new\"\nnote = file(\"note\")")).try_plan()
    };
    let around = r#"{"Lid":"new","Name":"a","Note":"","Size":1}"#.len();
    with_note(262_144 - around).assert_success();
    with_note(262_145 - around).error("262145 characters").assert_mentions(&["`note`"]);
}

#[test]
fn a_wish_in_another_provider_s_state_holds_until_it_is_taken_back() {
    let tf = Workspace::new(provider());
    tf.cloud.insert(CRATE, json!({ "Name": "a" }));
    let attributes = json!({ "id": "a", "name": "a", "final_copy_name": "last" });
    let instance = json!({ "schema_version": 1, "attributes": attributes });
    write_instances(&tf, &[("awscc_test_vault_crate", instance)]);
    tf.write("").try_plan().error("remove `final_copy_name`");
    tf.write(a_crate("final_copy_name = \"last\"")).apply();
    tf.write(a_crate("")).apply();
    tf.destroy();
}
