//! The messages of plugin protocol 6 that this provider uses, with only the fields that it uses.

mod attributes;
mod functions;
mod resources;
mod schemas;

use prost::Message;

pub use self::attributes::*;
pub use self::functions::*;
pub use self::resources::*;
pub use self::schemas::*;
use crate::diagnostic::{self, Path, Severity, Step};

#[derive(Clone, Message)]
pub struct Empty {}

#[derive(Clone, Message)]
pub struct DynamicValue {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    pub json: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct RawState {
    #[prost(bytes = "vec", tag = "1")]
    pub json: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct Identity {
    #[prost(message, optional, tag = "1")]
    pub data: Option<DynamicValue>,
}

#[derive(Clone, Message)]
pub struct Diagnostic {
    #[prost(int32, tag = "1")]
    pub severity: i32,
    #[prost(string, tag = "2")]
    pub summary: String,
    #[prost(string, tag = "3")]
    pub detail: String,
    #[prost(message, optional, tag = "4")]
    pub attribute: Option<AttributePath>,
}

#[derive(Clone, Message)]
pub struct AttributePath {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<PathStep>,
}

/// Exactly one field is set.
#[derive(Clone, Message)]
pub struct PathStep {
    #[prost(string, optional, tag = "1")]
    pub attribute: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub key: Option<String>,
    #[prost(int64, optional, tag = "3")]
    pub index: Option<i64>,
}

#[derive(Clone, Message)]
pub struct ClientCapabilities {
    #[prost(bool, tag = "1")]
    pub deferral_allowed: bool,
    #[prost(bool, tag = "2")]
    pub write_only_allowed: bool,
}

#[derive(Clone, Message)]
pub struct ServerCapabilities {
    #[prost(bool, tag = "1")]
    pub plan_destroy: bool,
    #[prost(bool, tag = "2")]
    pub get_provider_schema_optional: bool,
    #[prost(bool, tag = "3")]
    pub move_resource_state: bool,
    #[prost(bool, tag = "4")]
    pub generate_resource_config: bool,
}

#[derive(Clone, Message)]
pub struct Deferred {
    #[prost(int32, tag = "1")]
    pub reason: i32,
}

#[derive(Clone, Message)]
pub struct ValidateProviderRequest {
    #[prost(message, optional, tag = "1")]
    pub config: Option<DynamicValue>,
}

#[derive(Clone, Message)]
pub struct ValidateResourceRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
    #[prost(message, optional, tag = "3")]
    pub capabilities: Option<ClientCapabilities>,
}

#[derive(Clone, Message)]
pub struct ValidateProviderResponse {
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Message)]
pub struct ConfigureRequest {
    #[prost(string, tag = "1")]
    pub terraform_version: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
    #[prost(message, optional, tag = "3")]
    pub capabilities: Option<ClientCapabilities>,
}

/// For a data source or a list resource.
#[derive(Clone, Message)]
pub struct ValidateRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
}

/// The answer to a configuration or its validation.
#[derive(Clone, Message)]
pub struct Diagnostics {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
}

/// For a state or an identity.
#[derive(Clone, Message)]
pub struct UpgradeRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(int64, tag = "2")]
    pub version: i64,
    #[prost(message, optional, tag = "3")]
    pub stored: Option<RawState>,
}

/// An upgraded state or a generated configuration.
#[derive(Clone, Message)]
pub struct ValueResponse {
    #[prost(message, optional, tag = "1")]
    pub value: Option<DynamicValue>,
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Message)]
pub struct UpgradeIdentityResponse {
    #[prost(message, optional, tag = "1")]
    pub identity: Option<Identity>,
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Message)]
pub struct ReadDataRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
    #[prost(message, optional, tag = "3")]
    pub provider_meta: Option<DynamicValue>,
}

#[derive(Clone, Message)]
pub struct ReadDataResponse {
    #[prost(message, optional, tag = "1")]
    pub state: Option<DynamicValue>,
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = "3")]
    pub deferred: Option<Deferred>,
}

#[derive(Clone, Message)]
pub struct ListRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
    #[prost(bool, tag = "3")]
    pub include_resource: bool,
    #[prost(int64, tag = "4")]
    pub limit: i64,
}

#[derive(Clone, Message)]
pub struct ListEvent {
    #[prost(message, optional, tag = "1")]
    pub identity: Option<Identity>,
    #[prost(string, tag = "2")]
    pub display_name: String,
    #[prost(message, optional, tag = "3")]
    pub resource: Option<DynamicValue>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
}

impl Deferred {
    pub const PROVIDER_CONFIG_UNKNOWN: Self = Self { reason: 2 };
}

impl From<diagnostic::Diagnostic> for Diagnostic {
    fn from(diagnostic: diagnostic::Diagnostic) -> Self {
        Self {
            severity: match diagnostic.severity {
                Severity::Error => 1,
                Severity::Warning => 2,
            },
            summary: diagnostic.summary,
            detail: diagnostic.detail,
            attribute: Some(AttributePath::from(diagnostic.path)).filter(|to| !to.steps.is_empty()),
        }
    }
}

impl From<Path> for AttributePath {
    fn from(path: Path) -> Self {
        let none = PathStep::default;
        let steps = path.0.into_iter().map_while(|step| match step {
            Step::Attribute(name) => Some(PathStep { attribute: Some(name), ..none() }),
            Step::Key(key) => Some(PathStep { key: Some(key), ..none() }),
            Step::Index(index) => Some(PathStep { index: Some(index.try_into().ok()?), ..none() }),
            Step::Element => None,
        });
        Self { steps: steps.collect() }
    }
}

/// A response that can tell the user of errors and warnings.
pub trait Response: Message + Default + 'static {
    fn diagnostics(&mut self) -> &mut Vec<Diagnostic>;

    fn with(mut self, diagnostics: impl IntoIterator<Item = diagnostic::Diagnostic>) -> Self {
        self.diagnostics().extend(diagnostics.into_iter().map(Diagnostic::from));
        self
    }

    fn failed(error: diagnostic::Diagnostic) -> Self {
        Self::default().with([error])
    }
}

macro_rules! responses {
    ($($message:ty),*) => {$(
        impl Response for $message {
            fn diagnostics(&mut self) -> &mut Vec<Diagnostic> {
                &mut self.diagnostics
            }
        }
    )*};
}

responses!(Diagnostics, ValidateProviderResponse, ValueResponse, UpgradeIdentityResponse);
responses!(ReadResponse, PlanResponse, ApplyResponse, ImportResponse, MoveResponse);
responses!(ReadDataResponse, ListEvent);
