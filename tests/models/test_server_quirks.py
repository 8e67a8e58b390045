"""What real servers are reported to do, played by the mock. And `readreel check`, which names those things."""

import math

import pytest
from mock_server import completion, failure, mock_server, parts_of
from PIL import Image

from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError
from readreel.models import Prompt
from readreel.reader import Reader

ASK = [Prompt("What?")]


@pytest.fixture
def server():
    with mock_server() as running:
        yield running


@pytest.fixture
def model(server):
    return Reader(model="mock", base_url=server.url).model


@pytest.mark.parametrize(
    "said",
    ["Budget 0 is invalid. This model only works in thinking mode", "Reasoning is mandatory for this endpoint"],
)
def test_a_model_that_must_think_is_let(server, model, said):
    server.usual = lambda request: failure(400, said) if "reasoning_effort" in request else completion("40")
    assert [model.generate(ASK)[0].text for _ in range(2)] == ["40", "40"]
    assert (len(server.requests), server.requests[-1][1]["max_tokens"] > 4000) == (3, True)


@pytest.mark.parametrize("apart", [True, False], ids=["in a field", "before a lone end mark"])
def test_a_model_that_ignores_the_switch_gets_room_and_its_thought_is_not_scored(server, model, apart):
    def reply(request):
        if request["max_tokens"] < 1000:
            return completion("", None, "length", reasoning="Hmm") if apart else completion("Hmm", None, "length")
        status, body = completion("Yes", reasoning="No, wait") if apart else completion("No, wait</think>Yes")
        steps = [{"No": 0.9}, {", wait": 0.1}, {"</think>": 1}, {"Yes": 0.6, "No": 0.2}]
        body["choices"][0]["logprobs"] = {
            "content": [completion("", top)[1]["choices"][0]["logprobs"]["content"][0] for top in steps]
        }
        return status, body

    server.usual = reply
    assert model.choose(ASK, ["yes", "no"]) == [pytest.approx([0.75, 0.25])]
    [answer] = model.generate(ASK)
    assert (answer.text, answer.log_probability, len(server.requests)) == ("Yes", pytest.approx(math.log(0.6)), 3)


def test_openais_reasoning_models(server, model):
    def reply(request):
        if "max_tokens" in request:
            return failure(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        if "logprobs" in request:
            return failure(403, "You are not allowed to request logprobs from this model")
        return completion("No") if request["max_completion_tokens"] > 1000 else completion("", finish="length")

    server.usual = reply
    assert model.choose(ASK, ["yes", "no"]) == [pytest.approx([0, 1])]
    server.requests.clear()
    assert (model.generate(ASK)[0].text, len(server.requests)) == ("No", 1)


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        ((429, {"error": {"message": "You exceeded your quota", "code": "insufficient_quota"}}), "credit"),
        (failure(402, "Payment required"), "credit"),
        ((400, [{"error": {"code": 400, "message": "API key not valid."}}]), "READREEL_API_KEY"),
        ((200, {"error": {"code": 402, "message": "Payment required"}}), "credit"),
    ],
)
def test_an_error_that_will_not_pass_stops_at_once(server, reply, remedy):
    server.usual = lambda request: reply
    with pytest.raises(ModelUnavailableError, match=remedy):
        Reader(model="mock", base_url=server.url, concurrency=1).model.generate(ASK * 5)
    assert len(server.requests) == 1


def test_a_limit_per_minute_is_outlasted_without_retry_after(server, model, monkeypatch):
    waits, server.headers = [], {}
    monkeypatch.setattr("readreel.models.remote.sleep", waits.append)
    server.usual = lambda request: completion("40") if sum(waits) > 60 else failure(429, "Too many requests")
    assert model.generate(ASK)[0].text == "40"


def test_an_error_with_status_200_is_retried_or_named(server, model, monkeypatch):
    monkeypatch.setattr("readreel.models.remote.sleep", lambda _: None)
    server.script = [(200, {"error": {"code": 502, "message": "upstream"}}), completion("40"), failure(200, "odd")]
    assert model.generate(ASK)[0].text == "40"
    with pytest.raises(ModelError, match="odd"):
        model.generate(ASK)


@pytest.mark.parametrize(("count", "fits"), [(3, True), (4, False)])
def test_pictures_that_ollama_drops_in_silence_are_noticed(server, model, count, fits):
    def reply(request):
        usage = {"prompt_tokens": 400 + 1100 * min(3, len(parts_of(request)[1]))}
        return 200, completion("40")[1] | {"system_fingerprint": "fp_ollama", "usage": usage}

    server.usual = reply
    prompts = [Prompt("What?", model.encode([Image.new("RGB", (8, 8))] * count))]
    if fits:
        assert model.generate(prompts)[0].text == "40"
    else:
        with pytest.raises(ContextOverflowError, match="OLLAMA_CONTEXT_LENGTH"):
            model.generate(prompts)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("**40**", "40"),
        ("```text\n40\n```", "40"),
        ("<|begin_of_box|>40<|end_of_box|>", "40"),
        ("It may be 30.</think>\n40", "40"),
        ("2**3**4", "2**3**4"),
        ("Sorry, we are closed", "Sorry, we are closed"),
    ],
)
def test_markup_is_taken_off(server, model, reply, text):
    server.script = [completion(reply)]
    assert model.generate(ASK)[0].text == text


def test_a_polite_refusal_is_no_answer(server, model):
    server.script = [completion("I\u2019m sorry, but I can\u2019t assist with that.")]
    with pytest.raises(ModelError, match="refused"):
        model.generate(ASK)


def capped(text, pictures):
    return failure(400, "At most 1 image(s) may be provided") if len(pictures) > 1 else completion("Harbour")


def cramped(text, pictures):
    return failure(400, "the request exceeds the context size") if len(text) > 999 else completion("Harbour")


@pytest.mark.parametrize(
    ("reply", "code", "faults"),
    [
        (lambda *_: completion("Harbour", {"Harbour": 0.9}), 0, {}),
        (capped, 0, {"log-probabilities": "turn them on", "several pictures": "only 1"}),
        (cramped, 0, {"log-probabilities": "none", "context": "raise the server's context"}),
        (lambda *_: completion("A cat", {"A": 0.9}), 1, {"reading": "vision part"}),
        (lambda *_: failure(400, "mock is not a multimodal model"), 1, {"pictures": "choose a vision"}),
        (lambda *_: failure(401, "no"), 1, {"reply": "READREEL_API_KEY"}),
    ],
)
def test_check_says_what_to_change(server, command, reply, code, faults):
    server.usual = lambda request: reply(*parts_of(request))
    finished = command("check", "--model", "mock", "--base-url", server.url)
    found = dict(line[8:].split(": ", 1) for line in finished.out.splitlines() if not line.startswith("ok"))
    assert (finished.code, found.keys()) == (code, faults.keys())
    assert all(remedy in found[check] for check, remedy in faults.items())


def test_the_real_model_passes_its_check(real_model):
    results = list(Reader(model=real_model).check())
    assert (results[0].detail, {result.status for result in results}) == ("per-view", {"ok"})
