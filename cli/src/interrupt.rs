//! Ctrl-C, SIGTERM and a closed terminal (SIGHUP), as a flag that long jobs look at.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Failure, Outcome};

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From here on the signals only set the flag. A second one does not cut the saving short, since
    /// wrappers such as `timeout` deliver one request twice.
    pub fn catch() -> Outcome<Interrupt> {
        let flag = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
            signal_hook::flag::register(signal, flag.clone()).map_err(Failure::job)?;
        }
        Ok(Interrupt(flag))
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// SIGHUP, unless the program was started with it ignored, as by `nohup`.
#[cfg(unix)]
#[allow(unsafe_code, reason = "only `sigaction` tells how a signal is handled")]
fn hang_up() -> Option<c_int> {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}
