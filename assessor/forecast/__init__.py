"""Estimating the final scores from part of the pool, and replaying how well that works."""
