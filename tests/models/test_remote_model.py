import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from media import counting_video
from mock_server import DROP, HANG, completion, failure, mock_server

from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError, UsageError
from readreel.models.protocol import Prompt
from readreel.models.registry import SMALL_MODEL
from readreel.reader import Reader
from readreel.settings import Settings

ASK = [Prompt("What?")]


@pytest.fixture
def server():
    with mock_server() as running:
        yield running


@pytest.fixture
def model(server):
    return Reader(model="mock", base_url=server.url, timeout=0.5).model


@pytest.mark.parametrize("trouble", [failure(429, "slow down"), failure(500, "oops"), HANG, DROP])
def test_passing_trouble_is_survived(server, model, trouble):
    server.script = [trouble, completion("40")]
    assert model.generate(ASK)[0].text == "40"


@pytest.mark.parametrize(
    ("reply", "error", "cause"),
    [
        (completion(""), ModelError, "empty reply"),
        (completion("<think>Let me see</think>"), ModelError, "empty reply"),
        (completion(None, refusal="No."), ModelError, "refused"),
        (completion("The sign", finish="length"), ModelError, "cut off"),
        (failure(400, "max_tokens exceeds the maximum context length"), ContextOverflowError, "too large"),
        (failure(404, "no such model"), ModelUnavailableError, "does not serve mock"),
        (failure(401, "bad key"), ModelUnavailableError, "READREEL_API_KEY"),
        (failure(500, "oops"), ModelError, "oops"),
        (failure(500, "runner: context canceled"), ModelError, r"failed \(.*context canceled"),
        ((400, {"error": "the request exceeds the context size"}), ContextOverflowError, "exceeds the context"),
        ((400, {"detail": "maximum context length is 4096"}), ContextOverflowError, "4096"),
        ((422, {"detail": [{"msg": "no", "input": "What?"}]}), ModelError, r"\(HTTP 422 no\)"),
        ((200, {"hello": "world"}), ModelError, "no completion"),
    ],
)
def test_a_bad_reply_is_an_error_that_names_the_cause(server, model, reply, error, cause):
    server.usual = lambda request: reply
    with pytest.raises(error, match=cause):
        model.generate(ASK)


def test_scores_add_up_the_spellings_of_each_option(server, model):
    server.script = [completion("Yes", {"Yes": 0.4, " yes": 0.2, "No": 0.2, "Yesterday": 0.1, "The": 0.1})]
    assert model.choose(ASK, ["yes", "no"]) == [pytest.approx([0.75, 0.25])]


def test_a_server_without_log_probabilities_is_asked_for_them_once(server, model):
    server.usual = lambda request: (
        failure(400, "Logprobs is not enabled") if "logprobs" in request else completion("**No.**")
    )
    assert model.choose(ASK, ["yes", "no"]) == [pytest.approx([0, 1])]
    assert model.generate(ASK)[0].log_probability is None
    assert len(server.requests) == 3
    assert server.requests[-1][1]["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize(
    "body",
    [
        lambda request: {"detail": "Unexpected fields: reasoning_effort"},
        lambda request: {"error": "reasoning_effort is unknown"},
        lambda request: {"detail": [{"loc": ["body", "reasoning_effort"], "msg": "Not allowed", "input": request}]},
        lambda request: {"message": str([{"loc": ("body", "reasoning_effort"), "input": request}])},
    ],
)
def test_only_the_rejected_parameter_is_dropped(server, model, body):
    server.usual = lambda request: (422, body(request)) if "reasoning_effort" in request else completion("40")
    assert model.generate(ASK)[0].text == "40"
    (_, first), (_, second) = server.requests
    assert first.keys() - second.keys() == {"reasoning_effort"}


@pytest.mark.parametrize(("most", "yes", "asked"), [(5, 0.75, [20, 5, 5]), (0, 1, [20, 5, None, None])])
def test_fewer_alternatives_are_tried_before_none(server, model, most, yes, asked):
    def reply(request):
        if request.get("top_logprobs", 0) > most:
            return failure(400, f"Range of top_logprobs should be [0, {most}]")
        return completion("Yes", {"Yes": 0.6, "No": 0.2} if "logprobs" in request else None)

    server.usual = reply
    assert [model.choose(ASK, ["yes", "no"])[0][0] for _ in range(2)] == pytest.approx([yes, yes])
    assert [request.get("top_logprobs") for _, request in server.requests] == asked


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy"])
def test_a_server_on_this_machine_is_reached_without_the_proxy(server, monkeypatch, host, variable):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with mock_server() as proxy:
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        Reader(model="mock", base_url=server.url.replace("127.0.0.1", host)).model.generate(ASK)
    assert (len(server.requests), proxy.requests) == (1, [])


