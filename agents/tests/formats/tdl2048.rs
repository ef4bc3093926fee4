//! `.w` files built by hand, as TDL2048 writes them.

use std::collections::BTreeSet;
use std::io::Cursor;

use g2048_agents::formats::{self, Format};
use g2048_agents::ntuple::Design;
use g2048_agents::search::Downgrading;
use g2048_env::{Size, Symmetry};

use crate::{
    assert_close, boards, design, floats, history, load, plain_value, refusal, trained, values,
    written,
};

fn block(element: u16, count: u64, data: &[u8]) -> Vec<u8> {
    [&element.to_le_bytes()[..], &count.to_le_bytes(), data].concat()
}

fn weights(values: &[f32]) -> Vec<u8> {
    let data: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    block(4, values.len() as u64, &data)
}

fn table(cells: u32, digits: u16, blocks: &[Vec<u8>]) -> Vec<u8> {
    [&[4][..], &cells.to_le_bytes(), &digits.to_le_bytes(), &[0, 0], &blocks.concat(), &[0, 0]]
        .concat()
}

fn file(tables: &[Vec<u8>]) -> Vec<u8> {
    [&[0][..], &(tables.len() as u32).to_le_bytes(), &tables.concat()].concat()
}

#[test]
fn weights_are_read_past_coherence_blocks_and_written_back_without_them() {
    let tables = [4096, 256].map(|length| Vec::from_iter((0..length).map(|index| index as f32)));
    let counters = |length: usize| weights(&vec![-7.0; 2 * length]);
    let bytes = file(&[
        table(0x01A, 3, &[weights(&tables[0]), counters(4096)]),
        // Old files leave the digit count at 0.
        table(0x06, 0, &[weights(&tables[1]), counters(256)]),
    ]);
    let network = load(&bytes).unwrap();
    let expected = design("4x4", &[&[0, 1, 10], &[0, 6]]);
    assert_eq!(network.design(), &expected);
    let plain =
        file(&[table(0x01A, 3, &[weights(&tables[0])]), table(0x06, 2, &[weights(&tables[1])])]);
    assert!(written(Format::Tdl2048, &network) == plain);
    let boards = boards(Size::CLASSIC);
    let sums: Vec<_> = boards.iter().map(|board| plain_value(&expected, &tables, board)).collect();
    assert_close(&values(network, &boards), &sums, 0.0);
}

#[test]
fn a_look_up_that_symmetries_repeat_counts_once_in_a_w_file() {
    let tuples: [&[usize]; 7] =
        [&[0, 5, 10, 15], &[5], &[12, 6], &[0, 15], &[0, 1, 2, 3], &[0, 1, 4], &[1]];
    let boards = boards(Size::CLASSIC);
    for cells in tuples {
        let stored = Vec::from_iter((0..1 << (4 * cells.len())).map(|index| (index % 97) as f32));
        let name = cells.iter().fold(0, |name, &cell| name << 4 | cell as u32);
        let images: BTreeSet<Vec<usize>> = Symmetry::all(Size::CLASSIC)
            .map(|symmetry| cells.iter().map(|&cell| symmetry.cell(cell)).collect())
            .collect();
        let as_tdl2048 = |weights: &[f32]| -> Vec<f32> {
            let value = |ranks: &[u8]| {
                let index = |image: &Vec<usize>| {
                    image.iter().rev().fold(0, |index, &cell| index << 4 | usize::from(ranks[cell]))
                };
                images.iter().map(|image| weights[index(image)]).sum()
            };
            boards.iter().map(|board| value(board.ranks())).collect()
        };
        let read = load(&file(&[table(name, cells.len() as u16, &[weights(&stored)])])).unwrap();
        assert_close(&values(read, &boards), &as_tdl2048(&stored), 1e-6);

        let own = trained(design("4x4", &[cells]));
        let bytes = written(Format::Tdl2048, &own);
        let exported = floats(&bytes[bytes.len() - 2 - 4 * stored.len()..]);
        assert_close(&as_tdl2048(&exported), &values(own, &boards), 1e-5);
    }
}

#[test]
fn tables_that_cannot_be_played_are_refused_by_name() {
    let zeros = || vec![weights(&[0.0; 256])];
    let named = [&[4][..], b"mono    ", &zeros()[0], &[0, 0]].concat();
    let cases = [
        (named, "table `mono` is no plain tuple"),
        (table(0xFD01_2301, 8, &zeros()), "table `fd012301` is no plain tuple; `mono`"),
        (table(0x01, 2, &[weights(&[0.0; 512])]), "multistage"),
        (table(0x01, 2, &[block(8, 256, &[0; 2048])]), "32-bit floats"),
        (table(0x11, 2, &zeros()), "cell 1 repeated"),
        (table(0x01, 2, &[]), "no weights"),
        (table(0x01, 2, &[weights(&[f32::NAN; 256])]), "not finite"),
        (table(0x0123_4567, 8, &[block(4, 1 << 32, &[])]), "cut short"),
        (table(0x01, 2, &[block(4, u64::MAX, &[])]), "cut short"),
    ];
    for (bad, cause) in cases {
        let message = refusal(&file(&[table(0x45, 2, &zeros()), bad]));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn tables_that_symmetries_do_not_share_are_refused_and_so_is_a_packed_file() {
    let image = |symmetry: Symmetry| {
        table((symmetry.cell(0) << 4 | symmetry.cell(1)) as u32, 2, &[weights(&[0.0; 256])])
    };
    let tables: Vec<_> = Symmetry::all(Size::CLASSIC).map(image).collect();
    assert!(refusal(&file(&tables)).contains("`01!`"));
    assert!(load(&file(&tables[..2])).is_ok());
    assert!(refusal(b"\xFD7zXZ\0\0\x04\xE6\xD6").contains("xz"));
}

#[test]
fn a_flipped_bit_is_refused_or_changes_only_a_weight_or_a_cell() {
    let good = file(&[table(0x5, 1, &[weights(&[1.0; 16]), weights(&[0.0; 32])])]);
    for bit in 0..8 * good.len() {
        let mut bytes = good.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        if let Ok(network) = load(&bytes) {
            assert_eq!(network.design().weights(), 16, "bit {bit}");
        }
    }
}

#[test]
fn a_network_that_would_play_differently_from_a_w_file_is_not_written() {
    let plain = || design("4x4", &[&[0, 1]]);
    let cases = [
        (design("3x3", &[&[0, 1]]), "4x4"),
        (design("4x4", &[&[0, 1], &[2], &[0, 1]]), "same tuple twice"),
        (Design { stages: vec![64], ..plain() }, "stages"),
        (Design { ranks: vec![0, 1].try_into().unwrap(), ..plain() }, "rank mapping"),
        (Design { goal: Some(64), ..plain() }, "goal"),
        (
            Design {
                downgrading: Downgrading { threshold: Some(64), ..Downgrading::OFF },
                ..plain()
            },
            "downgrading",
        ),
        (design("4x4", &[&[0], &[3], &[12], &[15]]), "every rotation"),
        (Design { discount: 0.9, ..plain() }, "discount"),
        (
            Design { rules: plain().rules.with_four_probability(0.5).unwrap(), ..plain() },
            "chance of a 4",
        ),
    ];
    for (design, cause) in cases {
        let out = Cursor::new(Vec::new());
        let result = formats::write(Format::Tdl2048, &trained(design), &history(), out);
        assert!(result.expect_err(cause).to_string().contains(cause));
    }
}
