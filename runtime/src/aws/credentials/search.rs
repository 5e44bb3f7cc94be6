//! The search for credentials outside the provider block, in the order of the AWS SDK for Go.
//!
//! The first source that is set up is the only one that is tried. Were a broken one passed over,
//! the next could belong to another account.

use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;

use super::profile::has_credentials;
use super::{Source, machine};
use crate::aws::settings::{Profiles, Role};
use crate::aws::{describe, looked_in, uses_metadata};
use crate::diagnostic::Diagnostic;
use crate::env;

impl Source {
    pub(super) async fn search(&self) -> Result<Credentials, Diagnostic> {
        let profiles = self.settings.read_profiles()?;
        let mut looked = vec!["`access_key` and `secret_key` in the provider block".to_owned()];
        match self.load(&profiles, &mut looked).await {
            Ok(Some(credentials)) => Ok(credentials),
            Ok(None) => Err(Diagnostic::error("No AWS credentials found", looked_in(&looked))),
            Err(reason) => {
                let detail = format!("{reason}\n\n{}", looked_in(&looked));
                Err(Diagnostic::error("Cannot load AWS credentials", detail))
            }
        }
    }

    /// None where no source is set up. It notes each place that it looks at.
    async fn load(
        &self,
        profiles: &Profiles,
        looked: &mut Vec<String>,
    ) -> Result<Option<Credentials>, String> {
        // A profile in the provider block sets the environment's credentials aside.
        if self.settings.profile.is_none() {
            looked.push("AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".to_owned());
            if let Some(keys) = machine::environment_keys() {
                return Ok(Some(keys));
            }
            looked.push("AWS_WEB_IDENTITY_TOKEN_FILE and AWS_ROLE_ARN".to_owned());
            if env("AWS_WEB_IDENTITY_TOKEN_FILE").is_some() {
                let arn = env("AWS_ROLE_ARN").ok_or("AWS_ROLE_ARN is not set")?;
                let role = Role { arn, ..Role::default() };
                return self.assume_with_web_identity(&role).await.map(Some);
            }
        }
        looked.push(self.settings.describe_profile());
        match (profiles.selected(), &profiles.unreadable) {
            (Some(profile), _) if has_credentials(profile) => {
                return self.of_profile(profiles, profile).await.map(Some);
            }
            (_, Some(reason)) => return Err(reason.clone()),
            _ => {}
        }
        looked.push(machine::CONTAINER_VARIABLES.join(" and "));
        if machine::is_container() {
            let loaded = machine::of_container(&self.providers).await;
            return loaded.map(Some).map_err(|it| describe(&it));
        }
        if !uses_metadata(&self.settings) {
            return Ok(None);
        }
        looked.push("the EC2 instance metadata service".to_owned());
        match machine::of_instance(&self.providers).await {
            // Only asking tells whether this machine is an instance.
            Err(CredentialsError::CredentialsNotLoaded(_)) => Ok(None),
            loaded => loaded.map(Some).map_err(|it| describe(&it)),
        }
    }
}
