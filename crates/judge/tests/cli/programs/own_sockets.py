"""Uses Unix sockets within one run, in the way that the input names. Each way also works without isolation."""

from __future__ import annotations

import asyncio
import errno
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable

# Without isolation, all runs on the machine share the abstract names.
ABSTRACT_NAME = b"\0" + os.urandom(8).hex().encode()


def new_socket(kind: int = socket.SOCK_STREAM) -> socket.socket:
    return socket.socket(socket.AF_UNIX, kind)


def listen_at(name: str | bytes, kind: int = socket.SOCK_STREAM, backlog: int = 5) -> socket.socket:
    server = new_socket(kind)
    server.bind(name)
    server.listen(backlog)
    return server


def talk_to(server: socket.socket) -> None:
    with new_socket(server.type) as client:
        client.connect(server.getsockname())
        assert client.getpeername() == server.getsockname()
        with server.accept()[0] as accepted:
            client.sendall(b"hello")
            assert accepted.recv(5) == b"hello"
            client.close()
            assert accepted.recv(5) == b""


def assert_fails(number: int, call: Callable[[str | bytes], None], name: str | bytes) -> None:
    try:
        call(name)
    except OSError as error:
        assert error.errno == number, error
    else:
        raise AssertionError(name)


def paths() -> None:
    for parent in [None, "/tmp", "/dev/shm", "."]:
        with tempfile.TemporaryDirectory(dir=parent) as folder, listen_at(f"{folder}/s") as server:
            assert server.getsockname() == f"{folder}/s"
            assert os.listdir(folder) == ["s"]
            talk_to(server)
    talk_to(listen_at("relative"))
    talk_to(listen_at("packets", socket.SOCK_SEQPACKET))


def abstract_names() -> None:
    talk_to(listen_at(ABSTRACT_NAME))
    talk_to(listen_at(""))


def errors() -> None:
    client = new_socket()
    assert_fails(errno.ENOENT, client.connect, "s")
    names: list[str | bytes] = ["s", ABSTRACT_NAME]
    for name in names:
        with listen_at(name):
            assert_fails(errno.EADDRINUSE, new_socket().bind, name)
        assert_fails(errno.ECONNREFUSED, client.connect, name)
    os.remove("s")
    with listen_at("s"), listen_at(ABSTRACT_NAME):
        client.connect("s")


def many_in_turn() -> None:
    for _ in range(300):
        new_socket().close()
        with listen_at("s", backlog=100) as server:
            talk_to(server)
        os.remove("s")


def full_queue() -> None:
    server = listen_at("s", backlog=0)
    clients = [threading.Thread(target=new_socket().connect, args=["s"]) for _ in range(10)]
    for client in clients:
        client.start()
    talk_to(listen_at("other"))
    for _ in clients:
        server.accept()


def datagram_pair() -> None:
    first, second = socket.socketpair(type=socket.SOCK_DGRAM)
    first.send(b"one")
    first.sendmsg([b"two"])
    assert [second.recv(9), second.recv(9)] == [b"one", b"two"]


async def echo(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    writer.write(await reader.readline())
    writer.close()


async def ask_echo_server() -> None:
    async with await asyncio.start_unix_server(echo, "s"):
        reader, writer = await asyncio.open_unix_connection("s")
        writer.write(b"hello\n")
        assert await reader.read() == b"hello\n"
        writer.close()


def event_loop() -> None:
    asyncio.run(ask_echo_server())


signal.alarm(60)
globals()[input()]()
print("done")
