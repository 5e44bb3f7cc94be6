//! The credentials of a profile, by the rules of the AWS SDK for Go: those of the last source
//! profile, and then each role on the way back.

use std::time::Duration;

use aws_config::Region;
use aws_config::credential_process::CredentialProcessProvider;
use aws_config::login::LoginCredentialsProvider;
use aws_config::sso::SsoCredentialsProvider;
use aws_credential_types::Credentials;
use aws_credential_types::provider::ProvideCredentials;

use super::{Source, machine};
use crate::aws::settings::{Profile, Profiles, Role};
use crate::aws::{describe, uses_metadata};

const TOKEN_FILE: &str = "web_identity_token_file";
/// The keys with which a profile says where its credentials come from, other than its own keys.
const SOURCES: [&str; 8] = [
    "credential_process",
    "credential_source",
    "login_session",
    "role_arn",
    "source_profile",
    "sso_session",
    "sso_start_url",
    TOKEN_FILE,
];
/// STS gives no shorter session, and awscc takes a lower number for this one.
const SHORTEST_SESSION: u64 = 900;

pub fn has_credentials(profile: Profile<'_>) -> bool {
    profile.keys().is_some() || SOURCES.iter().any(|key| profile.get(key).is_some())
}

impl Source {
    pub(super) async fn of_profile(
        &self,
        profiles: &Profiles,
        selected: Profile<'_>,
    ) -> Result<Credentials, String> {
        let (base, roles) = chain(profiles, selected)?;
        let credentials = self.of_base(profiles, base).await;
        let mut credentials =
            credentials.map_err(|reason| format!("the profile `{}`: {reason}", base.name))?;
        for role in roles.iter().rev() {
            credentials = self.assume(role, credentials).await?;
        }
        Ok(credentials)
    }

    async fn of_base(&self, profiles: &Profiles, base: Profile<'_>) -> Result<Credentials, String> {
        let config = &self.providers;
        if let Some(keys) = base.keys() {
            return Ok(keys);
        }
        let loaded = if let Some(source) = base.get("credential_source") {
            return self.of_named_source(source).await;
        } else if let Some(file) = base.get(TOKEN_FILE) {
            let role = role(base)?.ok_or("`web_identity_token_file` needs `role_arn`")?;
            let role = Role { token_file: Some(file.to_owned()), ..role };
            return self.assume_with_web_identity(&role).await;
        } else if base.get("sso_session").or(base.get("sso_start_url")).is_some() {
            self.sso(profiles, base)?.provide_credentials().await
        } else if let Some(session) = base.get("login_session") {
            let login = LoginCredentialsProvider::builder(session).configure(config).build();
            login.provide_credentials().await
        } else if let Some(command) = base.get("credential_process") {
            CredentialProcessProvider::new(command.to_owned()).provide_credentials().await
        } else if base.get("role_arn").is_some() && base.get("source_profile").is_none() {
            let source =
                if machine::is_container() { "EcsContainer" } else { "Ec2InstanceMetadata" };
            let credentials = self.of_named_source(source).await;
            return credentials.map_err(|reason| {
                format!("it has `role_arn` and no `source_profile` or other source, and {reason}")
            });
        } else {
            return Err("it has no keys, and no other source of credentials".to_owned());
        };
        loaded.map_err(|error| describe(&error))
    }

    async fn of_named_source(&self, source: &str) -> Result<Credentials, String> {
        let loaded = match &*source.to_lowercase() {
            "environment" => {
                let unset = "AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY is not set";
                return machine::environment_keys().ok_or(unset.to_owned());
            }
            "ecscontainer" => machine::of_container(&self.providers).await,
            "ec2instancemetadata" if uses_metadata(&self.settings) => {
                machine::of_instance(&self.providers).await
            }
            "ec2instancemetadata" => return Err("the metadata service is turned off".to_owned()),
            _ => {
                return Err(format!(
                    "`credential_source` is {source:?}, and not Environment, EcsContainer or \
                     Ec2InstanceMetadata"
                ));
            }
        };
        loaded.map_err(|error| describe(&error))
    }

    fn sso(
        &self,
        profiles: &Profiles,
        profile: Profile<'_>,
    ) -> Result<SsoCredentialsProvider, String> {
        let mut builder = SsoCredentialsProvider::builder().configure(&self.providers);
        let mut session = profile;
        if let Some(name) = profile.get("sso_session") {
            builder = builder.session_name(name);
            session = profiles
                .section("sso-session", name)
                .ok_or(format!("there is no [sso-session {name}]"))?;
        }
        let needed = |within: Profile<'_>, key: &str| {
            within.get(key).map(str::to_owned).ok_or(format!("`{key}` is not set"))
        };
        Ok(builder
            .start_url(needed(session, "sso_start_url")?)
            .region(Region::new(needed(session, "sso_region")?))
            .account_id(needed(profile, "sso_account_id")?)
            .role_name(needed(profile, "sso_role_name")?)
            .build())
    }
}

/// The profile that gives the first credentials, and the roles from the selected profile's down.
fn chain<'a>(
    profiles: &'a Profiles,
    selected: Profile<'a>,
) -> Result<(Profile<'a>, Vec<Role>), String> {
    let (mut base, mut roles, mut visited) = (selected, Vec::new(), Vec::new());
    loop {
        let (name, has_keys) = (base.name, base.keys().is_some());
        // A profile that is met again gives only its own credentials.
        if visited.contains(&name) {
            if has_keys || visited.last() == Some(&name) {
                return Ok((base, roles));
            }
            return Err(format!("the source profiles go round: {}, {name}", visited.join(", ")));
        }
        let is_web_identity = !has_keys && base.get(TOKEN_FILE).is_some();
        let (Some(role), false) = (role(base)?, is_web_identity) else { return Ok((base, roles)) };
        roles.push(role);
        base = match base.get("source_profile") {
            Some(source) if visited.is_empty() || !has_keys => profiles
                .profile(source)
                .ok_or(format!("the source profile {source} of `{name}` does not exist"))?,
            _ => return Ok((base, roles)),
        };
        visited.push(name);
    }
}

fn role(profile: Profile<'_>) -> Result<Option<Role>, String> {
    let text = |key| profile.get(key).map(str::to_owned);
    let (name, Some(arn)) = (profile.name, text("role_arn")) else { return Ok(None) };
    if profile.get("mfa_serial").is_some() {
        return Err(format!(
            "the profile `{name}` has `mfa_serial`, and a provider cannot ask for a code. Get a \
             session first, for example with `aws configure export-credentials --profile {name} \
             --format env`, and run with its keys in place of the profile"
        ));
    }
    let seconds = profile.get("duration_seconds").map(str::parse::<u64>).transpose();
    let seconds =
        seconds.map_err(|_| format!("`duration_seconds` of the profile `{name}` is no number"))?;
    Ok(Some(Role {
        arn,
        session_name: text("role_session_name"),
        external_id: text("external_id"),
        duration: seconds.map(|seconds| Duration::from_secs(seconds.max(SHORTEST_SESSION))),
        ..Role::default()
    }))
}
