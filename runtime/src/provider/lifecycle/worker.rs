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
    settings: Arc<Settings>,
    stop: Stop,
}

impl Worker {
    pub fn new(resource: &'static Resource, settings: Arc<Settings>, stop: Stop) -> Self {
        Self { resource, settings, stop }
    }

    /// Fails soon after a stop, without waiting for the work to end.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Engine<'_>) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let worker = self.clone();
        self.stop.off_thread(move || work(worker.here())).await.unwrap_or_else(|| {
            Err(Diagnostic::error("Interrupted", "Terraform asked the provider to stop."))
        })
    }

    /// For work that is short, or that must be done even after a stop.
    pub fn here(&self) -> Engine<'_> {
        Engine::new(self.resource, &self.settings)
    }
}
