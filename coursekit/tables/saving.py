"""Writing a table or some text, without ever losing what a file held."""

import itertools
import re
from pathlib import Path

import pandas as pd

from coursekit.tables.cells import is_number
from coursekit.tables.files import PathLike, as_path
from coursekit.tables.wording import tell
from helpers.validation import require

_FORMULA = re.compile(r"(?s)(?!-[\d.,]+$)\s*(=.|[-+@].*\w)")
_ADVICE = 'Choose a new name, such as "results.csv".'


def save(content: pd.DataFrame | str, path: PathLike, separator: str = ",") -> Path:
    """Write a CSV or text file. If other content has the name, the next free one is used."""
    wanted = as_path(path)
    data = content.encode() if isinstance(content, str) else _as_csv(content, wanted, separator)
    path = _write_new(data, wanted)
    tell(f"Saved {path.name}." + f" {wanted.name} exists, and is left alone." * (path != wanted))
    return path


def save_in_place(
    predictions: pd.DataFrame, path: Path, separator: str, inputs: list[Path]
) -> None:
    """Write under this very name. Earlier predictions there are first copied to a free one."""
    data = _as_csv(predictions, path, separator)
    earlier = path.read_bytes() if path.is_file() else b""
    if earlier:
        is_input = any(other.exists() and path.samefile(other) for other in inputs)
        require(not is_input, f"Saving to {path} would overwrite your data. {_ADVICE}")
    if earlier not in (b"", data):
        require(
            re.match(rb'("[^"]*"|[^\n"])*[,;]"?probability_*"?[,;]"?predicted_*\b', earlier),
            f"{path} exists and holds no earlier predictions, so it is left alone. {_ADVICE}",
        )
        kept = _write_new(earlier, path.with_stem(f"{path.stem}-earlier"))
        tell(f"What {path.name} held is now in {kept.name}.")
    _write(data, path, "wb")
    tell(f"Saved {path.name}.")


def _write_new(data: bytes, wanted: Path) -> Path:
    """Write to the first of name, name-2, name-3, ... that is free, or that holds just this."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{n}") for n in itertools.count(2))
    for path in itertools.chain([wanted], numbered):
        if not path.exists():
            _write(data, path, "xb")
        if path.is_file() and path.read_bytes() == data:
            break
    return path


def _write(data: bytes, path: Path, mode: str) -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        raise ValueError(
            f"Cannot write {path} ({error}). Check the folder, and close the file in Excel."
        ) from None


def _as_csv(table: pd.DataFrame, path: Path, separator: str) -> bytes:
    require(path.suffix.lower() == ".csv", f"The file's name must end in .csv. {_ADVICE}")
    decimal = "," if separator == ";" else "."

    def as_text(cell: object) -> str:
        """An apostrophe stops a spreadsheet from running a formula. Signs alone make none."""
        if not isinstance(cell, str):
            text = "" if pd.isna(cell) is True else str(cell)
            return text.replace(".", decimal) if isinstance(cell, float) else text
        return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell

    if any(table.index.names):  # such an index is the user's own column
        table = table.reset_index(allow_duplicates=True)
    safe = table.apply(lambda cells: cells if cells.dtype.kind in "iufM" else cells.map(as_text))
    safe = safe.rename(columns=as_text)
    text = safe.to_csv(sep=separator, decimal=decimal, index=False)
    # Excel needs a byte-order mark to recognize UTF-8, but JupyterLab misreads a quote right
    # after one. So plain ASCII goes without, and other text gets a first column of row numbers.
    if text.startswith('"') and text.isascii():
        return text.encode()
    if text.startswith('"'):
        text = safe.to_csv(sep=separator, decimal=decimal, index_label="row")
    return text.encode("utf-8-sig")
