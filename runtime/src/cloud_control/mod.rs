//! The Cloud Control API: calls that are retried, and requests that are followed to their end.

mod backoff;
mod failure;
mod request;

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use aws_sdk_cloudcontrol::error::{ProvideErrorMetadata, SdkError};
use serde_json::Value as Json;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use self::backoff::Backoff;
pub use self::failure::{Failure, Stage};
pub use self::request::{Change, Operation};
use crate::aws::Session;

/// How long calls may go on after StopProvider, to learn what became of a change.
const STOP_GRACE: Duration = Duration::from_secs(3);

/// The API for one resource type.
pub struct Client {
    sdk: aws_sdk_cloudcontrol::Client,
    session: Arc<Session>,
    type_name: &'static str,
    stop: Stop,
}

/// Terraform's wish that everything end soon.
#[derive(Clone, Default)]
pub struct Stop {
    asked: CancellationToken,
    overdue: CancellationToken,
}

impl Stop {
    pub fn ask(&self) {
        self.asked.cancel();
        let overdue = self.overdue.clone();
        tokio::spawn(async move {
            sleep(STOP_GRACE).await;
            overdue.cancel();
        });
    }
}

/// A resource as the service reports it.
pub struct Live {
    pub identifier: String,
    pub properties: Json,
}

impl Client {
    pub fn new(
        session: Arc<Session>,
        type_name: &'static str,
        products: &[String],
        stop: Stop,
    ) -> Self {
        Self { sdk: session.cloud_control(products), session, type_name, stop }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The resource, or none if the service does not have it.
    pub async fn get(&self, identifier: &str) -> Result<Option<Live>, Failure> {
        let call = self.sdk.get_resource().type_name(self.type_name).identifier(identifier);
        let call = call.set_role_arn(self.role());
        let description = match self.call("GetResource", || call.clone().send()).await {
            Ok(output) => output.resource_description,
            Err(failure) if failure.is_not_found() => return Ok(None),
            Err(failure) => return Err(failure),
        };
        let (reported, text) = description.map(|it| (it.identifier, it.properties)).unzip();
        let properties = serde_json::from_str(text.flatten().as_deref().unwrap_or("{}"))
            .map_err(|error| Failure::malformed(format!("the properties are not JSON: {error}")))?;
        let identifier = reported
            .flatten()
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| identifier.to_owned());
        Ok(Some(Live { identifier, properties }))
    }

    /// The same, for a resource that may be too new for reads to see it.
    pub async fn get_within(
        &self,
        identifier: &str,
        patience: Duration,
    ) -> Result<Option<Live>, Failure> {
        let deadline = Instant::now() + patience;
        let mut backoff = Backoff::polls();
        loop {
            let live = self.get(identifier).await?;
            if live.is_some() || !self.pause(backoff.next(), deadline).await {
                return Ok(live);
            }
        }
    }

    /// The identifiers of up to `limit` resources, each once.
    pub async fn list(&self, model: Option<&Json>, limit: usize) -> Result<Vec<String>, Failure> {
        let call = self.sdk.list_resources().type_name(self.type_name).set_role_arn(self.role());
        let mut call = call.set_resource_model(model.map(Json::to_string));
        let (mut identifiers, mut seen, mut tokens) = (Vec::new(), HashSet::new(), HashSet::new());
        loop {
            let page = self.call("ListResources", || call.clone().send()).await?;
            let found = page.resource_descriptions.into_iter().flatten();
            let found = found.filter_map(|description| description.identifier);
            identifiers.extend(found.filter(|identifier| seen.insert(identifier.clone())));
            // An empty page is not the end. Only a missing token is.
            let token = page.next_token.filter(|token| !token.is_empty());
            let Some(token) = token.filter(|_| identifiers.len() < limit) else {
                identifiers.truncate(limit);
                return Ok(identifiers);
            };
            if !tokens.insert(token.clone()) {
                return Err(Failure::malformed("the pages of the list go round in a circle"));
            }
            call = call.next_token(token);
        }
    }

    /// Waits, and says whether to go on: not past the deadline, and not once asked to stop.
    pub async fn pause(&self, delay: Duration, deadline: Instant) -> bool {
        let wake = tokio::time::sleep_until(deadline.min(Instant::now() + delay));
        self.stop.asked.run_until_cancelled(wake).await.is_some() && Instant::now() < deadline
    }

    fn role(&self) -> Option<String> {
        self.session.settings.service_role.clone()
    }

    /// Makes a call, and repeats it unchanged for as long as its failure may pass.
    async fn call<T, E, F>(&self, name: &str, send: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, SdkError<E>>>,
        E: Error + ProvideErrorMetadata + 'static,
    {
        let attempts = async {
            let (mut backoff, mut in_doubt) = (Backoff::retries(), false);
            loop {
                log::trace!("{}: {name}", self.type_name);
                let failure = match send().await {
                    Ok(output) => return Ok(output),
                    Err(error) => Failure::of_call(&error),
                };
                log::debug!("{}: {name} failed with {}", self.type_name, failure.code);
                if backoff.count() >= failure.retries().min(self.session.settings.max_retries) {
                    // Being turned away now says nothing of an earlier try that broke.
                    let undecided =
                        in_doubt && (failure.is_outage() || failure.is_expired_credentials());
                    return Err(Failure {
                        stage: if undecided { Stage::Broken } else { failure.stage },
                        ..failure
                    });
                }
                in_doubt |= failure.stage == Stage::Broken;
                if failure.is_expired_credentials() {
                    self.session.credentials.forget().await;
                }
                sleep(backoff.next()).await;
            }
        };
        // Boxed, because the SDK's futures are large and would swell every caller's.
        let outcome = self.stop.overdue.run_until_cancelled(Box::pin(attempts)).await;
        outcome.unwrap_or_else(|| Err(Failure::interrupted()))
    }
}
