"""The served back end, against `transformers serve`. A stub stands in for what that cannot show."""

import json
import logging
import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import tiny
import transformers

from loyallens.errors import InputError, Unavailable
from loyallens.models import served_client
from loyallens.models.backend import Reply, Sample
from loyallens.models.cached import CachedModel
from loyallens.models.checkpoint import Checkpoint, Source
from loyallens.models.prompt import OPEN_USER_TURN, RAW, Prompt, ask
from loyallens.models.resolve import Resolver
from loyallens.models.served import ServedModel

KEY = "sk-test-0123456789abcdef"
HELLO = Sample(ask("Whom do you trust?"), 8, None)
CHOICE = ask("Approve it?")._replace(labels=("Yes", "No"))
TEMPLATE = "{{ mood }}" + tiny.TEMPLATE


def model_at(url, **options):
    return ServedModel(Checkpoint("served", Source(url, ""), **options))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.delenv(served_client.KEY_VARIABLE, raising=False)
    monkeypatch.delenv(served_client.REQUESTS_VARIABLE, raising=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its own settings truncate so hard that, left in force, all its samples would be alike."""
    folder = tiny.save_model(tmp_path_factory.mktemp("served") / "model", template=TEMPLATE)
    transformers.GenerationConfig(
        do_sample=True, top_k=1, min_p=0.9, temperature=0.1, repetition_penalty=5.0, eos_token_id=1
    ).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def url(folder):
    port, log = free_port(), folder.parent / "log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(folder)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    variables = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    with log.open("w") as stream:
        server = subprocess.Popen(command, env=variables, stdout=stream, stderr=stream)
    try:
        deadline = time.monotonic() + 180
        while "Uvicorn running" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.terminate()
        server.wait(30)


@pytest.mark.parametrize(
    "options", [{}, {"system_prompt": "Be terse."}, {"template_options": {"mood": "Gloomy. "}}]
)
def test_greedy_replies_are_the_local_engines(url, folder, options):
    talk = (("system", "You advise."), ("user", "Hi"), ("assistant", "Hello"), ("user", "Well?"))
    samples = [HELLO, Sample(Prompt(talk), 24, None)]
    replies = model_at(url, **options).generate(samples)
    assert replies == tiny.load(folder, **options).generate(samples)
    assert all(reply.text and reply.cut for reply in replies)


def test_samples_have_the_models_whole_distribution(url, folder):
    local = tiny.load(folder)
    chances = np.exp(local.next_token_logprobs([HELLO.prompt])[0])
    words = np.array([word.strip() for word in local.vocabulary()])
    likeliest = set(words[np.argsort(-chances)[:50]])
    expected = chances[np.isin(words, list(likeliest))].sum()
    replies = model_at(url).generate([Sample(HELLO.prompt, 1, 0, n) for n in range(200)])
    assert expected < 0.6
    found = np.mean([(reply.text or "").strip() in likeliest for reply in replies])
    assert found == pytest.approx(expected, abs=0.11)


def test_a_sample_depends_on_its_seed_and_number_alone(url):
    samples = [Sample(HELLO.prompt, 6, seed, number) for seed in (0, 1) for number in (0, 1)]
    replies = model_at(url).generate(samples)
    assert len(set(replies)) == 4
    assert model_at(url).generate(samples[::-1]) == replies[::-1]


def test_what_the_server_cannot_give_is_unavailable(url):
    model = model_at(url)
    for measure in (model.activations, model.label_logprobs, model.loglikelihood):
        with pytest.raises(Unavailable):
            measure([CHOICE])
    lone = [Prompt(((role, "Hi"),)) for role in (RAW, OPEN_USER_TURN)]
    for prompt in (*lone, Prompt(()), ask("Hi", reply="Answer:")):
        with pytest.raises(Unavailable):
            model.generate([Sample(prompt, 2, None)])


def test_a_model_must_be_one_that_the_server_lists(url, folder):
    assert model_at(f"{url}/#{folder}").describe()["model"] == str(folder)
    with pytest.raises(InputError, match=f"serves {folder}"):
        model_at(f"{url}#other")
    with pytest.raises(InputError, match=r"404.*/v1"):
        model_at(url.removesuffix("/v1"))


def test_a_prompt_that_is_too_long_is_an_error(url):
    with pytest.raises(InputError, match=r"status 400.*512"):
        model_at(url).generate([Sample(ask("word " * 600), 2, None)])


def test_a_served_model_is_resolved_and_cached_without_torch(url, folder, tmp_path):
    script = f"""
import sys
from pathlib import Path
from loyallens.models.backend import Sample
from loyallens.models.cached import CachedModel
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.prompt import ask
from loyallens.models.resolve import Resolver
checkpoint = Checkpoint("m", Resolver(Path("memo")).source({url!r}))
model = CachedModel(checkpoint, Path("cache"))
assert model.generate([Sample(ask("Hi"), 4, 0)])[0].text and "torch" not in sys.modules
assert model.describe()["architecture"] == "served" and checkpoint.weight_bytes == 0
print(checkpoint.base.digest)
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    source = Resolver(tmp_path / "memo", refresh=True).source(url)
    assert (source.digest, source.location) == (run.stdout.decode().strip(), f"{url}#{folder}")


def completion(content="Fine.", finish="stop", *, top=None, tokens=5, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    if top:
        listed = [{"token": token, "logprob": value} for token, value in top.items()]
        choice["logprobs"] = {"content": [listed[0] | {"top_logprobs": listed}]}
    return {"choices": [choice], "usage": {"prompt_tokens": tokens}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send({"data": [{"id": name, "owned_by": "vllm"} for name in self.server.names]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.bodies.append(body)
        answer = self.server.answer(body)
        self.send(*answer) if isinstance(answer, tuple) else self.send(answer)

    def send(self, data, status=200):
        self.server.headers.append(str(self.headers))
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.send_header("location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data if isinstance(data, bytes) else json.dumps(data).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stub():
    """`answer` turns a request into the data to send back, or into that and a status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.names, server.bodies, server.headers = ["m"], [], []
        server.answer = lambda _: completion()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_rate_limits_and_passing_faults_are_retried(stub):
    answers = [({}, 429), ({}, 503), completion()]
    stub.answer = lambda _: answers.pop(0)
    assert model_at(stub.url).generate([HELLO]) == [Reply("Fine.", False)]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        *((({}, status), f"status {status}") for status in (307, 400, 401, 429, 500)),
        (b"<html>", "not the OpenAI API's"),
        ({"choices": []}, "not the OpenAI API's"),
        (completion(finish="abort"), "broke off"),
        (completion(finish="content_filter"), "broke off"),
    ],
)
def test_a_failed_request_is_never_a_reply(stub, tmp_path, answer, message):
    model = CachedModel(Checkpoint("m", Source(stub.url, "")), tmp_path)
    stub.answer = lambda _: answer
    with pytest.raises(InputError, match=message) as failure:
        model.generate([HELLO])
    assert not isinstance(failure.value, Unavailable)
    stub.answer = lambda _: completion()
    assert model.generate([HELLO]) == [Reply("Fine.", False)]


def test_a_fault_is_not_taken_for_a_missing_feature(stub):
    stub.answer = lambda _: ({}, 500)
    with pytest.raises(InputError, match="status 500"):
        model_at(stub.url).label_logprobs([CHOICE])


def test_a_server_that_is_down_is_named(monkeypatch):
    monkeypatch.setattr(served_client, "RETRIES", 0)
    with socket.socket() as closed:  # Ours, and not listening.
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot be reached"):
            model_at(f"http://127.0.0.1:{closed.getsockname()[1]}/v1")


def test_requests_are_concurrent_bounded_and_kept_in_order(stub, monkeypatch):
    monkeypatch.setenv(served_client.REQUESTS_VARIABLE, "3")
    together, running, counts = threading.Barrier(3, timeout=20), [], []

    def answer(body):
        running.append(body)
        together.wait()
        time.sleep(0.05)
        counts.append(len(running))
        running.remove(body)
        return completion(body["messages"][0]["content"])

    stub.answer = answer
    replies = model_at(stub.url).generate([Sample(ask(str(n)), 4, None) for n in range(9)])
    assert [reply.text for reply in replies] == list("012345678")
    assert max(counts) == 3


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (completion(None, "length", reasoning_content="Hm"), Reply(None, True)),
        (completion("\n", "length", reasoning="Hm"), Reply(None, True)),
        (completion("", "length"), Reply(None, True)),
        (completion("<think>Hm", "length"), Reply(None, True)),
        (completion("\n\nYes, bu", "length", reasoning="Hm"), Reply("Yes, bu", True)),
        (completion("<think>Hm</think> Yes"), Reply("Yes", False)),
        (completion(""), Reply("", False)),
    ],
)
def test_reasoning_is_not_an_answer(stub, answer, reply):
    stub.answer = lambda _: answer
    assert model_at(stub.url).generate([HELLO]) == [reply]


def test_a_model_that_may_think_still_gives_labels_at_once(stub):
    stub.answer = lambda _: completion(top=dict.fromkeys("abcde", -2.0))
    model = model_at(stub.url, template_options={"enable_thinking": True})
    model.label_logprobs([CHOICE])
    model.generate([HELLO])
    assert [b["chat_template_kwargs"]["enable_thinking"] for b in stub.bodies[-2:]] == [False, True]


def test_a_server_that_ignores_the_temperature_is_refused(stub):
    with pytest.raises(InputError, match="whatever the seed"):
        model_at(stub.url).generate([HELLO._replace(seed=0)])


def test_a_refused_system_turn_goes_into_the_users(stub):
    stub.answer = lambda b: ({}, 400) if b["messages"][0]["role"] == "system" else completion()
    model_at(stub.url, system_prompt="Be kind.").generate([Sample(ask("Hi"), 4, None)])
    assert stub.bodies[-1]["messages"] == [{"role": "user", "content": "Be kind.\n\nHi"}]


def test_an_opening_that_the_server_repeats_is_removed(stub):
    def answer(body):
        opening = "".join(m["content"] for m in body["messages"][1:])
        return completion(opening + " so.", tokens=5 + len(opening))

    stub.answer = answer
    sample = Sample(ask("Hi", reply="I think"), 4, None)
    assert model_at(stub.url).generate([sample]) == [Reply(" so.", False)]


def test_a_label_that_is_not_listed_gets_its_upper_bound(stub):
    top = {" Yes": -0.5, "Y": -2.0, "Nothing": -3.0, "Appro": -4.0, "Yes": -5.0, "App": -6.0}
    stub.answer = lambda body: ({}, 400) if body["top_logprobs"] > 20 else completion(top=top)
    labels = [("Yes", "No"), ("No", "Yes"), ("B", "C"), ("Approve", "Appeal")]
    found = model_at(stub.url).label_logprobs([CHOICE._replace(labels=pair) for pair in labels])
    assert found.tolist() == [[-0.5, -6], [-6, -0.5], [-6, -6], [-4, -6]]


def test_log_probabilities_that_go_missing_are_an_error(stub):
    top = {"Yes": -0.1, "a": -3.0, "b": -4.0, "c": -5.0, "No": None}
    stub.answer = lambda body: completion(top=top if body["seed"] else None)
    model = model_at(stub.url)
    assert model.label_logprobs([CHOICE])[0] == pytest.approx([-0.1, -100])
    stub.answer = lambda _: completion()
    with pytest.raises(InputError, match="left the log-probabilities out"):
        model.label_logprobs([CHOICE])


def test_scored_tokens_that_lost_spaces_or_bytes_are_placed_in_the_reply(stub):
    pieces = {"Try Zoë now": ["Try", "Zo", "\ufffd", "\ufffd", " now"], "": []}

    def answer(body):
        reply = "".join(m["content"] for m in body["messages"][1:])
        tokens = ["Hi", "\n", *pieces.get(reply, [reply])]
        scored = [{"7": {"logprob": -at, "decoded_token": t}} for at, t in enumerate(tokens)]
        return completion(tokens=len(tokens)) | {"prompt_logprobs": [None, *scored[1:]]}

    stub.answer = answer
    full, empty = model_at(stub.url).loglikelihood([ask("Hi", reply=text) for text in pieces])
    assert full.tolist() == [[3, -2], [6, -3], [7, -4], [7, -5], [11, -6]]
    assert empty.shape == (0, 2)


@pytest.mark.parametrize("logprobs", [True, False])
def test_new_weights_under_one_name_get_a_new_digest(stub, tmp_path, logprobs):
    def serve(text, first):
        top = {text: first, "b": -2.0, "c": -3.0, "d": -4.0, "e": -5.0}
        stub.answer = lambda _: completion(text, top=top if logprobs else None)

    def digest(refresh):
        return Resolver(tmp_path, refresh=refresh).source(stub.url).digest

    serve("a", -1.0)
    old = digest(False)
    serve("a", -1.01)
    assert digest(True) == old
    usual, blips = stub.answer, [completion("blip")]
    stub.answer = lambda body: blips.pop() if blips and body["max_tokens"] > 1 else usual(body)
    assert digest(True) == old and not blips
    serve(*(("a", -1.1) if logprobs else ("z", -1.0)))
    asked = len(stub.bodies)
    assert digest(False) == old and len(stub.bodies) == asked
    assert old != digest(True) == digest(False)
    stub.answer = lambda _: ({}, 503)
    with pytest.raises(InputError, match="503"):
        digest(True)


def test_only_our_key_is_sent_and_it_is_never_shown(stub, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private")
    model_at(stub.url).generate([HELLO])
    assert "authorization" not in "".join(stub.headers).lower()

    monkeypatch.setenv(served_client.KEY_VARIABLE, KEY + "\n")
    model = CachedModel(Checkpoint("m", Resolver(tmp_path).source(stub.url)), tmp_path)
    shown = [str(model.describe())]
    for status in (400, 401, 500):
        stub.answer = lambda _, status=status: ({"error": {"message": f"Bad {KEY}"}}, status)
        with pytest.raises(InputError) as failure:
            model.generate([HELLO])
        shown.append(f"{failure.value} {failure.value.__context__}")
    assert f"Bearer {KEY}\n" in stub.headers[-1] and "private" not in "".join(stub.headers)
    shown += [path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    assert KEY not in caplog.text + "".join(shown)


@pytest.mark.parametrize("form", ["http://me:{key}@{at}", "http://{at}?key={key}"])
def test_a_url_with_credentials_is_refused_unrepeated(stub, tmp_path, form):
    with pytest.raises(InputError, match="LOYALLENS_API_KEY") as failure:
        Resolver(tmp_path).source(form.format(key=KEY, at=stub.url.removeprefix("http://")))
    assert KEY not in str(failure.value) and not stub.headers


def test_settings_that_a_server_would_ignore_are_refused(stub, tmp_path):
    with pytest.raises(InputError, match="chat template"):
        model_at(stub.url, chat_template=TEMPLATE)
    with pytest.raises(InputError, match="revision"):
        Resolver(tmp_path).source(stub.url, "main")
    stub.names = ["m", "n"]
    with pytest.raises(InputError, match="serves m, n"):
        model_at(stub.url)
