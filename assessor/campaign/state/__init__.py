"""What an open campaign holds now, for all the use cases to build on."""
