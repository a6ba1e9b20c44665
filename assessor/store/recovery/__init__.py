"""Backups, and getting judgments back from a damaged file."""
