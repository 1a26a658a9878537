//! The timed tables. Runs of the servers are interleaved, each in a fresh process, and the median counts.

use std::time::{Duration, Instant};

use crate::process::Program;
use crate::stdio::Client;
use crate::workload::{Script, Workload};
use crate::{Options, Transport, http};

const WARM_UP: Duration = Duration::from_millis(30);
const RUN: Duration = Duration::from_millis(250);

struct Run {
    calls: f64,
    cpu: Duration,
    elapsed: Duration,
}

/// Which way a figure is better.
#[derive(Clone, Copy)]
enum Better {
    Lower,
    Higher,
}

pub fn cpu(ours: &Program, peers: &[Program], options: &Options) {
    let figure = |run: Run| run.cpu.as_secs_f64() * 1e6 / run.calls;
    workloads("Server CPU per call on one core, µs", Better::Lower, figure, ours, peers, options);
}

pub fn rate(ours: &Program, peers: &[Program], options: &Options) {
    let figure = |run: Run| run.calls / run.elapsed.as_secs_f64() / 1e3;
    workloads("Thousands of calls a second", Better::Higher, figure, ours, peers, options);
}

pub fn start(ours: &Program, peers: &[Program], options: &Options) {
    heading("Start-up");
    row("spawn to first response, ms", Better::Lower, ours, peers, options.runs * 10, |program| {
        let started = Instant::now();
        let mut client = Client::spawn(program, options.sockets);
        client.initialize();
        started.elapsed().as_secs_f64() * 1e3
    });
    for (label, field) in [("idle memory, MiB", "VmRSS"), ("of that, the process's own", "RssAnon")] {
        row(label, Better::Lower, ours, peers, options.runs, |program| {
            let mut client = Client::spawn(program, options.sockets);
            client.initialize();
            std::thread::sleep(Duration::from_millis(100));
            client.process.mebibytes(field)
        });
    }
}

fn workloads(
    title: &str,
    better: Better,
    figure: fn(Run) -> f64,
    ours: &Program,
    peers: &[Program],
    options: &Options,
) {
    heading(title);
    for &transport in &options.transports {
        for &workload in &options.workloads {
            let extras = Program::new(&options.extras, &[]);
            let extras = if workload == Workload::Deprecated { extras.with_log() } else { extras };
            let ours = if workload.is_extra() { &extras } else { ours };
            let peers = if workload.has_peer() { peers } else { &[] };
            for &in_flight in &options.in_flight {
                let label = format!("{transport:?} {workload:?}, {in_flight} in flight").to_lowercase();
                row(&label, better, ours, peers, options.runs, |program| {
                    figure(run(program, transport, workload, in_flight, options))
                });
            }
        }
    }
}

fn run(program: &Program, transport: Transport, workload: Workload, in_flight: u64, options: &Options) -> Run {
    let mut script = Script::new(workload, options.rows, options.stateless);
    match transport {
        Transport::Stdio => {
            let mut client = Client::spawn(program, options.sockets);
            if !options.stateless {
                client.initialize();
            }
            timed(|duration| (client.drive(&mut script, in_flight, duration), client.process.cpu_time()))
        }
        Transport::Http => {
            let headers = options.stateless.then(|| workload.stateless_headers());
            let mut client = http::Client::spawn(program, in_flight, headers.as_deref());
            timed(|duration| (client.drive(&mut script, duration), client.process.cpu_time()))
        }
    }
}

/// `drive` makes calls for a while, and gives how many, with the server's CPU time so far.
fn timed(mut drive: impl FnMut(Duration) -> (u64, Duration)) -> Run {
    let ((_, before), started) = (drive(WARM_UP), Instant::now());
    let (calls, after) = drive(RUN);
    Run { calls: calls as f64, elapsed: started.elapsed(), cpu: after - before }
}

fn heading(title: &str) {
    println!("| {title} | tablepro | rmcp | times better |\n| --- | ---: | ---: | ---: |");
}

/// Prints our median beside the best of the peer's tunings.
fn row(label: &str, better: Better, ours: &Program, peers: &[Program], runs: usize, measure: impl Fn(&Program) -> f64) {
    let mut figures = vec![Vec::new(); 1 + peers.len()];
    for _ in 0..runs {
        for (program, figures) in [ours].into_iter().chain(peers).zip(&mut figures) {
            figures.push(measure(program));
        }
    }
    let mut medians = figures.into_iter().map(|mut figures| {
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    });
    let ours = medians.next().unwrap();
    let peer = match better {
        Better::Lower => medians.reduce(f64::min).map(|peer| (peer, peer / ours)),
        Better::Higher => medians.reduce(f64::max).map(|peer| (peer, ours / peer)),
    };
    match peer {
        Some((peer, times)) => println!("| {label} | {ours:.2} | {peer:.2} | {times:.2} |"),
        None => println!("| {label} | {ours:.2} | | |"),
    }
}
