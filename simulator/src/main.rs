use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ccforge_simulator::{Catalog, Operation, Options, Simulator};
use clap::Parser;

/// Serves the Cloud Control API and STS on loopback. Resources live until it stops.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  ccforge-simulator schemas/types --port 4599 --hostile"
)]
struct Arguments {
    /// A folder of resource schemas
    schemas: PathBuf,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Shuffle unordered lists, fill undeclared defaults, add empty values and aws: tags, reformat JSON and throttle
    #[arg(long)]
    hostile: bool,
    /// The share of calls, from 0 to 1, that are throttled or get HTTP 500
    #[arg(long, default_value_t = 0.0, value_name = "RATE")]
    fault_rate: f64,
    /// How long each create, update and delete takes
    #[arg(long, default_value = "0s", value_parser = humantime::parse_duration, value_name = "DURATION")]
    latency: Duration,
    /// Decides generated values, hostile behaviour and faults
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> Result<()> {
    let Arguments { schemas, port, hostile, fault_rate, latency, seed } = Arguments::parse();
    ensure!((0.0..=1.0).contains(&fault_rate), "--fault-rate takes a number from 0 to 1");
    let catalog = Catalog::load(&schemas)?;
    ensure!(catalog.type_names().len() > 0, "{} holds no .json schemas", schemas.display());
    let options = Options { port, hostile, fault_rate, latency, seed, ..Options::default() };
    let simulator = Simulator::start(&catalog, options).with_context(|| {
        format!("cannot listen on 127.0.0.1:{port}; choose another port with --port")
    })?;

    // Standard output holds the endpoint alone, for the program that started this one.
    println!("{}", simulator.endpoint());
    loop {
        thread::sleep(Duration::from_millis(100));
        for call in simulator.take_calls().iter().filter(|call| call.operation != Operation::Status)
        {
            eprintln!("{call}");
        }
    }
}
