"""A sweep whose runs are done by workers. Run folders go out and come back as bytes."""

import argparse
import contextlib
import json
import os
import sys
import tempfile
from pathlib import Path

from distributed import as_completed

from .. import _native
from .._arguments import path_text
from .._training import job
from ._connection import RETRIES, connected, delivered, delivery

Files = dict[str, bytes]


def _read(folder: Path) -> Files:
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


def _write(folder: Path, files: Files) -> None:
    """Each file appears whole, and the result last, since it marks the run as finished."""
    folder.mkdir(exist_ok=True)
    for name in sorted(files, key=lambda name: (name == "result.json", name != "config.toml")):
        target = folder / Path(name).name
        partial = folder / f".{target.name}.{os.getpid()}.partial"
        try:
            with partial.open("wb") as file:
                file.write(files[name])
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _train(trial: str, so_far: Files, init: str | None, name: str) -> tuple[float | None, Files]:
    files = delivery(name)
    with tempfile.TemporaryDirectory(dir=files.folder) as scratch:
        folder = Path(scratch)
        _write(folder, so_far)
        return _native.run_trial(trial, folder, files.places[init] if init else None), _read(folder)


def run(arguments: argparse.Namespace) -> tuple[str, str, str | None]:
    opened = _native.Sweep(job("sweep", arguments.config, arguments.out, None, arguments.resume))
    with contextlib.closing(opened) as sweep:
        pending = sweep.pending()
        inits = {init for *_, init in pending if init}
        models = {
            str(init): (init / "model.safetensors" if init.is_dir() else init).read_bytes()
            for init in inits
        }
        failures = {}
        with connected(arguments) as client, delivered(client, models) as name:
            runs = {
                client.submit(
                    _train, trial, _read(folder), path_text(init), name, retries=RETRIES
                ): (
                    folder,
                    config,
                )
                for folder, trial, config, init in pending
            }
            for future in as_completed(list(runs)):
                folder, config = runs.pop(future)
                if future.status != "finished":
                    lost = future.status == "cancelled"
                    failures[folder.name] = "it was cancelled" if lost else str(future.exception())
                    print(f"{folder}: failed: {failures[folder.name]}", file=sys.stderr)
                    continue
                score, files = future.result()
                future.release()
                # The worker's config names its own copy of the model that the run started from.
                _write(folder, {**files, "config.toml": config.encode()})
                print(f"{folder}: mean {score:,.0f}", file=sys.stderr)
        report, text = sweep.report(failures)
    failed = sum(bool(run["error"]) for run in json.loads(report)["runs"])
    return report, text, f"{failed} of the runs failed" if failed else None
