"""One assessor at the desk."""
