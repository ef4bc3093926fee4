//! Runs the binary in a folder of its own.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_g2048");

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// `tiny.toml`, which every sandbox starts with.
const TINY: &str = r#"[game]
size = "3x3"

[agent]
tuples = [[0, 1, 2], [3, 4, 5], [0, 1, 3, 4]]

[learning]
alpha = 0.5

[run]
episodes = 200
threads = 1
log_moves = 2000

[evaluation]
games = 20
every_moves = 10000
"#;

/// A budget that no test reaches.
pub const ENDLESS: &str = "--episodes 1e12";

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        sandbox.write("tiny.toml", TINY);
        sandbox
    }

    /// With a finished run of `tiny.toml` in `run`.
    pub fn trained() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.run("train tiny.toml --out run").ok();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Empty if there is no such file.
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The names and contents of a folder's files.
    pub fn snapshot(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let with_contents = |name: String| (name.clone(), self.bytes(&format!("{folder}/{name}")));
        self.names(folder).into_iter().map(with_contents).collect()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The temporary file of an output that is being written, or whose writer was killed.
    pub fn partial(&self, folder: &str, output: &str) -> Option<String> {
        let is_it =
            |name: &String| name.starts_with(&format!(".{output}.")) && name.ends_with(".partial");
        self.names(folder).into_iter().find(is_it)
    }

    #[track_caller]
    pub fn assert_nothing_half_written(&self, folder: &str) {
        let names = self.names(folder);
        assert!(!names.iter().any(|name| name.ends_with(".partial")), "{names:?}");
    }

    /// A column of a CSV file that has no quoted cells.
    pub fn column(&self, name: &str, title: &str) -> Vec<String> {
        let text = self.text(name);
        let mut rows = text.lines().map(|line| line.split(','));
        let place = rows.next().unwrap().position(|other| other == title).unwrap();
        rows.map(|mut row| row.nth(place).unwrap().to_owned()).collect()
    }

    pub fn numbers(&self, name: &str, title: &str) -> Vec<u64> {
        self.column(name, title).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// Runs a command line, in which single quotes keep words together.
    pub fn run(&self, line: &str) -> Ran {
        self.pipe("", line)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, line: &str) -> Ran {
        self.spawn(Command::new(BINARY), input.as_ref(), line, None).finish()
    }

    /// Runs under a `ulimit`. A write beyond the limit on file size fails as on a full disk.
    pub fn run_limited(&self, limit: &str, line: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\""), BINARY]);
        self.spawn(shell, b"", line, None).finish()
    }

    pub fn start(&self, line: &str) -> Running {
        self.spawn(Command::new(BINARY), b"", line, None)
    }

    /// Starts through a wrapper such as `nohup` or `env --default-signal=HUP`.
    pub fn start_under(&self, wrapper: &str, line: &str) -> Running {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {wrapper} \"$0\" \"$@\""), BINARY]);
        self.spawn(shell, b"", line, None)
    }

    /// Starts with an output that nobody reads.
    pub fn start_unread(&self, input: &str, line: &str) -> Running {
        // A process that another test is starting may briefly hold the reading end too.
        let (_, mut writer) = io::pipe().unwrap();
        while writer.write(b"\n").is_ok() {}
        self.spawn(Command::new(BINARY), input.as_bytes(), line, Some(writer.into()))
    }

    fn spawn(&self, mut command: Command, input: &[u8], line: &str, out: Option<Stdio>) -> Running {
        let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
        stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
        for (number, part) in line.split('\'').enumerate() {
            match number % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        let child = command
            .current_dir(self.0.path())
            .env_remove("CARGO_PKG_NAME")
            .env("G2048_TABLES", "tables")
            .env("G2048_GAMES", "games")
            .stdin(stdin)
            .stdout(out.unwrap_or_else(|| stdout.try_clone().unwrap().into()))
            .stderr(stderr.try_clone().unwrap())
            .spawn()
            .unwrap();
        Running { child, line: line.to_owned(), outputs: [stdout, stderr] }
    }
}

/// A process, which is killed when this is dropped.
pub struct Running {
    child: Child,
    line: String,
    outputs: [File; 2],
}

pub fn poll(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "`{what}` hangs");
        std::thread::sleep(Duration::from_micros(500));
    }
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits for the first line of output.
    pub fn first_line(&mut self) -> String {
        let file = self.outputs[0].try_clone().unwrap();
        let mut text = String::new();
        self.wait_until(|| {
            // The process shares this file's position, which must not move.
            let mut bytes = [0; 1024];
            let length = file.read_at(&mut bytes, 0).unwrap();
            text = String::from_utf8_lossy(&bytes[..length]).into_owned();
            text.contains('\n')
        });
        text
    }

    /// Waits for something that the process brings about while it runs.
    pub fn wait_until(&mut self, mut condition: impl FnMut() -> bool) {
        poll(&self.line, || condition() || self.child.try_wait().unwrap().is_some());
        if self.child.try_wait().unwrap().is_some() {
            panic!("it ended early: {:#?}", self.finish());
        }
    }

    /// Sends `INT`, `TERM`, `HUP` or `KILL`, and waits for the end.
    pub fn signal(mut self, name: &str) -> Ran {
        self.send(name);
        self.finish()
    }

    pub fn send(&mut self, name: &str) {
        if name == "KILL" {
            self.child.kill().unwrap();
        } else {
            let kill = format!("kill -s {name} {}", self.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
    }

    pub fn finish(&mut self) -> Ran {
        poll(&self.line, || self.child.try_wait().unwrap().is_some());
        let [stdout, stderr] = self.outputs.each_mut().map(|file| {
            file.rewind().unwrap();
            io::read_to_string(file).unwrap()
        });
        Ran { line: self.line.clone(), status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[derive(Debug)]
pub struct Ran {
    line: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Checks the status, and that standard error holds each of the words.
    #[track_caller]
    pub fn ends(self, status: i32, words: &[&str]) -> Ran {
        assert_eq!(self.status, Some(status), "{self:#?}");
        let escapes = [&self.stdout, &self.stderr].iter().any(|text| text.contains('\x1b'));
        assert!(!escapes, "`{}` used colour off a terminal", self.line);
        assert_names(&self.stderr, words);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Ran {
        self.ends(0, &[])
    }

    /// Status 2, no result, and one message that holds each of the words.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        let ran = self.ends(2, words);
        assert!(ran.stdout.is_empty() && ran.stderr.matches("error:").count() == 1, "{ran:#?}");
    }

    /// The one object that a successful command printed.
    #[track_caller]
    pub fn json(self) -> Value {
        let mut objects = self.ok().objects();
        assert_eq!(objects.len(), 1);
        objects.remove(0)
    }

    pub fn objects(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn assert_names(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "`{word}` is missing from:\n{text}");
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// As Windows PowerShell writes files.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
