//! The provider's functions. Terraform calls one only when all its arguments are known.

use super::outline::wire_type;
use super::{STRING, required, shape};
use crate::codec;
use crate::protocol::{self as proto, DynamicValue, FunctionError};
use crate::schema::{Order, Shape, Type};
use crate::value::{Members, Value};

type Outcome = Result<Value, FunctionError>;

struct Function {
    name: &'static str,
    summary: &'static str,
    parameters: &'static [(&'static str, Type)],
    returns: Type,
    /// A null argument counts as an empty one.
    takes_null: bool,
    body: fn(&[Value]) -> Outcome,
}

static TAG: Shape = shape(&[required("key", STRING, ""), required("value", STRING, "")]);
const TAG_LIST: Type = Type::List(&Type::Object(&TAG), Order::Ordered, &[]);
const TAG_MAP: Type = Type::Map(&STRING, &[]);

static ARN: Shape = shape(&[
    required("account_id", STRING, ""),
    required("partition", STRING, ""),
    required("region", STRING, ""),
    required("resource", STRING, ""),
    required("service", STRING, ""),
]);

/// In the order in which an ARN has them.
const ARN_FIELDS: [(&str, Type); 5] = [
    ("partition", STRING),
    ("service", STRING),
    ("region", STRING),
    ("account_id", STRING),
    ("resource", STRING),
];

static FUNCTIONS: [Function; 4] = [
    Function {
        name: "arn_build",
        summary: "Joins the fields of an ARN.",
        parameters: &ARN_FIELDS,
        returns: STRING,
        takes_null: false,
        body: arn_build,
    },
    Function {
        name: "arn_parse",
        summary: "Splits an ARN into its fields.",
        parameters: &[("arn", STRING)],
        returns: Type::Object(&ARN),
        takes_null: false,
        body: arn_parse,
    },
    Function {
        name: "tags",
        summary: "Turns a map into a list of keys and values, sorted by key.",
        parameters: &[("tags", TAG_MAP)],
        returns: TAG_LIST,
        takes_null: true,
        body: tags,
    },
    Function {
        name: "tags_map",
        summary: "Turns a list of keys and values into a map.",
        parameters: &[("tags", TAG_LIST)],
        returns: TAG_MAP,
        takes_null: true,
        body: tags_map,
    },
];

pub fn functions() -> proto::Functions {
    let describe = |function: &Function| {
        let parameters = function.parameters.iter().map(|&(name, ty)| proto::Parameter {
            name: name.into(),
            ty: wire_type(ty),
            allow_null: function.takes_null,
        });
        let described = proto::Function {
            parameters: parameters.collect(),
            returns: Some(proto::Return { ty: wire_type(function.returns) }),
            summary: function.summary.into(),
        };
        proto::NamedFunction { name: function.name.into(), function: Some(described) }
    };
    proto::Functions { functions: FUNCTIONS.iter().map(describe).collect() }
}

pub fn call(request: proto::CallRequest) -> proto::CallResponse {
    match evaluate(&request) {
        Ok(msgpack) => {
            let result = Some(DynamicValue { msgpack, json: Vec::new() });
            proto::CallResponse { result, error: None }
        }
        Err(error) => proto::CallResponse { result: None, error: Some(error) },
    }
}

fn evaluate(request: &proto::CallRequest) -> Result<Vec<u8>, FunctionError> {
    let fits =
        |it: &&Function| it.name == request.name && it.parameters.len() == request.arguments.len();
    let function = FUNCTIONS.iter().find(fits).ok_or_else(|| FunctionError {
        text: format!("no function {} takes these arguments", request.name),
        argument: None,
    })?;
    let arguments = function.parameters.iter().zip(&request.arguments).zip(0..);
    let arguments = arguments.map(|(((_, ty), given), position)| {
        // OpenTofu sends nothing for a null.
        if given.msgpack.is_empty() {
            return Ok(Value::Null);
        }
        codec::decode(*ty, &given.msgpack).map_err(|error| invalid(position, error.to_string()))
    });
    let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
    // Terraform holds back an unknown argument, but not always one with an unknown inside.
    let is_known = arguments.iter().all(Value::is_known);
    let result = if is_known { (function.body)(&arguments)? } else { Value::Unknown };
    Ok(codec::encode(function.returns, &result))
}

fn invalid(position: i64, text: String) -> FunctionError {
    FunctionError { text, argument: Some(position) }
}

fn tags(arguments: &[Value]) -> Outcome {
    let entries = arguments[0].members().filter(|(_, value)| !value.is_null());
    let pair = |(key, value): (&String, &Value)| {
        Value::Object([("key".into(), key.as_str().into()), ("value".into(), value.clone())].into())
    };
    Ok(Value::List(entries.map(pair).collect()))
}

fn tags_map(arguments: &[Value]) -> Outcome {
    let mut map = Members::new();
    for pair in arguments[0].elements() {
        let key = pair.get("key").as_str().ok_or_else(|| invalid(0, "a tag has no key".into()))?;
        // AWS takes a tag without a value for one whose value is empty.
        let value = pair.get("value").as_str().unwrap_or_default();
        if map.insert(key.to_owned(), value.into()).is_some() {
            return Err(invalid(0, format!("two tags have the key {key:?}")));
        }
    }
    Ok(Value::Object(map))
}

fn arn_parse(arguments: &[Value]) -> Outcome {
    let text = arguments[0].as_str().unwrap_or_default();
    let fields: Vec<_> =
        text.strip_prefix("arn:").unwrap_or_default().splitn(ARN_FIELDS.len(), ':').collect();
    if fields.len() < ARN_FIELDS.len() || faulty_field(&fields).is_some() {
        let form = "arn:PARTITION:SERVICE:REGION:ACCOUNT_ID:RESOURCE";
        return Err(invalid(0, format!("an ARN has the form {form}")));
    }
    let members =
        ARN_FIELDS.iter().zip(fields).map(|(&(name, _), text)| (name.into(), text.into()));
    Ok(Value::Object(members.collect()))
}

fn arn_build(arguments: &[Value]) -> Outcome {
    let fields: Vec<_> = arguments.iter().map(|field| field.as_str().unwrap_or_default()).collect();
    match faulty_field(&fields) {
        Some(error) => Err(error),
        None => Ok(Value::String(format!("arn:{}", fields.join(":")))),
    }
}

fn faulty_field(fields: &[&str]) -> Option<FunctionError> {
    ARN_FIELDS.iter().zip(fields).zip(0..).find_map(|((&(name, _), text), position)| {
        let problem = match name {
            "partition" | "service" | "resource" if text.is_empty() => "be empty",
            _ if name != "resource" && text.contains(':') => "hold a colon",
            _ => return None,
        };
        Some(invalid(position, format!("an ARN's {name} cannot {problem}")))
    })
}
