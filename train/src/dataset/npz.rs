//! NumPy's `.npz`: a zip file of arrays. Each grows row by row in a temporary file, since its header
//! states its length.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub struct Array {
    name: &'static str,
    /// NumPy's name for the type of its elements.
    element: &'static str,
    row_shape: Vec<usize>,
    rows: u64,
    spool: BufWriter<File>,
}

impl Array {
    pub fn new(
        folder: &Path,
        name: &'static str,
        element: &'static str,
        row_shape: &[usize],
    ) -> io::Result<Array> {
        let spool = BufWriter::new(tempfile::tempfile_in(folder)?);
        Ok(Array { name, element, row_shape: row_shape.to_vec(), rows: 0, spool })
    }

    pub fn push(&mut self, row: &[u8]) -> io::Result<()> {
        self.rows += 1;
        self.spool.write_all(row)
    }

    /// Version 1.0 of the `.npy` header, padded so that the data starts at a multiple of 64 bytes.
    fn header(&self) -> Vec<u8> {
        const START: &[u8] = b"\x93NUMPY\x01\x00";
        let sides: String = self.row_shape.iter().map(|side| format!(" {side},")).collect();
        let text = format!(
            "{{'descr': '{}', 'fortran_order': False, 'shape': ({},{sides})}}",
            self.element, self.rows
        );
        let before = START.len() + 2;
        let length = (before + text.len() + 1).next_multiple_of(64) - before;
        let text = format!("{text:0$}\n", length - 1);
        [START, &(length as u16).to_le_bytes(), text.as_bytes()].concat()
    }
}

pub fn write(arrays: impl IntoIterator<Item = Array>, out: impl Write + Seek) -> io::Result<()> {
    let mut archive = ZipWriter::new(out);
    for array in arrays {
        let options = SimpleFileOptions::default().large_file(true);
        archive.start_file(format!("{}.npy", array.name), options)?;
        archive.write_all(&array.header())?;
        let mut spool = array.spool.into_inner()?;
        spool.rewind()?;
        io::copy(&mut spool, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}
