"""Load one command, then fork a process for each run of it that `tests.forked` asks for."""

import ast
import atexit
import contextlib
import gc
import importlib
import inspect
import os
import runpy
import sys
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle

# What most runs import further down, once they need it.
LATER = ("rich.console", "rich.table", "tomllib", "scanner.output.formats.terminal")


def load(command):
    """Load little more than the command would, so that a missing import still shows."""
    importlib.import_module("scanner.cli.app")
    module = importlib.import_module(f"scanner.cli.{command.replace('-', '_')}")
    for node in ast.walk(ast.parse(inspect.getsource(module))):  # It imports inside functions.
        if isinstance(node, ast.ImportFrom):
            __import__(node.module, fromlist=[each.name for each in node.names])
    for name in LATER:
        importlib.import_module(name)
    gc.freeze()  # Else each run's collector would touch, and so copy, all of this memory.


def serve(client):
    """Return only in a forked process, with its request and its two pipes."""
    with contextlib.suppress(EOFError, ConnectionError):  # The client has left.
        while True:
            request, pipes = client.recv(), [recv_handle(client), recv_handle(client)]
            if (pid := os.fork()) == 0:
                client.close()
                return request, pipes
            for pipe in pipes:
                os.close(pipe)
            client.send(pid)
            client.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    sys.exit()


def become(request, pipes):
    """Take on the state in which `python -m scanner` would have started."""
    command, env, cwd, umask = request
    for number, pipe in enumerate(pipes, start=1):
        os.dup2(pipe, number)
        os.close(pipe)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    os.umask(umask)
    sys.path.insert(0, os.getcwd())
    sys.orig_argv, sys.argv = command, command[2:]


def leave(codes):
    """Exit without freeing every module, which would copy the memory shared with the server."""
    if codes and isinstance(codes[0], int):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(codes[0])


if __name__ == "__main__":
    codes = []
    atexit.register(leave, codes)  # Registered first, it runs after threads and other handlers.
    load(sys.argv[1])
    become(*serve(Connection(int(sys.argv[2]))))
    try:
        runpy.run_module("scanner", run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        codes.append(stop.code)
        raise
