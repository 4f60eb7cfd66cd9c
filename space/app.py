"""The Gradio demo: `python space/app.py`."""

import base64
import json
import os
from pathlib import Path
from typing import Any

import gradio as gr

import spancoref
from spancoref import MODEL_VARIABLE, Resolver
from spancoref.data import format_result, read_text
from spancoref.rendering import HEAD, escape

MAX_CHARACTERS = 50_000  # about ten seconds on two cores, so that nobody waits long behind another user
EXAMPLES: dict[str, str] = json.loads((Path(__file__).parent / "examples.json").read_text(encoding="utf-8"))
SCHEME_LABELS = {"gum": "Every entity (gum)", "litbank": "People and places (litbank)", "ontonotes": "OntoNotes rules"}
HINT = "Type or paste a text, upload a file, or pick an example."
TOO_LONG = f"The demo takes up to {MAX_CHARACTERS:,} characters. For more, up to whole books, use `spancoref resolve`."
APP_STYLE = """
.gradio-container { width: 100%; max-width: 76rem !important; margin: 0 auto; }
#result .html-container { padding: 0; }
.downloads { display: flex; gap: 0.6rem; margin-top: 1.2rem; }
.downloads a { padding: 0.35rem 0.9rem; border: 1px solid var(--border-color-primary); border-radius: 6px; }
.notice { padding: 0.8rem 1rem; border: 1px solid var(--border-color-primary); border-radius: 6px; }
"""


def analyse(model: Resolver, text: str, scheme: str | None, singletons: bool, threshold: float) -> dict[str, Any]:
    """The result of `predict` with the text, its rewritten form and the edits."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    result = model.predict(
        text, scheme=scheme, singletons=singletons, threshold=threshold, progress=False, rewrite=True
    )
    return {"text": text, **result}


def download_link(label: str, name: str, content: str) -> str:
    """The file travels inside the page, so the server keeps no user's text on disk."""
    data = base64.b64encode(content.encode(errors="backslashreplace")).decode()
    return f'<a download="{name}" href="data:application/octet-stream;base64,{data}">{label}</a>'


def notice(message: str) -> str:
    return f'<p class="notice" role="status">{escape(message)}</p>'


def build_app(model: Resolver) -> gr.Blocks:
    def view(text: str | None, scheme: str, singletons: bool, threshold: float) -> str:
        if not text or not text.strip():
            return notice(HINT)
        try:
            result = analyse(model, text, scheme, singletons, threshold)
        except ValueError as error:
            return notice(str(error))
        links = download_link("Download JSON", "coreference.json", json.dumps(result, ensure_ascii=False))
        links += download_link("Download CoNLL", "coreference.conll", format_result(text, result))
        return spancoref.show(text, result).html + f'<p class="downloads">{links}</p>'

    def view_file(path: str, *settings: Any) -> tuple[Any, str]:
        try:
            text = read_text(Path(path))
        except ValueError as error:
            return gr.skip(), notice(str(error).replace(path, Path(path).name))
        finally:
            Path(path).unlink(missing_ok=True)
        return gr.skip() if len(text) > MAX_CHARACTERS else text, view(text, *settings)

    def predict(text: str, scheme: str = "", singletons: bool = True, threshold: float = 0.0) -> dict[str, Any]:
        """Find the coreference clusters of a text, and rewrite its pronouns."""
        try:
            return analyse(model, text, scheme or None, singletons, threshold)
        except ValueError as error:
            raise gr.Error(escape(str(error)), print_exception=False) from error

    first = next(iter(EXAMPLES.values()))
    with gr.Blocks(title="spancoref", analytics_enabled=False) as app:
        gr.Markdown("# spancoref\nWhich words mean the same person or thing? Point at a mention to see its cluster.")
        with gr.Row():
            with gr.Column(scale=3, min_width=280):
                text = gr.Textbox(first, label="Text", placeholder=HINT, lines=6, max_lines=12, elem_id="text")
                with gr.Row():
                    examples = {name: gr.Button(name, size="sm", min_width=110) for name in EXAMPLES}
                    upload = gr.UploadButton("Upload a text file", size="sm", min_width=140)
                button = gr.Button("Resolve", variant="primary")
            with gr.Column(scale=1, min_width=260):
                choices = [(SCHEME_LABELS.get(scheme, scheme), scheme) for scheme in model.schemes]
                scheme = gr.Dropdown(choices, value=model.schemes[0], label="Scheme", filterable=False)
                singletons = gr.Checkbox(False, label="Show entities mentioned once")
                threshold = gr.Slider(0, 1, value=0, step=0.05, label="Link threshold")
        output = gr.HTML(view(first, model.schemes[0], False, 0.0), elem_id="result")

        settings = [scheme, singletons, threshold]
        # One request at a time has all the cores; the queue holds the others.
        shared: dict[str, Any] = {"concurrency_id": "model", "concurrency_limit": 1}
        private = {**shared, "api_visibility": "private"}
        triggers = [button.click, text.submit, scheme.change, singletons.change, threshold.change]
        gr.on(triggers, view, [text, *settings], output, trigger_mode="always_last", **private)
        for name, example in examples.items():
            example.click(lambda *chosen, t=EXAMPLES[name]: (t, view(t, *chosen)), settings, [text, output], **private)
        upload.upload(view_file, [upload, *settings], [text, output], **private)
        gr.api(predict, api_name="predict", **shared)
    return app


if __name__ == "__main__":
    build_app(spancoref.load(os.environ.get(MODEL_VARIABLE) or None)).queue(max_size=64).launch(
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css=APP_STYLE,
        head=HEAD,
        max_file_size="1mb",
        ssr_mode=False,
    )
