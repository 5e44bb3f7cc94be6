//! The messages that describe and call functions.

use prost::Message;
use prost::bytes::Bytes;

use super::DynamicValue;

#[derive(Clone, Message)]
pub struct Functions {
    #[prost(message, repeated, tag = "1")]
    pub functions: Vec<NamedFunction>,
}

/// An entry of a map.
#[derive(Clone, Message)]
pub struct NamedFunction {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    #[prost(message, optional, tag = "2")]
    pub function: Option<Function>,
}

#[derive(Clone, Message)]
pub struct Function {
    #[prost(message, repeated, tag = "1")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "3")]
    pub returns: Option<Return>,
    #[prost(bytes = "bytes", tag = "4")]
    pub summary: Bytes,
}

#[derive(Clone, Message)]
pub struct Parameter {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub ty: Bytes,
    #[prost(bool, tag = "3")]
    pub allow_null: bool,
}

#[derive(Clone, Message)]
pub struct Return {
    #[prost(bytes = "bytes", tag = "1")]
    pub ty: Bytes,
}

#[derive(Clone, Message)]
pub struct CallRequest {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, repeated, tag = "2")]
    pub arguments: Vec<DynamicValue>,
}

#[derive(Clone, Message)]
pub struct CallResponse {
    #[prost(message, optional, tag = "1")]
    pub result: Option<DynamicValue>,
    #[prost(message, optional, tag = "2")]
    pub error: Option<FunctionError>,
}

#[derive(Clone, Message)]
pub struct FunctionError {
    #[prost(string, tag = "1")]
    pub text: String,
    /// The position of the argument to blame.
    #[prost(int64, optional, tag = "2")]
    pub argument: Option<i64>,
}
