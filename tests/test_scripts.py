import platform
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"


@pytest.mark.parametrize(
    ("module", "name", "value", "said"),
    [
        (sys, "version_info", (3, 15, 0), "This is Python"),
        (sysconfig, "get_platform", lambda: "win-arm64", "This is Python for win-arm64"),
        (platform, "libc_ver", lambda: ("glibc", "2.31"), "This is glibc 2.31"),
        (platform, "mac_ver", lambda: ("13.6.1", (), ""), "This is macOS 13.6.1"),
    ],
)
def test_a_computer_that_the_libraries_are_not_built_for_is_told_so(tmp_path, monkeypatch, module, name, value, said):
    script = runpy.run_path(str(SCRIPTS / "environment.py"))
    with monkeypatch.context() as patched:
        patched.setattr(module, name, value)
        with pytest.raises(SystemExit, match=said):
            script["ensure_environment"](tmp_path / "environment")


def test_the_applications_licences_cover_qt_psycopg_pdfium_and_the_word_lists(tmp_path):
    runpy.run_path(str(SCRIPTS / "licences.py"))["gather"](tmp_path)
    for file, words in {
        "LGPL-3.0.txt": "GNU LESSER GENERAL PUBLIC LICENSE",
        "psycopg/licenses/LICENSE.txt": "GNU LESSER GENERAL PUBLIC LICENSE",
        "pypdfium2/licenses/BUILD_LICENSES/pdfium.txt": "PDFium Authors",
        "ODbL-1.0.txt": "Open Database License",
    }.items():
        assert words in (tmp_path / file).read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="Only Debian's packages are looked up")
def test_the_applications_licences_cover_the_libraries_of_the_system(tmp_path):
    runpy.run_path(str(SCRIPTS / "licences.py"))["gather_from_system"](["libz.so.1", "libnowhere.so"], tmp_path)
    assert "Mark Adler" in (tmp_path / "system" / "zlib1g.txt").read_text(encoding="utf-8")
    assert (tmp_path / "system" / "common-licenses" / "LGPL-2.1").is_file()
