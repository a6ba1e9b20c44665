"""Scoring and replaying, with no campaign."""
