"""Calling one of Dipline's functions in another process, so that a crash, a hang or a held lock stays there.

The two processes exchange pickles over the child's standard input and output. Nothing is unpickled from a file.
"""

import _thread
import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, NoReturn, TypeVar

from dipline.errors import DiplineError
from dipline.progress import Progress
from dipline.stop_signals import raising_stop_signals

_Result = TypeVar("_Result")
_GREETING = b"dipline child\n"
_POLL_S = 0.1
_GRACE_S = 1.0


class ChildError(Exception):
    """The child crashed, stopped answering or met an unexpected exception. The message can follow a colon."""


class ChildProcess:
    """Another copy of Dipline, which keeps its modules' state from call to call and serves one caller at a time.

    It ends when it is closed or dropped, and when this process ends, however that happens.
    """

    def __init__(self) -> None:
        try:
            self._process = subprocess.Popen(
                _child_command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise ChildError(f"its process could not be started ({error.strerror or error})") from error
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        # Threads do the reading and writing, since either would block for ever on a child that hangs.
        threading.Thread(target=_send_requests, args=(self._requests, self._process.stdin), daemon=True).start()
        threading.Thread(target=_collect_replies, args=(self._process, self._replies), daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self._requests)

    def call(
        self,
        function: Callable[..., _Result] | str,
        *arguments: Any,
        progress: Progress | None = None,
        timeout_s: float = float("inf"),
    ) -> _Result:
        """What a module-level function returns in the child. Its DiplineError or OSError is raised here.

        A function that this process should not import can be named, as "module:function".
        If `progress` is given, the function gets a keyword of that name. It is also called while the child is silent,
        so that it can cancel. Cancelling, or running out of time, closes the child.
        """
        self._requests.put(pickle.dumps((function, arguments, progress is not None), pickle.HIGHEST_PROTOCOL))
        try:
            kind, value = self._await_reply(progress, timeout_s)
        except BaseException:
            self.close()
            raise
        if kind == "raised":
            raise value
        if kind == "refused":
            raise _rebuilt(*value)
        return value

    def _await_reply(self, progress: Progress | None, timeout_s: float) -> tuple[str, Any]:
        deadline = time.monotonic() + timeout_s
        share = 0.0
        while self.close.alive:
            with suppress(Empty):
                kind, value = self._replies.get(timeout=_POLL_S)
                if kind == "ended":
                    raise ChildError(f"its process crashed, with status {value}")
                if kind == "unreadable":
                    raise ChildError(f"its answer could not be read ({value})")
                if kind != "progress":
                    return kind, value
                share = value
            if time.monotonic() > deadline:
                raise ChildError(f"it gave no answer in {timeout_s:.0f} s")
            if progress is not None:
                progress(share)
        raise ChildError("its process was stopped")


def call_in_child(function: Callable[..., _Result] | str, *arguments: Any, progress: Progress | None = None) -> _Result:
    """`ChildProcess.call`, in a process that lasts for this one call."""
    child = ChildProcess()
    try:
        return child.call(function, *arguments, progress=progress)
    finally:
        child.close()


def _child_command() -> list[str]:
    if getattr(sys, "frozen", False):  # the installed app, whose executable is not Python
        return [sys.executable, "--child"]
    # -P keeps the working folder, which may hold anything, off the import path.
    return [sys.executable, "-P", "-m", "dipline", "--child"]


def _rebuilt(error_class: type[DiplineError], args: tuple[Any, ...], attributes: dict[str, Any]) -> DiplineError:
    """An error from its parts. Pickle would call its `__init__`, which may take other arguments than `args`."""
    error = error_class.__new__(error_class, *args)
    vars(error).update(attributes)
    return error


def _send_requests(requests: SimpleQueue[bytes | None], pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:  # a child that has ended is reported by `_collect_replies`
        while (request := requests.get()) is not None:
            pipe.write(request)
            pipe.flush()


def _collect_replies(process: subprocess.Popen[bytes], replies: SimpleQueue[tuple[str, Any]]) -> None:
    assert process.stdout is not None
    try:
        with suppress(EOFError, OSError, pickle.UnpicklingError), process.stdout as pipe:
            # Whatever Python's start-up printed comes before the greeting.
            if any(line.endswith(_GREETING) for line in pipe):
                while True:
                    replies.put(pickle.load(pipe))
    except Exception as error:  # as from a plugin's class. The next reply's start is then unknown, so reading stops.
        replies.put(("unreadable", error))
    replies.put(("ended", process.wait()))


def _end(process: subprocess.Popen[bytes], requests: SimpleQueue[bytes | None]) -> None:
    """Close the child's input, which asks it to tidy up and end, and kill it if it does not."""
    requests.put(None)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_S)
    process.kill()
    with suppress(subprocess.TimeoutExpired):  # a process that is stuck in a driver may never end
        process.wait(_GRACE_S)


def serve() -> NoReturn:
    """What `dipline --child` does: answer calls until the parent closes it, or ends."""
    incoming, outgoing = _private_pipes()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # `_collect_requests` needs it, even if the parent ignores it
    requests: SimpleQueue[Any] = SimpleQueue()

    def reply(kind: str, value: object) -> None:
        outgoing.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
        outgoing.flush()

    try:
        with raising_stop_signals():
            threading.Thread(target=_collect_requests, args=(incoming, requests), daemon=True).start()
            outgoing.write(_GREETING)
            while (request := requests.get()) is not None:
                _answer(reply, *request)
    finally:
        os._exit(1)  # unloading a library or a driver can be slow, or hang


def _answer(
    reply: Callable[[str, object], None], function: Any, arguments: tuple[Any, ...], wants_progress: bool
) -> None:
    keywords = {"progress": lambda share: reply("progress", share)} if wants_progress else {}
    try:
        if isinstance(function, str):
            function = pkgutil.resolve_name(function)
        reply("returned", function(*arguments, **keywords))
    except DiplineError as error:
        own_class = next(each for each in type(error).__mro__ if each.__module__.startswith("dipline."))
        reply("refused", (own_class, error.args, vars(error)))
    except OSError as error:
        reply("raised", error)
    except Exception as error:
        reply("raised", ChildError(str(error) or type(error).__name__))


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """The pipes from and to the parent, moved out of reach of libraries that print."""
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return incoming, outgoing


def _collect_requests(pipe: IO[bytes], requests: SimpleQueue[Any]) -> None:
    """When the pipe closes, the work in hand is interrupted, and gets a moment to remove its scratch files."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        requests.put(None)
        _thread.interrupt_main(signal.SIGTERM)
        time.sleep(_GRACE_S)
        os._exit(1)
