//! The rate at which a process calls, which it learns from being throttled.
//!
//! The SDK's limiter works only inside the SDK's own retries, and knows throttling only by its code.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::service::Service;

/// Calls a second. The rate never falls below it.
const SLOWEST: f64 = 2.0;
/// Above this rate, calls go unpaced again.
const FASTEST: f64 = 1000.0;
/// What a throttled call leaves of the rate.
const CUT: f64 = 0.92;
/// What each call in a row that was served adds to the next rise.
const RISE: f64 = 0.005;
/// Pacing starts when this many of the last [`REMEMBERED`] calls were throttled. A few may be
/// throttled at any rate.
const TOLERATED: usize = 6;
const REMEMBERED: usize = 16;

#[derive(Default)]
pub struct Pace {
    /// When the last paced call went. Callers queue for it in order.
    turn: tokio::sync::Mutex<Option<Instant>>,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    rate: Option<f64>,
    /// The calls served since the last that was throttled.
    streak: u32,
    /// While there is no rate: whether each of the last calls was throttled.
    outcomes: VecDeque<bool>,
    /// While there is no rate: when the calls of the last second were served.
    served: VecDeque<Instant>,
}

impl Pace {
    /// Waits for a call's turn, and says whether there is a rate to keep.
    pub async fn admit(&self, clock: &impl Service) -> bool {
        let mut last = self.turn.lock().await;
        let Some(rate) = self.learnt().rate else { return false };
        if let Some(last) = *last {
            clock.sleep_until(last + Duration::from_secs_f64(1.0 / rate)).await;
        }
        *last = Some(clock.now());
        true
    }

    pub fn learn(&self, was_paced: bool, was_throttled: bool, now: Instant) {
        let mut learnt = self.learnt();
        match learnt.rate {
            None => learnt.watch(was_throttled, now),
            Some(rate) if was_paced => learnt.adjust(rate, was_throttled),
            // It went before the rate was set, and says nothing of it.
            Some(_) => {}
        }
    }

    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        self.learnt.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Learnt {
    fn watch(&mut self, was_throttled: bool, now: Instant) {
        self.outcomes.push_front(was_throttled);
        self.outcomes.truncate(REMEMBERED);
        if !was_throttled {
            self.served.push_front(now);
        }
        while self.served.back().is_some_and(|time| now > *time + Duration::from_secs(1)) {
            self.served.pop_back();
        }
        if self.outcomes.iter().filter(|it| **it).count() >= TOLERATED {
            let rate = (self.served.len() as f64).max(2.0 * SLOWEST);
            log::info!("throttled, so keeping to about {rate} calls a second");
            *self = Self { rate: Some(rate), ..Self::default() };
        }
    }

    /// Rises and cuts balance when about one call in seven is throttled.
    fn adjust(&mut self, rate: f64, was_throttled: bool) {
        self.streak = if was_throttled { 0 } else { self.streak + 1 };
        let factor = if was_throttled { CUT } else { 1.0 + RISE * f64::from(self.streak) };
        let rate = (rate * factor).max(SLOWEST);
        self.rate = if rate > FASTEST { None } else { Some(rate) };
    }
}
