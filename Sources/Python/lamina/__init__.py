"""Clients for laminad, the compositor of Lamina: `Client` blocks, and `AsyncClient` is for asyncio."""

from ._async_client import AsyncClient

# That module is a link to docs/examples/lamina.py, which people also copy on its own.
from ._client import Client, Json, Pipeline, Refused, Reply, __version__

__all__ = ["AsyncClient", "Client", "Json", "Pipeline", "Refused", "Reply", "__version__"]
