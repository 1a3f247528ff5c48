"""A proxy on loopback that makes a local server seem far away."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue


@contextmanager
def distant(port, round_trip_ms):
    """Gives a port that leads to this one. Bytes arrive later, but just as many a second."""
    if not round_trip_ms:
        yield port
        return
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _start(_accept, listener, port, round_trip_ms / 2000)
        yield listener.getsockname()[1]


def _accept(listener, port, delay):
    with suppress(OSError):
        while True:
            ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for sender, receiver in (ends, ends[::-1]):
                receiver.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_the_way = SimpleQueue()
                _start(_take, sender, on_the_way, delay)
                _start(_give, receiver, on_the_way)


def _take(sender, on_the_way, delay):
    with suppress(OSError):
        while data := sender.recv(1 << 20):
            on_the_way.put((time.monotonic() + delay, data))
    on_the_way.put(None)


def _give(receiver, on_the_way):
    with suppress(OSError):
        for due, data in iter(on_the_way.get, None):
            time.sleep(max(0, due - time.monotonic()))
            receiver.sendall(data)
        receiver.shutdown(socket.SHUT_WR)


def _start(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()
