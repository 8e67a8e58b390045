"""The training path and its checkpoints, on miniature models of the real architectures."""

import json
import shutil
import string
from contextlib import contextmanager

import numpy as np
import pytest
import torch
import transformers
from fakes import FakeModel, FixedSpotter
from media import Caption, caption_video, draw
from safetensors.torch import load_file, save_file

from readreel import progress
from readreel.errors import DataError, ModelUnavailableError
from readreel.evaluation.questions import Question
from readreel.reader import Reader
from readreel.trained import Recipe, Trained, checkpoint, train
from readreel.trained.baseline import Sample, attending, best_answers
from readreel.trained.features import Squares, feature_files
from readreel.trained.frame_model import ANSWER_PIECES
from readreel.trained.regions import PHOC_SIZE, Regions, phoc
from readreel.views.samples import spread

KINDS = ["m4c", "singularity", "git"]
COLOURS = {"red": (200, 20, 20), "blue": (20, 20, 200)}
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """Folders that stand for the pretrained models."""
    folder, letters = tmp_path_factory.mktemp("parts"), string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *COLOURS, *letters, *(f"##{one}" for one in letters)]
    text, vision = SIZES | {"vocab_size": len(pieces)}, SIZES | {"image_size": 32, "patch_size": 16}
    resnet = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4, out_indices=[1, 2, 3, 4])
    stacks = {f"{part}_{size}": n for part in ("encoder", "decoder") for size, n in (("layers", 1), ("ffn_dim", 32))}
    torch.manual_seed(0)
    for name, model in {
        "bert": transformers.BertForMaskedLM(transformers.BertConfig(**text)),
        "vit": transformers.ViTModel(transformers.ViTConfig(**vision)),
        "git": transformers.GitForCausalLM(transformers.GitConfig(vision_config=vision, **text)),
        "detr": transformers.DetrForObjectDetection(
            transformers.DetrConfig(backbone_config=resnet, d_model=32, num_queries=5, **stacks)
        ),
    }.items():
        model.save_pretrained(folder / name)
        (folder / name / "vocab.txt").write_text("\n".join(pieces))
    return folder


