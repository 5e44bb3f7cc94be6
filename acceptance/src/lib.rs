//! Runs generated providers under real Terraform, against an in-process simulator.
//!
//! ```no_run
//! use ccforge_acceptance::{Action, Provider, Workspace};
//!
//! let tf = Workspace::new(Provider::committed());
//! tf.converge(r#"resource "awscc_ec2_vpc" "it" { cidr_block = "10.0.0.0/16" }"#);
//! assert_eq!(tf.cloud.model("AWS::EC2::VPC")["CidrBlock"], "10.0.0.0/16");
//!
//! tf.write(r#"resource "awscc_ec2_vpc" "it" { cidr_block = "10.1.0.0/16" }"#);
//! assert_eq!(tf.plan().action("awscc_ec2_vpc.it"), Action::Replace);
//! ```
//!
//! Everything here is for tests, so a failure is a panic that shows Terraform's output.

mod compile;
mod facts;
mod plan;
mod product;
mod provider;
mod run;
mod terraform;
mod workspace;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub use ccforge_simulator::{
    ACCOUNT, Call, Catalog, Exception, Facts, Failure, Hook, Lag, Listing, Operation, Options,
    Place, Quoting, Simulator, Step,
};
pub use plan::{Action, Plan};
pub use product::Ccforge;
pub use provider::{Provider, Recipe, catalog};
pub use run::{Diagnostic, Run, Running};
pub use terraform::{Terraform, terraform};
pub use workspace::Workspace;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in a workspace")
}

/// Cargo's target folder.
pub fn target_dir() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The folder that `CCFORGE_CORPUS` names, which holds `corpus/` and `awscc-1.96/`.
pub fn shared() -> PathBuf {
    let folder = env::var_os("CCFORGE_CORPUS").map(|folder| repository().join(folder));
    let folder = folder.expect(
        "this test needs AWS's schemas: run `cargo xtask test --corpus DIR` or set CCFORGE_CORPUS",
    );
    assert!(
        folder.join("corpus").is_dir(),
        "CCFORGE_CORPUS is {}, which has no corpus/ folder",
        folder.display()
    );
    folder
}

/// AWS's schema bundle of August 2026.
pub fn august_bundle() -> PathBuf {
    shared().join("corpus/aws-2026-08.zip")
}

/// AWS's schema bundle of February 2026.
pub fn february_bundle() -> PathBuf {
    shared().join("corpus/aws-2026-02.zip")
}

/// The cargo that runs this test, in the repository and with its target folder.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or(env!("CARGO").into()));
    cargo.current_dir(repository()).env("CARGO_TARGET_DIR", target_dir());
    // Some build scripts watch the variables that describe a package, and would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Waits for something that another process does.
#[track_caller]
pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
