//! The provider under CCFORGE_SIMULATOR. The workspace's own simulator plays AWS.

use ccforge_acceptance::{Failure, Operation, Step};

use super::{WORKER, worker, workspace};

#[test]
fn a_simulation_calls_only_the_simulator_and_its_state_stays_there() {
    let (mut tf, sandbox) = (workspace(), workspace());
    let real = tf.cloud.endpoint();
    tf.write_file(".aws/credentials", "[ops]\naws_access_key_id = real\naws_secret_access_key = x");
    tf.write(worker("")).write_provider(format!(
        "profile = \"ops\"\nhttp_proxy = {real:?}\nallowed_account_ids = [\"222222222222\"]\n\
         endpoints = {{ cloudcontrolapi = {real:?}, sts = {real:?} }}"
    ));
    tf.set_env("CCFORGE_SIMULATOR", sandbox.cloud.endpoint())
        .set_env("AWS_USE_FIPS_ENDPOINT", "true");

    // The delete of a tainted resource comes without its mark.
    let unstable = Step::FailAfterEffect(Failure::new("NotStabilized", "No"));
    sandbox.cloud.script(Operation::Create, [unstable]);
    tf.try_apply().error("tainted");
    tf.apply();
    assert_eq!(sandbox.cloud.identifier(WORKER), "blue|a");
    assert!(sandbox.cloud.calls().iter().all(|call| call.access_key() == Some("simulated")));

    tf.unset_env("CCFORGE_SIMULATOR").write_provider("");
    assert_eq!(tf.try_plan().error("exists only in").code(), Some("simulated-state"));
    assert!(tf.cloud.calls().is_empty());
}

#[test]
fn a_simulation_leaves_real_state_as_it_is() {
    let (mut tf, sandbox) = (workspace(), workspace());
    tf.write(worker("size = 1")).apply();
    let before = tf.instances();
    tf.set_env("CCFORGE_SIMULATOR", sandbox.cloud.endpoint()).write(worker("size = 2"));
    let blind = |command| tf.run(&[command, "-json", "-auto-approve", "-refresh=false"]);
    for run in [tf.try_apply(), blind("apply"), blind("destroy")] {
        run.error("the simulator did not make");
    }
    for (address, instance) in before {
        assert_eq!(tf.attributes(&address), instance["attributes"]);
    }
    assert!(sandbox.cloud.models(WORKER).is_empty());
}