@pytest.fixture(scope="module")
def recipe(parts):
    def make(kind, **changes):
        start, vision = {"m4c": ("bert", "detr"), "singularity": ("bert", "vit"), "git": ("git", None)}[kind]
        named = {"start": str(parts / start), "vision": vision and str(parts / vision), "learning_rate": 3e-3}
        return Recipe.of(kind, **named | {"steps": 1, "batch_size": 4, "checks": 1} | changes)

    return make


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Ten photos whose colour is asked, and a question that none of them answers."""
    folder, rows = tmp_path_factory.mktemp("photos"), []
    for number, colour in enumerate([*COLOURS] * 5):
        draw([Caption(str(number), x=4, y=4, size=12)], size=(64, 48), ground=COLOURS[colour]).save(
            folder / f"{number}.png"
        )
        rows.append({"video": f"{number}.png", "question": "hue?", "answer": [colour], "timestamp": 0})
        rows.append({"video": f"{number}.png", "question": "cost of fuel?", "answer": []})
    (folder / "questions.json").write_text(json.dumps(rows))
    return folder


def reader(method=None):
    spotter = FixedSpotter((4, 4, 40, 20))
    spotter.identity = "fixed"
    return Reader(method, spotter=spotter, device="cpu")


@pytest.fixture(scope="module")
def fit(recipe, photos):
    def run(kind, out, **changes):
        train(recipe(kind, **changes), photos / "questions.json", photos, out, reader=reader())
        return out

    return run


@pytest.fixture(scope="module")
def git(fit, tmp_path_factory):
    return fit("git", tmp_path_factory.mktemp("git"))


def test_the_default_schedules_are_the_papers():
    m4c, singularity, git = map(Recipe.of, KINDS)
    rates = [m4c.learning_rate * m4c.rate(step / m4c.length(1)) for step in (0, 1000, 13_999, 14_001, 19_001)]
    assert rates == pytest.approx([2e-5, 1e-4, 1e-4, 1e-5, 1e-6])
    assert (singularity.length(1600), git.length(1600)) == (2000, 16_000)
    assert [singularity.learning_rate * singularity.rate(epoch / 20) for epoch in (0.25, 0.5, 20)] == pytest.approx(
        [5e-6, 1e-5, 1e-6]
    )
    assert [git.learning_rate * git.rate(done) for done in (0, 1)] == pytest.approx([1e-5, 1e-6])
    assert Recipe.of("m4c", epochs=3).length(129) == 6


def test_phoc_says_which_letters_are_in_which_part():
    halves = phoc("The4")[:72].reshape(2, 36)
    assert [np.flatnonzero(half).tolist() for half in halves] == [[7, 19], [4, 30]]
    assert np.flatnonzero(phoc("The4")[504:]).tolist() == [0, 1, 51]  # "th", and "he" across the middle
    assert phoc("停").shape == (PHOC_SIZE,)


def test_no_place_sees_padding_or_a_later_step():
    mask = attending(torch.tensor([[True, False, True, True]]), causal=2)
    assert mask[0, 0].int().tolist() == [[1, 0, 0, 0], [1, 0, 0, 0], [1, 0, 1, 0], [1, 0, 1, 1]]


def test_a_model_that_would_say_nothing_declines_with_its_best_guess():
    steps = torch.tensor([[[0.7, 0.1, 0.2], [0.4, 0.3, 0.3]], [[0.9, 0.05, 0.05]] * 2]).log()
    silent, unsure = best_answers(lambda said: steps[said.shape[1] - 1], torch.ones(2, 1, dtype=torch.long), 0, 5)
    assert silent == ([2], pytest.approx(0.18), True)
    assert (unsure.tokens, unsure.declined) == ([1], False)


def test_an_answer_keeps_its_spelling(recipe):
    model = checkpoint.KINDS["git"].start(recipe("git"))
    assert model.spelled(model.answer_pieces("$3.99 O'Hare I-95")) == "$3.99 o'hare i-95"
    assert model.pieces("red [SEP]").count(model.sep) == 1


def test_each_starts_from_its_pretrained_weights(recipe, parts):
    bert = transformers.BertForMaskedLM.from_pretrained(parts / "bert").bert.encoder.layer
    vit = transformers.ViTModel.from_pretrained(parts / "vit")
    source = transformers.GitForCausalLM.from_pretrained(parts / "git").state_dict()
    m4c, singularity, git = (checkpoint.KINDS[kind].start(recipe(kind)) for kind in KINDS)
    singularity.prepare(recipe("singularity"), [])
    for mine, theirs in [
        (m4c.question.encoder.layer[1].output, bert[1].output),
        (singularity.text.encoder.layer[0], bert[0]),
        (singularity.fusion.layer[0].output, bert[1].output),
        (singularity.decoder, singularity.fusion),
        (singularity.vision.embeddings, vit.embeddings),
    ]:
        torch.testing.assert_close(mine.state_dict(), theirs.state_dict())
    torch.testing.assert_close({name: git.network.state_dict()[name] for name in source}, source)
    assert [bool(moment.any()) for moment in git.network.git.img_temporal_embedding] == [False] * 6


def test_gits_loss_is_transformers_own_on_the_answer_and_end_alone(recipe, photos):
    model, clip = checkpoint.KINDS["git"].start(recipe("git")).eval(), reader().clip(photos / "0.png")
    sample = Sample("blue", feature_files(Squares(32), clip, spread(clip, 6), "features"), ("red",))
    pieces = torch.tensor([model.pieces("blue red")])
    labels = pieces.masked_fill(torch.arange(4) < 2, -100)
    theirs = model.network(pieces, pixel_values=model.pixels([sample.frames]), labels=labels).loss
    torch.testing.assert_close(model([sample]), theirs)


def test_git_answers_as_it_was_trained_to(recipe, photos):
    """Generation goes through transformers' cache, where a wrong position or mask raises no error."""
    model, clip = checkpoint.KINDS["git"].start(recipe("git")).eval(), reader().clip(photos / "0.png")
    sample = Sample("blue", feature_files(Squares(32), clip, spread(clip, 6), "features"))
    for value in model.parameters():
        torch.nn.init.normal_(value, std=0.5)
    question, pixels = torch.tensor([model.pieces("blue")[:-1]]), model.pixels([sample.frames])

    def following(said):
        pieces = torch.cat([question, said[:, 1:]], 1)
        return model.network(pieces, pixel_values=pixels, use_cache=False).logits[:, -1].log_softmax(-1)

    with torch.no_grad():
        [said], guess = best_answers(following, question[:, :1], model.sep, ANSWER_PIECES), model.answer(sample)
    assert len(said.tokens) > 3
    assert (guess.text, guess.confidence) == (model.spelled(said.tokens), pytest.approx(said.confidence, 1e-3, 0))


