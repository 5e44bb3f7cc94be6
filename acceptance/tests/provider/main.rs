//! Tests through real Terraform that need only this repository. One module per topic.

mod discovery;
#[cfg(unix)]
mod handshake;
mod migration;
mod network;
mod provider_block;
mod requests;
mod tags;
