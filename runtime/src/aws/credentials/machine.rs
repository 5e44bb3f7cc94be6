//! The credentials that the machine itself offers.

use aws_config::ecs::EcsCredentialsProvider;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_credential_types::Credentials;
use aws_credential_types::provider::{self, ProvideCredentials};

use crate::env;

pub const CONTAINER_VARIABLES: [&str; 2] =
    ["AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"];

pub fn environment_keys() -> Option<Credentials> {
    let id = env("AWS_ACCESS_KEY_ID").or_else(|| env("AWS_ACCESS_KEY"))?;
    let secret = env("AWS_SECRET_ACCESS_KEY").or_else(|| env("AWS_SECRET_KEY"))?;
    Some(Credentials::new(id, secret, env("AWS_SESSION_TOKEN"), None, "environment"))
}

pub fn is_container() -> bool {
    CONTAINER_VARIABLES.iter().any(|name| env(name).is_some())
}

pub async fn of_container(config: &ProviderConfig) -> provider::Result {
    EcsCredentialsProvider::builder().configure(config).build().provide_credentials().await
}

pub async fn of_instance(config: &ProviderConfig) -> provider::Result {
    ImdsCredentialsProvider::builder().configure(config).build().provide_credentials().await
}
