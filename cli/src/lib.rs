//! The `g2048` command: arguments in, one library call, output out.

mod commands;
mod failure;
mod interrupt;
mod output;
mod watch;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::commands::{
    analyse, bench, bot, calibrate, dataset, drill, eval, export, hint, inspect, play, plot,
    positions, read, replay, serve, site, solve, stats, sweep, tables, train, tuples,
};

/// Train, compare and ask players of 2048.
#[derive(Parser)]
#[command(name = "g2048", version, after_help = "Start with: g2048 train quick")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object, and nothing else
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Arguments),
    Sweep(sweep::Arguments),
    Tuples(tuples::Arguments),
    Eval(eval::Arguments),
    Positions(positions::Arguments),
    Plot(plot::Arguments),
    Hint(hint::Arguments),
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Arguments),
    Play(play::Arguments),
    Drill(drill::Arguments),
    Replay(replay::Arguments),
    Export(export::Arguments),
    Calibrate(calibrate::Arguments),
    Site(site::Arguments),
    Serve(serve::Arguments),
    Stats(stats::Arguments),
    Dataset(dataset::Arguments),
    Solve(solve::Arguments),
    Tables(tables::Arguments),
    Inspect(inspect::Arguments),
    Bench(bench::Bench),
    Read(read::Arguments),
    Bot(bot::Arguments),
}

/// Runs a command line, whose first word is the program, and returns its exit status. It is the whole
/// of a process: it takes over signals, and exits by itself on bad usage.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, json } = Arguments::parse_from(words);
    let result = match command {
        Command::Train(arguments) => train::run(arguments, json),
        Command::Sweep(arguments) => sweep::run(arguments, json),
        Command::Tuples(arguments) => tuples::run(arguments, json),
        Command::Eval(arguments) => eval::run(arguments, json),
        Command::Positions(arguments) => positions::run(arguments, json),
        Command::Plot(arguments) => plot::run(arguments, json),
        Command::Hint(arguments) => hint::run(arguments, json),
        Command::Analyse(arguments) => analyse::run(arguments, json),
        Command::Play(arguments) => play::run(arguments, json),
        Command::Drill(arguments) => drill::run(arguments, json),
        Command::Replay(arguments) => replay::run(arguments, json),
        Command::Export(arguments) => export::run(arguments, json),
        Command::Calibrate(arguments) => calibrate::run(arguments, json),
        Command::Site(arguments) => site::run(arguments, json),
        Command::Serve(arguments) => serve::run(arguments, json),
        Command::Stats(arguments) => stats::run(arguments, json),
        Command::Dataset(arguments) => dataset::run(arguments, json),
        Command::Solve(arguments) => solve::run(arguments, json),
        Command::Tables(arguments) => tables::run(arguments, json),
        Command::Inspect(arguments) => inspect::run(arguments, json),
        Command::Bench(arguments) => bench::run(arguments, json),
        Command::Read(arguments) => read::run(arguments, json),
        Command::Bot(arguments) => bot::run(arguments, json),
    };
    let Err(failure) = result else { return 0 };
    if let Some(message) = failure.message() {
        output::note(format!("error: {message}"));
    }
    failure.status()
}
