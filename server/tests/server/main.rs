//! The server over real sockets, with a clock that the tests set.

mod client;
mod database;
mod games;
mod limits;
mod ranking;
mod site;
mod statistics;

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread::JoinHandle;
use std::time::{Duration, UNIX_EPOCH};

use g2048_server::{Day, Files, Port, Server, Settings};
use serde_json::{Value, json};

use crate::client::{Client, Reply};

const TODAY: &str = "2027-01-01";
/// The first second of that day in Japan.
const MIDNIGHT: u64 = 1_798_729_200;
const DAY: u64 = 86_400;
const SCRIPT: &str = "export const tiles = [2, 4, 8];\n";

struct Running {
    address: SocketAddr,
    seconds: Arc<AtomicU64>,
    stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Running {
    fn new() -> Running {
        Running::with(Settings::default())
    }

    fn on(database: &Path) -> Running {
        Running::with(Settings { database: Some(database.into()), ..Settings::default() })
    }

    fn with(settings: Settings) -> Running {
        let (seconds, stopped) =
            (Arc::new(AtomicU64::new(MIDNIGHT)), Arc::new(AtomicBool::new(false)));
        let (now, stop) = (seconds.clone(), stopped.clone());
        let clock = Arc::new(move || UNIX_EPOCH + Duration::from_secs(now.load(SeqCst)));
        let files = Files::from([
            ("page/main.js".to_owned(), SCRIPT.repeat(100).into()),
            ("models/4x4.hint".to_owned(), vec![7; 32 << 20].into()),
        ]);
        let server = Server::new(files, Settings { clock, ..settings }).unwrap();
        let port = Port::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = port.address().unwrap();
        let thread = Some(std::thread::spawn(move || server.run(port, || stop.load(SeqCst))));
        Running { address, seconds, stopped, thread }
    }

    fn set_clock(&self, seconds_after_midnight: u64) {
        self.seconds.store(MIDNIGHT + seconds_after_midnight, SeqCst);
    }

    fn client(&self) -> Client {
        Client::new(self.address)
    }

    fn send(&self, result: &Value) -> Reply {
        self.client().post("/api/daily", result)
    }

    fn players(&self) -> Value {
        self.client().get(&format!("/api/daily/{TODAY}")).json()["players"].clone()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stopped.store(true, SeqCst);
        self.thread.take().unwrap().join().unwrap();
    }
}

fn today() -> Day {
    TODAY.parse().unwrap()
}

/// Today's game, ended after this many moves.
fn result(moves: usize) -> Value {
    json!({"day": TODAY, "moves": games::play(today(), 0, moves).letters(), "seconds": 60})
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

fn start_event() -> Value {
    json!({"event": "start", "device": "phone", "browser": "safari", "size": "4x4", "mode": "daily"})
}
