//! Time that passes only when everything waits.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

#[derive(Clone)]
pub struct Clock(Arc<Mutex<Hands>>);

struct Hands {
    now: Instant,
    /// The earliest time that anything waits for.
    alarm: Option<Instant>,
}

impl Clock {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Hands { now: Instant::now(), alarm: None })))
    }

    pub fn now(&self) -> Instant {
        self.0.lock().unwrap().now
    }

    pub fn sleep_until(&self, time: Instant) -> impl Future<Output = ()> + Send {
        poll_fn(move |_| {
            let mut hands = self.0.lock().unwrap();
            if hands.now >= time {
                return Poll::Ready(());
            }
            hands.alarm = Some(hands.alarm.map_or(time, |alarm| alarm.min(time)));
            Poll::Pending
        })
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            self.0.lock().unwrap().alarm = None;
            if let Poll::Ready(done) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return done;
            }
            let mut hands = self.0.lock().unwrap();
            hands.now = hands.alarm.expect("it waits for something that never happens");
        }
    }
}
