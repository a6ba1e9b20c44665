"""A web service of the tests' own, on loopback, that answers as a test tells it to."""

import json
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread
from urllib.parse import parse_qs, urlsplit


@dataclass
class Received:
    method: str
    path: str
    parameters: dict
    headers: dict
    json: object


@dataclass
class Answer:
    """`body` is sent as JSON unless it is bytes. `length` promises more bytes than come."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    length: int | None = None


HANG = object()
"""Answer nothing until the test ends."""


class MockService(ThreadingHTTPServer):
    """`answer` is a function of a `Received`; it gives an `Answer`, `HANG`, or a value to send as JSON.

    Whatever is in `first` is sent before that, one per request.
    """

    request_queue_size = 64

    def __init__(self, answer, certificate):
        super().__init__(("127.0.0.1", 0), _Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.answer = answer
        self.first = []
        self.received = []
        self.ended = Event()
        self.lock = Lock()

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        service, address = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        parameters = parse_qs(address.query, keep_blank_values=True)
        received = Received(self.command, address.path, parameters, dict(self.headers), json.loads(body or "null"))
        with service.lock:
            service.received.append(received)
            scripted = [service.first.pop(0)] if service.first else []
        answer = scripted[0] if scripted else service.answer(received)
        if answer is HANG:
            service.ended.wait()
            self.close_connection = True
            return
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        content = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Length": answer.length or len(content), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
        self.close_connection = answer.length is not None

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def mock_service(answer=lambda received: {}, certificate=None):
    with MockService(answer, certificate) as service:
        thread = Thread(target=service.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield service
        finally:
            service.ended.set()
            service.shutdown()
            thread.join()


def private_certificate(folder):
    """The files of a certificate for 127.0.0.1 that is its own authority, and of its key."""
    certificate, key = folder / "ca.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
    extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "keyUsage=digitalSignature,keyCertSign"]
    subprocess.run(
        [*command.split(), *extensions, "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    return certificate, key
