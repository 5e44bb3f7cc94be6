//! How to reach AWS, as the provider block says it.

use std::path::PathBuf;
use std::time::Duration;

use aws_credential_types::Credentials;
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};
use reqwest::Url;

use crate::env;

/// It holds credentials, so it cannot be printed.
#[derive(Default)]
pub struct Settings {
    pub region: Option<String>,
    pub profile: Option<String>,
    pub keys: Option<Credentials>,
    pub config_files: Vec<String>,
    pub credentials_files: Vec<String>,
    pub assume_role: Option<Role>,
    pub web_identity: Option<Role>,
    /// The role that Cloud Control assumes to run handlers.
    pub service_role: Option<String>,
    pub endpoints: Endpoints,
    pub max_retries: u32,
    pub http_proxy: Option<String>,
    pub https_proxy: Option<String>,
    pub no_proxy: Option<String>,
    pub insecure: bool,
    pub skip_metadata: bool,
    /// Products for the user agent.
    pub user_agent: Vec<String>,
    pub allowed_accounts: Vec<String>,
    pub forbidden_accounts: Vec<String>,
}

/// A role to assume. Each way of assuming it has only some of these.
pub struct Role {
    pub arn: String,
    pub session_name: Option<String>,
    pub duration: Option<Duration>,
    pub policy: Option<String>,
    pub policy_arns: Vec<String>,
    pub external_id: Option<String>,
    pub tags: Vec<(String, String)>,
    pub transitive_tag_keys: Vec<String>,
    pub token: Option<String>,
    pub token_file: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Endpoints {
    pub cloud_control: Option<String>,
    pub sts: Option<String>,
    pub sso: Option<String>,
}

impl Endpoints {
    /// The endpoint that stands in for this address of AWS's own STS or SSO.
    pub fn in_place_of(&self, url: &Url) -> Option<&str> {
        let host = url.host_str()?;
        let endpoint = match host.split('.').collect::<Vec<_>>()[..] {
            ["sts" | "sts-fips", ..] => self.sts.as_deref(),
            ["portal", "sso", ..] => self.sso.as_deref(),
            _ => None,
        };
        endpoint.filter(|text| Url::parse(text).is_ok_and(|own| own.host_str() != Some(host)))
    }
}

impl Settings {
    /// The SDK would take an empty variable for a name, so it is always told which profile to use.
    pub fn profile_name(&self) -> String {
        self.profile.clone().or_else(|| env("AWS_PROFILE")).unwrap_or_else(|| "default".to_owned())
    }

    pub fn profile_files(&self) -> EnvConfigFiles {
        let mut files = EnvConfigFiles::builder()
            .include_default_config_file(self.config_files.is_empty())
            .include_default_credentials_file(self.credentials_files.is_empty());
        for (kind, paths) in [
            (EnvConfigFileKind::Config, &self.config_files),
            (EnvConfigFileKind::Credentials, &self.credentials_files),
        ] {
            // The SDK fails on a named file that is absent, where awscc passes over it.
            for path in paths.iter().map(|path| expand_home(path)) {
                files = match path.exists() {
                    true => files.with_file(kind, path),
                    false => files.with_contents(kind, ""),
                };
            }
        }
        files.build()
    }

    /// The profile and the files in which the SDK looks for it, for an error message.
    pub fn describe_profile(&self) -> String {
        let files = |given: &[String], variable: &str, default: &str| match given {
            [] => env(variable).unwrap_or_else(|| default.to_owned()),
            given => given.join(", "),
        };
        format!(
            "the profile `{}` in {} and {}",
            self.profile_name(),
            files(&self.config_files, "AWS_CONFIG_FILE", "~/.aws/config"),
            files(&self.credentials_files, "AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"),
        )
    }
}

pub fn expand_home(path: &str) -> PathBuf {
    match (std::path::Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
