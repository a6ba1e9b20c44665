"""The runs' scores under a campaign's judgments."""
