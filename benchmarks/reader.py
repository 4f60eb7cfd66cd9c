"""Time the reader's page in Chromium, for a text and for that text several times over.

python benchmarks/reader.py $COREF_DATA/books/oliver_twist.txt --times 1 10
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

import spancoref
from spancoref.data import read_text
from spancoref.rendering.page import Reading, render_page

DRAWN = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The median and the worst of sixty frames of fast scrolling, in milliseconds.
SCROLL = """async () => {
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 60; ) {
    scrollBy(0, 120);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  frames.sort((a, b) => a - b);
  return [frames[30], frames[59]];
}"""


def repeat(text: str, result: dict[str, Any], times: int) -> Reading:
    """Each copy has entities of its own, so that the list grows with the text."""
    size, count = len(text), len(result["clusters"])

    def moved(item: dict[str, Any], copy: int) -> dict[str, Any]:
        return item | {"start": item["start"] + copy * size, "end": item["end"] + copy * size}

    copies = range(times)
    clusters = [
        cluster | {"id": cluster["id"] + copy * count, "mentions": [moved(m, copy) for m in cluster["mentions"]]}
        for copy in copies
        for cluster in result["clusters"]
    ]
    links = [link | {"mention": moved(link["mention"], copy)} for copy in copies for link in result["antecedents"]]
    edits = [moved(edit, copy) for copy in copies for edit in result["edits"]]
    return Reading("Benchmark", text * times, {"clusters": clusters, "antecedents": links}, edits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--model", default="rules")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    arguments = parser.parse_args()
    text = read_text(arguments.text)
    result = spancoref.load(arguments.model).predict(text, rewrite=True)

    print("times  MB  write s  open s  first pin s  median frame ms  worst frame ms")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for times in arguments.times:
            path, reading, page = Path(folder) / "page.html", repeat(text, result, times), browser.new_page()
            clock = [time.perf_counter()]
            path.write_text("".join(render_page([reading])), encoding="utf-8")
            clock.append(time.perf_counter())
            page.goto(path.as_uri(), timeout=0)
            page.evaluate(DRAWN)
            clock.append(time.perf_counter())
            page.evaluate("document.querySelector('.sc-entity').click()")
            page.evaluate(DRAWN)
            clock.append(time.perf_counter())
            write, opened, pin = (end - start for start, end in zip(clock, clock[1:], strict=False))
            median, worst = page.evaluate(SCROLL)
            size = path.stat().st_size / 1e6
            print(
                f"{times:5} {size:3.0f} {write:8.1f} {opened:7.1f} {pin:12.2f} {median:16.0f} {worst:15.0f}", flush=True
            )
            page.close()


if __name__ == "__main__":
    main()
