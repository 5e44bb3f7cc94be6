//! The three STS operations that a provider needs, and the sessions that they issue.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::call::{Call, Operation};
use crate::errors::Exception;
use crate::http::Response;
use crate::place::{ACCOUNT, DEFAULT_REGION, Place};

/// Both maps are by access key.
#[derive(Default)]
pub struct Sessions {
    issued: HashMap<String, Session>,
    /// The long-lived keys that belong to another account than the usual one.
    accounts: HashMap<String, String>,
}

struct Session {
    account: String,
    arn: String,
    expiry: SystemTime,
}

impl Sessions {
    /// Any key is welcome and no signature is checked, but a session ends when it expires.
    pub fn authenticate(&self, call: &Call) -> Result<(), Exception> {
        if call.access_key().is_none() && call.operation != Operation::AssumeRoleWithWebIdentity {
            return Err(Exception::new(
                "MissingAuthenticationTokenException",
                "Missing Authentication Token",
            ));
        }
        if self.of(call).is_some_and(|session| session.expiry <= SystemTime::now()) {
            return Err(Exception::new(
                "ExpiredTokenException",
                "The security token included in the request is expired",
            ));
        }
        Ok(())
    }

    pub fn add_key(&mut self, access_key: &str, account: &str) {
        self.accounts.insert(access_key.to_owned(), account.to_owned());
    }

    /// Where a call comes from.
    pub fn place(&self, call: &Call) -> Place {
        let account = (self.of(call).map(|session| &session.account))
            .or_else(|| self.accounts.get(call.access_key()?));
        Place::new(account.map_or(ACCOUNT, String::as_str), call.region().unwrap_or(DEFAULT_REGION))
    }

    pub fn identity(&self, call: &Call) -> Value {
        let place = self.place(call);
        let user = format!("arn:{}:iam::{}:user/simulated", place.partition(), place.account);
        let arn = self.of(call).map_or(&user, |session| &session.arn);
        json!({ "Account": place.account, "Arn": arn, "UserId": "AIDASIMULATED" })
    }

    pub fn assume_role(&mut self, call: &Call, lifetime: Duration) -> Result<Value, Exception> {
        let role = call.required("RoleArn")?;
        let (account, name) = parse_role(role).ok_or_else(|| {
            Exception::new("ValidationError", format!("{role} is not a role's ARN"))
        })?;
        let session_name = call.required("RoleSessionName")?;
        if call.operation == Operation::AssumeRoleWithWebIdentity {
            call.required("WebIdentityToken")?;
        }
        let key = format!("ASIASIMULATED{:07}", self.issued.len() + 1);
        let partition = self.place(call).partition();
        let arn = format!("arn:{partition}:sts::{account}:assumed-role/{name}/{session_name}");
        let expiry = SystemTime::now() + lifetime;
        let output = json!({
            "Credentials": {
                "AccessKeyId": key,
                "SecretAccessKey": "simulated-secret-key",
                "SessionToken": "simulated-session-token",
                "Expiration": humantime::format_rfc3339_millis(expiry).to_string(),
            },
            "AssumedRoleUser": { "Arn": arn, "AssumedRoleId": format!("AROASIMULATED:{session_name}") },
        });
        self.issued.insert(key, Session { account: account.to_owned(), arn, expiry });
        Ok(output)
    }

    pub fn expire_all(&mut self) {
        self.issued.values_mut().for_each(|session| session.expiry = SystemTime::UNIX_EPOCH);
    }

    fn of(&self, call: &Call) -> Option<&Session> {
        self.issued.get(call.access_key()?)
    }
}

/// The account and the name in a role's ARN.
pub fn parse_role(arn: &str) -> Option<(&str, &str)> {
    let (account, name) = arn.strip_prefix("arn:")?.split_once(":iam::")?.1.split_once(":role/")?;
    (account.len() == 12 && account.bytes().all(|byte| byte.is_ascii_digit()) && !name.is_empty())
        .then_some((account, name))
}

pub fn reply(operation: Operation, result: Result<Value, Exception>) -> Response {
    let (status, document) = match result {
        Ok(output) => (
            200,
            json!({ format!("{operation:?}Response"): { format!("{operation:?}Result"): output } }),
        ),
        Err(exception) => (
            exception.status(),
            json!({ "ErrorResponse": { "Error": { "Type": "Sender", "Code": exception.name, "Message": exception.message } } }),
        ),
    };
    Response { status, content_type: "text/xml", body: xml(&document) }
}

fn xml(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            members.iter().map(|(name, value)| format!("<{name}>{}</{name}>", xml(value))).collect()
        }
        text => text.as_str().unwrap_or_default().replace('&', "&amp;").replace('<', "&lt;"),
    }
}
