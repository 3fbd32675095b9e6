"""As much of the Hugging Face Hub as its client needs to push and load models and datasets, on the loopback address."""

import base64
import hashlib
import json
import os
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

USER = "tester"
TOKEN = "hf_loopback"
_LFS_SUFFIXES = (".safetensors", ".parquet", ".onnx", ".bin")
_REPO = r"(?P<name>[^/]+/[^/]+)"
_API = rf"/api/(?P<kind>model|dataset)s/{_REPO}"
_SITE = rf"(?:/(?P<kind>dataset)s)?/{_REPO}"
_ROUTES = [
    ("GET", r"/api/whoami-v2", "whoami"),
    ("POST", r"/api/repos/create", "create"),
    ("POST", r"/api/validate-yaml", "validate"),
    ("POST", rf"{_API}/preupload/[^/]+", "preupload"),
    ("POST", rf"{_SITE}\.git/info/lfs/objects/batch", "lfs_batch"),
    ("PUT", r"/lfs/(?P<oid>\w+)", "lfs_put"),
    ("POST", rf"{_API}/commit/[^/]+", "commit"),
    ("PUT", rf"{_API}/settings", "settings"),
    ("GET", rf"{_API}(?:/revision/(?P<revision>[^/]+))?", "info"),
    ("GET", rf"{_API}/tree/(?P<revision>[^/]+)(?:/(?P<path>.*))?", "tree"),
    ("POST", rf"{_API}/paths-info/(?P<revision>[^/]+)", "paths_info"),
    ("GET", rf"{_SITE}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", "resolve"),
    ("GET", r"/downloads/(?P<path>[^/]+)", "download"),
]


@dataclass
class Repository:
    private: bool
    files: dict = field(default_factory=dict)  # path: bytes, as of the last commit
    commits: list = field(default_factory=list)  # their messages
    sha: str = field(default_factory=lambda: os.urandom(20).hex())
    earlier: dict = field(default_factory=dict)  # the files of each earlier commit, by its sha


class Hub:
    """
    Attributes:
        models, datasets: Each kind's repositories, by "user/name".
        downloads: Plain files by name, served at `{url}/downloads/{name}`.
        requests: The (method, path) of every request.
        fail_uploads: Set it, and uploads are refused until it is cleared.
    """

    def __init__(self):
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def reset(self):
        self.models, self.datasets, self.downloads, self.blobs = {}, {}, {}, {}
        self.requests = []
        self.fail_uploads = False

    def repositories(self, kind):
        return self.datasets if kind == "dataset" else self.models


