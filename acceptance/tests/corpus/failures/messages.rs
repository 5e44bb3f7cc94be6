//! What errors show and advise.

use ccforge_acceptance::{Failure, Operation, Quoting, Step};

use super::{LOGS, log_group, workspace};

#[test]
fn no_part_of_a_secret_is_shown_however_the_service_quotes_it() {
    let tf = workspace();
    let refusal = |quoting| Step::Fail(Failure::new("InvalidRequest", "Bad:").quoting(quoting));
    tf.cloud.script(Operation::Create, Quoting::ALL.map(refusal));
    let run = tf.write(format!(
        r#"resource "awscc_secretsmanager_secret" "it" {{
             count         = {}
             secret_string = "Qzxv é& \"<w>\"/Jqkw"
           }}"#,
        Quoting::ALL.len()
    ));
    let run = run.try_apply();
    assert_eq!(run.errors.len(), Quoting::ALL.len(), "{run}");
    for error in &run.errors {
        error.assert_mentions(&["Bad:", "(hidden)"]);
        assert!(!["Qzxv", "Jqkw", "é"].iter().any(|part| error.mentions(part)), "{error}");
    }
}

#[test]
fn replacing_is_advised_only_after_a_refusal_and_with_its_cost() {
    let tf = workspace();
    tf.write(log_group("")).apply();
    let fail = |code| Step::Fail(Failure::new(code, "No"));
    tf.cloud.script_for(LOGS, Operation::Update, [fail("AccessDenied"), fail("NotUpdatable")]);
    tf.write(log_group("retention_in_days = 7"));
    assert!(!tf.try_apply().error("AccessDenied").mentions("-replace"));
    tf.try_apply().error("NotUpdatable").assert_mentions(&["-replace", "destroys it", "data"]);
}
