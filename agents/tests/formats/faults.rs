//! Damaged, newer and oversized files.

use g2048_agents::formats::{Format, FormatError};
use g2048_agents::ntuple::{Coherence, Network};
use serde_json::{Value, json};

use crate::{FORMATS, checkpoint, design, load, open, refusal, trained, written};

fn small() -> Network {
    trained(design("4x4", &[&[0], &[5]]))
}

/// A `.hint` with a right checksum, and the header of [`small`] with some fields changed.
fn forged_hint(version: u8, changes: Value, unpacked: &[u8]) -> Vec<u8> {
    let mut good = written(Format::Hint, &small());
    good[8] = version;
    let length = u32::from_le_bytes(good[12..16].try_into().unwrap()) as usize;
    let mut header: Value = serde_json::from_slice(&good[24..][..length]).unwrap();
    header.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let (header, payload) = (header.to_string(), zstd::encode_all(unpacked, 1).unwrap());
    let lengths = ((header.len() as u32).to_le_bytes(), (payload.len() as u64).to_le_bytes());
    let body = [&good[..12], &lengths.0, &lengths.1, header.as_bytes(), &payload].concat();
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

/// The safetensors file of [`small`], with a piece of its header replaced.
fn edited_safetensors(edit: impl Fn(&str) -> String) -> Vec<u8> {
    let good = written(Format::Safetensors, &small());
    let (header, tables) =
        good[8..].split_at(u64::from_le_bytes(good[..8].try_into().unwrap()) as usize);
    let header = edit(str::from_utf8(header).unwrap());
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), tables].concat()
}

#[test]
fn every_flipped_bit_is_refused() {
    let network = small();
    let with_counters = checkpoint(&network, &Coherence::new(&network).unwrap());
    let files =
        [written(Format::Safetensors, &network), written(Format::Hint, &network), with_counters];
    for good in files {
        assert!(load(&good).is_ok());
        for bit in 0..8 * good.len() {
            let mut bytes = good.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(load(&bytes).is_err(), "bit {bit} of {}", String::from_utf8_lossy(&good));
        }
    }
}

#[test]
fn every_truncation_and_any_addition_is_refused() {
    for format in FORMATS {
        let good = written(format, &small());
        assert!(matches!(load(&[]), Err(FormatError::Empty)));
        for length in 1..good.len() {
            let result = load(&good[..length]);
            assert!(matches!(result, Err(FormatError::CutShort)), "{format:?} cut to {length}");
        }
        assert!(refusal(&[&good[..], &[0]].concat()).contains("goes on past"));
    }
}

#[test]
fn newer_versions_are_refused_as_such() {
    let newer = |key: &str, version: u32| {
        let known = version - 1;
        edited_safetensors(|header| {
            header.replace(&format!("\"{key}\":\"{known}\""), &format!("\"{key}\":\"{version}\""))
        })
    };
    let mut hint = written(Format::Hint, &small());
    hint[8] = 4;
    let files = [
        (newer("version", 3), "format version 3"),
        (newer("rules_version", 2), "rules version 2"),
        (hint, "format version 4"),
        (forged_hint(2, json!({"rules_version": "2"}), &[0, 0]), "rules version 2"),
    ];
    for (bytes, what) in files {
        assert!(refusal(&bytes).contains(&format!("{what}, newer")), "{}", refusal(&bytes));
    }
}

#[test]
fn another_programs_safetensors_is_no_model() {
    let bytes = edited_safetensors(|header| header.replace("g2048-ntuple", "pt"));
    assert!(matches!(open(&bytes), Err(FormatError::Unknown)));
}

#[test]
fn huge_declarations_are_refused_before_any_table_is_made() {
    let patched_hint = |place: usize| {
        let mut bytes = written(Format::Hint, &small());
        bytes[place] = 0x7F;
        bytes
    };
    let seven = "[0,1,2,3,4,5,6]";
    // Tensors that agree with the tuples, so that only the file's length is wrong.
    let consistent = edited_safetensors(|header| {
        let (first, rest) = header.split_once("\"stage0.tuple1\"").unwrap();
        let tensor =
            json!({"dtype": "F32", "shape": [1 << 28], "data_offsets": [64, 64 + (1 << 30)]});
        let metadata = &rest[rest.find(",\"__metadata__\"").unwrap()..];
        format!(
            "{first}\"stage0.tuple1\":{tensor}{}",
            metadata.replace("[5]]", &format!("{seven}]"))
        )
    });
    let stages = json!(Vec::from_iter(8..1000)).to_string();
    let files = [
        (patched_hint(15), "of header, above the limit"),
        (patched_hint(23), "of compressed tables, above the limit"),
        (
            forged_hint(1, json!({"tuples": format!("[{seven},[0]]")}), &[0, 0]),
            "limit of 1073741824",
        ),
        (forged_hint(1, json!({"tuples": "[[0,1,2,3,4,5,6,7,8]]"}), &[0]), "274.9 GB"),
        (forged_hint(1, json!({"stages": stages}), &[0, 0]), "at most 32 stages"),
        (edited_safetensors(|header| header.replace("[5]]", &format!("{seven}]"))), "do not match"),
        (consistent, "cut short"),
        (forged_hint(2, json!({"kept": "268435457"}), &[0]), "limit of 1073741824"),
    ];
    for (bytes, cause) in files {
        let message = open(&bytes).err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_first_version_hint_whose_payload_does_not_fit_its_tables_is_refused() {
    assert!(load(&forged_hint(1, json!({}), &[16, 2, 0, 0])).is_ok());
    let payloads: [(&[u8], &str); 5] = [
        (&vec![0; 64 << 20], "unpacks to more"),
        (&vec![1; 64 << 20], "outside its table"),
        (&[17, 2, 0, 0], "outside its table"),
        (&[0xFF; 9], "do not unpack"),
        (&[0], "do not unpack"),
    ];
    for (payload, cause) in payloads {
        let bytes = forged_hint(1, json!({}), payload);
        assert!(bytes.len() < 10_000 && refusal(&bytes).contains(cause), "{}", refusal(&bytes));
    }
    assert!(
        refusal(&forged_hint(1, json!({"step": "3e38"}), &[1, 8, 0, 0])).contains("not finite")
    );
}

#[test]
fn a_hint_whose_payload_does_not_fit_its_tables_is_refused() {
    let forged = |payload| forged_hint(2, json!({"kept": "1"}), payload);
    assert!(load(&forged(&[31, 2])).is_ok());
    let payloads: [(&[u8], &str); 5] = [
        (&vec![0; 64 << 20], "unpacks to more"),
        (&[32, 2], "outside its table"),
        (&[31, 0xFF, 0xFF, 0x7F], "too large"),
        (&[0xFF; 9], "do not unpack"),
        (&[31], "do not unpack"),
    ];
    for (payload, cause) in payloads {
        let bytes = forged(payload);
        assert!(bytes.len() < 10_000 && refusal(&bytes).contains(cause), "{}", refusal(&bytes));
    }
    let overflowing = forged_hint(2, json!({"kept": "0", "step": "3e38"}), &[8]);
    assert!(refusal(&overflowing).contains("not finite"));
}
