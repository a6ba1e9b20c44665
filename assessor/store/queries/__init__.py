"""Reading and writing rows, a file per table."""
