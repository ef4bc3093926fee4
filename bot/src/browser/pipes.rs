//! Gives a browser the two pipes that it is driven through. Unlike a port, nobody else can reach
//! them, and the browser ends when they close, however this process has ended.

use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::process::Command;

/// The browser's ends of the pipes.
pub struct Ends {
    pub calls: PipeReader,
    pub answers: PipeWriter,
}

/// The browser looks for them at the descriptors 3 and 4. `Command` sets only 0 to 2, so a shell
/// moves them.
#[cfg(unix)]
pub fn command(program: &Path, ends: &Ends) -> io::Result<Command> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#]).arg(program);
    command.stdin(ends.calls.try_clone()?).stdout(ends.answers.try_clone()?);
    command.arg("--remote-debugging-pipe");
    Ok(command)
}

/// The browser inherits the handles, and is told their numbers.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library cannot make a handle inheritable")]
pub fn command(program: &Path, ends: &Ends) -> io::Result<Command> {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::process::Stdio;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    const HANDLE_FLAG_INHERIT: u32 = 1;

    let handles = [ends.calls.as_raw_handle(), ends.answers.as_raw_handle()];
    for handle in handles {
        // SAFETY: the handle is open, and the call changes only its flag.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    let [calls, answers] = handles.map(|handle| handle as usize);
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::null());
    command.arg("--remote-debugging-pipe");
    command.arg(format!("--remote-debugging-io-pipes={calls},{answers}"));
    Ok(command)
}
