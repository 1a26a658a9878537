//! `mcp-handshake.json`, by which clients and `open` find the running HTTP server.
//!
//! The server holds a lock on the file for as long as it lives, so a file that a killed server left is never believed.

use std::convert::Infallible;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::home::Home;
use crate::secret;

const FORMAT: u32 = 1;

/// Where a server listens.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Handshake {
    format: u32,
    host: IpAddr,
    port: u16,
    pub pid: u32,
    protocol_version: String,
    tls: bool,
    /// Lets `open` hand the server a link. It is no MCP token, and approves nothing.
    pub link_secret: String,
}

impl Handshake {
    /// That of this process, listening at `address`.
    pub fn new(address: SocketAddr) -> Self {
        let host = match address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            host => host,
        };
        let (port, pid, link_secret) = (address.port(), std::process::id(), secret::generate());
        Self { format: FORMAT, host, port, pid, protocol_version: "2025-11-25".into(), tls: false, link_secret }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", SocketAddr::new(self.host, self.port))
    }

    /// That of the running server, if one is running.
    pub fn read(home: &Home) -> io::Result<Option<Self>> {
        if !path(home).exists() {
            return Ok(None);
        }
        // Readers take turns, or one would take another's probe for the server's lock.
        let _turn = home.take_turn("mcp-handshake.lock")?;
        let file = match File::open(path(home)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        match file.try_lock() {
            Ok(()) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
            Err(TryLockError::WouldBlock) => match serde_json::from_reader::<_, Self>(io::BufReader::new(file)) {
                Ok(handshake) if handshake.format == FORMAT => Ok(Some(handshake)),
                _ => Err(io::Error::other("the running server is another version of tablepro-mcp; restart it")),
            },
        }
    }

    /// Writes the file, and again whenever a later server has taken it over and gone. It is believed until this is dropped.
    pub async fn keep_published(&self, home: &Home) -> io::Result<Infallible> {
        let mut _held = self.publish(home)?;
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            if matches!(Self::read(home), Ok(None)) {
                _held = self.publish(home)?;
            }
        }
    }

    fn publish(&self, home: &Home) -> io::Result<File> {
        home.create()?;
        let mut file = NamedTempFile::new_in(home.path())?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        // Shared, since on Windows no one could read past an exclusive lock.
        file.as_file().lock_shared()?;
        Ok(file.persist(path(home))?)
    }

    /// Removes the file, unless another server has put its own there.
    pub fn withdraw(&self, home: &Home) -> io::Result<()> {
        let is_own = Self::read(home)?.is_some_and(|found| found.link_secret == self.link_secret);
        if is_own { std::fs::remove_file(path(home)) } else { Ok(()) }
    }
}

fn path(home: &Home) -> PathBuf {
    home.path().join("mcp-handshake.json")
}
