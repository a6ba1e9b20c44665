"""Sources of bytes, and writing files safely."""
