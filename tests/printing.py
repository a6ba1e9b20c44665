"""Small PDF files, written by hand so that every letter's place is known."""

LETTER = (612, 792)


def line(text, x=72, y=700, size=10, turn="1 0 0 1"):
    """In Courier, whose letters are 0.6 of the size wide. U+FB01 is its ligature."""
    escaped = (
        text.replace("\\", "\\\\")
        .replace("(", "\\(")
        .replace(")", "\\)")
        .replace("\ufb01", "\x01")
        .replace("•", "\x95")
    )
    return f"BT /F {size} Tf {turn} {x} {y} Tm ({escaped}) Tj ET\n"


def lines(*texts, x=72, y=700, size=10):
    """One below the other. An empty one leaves a gap."""
    return "".join(line(text, x, y - 1.2 * size * number, size) for number, text in enumerate(texts) if text)


def scan(grey=0.5):
    """A picture, and no text."""
    return f"q 400 0 0 500 100 200 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {round(grey * 255):02x}> EI Q\n"


def pdf(*pages, title=None, trailer="", size=LETTER, catalog=""):
    """Each page is its content, or that and further entries, such as `/Rotate 90`. Content in bytes is packed."""
    font = "/Type/Font/Subtype/Type1/BaseFont/Courier/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>"
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 {size[0]} {size[1]}]>>",
        f"<<{font}>>",
        f"<</Title({title})>>" if title else "<<>>",
    ]
    for page in pages:
        content, entries = (page, "") if isinstance(page, str | bytes) else page
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R{entries}>>"
        )
        content, packing = (
            (content.decode("latin-1"), "/Filter/FlateDecode") if isinstance(content, bytes) else (content, "")
        )
        objects.append(f"<</Length {len(content)}{packing}>>\nstream\n{content}\nendstream")
    parts, places, length = ["%PDF-1.4\n"], [], 9
    for number, body in enumerate(objects, 1):
        places.append(f"{length:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{body}\nendobj\n")
        length += len(parts[-1])
    count = len(objects) + 1
    end = f"trailer\n<</Size {count}/Root 1 0 R/Info 4 0 R{trailer}>>\nstartxref\n{length}\n%%EOF\n"
    return "".join([*parts, f"xref\n0 {count}\n0000000000 65535 f \n", *places, end]).encode("latin-1")


def locked():
    keys = f"/O<{'11' * 32}>/U<{'22' * 32}>"
    return pdf(line("secret"), trailer=f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/ID[<00><00>]")
