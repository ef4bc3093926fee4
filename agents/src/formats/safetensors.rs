//! Models and resume checkpoints as safetensors.
//!
//! The `safetensors` crate wants every tensor as one slice in file order, which would double the
//! memory, so the format is streamed here. Tests open these files with that crate.

use std::io::{Read, Seek, Write};

use super::description::{Fields, check_version, describe, field, interpret};
use super::header::{self, Checksum, Header, Layout};
use super::numbers::{read_table, write_table};
use super::{FormatError, Training, damaged, policy, stored_tables};
use crate::ntuple::{Coherence, Design, Network, PlainTable};

const FORMAT: &str = "g2048-ntuple";
/// Version 1 lacks the keys of ablations.
const VERSION: u32 = 2;

fn layout(design: &Design, stages: usize, with_counters: bool) -> Layout {
    let lengths: Vec<u64> = design.tuples.table_lengths().collect();
    let (names, mut layout) = (design.tuples.table_names(), Layout::default());
    for (stage, tuple) in stored_tables(design, stages) {
        layout.add(format!("stage{stage}.{}", names[tuple]), &[lengths[tuple]]);
        if with_counters {
            layout.add(format!("stage{stage}.{}.coherence", names[tuple]), &[lengths[tuple], 2]);
        }
    }
    layout
}

#[cfg(not(target_family = "wasm"))]
pub fn write(
    network: &Network,
    training: &Training,
    out: impl Write + Seek,
) -> Result<(), FormatError> {
    write_all(network, None, describe(&network.open_design(), training), out)
}

/// Writes a model with the counters and the trainer's state, so that one rename commits them all.
pub fn write_checkpoint(
    network: &Network,
    coherence: Option<&Coherence>,
    training: &Training,
    state: String,
    out: impl Write + Seek,
) -> Result<(), FormatError> {
    let mut fields = describe(&network.open_design(), training);
    fields.insert("state".to_owned(), state);
    write_all(network, coherence, fields, out)
}

fn write_all(
    network: &Network,
    coherence: Option<&Coherence>,
    fields: Fields,
    mut out: impl Write + Seek,
) -> Result<(), FormatError> {
    let layout = layout(network.design(), network.open_stages(), coherence.is_some());
    let mut checksum = header::write((FORMAT, VERSION), fields, layout, &mut out)?;
    for (stage, tuple) in stored_tables(network.design(), network.open_stages()) {
        write_table(&network.table(stage, tuple), 1.0, &mut out, |chunk| checksum.update(chunk))?;
        if let Some(coherence) = coherence {
            write_table(&coherence.table(network, stage, tuple), 1.0, &mut out, |chunk| {
                checksum.update(chunk)
            })?;
        }
    }
    Ok(checksum.store(out)?)
}

pub struct Body {
    pub state: Option<String>,
    has_counters: bool,
    checksum: Checksum,
    finite: bool,
}

pub fn open(
    reader: &mut impl Read,
    length: u64,
) -> Result<(Design, Training, super::Body), FormatError> {
    let mut header = Header::read(reader, length)?;
    if header.is_format(policy::FORMAT) {
        let cause = "it is a neural policy, and an n-tuple network is needed";
        return Err(FormatError::Unsupported(cause.to_owned()));
    }
    if !header.is_format(FORMAT) {
        return Err(FormatError::Unknown);
    }
    check_version("format", field(&header.fields, "version")?, VERSION)?;
    let (design, training) = interpret(&header.fields)?;
    let has_counters =
        header.has_tensor(&format!("stage0.{}.coherence", design.tuples.table_names()[0]));
    let state = header.fields.remove("state");
    let checksum =
        header.expect(layout(&design, design.stages.len() + 1, has_counters), "tuples")?;
    let body = Body { state, has_counters, checksum, finite: true };
    Ok((design, training, super::Body::Safetensors(body)))
}

impl Body {
    pub fn read(
        &mut self,
        reader: &mut impl Read,
        table: &PlainTable<1>,
        counters: Option<&PlainTable<2>>,
    ) -> Result<(), FormatError> {
        self.finite &=
            read_table(Some(table), table.len(), 1.0, reader, |chunk| self.checksum.update(chunk))?;
        if self.has_counters {
            self.finite &= read_table(counters, table.len(), 1.0, reader, |chunk| {
                self.checksum.update(chunk)
            })?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), FormatError> {
        self.checksum.verify()?;
        self.finite.then_some(()).ok_or_else(|| damaged("some weights are not finite"))
    }
}
