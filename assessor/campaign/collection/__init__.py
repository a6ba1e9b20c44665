"""Topics, documents, runs and imported qrels."""
