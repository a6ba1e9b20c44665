"""From bytes to records, a file per format."""
