"""Estimating the final scores from part of the pool, choosing a sample for that, and replaying how well that works."""
