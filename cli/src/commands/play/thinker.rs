//! An agent on a thread of its own, so that keys and signals work during a deep search.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use g2048_agents::{Answer, Player, Turn};
use g2048_env::Rules;

use crate::failure::{Failure, Outcome};

/// A question, and its answer.
type Thought = (Turn, Answer);

pub struct Thinker {
    questions: Sender<Turn>,
    answers: Receiver<Thought>,
    busy: bool,
}

impl Thinker {
    /// The thread is never joined: leaving must not wait for a search.
    pub fn start(player: &Player, rules: Rules) -> Outcome<Thinker> {
        player.agent(rules).map_err(Failure::input)?;
        let player = player.clone();
        let (questions, inbox) = mpsc::channel::<Turn>();
        let (outbox, answers) = mpsc::channel();
        let think = move || {
            let mut judge = player.playing_judge(rules).expect("it made an agent before");
            let mut thoughts = inbox.iter().map(|turn| (turn, judge.answer_turn(&turn)));
            thoughts.try_for_each(|thought| outbox.send(thought).ok())
        };
        thread::Builder::new().spawn(think).map_err(Failure::job)?;
        Ok(Thinker { questions, answers, busy: false })
    }

    /// Waits a while for an answer, which may be to an earlier question: a busy agent takes no new
    /// one, so quick moves build up no queue.
    pub fn ask(&mut self, turn: Turn, patience: Duration) -> Outcome<Option<Thought>> {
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
