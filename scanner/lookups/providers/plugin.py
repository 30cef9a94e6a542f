"""Ask a provider binary for its schema."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from scanner.lookups.providers.handshake import Handshake, parse_handshake
from scanner.lookups.providers.process import Process, ending, first_line, running
from scanner.lookups.providers.protocol import decode_response
from scanner.lookups.providers.schema import ProviderError, ProviderJson
from scanner.repos.stopping import stoppable, stopping
from scanner.runtime.extras import require

_OPTIONS = (
    ("grpc.max_receive_message_length", 64 << 20),  # What Terraform accepts.
    ("grpc.enable_http_proxy", 0),
    ("grpc.default_authority", "localhost"),
)
_HANDSHAKE_SHARE = 0.1
_HANDSHAKE_SECONDS = 10


def ask(binary: Path, timeout: float) -> ProviderJson:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # Else it logs to standard error.
    grpc = require("grpc", "providers")
    # No signal interrupts another thread, so none falls between the start and the cleaning up.
    with ThreadPoolExecutor(1) as worker:
        try:
            handshake, answer = worker.submit(_converse, grpc, binary, timeout).result()
        except KeyboardInterrupt:
            with stopping():
                worker.shutdown()
            raise
    return decode_response(answer, handshake.protocol)


def _converse(grpc: ModuleType, binary: Path, timeout: float) -> tuple[Handshake, bytes]:
    patience = min(timeout, max(_HANDSHAKE_SECONDS, timeout * _HANDSHAKE_SHARE))
    with running(binary) as process:
        handshake = parse_handshake(first_line(process, patience))
        with grpc.insecure_channel(handshake.target, _OPTIONS) as channel:
            call = channel.unary_unary(handshake.protocol.method).future(b"", timeout=timeout)
            try:
                with stoppable(call.cancel):
                    return handshake, call.result()
            except grpc.RpcError as error:
                raise ProviderError(_reason(error.code().name, process, timeout)) from None


def _reason(status: str, process: Process, timeout: float) -> str:
    if status == "DEADLINE_EXCEEDED":
        return f"gave no schema in {timeout:g} seconds. If it is slow, raise scan.timeout_seconds."
    cause = ending(process) or f"failed with {status}"
    return f"{cause} when asked for its schema. Check that it works with Terraform."
