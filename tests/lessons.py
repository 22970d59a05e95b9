"""Reading and running the lessons, for the tests."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))


def read(number):
    return nbformat.read(LESSONS[number - 1], as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def records(notebook):
    found = (each.get("data", {}) for each in outputs(notebook))
    kind = "application/vnd.logreg-course.check+json"
    return [data[kind] for data in found if kind in data]


def run(notebook, folder, then=""):
    """Run it in a fresh kernel, with one more cell at the end, and return all that it printed."""
    notebook.cells.append(nbformat.v4.new_code_cell(then))
    NotebookClient(notebook, timeout=300).execute(cwd=str(folder))
    assert [each.text for each in outputs(notebook) if each.get("name") == "stderr"] == []
    return "".join(each.get("text", "") for each in outputs(notebook))
