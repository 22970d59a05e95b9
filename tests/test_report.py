"""`logreg-course report`."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import helpers
from coursekit.command import hand_ins
from coursekit.command.main import LESSONS, main
from coursekit.record import RECORD_TYPE

# A notebook, under a suffix that keeps nbval from running it.
VERSION_1 = Path(__file__).parent / "fixtures/records_v1.json"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()


def record(exercise="cost", verdict="right", *mistakes):
    return {"version": 1, "exercise": exercise, "verdict": verdict, "mistakes": list(mistakes)}


def hand_in(name, *records):
    path = Path("class", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    outputs = [{"data": {RECORD_TYPE: each}} for each in records or [record()]]
    path.write_text(json.dumps({"cells": [{"outputs": outputs}]}))
    return path


@pytest.fixture
def run(capsys):
    def run(*options):
        assert main(["report", "class", "--csv", "out.csv", *options]) == 0
        with open("out.csv", encoding="utf-8-sig", newline="") as file:
            return capsys.readouterr().out, {row["student"]: row for row in csv.DictReader(file)}

    return run


def test_version_1_stays_readable(run):
    shutil.copy(VERSION_1, "class/learner01.ipynb")
    said, rows = run()
    assert rows["learner01"] == {
        "student": "learner01",
        "score": "not attempted",
        "sigmoid": "right",
        "predict": "right with remark",
        "cost": "named mistake",
        "gradient": "unknown mistake",
        "mistakes": "cost: summed the cost",
        "files": "learner01.ipynb",
    }
    assert "passed: sigmoid, predict\n  not yet: cost, gradient\n  not attempted: 1\n" in said


def test_it_reads_what_the_checker_writes(run, request):
    InteractiveShell.instance()
    request.addfinalizer(InteractiveShell.clear_instance)

    def summed(w, X, y):
        return helpers.cost(w, X, y) * len(y)

    for number, answer in enumerate([summed, summed, lambda w, X, y: summed(w, X, y) / len(y)], 1):
        with capture_output() as captured:
            helpers.check("cost", answer)
        shown = captured.outputs[0].data
        hand_in(f"learner0{number}.ipynb", shown[RECORD_TYPE])
    hand_in("learner04.ipynb", record("sigmoid"))
    said, _ = run()
    assert "2 of 4 summed the cost (cost)" in said
    assert ["cost", "1", "2", "0", "0", "0", "1"] in [line.split() for line in said.splitlines()]


def test_untouched_lessons_are_one_student_with_nothing_attempted(run):
    main(["copy", "class/learner01"])
    said, rows = run()
    student, *verdicts, mistakes, _ = rows["learner01"].values()
    assert len(rows) == 1 and set(verdicts) == {"not attempted"} and not mistakes
    assert list(rows["learner01"])[1:4] == ["score", "boundary", "count_errors"]
    assert "twice" not in said


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (["right"], ["not attempted"]),
        (["named mistake", "slipped"], ["not attempted"]),
        (["unknown mistake"], ["not attempted"]),
        (["right"], ["named mistake", "slipped"]),
        (["named mistake", "slipped"], ["named mistake", "slipped"]),
    ],
)
def test_a_repeat_hides_nothing_and_counts_once(run, better, worse, step):
    for lesson, result in zip([LESSONS[1], LESSONS[4]], [better, worse][::step], strict=True):
        hand_in(f"learner01/{lesson.name}", record("sigmoid", *result))
    said, rows = run()
    assert rows["learner01"]["sigmoid"] == better[0]
    assert ("1 of 1 slipped" in said) == ("slipped" in better + worse)


def hand_in_all(files):
    """Each file holds the exercise of the lesson that it is named after, or else the cost."""
    for file in files.split("|" if "|" in files else None):
        hand_in(f"{file}.ipynb", record("sigmoid" if "sigmoid" in file else "cost"))


@pytest.mark.parametrize("wrapper", ["", "week 3/downloads/"])
@pytest.mark.parametrize(
    ("files", "students"),
    [
        ("a/02_sigmoid a/03_cost b/03_cost", "a b"),
        ("a/02_sigmoid a/03_cost-Copy1 a/Lesson4", "a"),
        ("a_02_sigmoid 03_cost-a a_lesson_4 b_03_cost", "a b"),
        ("02_sigmoid/a 03_cost/a 03_cost/b", "a b"),
        ("monday/a monday/b tuesday/c tuesday/d late/e", "a b c d e"),
        ("week1/a_02_sigmoid week1/b_02_sigmoid week2/a_03_cost week2/b_03_cost", "a b"),
        ("ana/cost ana/sigmoid bo/cost", "ana bo"),
        ("Student(1) Student(2)", "Student(1) Student(2)"),
        ("hw3_maria hw3_mario hw3_mark 2401 2402", "'2401 '2402 hw3_maria hw3_mario hw3_mark"),
        ("zhang_wei zhang_lei ana_jones ana_silva", "ana_jones ana_silva zhang_lei zhang_wei"),
        ("hw_a_03_cost hw_b_02_sigmoid hw_c_03_cost hw_d_03_cost", "hw_a hw_b hw_c hw_d"),
        ("ana_1_501_03_cost anna_2_502_03_cost", "ana_1 anna_2"),
        ("a/work b/work c/03_cost", "a b c"),
        ("a/03_cost b/02_sigmoid", "a b"),
        ("a/lessons/03_cost b/lessons/02_sigmoid", "a b"),
        ("learner_01_03_cost learner_02_02_sigmoid", "learner_01 learner_02"),
        ("s_2027_01_03_cost s_2027_02_02_sigmoid", "s_2027_01 s_2027_02"),
        ("a_11_assignsubmission_file/x a_11_assignsubmission_file/y", "a_11"),
        ("a_11_assignsubmission_file_x a_12_assignsubmission_file_y", "a_11 a_12"),
        ("a_111_500001_03_cost a_LATE_111_500002_sigmoid b_7_500003_x", "a_111 b_7"),
        ("anon_aB3x9_501_03_cost anon_aB3x9_502_sigmoid LATE_anon_k2_503_x", "anon_aB3x9 anon_k2"),
        ("cs_101_20240001_03_cost cs_101_20240002_03_cost", "cs_101_20240001 cs_101_20240002"),
        ("c_101_2401_03_cost c_101_2401_02_sigmoid c_101_2402_03_cost", "c_101_2401 c_101_2402"),
        ("ana/03_cost_final ana/02_sigmoid", "ana"),
        ("ana/03_cost_final bo/03_cost", "ana bo"),
        ("Ana_03_cost ana_02_sigmoid", "Ana"),
        ("ana/Copy of 02_sigmoid|ana/03_cost (1)|Copy of bo_02_sigmoid|bo_03_cost", "ana bo"),
        ("李03_cost 李_02_sigmoid 王03_cost", "李 王"),
        ("Jos\u00e9_03_cost Jose\u0301_02_sigmoid", "Jos\u00e9"),
        ("राम_03_cost रमा_03_cost", "रमा राम"),
        ("ana/03_cost ana/03_cost_final", "ana"),
        ("ana/03_cost ana/03_cost_终稿 bo/alt/03_cost cy/entrega", "ana bo cy"),
        ("ana_03_cost|ana_02_sigmoid copy 2|ana/Copy_of_02_sigmoid", "ana"),
        ("ana_03_cost|ana_03_cost (1)|bo_03_cost", "ana bo"),
        ("v00123_03_cost v00124_03_cost", "v00123 v00124"),
        ("O'Neil_03_cost O\u2019Neil_02_sigmoid", "O'Neil"),
        ("li(2401)/03_cost li(2402)/03_cost", "li(2401) li(2402)"),
        ("li(2401) li(2402)", "li(2401) li(2402)"),
        ("pupil(1)/03_cost pupil(2)/03_cost", "pupil(1) pupil(2)"),
        ("a-x_1_assignsubmission_file/cost a-y_2_assignsubmission_file/sigmoid", "a-x_1 a-y_2"),
    ],
)
def test_who_is_one_student(run, files, students, wrapper):
    hand_in_all("|".join(wrapper + file for file in files.split("|" if "|" in files else None)))
    assert list(run()[1]) == students.split()


@pytest.mark.parametrize(
    ("files", "by", "count"),
    [
        ("03_cost 02_sigmoid(1)", "file", 2),
        ("ana/cost ana/sigmoid bo/work", "folder", 2),
        ("all/ana/cost all/ana/sigmoid all/bo/work", "folder", 2),
        ("ana/v1 ana/v2 bo/work", "folder", 2),
        ("ana/v1 ana/v2 bo/v1 bo/v2", "folder", 2),
        ("monday/a monday/b tuesday/a", "name", 3),
        ("03_cost ana_03_cost", "name", 2),
        ("week1/ana_02_sigmoid week2/ana_03_cost week3/bo_03_cost", "name", 3),
        ("learner_1_03_cost learner_01_02_sigmoid", "name", 2),
        ("ana/03_cost_monday ana/03_cost_friday bo/03_cost", "folder", 2),
        ("late/03_cost_cy late/03_cost_di bo/03_cost", "name", 3),
        ("late/02_sigmoid_bo late/03_cost bo/03_cost", "name", 3),
        ("ana_silva_03_cost silva_ana_03_cost", "name", 2),
        ("AnaSilva_03_cost ana_silva_03_cost", "name", 2),
        ("Jose_03_cost Jos\u00e9_03_cost", "name", 2),
        ("week2/ana_03_cost week1/ana_03_cost week2/bo_03_cost", "name", 3),
        ("w1/a_11_assignsubmission_file/x w2/a_57_assignsubmission_file/x", "name", 2),
        ("cs_101_2401_03_cost cs_101_2402_02_sigmoid ee_101_2403_03_cost", "name", 3),
        ("ana_cost ana_sigmoid", "file", 2),
        ("week2/ana_03_cost week1/ana_02_sigmoid week2/bo_03_cost", "name", 3),
        ("learner02_sigmoid learner03_cost", "name", 2),
        ("cs_101_20240001_03_cost cs_101_20240002_02_sigmoid", "canvas", 1),
        ("cs_101_20240001_03_cost cs_101_20240002_02_sigmoid", "name", 2),
        ("a_1_501_03_cost a_1_502_03_cost-1 b_2_503_03_cost", "canvas", 2),
        ("a_11_assignsubmission_file/sigmoid a_57_assignsubmission_file/cost", "name", 2),
    ],
)
def test_a_doubt_stops_the_report_and_an_option_settles_it(run, capsys, files, by, count):
    hand_in_all(files)
    assert main(["report", "class", "--csv", "out.csv"]) == 1
    said = capsys.readouterr().out
    assert f"{files.split()[0]}.ipynb" in said and f"--by {by}" in said
    assert "Students" not in said and not Path("out.csv").exists()
    assert len(run("--by", by)[1]) == count


def offered(said):
    """The options that a stop prints, as a shell would read them."""
    return shlex.split(" ".join(re.findall(r'--same(?: "[^"]*")+', said)))


@pytest.mark.parametrize(
    "files",
    [
        "Müller_03_cost Mueller_02_sigmoid",
        "Müller_03_cost Mueller_03_cost",
        "anna_bär/03_cost anna_baer/03_cost",
        "Søren_03_cost Soeren_02_sigmoid",
        "rob_03_cost robert_02_sigmoid",
        "jonh_smith_03_cost john_smith_02_sigmoid",
        "李明_03_cost 李明作业_02_sigmoid",
        "Ana|Ana (1)|Ana (2)",
        "ana_20270101 ana_20270108",
        "2401 2401_final",
        "ana_03_cost_v1 ana_03_cost_v2 ana_02_sigmoid_alt",
        "ana/03_cost ana/03_cost_v2 ana/03_cost_v3",
        "ana_03_cost|Kopie von ana_02_sigmoid",
        "ana_03_cost|ana $(id) `id`_03_cost",
        "Müller_7_assignsubmission_file/cost mueller_02_sigmoid",
        "w1/a_11_assignsubmission_file/sigmoid w2/a_57_assignsubmission_file/cost",
    ],
)
def test_near_names_stop_the_report_and_either_answer_works(run, capsys, files):
    hand_in_all(files)
    hand_in_all("xi_03_cost wu_03_cost")
    assert main(["report", "class"]) == 1
    options = offered(capsys.readouterr().out)
    assert not {*"$`"} & {*"".join(options)}
    assert len(run(*options)[1]) == 3
    assert len(run("--by", "name")[1]) == len(list(Path("class").rglob("*.ipynb")))


@pytest.mark.parametrize("name", ["homework_03_cost", "downloads/03_cost", "Lesson 3 - me"])
def test_two_downloads_of_one_file_name_are_not_taken_for_one_student(run, capsys, name):
    hand_in(f"{name}.ipynb")
    hand_in(f"{name} (1).ipynb", record("cost", "unknown mistake"))
    assert main(["report", "class"]) == 1 and "--by file" in capsys.readouterr().out
    assert {row["cost"] for row in run("--by", "file")[1].values()} == {"right", "unknown mistake"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ana_03_cost", "Copy of ana_03_cost"),
        ("ana/03_cost", "ana/03_cost (1)"),
        ("ana/03_cost", "ana/03_cost_final"),
    ],
)
def test_a_student_may_hand_in_a_better_copy(run, first, second):
    hand_in(f"{first}.ipynb", record("cost", "unknown mistake"))
    hand_in_all(f"{second}|bo/03_cost")
    assert {name: row["cost"] for name, row in run()[1].items()} == {"ana": "right", "bo": "right"}


def test_nameless_downloads_of_one_lesson_are_a_student_each(run):
    hand_in_all("03_cost|03_cost (1)|Copy of 03_cost")
    assert list(run()[1]) == ["'03_cost (1).ipynb", "'03_cost.ipynb"]


def test_one_lesson_twice_is_said(run):
    hand_in_all("a/03_cost|a/03_cost (1)")
    assert "one lesson twice: a/03_cost (1).ipynb and a/03_cost.ipynb" in run()[0]


@pytest.mark.parametrize(
    "roster",
    [
        "Ana Silva\nBo Li\nCy Roy\nDi Fox\n",
        "\ufeffName\r\n Ana Silva \r\n\r\nBo Li\r\nCy Roy\r\nDi Fox\r\nDi Fox",
        "Class list\nFirst name;Last name;Group\nAna;Silva;a\nBo;Li;a\nCy;Roy;b\nDi;Fox;b\n;;",
        "Surname\tFirst name\nSilva\tAna\nLi\tBo\nRoy\tCy\nFox\tDi\n---",
        "Student,ID\n  Points Possible,\nAna Silva,101\nBo Li,102\nCy Roy,103\nDi Fox,104",
        "Name,Mark\nAna Silva,1\nBo Li,2\nCy Roy,3\nDi Fox,4\nTotal,10\nClass average,2.5",
        "Ana Silva\nBo Li\nCy Roy\nDi Fox\nTotal: 4 students",
    ],
)
def test_a_class_list_settles_who_is_who_and_names_the_absent(run, roster):
    Path("list.csv").write_bytes(roster.encode())
    hand_in_all(
        "w1/Ana Silva_11_assignsubmission_file/sigmoid|w2/Ana Silva_57_assignsubmission_file_/x|"
        "libo_102_5001_sigmoid|BO-LI03_cost (2)"
    )
    Path("class/cy_roy.pdf").touch()
    said, rows = run("--roster", "list.csv")
    costs = {name: (row["sigmoid"], row["cost"]) for name, row in rows.items()}
    both, none = ("right", "right"), ("", "")
    assert costs == {"Ana Silva": both, "Bo Li": both, "Cy Roy": none, "Di Fox": none}
    assert "Handed in nothing: Di Fox" in said and "only skipped files: Cy Roy" in said


@pytest.mark.parametrize(
    ("file", "student"),
    [
        ("ana_maria_03_cost", "Ana Maria"),
        ("ana_03_cost", "Ana"),
        ("cs_101_20240002_03_cost", "Bo Li (20240002)"),
        ("bo_li_20240003", "Bo Li (20240003)"),
        ("bo_li_03_cost", None),
        ("banana_03_cost", None),
        ("ana_jones_03_cost", None),
        ("ana_maria_jones/03_cost", None),
        ("week1/ana_03_cost_final", "Ana"),
        ("final_20240002", "Bo Li (20240002)"),
        ("Ana Jones_5_assignsubmission_file/x", None),
        ("ana_and_20240002", None),
        ("ana_and_diana", None),
        ("diana_03_cost", "Diána"),
    ],
)
def test_a_file_must_fit_exactly_one_student_of_the_list(run, capsys, file, student):
    Path("list.csv").write_bytes(
        "name,id\nAna,\nAna Maria,\nDiána,\nBo Li,20240002.0\nBo Li,20240003".encode()
    )
    hand_in(f"{file}.ipynb")
    if student:
        rows = run("--roster", "list.csv")[1]
        assert [name for name in rows if rows[name]["cost"]] == [student]
    else:
        assert main(["report", "class", "--roster", "list.csv"]) == 1
        assert file in capsys.readouterr().out


def test_a_name_off_the_list_is_settled_by_the_option_shown_or_by_a_new_line(run, capsys):
    Path("list.csv").write_text("Ana\nBo Li\nCy")
    hand_in_all("hw3_ana_jones hw3_bo_li hw3_cy")
    assert main(["report", "class", "--roster", "list.csv"]) == 1
    options = offered(capsys.readouterr().out)
    assert options == ["--same", "ana", "hw 3 ana jones"]
    assert run("--roster", "list.csv", *options)[1]["Ana"]["cost"] == "right"
    Path("list.csv").write_text("Ana\nBo Li\nCy\nAna Jones")
    rows = run("--roster", "list.csv")[1]
    assert (rows["Ana"]["cost"], rows["Ana Jones"]["cost"]) == ("", "right")


def test_a_first_row_that_may_be_headings_is_asked_about(run, capsys):
    hand_in("ana_silva.ipynb")
    Path("list.csv").write_text("Vorname;Nachname\nAna;Silva\nBo;Li")
    assert main(["report", "class", "--roster", "list.csv"]) == 1
    assert "Is Vorname Nachname a student?" in capsys.readouterr().out
    Path("list.csv").write_text("Name\nBo;Li\nAna;Silva")
    assert list(run("--roster", "list.csv")[1]) == ["Ana, Silva", "Bo, Li"]


def test_rows_that_are_not_students_are_named_and_not_counted(run):
    Path("list.csv").write_bytes("姓名,学号\n李明,1001\n王芳,1002\n1003,\nTotal,3".encode())
    hand_in("李明03_cost.ipynb")
    said, rows = run("--roster", "list.csv")
    assert list(rows) == ["'1003", "李明 1001", "王芳 1002"]
    assert "class list: 姓名 学号" in said and "class list: Total 3" in said


@pytest.mark.parametrize("form", ["Bo Li_{0}_assignsubmission_file/x", "libo_{0}_9{0}_x"])
def test_namesakes_in_one_download_are_not_merged_by_a_list(run, form):
    hand_in_all(f"{form.format(511)}|{form.format(512)}")
    Path("list.csv").write_text("Bo Li\nBo Li")
    assert main(["report", "class", "--roster", "list.csv"]) == 1
    Path("list.csv").write_text("name,id\nBo Li,511\nBo Li,512")
    assert [row["cost"] for row in run("--roster", "list.csv")[1].values()] == ["right", "right"]


def test_an_error_before_the_exercises_is_shown(run):
    notebook = json.loads(LESSONS[2].read_bytes())
    first = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    first["outputs"] = [{"output_type": "error", "ename": "ModuleNotFoundError"}]
    Path("class/ana.ipynb").write_text(json.dumps(notebook))
    assert "ana.ipynb has an error outside its exercises: ModuleNotFoundError" in run()[0]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("source", ["class", "class/download.zip"])
def test_a_zip_is_read_as_downloaded_and_never_unpacked(capsys, monkeypatch, source):
    monkeypatch.setattr(hand_ins, "LARGEST_MB", 1)
    work = VERSION_1.read_bytes()
    files = {
        "José Paz_11_assignsubmission_file/03_cost.ipynb": work,
        "Bo_12_assignsubmission_file/mine.zip": zipped({"../../x.ipynb": work, "deep.zip": b""}),
        "Cy_13_assignsubmission_file/huge.ipynb": b" " * 1_000_001,
        "Cy_13_assignsubmission_file/cut.zip": zipped({"x.ipynb": work})[:99],
        "Cy_13_assignsubmission_file/odd.zip": zipped({"x.ipynb": work}, zipfile.ZIP_BZIP2),
        "__MACOSX/._x.ipynb": b"",
    }
    Path("class/download.zip").write_bytes(zipped(files))
    assert main(["report", source]) == 0
    said = capsys.readouterr().out
    assert "Students: 2\n\nBo_12\n  passed: sigmoid" in said and "\nJosé Paz_11\n" in said
    assert said.count("Skipped") == 4 and "larger than 1 MB" in said and "compression" in said
    assert [path.name for path in Path().rglob("*")] == ["class", "download.zip"]


def test_zips_unpack_only_so_far(capsys, monkeypatch):
    monkeypatch.setattr(hand_ins, "UNPACKED_MB", 1)
    padded = VERSION_1.read_bytes() + b" " * 600_000
    Path("all.zip").write_bytes(zipped({"a.ipynb": padded, "b.ipynb": padded}))
    main(["report", "all.zip"])
    assert "Skipped b.ipynb: the zips unpack to more than 1 MB" in capsys.readouterr().out


PRINTED = {"output_type": "stream", "name": "stdout", "text": "done"}


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({"outputs": [PRINTED]}, "no saved result"),
        ({"outputs": [], "execution_count": None}, "no saved result"),
        ({"outputs": [], "source": "def cost(w, X, y): ..."}, "no saved result"),
        ({"outputs": [{"output_type": "error", "ename": "SyntaxError"}]}, "stuck on an error"),
        (
            {"outputs": [{"output_type": "error", "ename": "<class 'SyntaxError'>"}]},
            "stuck on an error",
        ),
        ({"outputs": [{"data": {RECORD_TYPE: record()}}, PRINTED]}, "right"),
    ],
)
def test_an_exercise_that_was_handed_in_is_never_missing(run, change, state):
    notebook = json.loads(LESSONS[2].read_bytes())
    next(cell for cell in notebook["cells"] if 'check("cost"' in "".join(cell["source"])).update(
        change
    )
    Path("class/ana.ipynb").write_text(json.dumps(notebook))
    said, rows = run()
    assert (rows["ana"]["cost"], rows["ana"]["safe_cost"]) == (state, "not attempted")
    assert ("stuck on an error: cost (SyntaxError)" in said) == ("stuck" in state)
    assert [line[-2:] for line in said.splitlines() if line.startswith("cost")] == [" 0"]


@pytest.mark.parametrize(
    "other",
    [{"outputs": []}, {"outputs": [{"data": {RECORD_TYPE: record("cost", "not attempted")}}]}],
)
def test_a_repeat_that_was_left_alone_does_not_hide_an_error(run, other):
    cell = {"cell_type": "code", "source": 'helpers.check("cost", cost)'}
    stuck = {"outputs": [{"output_type": "error", "ename": "SyntaxError"}]}
    Path("class/ana.ipynb").write_text(json.dumps({"cells": [cell | stuck, cell | other]}))
    assert run()[1]["ana"]["cost"] == "stuck on an error"


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "name,mark\nana,7\n",
        lambda text: text + "see me,,,\r\n",
        lambda text: text.replace('"right"', '"right, but late"'),
        lambda text: text.replace('"files"', '"files","mark"'),
        lambda text: text.replace('""', "see me"),
    ],
)
def test_the_csv_replaces_only_an_unedited_report(run, capsys, edit):
    hand_in("ana.ipynb")
    run()
    hand_in("bo.ipynb")
    assert list(run()[1]) == ["ana", "bo"]
    mine = edit(Path("out.csv").read_bytes().decode()).encode()
    Path("out.csv").write_bytes(mine)
    assert main(["report", "class", "--csv", "out.csv"]) == 1
    assert Path("out.csv").read_bytes() == mine and "new name" in capsys.readouterr().err


def test_clutter_is_ignored_without_a_word(run):
    for file in ["a/x", "a/.ipynb_checkpoints/x-checkpoint", "__MACOSX/a/x", "a/._x"]:
        hand_in(f"{file}.ipynb")
    said, rows = run()
    assert [row["files"] for row in rows.values()] == ["a/x.ipynb"] and "Skipped" not in said


BAD_FILES = {
    "empty.ipynb": (b"", "not valid JSON"),
    "cut.ipynb": (VERSION_1.read_bytes()[:500], "not valid JSON"),
    "binary.ipynb": (b"PK\x03\x04\xff\xfe", "not valid JSON"),
    "deep.ipynb": (b"[" * 200_000, "not valid JSON"),
    "list.ipynb": (b"[]", "not laid out as a Jupyter notebook"),
    "odd.ipynb": (b'{"cells": [{"outputs": [7]}]}', "not laid out as a Jupyter notebook"),
    "foreign.ipynb": (b'{"cells": []}', "it holds no check results"),
    "work.pdf": (b"%PDF", "not an .ipynb file"),
    "work.zip": (b"PK", "File is not a zip file"),
    "huge.ipynb": (b" " * 1_000_001, "larger than 1 MB"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_and_skipped(run, monkeypatch, name):
    monkeypatch.setattr(hand_ins, "LARGEST_MB", 1)
    content, reason = BAD_FILES[name]
    hand_in("learner01.ipynb")
    Path("class", name).write_bytes(content)
    said, rows = run()
    assert f"Skipped {name}: {reason}" in said and list(rows) == ["learner01"]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (record() | {"version": 2}, "version 2; update logreg-course"),
        ({"version": 3}, "version 3; update logreg-course"),
        (record() | {"version": "1"}, "damaged"),
        (record() | {"verdict": ["right"]}, "damaged"),
        (record() | {"exercise": None}, "damaged"),
        (record() | {"mistakes": "slipped"}, "damaged"),
        (record() | {"mistakes": [{}]}, "damaged"),
        ("right", "damaged"),
    ],
)
def test_a_newer_or_damaged_record_is_named_and_not_read(run, bad, reason):
    hand_in("learner01.ipynb", record() | {"added later": True})
    hand_in("learner02.ipynb", record(), bad)
    said, rows = run()
    assert "Skipped learner02.ipynb" in said and reason in said and list(rows) == ["learner01"]


def test_control_characters_reach_neither_terminal_nor_csv(run):
    text = "x\x1b[2J\r\x9b\u202e\ud800"
    hand_in("学生\u202e01.ipynb", record(text, "named mistake", text))
    said, rows = run()
    assert said.replace("\n", "").isprintable() and r"x\x1b[2J\r\x9b\u202e\ud800" in said
    assert list(rows) == [r"学生\u202e01"]


if os.name != "nt":  # Windows has no such files.

    def test_odd_entries_are_named_safely(run):
        hand_in("a\x1b[2J\n.ipynb")
        os.mkfifo("class/pipe\x07.ipynb")
        Path("class/loop").symlink_to(".")
        said, rows = run()
        assert list(rows) == [r"a\x1b[2J\n"]
        assert r"Skipped pipe\x07.ipynb" in said and "Skipped loop" in said

    def test_the_csv_is_not_written_through_a_link_to_a_notebook():
        before = hand_in("a.ipynb").read_bytes()
        Path("out.csv").symlink_to("class/a.ipynb")
        assert main(["report", "class", "--csv", "out.csv"]) == 1
        assert Path("class/a.ipynb").read_bytes() == before


@pytest.mark.parametrize("name", ["=1+1", "+1", "@a", "007", "1e5", "1-2"])
def test_names_stay_text_in_the_csv(run, name):
    hand_in(f"{name}.ipynb", record("-2+3", "named mistake", "slipped"))
    row = run()[1][f"'{name}"]
    assert row["'-2+3"] == "named mistake"
    assert row["mistakes"].startswith("'") and row["files"].startswith("'")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("class --csv class/a.ipynb", "Give --csv a .csv file"),
        ("class --csv nowhere/out.csv", "out.csv"),
        ("class/a.ipynb", "is not a folder"),
        ("class --same a b", "as they were shown"),
        ("nowhere", "is not a folder"),
        ("empty", "No notebook in empty holds check results"),
    ],
)
def test_a_bad_request_names_its_cause(capsys, words, cause):
    before = hand_in("a.ipynb").read_bytes()
    Path("empty").mkdir()
    assert main(["report", *words.split()]) == 1
    assert cause in capsys.readouterr().err
    assert Path("class/a.ipynb").read_bytes() == before
