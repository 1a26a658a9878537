//! `serve --http`: MCP over Streamable HTTP.

use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use tokio::runtime::Handle;
use tokio::time::Instant;

use super::Finished;
use crate::Server;
use crate::http::{Endpoint, Http, PATH};
use crate::lifetime::{Lifetime, with_runtime};
use crate::sync::spawn;

pub(super) fn with_flags(command: Command) -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help).requires("http");
    command.about("Serve MCP on stdin and stdout (the default), or over HTTP").args([
        Arg::new("http")
            .long("http")
            .value_name("ADDR")
            .num_args(0..=1)
            .value_parser(address)
            .help("Serve Streamable HTTP at /mcp, on IP:PORT or on a loopback PORT (0 picks a free one)"),
        flag("sessionless", "Issue no sessions, so that any replica can answer any request").action(ArgAction::SetTrue),
        flag("allow-host", "Accept this name in the Host header, as a proxy sends it (repeatable)")
            .value_name("NAME")
            .action(ArgAction::Append),
        flag("allow-origin", "Let web pages from this origin call the server (repeatable)")
            .value_name("ORIGIN")
            .value_parser(origin)
            .action(ArgAction::Append),
    ])
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or_else(|| text.strip_prefix(':')).unwrap_or(text);
    let loopback = port.parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    loopback.or_else(|_| text.parse()).map_err(|_| "write a port, or an address such as 127.0.0.1:8000 or [::1]:8000")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let host = text.trim_end_matches('/').split_once("://").map(|(_, host)| host);
    host.filter(|host| !host.contains('/') && !host.trim_end_matches(":*").contains('*'))
        .map(|_| text.to_owned())
        .ok_or("write a scheme and a host, such as https://app.example.com, with `:*` for any port")
}

pub(super) fn run(server: Server, root: &ArgMatches, matches: &ArgMatches) -> Finished {
    let flags = matches.clone();
    // After the application's own setups, which may replace the options.
    let server = server.setup(async move |mut server, _| {
        server.http = with_chosen(std::mem::take(&mut server.http), &flags);
        Ok(server)
    });
    with_runtime(|runtime| {
        runtime.block_on(async {
            let service = server.start(root).await?;
            let endpoint = Endpoint::new(&service);
            let listener = endpoint.bind(matches.get_one("http").copied())?;
            let lifetime = Lifetime::begin(&service, &Handle::current())?;
            eprintln!("{} is listening on http://{}{PATH}", service.settings().info.name, listener.local_addr()?);
            let stopping = service.clone();
            let tasks = spawn(
                &Handle::current(),
                Box::pin(async move {
                    stopping.stopping().await;
                    lifetime.end(Instant::now() + stopping.settings().limits.shutdown).await;
                }),
            );
            endpoint.serve(listener).await?;
            tasks.await?;
            service.flush_activity();
            Ok(ExitCode::SUCCESS)
        })
    })?
}

fn with_chosen(options: Http, flags: &ArgMatches) -> Http {
    let values = |name| flags.get_many::<String>(name).into_iter().flatten().map(String::as_str);
    let options = values("allow-host").fold(options, Http::allow_host);
    let options = values("allow-origin").fold(options, Http::allow_origin);
    if flags.get_flag("sessionless") { options.sessionless() } else { options }
}
