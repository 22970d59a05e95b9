"""What a saved notebook shows of each exercise. It is read as JSON, and none of its code is run."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from coursekit.record import RECORD_TYPE, VERDICTS, as_record

NO_RESULT, STUCK = "no saved result", "stuck on an error"
# From worst to best. An untouched repeat of an exercise must not hide that it was worked on.
STATES = [VERDICTS[0], NO_RESULT, STUCK, *VERDICTS[1:]]
CHECK = re.compile(r"""^[^#\n]*?\bcheck\(\s*(?:name *= *)?["'](\w+)["']""", re.MULTILINE)


@dataclass
class Finding:
    exercise: str
    state: str
    mistakes: list[str] = field(default_factory=list)
    error: str = ""
    cell: str = ""


@dataclass
class Notebook:
    findings: list[Finding]
    cells: set[str]  # The ids, which outlast a new file name.
    other_errors: list[str]
    digest: int
    lesson: str = ""


def _error(cell: dict[str, Any]) -> str:
    """JupyterLite writes an error's name as <class 'NameError'>."""
    names = [out["ename"] for out in cell.get("outputs", []) if out.get("output_type") == "error"]
    return (names[0].removeprefix("<class '").removesuffix("'>") or "Error") if names else ""


def _findings(cell: dict[str, Any]) -> list[Finding]:
    outputs, place = cell.get("outputs", []), str(cell.get("id", ""))
    shown = [output.get("data", {}) for output in outputs]
    records = [as_record(data[RECORD_TYPE]) for data in shown if RECORD_TYPE in data]
    found = [Finding(r["exercise"], r["verdict"], r["mistakes"], cell=place) for r in records]
    error = _error(cell)
    source = "".join(cell.get("source", "")) if cell.get("cell_type") == "code" else ""
    for name in CHECK.findall(source):
        if all(name != finding.exercise for finding in found):
            found.append(Finding(name, STUCK if error else NO_RESULT, error=error, cell=place))
    return found


def read_notebook(content: bytes) -> Notebook:
    try:
        cells = json.loads(content)["cells"]
        findings = [finding for cell in cells for finding in _findings(cell)]
        others = {_error(cell) for cell in cells if _error(cell) and not _findings(cell)}
        ids = {cell["id"] for cell in cells if "id" in cell}
        return Notebook(findings, ids, sorted(others), hash(content))
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError(f"not valid JSON ({error})") from None
    except (KeyError, TypeError, AttributeError):
        raise ValueError("not laid out as a Jupyter notebook") from None


def best_states(findings: Iterable[Finding]) -> dict[str, str]:
    """Lesson 5 checks three earlier exercises again, so an exercise can have several."""
    best: dict[str, str] = {}
    for each in findings:
        best[each.exercise] = max(best.get(each.exercise, STATES[0]), each.state, key=STATES.index)
    return best
