"""Which pairs to judge, and in what order."""
