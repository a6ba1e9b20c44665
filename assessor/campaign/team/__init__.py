"""Who judges what, and packets going out and coming back."""
