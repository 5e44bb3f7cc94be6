//! Taking over a resource that exists, by its id or by its identity.

use super::envelope::Envelope;
use super::identity::{self, ACCOUNT, REGION};
use super::lifecycle::{Instance, Lifecycle, identifier};
use super::served::Served;
use super::server::Server;
use super::{Answer, lookup, region};
use crate::cloud_control::Live;
use crate::diagnostic::Diagnostic;
use crate::protocol as proto;
use crate::value::Value;

impl Server {
    pub async fn import(&self, request: proto::ImportRequest) -> Answer<proto::ImportResponse> {
        let served = self.served(&request.type_name)?;
        let (lifecycle, live) = match identity::decode_identity(served.resource, &request.identity)?
        {
            Value::Null => self.find_by_id(served, &request.id).await?,
            given => self.find_by_identity(served, &given).await?,
        };
        let Live { identifier, properties } = live;
        let model = lifecycle.engine.run(move |engine| Ok(engine.import(&properties))).await?;
        let mut instance = Instance::new(served.resource, model, Value::String(identifier));
        lifecycle.locate(&mut instance).await;
        let identity = self.identity(&lifecycle.client, &instance, None).await;
        let region = &lifecycle.client.session().region;
        let (state, private) = Envelope::new(served, instance, Some(region)).encode();
        let type_name = request.type_name;
        let resources = vec![proto::ImportedResource { type_name, state, private, identity }];
        Ok(proto::ImportResponse { resources, diagnostics: Vec::new() })
    }

    /// An id may end in `@region`. It may also only seem to, so it is then tried whole as well.
    async fn find_by_id(&self, served: &Served, id: &str) -> Answer<(Lifecycle, Live)> {
        let split = id.rsplit_once('@').filter(|(_, suffix)| region::is_region(suffix));
        let Some((bare, region)) = served.resource.own.region.and(split) else {
            return self.find_in(served, None, id).await;
        };
        match self.find_in(served, Some(region), bare).await {
            Err(error) => self.find_in(served, None, id).await.or(Err(error)),
            found => found,
        }
    }

    /// The identity must belong to the provider's account.
    async fn find_by_identity(&self, served: &Served, given: &Value) -> Answer<(Lifecycle, Live)> {
        let resource = served.resource;
        if let Some(wanted) = identity::scope_in(resource, given, ACCOUNT) {
            let actual = self.session(resource.type_name)?.account().await?;
            if wanted != actual {
                return Err(Diagnostic::error(
                    format!("Cannot import {}", resource.type_name),
                    format!(
                        "The identity's `{ACCOUNT}` is {wanted}, but the provider's is {actual}. \
                         Import it with a provider that is configured for {wanted}."
                    ),
                ));
            }
        }
        let region = identity::scope_in(resource, given, REGION);
        if let Some(error) = region.and(region::check_name(REGION, given)) {
            return Err(error);
        }
        let text = |name| given.get(name).as_str().unwrap_or_default().to_owned();
        let parts: Vec<_> = resource.identifier.iter().map(|part| text(part.name)).collect();
        self.find_in(served, region, &identifier::join(resource, &parts)).await
    }

    async fn find_in(
        &self,
        served: &Served,
        region: Option<&str>,
        id: &str,
    ) -> Answer<(Lifecycle, Live)> {
        let client = self.client(served, region, &None)?;
        let live = lookup::find(&client, served.resource, id, "import").await?;
        Ok((self.lifecycle(served, client)?, live))
    }
}
