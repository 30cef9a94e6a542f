"""Scan repos on a Dask cluster. A task holds a job and the config, and never a credential."""

import contextlib
import functools
import logging
import queue
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any

import msgspec

from scanner import __version__
from scanner.config.model import Config, ForgeKind
from scanner.errors import IncompleteError, InputError, TffactsError
from scanner.repos.forges.connect import connect
from scanner.repos.forges.forge import Forge
from scanner.repos.urls import parse_url
from scanner.runtime.extras import require
from scanner.scan.pool import ModuleReader
from scanner.scan.remote import ScanJob
from scanner.scan.settings import Settings
from scanner.workflows.org.fetching import Result, try_scan
from scanner.workflows.values.request import ValuesRequest

_MOST_SECONDS_TO_WAIT = 30
_SECONDS_BETWEEN_CHECKS = 0.5
_SAME_VERSION = "Install the same tffacts on the scheduler and on every worker."


class Cluster:
    def __init__(self, address: str, config: Config, values: ValuesRequest | None) -> None:
        """Connect, and make sure that there are workers fit for the job."""
        self._address = address
        self._settings = config, values
        self._patience = min(config.scan.timeout_seconds, _MOST_SECONDS_TO_WAIT)
        self._client = _connect(address, self._patience)
        try:
            self._await_worker()
            self._refuse_other_versions()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """The scheduler drops the tasks of a client that has left."""
        with contextlib.suppress(OSError):
            self._client.close(timeout=self._patience)

    def scan(self, jobs: Sequence[ScanJob]) -> Iterator[tuple[ScanJob, Result]]:
        """Give results as they come. Dask itself redoes the tasks of a worker that dies."""
        executor = self._client.get_executor(pure=False)
        done: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()
        waiting: dict[Future[bytes], ScanJob] = {}
        with self._reachable():
            for job in jobs:
                sent = msgspec.structs.replace(job, url=parse_url(job.url).address)
                future = executor.submit(_scan_on_worker, __version__, sent, *self._settings)
                waiting[future] = job
                future.add_done_callback(done.put)
        while waiting:
            try:
                future = done.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except queue.Empty:
                self._await_worker()
            else:
                yield waiting.pop(future), self._result(future)

    def _result(self, future: Future[bytes]) -> Result:
        if future.cancelled():
            raise self._lost()
        error = future.exception()
        if error is None:
            result: Result = msgspec.msgpack.decode(future.result(), type=Result)
            return result
        if isinstance(error, require("distributed", "cluster").KilledWorker):
            return "every worker that tried to scan it died. Give the workers more memory."
        return f"its worker failed with {type(error).__name__}. See the worker's log."

    def _await_worker(self) -> None:
        deadline = time.monotonic() + self._patience
        while not self._ask(self._client.nthreads):
            if time.monotonic() > deadline:
                raise IncompleteError(
                    f"The cluster at {self._address} has had no worker for {self._patience:g} "
                    f"seconds. Start one with 'dask worker {self._address}', and run again."
                )
            time.sleep(_SECONDS_BETWEEN_CHECKS)

    def _refuse_other_versions(self) -> None:
        versions = self._ask(self._client.run, _installed_version, on_error="return")
        for worker, version in sorted(versions.items()):
            # A worker that has just died is no reason to stop.
            if version != __version__ and not isinstance(version, OSError):
                raise IncompleteError(f"The worker at {worker} {_mismatch(version, __version__)}")

    def _ask(self, question: Any, *args: object, **options: object) -> Any:
        with self._reachable():
            return question(*args, callback_timeout=self._patience, **options)

    @contextlib.contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask reports a closed client with errors of many types.
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._lost() from None
            raise

    def _lost(self) -> IncompleteError:
        return IncompleteError(
            f"The scheduler at {self._address} stopped answering, or dropped its tasks. "
            "Check its log, and run again."
        )


def _connect(address: str, timeout: float) -> Any:
    distributed = require("distributed", "cluster")
    logging.disable(logging.CRITICAL)  # Dask logs a traceback for each failure that we report.
    try:
        return distributed.Client(address, timeout=timeout, set_as_default=False)
    except (ValueError, TypeError):
        raise InputError(
            f"--scheduler {address} is not an address. Give one such as tcp://HOST:8786."
        ) from None
    except (OSError, RuntimeError):
        raise IncompleteError(
            f"No Dask scheduler answered at {address} in {timeout:g} seconds. "
            "Check the address, or start one with 'dask scheduler'."
        ) from None


def _mismatch(theirs: object, ours: str) -> str:
    has = f"tffacts {theirs}" if isinstance(theirs, str) else "no usable tffacts"
    return f"has {has}, and this run needs {ours}. {_SAME_VERSION}"


def _installed_version() -> str:
    return __version__


def _scan_on_worker(
    version: str, job: ScanJob, config: Config, values: ValuesRequest | None
) -> bytes:
    if version != __version__:  # It joined after the workers were checked.
        return msgspec.msgpack.encode(f"its worker {_mismatch(__version__, version)}")

    try:
        access = _worker_forge(job.forge, msgspec.json.encode(config)).access(job.url, job.name)
        with ModuleReader(Settings(config), jobs=1) as reader:
            result = try_scan(job, access, reader, values.recorder(config) if values else None)
    except TffactsError as error:
        result = f"on its worker, {error}"
    return msgspec.msgpack.encode(result)


@functools.lru_cache(maxsize=4)
def _worker_forge(kind: ForgeKind | None, encoded_config: bytes) -> Forge:
    """Keep the client between tasks, so that one App token serves them all."""
    config = msgspec.json.decode(encoded_config, type=Config)
    return connect(kind, config, logging.getLogger(__name__).warning)
