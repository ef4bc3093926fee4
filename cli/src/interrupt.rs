//! Ctrl-C and SIGTERM, as a flag that long jobs look at.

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
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, flag.clone()).map_err(Failure::job)?;
        }
        Ok(Interrupt(flag))
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
