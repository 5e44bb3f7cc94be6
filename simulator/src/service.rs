//! The state of the service.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;

use crate::call::Call;
use crate::catalog::{Catalog, Schema};
use crate::errors::Failure;
use crate::facts::Fact;
use crate::options::{Lag, Listing, Options};
use crate::place::Place;
use crate::rate::Bucket;
use crate::replay::Replay;
use crate::requests::Requests;
use crate::script::{Hook, Script, Step};
use crate::store::{Address, Store};
use crate::sts::Sessions;

pub struct Service {
    pub catalog: Catalog,
    state: Mutex<State>,
    open_calls: AtomicUsize,
    most_open_calls: AtomicUsize,
}

impl Service {
    pub fn new(catalog: Catalog, options: Options) -> Self {
        let state =
            State { random: fastrand::Rng::with_seed(options.seed), options, ..State::default() };
        Self { catalog, state: Mutex::new(state), open_calls: 0.into(), most_open_calls: 0.into() }
    }

    /// The state as of now: requests that are due have taken effect.
    pub fn state(&self) -> MutexGuard<'_, State> {
        // A quirk that panics fails its own call, not every later one.
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        for effect in state.requests.finish_due() {
            state.store.perform(effect);
        }
        state
    }

    /// For tests, where a misspelt type name would otherwise make a quirk or an assertion do nothing.
    #[track_caller]
    pub fn schema(&self, type_name: &str) -> &Schema {
        match self.catalog.get(type_name) {
            Some(schema) => schema,
            None => panic!("the simulator has no schema for {type_name}"),
        }
    }

    /// Counts a call as open until the result is dropped.
    pub fn open_call(&self) -> OpenCall<'_> {
        let open = self.open_calls.fetch_add(1, Ordering::SeqCst) + 1;
        self.most_open_calls.fetch_max(open, Ordering::SeqCst);
        OpenCall(&self.open_calls)
    }

    pub fn most_open_calls(&self) -> usize {
        self.most_open_calls.load(Ordering::SeqCst)
    }
}

pub struct OpenCall<'a>(&'a AtomicUsize);

impl Drop for OpenCall<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

#[derive(Default)]
pub struct State {
    pub options: Options,
    pub random: fastrand::Rng,
    pub store: Store,
    /// How many resources there have ever been.
    pub created: u64,
    pub requests: Requests,
    pub sessions: Sessions,
    pub bucket: Bucket,
    pub replay: Replay,
    pub script: Script,
    pub chooser: Option<Chooser>,
    pub calls: Vec<Call>,
    pub slow_types: Vec<SlowType>,
    quirks: HashMap<String, Quirks>,
    no_quirks: Quirks,
}

type Chooser = Box<dyn FnMut(&Call) -> Option<Step> + Send>;
type WriteQuirk = Box<dyn Fn(&mut Value, Option<&Value>) -> Result<(), Failure> + Send>;
type ReadQuirk = Box<dyn Fn(&mut Value) + Send>;

/// What a test has said about one type.
#[derive(Default)]
pub struct Quirks {
    pub write: Vec<WriteQuirk>,
    pub read: Vec<ReadQuirk>,
    pub lag: Option<Lag>,
    pub listing: Listing,
    pub hook: Option<Hook>,
    pub lists_every_region: bool,
    pub is_hidden: bool,
    pub has_json_identifiers: bool,
}

/// A type whose new resources other services cannot use for a while.
pub struct SlowType {
    pub type_name: String,
    pub delay: Duration,
    pub failure: Failure,
}

impl State {
    pub fn quirks(&self, type_name: &str) -> &Quirks {
        self.quirks.get(type_name).unwrap_or(&self.no_quirks)
    }

    pub fn quirks_mut(&mut self, type_name: &str) -> &mut Quirks {
        self.quirks.entry(type_name.to_owned()).or_default()
    }

    pub fn facts(&self, schema: &Schema) -> &[Fact] {
        self.options.facts.of(&schema.name)
    }

    /// Where a caller's resources of a type live.
    pub fn home(&self, schema: &Schema, caller: &Place) -> Place {
        if self.options.facts.is_global(&schema.name) { caller.global() } else { caller.clone() }
    }

    pub fn address(&self, schema: &Schema, caller: &Place, identifier: &str) -> Address {
        let place = self.home(schema, caller);
        Address { type_name: schema.name.clone(), place, identifier: identifier.to_owned() }
    }
}
