"""Downloading one file over HTTP: all of it, or an error."""

from pathlib import Path

from tideline.errors import TidelineError

# How long the server may be silent, in seconds.
PATIENCE = 300


def download(url: str, into: Path) -> None:
    """The body is saved as it is sent. If the server gzips it, the reader unpacks it and checks its
    end, which aiohttp would not. A signed link allows one kind of request, so no other is made."""
    import asyncio  # Here, as aiohttp is.

    into.touch(mode=0o600)
    asyncio.run(_download(url, into))


async def _download(url: str, into: Path) -> None:
    import aiohttp  # Here, so that a run on local files does not wait for it.
    import yarl

    timeout = aiohttp.ClientTimeout(sock_connect=PATIENCE, sock_read=PATIENCE)
    # A signature holds only for the query as it was written.
    link = yarl.URL(url, encoded="?" in url)
    async with (
        aiohttp.ClientSession(auto_decompress=False, timeout=timeout) as session,
        session.get(link, headers={"Accept-Encoding": "gzip"}) as answer,
    ):
        if answer.status == 404:
            raise FileNotFoundError
        if answer.status != 200:
            part = ", which stands for a part of the file" * (answer.status == 206)
            raise TidelineError(f"the server answered with status {answer.status}{part}.")
        packing = answer.headers.get("Content-Encoding", "identity").lower()
        if packing not in ("identity", "gzip", "x-gzip", "zstd", "aws-chunked", "utf-8"):
            raise TidelineError("the server compressed it in a way that was not asked for.")
        with into.open("wb") as file:
            async for chunk in answer.content.iter_any():
                file.write(chunk)
