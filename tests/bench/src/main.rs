//! Measures the `bench_server` example beside the same server written with rmcp, and prints Markdown tables.

mod http;
mod process;
mod speed;
mod stdio;
mod stress;
mod workload;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::process::Program;
use crate::workload::Workload;

#[derive(Parser)]
struct Options {
    /// The release build of the bench_server example
    #[arg(long)]
    server: PathBuf,
    /// The same of the bench_extras example
    #[arg(long)]
    extras: PathBuf,
    /// What to measure
    #[arg(default_values = ["cpu", "rate", "start", "stress"])]
    tables: Vec<Table>,
    /// Which workloads to run
    #[arg(long, value_delimiter = ',', default_value = "add,ingest,rows,list")]
    workloads: Vec<Workload>,
    /// Which transports to run them on
    #[arg(long, value_delimiter = ',', default_value = "stdio,http")]
    transports: Vec<Transport>,
    /// Calls in flight on stdio, and connections on HTTP
    #[arg(long, value_delimiter = ',', default_value = "1,32")]
    in_flight: Vec<u64>,
    /// Rows, or lines of text, in one call
    #[arg(long, default_value_t = 1000)]
    rows: u64,
    /// Runs of each server in each cell; the median counts
    #[arg(long, default_value_t = 5)]
    runs: usize,
    /// Use socket pairs in place of pipes, as Node hosts do
    #[arg(long)]
    sockets: bool,
    /// Speak 2026-07-28 in place of 2025-11-25
    #[arg(long)]
    stateless: bool,
    /// Leave rmcp out
    #[arg(long)]
    alone: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Transport {
    Stdio,
    Http,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// Server CPU per call, with client and server pinned to one core
    Cpu,
    /// Calls per second on every core
    Rate,
    /// Time from spawn to the first response, and idle memory
    Start,
    /// What a careless client gets
    Stress,
}

fn main() -> std::io::Result<()> {
    let options = Options::parse();
    let ours = Program::new(&options.server, &[]);
    let rmcp = std::env::current_exe()?.with_file_name("rmcp_server");
    let tunings: &[&[&str]] = if options.alone { &[] } else { &[&[], &["--one-thread"]] };
    let peers: Vec<_> = tunings.iter().map(|flags| Program::new(&rmcp, flags)).collect();
    for table in &options.tables {
        match table {
            Table::Cpu => process::on_one_core(|| speed::cpu(&ours, &peers, &options)),
            Table::Rate => speed::rate(&ours, &peers, &options),
            Table::Start => speed::start(&ours, &peers, &options),
            Table::Stress => stress::table(&ours),
        }
        println!();
    }
    Ok(())
}
