"""Models as assessors: what they are asked, and the job of asking."""
