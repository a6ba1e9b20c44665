"""The Pool page."""
