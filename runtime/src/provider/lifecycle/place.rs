//! Where a resource lives. From any other region or account it looks deleted, and its name may be
//! another resource's.

use ccforge_constraints::codes;

use super::instance::Instance;
use super::{Answer, Lifecycle};
use crate::cloud_control::Client;
use crate::diagnostic::Diagnostic;

impl Lifecycle {
    /// Records the client's place for a resource that was found there, unless one is recorded.
    pub async fn locate(&self, instance: &mut Instance) {
        let account = match instance.record.account {
            Some(_) => None,
            None => account(&self.client).await,
        };
        record(&self.client, instance, account);
    }
}

pub fn record(client: &Client, instance: &mut Instance, account: Option<&str>) {
    let session = client.session();
    let region = if instance.resource.global { None } else { Some(session.region.as_str()) };
    instance.record.presume_place(region, account);
    instance.record.simulated = session.is_simulated;
}

pub async fn account(client: &Client) -> Option<&str> {
    client.bounded(client.session().account_if_at_hand()).await.ok()?
}

/// Fails if the client is elsewhere, as far as that shows without a call.
pub fn check_locally(client: &Client, state: &Instance) -> Answer<()> {
    check_simulation(client, state)?;
    let here = &client.session().region;
    match state.record.region() {
        Some(home) if home != here && !state.resource.global => {
            Err(elsewhere(state, "region", home, here))
        }
        _ => Ok(()),
    }
}

/// To the simulator a real resource looks deleted, and so does a simulated one to AWS.
pub fn check_simulation(client: &Client, state: &Instance) -> Answer<()> {
    let resource = describe(state);
    let (summary, detail) = match (state.record.simulated, client.session().is_simulated) {
        (false, true) => (
            "The state is not the simulator's",
            format!(
                "The state has {resource}, which the simulator did not make. Nothing was changed. \
                 Simulate with a state of its own, such as a copy of the configuration without \
                 its backend."
            ),
        ),
        (true, false) => (
            "The state is the simulator's",
            format!(
                "The state has {resource}, which exists only in `ccforge simulate`. Nothing was \
                 changed. Run under `ccforge simulate` again, or start from an empty state."
            ),
        ),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(summary, detail).code(codes::requests::SIMULATED_STATE))
}

/// Fails if the client is known to be elsewhere. It may cost the run's one call to STS.
pub async fn check(client: &Client, state: &Instance) -> Answer<()> {
    check_locally(client, state)?;
    let Some(home) = &state.record.account else { return Ok(()) };
    match account(client).await {
        Some(here) if home != here => Err(elsewhere(state, "account", home, here)),
        _ => Ok(()),
    }
}

/// Fails unless the client is known to be in the right place, as it must be for an absence to count.
pub async fn prove(client: &Client, state: &Instance) -> Answer<()> {
    check(client, state).await?;
    let Some(home) = &state.record.account else { return Ok(()) };
    if account(client).await.is_some() {
        return Ok(());
    }
    let detail = format!(
        "The service does not find {}. It lives in the account {home}, and STS did not say which \
         account the provider's credentials are for, so it stays in the state. If it was deleted, \
         use `terraform state rm`.",
        describe(state)
    );
    Err(Diagnostic::error("Cannot tell whether the resource was deleted", detail)
        .code(codes::requests::ACCOUNT_UNKNOWN))
}

fn elsewhere(state: &Instance, what: &str, home: &str, here: &str) -> Diagnostic {
    let detail = format!(
        "The state has {} in the {what} {home}, but the provider is configured for {here}. Nothing \
         was changed. Point the provider at {home} again. To leave the resource there and manage \
         another in {here}, first use `terraform state rm`.",
        describe(state)
    );
    Diagnostic::error(format!("The resource is in another {what}"), detail)
        .code(codes::requests::WRONG_PLACE)
}

fn describe(state: &Instance) -> String {
    match state.id.as_str() {
        Some(id) => format!("the {} {id:?}", state.resource.type_name),
        None => format!("this {}", state.resource.type_name),
    }
}
