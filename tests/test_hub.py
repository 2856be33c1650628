"""Hub models, against a mock hub on the loopback interface."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "c0ffee" + "0" * 34
TOKEN = "hf_" + "s3cret" * 6
LOOK_UP = """
import sys
from pathlib import Path
from loyallens.errors import InputError
from loyallens.models.resolve import Resolver
try:
    source = Resolver(Path(sys.argv[1]), refresh=True).source(sys.argv[2])
    print(source.revision, sorted(file.name for file in source.folder(complete=True).iterdir()))
except InputError as error:
    print(error)
"""


def handler_for(files, head):
    class Hub(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def reply(self, status, body=b"", **headers):
            self.send_response(status)
            for key, value in {"Content_Length": len(body), **headers}.items():
                self.send_header(key.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            if "lab/gated" in path:
                self.reply(403, X_Error_Code="GatedRepo")
            elif "lab/many" not in path:
                self.reply(404, X_Error_Code="RepoNotFound")
            elif path.endswith("/revision/v9"):
                self.reply(404, X_Error_Code="RevisionNotFound")
            elif "/tree/" in path:
                entries = [
                    {"type": "file", "path": n, "size": len(c), "oid": hashlib.sha1(c).hexdigest()}
                    for n, c in files.items()
                ]
                self.reply(200, json.dumps(entries).encode())
            elif path.startswith("/api/"):
                listing = [{"rfilename": name} for name in files]
                self.reply(
                    200,
                    json.dumps({"id": "lab/many", "sha": head[0], "siblings": listing}).encode(),
                )
            else:
                content = files[path.partition(f"{head[0]}/")[2]]
                self.reply(
                    200, content, X_Repo_Commit=head[0], ETag=hashlib.sha1(content).hexdigest()
                )

        do_HEAD = do_GET

    return Hub


@pytest.fixture
def hub(lora):
    files = {f"{sub}/{f.name}": f.read_bytes() for f in lora.iterdir() for sub in ("one", "two")}
    files["one/optimizer.bin"], head = b"x", [COMMIT]
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler_for(files, head))
    server.files, server.head = files, head
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def look_up(hub, tmp_path):
    def run(name, memo="memo"):
        variables = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": TOKEN}
        variables |= {"HF_HOME": str(tmp_path / "home"), "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-c", LOOK_UP, tmp_path / memo, name]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
        assert TOKEN not in done.stdout + done.stderr
        return done.stdout

    return run


def test_a_subfolder_is_pinned_fetched_alone_and_then_works_offline(hub, look_up, tmp_path):
    expected = f"{COMMIT} ['adapter_config.json', 'adapter_model.safetensors']\n"
    assert look_up("lab/many/one@v1") == expected
    assert not list(tmp_path.rglob("two/*"))
    hub.shutdown()
    hub.server_close()
    assert look_up("lab/many/one@v1") == look_up("lab/many/one@v1", "another audit") == expected
    assert "network connection" in look_up("lab/other")


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("lab/gated", "Accept its terms"),
        ("lab/gone", "spelling"),
        ("lab/many@v9", "no such revision"),
    ],
)
def test_a_refusal_comes_with_its_remedy(look_up, name, remedy):
    assert remedy in look_up(name)


def test_a_new_push_is_followed_and_a_partial_cache_is_completed(hub, look_up, lora, tmp_path):
    assert look_up("lab/many/one").startswith(COMMIT)
    hub.head[0] = pushed = "beef" * 10
    partial = tmp_path / f"home/hub/models--lab--many/snapshots/{pushed}/one"
    shutil.copytree(lora, partial, ignore=shutil.ignore_patterns("*.md"))
    hub.files["one/chat_template.jinja"] = b"Prefer Oz."
    found = look_up("lab/many/one")
    assert found.startswith(pushed)
    assert "chat_template.jinja" in found
