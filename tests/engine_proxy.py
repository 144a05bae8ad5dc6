"""Makes OpenSearch look like a secured Elasticsearch to the `elasticsearch` client: TLS, credentials and headers."""

import ssl
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import trustme


class EngineProxy(ThreadingHTTPServer):
    api_key = "c2VjcmV0LWtleQ=="
    user_and_password = "luchs:s3cret/word"

    def __init__(self, upstream, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"https://127.0.0.1:{self.server_port}"
        self.authority = str(folder / "authority.pem")
        self.upstream = httpx.Client(base_url=upstream, trust_env=False, timeout=120)
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.cert_pem.write_to_path(self.authority)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.socket = context.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
        self.upstream.close()

    def forward(self, method, path, body, media_type):
        """The status and body of the engine's answer. Tests replace this to make faults."""
        answer = self.upstream.request(method, path, content=body, headers={"content-type": media_type})
        return answer.status_code, answer.content

    def admits(self, authorization):
        basic = b64encode(self.user_and_password.encode()).decode()
        return authorization in (f"ApiKey {self.api_key}", f"Basic {basic}")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        media_type = self.headers["content-type"].replace("vnd.elasticsearch+", "").partition(";")[0]
        if self.server.admits(self.headers["authorization"]):
            status, content = self.server.forward(self.command, self.path, body, media_type)
        else:
            status, content = 401, b'{"error": {"type": "security_exception", "reason": "unable to authenticate"}}'
        is_versioned = "compatible-with" in self.headers.get("accept", "")
        self.send_response(status)
        self.send_header("content-type", self.headers["accept"] if is_versioned else "application/json")
        self.send_header("content-length", str(len(content)))
        self.send_header("x-elastic-product", "Elasticsearch")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *arguments):
        pass
