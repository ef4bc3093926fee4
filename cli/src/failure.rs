//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io;

use g2048_eval::EvalError;
use g2048_train::JobError;

pub enum Failure {
    /// Bad usage or input: status 2.
    Input(String),
    /// The job failed: status 1.
    Job(String),
    /// A signal stopped it, after saving: status 130.
    Interrupted,
    /// Nobody reads the output any more, as after `head`: a quiet status 0.
    OutputClosed,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn input(cause: impl Display) -> Failure {
        Failure::Input(cause.to_string())
    }

    pub fn job(cause: impl Display) -> Failure {
        Failure::Job(cause.to_string())
    }

    /// A failed write. A pipe whose reader has gone is no fault of the job.
    pub fn writing(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::job(error),
        }
    }

    /// What the user is told.
    pub fn message(&self) -> Option<&str> {
        match self {
            Failure::Input(message) | Failure::Job(message) => Some(message),
            Failure::Interrupted | Failure::OutputClosed => None,
        }
    }

    pub fn status(&self) -> u8 {
        match self {
            Failure::Input(_) => 2,
            Failure::Job(_) => 1,
            Failure::Interrupted => 130,
            Failure::OutputClosed => 0,
        }
    }
}

impl From<EvalError> for Failure {
    fn from(error: EvalError) -> Failure {
        match error {
            EvalError::Interrupted => Failure::Interrupted,
            EvalError::Results(error) => Failure::writing(error),
            error => Failure::job(error),
        }
    }
}

impl From<JobError> for Failure {
    fn from(error: JobError) -> Failure {
        match error {
            JobError::Eval(error) => error.into(),
            JobError::Unwritten(error) => Failure::writing(error),
            error => Failure::input(error),
        }
    }
}
