"""The program around the plugins: go-plugin's handshake, the gRPC service, and the lifeline."""

import contextlib
import faulthandler
import hmac
import os
import queue
import signal
import socket
import stat
import sys
import threading
import traceback
import urllib.parse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import grpc
from google.protobuf.wrappers_pb2 import BytesValue

from . import _describe, _wire
from ._session import Program, Session
from .roles import Plugin

_MOST_INSTANCES = 4096  # threads start only as they are needed


def serve(*plugins: type[Plugin]) -> NoReturn:
    """Serve plugins to the runner that started this program, until that runner ends."""
    if os.environ.get("BIOTOPE_PLUGIN") != "serve":
        sys.exit("This is a Biotope plugin. Give its folder to the runner: runner plugins --plugin-dir FOLDER")
    _handle_signals()
    lifeline = _take_stdin()
    shares = stat.S_ISSOCK(os.fstat(lifeline).st_mode)
    description = {
        "plugins": [_describe.info(plugin) for plugin in plugins],
        "hash": _describe.source_hash(plugins),
        "shares": shares,
    }
    program = Program({plugin.name: plugin for plugin in plugins}, description, queue.SimpleQueue())
    server = _server(program)
    address = _listen(server)
    server.start()
    os.write(1, f"1|{_wire.VERSION}|{address}\n".encode())
    _follow_host(program, lifeline, shares)
    sys.stdout.flush()
    os._exit(0)  # a call may never return, so do not wait for threads


def _take_stdin() -> int:
    """Return the host's lifeline, and leave an empty input in its place, on which `input` and pdb do not wait."""
    lifeline = os.dup(0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    return lifeline


def _handle_signals() -> None:
    # A batch system signals every process of a job, and the runner needs its plugins to save a checkpoint.
    # The signals are caught, since a child of the plugin would inherit their being ignored.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: None)
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":
        signal.signal(signal.SIGQUIT, _show_calls)
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))


def _show_calls(*_: object) -> NoReturn:
    """Answer the signal that the host sends to a program that hangs, with the stacks of the calls in progress."""
    for frame in sys._current_frames().values():
        stack = traceback.extract_stack(frame)
        names = [entry.name for entry in stack]
        if "_answer" in names:
            lines = traceback.format_list(stack[names.index("_answer") + 2 :])
            print("Traceback (most recent call last):\n", *lines, sep="", end="", file=sys.stderr, flush=True)
    os._exit(1)


def _server(program: Program) -> Any:
    def connect(requests: Iterator[Any], context: Any) -> Iterator[Any]:
        token = dict(context.invocation_metadata()).get("biotope-token", "")
        if not hmac.compare_digest(token, os.environ["BIOTOPE_PLUGIN_TOKEN"]):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "only the runner that started this plugin may call it")
        # The session has a thread of its own, as an analysis sends from deep inside its call.
        replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        context.add_callback(lambda: replies.put(b""))
        session = Session(program, _wire.Channel(_frames(requests), replies.put))
        threading.Thread(target=session.serve, daemon=True).start()
        return (BytesValue(value=frame) for frame in iter(replies.get, b""))

    method = grpc.stream_stream_rpc_method_handler(connect, BytesValue.FromString, BytesValue.SerializeToString)
    return grpc.server(
        ThreadPoolExecutor(_MOST_INSTANCES),
        handlers=[grpc.method_handlers_generic_handler("biotope.Plugin", {"Connect": method})],
        options=[("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1)],
    )


def _frames(requests: Iterator[Any]) -> Iterator[bytes]:
    with contextlib.suppress(grpc.RpcError):  # the host ends a stream by cancelling it
        for request in requests:
            yield request.value


def _listen(server: Any) -> str:
    """Open the server's port, and return the handshake's words for it."""
    if "PLUGIN_CLIENT_CERT" in os.environ:
        from ._tls import certify  # it needs a package that only Windows installs

        key, certificate, announced = certify()
        port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([(key, certificate)]))
        return f"tcp|127.0.0.1:{port}|grpc|{announced}"
    path = os.path.abspath(os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin"))
    server.add_insecure_port("unix:" + urllib.parse.quote(path))
    return f"unix|{path}|grpc"


def _follow_host(program: Program, lifeline: int, shares: bool) -> None:
    """Take in segments until standard input closes, as it does however the host ends."""
    if sys.platform != "win32" and shares:
        host = socket.socket(fileno=lifeline)
        with contextlib.suppress(ConnectionError):
            while (message := socket.recv_fds(host, 1, 3))[0]:
                program.offers.put(message[1])
    else:
        os.read(lifeline, 1)  # nothing is sent on it
