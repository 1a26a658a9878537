//! A throw-away PostgreSQL or MariaDB server, run by `server.sh`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use super::Engine;

pub struct Host {
    pub engine: Engine,
    pub port: u16,
    /// Holds `ca.pem`, `stranger.pem` and the socket.
    pub folder: PathBuf,
    script: Mutex<Child>,
}

impl Host {
    /// The server that the tests share. It stops when this process ends.
    pub fn shared(engine: Engine) -> Arc<Self> {
        static POSTGRES: LazyLock<Arc<Host>> = LazyLock::new(|| Host::start(Engine::Postgres));
        static MYSQL: LazyLock<Arc<Host>> = LazyLock::new(|| Host::start(Engine::MySql));
        Arc::clone(if engine == Engine::Postgres { &POSTGRES } else { &MYSQL })
    }

    pub fn start(engine: Engine) -> Arc<Self> {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut script = Command::new("bash")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tablepro/support/server.sh"))
            .args([engine.name(), &port.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Arc::new(Self { engine, port, folder: until_ready(&mut script), script: Mutex::new(script) })
    }

    pub fn restart(&self) {
        let mut script = self.script.lock().unwrap();
        writeln!(script.stdin.as_mut().unwrap(), "restart").unwrap();
        until_ready(&mut script);
    }

    pub fn url(&self, database: &str) -> String {
        format!("{}://tester:tester@127.0.0.1:{}/{database}", self.engine.name(), self.port)
    }

    /// Runs SQL with the engine's own client, and returns the rows with `|` between their values.
    pub fn run(&self, database: Option<&str>, sql: &str) -> String {
        let mut command = Command::new(if self.engine == Engine::Postgres { "psql" } else { "mariadb" });
        if self.engine == Engine::Postgres {
            command.args(["-XqAt", "-v", "ON_ERROR_STOP=1", &self.url(database.unwrap_or("postgres"))]);
        } else {
            command.args(["--no-defaults", "-h127.0.0.1", &format!("-P{}", self.port), "-utester", "-ptester", "-BN"]);
            command.args(["--default-character-set=utf8mb4", "--binary-mode", "--local-infile"]).args(database);
        }
        let mut client = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        client.stdin.take().unwrap().write_all(sql.as_bytes()).unwrap();
        let output = client.wait_with_output().unwrap();
        assert!(output.status.success(), "{sql}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().replace('\t', "|")
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // Waiting closes the script's stdin, which is its signal to stop.
        let _ = self.script.get_mut().map(Child::wait);
    }
}

fn until_ready(script: &mut Child) -> PathBuf {
    let mut line = String::new();
    BufReader::new(script.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with('/'), "the database server did not start: {line}");
    line.trim_end().into()
}
