"""The Help menu and the manual."""
