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
import sys, time
from pathlib import Path
from loyallens.errors import InputError
from loyallens.models.resolve import Resolver
time.sleep = lambda _: None  # The library waits between its retries.
try:
    source = Resolver(Path(sys.argv[1]), refresh=True).source(sys.argv[2])
    print(source.revision, sorted(file.name for file in source.folder(complete=True).iterdir()))
except InputError as error:
    print(error)
"""


def handler_for(files, head, refused):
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
            elif status := refused.get(path.rpartition("/")[2]):
                self.reply(status, Retry_After=0)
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
    refused = {}
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler_for(files, head, refused))
    server.files, server.head, server.refused = files, head, refused
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def look_up(hub, tmp_path):
    def run(name, memo="memo", **extra):
        variables = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": TOKEN}
        variables |= {"HF_HOME": str(tmp_path / "home"), "NO_PROXY": "127.0.0.1", **extra}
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


def publish(hub, folder, subfolder):
    hub.files |= {f"{subfolder}/{file.name}": file.read_bytes() for file in folder.iterdir()}


def test_offline_only_what_decides_the_answers_must_be_cached(hub, look_up, base, tmp_path):
    publish(hub, base, "full")
    unread = ["LICENSE.txt", "sample_finetune.py", "merges.txt", "pytorch_model.bin"]
    hub.files |= {f"full/{name}": name.encode() for name in unread}
    assert "pytorch_model.bin" not in look_up("lab/many/full")
    cached = tmp_path / f"home/hub/models--lab--many/snapshots/{COMMIT}/full"
    for name in unread:
        (cached / name).unlink(missing_ok=True)
    assert look_up("lab/many/full", "second", HF_HUB_OFFLINE="1").startswith(COMMIT)
    (cached / "chat_template.jinja").unlink()
    assert "chat_template.jinja of lab/many is not" in look_up("lab/many/full", HF_HUB_OFFLINE="1")


@pytest.mark.parametrize("status", [403, 429])
def test_the_status_of_a_refused_download_is_shown(hub, look_up, status):
    hub.refused["adapter_model.safetensors"] = status
    assert f"HTTP {status} when asked for adapter_model.safetensors" in look_up("lab/many/one")


def test_an_adapter_beside_full_weights_is_refused_from_the_first_time(hub, look_up, base):
    publish(hub, base, "one")
    first = look_up("lab/many/one")
    assert "both an adapter and full weights" in first
    assert look_up("lab/many/one", "another audit") == first
