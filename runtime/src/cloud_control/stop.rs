//! Terraform's wish that everything end soon.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

/// How long work may go on after StopProvider, to learn what became of a change.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub struct Stop {
    asked: CancellationToken,
    end: Arc<OnceLock<Instant>>,
}

impl Stop {
    pub fn ask(&self) {
        self.ask_at(Instant::now());
    }

    pub(super) fn ask_at(&self, now: Instant) {
        self.end.get_or_init(|| now + GRACE);
        self.asked.cancel();
    }

    pub fn is_asked(&self) -> bool {
        self.asked.is_cancelled()
    }

    /// Waits until it is asked, and gives the time by which all work must end.
    pub async fn asked(&self) -> Instant {
        self.asked.cancelled().await;
        *self.end.wait()
    }

    /// Does long work off the threads that serve Terraform. None when a stop ends the wait for it.
    pub async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let overdue = async { tokio::time::sleep_until(self.asked().await.into()).await };
        tokio::select! {
            done = tokio::task::spawn_blocking(work) => match done {
                Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
                done => done.ok(),
            },
            () = overdue => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_stop_ends_the_wait_for_work_that_goes_on() {
        let stop = Stop::default();
        assert_eq!(stop.off_thread(|| 7).await, Some(7));

        let (_release, held) = std::sync::mpsc::channel::<()>();
        stop.ask_at(Instant::now() - GRACE);
        assert_eq!(stop.off_thread(move || held.recv()).await, None);
    }
}
