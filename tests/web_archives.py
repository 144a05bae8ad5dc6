"""WARC records written by hand."""


def warc_record(kind, content, url="http://example.org/", headers=""):
    lines = ["WARC/1.0", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", headers, f"Content-Length: {len(content)}"]
    return _head(lines) + content + b"\r\n\r\n"


def response(body, url="http://example.org/", status="200 OK", content_type="text/html", headers="", warc_headers=""):
    head = _head([f"HTTP/1.1 {status}", f"Content-Type: {content_type}", headers])
    return warc_record("response", head + body, url, warc_headers)


def _head(lines):
    return "\r\n".join(filter(None, lines)).encode() + b"\r\n\r\n"
