import json

PASSAGE = "The Velm ferry carries 240 passengers between Osk and Tarn."
DOCUMENT = f"Ferries\n\n{PASSAGE} It was built by Holm Yard."


def triplet(**changes):
    return {
        "passage": PASSAGE,
        "question": "How many passengers does the Velm ferry carry?",
        "answer": "It carries 240 passengers.",
        "facts": [["240 passengers", "240 people"]],
        **changes,
    }


def triplets(*drafts):
    return json.dumps({"triplets": drafts})


def write_pdf(path, *pages, password=None):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def names(**entries):
        return DictionaryObject({NameObject(f"/{k}"): v for k, v in entries.items()})

    writer = PdfWriter()
    font = names(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        lines = " T* ".join(f"({line}) Tj" for line in text.splitlines())
        stream.set_data(f"BT /F1 11 Tf 14 TL 40 750 Td {lines} ET".encode())
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "the owner's", algorithm="AES-256")
    writer.write(path)
    return path
