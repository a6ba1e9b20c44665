"""Agreement and reusability."""
