"""Planning the pool and adding rounds to it."""
