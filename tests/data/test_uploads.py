import gzip
import io
import zipfile

import pytest
from PIL import Image

from spancoref import InputError
from spancoref.data import read_upload


def image(format):
    Image.new("RGB", (4, 4)).save(content := io.BytesIO(), format)
    return content.getvalue()


def archive(member):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        file.writestr(member, "Hello")
    return content.getvalue()


REFUSED = {
    "a.pdf": (b"%PDF-1.4\n1 0 obj\n", "a.pdf is a PDF file, not text; save it as plain text."),
    "pdf.txt": (b"%PDF-1.7\n%\xe2\xe3", "is a PDF file"),
    "a.docx": (archive("[Content_Types].xml"), "is a Word (DOCX) file"),
    "a.xlsx": (archive("xl/workbook.xml"), "is an Excel workbook"),
    "a.zip": (archive("a.txt"), "is a ZIP archive"),
    "a.rtf": (rb"{\rtf1\ansi Hello}", "is an RTF file"),
    **{f"a.{kind}": (image(kind), "is an image") for kind in ("png", "jpeg", "gif", "bmp", "tiff", "webp")},
    "empty.txt": (b"\xef\xbb\xbf \r\n", "empty.txt is empty; choose"),
    "latin.txt": (b"Hi\nZo\xeb", "latin.txt, line 2: not UTF-8 text"),
    "long.txt.gz": (gzip.compress(b"word\n" * 10_000), "long.txt.gz is longer than the limit of 1,000 characters"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_its_kind(name):
    with pytest.raises(InputError) as error:
        read_upload(name, REFUSED[name][0], limit=1000)
    assert REFUSED[name][1] in str(error.value) and str(error.value).startswith(name)


@pytest.mark.parametrize("text", ["BMW makes cars.\r\nIt sells them.", "PK won.", "é" * 30])
def test_text_comes_as_it_is(text):
    assert read_upload("a.doc", ("\ufeff" + text).encode(), limit=31) == text
