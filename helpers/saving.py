"""A Jupyter Server extension that saves each explorer as its still picture.

A saved widget outlives its kernel, and would reopen as "model not found".
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_still_pictures(notebook: dict[str, Any]) -> None:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("explorer"):
                output["data"].pop(WIDGET_VIEW, None)


def _before_saving(model: dict[str, Any], **details: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_still_pictures(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
