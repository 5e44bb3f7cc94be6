//! The log of calls.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Instant;

use serde_json::Value;

use crate::errors::Exception;
use crate::quoting::Quoting;

/// An operation of Cloud Control or STS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Create,
    Get,
    Update,
    Delete,
    List,
    /// GetResourceRequestStatus.
    Status,
    Cancel,
    ListRequests,
    GetCallerIdentity,
    AssumeRole,
    AssumeRoleWithWebIdentity,
}

impl Operation {
    pub(crate) fn from_target(target: &str) -> Option<Self> {
        Some(match target.strip_prefix("CloudApiService.")? {
            "CreateResource" => Self::Create,
            "GetResource" => Self::Get,
            "UpdateResource" => Self::Update,
            "DeleteResource" => Self::Delete,
            "ListResources" => Self::List,
            "GetResourceRequestStatus" => Self::Status,
            "CancelResourceRequest" => Self::Cancel,
            "ListResourceRequests" => Self::ListRequests,
            _ => return None,
        })
    }

    pub(crate) fn from_action(action: &str) -> Option<Self> {
        Some(match action {
            "GetCallerIdentity" => Self::GetCallerIdentity,
            "AssumeRole" => Self::AssumeRole,
            "AssumeRoleWithWebIdentity" => Self::AssumeRoleWithWebIdentity,
            _ => return None,
        })
    }

    /// The handler that a type needs for this operation.
    pub(crate) fn handler(self) -> Option<&'static str> {
        match self {
            Self::Create => Some("create"),
            Self::Get => Some("read"),
            Self::Update => Some("update"),
            Self::Delete => Some("delete"),
            Self::List => Some("list"),
            _ => None,
        }
    }

    pub(crate) fn starts_request(self) -> bool {
        matches!(self, Self::Create | Self::Update | Self::Delete)
    }

    pub(crate) fn is_sts(self) -> bool {
        matches!(self, Self::GetCallerIdentity | Self::AssumeRole | Self::AssumeRoleWithWebIdentity)
    }
}

/// One HTTP request and how it ended.
#[derive(Clone, Debug)]
pub struct Call {
    pub operation: Operation,
    /// The request's members under AWS's names. Those of STS are all strings.
    pub input: Value,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    /// The name of the exception in the reply.
    pub error: Option<String>,
    pub time: Instant,
}

impl Call {
    /// A string member of the input, such as `Identifier`, `ClientToken` or `RoleArn`.
    pub fn text(&self, member: &str) -> Option<&str> {
        self.input[member].as_str()
    }

    pub fn type_name(&self) -> Option<&str> {
        self.text("TypeName")
    }

    /// The model that a create sent, or null.
    pub fn desired_state(&self) -> Value {
        self.document("DesiredState")
    }

    /// The array of operations that an update sent, or null.
    pub fn patch(&self) -> Value {
        self.document("PatchDocument")
    }

    /// The key that signed the call.
    pub fn access_key(&self) -> Option<&str> {
        self.credential_scope(0)
    }

    /// The region that the call was signed for.
    pub fn region(&self) -> Option<&str> {
        self.credential_scope(2)
    }

    pub fn user_agent(&self) -> &str {
        self.headers.get("user-agent").map_or("", String::as_str)
    }

    pub(crate) fn required(&self, member: &str) -> Result<&str, Exception> {
        self.text(member)
            .ok_or_else(|| Exception::validation(format!("Value at '{member}' must not be null")))
    }

    /// A member that is a string holding a JSON object.
    pub(crate) fn model(&self, member: &str) -> Result<Value, Exception> {
        let model = serde_json::from_str(self.required(member)?).ok().filter(Value::is_object);
        model.ok_or_else(|| {
            Exception::validation(format!("Value at '{member}' is not a JSON object"))
        })
    }

    /// Adds the model or the patch that this call sent to the message of an error.
    pub(crate) fn quote_in(&self, message: &mut String, quoting: Option<Quoting>) {
        let sent = self.text("DesiredState").or(self.text("PatchDocument"));
        if let Some((quoting, sent)) = quoting.zip(sent) {
            *message = format!("{message} {}", quoting.apply(sent));
        }
    }

    fn document(&self, member: &str) -> Value {
        self.text(member).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }

    fn credential_scope(&self, part: usize) -> Option<&str> {
        self.headers.get("authorization")?.split_once("Credential=")?.1.split('/').nth(part)
    }
}

/// One line for a log. It leaves models out, because they may hold secrets.
impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.operation)?;
        let words = [self.type_name(), self.text("Identifier"), self.error.as_deref()];
        words.into_iter().flatten().try_for_each(|word| write!(formatter, " {word}"))
    }
}
