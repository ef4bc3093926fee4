//! Calls of the DevTools protocol, one at a time.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::{self, sleep};
use std::time::Duration;

use serde_json::{Value, json};

use super::pipes::Ends;
use crate::ScreenError;

/// How soon a request to stop is noticed.
const POLL: Duration = Duration::from_millis(100);
/// A browser that is silent for this many polls hangs.
const MOST_POLLS: u32 = 450;
/// It follows each message.
const END: u8 = 0;
const BETWEEN_PAGES: &str = "Not attached to an active page";

pub fn failed(cause: impl Display) -> ScreenError {
    ScreenError::Browser(cause.to_string())
}

pub struct DevTools<'a> {
    calls: PipeWriter,
    messages: Receiver<Vec<u8>>,
    is_cancelled: &'a dyn Fn() -> bool,
    last_id: u64,
    /// Names the tab that calls go to.
    attachment: Option<Value>,
}

impl<'a> DevTools<'a> {
    /// Opens the pipes, whose other ends are for a browser.
    pub fn new(is_cancelled: &'a dyn Fn() -> bool) -> io::Result<(DevTools<'a>, Ends)> {
        let ((their_calls, calls), (answers, their_answers)) = (io::pipe()?, io::pipe()?);
        let (sender, messages) = channel();
        // Reading a pipe has no time limit, so a thread does it.
        thread::spawn(move || {
            let mut incoming = BufReader::new(answers).split(END).map_while(Result::ok);
            incoming.try_for_each(|message| sender.send(message))
        });
        let tools = DevTools { calls, messages, is_cancelled, last_id: 0, attachment: None };
        Ok((tools, Ends { calls: their_calls, answers: their_answers }))
    }

    /// Waits for the browser, and sends the later calls to its tab.
    pub fn attach(&mut self) -> Result<(), ScreenError> {
        let tabs = self.call("Target.getTargets", json!({"filter": [{"type": "page"}]}))?;
        let tab = match tabs["targetInfos"].get(0) {
            Some(tab) => tab.clone(),
            None => self.call("Target.createTarget", json!({"url": "about:blank"}))?,
        };
        let wish = json!({"targetId": tab["targetId"], "flatten": true});
        self.attachment = Some(self.call("Target.attachToTarget", wish)?["sessionId"].take());
        Ok(())
    }

    /// A tab refuses some calls while it changes from one page to the next, so those are repeated.
    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, ScreenError> {
        for _ in 0..MOST_POLLS {
            match self.call_once(method, parameters.clone()) {
                Err(ScreenError::Browser(cause)) if cause.ends_with(BETWEEN_PAGES) => sleep(POLL),
                answer => return answer,
            }
        }
        Err(failed("the page does not load"))
    }

    fn call_once(&mut self, method: &str, parameters: Value) -> Result<Value, ScreenError> {
        self.send(method, parameters)?;
        loop {
            let mut message = self.receive()?;
            if message["id"] == self.last_id {
                return match message["error"]["message"].as_str() {
                    Some(cause) => Err(failed(format!("{method}: {cause}"))),
                    None => Ok(message["result"].take()),
                };
            }
            // Neither of these would let an answer come.
            match message["method"].as_str() {
                Some("Target.detachedFromTarget") => return Err(failed("the tab is gone")),
                Some("Inspector.targetCrashed") => return Err(failed("the page crashed")),
                _ => {}
            }
        }
    }

    fn receive(&mut self) -> Result<Value, ScreenError> {
        for _ in (0..MOST_POLLS).take_while(|_| !(self.is_cancelled)()) {
            match self.messages.recv_timeout(POLL) {
                Ok(message) => return serde_json::from_slice(&message).map_err(failed),
                Err(RecvTimeoutError::Disconnected) => return Err(failed("it has ended")),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(failed("no answer came"))
    }

    /// A call whose answer is not waited for. Calls are carried out in order.
    pub fn send(&mut self, method: &str, parameters: Value) -> Result<(), ScreenError> {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": parameters});
        if let Some(attachment) = &self.attachment {
            message["sessionId"] = attachment.clone();
        }
        let mut bytes = message.to_string().into_bytes();
        bytes.push(END);
        self.calls.write_all(&bytes).map_err(failed)
    }

    /// Asks the whole browser to end. One that has ended already needs no asking.
    pub fn close(&mut self) {
        self.attachment = None;
        let _ = self.send("Browser.close", json!({}));
    }
}
