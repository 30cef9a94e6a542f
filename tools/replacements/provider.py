"""A running, configured provider, and the calls of plugin protocol 5 that probing needs."""

import contextlib
import re
import shlex
from pathlib import Path
from typing import NamedTuple

import grpc  # type: ignore[import-untyped]
from msgspec import msgpack

from scanner.lookups.providers.handshake import parse_handshake
from scanner.lookups.providers.process import first_line, running
from scanner.terraform.protobuf import Message
from tools.replacements.isolation import Sandbox
from tools.replacements.objects import completed, proposed
from tools.replacements.schema import Field, Names, Object, read_block
from tools.replacements.settings import settings_of

_OPTIONS = (
    ("grpc.max_receive_message_length", 256 << 20),
    ("grpc.enable_http_proxy", 0),
    ("grpc.default_authority", "localhost"),
)
# Logging and collecting garbage would take most of a provider's time.
_QUICK = {"TF_LOG": "off", "TF_LOG_SDK": "off", "GOGC": "400", "GOMAXPROCS": "1"}
_SECONDS_TO_START, _SECONDS_TO_ANSWER = 600, 30
_INDEX = re.compile(r"(?<=\w)(\[Value\(.*?\)\]|\[\d+\]|\.\d+(?=\.[a-z]))")
_ERROR = 1
# The other numbers in this file are those of fields in tfplugin5.proto.


class NoAnswer(Exception):
    """The provider gave an error, or an answer that depends on the cloud."""


class Crash(Exception):
    """The provider died or hung, and was started again."""


class Complaint(NamedTuple):
    path: Names
    text: str


class Plan(NamedTuple):
    state: Object
    requires_replace: frozenset[Names]
    is_legacy: bool
    cloud_calls: int


class Provider(contextlib.ExitStack):
    def __init__(self, name: str, binary: Path, sandbox: Sandbox) -> None:
        super().__init__()
        self.calls = 0
        self._sandbox = sandbox
        self._launcher = _launcher(name, binary, sandbox)
        self._schemas: dict[str, Message] = {}
        self._name = name

    def start(self) -> None:
        self.close()
        process = self.enter_context(running(self._launcher))
        target = parse_handshake(first_line(process, _SECONDS_TO_START)).target
        self._channel = self.enter_context(grpc.insecure_channel(target, _OPTIONS))
        if not self._schemas:
            response = self._send("GetSchema", b"", _SECONDS_TO_START)
            self._schemas = {each.text(1): each.message(2) for each in response.messages(2)}
            self.own_schema = Field((), parts=read_block(response.message(1).message(2)))
        self.settings = settings_of(self._name, self.own_schema, self._sandbox.stand_in)
        request = _field(1, b"1.15.0") + _value(2, completed(self.own_schema, self.settings))
        if complaints := _complaints(self._send("Configure", request, _SECONDS_TO_START), 1):
            raise SystemExit(f"error: {self._name} refused its settings: {complaints[0].text}")

    @property
    def resource_types(self) -> list[str]:
        return sorted(self._schemas)

    def schema(self, resource_type: str) -> Field:
        return Field((), parts=read_block(self._schemas[resource_type].message(2)))

    def schema_version(self, resource_type: str) -> int:
        return self._schemas[resource_type].number(1)

    def validate(self, resource_type: str, config: Object) -> list[Complaint]:
        request = _field(1, resource_type.encode()) + _value(2, config)
        return _complaints(self._call("ValidateResourceTypeConfig", request), 1)

    def plan(self, resource_type: str, schema: Field, prior: Object | None, config: Object) -> Plan:
        wanted = proposed(schema, prior, config) if prior else config
        request = _field(1, resource_type.encode()) + _value(2, prior) + _value(3, wanted)
        refusals = self._sandbox.stand_in.refusals
        response = self._call("PlanResourceChange", request + _value(4, config))
        if complaints := _complaints(response, 4):
            raise NoAnswer(complaints[0].text)
        return Plan(
            state=msgpack.decode(response.message(1)._chunks[1][-1]),  # Message gives no bytes.
            requires_replace=frozenset(map(_names, response.messages(2))),
            is_legacy=response.flag(5),
            cloud_calls=self._sandbox.stand_in.refusals - refusals,
        )

    def _call(self, method: str, request: bytes) -> Message:
        self.calls += 1
        try:
            return self._send(method, request, _SECONDS_TO_ANSWER)
        except grpc.RpcError as error:
            if error.code() is grpc.StatusCode.UNKNOWN:
                raise NoAnswer(error.details()) from None
            self.start()
            raise Crash(error.code().name) from None

    def _send(self, method: str, request: bytes, seconds: float) -> Message:
        call = self._channel.unary_unary(f"/tfplugin5.Provider/{method}")
        return Message(memoryview(call(request, timeout=seconds)))


def _launcher(name: str, binary: Path, sandbox: Sandbox) -> Path:
    """`running` passes on no environment, so a script sets it."""
    variables = {**sandbox.environment, **_QUICK, f"TF_LOG_PROVIDER_{name.upper()}": "off"}
    command = ["env", *(f"{key}={value}" for key, value in variables.items()), str(binary)]
    script = sandbox.directory / f"launch-{name}"
    script.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n")
    script.chmod(0o700)
    return script


def _field(number: int, data: bytes) -> bytes:
    head, size = bytearray([number << 3 | 2]), len(data)
    while size > 0x7F:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*head, size]) + data


def _value(number: int, value: Object | None) -> bytes:
    return _field(number, _field(1, msgpack.encode(value)))


def _names(path: Message) -> Names:
    return tuple(filter(None, (step.text(1) for step in path.messages(1))))


def _complaints(response: Message, number: int) -> list[Complaint]:
    return [
        Complaint(_names(each.message(4)), _INDEX.sub("", f"{each.text(2)} {each.text(3)}"))
        for each in response.messages(number)
        if each.number(1) == _ERROR
    ]
