"""An OpenAI-compatible endpoint on loopback, which judges by a function and misbehaves on demand."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn(ThreadingHTTPServer):
    """`judge` takes a sentence, and gives True, False, or a fault: a function of the handler."""

    def __init__(self, judge):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.judge, self.requests, self.sentences = judge, [], []
        # By the request's number, from 1.
        self.faults = {}
        self.closing, self.lock = threading.Event(), threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        sentence = json.loads(self.body["messages"][-1]["content"])["sentence"]
        with self.server.lock:
            self.server.requests.append(self)
            self.server.sentences.append(sentence)
            number = len(self.server.requests)
        verdict = self.server.faults.get(number) or self.server.judge(sentence)
        with suppress(ConnectionError):
            (verdict if callable(verdict) else says(json.dumps({"label": bool(verdict)})))(self)

    def log_message(self, *_):
        pass


def reply(status, body, headers=None):
    def send(handler):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        handler.send_response(status)
        # The client's own pauses take seconds.
        usual = {"Content-Type": "application/json", "Content-Length": len(content), "Retry-After-Ms": 1}
        for name, value in (usual | (headers or {})).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(content)

    return send


def says(content, refusal=None, ending="stop"):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return reply(200, {"object": "chat.completion", "choices": [{"message": message, "finish_reason": ending}]})


def error(status, message, code=None):
    return reply(status, {"error": {"message": message, "code": code}})


def silence(handler):
    handler.server.closing.wait(30)


refusal = says(None, "I cannot help with that.")
