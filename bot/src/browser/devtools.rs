//! Calls of the DevTools protocol, one at a time.

use std::fmt::Display;
use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
use std::net::{Ipv4Addr, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::ScreenError;

/// How soon a request to stop is noticed.
const POLL: Duration = Duration::from_millis(100);
/// A browser that is silent for this many polls hangs.
const MOST_POLLS: u32 = 450;
const BETWEEN_PAGES: &str = "Not attached to an active page";

pub fn failed(cause: impl Display) -> ScreenError {
    ScreenError::Browser(cause.to_string())
}

pub struct DevTools<'a> {
    socket: WebSocket<TcpStream>,
    is_cancelled: &'a dyn Fn() -> bool,
    last_id: u64,
    /// Names the tab that calls go to.
    attachment: Option<Value>,
}

impl<'a> DevTools<'a> {
    /// Connects to a browser on this machine, and to its tab.
    pub fn connect(
        port: u16,
        path: &str,
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> Result<DevTools<'a>, ScreenError> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        stream.set_nodelay(true).map_err(failed)?;
        stream.set_read_timeout(Some(POLL * MOST_POLLS)).map_err(failed)?;
        let address = format!("ws://{}:{port}{path}", Ipv4Addr::LOCALHOST);
        let (socket, _) = tungstenite::client(address, stream).map_err(failed)?;
        socket.get_ref().set_read_timeout(Some(POLL)).map_err(failed)?;
        let mut tools = DevTools { socket, is_cancelled, last_id: 0, attachment: None };

        let tabs = tools.call("Target.getTargets", json!({"filter": [{"type": "page"}]}))?;
        let tab = match tabs["targetInfos"].get(0) {
            Some(tab) => tab.clone(),
            None => tools.call("Target.createTarget", json!({"url": "about:blank"}))?,
        };
        let wish = json!({"targetId": tab["targetId"], "flatten": true});
        tools.attachment = Some(tools.call("Target.attachToTarget", wish)?["sessionId"].take());
        Ok(tools)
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
            let Message::Text(text) = self.receive()? else { continue };
            let mut message: Value = serde_json::from_str(&text).map_err(failed)?;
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

    fn receive(&mut self) -> Result<Message, ScreenError> {
        for _ in (0..MOST_POLLS).take_while(|_| !(self.is_cancelled)()) {
            match self.socket.read() {
                Err(tungstenite::Error::Io(error))
                    if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => {}
                received => return received.map_err(failed),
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
        self.socket.send(Message::text(message.to_string())).map_err(failed)
    }

    /// Asks the whole browser to end. One that has ended already needs no asking.
    pub fn close(&mut self) {
        self.attachment = None;
        let _ = self.send("Browser.close", json!({}));
    }
}
