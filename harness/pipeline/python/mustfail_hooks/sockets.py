"""Leads each connection to mustfail's boundary, whatever library makes it, and keeps names from being looked up."""

from __future__ import annotations

import errno
import os
import socket
import sys
from contextlib import suppress
from typing import Any

from .harness import CHANNEL, SETTINGS, ask

EVENTS = ("socket.connect", "socket.sendto", "socket.sendmsg")
INTERNET = (socket.AF_INET, socket.AF_INET6)
# How long a client waits for a server that mustfail has made silent, whatever time-out it asked for.
PATIENCE = 0.3

plain = {name: getattr(socket.socket, name) for name in ("connect", "connect_ex", "listen", "settimeout")}
plain_getaddrinfo = socket.getaddrinfo
# The name behind each address that was made up for it.
names: dict[str, str] = {}
silent_ports: set[int] = set()


def is_local(host: str) -> bool:
    is_loopback = host.startswith(("127.", "::ffff:127.")) and is_number(host)
    return is_loopback or host in ("", "localhost", "0.0.0.0", "::", "::1")


def is_number(host: str) -> bool:
    with suppress(OSError):
        return bool(socket.inet_pton(socket.AF_INET6 if ":" in host else socket.AF_INET, host.split("%")[0]))
    return False


def address_for(name: Any) -> Any:
    """One from the range that is kept for tests of networks, where no real server is."""
    host = os.fsdecode(name or "")
    if is_local(host) or is_number(host):
        return name
    if host == socket.gethostname() or host.endswith(".localhost"):
        return "127.0.0.1"
    number = next((at for at, known in enumerate(list(names.values())) if known == host), len(names))
    while names.setdefault(f"198.18.{number // 250}.{number % 250 + 1}", host) != host:
        number += 1
    return f"198.18.{number // 250}.{number % 250 + 1}"


def getaddrinfo(host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0) -> Any:
    return plain_getaddrinfo(address_for(host), port, family, type, proto, flags & ~socket.AI_ADDRCONFIG)


def marker_of(port: int | str) -> str:
    return os.path.join(SETTINGS["servers"], str(port).replace("/", "%"))


def destination(sock: socket.socket, address: Any) -> tuple[str, int | str] | None:
    """None for what stays within the run: mustfail's own sockets, and the servers that the program started."""
    if sock.family in INTERNET:
        host, port = os.fsdecode(address[0]), address[1]
        return None if is_local(host) and os.path.exists(marker_of(port)) else (names.get(host, host), port)
    if sock.family != socket.AF_UNIX:
        return None
    path = path_of(address)
    is_outside = path != CHANNEL and (path[0] == "@" or os.path.exists(path)) and not os.path.exists(marker_of(path))
    return ("unix", path) if is_outside else None


def path_of(address: Any) -> str:
    path = os.fsdecode(bytes(address) if isinstance(address, bytearray) else address)
    return path.replace("\0", "@") if path.startswith("\0") else os.path.abspath(path)


def connecting(method: str) -> Any:
    def connect(self: socket.socket, address: Any) -> Any:
        to = self.family in INTERNET and self.type == socket.SOCK_STREAM and destination(self, address)
        order = ask({"type": "connect", "host": to[0], "port": to[1]}) if to else {}
        if "port" not in order:
            return plain[method](self, address)
        trust_boundary(self)
        result = plain[method](
            self, ("127.0.0.1" if self.family == socket.AF_INET else "::ffff:127.0.0.1", order["port"])
        )
        if order.get("silent"):
            silent_ports.add(order["port"])
            socket.socket.settimeout = settimeout  # type: ignore[assignment, method-assign]
            self.settimeout(self.gettimeout())
        return result

    return connect


def settimeout(self: socket.socket, seconds: float | None) -> None:
    with suppress(OSError):
        if seconds != 0 and self.family in INTERNET and self.getpeername()[1] in silent_ports:
            seconds = PATIENCE
    plain["settimeout"](self, seconds)


def listen(self: socket.socket, *backlog: int) -> None:
    plain["listen"](self, *backlog)
    address = self.getsockname()
    with suppress(OSError), open(marker_of(address[1] if self.family in INTERNET else path_of(address)), "w"):
        pass


def trust_boundary(sock: socket.socket) -> None:
    """Makes every context of TLS trust the boundary. A program that will use one has imported `ssl` by now."""
    ssl = sys.modules.get("ssl")
    if ssl is None:
        return
    # Libraries such as truststore put a subclass in the place of `ssl.SSLContext`.
    kind = next(each for each in reversed(ssl.SSLContext.__mro__) if "wrap_bio" in vars(each))

    def trusting(wrap: Any) -> Any:
        def wrapped(context: Any, *args: Any, **kwargs: Any) -> Any:
            kind.load_verify_locations(context, cadata=SETTINGS["authority"])
            return wrap(context, *args, **kwargs)

        return wrapped

    if isinstance(sock, ssl.SSLSocket):
        sock.context.load_verify_locations(cadata=SETTINGS["authority"])
    if kind.wrap_bio.__module__ != __name__:
        kind.wrap_socket, kind.wrap_bio = trusting(kind.wrap_socket), trusting(kind.wrap_bio)


def check(sock: socket.socket, address: Any) -> None:
    """The last defence, for what cannot be led elsewhere: datagrams, Unix sockets, and sockets made in `_socket`."""
    to = address is not None and destination(sock, address)
    if not to:
        return
    is_made_up = sock.family in INTERNET and address[0] in names
    if ask({"type": "connect", "host": to[0], "port": to[1], "fixed": True}).get("stopped") or is_made_up:
        raise ConnectionRefusedError(errno.ECONNREFUSED, "mustfail stopped this call")


def replace_uvloop() -> None:
    """uvloop makes its sockets in C, where no hook reaches, so a program that asks for it gets asyncio's own loop."""

    def from_asyncio(name: str) -> Any:
        import asyncio

        own = {"Loop": asyncio.SelectorEventLoop, "new_event_loop": asyncio.SelectorEventLoop, "install": lambda: None}
        if name == "EventLoopPolicy":
            return asyncio.DefaultEventLoopPolicy
        return own.get(name) or getattr(asyncio if name == "run" else object(), name)

    module = sys.modules["uvloop"] = type(sys)("uvloop")
    vars(module).update(__getattr__=from_asyncio, __spec__=type(sys.__spec__)("uvloop", None))


def lead_to_boundary() -> None:
    for owner, name, function in (
        (socket.socket, "connect", connecting("connect")),
        (socket.socket, "connect_ex", connecting("connect_ex")),
        (socket.socket, "listen", listen),
        (socket, "getaddrinfo", getaddrinfo),
        (socket, "gethostbyname", lambda name: getaddrinfo(name, None, socket.AF_INET)[0][4][0]),
        (socket, "gethostbyname_ex", lambda name: (name, [], [socket.gethostbyname(name)])),
        (socket, "gethostbyaddr", lambda name: (names.get(name, name), [], [address_for(name)])),
    ):
        setattr(owner, name, function)
    replace_uvloop()
