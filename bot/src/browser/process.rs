//! An installed Chromium or Chrome, with a profile of its own that ends with it.

use std::env;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

use super::BrowserOptions;
use super::pipes::{self, Ends};
use crate::ScreenError;

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
/// Where installers that leave the PATH alone put it.
const PLACES: [&str; 3] = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];

const FLAGS: [&str; 10] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--disable-quic",
    "--password-store=basic",
    // A window behind others would stop drawing.
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
];

const POLL: Duration = Duration::from_millis(20);
const EXIT_POLLS: u32 = 250;
const LOG: &str = "errors.log";

pub struct Process {
    child: Child,
    program: PathBuf,
    profile: TempDir,
}

impl Process {
    pub fn start(options: &BrowserOptions, ends: Ends) -> Result<Process, ScreenError> {
        let program = program().ok_or(ScreenError::NoBrowser)?;
        let start = || {
            let profile = tempfile::Builder::new().prefix("g2048-bot-").tempdir()?;
            let mut folder = std::ffi::OsString::from("--user-data-dir=");
            folder.push(profile.path());
            let child = pipes::command(&program, &ends)?
                .args(FLAGS)
                .arg(folder)
                .arg(format!("--window-size={},{}", options.width, options.height))
                .args(
                    (!options.visible).then_some(["--headless", "--disable-gpu"]).iter().flatten(),
                )
                // Chromium refuses to start its sandbox as root.
                .args(is_root().then_some("--no-sandbox"))
                .arg("about:blank")
                .stderr(File::create(profile.path().join(LOG))?)
                .spawn()?;
            Ok(Process { child, program: program.clone(), profile })
        };
        start().map_err(|error: io::Error| ScreenError::Start {
            program: program.display().to_string(),
            cause: error.to_string(),
        })
    }

    /// Why it never answered, in its own last words if it has any.
    pub fn explain(&self, silence: ScreenError) -> ScreenError {
        let log = self.log();
        let lines: Vec<&str> = log.lines().filter(|line| !line.is_empty()).collect();
        let cause = match lines[lines.len().saturating_sub(2)..].join("; ") {
            words if words.is_empty() => silence.to_string(),
            words => words,
        };
        ScreenError::Start { program: self.program.display().to_string(), cause }
    }

    /// Gives a browser that was asked to close the time to end its helpers.
    pub fn await_exit(&mut self) {
        for _ in 0..EXIT_POLLS {
            if self.has_ended() {
                return;
            }
            sleep(POLL);
        }
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn log(&self) -> String {
        let log = fs::read(self.profile.path().join(LOG)).unwrap_or_default();
        String::from_utf8_lossy(&log).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
        // Its helpers may write to the profile for a moment longer.
        for _ in 0..EXIT_POLLS {
            if fs::remove_dir_all(self.profile.path()).is_ok() || !self.profile.path().exists() {
                return;
            }
            sleep(POLL);
        }
    }
}

fn program() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("CHROMIUM").filter(|path| !path.is_empty()) {
        return Some(chosen.into());
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).flat_map(|folder| NAMES.map(|name| folder.join(name)));
    on_path.chain(PLACES.map(PathBuf::from)).find(|place| place.is_file())
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
