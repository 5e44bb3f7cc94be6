//! Taking over a resource that exists, by its id or by its identity.

use super::envelope::Envelope;
use super::identity::{self, ACCOUNT, REGION};
use super::lifecycle::{Instance, Lifecycle, identifier};
use super::server::Server;
use super::{Answer, lookup, region};
use crate::cloud_control::Live;
use crate::diagnostic::Diagnostic;
use crate::protocol as proto;
use crate::schema::Resource;
use crate::value::Value;

impl Server {
    pub async fn import(&self, request: proto::ImportRequest) -> Answer<proto::ImportResponse> {
        let resource = self.served(&request.type_name)?;
        let (lifecycle, live) = match identity::decode_identity(resource, &request.identity)? {
            Value::Null => self.find_by_id(resource, &request.id).await?,
            given => self.find_by_identity(resource, &given).await?,
        };
        let Live { identifier, properties } = live;
        let model = lifecycle.engine.run(move |engine| Ok(engine.import(&properties))).await?;
        let mut instance = Instance::new(resource, model, Value::String(identifier));
        lifecycle.locate(&mut instance).await;
        let identity = self.identity(&lifecycle.client, &instance, None).await;
        let region = &lifecycle.client.session().region;
        let (state, private) = Envelope::new(instance, Some(region)).encode();
        let type_name = request.type_name;
        let resources = vec![proto::ImportedResource { type_name, state, private, identity }];
        Ok(proto::ImportResponse { resources, diagnostics: Vec::new() })
    }

    /// An id may end in `@region`. It may also only seem to, so it is then tried whole as well.
    async fn find_by_id(&self, resource: &'static Resource, id: &str) -> Answer<(Lifecycle, Live)> {
        let split = id.rsplit_once('@').filter(|(_, suffix)| region::is_region(suffix));
        let Some((bare, region)) = resource.own.region.and(split) else {
            return self.find_in(resource, None, id).await;
        };
        match self.find_in(resource, Some(region), bare).await {
            Err(error) => self.find_in(resource, None, id).await.or(Err(error)),
            found => found,
        }
    }

    /// The identity must belong to the provider's account.
    async fn find_by_identity(
        &self,
        resource: &'static Resource,
        given: &Value,
    ) -> Answer<(Lifecycle, Live)> {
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
        self.find_in(resource, region, &identifier::join(resource, &parts)).await
    }

    async fn find_in(
        &self,
        resource: &'static Resource,
        region: Option<&str>,
        id: &str,
    ) -> Answer<(Lifecycle, Live)> {
        let client = self.client(resource, region, &None)?;
        let live = lookup::find(&client, resource, id, "import").await?;
        Ok((self.lifecycle(resource, client)?, live))
    }
}
