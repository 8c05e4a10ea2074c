import pytest

from harness.cases.formats import Suite
from harness.compat.pypto import listing
from harness.compat.pypto.case_format import PyptoFormat
from harness.core.errors import InvalidFiles

IMPORT = "from st.pypto_test import TestBuilder\n"


def test_tests_are_listed_without_running_the_file(write, tmp_path):
    body = "def test_a(): ...\ndef helper(): ...\nclass TestMore:\n    def test_b(self): ...\n"
    path = write("test_add.py", f"{IMPORT}open({str(tmp_path / 'ran')!r}, 'w')\n{body}")
    cases = PyptoFormat().read(path, Suite())
    assert [(case.name, case.line, case.op) for case in cases] == [
        ("test_a", 3, "pypto.add"),
        ("TestMore::test_b", 6, "pypto.add"),
    ]
    assert not (tmp_path / "ran").exists()


def test_a_bom_and_crlf_make_no_difference(tmp_path):
    path = tmp_path / "test_加.py"
    path.write_bytes(f"{IMPORT}def test_一(): ...\n".replace("\n", "\r\n").encode("utf-8-sig"))
    assert PyptoFormat().claims(path)
    assert listing.list_tests(path) == {"test_一": 2}


@pytest.mark.parametrize(
    ("name", "text", "claimed"),
    [
        ("test_a.py", IMPORT, True),
        ("a_test.py", "from st import pypto_test\n", True),
        ("test_broken.py", f"{IMPORT}def (", True),
        ("test_plain.py", "import pypto\n", False),
        ("test_comment.py", f"# {IMPORT}", False),
        ("executor_a.py", IMPORT, False),
        ("pypto_test.py", "class TestBuilder: ...\n", False),
    ],
)
def test_a_folder_run_claims_builder_tests_only(write, name, text, claimed):
    assert PyptoFormat().claims(write(name, text)) == claimed


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{IMPORT}def (", "test_a.py:2: is not valid Python"),
        (f"{IMPORT}\0", "is not valid Python"),
        (IMPORT, "holds no test"),
        (f"{IMPORT}def test(): ...\ndef test(): ...\n", "replaces the test on line 2"),
        ("def test(): ...\n", "is not a PyPTO TestBuilder test"),
        (IMPORT + "#" * listing.MAX_BYTES, "larger than the limit"),
    ],
    ids=["syntax", "nul", "no_test", "repeated", "no_builder", "large"],
)
def test_a_bad_file_is_refused_with_its_reason(write, text, words):
    with pytest.raises(InvalidFiles, match=words):
        PyptoFormat().read(write("test_a.py", text), ())
