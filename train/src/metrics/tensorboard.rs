//! TensorBoard's event files: protocol buffers in checksummed records.
//!
//! Each event is written at once and errors are returned, which `tensorboard-rs` does not do: it
//! flushes in the background, and panics on a full disk.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use g2048_eval::files::at;
use prost::Message;

#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(uint64, tag = "2")]
    step: u64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    value: Option<f32>,
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn masked_checksum(bytes: &[u8]) -> [u8; 4] {
    crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes()
}

pub struct Events {
    path: PathBuf,
    file: File,
}

impl Events {
    /// Starts a new file. TensorBoard reads a folder's files in the order of their names.
    pub fn create(folder: &Path) -> io::Result<Events> {
        let time = now();
        let path = folder.join(format!(
            "events.out.tfevents.{}.{:09}.g2048",
            time.as_secs(),
            time.subsec_nanos()
        ));
        let mut events = Events { file: File::create_new(&path)?, path };
        events
            .write(Event { file_version: Some("brain.Event:2".to_owned()), ..Event::default() })?;
        Ok(events)
    }

    pub fn scalars<'a>(
        &mut self,
        step: u64,
        scalars: impl Iterator<Item = (&'a str, f64)>,
    ) -> io::Result<()> {
        let values = scalars
            .map(|(tag, value)| Scalar { tag: tag.to_owned(), value: Some(value as f32) })
            .collect();
        self.write(Event { step, summary: Some(Summary { values }), ..Event::default() })
    }

    fn write(&mut self, event: Event) -> io::Result<()> {
        let data = Event { wall_time: now().as_secs_f64(), ..event }.encode_to_vec();
        let length = (data.len() as u64).to_le_bytes();
        let record =
            [&length[..], &masked_checksum(&length), &data, &masked_checksum(&data)].concat();
        self.file.write_all(&record).map_err(|error| at(&self.path, error))
    }
}
