"""A small server on 127.0.0.1 that answers as the Hub's API does, for uploads and downloads."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

USER = "someone"
WRITE_TOKEN, READ_TOKEN = "stand-in-write", "stand-in-read"
_REPO = r"(?P<name>[\w.-]+/[\w.-]+)"
_API = rf"/api/(?P<kind>model|space)s/{_REPO}"


class Refusal(Exception):
    """Status, message, and perhaps an `X-Error-Code`."""


@dataclass
class Repo:
    private: bool = False
    sdk: str | None = None
    variables: dict = field(default_factory=dict)
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})  # each commit's files
    branches: dict = field(default_factory=lambda: {"main": "0" * 40})

    @property
    def files(self):
        return self.commits[self.branches["main"]]

    def commit(self, files, branch="main"):
        sha = hashlib.sha1(str(len(self.commits)).encode()).hexdigest()
        self.commits[sha], self.branches[branch] = files, sha
        return sha

    def commit_folder(self, folder):
        return self.commit({file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()})

    def clone(self, folder):
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


class Hub(ThreadingHTTPServer):
    spaces_need_a_plan = False
    private_by_default = False
    only_main = False  # as some mirrors are

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.large_files, self.requests = {}, {}, []

    def add(self, name, kind="model", **settings):
        return self.repos.setdefault((kind, name), Repo(**settings))


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        path = urlsplit(self.path).path
        self.server.requests.append((self.command, path))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.status, self.extra = 200, {}
        try:
            for methods, pattern, route in self.ROUTES:
                if self.command in methods and (match := re.fullmatch(pattern, path)):
                    content = route(self, **{key: unquote(value) for key, value in match.groupdict("").items()})
                    break
            else:
                raise Refusal(404, "Not found")
        except Refusal as refusal:
            self.status, message, *code = refusal.args
            content = {"error": message}
            self.extra = {"X-Error-Message": message} | ({"X-Error-Code": code[0]} if code else {})
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(self.status)
        for name, value in {"Content-Length": len(content), **self.extra}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass

    def find(self, kind, name, write=False):
        repo, known = self.server.repos.get((kind, name)), self.token in (WRITE_TOKEN, READ_TOKEN)
        if not repo or (repo.private and not known):
            raise Refusal(404 if known else 401, "Repository not found", "RepoNotFound")
        if write:
            self.check_right(name)
        return repo

    def check_right(self, name):
        if self.token not in (WRITE_TOKEN, READ_TOKEN):
            raise Refusal(401, "Invalid username or password.")
        if self.token == READ_TOKEN or not name.startswith(f"{USER}/"):
            raise Refusal(403, f"You don't have the rights to write under the namespace {name.split('/')[0]}")

    def at(self, kind, name, revision):
        repo = self.find(kind, name)
        sha = repo.branches.get(revision or "main", revision)
        if sha not in repo.commits or (self.server.only_main and sha != repo.branches["main"]):
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return sha, repo.commits[sha]

    def create(self):
        wish = json.loads(self.body)
        kind, name = wish.get("type", "model"), f"{wish['organization'] or USER}/{wish['name']}"
        self.check_right(name)
        if kind == "space" and self.server.spaces_need_a_plan:
            raise Refusal(402, "Hosting this Space needs a subscription.")
        self.status = 409 if (kind, name) in self.server.repos else 200
        private = wish["visibility"] == "private" if "visibility" in wish else self.server.private_by_default
        self.server.add(name, kind, private=private, sdk=wish.get("sdk"))
        return {"url": f"{self.server.address}/{'spaces/' * (kind == 'space')}{name}"}

    def info(self, kind, name, revision):
        sha, files = self.at(kind, name, revision)
        siblings = [{"rfilename": path} for path in files]
        return {"id": name, "sha": sha, "private": self.find(kind, name).private, "siblings": siblings}

    def tree(self, kind, name, revision, folder):
        files = self.at(kind, name, revision)[1]
        if folder and not any(path.startswith(folder) for path in files):
            raise Refusal(404, f"{folder} does not exist", "EntryNotFound")
        return [
            {"type": "file", "path": path, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
            for path, content in files.items()
            if path.startswith(folder)
        ]

    def download(self, name, revision, path):
        self.extra["X-Repo-Commit"], files = self.at("model", name, revision)
        if path not in files:
            raise Refusal(404, "Entry not found", "EntryNotFound")
        self.extra["ETag"] = f'"{hashlib.sha1(files[path]).hexdigest()}"'
        return files[path]

    def branch(self, kind, name, revision):
        repo = self.find(kind, name, write=True)
        repo.branches.setdefault(revision, repo.branches["main"])
        return {}

    def preupload(self, kind, name):
        self.find(kind, name, write=True)
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(".safetensors") else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]}

    def large_batch(self):
        def with_action(wanted):
            return {**wanted, "actions": {"upload": {"href": f"{self.server.address}/lfs/{wanted['oid']}"}}}

        return {"transfer": "basic", "objects": list(map(with_action, json.loads(self.body)["objects"]))}

    def large_file(self):
        self.server.large_files[hashlib.sha256(self.body).hexdigest()] = self.body
        return {}

    def commit(self, kind, name, revision):
        repo = self.find(kind, name, write=True)
        files = dict(self.at(kind, name, revision)[1])
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.server.large_files[value["oid"]]
            elif line["key"] == "deletedFile":
                del files[value["path"]]
        sha = repo.commit(files, revision)
        return {"commitOid": sha, "commitUrl": f"{self.server.address}/{name}/commit/{sha}"}

    def variable(self, kind, name):
        setting = json.loads(self.body)
        self.find(kind, name, write=True).variables[setting["key"]] = setting["value"]
        return {}

    ROUTES = [
        ("POST", "/api/repos/create", create),
        ("POST", "/api/validate-yaml", lambda self: {}),
        ("GET", rf"{_API}(?:/revision/(?P<revision>[^/]+))?", info),
        ("GET", rf"{_API}/tree/(?P<revision>[^/]+)/?(?P<folder>.*)", tree),
        ("POST", rf"{_API}/branch/(?P<revision>[^/]+)", branch),
        ("POST", rf"{_API}/preupload/[^/]+", preupload),
        ("POST", rf"{_API}/commit/(?P<revision>[^/]+)", commit),
        ("POST", rf"{_API}/variables", variable),
        ("POST", r".*\.git/info/lfs/objects/batch", large_batch),
        ("PUT", r"/lfs/\w+", large_file),
        ("GET HEAD", rf"/{_REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", download),
    ]
