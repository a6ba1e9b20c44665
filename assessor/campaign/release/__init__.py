"""What leaves a campaign: exports, the report and releases."""
