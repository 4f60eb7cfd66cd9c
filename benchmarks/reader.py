"""Time the reader's page in Chromium, for a text and for that text several times over.

python benchmarks/reader.py $COREF_DATA/books/oliver_twist.txt --times 1 10

With `--result book.json` the model reads the text once, and later runs take its result from that file.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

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
    quotations = [
        moved(quotation, copy) | {"speaker": quotation["speaker"] + copy * count}
        for copy in copies
        for quotation in result["quotations"]
        if quotation["speaker"] is not None
    ]
    edits, left = ([moved(item, copy) for copy in copies for item in result[key]] for key in ("edits", "left"))
    repeated = {"clusters": clusters, "antecedents": links, "quotations": quotations}
    return Reading("Benchmark", text * times, repeated, edits, left)


def processor_seconds(browser: Browser) -> dict[int, float]:
    """Of each of the browser's processes. Other work on the machine adds less to these than to the clock."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return {process["id"]: process["cpuTime"] for process in processes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--model", default="rules")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--result", type=Path, help="a JSON file that keeps the model's result between runs")
    arguments = parser.parse_args()
    text = read_text(arguments.text)
    if arguments.result and arguments.result.exists():
        result = json.loads(arguments.result.read_text(encoding="utf-8"))
    else:
        result = spancoref.load(arguments.model).predict(text, rewrite=True)
        if arguments.result:
            arguments.result.write_text(json.dumps(result), encoding="utf-8")

    print(f"{len(text):,} characters, {len(result['mentions']):,} mentions, {len(result['clusters']):,} entities")
    print("times  MB  write s  open s  open CPU s  first pin s  median frame ms  worst frame ms  load")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for times in arguments.times:
            path, reading, page = Path(folder) / "page.html", repeat(text, result, times), browser.new_page()
            start = time.perf_counter()
            path.write_text("".join(render_page([reading])), encoding="utf-8")
            write = time.perf_counter() - start

            before, start = processor_seconds(browser), time.perf_counter()
            page.goto(path.as_uri(), timeout=0)
            page.evaluate(DRAWN)
            opened = time.perf_counter() - start
            busy = sum(seconds - before.get(process, 0) for process, seconds in processor_seconds(browser).items())

            start = time.perf_counter()
            page.evaluate("document.querySelector('.sc-entity').click()")
            page.evaluate(DRAWN)
            pin = time.perf_counter() - start
            median, worst = page.evaluate(SCROLL)
            size = path.stat().st_size / 1e6
            row = f"{times:5} {size:3.0f} {write:8.1f} {opened:7.1f} {busy:11.1f} {pin:12.2f}"
            print(f"{row} {median:16.0f} {worst:15.0f} {os.getloadavg()[0]:5.1f}", flush=True)
            page.close()


if __name__ == "__main__":
    main()
