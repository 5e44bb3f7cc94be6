//! Time that passes only when everything waits.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Instant;

#[derive(Clone)]
pub struct Clock(Arc<Mutex<Hands>>);

struct Hands {
    now: Instant,
    /// The earliest time that anything waits for.
    alarm: Option<Instant>,
}

/// Set when one part of the work lets another go on.
#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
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
        let (mut work, woken) = (pin!(work), Arc::new(Woken::default()));
        let waker = Waker::from(woken.clone());
        loop {
            self.0.lock().unwrap().alarm = None;
            if let Poll::Ready(done) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                return done;
            }
            if woken.0.swap(false, Ordering::Relaxed) {
                continue;
            }
            let mut hands = self.0.lock().unwrap();
            hands.now = hands.alarm.expect("it waits for something that never happens");
        }
    }
}
