//! A table's file, mapped into memory.
//!
//! g2048 replaces a table by renaming another file over it, and never writes into one. But `cp` does,
//! and a drive can be pulled out. Reading a page that is gone raises SIGBUS in the middle of a look-up,
//! from which there is no way back. So the process says what happened before it ends.
#![allow(unsafe_code, reason = "a memory map, and its signal")]

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::Mmap;

pub struct Mapped {
    /// It is dropped first, so it never watches memory that has gone to another use.
    #[cfg(unix)]
    _watch: watch::Watch,
    map: Mmap,
}

impl Mapped {
    pub fn open(path: &Path) -> io::Result<Mapped> {
        // SAFETY: no file can be kept from changing. Every place read from it is checked, and a page
        // that is gone ends the process.
        let map = unsafe { Mmap::map(&File::open(path)?) }?;
        Ok(Mapped {
            #[cfg(unix)]
            _watch: watch::Watch::new(&map, path)?,
            map,
        })
    }
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

#[cfg(unix)]
mod watch {
    use std::io;
    use std::path::Path;
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicBool, Ordering};

    use libc::{SIG_DFL, SIGBUS, STDERR_FILENO, siginfo_t};
    use signal_hook_registry::{SigId, register, register_sigaction, unregister};

    pub struct Watch(SigId);

    impl Watch {
        pub fn new(bytes: &[u8], path: &Path) -> io::Result<Watch> {
            let addresses = bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len();
            let cause = "the table was cut short or became unreadable while it was in use";
            let message = format!("error: {}: {cause}\n", path.display());
            let report = move |fault: &siginfo_t| {
                static IS_TOLD: AtomicBool = AtomicBool::new(false);
                // SAFETY: a SIGBUS has an address, and `pause`, `write` and `_exit` may be called in a
                // handler.
                unsafe {
                    if addresses.contains(&fault.si_addr().addr()) {
                        // Every thread that reads the table faults. One speaks for all.
                        while IS_TOLD.swap(true, Ordering::Relaxed) {
                            libc::pause();
                        }
                        libc::write(STDERR_FILENO, message.as_ptr().cast(), message.len());
                        libc::_exit(1);
                    }
                }
            };
            // SAFETY: the action neither allocates nor locks.
            let watch = unsafe { register_sigaction(SIGBUS, report) }.map(Watch)?;
            put_fallback_last().map(|()| watch)
        }
    }

    /// A fault that no watch claims comes again, and ends the process as usual. Actions run in the order of
    /// their registration, and before a watch this one would let another thread's fault cut it short.
    fn put_fallback_last() -> io::Result<()> {
        static FALLBACK: Mutex<Option<SigId>> = Mutex::new(None);
        let mut fallback = FALLBACK.lock().expect("nothing panics under this lock");
        // SAFETY: `signal` may be called in a handler.
        let last = unsafe { register(SIGBUS, || _ = libc::signal(SIGBUS, SIG_DFL)) }?;
        fallback.replace(last).map(unregister);
        Ok(())
    }

    impl Drop for Watch {
        fn drop(&mut self) {
            unregister(self.0);
        }
    }
}
