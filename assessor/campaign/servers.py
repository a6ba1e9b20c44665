"""Server addresses, for the front ends."""

from assessor.store.engines import server_url, without_secrets

__all__ = ["server_url", "without_secrets"]
