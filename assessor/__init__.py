"""Build information-retrieval test collections."""
