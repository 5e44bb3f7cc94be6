//! Seeded histories of one resource, in which Terraform runs again and again against a service that
//! fails in every way that we know of.
//!
//! The world checks that nothing is doubled and that nothing of another's is touched. The history
//! checks that nothing of another's is adopted, and that nothing is lost without a word.

mod clock;
mod cloud;
mod pacing;
mod scripted;
mod waits;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use self::cloud::{Cloud, client};
use self::world::{COLOUR, NAME};
use super::claim::{Claim, Destroyed, Found};
use super::client::{Client, Shared};
use super::creation::Created;
use super::presence::LAG;
use super::remains::{Remains, Wanted};
use super::service::{Change, Service};
use super::stop::Stop;

const HISTORIES: u64 = 10_000;

#[test]
fn nothing_is_lost_doubled_or_taken_from_another() {
    let mut tally = BTreeMap::new();
    for seed in 0..HISTORIES {
        // The jitter of the waits.
        fastrand::seed(seed);
        let cloud = Cloud::new(seed);
        let name = cloud.world().is_named.then(|| NAME.to_owned());
        let model = json!({ "Colour": COLOUR });
        let wanted = Wanted { name, model, address: Box::new(str::to_owned) };
        let (shared, events) = (Arc::default(), Vec::new());
        History { seed, cloud, shared, wanted, state: None, is_tainted: false, events }
            .play()
            .into_iter()
            .for_each(|event| *tally.entry(event).or_insert(0) += 1);
    }
    for event in [
        "made",
        "ours",
        "another's",
        "unseen",
        "disputed",
        "unnamed",
        "undecided",
        "running",
        "gone",
        "never readable",
        "deleted",
        "already gone",
        "interrupted",
        "orphan found",
        "updated",
    ] {
        assert!(tally.get(event) > Some(&50), "too few histories have {event:?}: {tally:?}");
    }
}

/// Terraform and its user.
struct History {
    seed: u64,
    cloud: Cloud,
    /// What the provider's process knows.
    shared: Arc<Shared>,
    wanted: Wanted<'static>,
    state: Option<Claim>,
    is_tainted: bool,
    events: Vec<&'static str>,
}

impl Drop for History {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, after {:?}, with {:?}", self.seed, self.events, self.state);
        }
    }
}

