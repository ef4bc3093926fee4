//! TDL2048's `.w` files. They have no checksum, so only their structure is checked.
//!
//! Little-endian: `u8 0`, `u32` table count. A table is `u8 4`, a `u32` whose hex digits are its
//! cells, `u16` digit count, `u16 0`; then blocks of `u16` element size, `u64` count and data, ended
//! by `u16 0`. The first block holds the weights; a second holds coherence counters.

use std::io::{Read, Seek, SeekFrom, Write};

use g2048_env::{RankMap, Rules, Size, Symmetry, Tuples};

use super::numbers::{bytes, read_table, write_table};
use super::{FormatError, Training, damaged};
use crate::ntuple::{Design, Network, PlainTable};

pub const TABLE_CODE: u8 = 4;

/// How many of a board's symmetries read these cells in this order: two if they lie on one diagonal.
/// TDL2048 makes such a look-up once, so its weights are this many times ours.
fn repeats(cells: &[usize]) -> f32 {
    let leaves_them = |symmetry: &Symmetry| cells.iter().all(|&cell| symmetry.cell(cell) == cell);
    Symmetry::all(Size::CLASSIC).filter(leaves_them).count() as f32
}

/// A tuple that has a table for each of its rotations and reflections, as TDL2048's `012!` makes.
/// Each of those is read in one place, and the file does not say so.
fn unshared(tuples: &[Vec<usize>]) -> Option<&Vec<usize>> {
    tuples.iter().find(|cells| {
        let image = |symmetry: Symmetry| cells.iter().map(|&cell| symmetry.cell(cell)).collect();
        Symmetry::all(Size::CLASSIC).all(|symmetry| tuples.contains(&image(symmetry)))
    })
}

#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a browser writes no models"))]
pub fn write(network: &Network, mut out: impl Write) -> Result<(), FormatError> {
    let design = network.design();
    let tuples = design.tuples.cells();
    let has_twin = |tuple: usize| tuples[..tuple].contains(&tuples[tuple]);
    let limits = [
        (design.rules.size() != Size::CLASSIC, "a board other than 4x4"),
        (!design.rules.spawn_table().is_twos_and_fours(), "spawns above 4"),
        (design.rules != Rules::new(design.rules.size()), "another chance of a 4 than 0.1"),
        (network.open_stages() > 1, "stages"),
        (design.ranks != RankMap::default(), "a rank mapping"),
        (design.goal.is_some() || design.discount != 1.0, "a goal tile or a discount"),
        (design.downgrading.threshold.is_some(), "downgrading"),
        (unshared(tuples).is_some(), "every rotation and reflection of one tuple"),
        // TDL2048 takes the mean of tables with one name, and not their sum.
        ((0..tuples.len()).any(has_twin), "the same tuple twice"),
    ];
    if let Some((_, feature)) = limits.iter().find(|limit| limit.0) {
        return Err(FormatError::Unsupported(format!(
            "a .w file cannot hold a network with {feature}"
        )));
    }
    out.write_all(&[0])?;
    out.write_all(&(tuples.len() as u32).to_le_bytes())?;
    for (tuple, cells) in tuples.iter().enumerate() {
        let table = network.table(0, tuple);
        let digits = cells.iter().fold(0, |digits, &cell| digits << 4 | cell as u32);
        out.write_all(&[TABLE_CODE])?;
        out.write_all(&digits.to_le_bytes())?;
        out.write_all(&[cells.len() as u8, 0, 0, 0, 4, 0])?;
        out.write_all(&(table.len() as u64).to_le_bytes())?;
        write_table(&table, repeats(cells), &mut out, |_| {})?;
        out.write_all(&[0, 0])?;
    }
    Ok(())
}

/// Where each table's weights start, and their [`repeats`].
pub struct Body(Vec<(u64, f32)>);

pub fn open(
    reader: &mut (impl Read + Seek),
    length: u64,
) -> Result<(Design, Training, super::Body), FormatError> {
    let [_, count @ ..] = bytes::<5>(reader)?;
    let (mut cells, mut starts) = (Vec::new(), Vec::new());
    for _ in 0..u32::from_le_bytes(count) {
        let [code, name @ ..] = bytes::<9>(reader)?;
        if code != TABLE_CODE {
            return Err(damaged("a table does not start where it should"));
        }
        let weights =
            skip_block(reader, length)?.ok_or_else(|| damaged("a table has no weights"))?;
        let tuple = cells_of(name, &weights)?;
        starts.push((weights.start, repeats(&tuple)));
        cells.push(tuple);
        while skip_block(reader, length)?.is_some() {}
    }
    if reader.stream_position()? != length {
        return Err(damaged("it goes on past its last table"));
    }
    let tuples = Tuples::new(Size::CLASSIC, cells).map_err(damaged)?;
    if let Some(cells) = unshared(tuples.cells()) {
        let name: String = cells.iter().map(|cell| format!("{cell:x}")).collect();
        return Err(FormatError::Unsupported(format!(
            "it has a table for each rotation and reflection of `{name}`, as `{name}!` makes; \
             only tuples that share one table are supported"
        )));
    }
    Ok((Design::new(tuples), Training::default(), super::Body::Tdl2048(Body(starts))))
}

struct Block {
    start: u64,
    element: u16,
    count: u64,
}

fn skip_block(reader: &mut (impl Read + Seek), length: u64) -> Result<Option<Block>, FormatError> {
    let element = u16::from_le_bytes(bytes(reader)?);
    if element == 0 {
        return Ok(None);
    }
    let count = u64::from_le_bytes(bytes(reader)?);
    let start = reader.stream_position()?;
    let end = count.saturating_mul(element.into()).saturating_add(start);
    if end > length {
        return Err(FormatError::CutShort);
    }
    reader.seek(SeekFrom::Start(end))?;
    Ok(Some(Block { start, element, count }))
}

fn cells_of(name: [u8; 8], weights: &Block) -> Result<Vec<usize>, FormatError> {
    let refuse = |name: &str, cause: &str| {
        Err(FormatError::Unsupported(format!("its table `{name}` {cause}")))
    };
    let [a, b, c, d, width, 0, 0, 0] = name else {
        return refuse(&String::from_utf8_lossy(&name).trim().escape_debug().to_string(), NO_TUPLE);
    };
    // Old files leave the digit count at 0.
    let width = if width == 0 { weights.count.max(1).ilog(16) as usize } else { width.into() };
    let name = format!("{:0width$x}", u32::from_le_bytes([a, b, c, d]));
    if 16u64.checked_pow(name.len() as u32) != Some(weights.count) {
        return refuse(&name, NO_TUPLE);
    }
    if weights.element != 4 {
        return refuse(&name, "does not hold 32-bit floats");
    }
    Ok(name.chars().filter_map(|digit| digit.to_digit(16)).map(|cell| cell as usize).collect())
}

const NO_TUPLE: &str = "is no plain tuple; `mono`, `num` and multistage tables are not supported";

impl Body {
    pub fn read(
        &self,
        reader: &mut (impl Read + Seek),
        tuple: usize,
        table: &PlainTable<1>,
    ) -> Result<(), FormatError> {
        let (start, repeats) = self.0[tuple];
        reader.seek(SeekFrom::Start(start))?;
        let finite = read_table(Some(table), table.len(), repeats, reader, |_| {})?;
        finite.then_some(()).ok_or_else(|| damaged("some weights are not finite"))
    }
}
