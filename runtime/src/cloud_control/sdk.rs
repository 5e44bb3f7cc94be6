//! The real service, through the AWS SDK.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use aws_sdk_cloudcontrol::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_cloudcontrol::operation::RequestId;
use aws_sdk_cloudcontrol::types::{
    HookProgressEvent, Operation, OperationStatus, ProgressEvent, ResourceRequestStatusFilter,
};
use serde_json::{Value as Json, json};

use super::failure::{Failure, Stage};
use super::service::{Change, Event, Live, Page, Service, Status};
use crate::aws::Session;

/// RetryAfter is a time on the service's clock, so a wrong clock here must not stall the wait.
const LONGEST_HINT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Sdk {
    pub api: aws_sdk_cloudcontrol::Client,
    pub session: Arc<Session>,
    pub type_name: &'static str,
}

/// Sends a call on the type. The SDK's futures are large, and unboxed would swell every caller's.
macro_rules! send {
    ($sdk:expr, $call:expr) => {{
        let role = $sdk.session.settings.service_role.clone();
        let call = $call.type_name($sdk.type_name).set_role_arn(role);
        answer($sdk.type_name, Box::pin(call.send()).await)?
    }};
}

impl Service for Sdk {
    async fn get(&self, identifier: &str) -> Result<Live, Failure> {
        let output = send!(self, self.api.get_resource().identifier(identifier));
        let description =
            output.resource_description.ok_or_else(|| Failure::malformed("a resource"))?;
        // A model holds at least its identifier.
        let properties = model(description.properties())
            .ok_or_else(|| Failure::malformed("the resource's properties"))?;
        let identifier = filled(description.identifier).unwrap_or_else(|| identifier.to_owned());
        Ok(Live { identifier, properties })
    }

    async fn list(&self, filter: Option<&Json>, page: Option<&str>) -> Result<Page<Live>, Failure> {
        let call = self.api.list_resources().set_resource_model(filter.map(Json::to_string));
        let output = send!(self, call.set_next_token(page.map(str::to_owned)));
        let next = filled(output.next_token);
        if output.resource_descriptions.is_none() && next.is_none() {
            return Err(Failure::malformed("a list of resources"));
        }
        let items = output.resource_descriptions.into_iter().flatten().map(|description| {
            let properties = model(description.properties()).unwrap_or_else(|| json!({}));
            let identifier = filled(description.identifier)
                .ok_or_else(|| Failure::malformed("the identifier of a listed resource"))?;
            Ok(Live { identifier, properties })
        });
        Ok(Page { items: items.collect::<Result<_, _>>()?, next })
    }

    async fn submit(&self, change: Change<'_>, token: &str) -> Result<Event, Failure> {
        let progress = match change {
            Change::Create { desired } => {
                let call = self.api.create_resource().desired_state(desired);
                send!(self, call.client_token(token)).progress_event
            }
            Change::Update { identifier, patch } => {
                let call = self.api.update_resource().identifier(identifier).patch_document(patch);
                send!(self, call.client_token(token)).progress_event
            }
            Change::Delete { identifier } => {
                let call = self.api.delete_resource().identifier(identifier);
                send!(self, call.client_token(token)).progress_event
            }
        };
        progress.and_then(|it| event(it, &[])).ok_or_else(|| Failure::malformed("a request token"))
    }

    async fn status(&self, token: &str) -> Result<Event, Failure> {
        let call = self.api.get_resource_request_status().request_token(token);
        let output = answer(self.type_name, Box::pin(call.send()).await)?;
        let hooks = output.hooks_progress_event.unwrap_or_default();
        let progress = output.progress_event.filter(|it| it.operation_status.is_some());
        let event = progress.and_then(|mut progress| {
            progress.request_token = Some(token.to_owned());
            event(progress, &hooks)
        });
        event.ok_or_else(|| Failure::malformed("the request's status"))
    }

