//! Waits that start short and grow.

use std::time::Duration;

/// For a call or a request that failed.
#[derive(Default)]
pub struct Backoff {
    count: u32,
}

impl Backoff {
    /// How many waits have been handed out.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Jitter keeps resources that were throttled together from coming back together.
    pub fn next(&mut self) -> Duration {
        let seconds = (0.1 * f64::from(self.count).exp2()).min(20.0);
        self.count += 1;
        Duration::from_secs_f64(seconds * (0.5 + fastrand::f64() / 2.0))
    }
}

/// For something that is on its way. Its end is seen within a second, or within a tenth of the time
/// that it took.
#[derive(Default)]
pub struct Polls {
    waited: Duration,
}

impl Polls {
    pub fn next(&mut self) -> Duration {
        let early = (self.waited + Duration::from_millis(50)).min(Duration::from_millis(750));
        let wait = early.max(self.waited / 13).min(Duration::from_secs(10));
        self.waited += wait;
        wait
    }
}
