//! State as any earlier provider stored it, under today's schema.

use serde_json::{Value as Json, json};

use super::envelope::Envelope;
use super::lifecycle::Instance;
use super::outline::Outline;
use super::secrets::Secrets;
use super::server::Server;
use super::wire::{check_version, misuse, parse};
use super::{Answer, STATE_VERSION};
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Stored};
use crate::private::Private;
use crate::protocol::{self as proto, Response};
use crate::schema::Resource;
use crate::value::Value;

impl Server {
    pub fn upgrade_state(&self, request: proto::UpgradeRequest) -> Answer<proto::ValueResponse> {
        let resource = self.served(&request.type_name)?;
        let stored = parse(&request.stored.unwrap_or_default().json)?;
        let response = proto::ValueResponse::default();
        Ok(match upgrade(resource, request.version, &stored) {
            Ok(state) => proto::ValueResponse { value: state.encode().0, ..response },
            Err(errors) => response.with(errors),
        })
    }
}

pub fn upgrade(
    resource: &'static Resource,
    version: i64,
    stored: &Json,
) -> Result<Envelope, Vec<Diagnostic>> {
    check_version(resource, "state", version, STATE_VERSION).map_err(|it| vec![it])?;
    if !stored.is_object() {
        return Err(vec![misuse("the stored state is not an object")]);
    }
    let mut model =
        Stored { value: engine::upgrade(resource, stored)?, private: Private::default() };
    Secrets(resource).restore_versions(&mut model.value, stored);
    let id = stored["id"].as_str().map_or(Value::Null, Value::from);
    let name = resource.own.timeouts;
    let block = Outline::resource(resource).layout().decode_json(&json!({name: stored[name]}));
    let timeouts = block.map_or(Value::Null, |block| block.get(name).clone());
    let region = resource.own.region.and_then(|name| stored[name].as_str());
    let instance = Instance { timeouts, ..Instance::new(resource, model, id) };
    Ok(Envelope::new(instance, region))
}
