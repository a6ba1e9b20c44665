"""From records to checked values, a file per kind of input."""
