//! How to reach AWS, as the provider block says it.

mod profile;
mod sandbox;
mod sections;

use std::path::PathBuf;
use std::time::Duration;

use aws_credential_types::Credentials;
use reqwest::Url;

pub use self::profile::{Profile, Profiles};
pub use self::sandbox::simulator;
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
#[derive(Default)]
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
    /// The endpoint that stands in for this address of AWS's own SSO portal.
    pub fn in_place_of(&self, url: &Url) -> Option<&str> {
        let (host, endpoint) = (url.host_str()?, self.sso.as_deref()?);
        let is_elsewhere = Url::parse(endpoint).ok()?.host_str() != Some(host);
        if host.starts_with("portal.sso") && is_elsewhere { Some(endpoint) } else { None }
    }
}

/// Expands variables and then `~`. As in awscc, a variable that is not set is empty.
pub fn expand_path(path: &str) -> PathBuf {
    let variable = |name: &str| Some(env(name).unwrap_or_default());
    let path = PathBuf::from(&*shellexpand::env_with_context_no_errors(path, variable));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}
