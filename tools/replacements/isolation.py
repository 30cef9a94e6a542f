"""Keep a provider off the network: planning can call the cloud."""

import contextlib
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools.replacements.stand_in import StandIn


class Sandbox(NamedTuple):
    """`environment` sends whatever a provider's settings don't cover to the stand-in too."""

    directory: Path
    stand_in: StandIn
    environment: dict[str, str]


@contextlib.contextmanager
def sandbox() -> Iterator[Sandbox]:
    if others := sorted({name for _, name in socket.if_nameindex()} - {"lo"}):
        raise SystemExit(
            f"error: a provider could reach the network through {', '.join(others)}. "
            "Run this under `unshare -rn`."
        )
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory() as name, StandIn(Path(name)) as stand_in:
        environment = {
            "HTTP_PROXY": stand_in.url,
            "HTTPS_PROXY": stand_in.url,
            "SSL_CERT_FILE": str(stand_in.certificate),
            "CHECKPOINT_DISABLE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": stand_in.url,
            "GCE_METADATA_HOST": stand_in.url.removeprefix("http://"),
            "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
        }
        yield Sandbox(Path(name), stand_in, environment)
