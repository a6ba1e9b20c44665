def spans(document, *kinds):
    """Each as its text and its numbers."""
    return [(document.text[span.start : span.end], *span.numbers) for span in document.structure if span.kind in kinds]
