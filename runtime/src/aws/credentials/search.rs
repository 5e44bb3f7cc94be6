//! The search for credentials outside the provider block, in the order of the AWS SDK for Go.
//!
//! The first source that is set up is the only one that is tried. Were a broken one passed over,
//! the next could belong to another account.

use aws_config::ecs::EcsCredentialsProvider;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::profile::{Profile, ProfileFileCredentialsProvider};
use aws_config::provider_config::ProviderConfig;
use aws_config::web_identity_token::WebIdentityTokenCredentialsProvider;
use aws_credential_types::Credentials;
use aws_credential_types::credential_fn::provide_credentials_fn;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{self, ProvideCredentials};

use crate::aws::settings::Settings;
use crate::aws::{describe, looked_in, uses_metadata};
use crate::diagnostic::Diagnostic;
use crate::env;

/// The keys with which a profile says where its credentials come from, other than its own keys.
const PROFILE_SOURCES: [&str; 8] = [
    "credential_process",
    "credential_source",
    "login_session",
    "role_arn",
    "source_profile",
    "sso_session",
    "sso_start_url",
    "web_identity_token_file",
];
const CONTAINER_VARIABLES: [&str; 2] =
    ["AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Environment,
    WebIdentity,
    Profile,
    Container,
    Instance,
}

pub async fn search(
    settings: &Settings,
    config: &ProviderConfig,
) -> Result<Credentials, Diagnostic> {
    let search = Search { settings, config, profile: settings.read_profile().await? };
    let mut looked = vec!["`access_key` and `secret_key` in the provider block".to_owned()];
    for place in search.places() {
        looked.push(search.describe(place));
        if search.is_set_up(place) {
            match search.load(place).await {
                Ok(credentials) => return Ok(credentials),
                // Only asking tells whether this machine is an instance.
                Err(CredentialsError::CredentialsNotLoaded(_)) if place == Place::Instance => {}
                Err(error) => {
                    let detail = format!("{}\n\n{}", describe(&error), looked_in(&looked));
                    return Err(Diagnostic::error("Cannot load AWS credentials", detail));
                }
            }
        }
    }
    Err(Diagnostic::error("No AWS credentials found", looked_in(&looked)))
}

struct Search<'a> {
    settings: &'a Settings,
    config: &'a ProviderConfig,
    profile: Option<Profile>,
}

impl Search<'_> {
    fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        // A profile in the provider block sets the environment's credentials aside.
        if self.settings.profile.is_none() {
            places.extend([Place::Environment, Place::WebIdentity]);
        }
        places.extend([Place::Profile, Place::Container]);
        places.extend(uses_metadata(self.settings).then_some(Place::Instance));
        places
    }

    fn describe(&self, place: Place) -> String {
        match place {
            Place::Environment => "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".to_owned(),
            Place::WebIdentity => "AWS_WEB_IDENTITY_TOKEN_FILE and AWS_ROLE_ARN".to_owned(),
            Place::Profile => self.settings.describe_profile(),
            Place::Container => CONTAINER_VARIABLES.join(" and "),
            Place::Instance => "the EC2 instance metadata service".to_owned(),
        }
    }

    fn is_set_up(&self, place: Place) -> bool {
        match place {
            Place::Environment => environment_keys().is_ok(),
            Place::WebIdentity => env("AWS_WEB_IDENTITY_TOKEN_FILE").is_some(),
            Place::Profile => {
                self.profile_keys().is_some()
                    || PROFILE_SOURCES.iter().any(|key| self.profile_value(key).is_some())
            }
            Place::Container => CONTAINER_VARIABLES.iter().any(|name| env(name).is_some()),
            Place::Instance => true,
        }
    }

    async fn load(&self, place: Place) -> provider::Result {
        let config = self.config;
        match place {
            Place::Environment => environment_keys(),
            Place::WebIdentity => {
                let provider = WebIdentityTokenCredentialsProvider::builder().configure(config);
                provider.build().provide_credentials().await
            }
            Place::Profile => self.load_profile().await,
            Place::Container => {
                let provider = EcsCredentialsProvider::builder().configure(config);
                provider.build().provide_credentials().await
            }
            Place::Instance => {
                let provider = ImdsCredentialsProvider::builder().configure(config);
                provider.build().provide_credentials().await
            }
        }
    }

    async fn load_profile(&self) -> provider::Result {
        // The SDK for Rust would prefer SSO or a process to the keys beside them.
        if let (Some(keys), None) = (self.profile_keys(), self.profile_value("role_arn")) {
            return Ok(keys);
        }
        let environment = provide_credentials_fn(|| async { environment_keys() });
        let provider = ProfileFileCredentialsProvider::builder()
            .configure(self.config)
            .profile_files(self.settings.profile_files())
            .profile_name(self.settings.profile_name())
            .with_custom_provider("Environment", environment);
        provider.build().provide_credentials().await
    }

    fn profile_value(&self, key: &str) -> Option<String> {
        self.profile.as_ref()?.get(key).filter(|value| !value.is_empty()).map(Into::into)
    }

    fn profile_keys(&self) -> Option<Credentials> {
        let id = self.profile_value("aws_access_key_id")?;
        let secret = self.profile_value("aws_secret_access_key")?;
        Some(Credentials::new(id, secret, self.profile_value("aws_session_token"), None, "profile"))
    }
}

fn environment_keys() -> provider::Result {
    let id = env("AWS_ACCESS_KEY_ID").or_else(|| env("AWS_ACCESS_KEY"));
    let secret = env("AWS_SECRET_ACCESS_KEY").or_else(|| env("AWS_SECRET_KEY"));
    let (id, secret) = id.zip(secret).ok_or_else(|| {
        CredentialsError::not_loaded("AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY is not set")
    })?;
    Ok(Credentials::new(id, secret, env("AWS_SESSION_TOKEN"), None, "environment"))
}
