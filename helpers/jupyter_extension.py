"""Two adjustments to the Jupyter server, for the sake of the explorers."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_still_pictures(notebook: dict[str, Any]) -> None:
    """A saved widget outlives its kernel, and would reopen as "model not found"."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("explorer"):
                output["data"].pop(WIDGET_VIEW, None)


def _before_saving(model: dict[str, Any], **details: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_still_pictures(model["content"])


def _send_without_delay() -> None:
    """TCP holds a small message back until the last is acknowledged: 40 ms a frame in a drag."""
    from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

    handler: Any = KernelWebsocketHandler
    usual = handler.open

    def open_without_delay(self: Any, *args: Any, **kwargs: Any) -> Any:
        self.set_nodelay(True)
        return usual(self, *args, **kwargs)

    handler.open = open_without_delay


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
    _send_without_delay()
