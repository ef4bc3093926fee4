"""The cluster, and the files that its workers are sent."""

import argparse
import contextlib
import logging
import shutil
import sys
import tempfile
import uuid
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, Worker, WorkerPlugin, get_worker

from .. import _native

CONNECT_SECONDS = 10
RETRIES = 2


@contextlib.contextmanager
def connected(arguments: argparse.Namespace) -> Iterator[Client]:
    with contextlib.ExitStack() as stack, warnings.catch_warnings():
        # Models are large, and the scheduler has to keep them to replace a lost worker's work.
        warnings.filterwarnings("ignore", "Sending large graph")
        place = arguments.scheduler or stack.enter_context(
            LocalCluster(
                # The cores that a batch system or container allows, and not all of the host's.
                n_workers=arguments.workers or CPU_COUNT,
                threads_per_worker=1,
                processes=True,
                host="127.0.0.1",
                dashboard_address=None,
                # Dask would give each worker an equal share, and kill a run that needs more.
                memory_limit=None,
                silence_logs=logging.CRITICAL,
            )
        )
        client = stack.enter_context(Client(place, timeout=CONNECT_SECONDS))
        if not client.nthreads():
            print("note: waiting for a worker to join", file=sys.stderr)
            client.wait_for_workers(1)
        yield client


class Delivery(WorkerPlugin):
    """Files on each worker's own disk. Dask also gives them to workers that join later.

    They go by their paths as text, since a `Path` unpickles only on a like system and Python.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.version = _native.VERSION
        self.files = dict(files)
        self.places: dict[str, Path] = {}
        self.evaluation: _native.Evaluation | None = None

    def setup(self, worker: Worker) -> None:
        if self.version != _native.VERSION:
            raise RuntimeError(f"a worker has g2048 {_native.VERSION}, not {self.version}")
        self.folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        for number, (original, contents) in enumerate(self.files.items()):
            self.places[original] = self.folder / f"model-{number}"
            self.places[original].write_bytes(contents)
        self.files.clear()

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@contextlib.contextmanager
def delivered(client: Client, files: Mapping[str, bytes]) -> Iterator[str]:
    """Sends the files, and gives the name by which a task finds them."""
    name = f"g2048-{uuid.uuid4()}"
    client.register_plugin(Delivery(files), name=name)
    try:
        yield name
    finally:
        with contextlib.suppress(OSError):
            client.unregister_worker_plugin(name)


def delivery(name: str) -> Delivery:
    """In a task, its worker's copy."""
    found = get_worker().plugins[name]
    assert isinstance(found, Delivery)
    return found