impl History {
    fn play(mut self) -> Vec<&'static str> {
        for _ in 0..3 {
            self.shared = Arc::default();
            let may_apply = self.one_in(4) || self.refresh();
            if may_apply {
                self.apply();
            }
            if self.state.is_some() && !self.is_tainted && self.one_in(3) {
                self.delete_by_hand();
            }
            if self.one_in(2) {
                self.wait(Duration::from_secs(10));
            }
        }
        // Once the service has calmed down, a destroy must leave nothing.
        self.cloud.world().trouble = 0.0;
        self.shared = Arc::default();
        self.wait(Duration::from_secs(60));
        let (before, was_read) = (self.cloud.now(), self.is_read());
        assert!(self.refresh(), "a refresh failed for no reason");
        assert!(self.cloud.now() < before + 2 * LAG + Duration::from_secs(1), "a refresh was slow");
        if was_read {
            assert_eq!(self.state.is_some(), self.ours().is_some(), "a deletion went unnoticed");
        }
        if let Some(claim) = self.state.clone() {
            assert!(self.destroy(&claim), "a destroy failed for no reason");
        }
        assert_eq!(self.ours(), None, "a resource outlived its destroy");
        std::mem::take(&mut self.events)
    }

    fn apply(&mut self) {
        if let Some(Claim { id, .. }) = self.state.clone() {
            if !self.is_tainted {
                return self.update(&id.unwrap());
            }
            // The delete of a tainted resource comes without private state.
            if !self.destroy(&Claim { id, pending: None, is_unread: true }) {
                return;
            }
        }
        let has_new_role = self.one_in(2);
        let (created, is_read) = self.call(true, async |client, wanted| {
            if has_new_role {
                client.note_new(&["role-1"]);
            }
            let created = client.create(wanted, r#"{"Name": "shelf", "Role": "role-1"}"#).await;
            let Created::Made(id) = &created else { return (created, false) };
            let is_read = matches!(client.look(id, 2 * LAG).await, Ok(Some(_)));
            (created, is_read)
        });
        self.is_tainted = !matches!(created, Created::Made(_));
        let (event, id, pending) = match created {
            Created::Made(id) => ("made", Some(id), None),
            Created::Failed(_, Remains::Ours(id)) => ("ours", Some(id), None),
            Created::Undecided(_, pending, id) => ("undecided", id, Some(pending)),
            Created::Failed(_, remains) => return self.follow_advice(&remains),
        };
        self.store(event, Some(Claim { id, pending, is_unread: !is_read }));
    }

    fn update(&mut self, identifier: &str) {
        let change = Change::Update { identifier, patch: "[]" };
        if self.call(true, async |client, _| client.request(change).await).is_ok() {
            self.events.push("updated");
        }
    }

    fn refresh(&mut self) -> bool {
        let Some(claim) = self.state.clone() else { return true };
        let is_patient = claim.id.is_none() && self.wanted.name.is_none();
        let found = self
            .call(is_patient, async |client, wanted| client.find(wanted, &claim, is_patient).await);
        let settled = |id, is_unread| Some(Claim { id: Some(id), pending: None, is_unread });
        match found {
            Ok(Found::Live(id, _)) => self.store("read", settled(id, false)),
            Ok(Found::Unseen(id)) => self.store("never readable", settled(id, true)),
            Ok(Found::Running(_)) => self.events.push("running"),
            Ok(Found::Gone) => self.store("gone", None),
            Ok(Found::NeverMade(_, remains)) => self.follow_advice(&remains),
            Err(_) => return false,
        }
        true
    }

    fn destroy(&mut self, claim: &Claim) -> bool {
        match self.call(true, async |client, wanted| client.destroy(wanted, claim).await) {
            Ok(Destroyed::Deleted) => self.store("deleted", None),
            Ok(Destroyed::AlreadyGone) => self.store("already gone", None),
            Ok(Destroyed::NeverMade(_, remains)) => self.follow_advice(&remains),
            Err(_) => return false,
        }
        true
    }

    /// The user looks where the error says to, and deletes what the create left.
    fn follow_advice(&mut self, remains: &Remains) {
        let ours = self.ours().map(|(id, _)| id);
        let (event, leads_to_it) = match remains {
            Remains::Nothing | Remains::Ours(_) => ("nothing", false),
            // Without reads, what our own earlier request left looks like another's.
            Remains::Anothers(id) => ("another's", self.cloud.world().is_unreadable && *id == ours),
            Remains::Unseen(id) => ("unseen", Some(id) == ours.as_ref()),
            Remains::Disputed(id) => ("disputed", Some(id) == ours.as_ref()),
            Remains::Unnamed => ("unnamed", true),
        };
        if leads_to_it && ours.is_some() {
            self.events.push("orphan found");
            self.delete_by_hand();
        }
        self.store(event, None);
    }

    fn store(&mut self, event: &'static str, state: Option<Claim>) {
        self.events.push(event);
        self.state = state;
        let Claim { id, pending, .. } = self.state.clone().unwrap_or_default();
        let is_adopted = self
            .cloud
            .world()
            .resources
            .iter()
            .any(|it| it.maker.is_none() && Some(&it.id) == id.as_ref());
        assert!(!is_adopted, "another's resource was adopted");
        if let Some((ours, maker)) = self.ours() {
            let is_held = Some(ours) == id || pending.is_some_and(|it| it.request_token == maker);
            let is_awaited = self.cloud.world().is_unreadable && self.state.is_some();
            assert!(is_held || is_awaited, "a resource was lost");
        }
    }

    /// One call from Terraform, which may have a timeout and may be interrupted. It must end soon
    /// after either.
    fn call<T>(
        &mut self,
        has_timeout: bool,
        work: impl AsyncFnOnce(&Client<Cloud>, &Wanted<'_>) -> T,
    ) -> T {
        let (cloud, stop, start) = (self.cloud.clone(), Stop::default(), self.cloud.now());
        let is_calm = cloud.world().trouble == 0.0;
        let moment = || Duration::from_millis(cloud.world().random.u64(1..6000));
        let timeout = (has_timeout && !is_calm && self.one_in(3)).then(moment);
        let ctrl_c = (!is_calm && self.one_in(6)).then(moment);
        let max_retries = if self.one_in(5) { 2 } else { 25 };
        let client =
            Client { max_retries, stop: stop.clone(), ..client(cloud.clone(), &self.shared) };
        let client = client.within(timeout.unwrap_or(Duration::from_secs(7200)));
        let user = async {
            if let Some(after) = ctrl_c {
                cloud.sleep_until(start + after).await;
                stop.ask_at(cloud.now());
            }
            std::future::pending().await
        };
        let done = cloud.clock.run(async {
            tokio::select! {
                biased;
                never = user => never,
                done = work(&client, &self.wanted) => done,
            }
        });
        let took = cloud.now() - start;
        assert!(
            timeout.is_none_or(|it| took <= it + Duration::from_secs(1)),
            "a timeout was overrun"
        );
        assert!(ctrl_c.is_none_or(|it| took < it + Duration::from_secs(3)), "Ctrl-C was ignored");
        self.events.extend(stop.is_asked().then_some("interrupted"));
        done
    }

    /// The id of the resource that we made and that exists or is about to, and its request.
    fn ours(&self) -> Option<(String, String)> {
        let (world, now) = (self.cloud.world(), self.cloud.now());
        let mut living = world.resources.iter().filter(|it| it.outlives(now));
        living.find_map(|it| Some((it.id.clone(), it.maker.clone()?)))
    }

    fn is_read(&self) -> bool {
        self.state.as_ref().is_some_and(|claim| !claim.is_unread)
    }

    fn delete_by_hand(&self) {
        let (mut world, now) = (self.cloud.world(), self.cloud.now());
        let ours = world.resources.iter_mut().filter(|it| it.maker.is_some() && it.outlives(now));
        ours.for_each(|it| it.died = Some(now));
    }

    fn wait(&self, time: Duration) {
        self.cloud.clock.run(self.cloud.sleep_until(self.cloud.now() + time));
    }

    fn one_in(&self, count: u8) -> bool {
        self.cloud.world().random.u8(..count) == 0
    }
}
