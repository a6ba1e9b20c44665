"""The Collection page: topics and documents."""
