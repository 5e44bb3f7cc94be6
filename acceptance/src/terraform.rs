//! The Terraform or OpenTofu that tests run.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The program that `CCFORGE_TERRAFORM` names, or else `terraform` or `tofu` from PATH.
pub fn terraform() -> &'static Terraform {
    static FOUND: LazyLock<Option<Terraform>> =
        LazyLock::new(|| match env::var_os("CCFORGE_TERRAFORM") {
            Some(program) => Terraform::at(program),
            None => Terraform::at("terraform").or_else(|| Terraform::at("tofu")),
        });
    FOUND.as_ref().expect(
        "no Terraform runs: put terraform or tofu on PATH, or name one in CCFORGE_TERRAFORM",
    )
}

/// A test of a newer feature asserts what happens without it where `supports_*` is false. None skips.
#[derive(Clone, Debug)]
pub struct Terraform {
    pub program: PathBuf,
    pub is_opentofu: bool,
    /// Major and minor.
    pub version: (u32, u32),
}

impl Terraform {
    pub fn at(program: impl Into<PathBuf>) -> Option<Self> {
        let program = program.into();
        let empty_settings = tempfile::NamedTempFile::new().unwrap();
        let output = Command::new(&program)
            .arg("version")
            .env("TF_CLI_CONFIG_FILE", empty_settings.path())
            .envs([
                ("CHECKPOINT_DISABLE", "1"),
                ("AWS_EC2_METADATA_DISABLED", "true"),
                ("AWS_ENDPOINT_URL", "http://127.0.0.1:9"),
                ("AWS_ACCESS_KEY_ID", "test"),
                ("AWS_SECRET_ACCESS_KEY", "test"),
            ])
            .output()
            .ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let (product, version) = text.split_once(" v")?;
        let mut numbers = version.split('.').map(|number| number.parse().ok());
        Some(Self {
            program,
            is_opentofu: product == "OpenTofu",
            version: (numbers.next()??, numbers.next()??),
        })
    }

    /// Resource identity, and import by identity.
    pub fn supports_identity(&self) -> bool {
        self.version >= (1, 12)
    }

    /// List resources and `terraform query`.
    pub fn supports_query(&self) -> bool {
        !self.is_opentofu && self.version >= (1, 14)
    }
}
