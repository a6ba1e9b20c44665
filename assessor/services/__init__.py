"""Clients of search engines and model endpoints: the only code that speaks HTTP."""
