"""The calculator as a Gradio Space: `python space/app.py`.

It listens on loopback unless GRADIO_SERVER_NAME says otherwise.

Gradio runs in its server mode, and serves the same page as the in-browser calculator. Each request gets its answer in
its own response, so no answer can be lost or given to another request, and the server keeps nothing between them.
"""

import asyncio
import os
from http import HTTPStatus

import gradio as gr
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect

from arabicwer.pages import calculator, form, site

WORKING, WAITING = 4, 50
"""The most requests that are scored at once, and the most that wait their turn."""


def build() -> gr.Server:
    """The server. The page posts to its own address, so it works behind any path prefix."""
    server = gr.Server(title="arabicwer", openapi_url=None)
    page = site.page("server")
    working, admitted = asyncio.Semaphore(WORKING), asyncio.Semaphore(WORKING + WAITING)

    @server.api_route("/", methods=["GET", "HEAD"])
    async def index() -> Response:
        return HTMLResponse(page)

    @server.post("/")
    async def answer(request: Request) -> Response:
        try:
            body = await _body(request)
        except ClientDisconnect:
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        if body is None:
            return Response(status_code=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        if admitted.locked():
            return Response(status_code=HTTPStatus.SERVICE_UNAVAILABLE)
        async with admitted, working:
            if await request.is_disconnected():  # the page has asked something else meanwhile
                return Response(status_code=HTTPStatus.NO_CONTENT)
            return Response(await run_in_threadpool(calculator.answer, body), media_type="application/json")

    return server


async def _body(request: Request) -> bytes | None:
    """The request's body, or None if it is larger than any that the page sends."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > form.MAX_REQUEST_BYTES:
            return None
    return bytes(body)


if __name__ == "__main__":
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    # Files come inside requests, so Gradio's own upload route is closed and its folder stays empty.
    build().launch(max_file_size=1, run_history=False, enable_monitoring=False, ssr_mode=False)
