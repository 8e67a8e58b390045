"""The planner, with the real embedder and the shipped weights. The wordings here are model-labelled."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from readreel.methods.tracked.planner import Plan, plan_of
from readreel.methods.tracked.planner.amounts import rank_in, time_in
from readreel.methods.tracked.planner.examples import digest, examples, parsed
from readreel.methods.tracked.planner.features import token_features, tokens_of
from readreel.methods.tracked.planner.tagger import best_tags, fitted_tagger
from readreel.methods.tracked.planner.weights import SHIPPED, shipped
from readreel.models.embedder import Embedder
from readreel.words import words

# In the notation of the examples, and none of them is one.
HELD_OUT = """
<name>What's that [s garden centre] called?; <name>which [s courier] is named on the [a {brown van}]
<name>Who built this [s crane]?; <name below>Which [s suburb] is listed under [a Fairview]?
<name first>what was the first [s motel] we drove by; <name after>Which [s shop] do we come to after the [a laundrette]?
<name left>Could you tell me the name of the [s deli] on the left?
<name highest>Which [s cache] has the best [a hit ratio]?
<name nth>What is the third [s village] on the [a signpost]?; <name>wie heißt das [s Kino]
<name beside>what [s business] is beside the [a butcher]; <name lowest>Which [s tariff] is cheapest?
<number>whats the [s hit rate] of [a Memcached]; <number>How many [s miles] is it to [a Inverness]?
<number>how many [s assists] does [a Okafor] have; <number>How many [s bathrooms] does the [a flat] have?
<number highest>What was the top [s wind gust]?; <number at>what's the [s odometer] at 1:45
<number at>What was the [s pulse] 40 seconds in?; <number last>What is the [s tally] at the end?
<number lowest>lowest [s oxygen level] recorded; <number first>What was the [s pressure] at the start of the clip?
<number>what [s number] is painted on the [a {purple tractor}]; <number>wht is the [s weight limit] on the [a bridge]
<number>¿Cuál es la [s altura] del [a puente]?; <number>How many [s warnings] were reported?
<price>how much is a [s flat white]; <price>What's the [s fare] to [a Brighton]?; <price>Combien coûte la [s baguette] ?
<price>What does the [s lasagne] cost?; <time>What time does the [s surgery] shut?; <time>when does the [s ferry] leave
<date>When is the [s lab report] due?; <date>What [s date] is stamped on the [a footage]?
<phone>what's the [s phone number] on the [a {yellow skip}]; <phone>Which [s number] should I call for [a bookings]?
<address>What [s web address] is on the [a hoarding]?; <address>please give me the [s email] of the [a tutor]
<position at>What were the [s coordinates] at 0:08?; <colour>what color is the [s canopy]
<colour lettering>What colour is the [s writing] on the [a shutter]?; <direction>Which way is the [s cathedral]?
<sentence>What does the [s {orange placard}] say?; <sentence>how is [s momentum] defined
<sentence last>What was the last [s command] he ran?; <sentence>Was steht auf dem [s Plakat]?
<sentence>what [s error message] came up; <title nth>What's the [s heading] of the fourth [a slide]?
<title after>Which [s slide] comes after [a Related Work]?; <visual>What is the [s cyclist] wearing?
<above>What is written above [a Departures]?; <text>what's the [s voucher code]
<text>What is printed on the [s {green tote bag}]?; <text>Which [s framework] does he recommend?
<list name>Which [s takeaways] do we walk past?; <list text>list all the [s allergens]
<list text>What are the [s prerequisites] for the [a module]?; <list name>what [s airlines] are on the [a board]
<list price>Give me all the [s prices] on the [a blackboard]; <list name>Quels [s restaurants] voit-on ?
<count>How many [s estate agents] do we pass?; <count>how many times does [s Greggs] show up
<count>How many [s bullet points] are on the [a Outlook slide]?; <count>count the [s warning signs]
<count>Wie viele [s Läden] sieht man?; <count>can you tell me how many [s billboards] there are
<moment>When do we go past the [s town hall]?; <moment>at what point does [s Nandos] appear
<moment first>When is [s backpropagation] first mentioned?; <moment>when does she talk about [s enzymes]
<moment>¿Cuándo se ve el [s hospital]?; <moment>When does the [s altitude] reach [a 900]?
<video>Which clip has the [s toll booth] in it?; <video>in which video do we see [s Primark]
<side>Which side of the street is the [s optician] on?; <side>is [s Argos] on the left or the right
<side>On which side of the [a kiosk] is the [s cash machine]?
<choice first>Which do we pass first, the [o tailor] or the [o brewery]?; <choice>Is the [s lamp] [o amber] or [o red]?
<choice lowest>which is cheaper, [o cod] or [o haddock]
<choice highest>Which has the higher [s recall], [o BERT] or [o GPT]?
<yes_no ?presence>is there a [s dominos]; <yes_no ?presence>Do we drive past a [s launderette] at all?
<yes_no ?presence>Does the [a slide] mention [s sharding]?; <yes_no ?presence>Can you tell me if there's a [s vet]?
<yes_no ?presence>Can you see a [s Waitrose]?; <yes_no ?presence>Gibt es einen [s Friseur]?
<yes_no ?order before>Does the [s tunnel] come before the [a toll]?
<yes_no ?order after>did we pass [s Halfords] after the [a roundabout]
<yes_no ?place above>Is [s Perth] listed above [a Dundee]?
<yes_no ?place right_of right>Is the [s chapel] on the right?
<yes_no ?compare highest>Does the [s torque] ever go above [a 300]?
<yes_no ?compare lowest>is the [s toll] less than [a $4]
<yes_no ?value>Is the [s platform number] [a 9]?; <yes_no ?value>is the [s awning] [a green]
<yes_no>Is [s fishing] allowed here?; <yes_no>did the [s migration] succeed
"""
WORDINGS = [parsed(line) for line in HELD_OUT.strip().replace("\n", "; ").split("; ")]
EVERYDAY = [
    parsed(line)
    for line in Path(__file__).with_name("everyday_wordings.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]


@pytest.fixture(scope="module")
def embedder():
    return Embedder()


@pytest.fixture(scope="module")
def planned(embedder):
    return [(wording, plan_of(wording.text, embedder)) for wording in WORDINGS]


@pytest.mark.parametrize(
    ("field", "sorts", "least"),
    [
        ("sort", None, 0.95),
        ("expects", ("value", "list"), 0.9),
        ("which", None, 0.95),
        ("check", ("yes_no",), 0.9),
        ("place", None, 0.97),
        ("part", None, 0.99),
    ],
)
def test_new_wordings_are_labelled(planned, field, sorts, least):
    judged = [(wording, plan) for wording, plan in planned if not sorts or wording.labels["sort"] in sorts]
    wrong = [
        (plan.question, getattr(plan, field))
        for wording, plan in judged
        if getattr(plan, field) != wording.labels[field]
    ]
    assert len(wrong) <= (1 - least) * len(judged), wrong


@pytest.mark.parametrize(("tag", "least"), [("subject", 0.85), ("anchor", 0.8), ("option", 0.75), ("look", 0.8)])
def test_spans_are_found_in_new_wordings(planned, tag, least):
    """Only wordings in which a span is wanted or found count."""
    pairs = []
    for wording, plan in planned:
        tagged = zip(tokens_of(wording.text), wording.roles, wording.manners, strict=True)
        wanted = " ".join(token[0] for token, *tags in tagged if tag in tags)
        found = " ".join(plan.options) if tag == "option" else getattr(plan, tag)
        if wanted or found:
            pairs.append((wording.text, words(wanted), words(found)))
    wrong = [(text, found) for text, wanted, found in pairs if wanted != found]
    assert len(wrong) <= (1 - least) * len(pairs), wrong


def test_everyday_wordings_are_planned(embedder):
    plans = [(wording, plan_of(wording.text, embedder)) for wording in EVERYDAY]
    for field in ("sort", "which"):
        wrong = [plan.question for wording, plan in plans if getattr(plan, field) != wording.labels[field]]
        assert len(wrong) <= 0.06 * len(plans), (field, wrong)


def test_the_held_out_wordings_are_not_examples():
    known = {tuple(words(each.text)) for each in examples()}
    assert [wording.text for wording in WORDINGS + EVERYDAY if tuple(words(wording.text)) in known] == []


def test_the_shipped_weights_come_from_the_examples():
    assert shipped().digest == digest(), "run python -m readreel.methods.tracked.planner"
    assert SHIPPED.stat().st_size < 1_500_000


@pytest.mark.parametrize(
    ("typed", "asked"),
    [
        ("Can you tell me the price of a latte?", "What is the price of a latte?"),
        ("could you tell me if there is a bank", "Is there a bank?"),
        ("Do you know whether the shop is open?", "Is the shop open?"),
        ("tell me what the sign says", "What does the sign say?"),
        ("which bus is that, please?", "Which bus is that?"),
        ("Can you see a bank?", "Can you see a bank?"),
    ],
)
def test_politeness_is_taken_off(embedder, typed, asked):
    assert plan_of(typed, embedder).question == asked


def test_above_is_more_than_for_numbers_and_a_place_for_things(embedder):
    assert plan_of("Is the speed shown by the dashcam above the limit?", embedder).which == "highest"
    assert plan_of("Is the logo above the title?", embedder).which == "above"


def test_the_anchor_of_an_order_is_what_the_relation_leads_to(embedder):
    plan = plan_of("Does the van pass the old mill after the canal?", embedder)
    assert (plan.subject, plan.which, plan.anchor) == ("old mill", "after", "canal")


def test_a_plan_carries_the_time_the_rank_and_the_spans_as_typed(embedder):
    assert plan_of("What is the speed at 1:10?", embedder).time == 70
    assert plan_of("What is the second to last stop?", embedder).rank == -2
    assert plan_of("What does it say at 30 seconds?", embedder).rank is None
    quoted = plan_of('Does the sign say "Mind the Gap"?', embedder)
    assert (quoted.subject, quoted.is_literal) == ("Mind the Gap", True)
    assert not plan_of("Is there a phone number?", embedder).is_literal


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("at 1:10", 70), ("at 1:02:03", 3723), ("at 30 seconds", 30), ("2 minutes in", 120), ("at 1m20s", 80),
        ("after twenty five seconds", 25), ("half a minute in", 30), ("at minute 3", 180), ("at 2.5s", 2.5),
        ("at 0:00", 0), ("at 3:75", None), ("at 5:30 pm", None), ("30 miles", None), ("as I am", None),
    ],
)  # fmt: skip
def test_times(text, seconds):
    assert time_in(text) == seconds


@pytest.mark.parametrize(
    ("text", "rank"),
    [("third shop", 3), ("21st row", 21), ("step 4", 4), ("slide two", 2), ("3rd from the bottom", -3), ("shop", None)],
)
def test_ranks(text, rank):
    assert rank_in(text) == rank


def test_a_tagger_learns_a_place_in_the_sentence():
    def rows(text):
        return token_features(text.split(), {"is", "there", "a"})

    senses = np.zeros((4, 1), np.float32)
    texts, tags = ("is there a bank", "a shop is there"), [[0, 0, 0, 1], [0, 1, 0, 0]]
    tagger = fitted_tagger([*map(rows, texts)], [senses] * 2, tags, 2)
    assert best_tags(tagger, rows("is there a kiosk"), senses) == [0, 0, 0, 1]


def test_a_tagger_places_a_token_by_its_sense():
    rows, senses = np.zeros((2, 1), np.intp), np.eye(2, dtype=np.float32)
    tagger = fitted_tagger([rows] * 2, [senses, senses[::-1]], [[0, 1], [1, 0]], 2)
    assert [best_tags(tagger, rows, each) for each in (senses, senses[::-1])] == [[0, 1], [1, 0]]


FRAGMENTS = ["please", "or", "at", "1:10", "third", '"', "?", "the", "is", "if", ",", "9999999999", "s"]


@settings(max_examples=50, deadline=None)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map(" ".join))
@example("")
@example("please")
@example("\ud800 \x1b[2J")
@example("what is " * 20_000)
def test_any_text_gives_a_plan(embedder, text):
    plan = plan_of(text, embedder)
    assert isinstance(plan, Plan)
    assert 0 <= plan.sureness <= 1
    assert (plan.time is not None) == (plan.which == "at")
    assert (plan.rank is not None) == (plan.which == "nth")
    assert (len(plan.options) >= 2) == (plan.sort == "choice")
