"""The files that a class handed in, from folders and zips. Nothing is unpacked onto the disk."""

import io
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from coursekit.command.saved import Notebook, read_notebook

LARGEST_MB, UNPACKED_MB, DEEPEST_ZIP = 50, 5000, 2
UNREADABLE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


def _is_clutter(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


class HandIns:
    """Notebooks by their path, in which a zip counts as a folder; and why the rest was skipped."""

    def __init__(self, source: Path) -> None:
        self.notebooks: dict[str, Notebook] = {}
        self.skipped: dict[str, str] = {}
        self.unpacked = 0
        if source.is_dir():
            self._add_folder(source, "")
        elif source.is_file() and source.suffix.lower() == ".zip":
            try:
                self._add_zip(source, "", depth=1)
            except UNREADABLE as error:
                raise ValueError(f"Cannot read {source} ({error}). Try unzipping it.") from None
        else:
            raise ValueError(f"{source} is not a folder or a zip. Put the notebooks in one.")

    def _add_folder(self, folder: Path, prefix: str) -> None:
        for path in sorted(each for each in folder.iterdir() if not _is_clutter(each.name)):
            if path.is_dir() and not path.is_symlink():
                self._add_folder(path, f"{prefix}{path.name}/")
            elif path.is_file():
                self._add(prefix + path.name, path.stat().st_size, partial(open, path, "rb"), 0)
            else:
                self.skipped[prefix + path.name] = "not an ordinary file"

    def _add_zip(self, source: Path | IO[bytes], prefix: str, depth: int) -> None:
        with zipfile.ZipFile(source, metadata_encoding="utf-8") as archive:
            for entry in archive.infolist():
                path = entry.filename.replace("\\", "/").removeprefix("./")
                if not path.endswith("/") and not any(map(_is_clutter, path.split("/"))):
                    opener = partial(self._open_entry, archive, entry)
                    self._add(prefix + path, entry.file_size, opener, depth)

    def _open_entry(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
        self.unpacked += entry.file_size
        if self.unpacked > UNPACKED_MB * 1_000_000:
            raise ValueError(f"the zips unpack to more than {UNPACKED_MB} MB; unzip them first")
        # zipfile puts no bound on what the other methods unpack at one go.
        if entry.flag_bits & 1 or entry.compress_type > zipfile.ZIP_DEFLATED:
            raise ValueError("it has a password or an unusual compression; unzip it first")
        return archive.open(entry)

    def _add(self, name: str, size: int, opener: Callable[[], IO[Any]], depth: int) -> None:
        try:
            if name.lower().endswith(".zip") and depth < DEEPEST_ZIP:
                with io.BytesIO(_read(size, opener)) if depth else opener() as file:
                    self._add_zip(file, f"{name[:-4]}/", depth + 1)
            elif name.lower().endswith(".ipynb"):
                notebook = read_notebook(_read(size, opener))
                if name in self.notebooks:  # As when a zip lies beside its own unzipped folder.
                    notebook.findings += self.notebooks[name].findings
                self.notebooks[name] = notebook
            else:
                self.skipped[name] = "not an .ipynb file"
        except UNREADABLE as error:
            self.skipped[name] = str(error)


def _read(size: int, opener: Callable[[], IO[bytes]]) -> bytes:
    if size > LARGEST_MB * 1_000_000:
        raise ValueError(f"larger than {LARGEST_MB} MB")
    with opener() as file:
        return file.read(size)