    async fn running_creates(&self, page: Option<&str>) -> Result<Page<Event>, Failure> {
        let filter = ResourceRequestStatusFilter::builder()
            .operations(Operation::Create)
            .operation_statuses(OperationStatus::Pending)
            .operation_statuses(OperationStatus::InProgress)
            .operation_statuses(OperationStatus::CancelInProgress);
        let call = self.api.list_resource_requests().resource_request_status_filter(filter.build());
        let call = call.max_results(100).set_next_token(page.map(str::to_owned));
        let output = answer(self.type_name, Box::pin(call.send()).await)?;
        let all = output.resource_request_status_summaries.into_iter().flatten();
        let ours = all.filter(|progress| progress.type_name() == Some(self.type_name));
        let items = ours.filter_map(|progress| event(progress, &[])).collect();
        Ok(Page { items, next: filled(output.next_token) })
    }

    async fn forget_credentials(&self) {
        self.session.credentials.forget().await;
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    async fn sleep_until(&self, time: Instant) {
        tokio::time::sleep_until(time.into()).await;
    }
}

fn answer<T: RequestId, E: Error + ProvideErrorMetadata + 'static>(
    type_name: &str,
    answer: Result<T, SdkError<E>>,
) -> Result<T, Failure> {
    let request_id = answer.as_ref().map_or_else(RequestId::request_id, RequestId::request_id);
    if let Some(request_id) = request_id {
        log::debug!("{type_name}: AWS request id {request_id}");
    }
    answer.map_err(failure)
}

fn filled(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

fn model(text: Option<&str>) -> Option<Json> {
    let model: Json = serde_json::from_str(text?).ok()?;
    if model.as_object()?.is_empty() { None } else { Some(model) }
}

fn event(progress: ProgressEvent, hooks: &[HookProgressEvent]) -> Option<Event> {
    let (warning, failing): (Vec<_>, Vec<_>) =
        hooks.iter().partition(|hook| hook.failure_mode() == Some("WARN"));
    let failed = |code: &str| {
        let lines = progress.status_message.iter().cloned();
        let lines: Vec<_> = lines.chain(failing.iter().copied().filter_map(objection)).collect();
        Status::Failed { code: code.to_owned(), message: lines.join("\n") }
    };
    let status = match progress.operation_status {
        Some(OperationStatus::Success) => Status::Succeeded,
        Some(OperationStatus::Failed) => {
            failed(progress.error_code().map_or("Failed", |code| code.as_str()))
        }
        Some(OperationStatus::CancelComplete) => failed("Cancelled"),
        // So is any status that is new to us.
        _ => {
            let time = progress.retry_after.and_then(|time| SystemTime::try_from(time).ok());
            let wait = time.and_then(|time| time.duration_since(SystemTime::now()).ok());
            Status::Running(wait.unwrap_or_default().min(LONGEST_HINT))
        }
    };
    let request_token = filled(progress.request_token)?;
    let objections = warning.into_iter().filter_map(objection).collect();
    Some(Event { request_token, identifier: filled(progress.identifier), status, objections })
}

fn objection(hook: &HookProgressEvent) -> Option<String> {
    let status = hook.hook_status().filter(|status| status.ends_with("FAILED"))?;
    Some(format!(
        "Hook {} ended {status}: {}",
        hook.hook_type_name().unwrap_or("without a name"),
        hook.hook_status_message().unwrap_or("no message"),
    ))
}

fn failure<E: Error + ProvideErrorMetadata + 'static>(error: SdkError<E>) -> Failure {
    let SdkError::ServiceError(service) = &error else {
        let mut causes = std::iter::successors(error.source(), |error| (*error).source());
        let sent = match causes.find_map(|cause| cause.downcast_ref::<reqwest::Error>()) {
            Some(transport) => !transport.is_connect(),
            None => matches!(error, SdkError::ResponseError(_) | SdkError::TimeoutError(_)),
        };
        let stage = if sent { Stage::Broken } else { Stage::Unsent };
        return Failure::new(stage, "NoAnswer", crate::aws::describe(&error));
    };
    let status = service.raw().status();
    if status.is_success() {
        return Failure::malformed("the JSON that Cloud Control sends");
    }
    let code = error.code().map_or_else(|| format!("HTTP {status}"), str::to_owned);
    let stage = if status.is_server_error() { Stage::Broken } else { Stage::Refused };
    Failure::new(stage, code, error.message().unwrap_or_default())
}
