"""Where a campaign stands, what needs attention, and the next thing to do."""
