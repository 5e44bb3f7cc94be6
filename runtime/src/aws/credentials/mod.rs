//! Where credentials come from, and their renewal while a long operation runs.

mod machine;
mod profile;
mod search;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_config::SdkConfig;
use aws_config::provider_config::ProviderConfig;
use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, future};
use aws_sdk_sts::types::{AssumedRoleUser, PolicyDescriptorType, Tag};
use tokio::sync::Mutex;

use super::settings::{Role, Settings, expand_path};
use super::{describe, describe_call, sts_client};
use crate::diagnostic::{Diagnostic, Path};
use crate::env;

/// Credentials are renewed this long before they expire.
const RENEWAL_MARGIN: Duration = Duration::from_secs(5 * 60);

/// The provider's credentials. Each renewal starts from the files again, so keys that another
/// program rotates there are picked up.
#[derive(Clone)]
pub struct Source {
    settings: Arc<Settings>,
    sdk: SdkConfig,
    providers: ProviderConfig,
    held: Arc<Mutex<Option<Credentials>>>,
}

impl Source {
    pub fn new(settings: Arc<Settings>, sdk: SdkConfig, providers: ProviderConfig) -> Self {
        Self { settings, sdk, providers, held: Arc::default() }
    }

    pub async fn current(&self) -> Result<Credentials, Diagnostic> {
        let mut held = self.held.lock().await;
        let lasting = |margin: Duration| {
            let until = SystemTime::now() + margin;
            held.clone().filter(|held| held.expiry().is_none_or(|expiry| expiry > until))
        };
        if let Some(credentials) = lasting(RENEWAL_MARGIN) {
            return Ok(credentials);
        }
        match self.fetch().await {
            Ok(credentials) => Ok(held.insert(credentials).clone()),
            Err(error) => lasting(Duration::ZERO).ok_or(error),
        }
    }

    /// Drops credentials that AWS has called expired.
    pub async fn forget(&self) {
        *self.held.lock().await = None;
    }

    async fn fetch(&self) -> Result<Credentials, Diagnostic> {
        log::debug!("loading credentials");
        let base = match (&self.settings.keys, &self.settings.web_identity) {
            (Some(keys), _) => keys.clone(),
            (None, Some(role)) => {
                let assumed = self.assume_with_web_identity(role).await;
                assumed.map_err(|reason| refusal("assume_role_with_web_identity", reason))?
            }
            (None, None) => self.search().await?,
        };
        match &self.settings.assume_role {
            Some(role) => self.assume(role, base).await.map_err(|it| refusal("assume_role", it)),
            None => Ok(base),
        }
    }

    async fn assume(&self, role: &Role, base: Credentials) -> Result<Credentials, String> {
        let refused = |reason: String| format!("{}: {reason}", role.arn);
        let tags =
            role.tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build());
        let tags = tags.collect::<Result<_, _>>().map_err(|error| refused(describe(&error)))?;
        let output = sts_client(&self.sdk, &self.settings, base)
            .assume_role()
            .role_arn(&role.arn)
            .role_session_name(session_name(role))
            .set_duration_seconds(seconds(role))
            .set_external_id(role.external_id.clone())
            .set_policy(role.policy.clone())
            .set_policy_arns(policy_arns(role))
            .set_tags(non_empty(tags))
            .set_transitive_tag_keys(non_empty(role.transitive_tag_keys.clone()))
            .send()
            .await
            .map_err(|error| refused(describe_call(&error)))?;
        issued(output.credentials, output.assumed_role_user).map_err(refused)
    }

    async fn assume_with_web_identity(&self, role: &Role) -> Result<Credentials, String> {
        let refused = |reason: String| format!("{}: {reason}", role.arn);
        let file = role.token_file.clone().or_else(|| env("AWS_WEB_IDENTITY_TOKEN_FILE"));
        let token = match (&role.token, file) {
            (Some(token), _) => Ok(token.clone()),
            (None, Some(file)) => std::fs::read_to_string(expand_path(&file))
                .map_err(|error| format!("cannot read the token in {file}: {error}")),
            (None, None) => Err("none of `web_identity_token`, `web_identity_token_file` and \
                AWS_WEB_IDENTITY_TOKEN_FILE is set"
                .to_owned()),
        }
        .map_err(refused)?;
        // The call is not signed, so these keys are never used.
        let unsigned = Credentials::new("", "", None, None, "none");
        let output = sts_client(&self.sdk, &self.settings, unsigned)
            .assume_role_with_web_identity()
            .role_arn(&role.arn)
            .role_session_name(session_name(role))
            .web_identity_token(token.trim())
            .set_duration_seconds(seconds(role))
            .set_policy(role.policy.clone())
            .set_policy_arns(policy_arns(role))
            .send()
            .await
            .map_err(|error| refused(describe_call(&error)))?;
        issued(output.credentials, output.assumed_role_user).map_err(refused)
    }
}

impl ProvideCredentials for Source {
    fn provide_credentials<'a>(&'a self) -> future::ProvideCredentials<'a>
    where
        Self: 'a,
    {
        future::ProvideCredentials::new(async {
            self.current().await.map_err(|Diagnostic { summary, detail, .. }| {
                CredentialsError::provider_error(format!("{summary}. {detail}"))
            })
        })
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}

fn refusal(attribute: &str, reason: String) -> Diagnostic {
    Diagnostic::error("Cannot assume the role", reason).at(Path::of([attribute]))
}

fn session_name(role: &Role) -> String {
    let given = role.session_name.clone().or_else(|| env("AWS_ROLE_SESSION_NAME"));
    given.unwrap_or_else(|| format!("terraform-{:08x}", fastrand::u32(..)))
}

fn seconds(role: &Role) -> Option<i32> {
    role.duration.and_then(|duration| duration.as_secs().try_into().ok())
}

fn policy_arns(role: &Role) -> Option<Vec<PolicyDescriptorType>> {
    let descriptor = |arn: &String| PolicyDescriptorType::builder().arn(arn).build();
    non_empty(role.policy_arns.iter().map(descriptor).collect())
}

fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    if items.is_empty() { None } else { Some(items) }
}

fn issued(
    keys: Option<aws_sdk_sts::types::Credentials>,
    user: Option<AssumedRoleUser>,
) -> Result<Credentials, String> {
    let keys = keys.ok_or("STS answered without credentials")?;
    let mut credentials = Credentials::builder()
        .access_key_id(keys.access_key_id)
        .secret_access_key(keys.secret_access_key)
        .session_token(keys.session_token)
        .provider_name("sts");
    credentials.set_expiry(keys.expiration.try_into().ok());
    credentials.set_account_id(user.and_then(|user| Some(user.arn.split(':').nth(4)?.into())));
    Ok(credentials.build())
}
