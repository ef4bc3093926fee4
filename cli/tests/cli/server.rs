//! `g2048 serve`, on a free port.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::{Running, Sandbox, json_lines};

pub struct Server {
    pub process: Running,
    pub address: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox, flags: &str) -> Server {
        Server::ready(sandbox.start(&format!("serve --port 0 --json {flags}")))
    }

    pub fn ready(mut process: Running) -> Server {
        let url = json_lines(&process.first_line())[0]["url"].as_str().unwrap().to_owned();
        Server { process, address: url["http://".len()..url.len() - 1].to_owned() }
    }

    /// The head and the body of the response.
    pub fn ask(&self, request: &str) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.0\r\n\r\n").unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let end = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        let body = response.split_off(end + 4);
        (String::from_utf8(response).unwrap(), body)
    }
}
