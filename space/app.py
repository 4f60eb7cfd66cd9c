"""The Gradio demo: `python space/app.py`."""

import base64
import json
import os
import uuid
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr

import spancoref
from spancoref import BUNDLED_MODELS, MODEL_VARIABLE, Resolver
from spancoref.data import format_result, read_upload
from spancoref.rendering import HEAD, escape, show_rewritten

FOLDER = Path(__file__).parent
MAX_CHARACTERS = 50_000  # about ten seconds on two cores, so that nobody waits long behind another user
BYTES_SENT = 5 * MAX_CHARACTERS  # of an upload; more than any text within the limit has
EXAMPLES: dict[str, str] = json.loads((FOLDER / "examples.json").read_text(encoding="utf-8"))
MODEL_LABELS = {"default": "Balanced (default)", "fast": "Fastest (fast)", "large": "Hard pronouns (large)"}
SCHEME_LABELS = {"gum": "Every entity (gum)", "litbank": "People and places (litbank)", "ontonotes": "OntoNotes rules"}
HINT = "Type or paste a text, upload a file, or pick an example."
TOO_LONG = (
    f"The demo takes up to {MAX_CHARACTERS:,} characters; shorten the text, or install spancoref for whole books."
)
# On a phone the result lies below the settings.
SHOW_RESULT = """() => {
  const result = document.getElementById("result");
  if (result.getBoundingClientRect().top > innerHeight - 160) result.scrollIntoView();
}"""
# Gradio's own grey and blue are too pale to read.
THEME = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]).set(
    body_text_color_subdued="*neutral_600",
    input_placeholder_color="*neutral_500",
    input_placeholder_color_dark="*neutral_400",
    button_primary_background_fill="*primary_600",
    button_primary_background_fill_hover="*primary_700",
)

load_once = cache(spancoref.load)


def analyse(model: Resolver, text: str, **options: Any) -> dict[str, Any]:
    """The result of `predict` with the text, its rewritten form and the edits."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    return {"text": text, **model.predict(text, progress=False, rewrite=True, **options)}


def notice(message: str) -> str:
    return f'<p class="notice" role="status">{escape(message)}</p>'


def downloads(text: str, result: dict[str, Any]) -> str:
    """The files travel inside the page, so the server keeps no user's text on disk."""
    files = {
        "JSON": ("coreference.json", json.dumps(result, ensure_ascii=False)),
        "CoNLL": ("coreference.conll", format_result(text, result)),
    }
    for table, rows in spancoref.tables(text, result).items():
        files[f"{table}.csv"] = (f"{table}.csv", spancoref.table_csv(table, rows))
    links = (
        f'<a download="{name}" aria-label="Download {label}" href="data:application/octet-stream;base64,'
        f'{base64.b64encode(content.encode(errors="backslashreplace")).decode()}">{label}</a>'
        for label, (name, content) in files.items()
    )
    return f'<p class="downloads">Download {"".join(links)}</p>'


def view(
    text: str | None, name: str, scheme: str, singletons: bool, threshold: float, rewrite_threshold: float
) -> tuple[str, str]:
    """The reader with the downloads, and the rewritten text."""
    if not text or not text.strip():
        return notice(HINT), ""
    try:
        options = {"scheme": scheme, "singletons": singletons, "threshold": threshold}
        result = analyse(load_once(name), text, rewrite_threshold=rewrite_threshold, **options)
    except ValueError as error:
        return notice(str(error)), ""
    reader = spancoref.show(text, result | {"edits": None})  # the edits have their own place, under their slider
    return downloads(text, result) + reader.html, show_rewritten(text, result).html


def fill(text: str) -> tuple[str, str, str]:
    """A text for the box, no message, and a new revision."""
    return text, "", uuid.uuid4().hex


def fill_from_file(file: gr.EventData) -> tuple[Any, str, Any]:
    if file.content is None:
        return gr.skip(), notice(f"{file.name} can't be opened; choose another file."), gr.skip()
    try:
        return fill(read_upload(file.name, base64.b64decode(file.content), MAX_CHARACTERS))
    except ValueError as error:
        return gr.skip(), notice(str(error)), gr.skip()


def scheme_choices(model: Resolver) -> list[tuple[str, str]]:
    return [(SCHEME_LABELS.get(scheme, scheme), scheme) for scheme in model.schemes]


def change_model(name: str, scheme: str) -> tuple[Any, Any, str]:
    """The model's schemes, its threshold for rewriting, and a new revision."""
    try:
        model = load_once(name)
    except ValueError:
        return gr.skip(), gr.skip(), uuid.uuid4().hex  # `view` says why
    schemes = gr.update(choices=scheme_choices(model), value=scheme if scheme in model.schemes else model.schemes[0])
    return schemes, model.rewrite_threshold, uuid.uuid4().hex


