//! TensorBoard's event files.
//!
//! The `SummaryWriter` of `tensorboard-rs` writes in the background and panics on a full disk, so
//! its summaries and records go to a file of our own, and errors are returned.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use g2048_files::at;
use protobuf::Message;
use tensorboard_proto::event::Event;
use tensorboard_rs::record_writer::RecordWriter;
use tensorboard_rs::summary::scalar;

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub struct Events {
    path: PathBuf,
    records: RecordWriter<BufWriter<File>>,
}

impl Events {
    /// Starts a new file. TensorBoard reads a folder's files in the order of their names.
    pub fn create(folder: &Path) -> io::Result<Events> {
        let time = now();
        let name =
            format!("events.out.tfevents.{}.{:09}.g2048", time.as_secs(), time.subsec_nanos());
        let path = folder.join(name);
        let file = File::create_new(&path).map_err(|error| at(&path, error))?;
        let mut events = Events { records: RecordWriter::new(BufWriter::new(file)), path };
        let mut first = Event::new();
        first.set_file_version("brain.Event:2".to_owned());
        events.write(first).map(|()| events)
    }

    pub fn scalars<'a>(
        &mut self,
        step: u64,
        scalars: impl Iterator<Item = (&'a str, f64)>,
    ) -> io::Result<()> {
        let mut event = Event::new();
        event.set_step(step as i64);
        let values = scalars.flat_map(|(tag, value)| scalar(tag, value as f32).value.into_vec());
        event.mut_summary().set_value(values.collect());
        self.write(event)
    }

    fn write(&mut self, mut event: Event) -> io::Result<()> {
        event.set_wall_time(now().as_secs_f64());
        let written =
            self.records.write(&event.write_to_bytes()?).and_then(|()| self.records.flush());
        written.map_err(|error| at(&self.path, error))
    }
}
