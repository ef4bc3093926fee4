//! Long work on another thread, while the calling one answers Ctrl-C and runs Python callbacks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use g2048_eval::Monitor;
use pyo3::prelude::*;

use crate::errors::failed;

const POLL: Duration = Duration::from_millis(50);

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// The work's way back to the thread that waits for it.
#[derive(Clone)]
pub struct Caller {
    errands: Sender<Errand>,
    stop: Arc<AtomicBool>,
}

impl Monitor for Caller {
    /// Whether an exception is waiting to be raised, so that the work should end.
    fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

impl Caller {
    /// Runs Python code on the calling thread, where its thread-local state, such as
    /// `torch.no_grad`, holds. `None` means that the work has been stopped.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = mpsc::channel();
        let stop = self.stop.clone();
        let errand = move |py: Python| {
            // The flag is set before the asker wakes.
            let answer = question(py).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            sender.send(answer).map_err(|_| failed("the work has ended"))
        };
        self.errands.send(Box::new(errand)).ok()?;
        answer.recv().ok()
    }
}

/// What to do about work that is under way when an exception is due.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnInterrupt {
    /// It looks at [`Caller::stopped`], and may have files to save.
    Wait,
    /// It cannot be stopped and changes nothing, so it is left to end on its own.
    Leave,
}

/// Runs `work` without the GIL.
pub fn wait_for<T: Send + 'static>(
    py: Python,
    on_interrupt: OnInterrupt,
    work: impl FnOnce(Caller) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (errands, mut inbox) = mpsc::channel::<Errand>();
    let stop = Arc::new(AtomicBool::new(false));
    let caller = Caller { errands, stop: stop.clone() };
    let worker = std::thread::Builder::new().spawn(move || {
        // The channel closes, and so the wait ends, only once the work is done.
        let _open = caller.clone();
        work(caller)
    })?;
    let mut raised = None;
    loop {
        let inbox = &mut inbox;
        let outcome = match py.detach(move || inbox.recv_timeout(POLL)) {
            Err(RecvTimeoutError::Disconnected) => break,
            _ if raised.is_some() => continue,
            Ok(errand) => errand(py).and_then(|()| py.check_signals()),
            Err(RecvTimeoutError::Timeout) => py.check_signals(),
        };
        if let Err(error) = outcome {
            stop.store(true, Ordering::Relaxed);
            if on_interrupt == OnInterrupt::Leave {
                return Err(error);
            }
            raised = Some(error);
        }
    }
    let result = py.detach(move || worker.join()).map_err(|_| failed("g2048 crashed"));
    raised.map_or_else(|| result?, Err)
}

/// Runs `work` without the GIL, on this thread, since starting another takes longer than most questions.
/// Between its steps, `work` calls its argument, which fails after a Ctrl-C.
pub fn here<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> PyResult<()>) -> PyResult<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let mut asked = Instant::now();
        work(&mut || {
            if asked.elapsed() >= POLL {
                Python::attach(|py| py.check_signals())?;
                asked = Instant::now();
            }
            Ok(())
        })
    })
}
