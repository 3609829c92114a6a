//! A real `nats-server`.

use std::fs::File;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU8, Ordering};

use serde_json::Value;

use crate::server::Served;
use crate::server::http::Request;
use crate::server::served::SERVE;
use crate::support::{Course, eventually, items_of, on_path, require};

/// Below the ports that the kernel hands out. Each server has a loopback address of its own.
const PORT: u16 = 14222;
const MONITOR_PORT: u16 = 18222;

/// It is killed when this is dropped.
pub struct Nats {
    pub host: String,
    /// It holds the settings, the log and the storage.
    pub folder: Course,
    process: Option<Child>,
}

impl Nats {
    pub fn start() -> Self {
        let mut nats = Self::not_yet_running();
        nats.run("jetstream { store_dir: storage }");
        nats
    }

    pub fn not_yet_running() -> Self {
        static COUNT: AtomicU8 = AtomicU8::new(1);
        let [.., high, low] = std::process::id().to_be_bytes();
        Self {
            host: format!("127.{high}.{low}.{}", COUNT.fetch_add(1, Ordering::Relaxed)),
            folder: Course::empty(),
            process: None,
        }
    }

    pub fn run(&mut self, settings: &str) {
        self.folder.write("nats.conf", settings);
        let mut command = Command::new(Self::program().unwrap());
        command
            .current_dir(self.folder.path(""))
            .stderr(File::create(self.folder.path("log")).unwrap());
        command.args([
            "-c",
            "nats.conf",
            "-a",
            &self.host,
            "-p",
            &PORT.to_string(),
            "-m",
            &MONITOR_PORT.to_string(),
        ]);
        let process = self.process.insert(command.spawn().unwrap());
        eventually("NATS", || {
            assert_eq!(
                process.try_wait().unwrap(),
                None,
                "{}",
                self.folder.read("log")
            );
            TcpStream::connect((self.host.as_str(), PORT)).is_ok()
        });
    }

    /// Debian keeps it where only root's `PATH` leads.
    fn program() -> Option<PathBuf> {
        on_path("nats-server")
            .or(Some(PathBuf::from("/usr/sbin/nats-server")).filter(|path| path.exists()))
    }

    pub fn is_installed() -> bool {
        require("nats-server", Self::program().is_some())
    }

    pub fn address(&self) -> String {
        format!("{}:{PORT}", self.host)
    }

    pub fn flag(&self) -> String {
        format!("--nats=nats://{}", self.address())
    }

    pub fn serve<'a>(&self, course: &'a Course) -> Served<'a> {
        Served::start_with(course, course.command().args(SERVE).arg(self.flag()))
    }

    /// How many messages its streams hold now, and how many the one of this name has ever had.
    pub fn counts(&self, stream: &str) -> (u64, u64) {
        let monitor = format!("{}:{MONITOR_PORT}", self.host);
        let report: Value = Request::new(&monitor, "GET", "/jsz?streams=1")
            .send()
            .json();
        let mut streams = items_of(&report["account_details"][0]["stream_detail"]).iter();
        let state = &streams.find(|one| one["name"] == stream).unwrap()["state"];
        (
            report["messages"].as_u64().unwrap(),
            state["last_seq"].as_u64().unwrap(),
        )
    }

    pub fn wait_until_empty(&self) {
        eventually("empty streams", || self.counts("judge-jobs").0 == 0);
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }
}