def test_a_published_video_git_keeps_its_temporal_embeddings(recipe, parts, tmp_path):
    folder = shutil.copytree(parts / "git", tmp_path / "video")
    transformers.GitConfig.from_pretrained(folder, num_image_with_embedding=6).save_pretrained(folder)
    moments = {f"git.img_temperal_embedding.{n}": torch.full((1, 1, 32), n + 1.0) for n in range(6)}  # as they spell it
    save_file(load_file(parts / "git/model.safetensors") | moments, folder / "model.safetensors")
    model = checkpoint.KINDS["git"].start(recipe("git", start=str(folder)))
    assert [moment.mean().item() for moment in model.network.git.img_temporal_embedding] == [1, 2, 3, 4, 5, 6]


def test_a_starting_point_whose_weights_do_not_fit_is_refused(recipe, parts, tmp_path):
    folder = shutil.copytree(parts / "bert", tmp_path / "bert")
    shutil.copy(parts / "detr/model.safetensors", folder)
    with pytest.raises(ModelUnavailableError, match="lacks most of a BERT model's weights"):
        checkpoint.KINDS["singularity"].start(recipe("singularity", start=str(folder)))


def test_features_are_extracted_once(fit, tmp_path, monkeypatch):
    fit("m4c", tmp_path / "one")
    monkeypatch.delattr(Regions, "extract")
    fit("m4c", tmp_path / "other", seed=1)
    one, other = (load_file(tmp_path / name / "model.safetensors")["key.weight"] for name in ("one", "other"))
    assert not one.equal(other)


def test_m4c_reads_supplied_ocr_as_words_and_notices_when_it_changes(parts, tmp_path):
    video, regions = (
        caption_video(tmp_path / "road.mp4", [], 0.5),
        Regions(str(parts / "detr"), 64, 2, torch.device("cpu")),
    )
    for text, words in (("Exit 12,", ["exit", "12"]), ("", [])):
        label = {"id": 1, "ocr": text, "box2d": {"x1": 0, "y1": 0, "x2": 240, "y2": 27}}
        (tmp_path / "ocr.json").write_text(json.dumps({"road": {"1": {"labels": [label]}}}))
        [path] = feature_files(regions, Reader(ocr=tmp_path / "ocr.json").clip(video), [0.05], "features")
        assert np.load(path)["word"].tolist() == [*words, "", ""]
        assert not words or np.load(path)["box"][0] == pytest.approx([0, 0, 0.25, 0.1])


def test_a_checkpoint_is_a_method_of_ask_and_eval(command, git, photos, tmp_path):
    [answer] = command("ask", photos / "0.png", "hue?", "--method", git, "--json").lines
    assert (answer["method"], answer["model"][:4], answer["evidence"][0]["box"]) == (str(git), "git-", [0, 0, 64, 48])
    run = "eval", photos / "questions.json", "--videos", photos, "--out", tmp_path, "--limit", 1, "--json"
    [report] = command(*run, "--method", git).lines
    assert report["model"] == answer["model"]
    assert json.loads((tmp_path / "predictions.json").read_text())["1"]["answer"] == answer["best_guess"]


