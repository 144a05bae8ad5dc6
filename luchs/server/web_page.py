"""The page at `/`, and its files. They hold no data, so they need no key."""

from importlib.resources import files
from pathlib import PurePath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from luchs_lexicon_api.keys import Role
from luchs_lexicon_api.operations import Operation

# Not `mimetypes`, which follows the machine's settings: a browser refuses a module of any other type.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
POLICY = [
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{use} 'none'" for use in ("default-src", "base-uri", "form-action", "frame-ancestors", "trusted-types")),
    "require-trusted-types-for 'script'",  # Makes any use of innerHTML an error.
]
HEADERS = {
    "content-security-policy": "; ".join(POLICY),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def page_operations() -> list[Operation]:
    contents = {
        file.name: (file.read_bytes(), media_type)
        for file in (files("luchs.server") / "page").iterdir()
        if (media_type := MEDIA_TYPES.get(PurePath(file.name).suffix))
    }

    async def send(request: Request, body: None) -> Response:
        if (name := request.path_params.get("name", "index.html")) not in contents:
            raise HTTPException(404)
        content, media_type = contents[name]
        return Response(content, headers=HEADERS, media_type=media_type)

    return [
        Operation(path=path, summary="The page", handler=send, role=Role.ANYONE, in_openapi=False)
        for path in ("/", "/page/{name}")
    ]
