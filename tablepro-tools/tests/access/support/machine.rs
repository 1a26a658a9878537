//! The real program, run with a home folder of its own and no desktop.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Console, Reply, Session, eventually, request};

pub struct Machine(TempDir);

/// A command that has ended.
pub struct Run {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

/// A process that is killed when dropped.
pub struct Running(pub Child);

pub struct Server {
    pub process: Running,
    pub origin: String,
}

impl Machine {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn home(&self) -> PathBuf {
        self.folder().join("home")
    }

    pub fn program(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tablepro-mcp"));
        command.args(arguments).current_dir(self.folder()).env("TABLEPRO_HOME", self.home()).env("HOME", self.folder());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("SSH_CONNECTION", "test");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        Running(self.program(arguments).spawn().unwrap())
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.program(arguments).output().unwrap().into()
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> String {
        self.run(arguments).success()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.output(arguments)).unwrap()
    }

    /// The path of a new database, whose table `t` has the ids 1 to 250.
    pub fn database(&self, name: &str) -> String {
        let path = self.folder().canonicalize().unwrap().join(name).with_extension("db");
        let sql = "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT);
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 250) INSERT INTO t SELECT i, 'row ' || i FROM n";
        rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        path.display().to_string()
    }

    pub fn count_rows(&self, database: &str) -> u32 {
        let connection = rusqlite::Connection::open(self.folder().join(database).with_extension("db")).unwrap();
        connection.query_one("SELECT count(*) FROM t", [], |row| row.get(0)).unwrap()
    }

    /// Saves a connection to a new database, and gives its id.
    pub fn save(&self, name: &str, flags: &[&str]) -> String {
        self.output(&[&["connections", "add", name, &self.database(name)], flags].concat())
    }

    /// As `save`, for one that clients may write to without asking.
    pub fn save_open(&self, name: &str) -> String {
        self.save(name, &["--write", "--ai-policy", "alwaysAllow"])
    }

    pub fn token(&self, name: &str, flags: &[&str]) -> String {
        self.output(&[&["tokens", "create", name], flags].concat())
    }

    pub fn tabs(&self) -> Value {
        self.json(&["call", "list_recent_tabs"])["tabs"].take()
    }

    pub fn handshake(&self) -> Option<Value> {
        serde_json::from_slice(&std::fs::read(self.home().join("mcp-handshake.json")).ok()?).ok()
    }

    pub fn serve(&self, flags: &[&str]) -> Server {
        let mut command = self.program(&[&["serve", "--http", "127.0.0.1:0"], flags].concat());
        let process = Running(command.stderr(Stdio::null()).spawn().unwrap());
        let own = || self.handshake().filter(|handshake| handshake["pid"] == process.0.id());
        Server { origin: format!("http://127.0.0.1:{}", eventually("the server listened", own)["port"]), process }
    }

    pub fn console(&self) -> Console {
        let mut process = self.start(&["console"]);
        let address = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let (origin, secret) = address.split_once("/#secret=").unwrap();
        Console { origin: origin.into(), secret: secret.into(), process }
    }

    /// The first entry of the activity log with this action and outcome.
    #[track_caller]
    pub fn logged(&self, action: &str, outcome: &str) -> Value {
        eventually(&format!("{action} was logged as {outcome}"), || {
            let entries = self.json(&["activity", "--json", "--outcome", outcome, "--search", action]);
            entries.as_array().unwrap().iter().find(|entry| entry["action"] == action).cloned()
        })
    }

    /// The names of the home folder's files that hold `text`.
    pub fn files_with(&self, text: &str) -> Vec<PathBuf> {
        let holds = |path: &PathBuf| String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).contains(text);
        self.home().read_dir().unwrap().map(|file| file.unwrap().path()).filter(holds).collect()
    }
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap().trim().to_owned());
        Self { succeeded: status.success(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.succeeded, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(&self, message: &str) {
        assert!(
            !self.succeeded && self.stderr.contains(message),
            "expected `{message}`:\n{}\n{}",
            self.stdout,
            self.stderr
        );
    }
}

impl Running {
    pub fn finish(mut self) -> Run {
        let status = eventually("the process ended", || self.0.try_wait().unwrap());
        let stdout = self.0.stdout.take().map(std::io::read_to_string).map_or(Vec::new(), |text| text.unwrap().into());
        let stderr = self.0.stderr.take().map(std::io::read_to_string).map_or(Vec::new(), |text| text.unwrap().into());
        Output { status, stdout, stderr }.into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Server {
    pub fn session(&self, token: &str) -> Session {
        Session::open(&self.origin, token)
    }

    /// The answer to `initialize` with these headers.
    pub fn knock(&self, headers: &[(&str, &str)]) -> Reply {
        Session::initialize(&self.origin, headers)
    }

    pub fn knock_with(&self, token: &str) -> Reply {
        self.knock(&[("Authorization", &format!("Bearer {token}"))])
    }

    pub fn exchange_raw(&self, body: &str) -> Reply {
        request("POST", &format!("{}/v1/integrations/exchange", self.origin), &[], body)
    }

    pub fn exchange(&self, code: &str, verifier: &str) -> Reply {
        self.exchange_raw(&json!({ "code": code, "code_verifier": verifier }).to_string())
    }
}