def test_a_served_checkpoint_leaves_the_model_to_the_other_methods(command, git, photos, tmp_path, monkeypatch):
    services = []
    monkeypatch.setattr("readreel.web.app.create_app", lambda service, token: services.append(service))
    monkeypatch.setattr("readreel.web.server.run", lambda app, listener: None)
    monkeypatch.setattr("readreel.models.registry._load", lambda *_: FakeModel())
    monkeypatch.setenv("READREEL_METHOD", str(git))
    assert command("serve", "--port", 0, "--uploads", tmp_path, "--model", "mine").code == 0
    services[0].close()
    served = services[0]._readers[str(git)]
    assert served.ask(photos / "0.png", "hue?").model.startswith("git-")
    assert served.with_settings(method="plain").ask(photos / "0.png", "hue?").model == "mine"
    assert [track.text for track in reader().scan(photos / "0.png").tracks] == ["STOP"]


@pytest.mark.parametrize("option", ["ocr", "recogniser"])
def test_a_run_is_known_by_the_content_of_what_reads_its_text(recipe, photos, tmp_path, option):
    def run(name, content):
        (tmp_path / name).mkdir(exist_ok=True)
        (file := tmp_path / name / "file").write_text(content)
        reading = Reader(spotter=FixedSpotter(), device="cpu", **{option: file})
        train(recipe("git"), photos / "questions.json", photos, tmp_path / "out", reader=reading)

    run("here", "{}")
    run("moved", "{}")
    with pytest.raises(DataError, match=f"another --{option}"):
        run("here", "[]")


def test_wrong_training_gets_one_line_and_changes_nothing(command, git, parts, photos, tmp_path):
    (tmp_path / "bare.csv").write_text("video,question\n0.png,hue?\n")
    questions, new, before = photos / "questions.json", tmp_path / "new", (git / "checkpoint.json").read_text()
    for arguments, cause in [
        (("git", tmp_path / "bare.csv", "--out", new), "has no answers to learn from"),
        (("m4c", questions, "--out", git), "is a checkpoint of git, not of m4c"),
        (("m4c", questions, "--out", new, "--start", git), "is a checkpoint of git, not of m4c"),
        (("git", questions, "--out", new, "--start", parts / "vit"), "is a vit model: name a GIT"),
        (("git", questions, "--out", git), "was trained with start"),
        (("git", questions, "--out", parts / "git"), "holds files that are not a checkpoint's"),
        (("git", questions, "--out", new, "--pretrain"), "for singularity alone"),
        (("git", questions, "--out", new, "--epochs", 1, "--steps", 1), "choose one"),
    ]:
        failed = command("train", *arguments, "--videos", photos)
        assert failed.code and cause in failed.err and failed.err.count("\n") == 1, failed.err
    assert (git / "checkpoint.json").read_text() == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("checkpoint.json", None, "is not a checkpoint"),
        ("checkpoint.json", "[]", "is damaged"),
        ("checkpoint.json", '{"format": 2}', "a newer readreel"),
        ("model.safetensors", None, "has no weights yet"),
        ("model.safetensors", "cut short", "cannot load"),
    ],
)
def test_a_wrong_checkpoint_gets_one_line(command, git, photos, tmp_path, name, content, cause):
    path = shutil.copytree(git, tmp_path / "copy") / name
    path.write_text(content) if content else path.unlink()
    failed = command("ask", photos / "0.png", "hue?", "--method", path.parent)
    assert failed.code == 1 and cause in failed.err and failed.err.count("\n") == 1, failed.err


def test_the_best_weights_are_kept(git, tmp_path):
    model = checkpoint.load(git)
    for mark, accuracy in enumerate([40.0, 60.0, 50.0]):
        model.deviation[:] = mark
        checkpoint.keep_if_best(model, tmp_path, accuracy)
    assert load_file(tmp_path / "model.safetensors")["deviation"][0] == 1


