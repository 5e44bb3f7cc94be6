//! The settings under `ccforge simulate`, with which nothing can reach AWS.

use aws_credential_types::Credentials;
use reqwest::Url;

use super::{Endpoints, Settings};
use crate::diagnostic::Diagnostic;
use crate::env;

const SIMULATOR: &str = "CCFORGE_SIMULATOR";

/// The simulator's address, if the run is a simulation.
pub fn simulator() -> Result<Option<String>, Diagnostic> {
    let Some(address) = env(SIMULATOR) else { return Ok(None) };
    let url = Url::parse(&address).ok();
    match url.as_ref().map(|url| (url.scheme(), url.host_str())) {
        Some(("http", Some("127.0.0.1" | "localhost" | "[::1]"))) => Ok(Some(address)),
        _ => {
            let detail = format!(
                "{SIMULATOR} is {address:?}, and not an address such as http://127.0.0.1:4566. \
                 `ccforge simulate` sets it. Unset it to work on AWS."
            );
            Err(Diagnostic::error("Invalid simulator address", detail))
        }
    }
}

impl Settings {
    /// Keeps only what says nothing of where calls go or whose keys sign them. The guards on
    /// accounts go too, since they name real ones.
    pub fn confined_to(self, simulator: String) -> Self {
        let (endpoint, no_proxy) = (Some(simulator), Some("*".to_owned()));
        Self {
            region: self.region,
            assume_role: self.assume_role,
            service_role: self.service_role,
            max_retries: self.max_retries,
            user_agent: self.user_agent,
            keys: Some(Credentials::new("simulated", "simulated", None, None, "simulator")),
            endpoints: Endpoints { cloud_control: endpoint.clone(), sts: endpoint, sso: None },
            http_proxy: Some(String::new()),
            https_proxy: Some(String::new()),
            no_proxy,
            skip_metadata: true,
            ..Self::default()
        }
    }
}
