//! Starting the service, and steering it from a test.

use std::io;
use std::ops::Deref;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use serde_json::Value;

use crate::call::{Call, Operation};
use crate::catalog::Catalog;
use crate::errors::Failure;
use crate::facts::Facts;
use crate::options::{Lag, Listing, Options};
use crate::script::{Hook, Script, Span, Step};
use crate::service::{Service, SlowType, State};
use crate::trace::Trace;
use crate::view::View;
use crate::{api, http};

/// A running service. It stops when dropped.
///
/// These methods are for tests, so they panic when given a type or a resource that does not exist.
/// Quirks run while the service is locked and must not call back into it.
pub struct Simulator {
    everywhere: View,
    server: http::Server,
}

impl Simulator {
    pub fn start(catalog: &Catalog, options: Options) -> io::Result<Self> {
        let port = options.port;
        let service = Arc::new(Service::new(catalog.clone(), options));
        let serving = Arc::clone(&service);
        let server = http::Server::start(port, move |request| api::answer(&serving, request))?;
        Ok(Self { everywhere: View { service, place: None }, server })
    }

    /// The URL of both Cloud Control and STS.
    pub fn endpoint(&self) -> String {
        format!("http://{}", self.server.address())
    }

    /// Makes the resources that a trace found there, and answers its calls as it says that AWS did.
    pub fn replay(&self, trace: &Trace) -> anyhow::Result<()> {
        self.service.state().load(&self.service.catalog, trace)
    }

    /// The lines of the creates that succeeded in a replayed trace, and that nobody has sent again.
    pub fn missed_creates(&self) -> Vec<usize> {
        self.service.state().replay.missed_creates()
    }

    /// Changes options from now on. The port and the seed of faults stay.
    pub fn set_options(&self, edit: impl FnOnce(&mut Options)) {
        edit(&mut self.service.state().options);
    }

    /// Puts the callers who sign with this access key in another account.
    pub fn add_key(&self, access_key: &str, account: &str) {
        self.service.state().sessions.add_key(access_key, account);
    }

    /// Makes all credentials that STS has issued so far expire.
    pub fn expire_sessions(&self) {
        self.service.state().sessions.expire_all();
    }

    /// Every call so far, in order, refused ones too.
    pub fn calls(&self) -> Vec<Call> {
        self.service.state().calls.clone()
    }

    /// The calls of one operation so far.
    pub fn calls_of(&self, operation: Operation) -> Vec<Call> {
        let state = self.service.state();
        state.calls.iter().filter(|call| call.operation == operation).cloned().collect()
    }

    /// Returns the calls so far and empties the log.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.service.state().calls)
    }

    /// How many calls have ever waited for their replies together. See [`Options::reply_delay`].
    pub fn most_calls_at_once(&self) -> usize {
        self.service.most_open_calls()
    }

    #[track_caller]
    fn state_for(&self, type_name: &str) -> MutexGuard<'_, State> {
        self.service.schema(type_name);
        self.service.state()
    }
}

/// How one type behaves.
impl Simulator {
    /// States one `[[behaviour]]` entry. `keys` is TOML, such as `usual = 3000`.
    #[track_caller]
    pub fn behave(&self, type_name: &str, pointer: &str, keys: &str) {
        let mut entry: Value = toml::from_str(keys).unwrap_or_else(|error| panic!("{error}"));
        (entry["type"], entry["pointer"]) = (type_name.into(), pointer.into());
        let alone = Facts::new([entry.clone()]).unwrap_or_else(|error| panic!("{error:#}"));
        let (fact, schema) = (&alone.of(type_name)[0], self.service.schema(type_name));
        assert!(fact.remarks.is_empty(), "these keys have no effect: {:?}", fact.remarks);
        let others = [&fact.twins, &fact.derived_from, &fact.follows, &fact.goes_with];
        for pointer in others.into_iter().flatten().chain([&fact.pointer]) {
            assert!(schema.at(pointer).is_some(), "{type_name} has no {pointer}");
        }
        self.service.state().options.facts.state(entry).expect("it was just read");
    }

