"""A loopback HTTP server that serves a dict of pages, misbehaves on demand, and logs what it was asked."""

import threading
import time
from collections import defaultdict, deque, namedtuple
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "path at headers")


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.log = {}, []
        self.faults = defaultdict(deque)
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def fail(self, path, fault, times=100):
        self.faults[path].extend([fault] * times)

    def paths(self):
        return [request.path for request in self.log]

    def gaps(self):
        return [later.at - earlier.at for earlier, later in zip(self.log, self.log[1:], strict=False)]

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.log.append(Request(self.path, time.monotonic(), dict(self.headers)))
        body = self.server.pages.get(self.path)
        with suppress(ConnectionError):
            if self.server.faults[self.path]:
                self.server.faults[self.path].popleft()(self, body)
            else:
                self.answer(404 if body is None else 200, body or b"")

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def reply(status, body=b"", headers=None):
    return lambda handler, _: handler.answer(status, body, headers)


def silence(handler, body):
    handler.server.closing.wait(10)


def hang_up(handler, body):
    pass


def cut_off(handler, body):
    handler.answer(200, body[: len(body) // 2], {"Content-Length": len(body)})


def cut_off_unannounced(handler, body):
    handler.answer(200, body[:-10], {"Content-Length": None})


def stall(handler, body):
    cut_off(handler, body)
    silence(handler, body)


def trickle(handler, body):
    handler.answer(200, b"", {"Content-Length": 10_000})
    while not handler.server.closing.wait(0.01):
        handler.wfile.write(b" ")


error_page = reply(200, b"<!DOCTYPE html><html><body><h1>Back soon</h1></body></html>")
