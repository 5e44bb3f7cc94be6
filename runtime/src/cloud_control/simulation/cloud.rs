//! The way to the simulated service, on which calls and answers get lost.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::clock::Clock;
use super::world::World;
use crate::cloud_control::client::{Client, Shared};
use crate::cloud_control::failure::{Failure, Stage};
use crate::cloud_control::service::{Change, Event, Live, Page, Service};
use crate::cloud_control::stop::Stop;

pub fn client<S: Service>(service: S, shared: &Arc<Shared>) -> Client<S> {
    Client {
        service,
        type_name: "Test::Shop::Shelf",
        region: "here".to_owned(),
        max_retries: 25,
        stop: Stop::default(),
        limit: None,
        shared: shared.clone(),
        trace: None,
        objections: Arc::default(),
    }
}

#[derive(Clone)]
pub struct Cloud {
    pub clock: Clock,
    world: Arc<Mutex<World>>,
}

impl Cloud {
    pub fn new(seed: u64) -> Self {
        let clock = Clock::new();
        Self { world: Arc::new(Mutex::new(World::new(seed, clock.now()))), clock }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    async fn call<T>(
        &self,
        serve: impl FnOnce(&mut World, Instant) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (answer, milliseconds) = {
            let (mut world, now) = (self.world(), self.now());
            let fault = if world.goes_wrong() { world.random.u8(..7) } else { u8::MAX };
            let broken = |code| Err(Failure::new(Stage::Broken, code, ""));
            match fault {
                0 => (Err(Failure::new(Stage::Unsent, "NoAnswer", "")), 1),
                1 | 2 => (Err(Failure::new(Stage::Refused, "Throttling", "")), 50),
                3 => (broken("ServiceInternalError"), 50),
                4 => (serve(&mut world, now).and(broken("ServiceInternalError")), 50),
                5 => (serve(&mut world, now).and(Err(Failure::malformed("anything"))), 50),
                6 => (serve(&mut world, now).and(broken("NoAnswer")), 8000),
                _ => (serve(&mut world, now), 100),
            }
        };
        self.sleep_until(self.now() + Duration::from_millis(milliseconds)).await;
        answer
    }
}

impl Service for Cloud {
    async fn get(&self, id: &str) -> Result<Live, Failure> {
        let read = self.call(|world, now| {
            if world.goes_wrong() && world.random.u8(..4) == 0 {
                return Err(Failure::new(Stage::Broken, "HandlerFailure", "endpoint not found"));
            }
            let is_readable = !world.is_unreadable;
            let found = world.seen(now).find(|it| it.id == id && is_readable);
            let missing = || Failure::new(Stage::Refused, "NotFound", format!("There is no {id}."));
            found.map(|it| it.report()).ok_or_else(missing)
        });
        read.await
    }

    async fn list(&self, _: Option<&Json>, _: Option<&str>) -> Result<Page<Live>, Failure> {
        let page = |world: &mut World, now| {
            Ok(Page { items: world.seen(now).map(|it| it.report()).collect(), next: None })
        };
        self.call(page).await
    }

    async fn submit(&self, change: Change<'_>, client_token: &str) -> Result<Event, Failure> {
        self.call(|world, now| world.submit(change, client_token, now)).await
    }

    async fn status(&self, token: &str) -> Result<Event, Failure> {
        let event = |world: &mut World, now| {
            Ok(world.requests.iter().find(|it| it.token == token).unwrap().event(now))
        };
        self.call(event).await
    }

    async fn running_creates(&self, _: Option<&str>) -> Result<Page<Event>, Failure> {
        let page = |world: &mut World, now| {
            let running = world.requests.iter().filter(|it| it.is_create && it.end > now);
            Ok(Page { items: running.map(|it| it.event(now)).collect(), next: None })
        };
        self.call(page).await
    }

    async fn forget_credentials(&self) {}

    fn now(&self) -> Instant {
        self.clock.now()
    }

    fn sleep_until(&self, time: Instant) -> impl Future<Output = ()> + Send {
        self.clock.sleep_until(time)
    }
}
