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
            _watch: watch::Watch::new(&map, path),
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
    use std::ffi::{c_int, c_void};
    use std::ops::Range;
    use std::path::Path;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{OnceLock, PoisonError, RwLock};
    use std::{mem, ptr};

    use libc::{SA_ONSTACK, SA_SIGINFO, SIGBUS, STDERR_FILENO, sigaction, siginfo_t};

    /// The addresses of each map, and what to say of it.
    static WATCHED: RwLock<Vec<(Range<usize>, String)>> = RwLock::new(Vec::new());
    static EARLIER_ACTION: OnceLock<sigaction> = OnceLock::new();

    pub struct Watch(Range<usize>);

    impl Watch {
        pub fn new(bytes: &[u8], path: &Path) -> Watch {
            // A registry of handlers would call Rust's own first. That restores the default action, and
            // the fault of a second thread then kills the process before this one has spoken.
            // SAFETY: zeroes are a valid action, and the handler neither allocates nor sleeps on a lock.
            EARLIER_ACTION.get_or_init(|| unsafe {
                let [mut own, mut earlier]: [sigaction; 2] = mem::zeroed();
                own.sa_sigaction = report as *const () as usize;
                own.sa_flags = SA_SIGINFO | SA_ONSTACK;
                sigaction(SIGBUS, &own, &mut earlier);
                earlier
            });
            let addresses = bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len();
            let cause = "the table was cut short or became unreadable while it was in use";
            let entry = (addresses.clone(), format!("error: {}: {cause}\n", path.display()));
            WATCHED.write().unwrap_or_else(PoisonError::into_inner).push(entry);
            Watch(addresses)
        }
    }

    impl Drop for Watch {
        fn drop(&mut self) {
            WATCHED.write().unwrap_or_else(PoisonError::into_inner).retain(|it| it.0 != self.0);
        }
    }

    /// If this returns, the read that faulted is made again.
    extern "C" fn report(_: c_int, fault: &siginfo_t, _: *mut c_void) {
        static IS_TOLD: AtomicBool = AtomicBool::new(false);
        let (Ok(watched), Some(earlier)) = (WATCHED.try_read(), EARLIER_ACTION.get()) else {
            return;
        };
        // SAFETY: a SIGBUS has an address, and these four functions may be called in a handler.
        unsafe {
            let Some((_, message)) =
                watched.iter().find(|it| it.0.contains(&fault.si_addr().addr()))
            else {
                sigaction(SIGBUS, earlier, ptr::null_mut());
                return;
            };
            // Every thread that reads the table faults. One speaks for all.
            while IS_TOLD.swap(true, Ordering::Relaxed) {
                libc::pause();
            }
            libc::write(STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(1);
        }
    }
}
