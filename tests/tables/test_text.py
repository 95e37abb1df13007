import pytest
from hypothesis import given
from hypothesis import strategies as st

from dipline.errors import DiplineError
from dipline.formats.text import WHITESPACE, sniff_delimiter, split_line
from dipline.text_files import open_text

LINE = "1,5;20°;Klüfte “offen”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_decoded_wherever_the_sample_ends(saved, monkeypatch, encoding):
    path = saved(LINE * 20, encoding=encoding)
    for size in range(200, 240, 4):
        monkeypatch.setattr("dipline.text_files._HEAD_BYTES", size)
        with open_text(path) as stream:
            assert stream.read() == LINE * 20


def test_numbers_survive_an_encoding_that_is_not_known(saved):
    with open_text(saved("井戸　深度,dip\n1.5,20\n", encoding="shift_jis")) as stream:
        assert stream.readlines()[1] == "1.5,20\n"


def test_a_binary_file_is_not_text(saved):
    with pytest.raises(DiplineError, match="not a text file"):
        open_text(saved("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", encoding="latin_1"))


@pytest.mark.parametrize(
    ("lines", "delimiter"),
    [(["a,b", "1.5,2"], ","), (["a;b", "1,5;2,5"], ";"), (["1,5\t2,5"] * 3, "\t"), (["a  b", " 1 2"], WHITESPACE)],
)
def test_separators(lines, delimiter):
    assert sniff_delimiter(lines) == delimiter
    assert len(split_line(lines[-1], delimiter)) == 2


@given(st.text(st.characters(codec="utf-8", min_codepoint=32), max_size=12))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "utf8.csv"
    path.write_text(f"1,{text}", encoding="utf-8")
    with open_text(path) as stream:
        assert stream.read() == f"1,{text}"
