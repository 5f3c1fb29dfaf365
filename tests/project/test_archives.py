"""A paper's source in an archive: what is unpacked, what is refused, and which file is the main one."""

import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from auditor.errors import InputError
from auditor.project.papers import archives
from auditor.project.papers.sources import opened

MAIN = r"\documentclass{article}\begin{document}\input{parts/lemma}\end{document}"
LEMMA = "\n" + r"\begin{lemma} For $x > 1$, we have $x > 0$. \end{lemma}"
FILES = {"paper/ms.tex": MAIN, "paper/parts/lemma.tex": LEMMA}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def tarred(files, links=()):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(link)
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o4777
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="source.zip"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "content", "file"),
    [
        ("a.zip", zipped(FILES | {"__MACOSX/paper/._ms.tex": MAIN}), "paper/parts/lemma.tex"),
        ("a.ZIP", zipped({name.replace("/", "\\"): text for name, text in FILES.items()}), "paper/parts/lemma.tex"),
        ("a.tar.gz", tarred({f"./{name}": text for name, text in FILES.items()}), "paper/parts/lemma.tex"),
        ("unpacked-by-a-browser.tar.gz", gzip.decompress(tarred(FILES)), "paper/parts/lemma.tex"),
        ("2401.00001.gz", gzip.compress(LEMMA.encode()), "main.tex"),
    ],
    ids=["zip", "windows", "tar.gz", "tar", "gz"],
)
def test_names_count_from_the_top_of_the_archive(cli, saved, name, content, file):
    ran = cli("check", saved(content, name), "--json")
    assert ran.code == 0
    assert [(line["file"], line["line"], line["status"]) for line in ran.json["lines"]] == [
        (file, 2, "given"),
        (file, 2, "follows"),
    ]
    assert {use["file"] for use in ran.json["lines"][1]["uses"] if "file" in use} == {file}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_name_that_leads_outside_is_refused(cli, saved, tmp_path, pack):
    outside = tmp_path / "escaped.tex"
    for name in (str(outside), f"{'../' * 30}{outside}"):
        assert cli("check", saved(pack({name: MAIN}))).refused("outside")
    assert not outside.exists()


def test_only_plain_files_are_written_and_they_are_removed_afterwards(saved, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    link = zipfile.ZipInfo("link.tex")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    for content in (tarred(FILES, [("paper", elsewhere), ("link.tex", elsewhere)]), zipped(FILES | {link: "x"})):
        with opened(saved(content)) as source:
            files = [path for path in source.root.rglob("*") if path.is_symlink() or path.is_file()]
            assert {path.relative_to(source.root).as_posix() for path in files} == FILES.keys()
            assert not any(path.stat().st_mode & 0o7111 for path in files)
        assert not source.root.exists()
    assert list(elsewhere.iterdir()) == []


def test_an_archive_cannot_bring_in_a_file_of_the_users(cli, saved, tmp_path):
    (tmp_path / "private.tex").write_text(LEMMA)
    content = zipped({"main.tex": MAIN.replace("parts/lemma", str(tmp_path / "private"))})
    assert cli("check", saved(content)).refused("private.tex", "outside")


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(("limit", "value"), [("MAX_UNPACKED_BYTES", len(MAIN + LEMMA) - 1), ("MAX_MEMBERS", 1)])
def test_the_limits_hold_for_all_files_together(cli, saved, monkeypatch, pack, limit, value):
    monkeypatch.setattr(archives, limit, value)
    assert cli("check", saved(pack(FILES))).refused("limit")


@pytest.mark.parametrize("content", [zipped(FILES), tarred(FILES)], ids=["zip", "tar.gz"])
def test_a_damaged_archive_gives_the_paper_or_a_message(saved, content):
    cut = [content[:length] for length in range(0, len(content), 11)]
    flipped = [content[:at] + bytes([content[at] ^ 0x81]) + content[at + 1 :] for at in range(0, len(content), 3)]
    refused = 0
    for damaged in (*cut, *flipped):
        try:
            with opened(saved(damaged)) as source:
                assert source.main.read_text() in (MAIN, LEMMA)
        except InputError:
            refused += 1
    assert refused >= len(cut)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"<html>", "not a zip"),
        (gzip.compress(b"%PDF-1.5"), "PDF"),
        (zipped({"figure.png": ""}), "no .tex"),
        (zipped({"a.tex": "", "b.tex": ""}), "--main"),
        (zipped({"main.tex": "\0"}), "error: main.tex: "),
    ],
    ids=["html", "pdf", "no-tex", "no-main", "binary"],
)
def test_what_is_no_paper_is_refused(cli, saved, content, word):
    assert cli("check", saved(content)).refused(word)


def test_figures_chapters_and_comments_are_no_main_files(saved):
    others = {f"{kind}.tex": MAIN.replace("article", kind) for kind in ("standalone", "subfiles")}
    with opened(saved(zipped(FILES | others | {"old.tex": f"% {MAIN}"}))) as source:
        assert (source.main.name, source.rivals) == ("ms.tex", ())


def test_an_ambiguous_main_file_is_said_to_be_so(cli, saved):
    archive = saved(zipped(FILES | {"letter.tex": MAIN}))
    assert cli("check", archive).refused("letter.tex", "paper/ms.tex", "--main")
    assert cli("check", archive, "--main", "absent.tex").refused("absent.tex", "paper/ms.tex")
    assert cli("check", archive, "--main", "paper/ms.tex", "--json").json["main"] == "paper/ms.tex"
    ran = cli("check", saved(zipped(FILES | {"paper/main.tex": MAIN})), "--json")
    assert ran.json["main"] == "paper/main.tex"
    assert "paper/ms.tex" in ran.err
