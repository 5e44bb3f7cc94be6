//! The plan of a managed resource: the engine's, with the region and the secrets, unless it is
//! sure to fail or to lose what the user asked to keep.

use ccforge_constraints::codes;

use super::envelope::{Envelope, whole};
use super::lifecycle::{Instance, Record};
use super::secrets::Secrets;
use super::server::Server;
use super::{Answer, deletes, moves, region, wire};
use crate::diagnostic::{Diagnostic, Path};
use crate::engine::{Engine, Stored};
use crate::private::Private;
use crate::protocol::{self as proto, Response};
use crate::value::Value;

/// The most characters that Cloud Control takes as the model of a create.
const LONGEST_MODEL: usize = 262_144;

impl Server {
    pub fn plan(&self, request: proto::PlanRequest) -> Answer<proto::PlanResponse> {
        let resource = self.served(&request.type_name)?;
        let secrets = Secrets(resource);
        let written = whole(resource, &request.config)?;
        let prior = Envelope::decode(resource, &request.prior, &request.private)?;
        let Some(config) = Envelope::open(resource, written.clone(), &[]) else {
            if let Some(prior) = prior {
                deletes::refuse_if_data_is_to_stay(resource, &prior.instance.model.value)?;
            }
            let (planned, private) = (wire::null(), request.private);
            return Ok(proto::PlanResponse { planned, private, ..Default::default() });
        };
        if let Some(error) = region::check(resource, &written) {
            return Err(error);
        }
        secrets.refuse_conflicts(&written)?;
        let mut prior = prior.map(|prior| prior.placed_by(&request.identity));
        let mut warnings = Vec::new();
        if let Some(prior) = &mut prior {
            if prior.marks.awaits_read {
                return Err(moves::unread(resource));
            }
            warnings = secrets.adopt(&mut prior.instance.model.value, &written);
        }

        let engine = self.engine(resource)?;
        let before = prior.as_ref().map(|prior| &prior.instance.model);
        let mut plan = engine.plan(&config.instance.model.value, before)?;
        warnings.append(&mut plan.warnings);
        let paired = secrets.pair(engine, &written, before.map(|it| &it.value), &plan.planned)?;
        let placement = self.plan_region(&config, prior.as_ref());
        plan.replace.extend(secrets.versions_of(&plan.replace));
        plan.replace.extend(placement.replace);
        match before {
            Some(before) if plan.replace.is_empty() => {
                paired.warn_of_resending(engine, &before.value, &plan.planned, &mut warnings)?;
            }
            Some(before) => {
                deletes::refuse_if_data_is_to_stay(resource, &before.value)?;
                warnings.extend(deletes::data_goes(resource, &plan.replace));
            }
            None => {
                // Terraform plans any replacement a second time, with no state but the private one.
                // That is the only sign of `-replace`, and the configuration stands for the state.
                if !request.private.is_empty() {
                    deletes::refuse_if_data_is_to_stay(resource, &written)?;
                }
                let mut revealed = plan.planned.clone();
                paired.reveal(None, &mut revealed.value);
                refuse_if_too_large(engine, &revealed)?;
            }
        }
        paired.plan_versions(&mut plan.planned.value);

        let identity = if prior.is_some() { request.identity } else { None };
        let (id, record) = match prior {
            Some(prior) => (prior.instance.id, prior.instance.record),
            // The delete of a replacement is given the private state of this, its second plan.
            None => (Value::Unknown, Record::of(&Private::decode(&request.private))),
        };
        let instance = Instance { model: plan.planned, id, record, ..config.instance };
        let mut planned = Envelope { instance, region: placement.region, ..config };
        planned.spare_versions = Default::default();
        planned.marks.placed = placement.placed;
        let (planned, private) = planned.encode();
        let requires_replace = plan.replace.into_iter().map(Into::into).collect();
        let response = proto::PlanResponse {
            planned,
            private,
            requires_replace,
            legacy_type_system: plan.departs_from_config,
            identity,
            ..Default::default()
        };
        Ok(response.with(warnings).with(placement.warning))
    }
}

/// The create of a replacement would fail only after the delete. Unknown values can only add to it.
fn refuse_if_too_large(engine: Engine, planned: &Stored) -> Answer<()> {
    let model = engine.creation(planned)?;
    let length = model.to_string().chars().count();
    if length <= LONGEST_MODEL {
        return Ok(());
    }
    let attributes = engine.resource.shape.attributes.iter();
    let largest = attributes.max_by_key(|it| model.get(it.property).to_string().len());
    let name = largest.map(|it| it.name).unwrap_or_default();
    let detail = format!(
        "As JSON, this {} has {length} characters, and Cloud Control takes at most \
         {LONGEST_MODEL}. `{name}` is its largest attribute. Shorten it, or give it by reference \
         where the type takes a location in S3.",
        engine.resource.name
    );
    Err(Diagnostic::error("The resource is too large", detail)
        .at(Path::of([name]))
        .code(codes::configuration::TOO_LARGE))
}
