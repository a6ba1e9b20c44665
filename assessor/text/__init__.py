"""Tokens, stems and marks."""
