//! An agent on a thread of its own, so that keys and signals work during a deep search.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use g2048_agents::{Advice, Player, Turn};
use g2048_env::Rules;

use crate::failure::{Failure, Outcome};

pub struct Thinker {
    questions: Sender<Turn>,
    answers: Receiver<(Turn, Advice)>,
    busy: bool,
}

impl Thinker {
    /// The thread is never joined: leaving must not wait for a search.
    pub fn start(player: &Player, rules: Rules) -> Outcome<Thinker> {
        player.check_size(rules.size()).map_err(Failure::input)?;
        let player = player.clone();
        let (questions, inbox) = mpsc::channel::<Turn>();
        let (outbox, answers) = mpsc::channel();
        let think = move || {
            let mut agent = player.agent(rules).expect("the size was checked");
            inbox.iter().try_for_each(|turn| outbox.send((turn, agent.advise(&turn))).ok())
        };
        thread::Builder::new().spawn(think).map_err(Failure::job)?;
        Ok(Thinker { questions, answers, busy: false })
    }

    /// Waits a while for an answer, which may be to an earlier question: a busy agent takes no new
    /// one, so quick moves build up no queue.
    pub fn ask(&mut self, turn: Turn, patience: Duration) -> Outcome<Option<(Turn, Advice)>> {
        if !self.busy {
            self.busy = self.questions.send(turn).is_ok();
        }
        match self.answers.recv_timeout(patience) {
            Ok(answer) => {
                self.busy = false;
                Ok(Some(answer))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Failure::job("the agent stopped working")),
        }
    }
}
