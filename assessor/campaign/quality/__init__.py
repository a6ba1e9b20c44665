"""Agreement, adjudication and soundness."""