    /// Adds a quirk to the type's create and update handlers.
    ///
    /// It gets the desired model, before defaults and generated values are filled in, and on update
    /// the stored one. It may edit the first, or fail the request.
    pub fn on_write(
        &self,
        type_name: &str,
        quirk: impl Fn(&mut Value, Option<&Value>) -> Result<(), Failure> + Send + 'static,
    ) {
        self.state_for(type_name).quirks_mut(type_name).write.push(Box::new(quirk));
    }

    /// Adds a quirk to the type's read handler, whose output is also what updates patch.
    pub fn on_read(&self, type_name: &str, quirk: impl Fn(&mut Value) + Send + 'static) {
        self.state_for(type_name).quirks_mut(type_name).read.push(Box::new(quirk));
    }

    /// Makes the regions of an account share the type's resources.
    pub fn make_global(&self, type_name: &str) {
        self.state_for(type_name).options.facts.make_global(type_name);
    }

    pub fn lag(&self, type_name: &str, lag: Lag) {
        self.state_for(type_name).quirks_mut(type_name).lag = Some(lag);
    }

    pub fn list_as(&self, type_name: &str, listing: Listing) {
        self.state_for(type_name).quirks_mut(type_name).listing = listing;
    }

    /// A list gives the account's resources of every region, as that of S3's buckets does. A read of
    /// one from another region gets `GeneralServiceException`, with status code 301 in its message.
    pub fn list_every_region(&self, type_name: &str) {
        self.state_for(type_name).quirks_mut(type_name).lists_every_region = true;
    }

    /// The hook objects to every create, update and delete of the type.
    pub fn attach_hook(&self, type_name: &str, hook: Hook) {
        self.state_for(type_name).quirks_mut(type_name).hook = Some(hook);
    }

    /// No read, update or list finds the type's resources. A delete does.
    pub fn hide(&self, type_name: &str) {
        self.state_for(type_name).quirks_mut(type_name).is_hidden = true;
    }

    /// The parts of an identifier that the service makes up are JSON objects, as text.
    pub fn json_identifiers(&self, type_name: &str) {
        self.state_for(type_name).quirks_mut(type_name).has_json_identifiers = true;
    }

    /// Fails each create and update that gives the identifier or the ARN of a resource of this type
    /// which is younger than `delay`.
    pub fn slow_to_appear(&self, type_name: &str, delay: Duration, failure: Failure) {
        let slow = SlowType { type_name: type_name.to_owned(), delay, failure };
        self.state_for(type_name).slow_types.push(slow);
    }
}

/// What calls meet. A call takes the earliest step that is for it.
impl Simulator {
    /// Decides what the next calls of an operation meet, one step each.
    pub fn script(&self, operation: Operation, steps: impl IntoIterator<Item = Step>) {
        let script = &mut self.service.state().script;
        steps.into_iter().for_each(|step| script.push(operation, None, step, Span::Once));
    }

    /// The same, for the calls about one type.
    pub fn script_for(
        &self,
        type_name: &str,
        operation: Operation,
        steps: impl IntoIterator<Item = Step>,
    ) {
        let (script, type_name) = (&mut self.state_for(type_name).script, Some(type_name));
        steps.into_iter().for_each(|step| script.push(operation, type_name, step, Span::Once));
    }

    /// Every such call meets the step, until [`Self::clear_script`].
    pub fn always(&self, type_name: &str, operation: Operation, step: Step) {
        self.state_for(type_name).script.push(operation, Some(type_name), step, Span::Always);
    }

    /// Every such call meets the step, for so long after the first.
    pub fn during(&self, time: Duration, type_name: &str, operation: Operation, step: Step) {
        self.state_for(type_name).script.push(operation, Some(type_name), step, Span::For(time));
    }

    /// Asks the closure about each call for which the script has no step. It replaces any before it.
    pub fn on_call(&self, choose: impl FnMut(&Call) -> Option<Step> + Send + 'static) {
        self.service.state().chooser = Some(Box::new(choose));
    }

    pub fn clear_script(&self) {
        self.service.state().script = Script::default();
    }

    /// Lets the requests that [`Step::Hold`] and [`Step::HoldBeforeEffect`] keep in progress finish.
    pub fn release(&self) {
        self.service.state().requests.release();
    }
}

/// The methods of [`View`], for all places at once.
impl Deref for Simulator {
    type Target = View;

    fn deref(&self) -> &View {
        &self.everywhere
    }
}
