//! The engine, run where a long comparison holds up no other call.

use std::sync::Arc;

use super::Answer;
use crate::cloud_control::Stop;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Settings};
use crate::schema::Resource;

#[derive(Clone)]
pub struct Worker {
    pub resource: &'static Resource,
    pub settings: Arc<Settings>,
    pub stop: Stop,
}

impl Worker {
    /// Fails soon after a stop, without waiting for the work to end.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Engine<'_>) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let worker = self.clone();
        let answer = self.stop.off_thread(move || work(worker.here())).await;
        answer.unwrap_or_else(|| Err(Diagnostic::interrupted()))
    }

    /// For work that is short, or that must be done even after a stop.
    pub fn here(&self) -> Engine<'_> {
        Engine::new(self.resource, &self.settings)
    }
}
