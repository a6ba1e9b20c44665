from assessor.structure import Span, Structure


def test_pieces_cut_the_spans_and_count_from_their_own_starts():
    whole = Structure.of([Span("bold", 2, 4), Span("cell", 10, 10, (0, 1, 1, 1)), Span("page", 0, 12, (7,))])
    assert [list(piece) for piece in whole.pieces([(0, 3), (2, 10), (10, 20), (12, 20)])] == [
        [Span("page", 0, 3, (7,)), Span("bold", 2, 3)],
        [Span("page", 0, 8, (7,)), Span("bold", 0, 2)],
        [Span("page", 0, 2, (7,)), Span("cell", 0, 0, (0, 1, 1, 1))],
        [],
    ]
