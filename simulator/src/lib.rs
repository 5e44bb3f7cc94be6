//! A strict AWS Cloud Control API on loopback, driven by raw resource schemas.
//!
//! ```
//! use ccforge_simulator::{Catalog, Failure, Operation, Options, Simulator, Step};
//! use serde_json::json;
//!
//! let catalog = Catalog::new([json!({
//!     "typeName": "Test::Shop::Shelf",
//!     "properties": { "Name": { "type": "string" }, "Colour": { "type": "string" } },
//!     "primaryIdentifier": ["/properties/Name"],
//!     "handlers": { "create": {}, "read": {}, "delete": {} },
//! })])?;
//! let simulator = Simulator::start(&catalog, Options::default())?;
//! simulator.on_read("Test::Shop::Shelf", |model| model["Colour"] = json!("red"));
//! simulator.script(Operation::Create, [Step::Fail(Failure::new("Throttling", "Rate exceeded"))]);
//!
//! simulator.insert("Test::Shop::Shelf", json!({ "Name": "top" }));
//! assert_eq!(simulator.reported("Test::Shop::Shelf", "top"), json!({ "Name": "top", "Colour": "red" }));
//! # anyhow::Ok(())
//! ```

mod api;
mod behave;
mod call;
mod catalog;
mod errors;
mod facts;
mod faults;
mod fill;
mod handlers;
mod hostile;
mod http;
mod invent;
mod json;
mod list;
mod loose;
mod node;
mod options;
mod patch;
mod place;
mod pointer;
mod quoting;
mod rate;
mod read;
mod replay;
mod requests;
mod resource;
mod script;
mod service;
mod simulator;
mod store;
mod sts;
mod tags;
mod trace;
mod validate;
mod view;
mod violations;

pub use call::{Call, Operation};
pub use catalog::Catalog;
pub use errors::{Exception, Failure};
pub use facts::{Fact, Facts, Order, Spelling};
pub use options::{Lag, Listing, Options};
pub use place::{ACCOUNT, Place};
pub use quoting::Quoting;
pub use script::{Hook, Step};
pub use simulator::Simulator;
pub use trace::{Event, History, Trace, Verb, is_placeholder};
pub use view::View;
