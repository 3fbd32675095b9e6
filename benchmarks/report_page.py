"""How long does the report take to write, and to open in Chromium? python benchmarks/report_page.py FILE

The peer for writing is tagging and linking the same documents. The peer for opening is their bare text as a page.
"""

import shutil
import sys
import tempfile
import time
from html import escape
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from hanpane import Tagger
from hanpane.formats import read_documents, write_documents

RUNS = 5


def time_to_open(browser: Browser, path: Path) -> tuple[float, float]:
    """CPU seconds of all the browser's processes, and wall seconds, until the first frame that can be used."""
    session = browser.new_browser_cdp_session()

    def used() -> dict[int, float]:
        return {
            process["id"]: process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"]
        }

    with browser.new_page() as page:
        before, started = used(), time.perf_counter()
        page.goto(path.as_uri(), timeout=0)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        wall = time.perf_counter() - started
        return sum(seconds - before.get(id, 0) for id, seconds in used().items()), wall


tagger = Tagger(link=True, device="cpu", threads=1)
start = time.process_time()
documents = tagger.tag(list(read_documents(sys.argv[1])))
tagged = time.process_time()
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    report, bare = Path(folder, "report.html"), Path(folder, "bare.html")
    write_documents(documents, report, "html")
    writing = (time.process_time() - tagged) / (tagged - start)
    bare.write_text("<meta charset=utf-8>" + "".join(f"<p>{escape(d.text)}</p>" for d in documents), encoding="utf-8")
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
    runs = ([time_to_open(browser, path) for _ in range(RUNS)] for path in (report, bare))
    (opening, wall), (peer, _) = (map(median, zip(*times, strict=True)) for times in runs)
    print(f"{len(documents):,} documents, {report.stat().st_size / 1e6:.1f} MB")
    print(f"writing takes {writing:.2f} times the CPU time of tagging and linking")
    print(f"opening takes {wall:.2f} s, and {opening:.2f} CPU s, {opening / peer:.1f} times the bare text's")
