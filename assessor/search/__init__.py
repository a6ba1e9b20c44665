"""The index and the rankers."""
