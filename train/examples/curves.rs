//! Draws the learning curves of run folders as one SVG file. Only `metrics.csv` is read.
//!
//! ```text
//! cargo run --release -p g2048-train --example curves -- curves.svg runs/a runs/b
//! ```

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use g2048_eval::report::{Curve, learning_curves_svg};
use g2048_files::Claims;
use g2048_train::learning_curve;

fn curve(folder: &Path) -> io::Result<Curve> {
    let points = learning_curve(folder)?;
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
    Ok(Curve { name, points })
}

fn draw(out: &Path, folders: &[PathBuf]) -> io::Result<()> {
    let curves = folders.iter().map(|folder| curve(folder)).collect::<io::Result<Vec<_>>>()?;
    let mut claims = Claims::default();
    folders.iter().for_each(|folder| claims.read("the log", folder.join("metrics.csv")));
    claims.create("the chart", out)?.commit_with(learning_curves_svg(&curves).as_bytes())
}

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let result = match &paths[..] {
        [out, folders @ ..] if !folders.is_empty() => draw(out, folders),
        _ => Err(io::Error::other("expected OUT.svg RUN_FOLDER...")),
    };
    if let Err(error) = result {
        eprintln!("error: {error}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
