import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class _Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            return self.send_error(404)
        body = self.server.files[self.path].encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """On loopback: serves its `files` and lists what was `asked`. Named downloads go to it."""
    with HTTPServer(("127.0.0.1", 0), _Files) as server:
        server.files, server.asked, server.withheld = {}, [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ONTOLIKE_OBO_URL", server.url)
        monkeypatch.setenv("ONTOLIKE_OEWN_URL", f"{server.url}/oewn.xml")
        monkeypatch.setenv("ONTOLIKE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