class _Refusal(Exception):
    """Its arguments are a status, a message and the Hub's error code."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # a client may hang up at any time
            super().handle()

    def answer(self):
        self.hub = self.server.hub
        url = urlsplit(self.path)
        self.query = parse_qs(url.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.hub.requests.append((self.command, url.path))
        try:
            for method, pattern, action in _ROUTES:
                if method == self.command.replace("HEAD", "GET") and (match := re.fullmatch(pattern, url.path)):
                    return getattr(self, action)(**{k: v and unquote(v) for k, v in match.groupdict().items()})
            raise _Refusal(404, f"no route for {self.command} {url.path}", "")
        except _Refusal as refusal:
            status, message, code, *headers = refusal.args
            self.reply({"error": message}, status, {"X-Error-Code": code, "X-Error-Message": message, **dict(headers)})

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def reply(self, content, status=200, headers=()):
        is_json = not isinstance(content, bytes)
        content = json.dumps(content).encode() if is_json else content
        self.send_response(status)
        kind = "application/json" if is_json else "application/octet-stream"
        for name, value in {"Content-Type": kind, "Content-Length": len(content), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def check_token(self):
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise _Refusal(401, "Invalid username or password.", "")

    def check_upload(self):
        self.check_token()
        if self.hub.fail_uploads:
            # The client would try again for minutes after a 5xx.
            raise _Refusal(403, "The storage quota is used up.", "")

    def find(self, kind, name, revision=None):
        repository = self.hub.repositories(kind).get(name)
        if repository is None or (repository.private and self.headers.get("Authorization") != f"Bearer {TOKEN}"):
            raise _Refusal(404, "Repository not found", "RepoNotFound")
        if revision in repository.earlier:
            return replace(repository, sha=revision, files=repository.earlier[revision])
        if revision not in (None, "main", repository.sha):
            raise _Refusal(404, "Revision not found", "RevisionNotFound")
        return repository

    def address(self, kind, name):
        return f"{self.hub.url}/{'datasets/' * (kind == 'dataset')}{name}"

    def whoami(self):
        self.check_token()
        self.reply({"type": "user", "name": USER, "orgs": [], "auth": {"accessToken": {"role": "write"}}})

    def create(self):
        self.check_token()
        asked = json.loads(self.body)
        kind, name = asked.get("type"), f"{asked.get('organization') or USER}/{asked['name']}"
        exists = name in self.hub.repositories(kind)
        self.hub.repositories(kind).setdefault(name, Repository(_asks_for_private(asked)))
        self.reply({"url": self.address(kind, name)}, 409 if exists else 200)

    def settings(self, kind, name):
        self.check_token()
        self.find(kind, name).private = _asks_for_private(json.loads(self.body))
        self.reply({})

    def validate(self):
        try:
            _card_header(json.loads(self.body)["content"])
        except yaml.YAMLError as error:
            return self.reply({"errors": [{"message": str(error)}]}, 400)
        self.reply({"errors": [], "warnings": []})

    def preupload(self, kind, name):
        self.find(kind, name)
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(_LFS_SUFFIXES) else "regular" for path in paths}
        self.reply({"files": [{"path": path, "uploadMode": modes[path], "shouldIgnore": False} for path in paths]})

    def lfs_batch(self, kind, name):
        self.check_upload()
        objects = [
            entry | {"actions": {"upload": {"href": f"{self.hub.url}/lfs/{entry['oid']}"}}}
            for entry in json.loads(self.body)["objects"]
        ]
        self.reply({"transfer": "basic", "objects": objects})

    def lfs_put(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise _Refusal(400, "The content does not match its hash.", "")
        self.hub.blobs[oid] = self.body
        self.reply({})

    def commit(self, kind, name):
        self.check_upload()
        repository = self.find(kind, name)
        repository.earlier[repository.sha] = dict(repository.files)
        for line in map(json.loads, self.body.splitlines()):
            action, value = line["key"], line["value"]
            if action == "header":
                repository.commits.append(value["summary"])
            elif action == "file":
                repository.files[value["path"]] = base64.b64decode(value["content"])
            elif action == "lfsFile":
                repository.files[value["path"]] = self.hub.blobs[value["oid"]]
            else:
                gone = value["path"].rstrip("/") + "/"
                repository.files = {k: v for k, v in repository.files.items() if not f"{k}/".startswith(gone)}
        repository.sha = os.urandom(20).hex()
        self.reply({"commitUrl": f"{self.address(kind, name)}/commit/{repository.sha}", "commitOid": repository.sha})

    def info(self, kind, name, revision):
        repository = self.find(kind, name, revision)
        card = _card_header(repository.files.get("README.md", b"").decode())
        siblings = [{"rfilename": path, "size": len(content)} for path, content in repository.files.items()]
        facts = {"id": name, "sha": repository.sha, "private": repository.private, "siblings": siblings}
        self.reply(facts | {"cardData": card} | {key: card.get(key) for key in ("pipeline_tag", "library_name")})

    def tree(self, kind, name, revision, path):
        entries = _entries(self.find(kind, name, revision))
        prefix = f"{path.strip('/')}/" if path else ""
        inside = [entry for entry in entries if entry["path"].startswith(prefix)]
        if prefix and not inside:
            raise _Refusal(404, "Entry not found", "EntryNotFound")
        recursive = self.query.get("recursive", [""])[0].lower() in ("true", "1")
        self.reply([entry for entry in inside if recursive or "/" not in entry["path"][len(prefix) :]])

    def paths_info(self, kind, name, revision):
        text = self.body.decode()
        paths = (json.loads(text) if text.startswith("{") else parse_qs(text)).get("paths", [])
        self.reply([entry for entry in _entries(self.find(kind, name, revision)) if entry["path"] in paths])

    def resolve(self, kind, name, revision, path):
        repository = self.find(kind, name, revision)
        if path not in repository.files:
            raise _Refusal(404, "Entry not found", "EntryNotFound", ("X-Repo-Commit", repository.sha))
        self.send_file(repository.files[path], {"X-Repo-Commit": repository.sha})

    def download(self, path):
        if path not in self.hub.downloads:
            raise _Refusal(404, "Not found", "")
        self.send_file(self.hub.downloads[path], {})

    def send_file(self, content, headers):
        headers = {"ETag": f'"{_git_hash(content)}"', **headers}
        if not (asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))):
            return self.reply(content, headers=headers)
        first = int(asked[1])
        part = content[first : int(asked[2]) + 1 if asked[2] else None]
        self.reply(part, 206, {"Content-Range": f"bytes {first}-{first + len(part) - 1}/{len(content)}", **headers})


def _asks_for_private(asked):
    return bool(asked.get("private")) or asked.get("visibility") == "private"


def _card_header(text):
    header = re.match(r"---\n(.*?)\n---", text, re.DOTALL)
    return (yaml.safe_load(header[1]) if header else None) or {}


def _git_hash(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


def _entries(repository):
    folders = {path[: slash.start()] for path in repository.files for slash in re.finditer("/", path)}
    return [{"type": "directory", "path": path, "oid": _git_hash(path.encode())} for path in sorted(folders)] + [
        {"type": "file", "path": path, "size": len(content), "oid": _git_hash(content)}
        for path, content in sorted(repository.files.items())
    ]
