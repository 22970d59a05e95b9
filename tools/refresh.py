"""Run the lessons and store their outputs: python tools/refresh.py [NOTEBOOK ...]"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from coursekit.command.jupyter_extension import keep_still_pictures

ROOT = Path(__file__).resolve().parent.parent


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(
            notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
        ).execute(cwd=folder)
    keep_still_pictures(notebook)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    print("refreshed", path.name)


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or sorted(ROOT.glob("notebooks/*.ipynb")):
        refresh(lesson)
