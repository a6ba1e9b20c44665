"""PDF files: their text for importing, and their pages for showing. Importing from here loads PDFium."""