def test_requests_overlap_up_to_the_limit(server):
    waiting, most = [], []

    def slowly(request):
        waiting.append(threading.current_thread())
        time.sleep(0.1)
        most.append(len(waiting))
        waiting.remove(threading.current_thread())
        return completion(request["messages"][0]["content"])

    server.usual = slowly
    replies = Reader(model="mock", base_url=server.url, concurrency=3).model.generate(
        [Prompt(str(n)) for n in range(9)]
    )
    assert ([reply.text for reply in replies], max(most)) == (list("012345678"), 3)


def test_pictures_come_first_and_within_the_cap(server, tmp_path):
    answer = Reader("plain", "mock", base_url=server.url, max_pictures=2).ask(
        counting_video(tmp_path / "a.mp4"), "What?"
    )
    [(_, request)] = server.requests
    assert [part["type"] for part in request["messages"][0]["content"]] == ["image_url", "image_url", "text"]
    assert "only 2 of 4" in answer.warnings[0]


def test_openais_credentials_go_to_nobody_else(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: secret")
    Reader(model="mock", base_url=server.url).model.generate(ASK)
    assert "secret" not in str(server.requests[0][0])


def test_the_configured_servers_key_goes_to_it_alone(server, monkeypatch, tmp_path):
    monkeypatch.setenv("READREEL_API_KEY", "secret")
    monkeypatch.setenv("READREEL_CONFIG", str(tmp_path / "config.toml"))
    (tmp_path / "config.toml").write_text(f'base-url = "{server.url}"\nmodel = "mock"')
    Reader().model.generate(ASK)
    with mock_server() as other:
        Reader(model="other", base_url=other.url).model.generate(ASK)
    assert server.requests[0][0]["Authorization"] == "Bearer secret"
    assert "secret" not in str(other.requests[0][0])


def test_the_key_is_in_no_message_or_report(server, monkeypatch, command, drives, tmp_path):
    monkeypatch.setenv("READREEL_API_KEY", "hunter2")
    server.usual = lambda request: failure(400, "what is hunter2?")
    remote = "--method", "plain", "--model", "mock", "--base-url", server.url
    finished = command("eval", drives / "questions.json", "--videos", drives, "--out", tmp_path, "--limit", 1, *remote)
    written = "".join(path.read_text() for path in tmp_path.iterdir())
    assert "what is [key]?" in finished.err
    assert "hunter2" not in finished.out + finished.err + written


def test_options_beat_the_environment_which_beats_the_file(monkeypatch, tmp_path):
    monkeypatch.setenv("READREEL_CONFIG", str(tmp_path / "config.toml"))
    (tmp_path / "config.toml").write_text("\ufeffalpha = 0.7\ntau = 0.1\nfps = 2")
    for name, value in (("READREEL_TAU", "0.2"), ("READREEL_FPS", "3"), ("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")):
        monkeypatch.setenv(name, value)
    settings = Settings.load(fps=4)
    assert (settings.alpha, settings.tau, settings.fps, settings.base_url) == (0.7, 0.2, 4, "")
    (tmp_path / "config.toml").write_text("alfa = 0.7")
    with pytest.raises(UsageError, match=r"no setting 'alfa'.*config\.toml"):
        Settings.load()


def test_a_remote_run_does_not_import_torch(server, drive):
    program = (
        f"import readreel, sys; reader = readreel.Reader(model='mock', base_url={server.url!r});"
        f"reader.ask({str(drive)!r}, 'What?', end=1); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
    assert server.requests


@pytest.mark.slow
def test_the_demo_through_a_real_server(drive, command, real_model, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    real_model.encode([])  # downloads it
    # The server would cut each picture into 17 tiles, which takes a CPU minutes.
    from readreel.models.hub import fetch

    for file in fetch(SMALL_MODEL).iterdir():
        if file.name == "preprocessor_config.json":
            (tmp_path / file.name).write_text(json.dumps(json.loads(file.read_text()) | {"do_image_splitting": False}))
        else:
            (tmp_path / file.name).symlink_to(file)
    serve = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        tmp_path,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen([*serve, "--dtype", "float32"], env=os.environ | {"HF_HUB_OFFLINE": "1"}) as process:
        try:
            for _ in range(240):
                with socket.socket() as client:
                    if process.poll() is not None or not client.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.5)
            remote = "--model", tmp_path, "--base-url", f"http://127.0.0.1:{port}/v1", "--concurrency", 1
            [answer] = command("ask", drive, "What is the speed limit?", "--json", *remote).lines
            jointly = "--answerer", "joint", "--start", 6, "--end", 7.2
            [joint] = command("ask", drive, "What is the speed limit?", "--json", *jointly, *remote).lines
        finally:
            process.kill()
    assert answer["answer"].split()[0] == "55"
    assert "55" in joint["best_guess"]