@pytest.mark.slow
def test_without_a_timestamp_m4c_trains_where_the_answer_is_written(recipe, tmp_path):
    video = caption_video(tmp_path / "road.mp4", [Caption("HOTEL ROMA", 0, 1), Caption("DENTIST", 3, 4)])
    model, clip = checkpoint.KINDS["m4c"].start(recipe("m4c")), Reader().clip(video)
    for text, answer, second in [("Which hotel?", "Roma", 0), ("Who is next?", "dentist", 3), ("A dentist?", "yes", 3)]:
        [time] = model.training_times(clip, Question("1", "road", "road", text, (answer,)))
        assert int(time) == second


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_each_learns_from_the_picture_and_learns_to_decline(fit, photos, tmp_path, kind):
    trained = reader(Trained(fit(kind, tmp_path, steps=120, batch_size=8)))
    assert [trained.ask(photos / f"{number}.png", "hue?").text for number in (0, 1)] == [*COLOURS]
    assert trained.ask(photos / "0.png", "cost of fuel?").declined


@pytest.mark.slow
@pytest.mark.parametrize("stop", [4, 7])  # the last saves are then within an epoch, and at the end of one
@pytest.mark.parametrize("kind", KINDS)
def test_an_interrupted_run_resumes_to_the_same_weights(fit, tmp_path, monkeypatch, kind, stop):
    plan, steps, keep = {"steps": 9, "checks": 3, "batch_size": 3}, [], checkpoint.keep_if_best
    monkeypatch.setattr("readreel.trained.loop.keep_if_best", lambda model, out, _: keep(model, out, 0.0))

    @contextmanager
    def interrupting(description, total):
        def report(done):
            if description == "Training":
                steps.append(done)
                if len(steps) == stop:
                    raise KeyboardInterrupt

        yield report

    whole, broken = fit(kind, tmp_path / "whole", **plan), tmp_path / "broken"
    with progress.watched_by(interrupting):
        with pytest.raises(KeyboardInterrupt):
            fit(kind, broken, **plan)
        (broken / "resume/checkpoint-9").mkdir()
        (broken / "resume/checkpoint-9/trainer_state.json").write_text('{"global')  # a save that was cut short
        fit(kind, broken, **plan)
        fit(kind, broken, **plan)  # has nothing left to do
    assert steps == [*range(1, stop + 1), *range(stop, 10)]
    assert (broken / "model.safetensors").read_bytes() == (whole / "model.safetensors").read_bytes()
    assert not (broken / "resume").exists()


@pytest.mark.slow
def test_pretraining_lowers_its_three_losses_and_hands_fusion_on_to_the_decoder(fit, recipe, photos, tmp_path):
    pretrained = fit("singularity", tmp_path / "first", pretrain=True, steps=200, batch_size=10)
    with pytest.raises(DataError, match="only pretrained"):
        Trained(pretrained)
    clips = {colour: reader().clip(photos / f"{number}.png") for number, colour in enumerate(COLOURS)}
    samples = [
        Sample("hue?", feature_files(Squares(32), clip, [0], "features"), (name,)) for name, clip in clips.items()
    ]
    new, learnt = checkpoint.KINDS["singularity"].start(recipe("singularity")), checkpoint.load(pretrained)
    before, after = (
        model.eval().pretraining_losses(samples, model.see(model.pixels([sample.frames for sample in samples])))
        for model in (new, learnt)
    )
    assert len(after) == 3 and all(after[name] < 0.7 * before[name] for name in before), (before, after)
    second = fit("singularity", tmp_path / "second", start=str(pretrained), learning_rate=1e-9, train_frames=4)
    torch.testing.assert_close(checkpoint.load(second).decoder.state_dict(), learnt.fusion.state_dict())
    assert reader(Trained(second)).ask(photos / "0.png", "hue?").best_guess


@pytest.mark.slow
def test_m4c_goes_on_from_a_checkpoint_with_more_words(fit, recipe, tmp_path):
    model = checkpoint.load(fit("m4c", tmp_path))
    words, weights = model.spec["vocabulary"], model.classifier.weight
    model.prepare(recipe("m4c"), [Sample("hue?", (), ("dark red",))])
    assert model.spec["vocabulary"] == [*words, "dark"] and model.classifier.weight[:-1].equal(weights)