def build_app(names: Sequence[str]) -> gr.Blocks:
    """Offers the models of these names. The first is loaded at once and serves the API; the others on first use."""
    model = load_once(names[0])

    def predict(text: str, scheme: str = "", singletons: bool = True, threshold: float = 0.0) -> dict[str, Any]:
        """Find the coreference clusters of a text, and rewrite its pronouns."""
        try:
            return analyse(model, text, scheme=scheme or None, singletons=singletons, threshold=threshold)
        except ValueError as error:
            raise gr.Error(escape(str(error)), print_exception=False) from error

    first = next(iter(EXAMPLES.values()))
    first_reader, first_rewritten = view(first, names[0], model.schemes[0], False, 0.0, model.rewrite_threshold)
    plain: dict[str, Any] = {"apply_default_css": False, "js_on_load": None}
    with gr.Blocks(title="spancoref", analytics_enabled=False) as app:
        gr.Markdown("# spancoref\nWhich words mean the same person or thing?")
        with gr.Row():
            with gr.Column(scale=3, min_width=280):
                text = gr.Textbox(first, label="Text", placeholder=HINT, lines=7, max_lines=7, elem_id="text")
                with gr.Row(elem_id="examples"):
                    examples = {name: gr.Button(name, size="sm") for name in EXAMPLES}
                    upload = gr.HTML(
                        '<button type="button">Upload a file</button><input type="file" hidden>',
                        js_on_load=(FOLDER / "upload.js").read_text(encoding="utf-8"),
                        bytes_sent=BYTES_SENT,
                        elem_id="upload",
                    )
                button = gr.Button("Resolve", variant="primary")
            with gr.Column(scale=1, min_width=280):
                models = [(MODEL_LABELS.get(name, Path(name).name), name) for name in names]
                name = gr.Dropdown(models, value=names[0], label="Model", filterable=False, interactive=len(names) > 1)
                scheme = gr.Dropdown(scheme_choices(model), value=model.schemes[0], label="Scheme", filterable=False)
                singletons = gr.Checkbox(False, label="Show entities mentioned once")
                threshold = gr.Slider(0, 1, value=0, step=0.05, label="Link threshold")
        with gr.Column(elem_id="result"):
            message = gr.HTML(elem_id="message", **plain)
            reader = gr.HTML(first_reader, **plain)
            with gr.Column(elem_id="rewriting"):
                gr.Markdown("## With pronouns replaced")
                sure = gr.Slider(
                    0,
                    1,
                    value=model.rewrite_threshold,
                    step=0.01,
                    label="Rewriting threshold",
                    info="A pronoun is replaced only if the model is at least this sure of it.",
                )
                rewritten = gr.HTML(first_rewritten, **plain)

        # One request at a time has all the cores; the queue holds the others.
        shared: dict[str, Any] = {"concurrency_id": "model", "concurrency_limit": 1}
        private: dict[str, Any] = {"api_visibility": "private", "trigger_mode": "always_last"}
        # Only one event writes the result, and it reads the box. What else changes the box or the model asks for that
        # event with a new revision, so that no slower request can leave another text's result behind.
        revision = gr.State("")
        settings = [scheme, singletons, threshold, sure]
        triggers = [button.click, text.submit, revision.change, *(setting.change for setting in settings)]
        gr.on(triggers, view, [text, name, *settings], [reader, rewritten], **shared, **private)
        name.change(
            change_model, [name, scheme], [scheme, sure, revision], show_progress_on=reader, **shared, **private
        )
        filling = {**private, "outputs": [text, message, revision], "show_progress": "hidden"}
        for label, example in examples.items():
            example.click(lambda chosen=EXAMPLES[label]: fill(chosen), **filling)
        upload.upload(fill_from_file, **filling).then(None, js=SHOW_RESULT)
        gr.on([button.click, text.submit], None, outputs=message, js='() => ""')
        gr.on([button.click, text.submit, *(example.click for example in examples.values())], None, js=SHOW_RESULT)
        gr.api(predict, api_name="predict", **shared)
    return app


if __name__ == "__main__":
    own = os.environ.get(MODEL_VARIABLE)
    build_app([own] if own else sorted(BUNDLED_MODELS, key=lambda name: name != "default")).queue(max_size=64).launch(
        theme=THEME,
        css_paths=FOLDER / "app.css",
        head=HEAD,
        max_file_size="1mb",
        ssr_mode=False,
    )
