//! Policy networks and their resume checkpoints, as safetensors.

use std::io::{Read, Seek, Write};

use serde_json::json;

use super::description::{
    self, check_version, common_fields, field, field_or, rules, text, training,
};
use super::header::{self, Header, Layout};
use super::{FormatError, Training, damaged};
use crate::policy::{Design, Weights};
use g2048_tables::ensure_memory;

pub(super) const FORMAT: &str = "g2048-policy";
/// Version 1 lacks `by_value` and the keys of downgrading.
const VERSION: u32 = 2;

/// What a policy's file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyFile {
    /// The network.
    pub weights: Weights,
    /// How it was made.
    pub training: Training,
    /// What a checkpoint adds.
    pub resume: Option<Resume>,
}

/// What training needs to carry on.
#[derive(Clone, Debug, PartialEq)]
pub struct Resume {
    /// Adam's first and second moments, each shaped like the weights.
    pub moments: [Vec<Vec<f32>>; 2],
    /// The trainer's own state.
    pub state: String,
}

fn layout(design: &Design, with_moments: bool) -> Layout {
    let mut layout = Layout::default();
    for suffix in &["", ".moment1", ".moment2"][..if with_moments { 3 } else { 1 }] {
        for (name, shape) in design.tensors() {
            let shape: Vec<u64> = shape.into_iter().map(|side| side as u64).collect();
            layout.add(name + suffix, &shape);
        }
    }
    layout
}

impl PolicyFile {
    /// Whether a file says that it is a policy. It is read from its start again afterwards.
    pub fn is_in(reader: &mut (impl Read + Seek), length: u64) -> Result<bool, FormatError> {
        let found = Header::read(reader, length).is_ok_and(|header| header.is_format(FORMAT));
        reader.rewind()?;
        Ok(found)
    }

    /// Reads and verifies a file of `length` bytes.
    pub fn read(mut reader: impl Read, length: u64) -> Result<PolicyFile, FormatError> {
        let mut header = Header::read(&mut reader, length)?;
        if !header.is_format(FORMAT) {
            return Err(FormatError::Unknown);
        }
        let fields = std::mem::take(&mut header.fields);
        check_version("format", field(&fields, "version")?, VERSION)?;
        let design = Design {
            rules: rules(&fields)?,
            head: serde_json::from_value(json!(text(&fields, "head")?)).map_err(damaged)?,
            ranks: field(&fields, "ranks")?,
            neighbours: field(&fields, "neighbours")?,
            convolutions: field(&fields, "convolutions")?,
            layers: field(&fields, "layers")?,
            discount: field(&fields, "discount")?,
            value_scale: field(&fields, "value_scale")?,
            by_value: field_or(&fields, "by_value", false)?,
            downgrading: description::downgrading(&fields)?,
        };
        design.check().map_err(damaged)?;
        let state = fields.get("state").cloned();
        let mut checksum = header.expect(layout(&design, state.is_some()), "layers")?;
        ensure_memory(2 * length)?;

        let mut finite = true;
        let mut read_tensors = || -> Result<Vec<Vec<f32>>, FormatError> {
            let mut tensors = Vec::new();
            for (_, shape) in design.tensors() {
                let mut bytes = vec![[0; 4]; shape.iter().product()];
                reader.read_exact(bytes.as_flattened_mut())?;
                checksum.update(bytes.as_flattened());
                let tensor: Vec<f32> = bytes.into_iter().map(f32::from_le_bytes).collect();
                finite &= tensor.iter().all(|number| number.is_finite());
                tensors.push(tensor);
            }
            Ok(tensors)
        };
        let tensors = read_tensors()?;
        let resume = match state {
            Some(state) => Some(Resume { moments: [read_tensors()?, read_tensors()?], state }),
            None => None,
        };
        checksum.verify()?;
        if !finite {
            return Err(damaged("some weights are not finite"));
        }
        Ok(PolicyFile {
            weights: Weights { design, tensors },
            training: training(&fields)?,
            resume,
        })
    }

    /// Writes a model, or with [`PolicyFile::resume`] a checkpoint.
    pub fn write(&self, mut out: impl Write + Seek) -> Result<(), FormatError> {
        let design = &self.weights.design;
        let mut fields = common_fields(design.rules, design.downgrading, &self.training);
        let own = [
            ("head", json!(design.head)),
            ("ranks", json!(design.ranks)),
            ("neighbours", json!(design.neighbours)),
            ("convolutions", json!(design.convolutions)),
            ("layers", json!(design.layers)),
            ("discount", json!(design.discount)),
            ("value_scale", json!(design.value_scale)),
            ("by_value", json!(design.by_value)),
        ];
        for (key, value) in own {
            fields.insert(key.to_owned(), value.as_str().map_or(value.to_string(), str::to_owned));
        }
        fields.extend(self.resume.iter().map(|resume| ("state".to_owned(), resume.state.clone())));

        let layout = layout(design, self.resume.is_some());
        let mut checksum = header::write((FORMAT, VERSION), fields, layout, &mut out)?;
        let moments = self.resume.iter().flat_map(|resume| resume.moments.iter().flatten());
        for tensor in self.weights.tensors.iter().chain(moments) {
            let bytes: Vec<u8> = tensor.iter().flat_map(|number| number.to_le_bytes()).collect();
            checksum.update(&bytes);
            out.write_all(&bytes)?;
        }
        Ok(checksum.store(out)?)
    }
}
