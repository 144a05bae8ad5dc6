"""The page in Chromium, against real servers."""

import asyncio
import csv
import io
import json
import threading

import pytest
from selenium.webdriver import Keys as Key
from starlette.responses import HTMLResponse

import luchs
from browser import chromium
from luchs.output import Format, separated
from luchs_corpus.errors import SettingError
from luchs_corpus.parsing import load_parser
from luchs_lexicon_api.keys import Keys
from page_user import HOSTILE, User
from samples import EXAMPLES, made_up_records
from serving import ADMIN_KEY, READ_KEY, eventually, service, serving

MANASLU = json.loads((EXAMPLES / "unseen.jsonl").read_text().splitlines()[2])["text"]
FORMULA = '=HYPERLINK("x","y")'
PHRASES = ".phrase summary bdi"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def user(browser, tmp_path):
    yield (user := User(browser, tmp_path))
    assert user.complaints() == []


@pytest.fixture
def server(sample_index, sample_model, tmp_path, monkeypatch):
    monkeypatch.setenv("LUCHS_HOME", str(tmp_path / "home"))
    with service(sample_index, sample_model) as server:
        yield server


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Markup in every name, and two attributes with the same values, so that facts overlap."""
    folder = tmp_path_factory.mktemp("hostile")
    index = luchs.open_index(folder / "index")
    items = ["Ashford", "Corby", "Dover", "Washington, D.C.", HOSTILE, FORMULA, "w" * 50]
    index.add(luchs.PhraseList(items, url="javascript:alert(1)", heading=HOSTILE))
    records = made_up_records()
    for record in records:
        record["class"] = HOSTILE
        record["attributes"][HOSTILE] = record["attributes"]["town"]
    luchs.train(records, folder / "model", jobs=1)
    with service(index, folder / "model") as server:
        yield server


def expansion(server, *seeds, rejected=()):
    return server.post("/v1/expand", json={"seeds": seeds, "not": rejected}).json()["phrases"]


def spelt(phrases):
    return [each["phrase"] for each in phrases]


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_a_lexicon_is_refined_and_saved_by_keyboard(user, server):
    user.open(server)
    user.tab_to("Seeds")
    user.press("France, Italy")
    user.tab_to("Expand")
    user.press(Key.ENTER)
    first = spelt(expansion(server, "France", "Italy"))
    eventually(lambda: user.texts(PHRASES) == first)
    user.tab_to(f"Accept {first[0]}")
    user.press(Key.ENTER)
    second = spelt(expansion(server, "France", "Italy", first[0]))
    user.sees("2 seeds, 1 accepted")
    user.press(Key.DOWN, "r")
    user.sees("1 rejected")
    assert user.texts(PHRASES) == spelt(expansion(server, "France", "Italy", first[0], rejected=[second[1]]))
    user.tab_to("Name", backwards=True)
    user.press("countries", Key.ENTER)
    user.sees("Saved as countries")
    saved = server.get("/v1/lexicons/countries").json()
    assert (saved["seeds"], saved["accepted"], saved["rejected"]) == (["France", "Italy"], first[:1], [second[1]])
    assert user.download("Download text", "countries.txt") == server.get("/v1/lexicons/countries?format=txt").text
    user.find(".rejected button").send_keys(Key.ENTER)
    eventually(lambda: user.texts(PHRASES) == second)


def test_phrases_have_tiers_and_lists_and_poor_seeds_are_named(user, server):
    user.open(server)
    user.expand("France\nItaly\nXyzzy")
    user.sees("In no list: Xyzzy")
    phrases = expansion(server, "France", "Italy", "Xyzzy")
    user.click("Group by tier")
    assert user.texts("#phrases section:first-child summary bdi") == spelt(p for p in phrases if p["tier"] == 0)
    user.find(".phrase summary").click()
    assert "France" in user.find(".evidence").text
    user.sees("Weak:")
    user.expand("France, Italy")
    user.sees("from 2 seeds")
    assert user.texts("#lexicon-status .notice") == []
    user.expand("Xyzzy")
    user.sees("No phrases")


def test_a_saved_lexicon_is_shown_downloaded_refined_and_deleted(user, server):
    path = "/v1/lexicons/europe"
    user.open(server, "saved")
    user.sees("No saved lexicons yet")
    saved = server.put(path, json={"seeds": ["France", "Italy"], "rejected": ["Spain"], "top": 5}).json()
    user.open(server, "saved")
    user.find("#saved-lexicons summary").click()
    user.sees(" · ".join(spelt(saved["phrases"])))
    assert user.download("Download CSV", "europe.csv") == server.get(f"{path}?format=csv").text
    user.click("Refresh")
    user.sees("Refreshed europe")
    user.click("Refine")
    user.sees("5 phrases from 2 seeds, 1 rejected")

    # Someone else's decision is not overwritten unasked.
    opened = server.get(path).json()["updated"]
    draft = {"seeds": ["France"], "rejected": ["Greece"]}
    eventually(lambda: server.delete(path) and server.put(path, json=draft).json()["updated"] != opened)
    user.click("Save")
    assert "has changed" in user.answer(yes=False)
    assert "Greece" in server.get(path).json()["rejected"]

    user.click("Saved")
    user.click("Delete")
    user.answer(yes=True)
    user.sees("No saved lexicons yet")
    assert server.get(path).status_code == 404


@pytest.mark.parametrize("start", ["", "\n  🏔️👩‍👩‍👧 𝒳 Cafe\u0301!\u00a0\n\n"])
def test_facts_are_marked_in_place_and_follow_the_slider(user, server, start):
    text = start + MANASLU

    def facts(**options):
        return server.post("/v1/extract", json={"text": text, **options}).json()["facts"]

    user.open(server, "extraction")
    user.paste("#text", text)
    user.sees_exactly("mark", [fact["text"] for fact in facts()])
    assert "Nepal" in user.texts("mark") and user.texts(".passage") == [text]
    assert user.texts(".infobox h2") == ["mountain"] and "8163 metres" in user.texts("dd bdi")
    assert [json.loads(line) for line in user.download("Download JSONL", "facts.jsonl").splitlines()] == facts()
    user.find("#confidence").send_keys(Key.END, Key.LEFT * 5)
    surest = facts(min_confidence=0.95)
    assert 0 < len(surest) < len(facts())
    user.sees_exactly("mark", [fact["text"] for fact in surest])


def test_spans_may_overlap_in_any_way(user, server):
    user.open(server)
    script = """
        const { highlighted } = await import("./page/highlights.js");
        const spans = [[0, 4, "a"], [2, 6, "b"], [3, 4, "c"]].map(([start, end, label]) => ({ start, end, label }));
        return [...highlighted("😀bc😀efg", spans).element.childNodes].map((each) => [each.textContent, each.title]);
    """
    pieces = [piece for piece in user.browser.execute_script(script) if piece[0]]
    assert pieces == [["😀b", "a"], ["c", "a\nb"], ["😀", "a\nb\nc"], ["ef", "b"], ["g", None]]


def test_triples_show_their_context(user, server):
    try:
        load_parser("spacy")
    except SettingError:
        pytest.skip("spaCy's model is not installed")
    user.open(server, "extraction")
    user.paste("#text", "😀😀 Hello. Curie did not leave Paris, her daughter said.")
    user.click("Open triples")
    user.sees("Only in context")
    user.find(".finding:has(.context)").click()
    assert "".join(user.texts("mark.lit")).replace(" ", "") == "CuriedidnotleaveParisherdaughtersaid"


def test_models_show_each_attributes_quality(user, server, sample_model):
    user.open(server, "models")
    user.sees("elevation")
    user.paste("#filter", "ELEV")
    [it] = [each for each in luchs.load(sample_model).attributes("mountain") if each.attribute == "elevation"]
    user.sees_exactly(
        "tbody tr > *", ["elevation", f"{it.precision:.2f}", f"{it.recall:.2f}", f"{it.matches} of {it.values}"]
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_hostile_text_stays_text_and_fits_a_narrow_screen(user, hostile, scheme):
    def check():
        user.sees(HOSTILE)
        assert user.texts("main img, a[href^=javascript]") == []
        assert user.browser.execute_script("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")

    with user.screen(360, scheme=scheme):
        user.open(hostile)
        assert ("23, 22, 20" in user.find("body").value_of_css_property("background-color")) == (scheme == "dark")
        user.expand('Ashford, "Washington, D.C."')
        user.sees("from 2 seeds")
        user.find(".phrase summary").click()
        check()
        assert {HOSTILE, f"'{FORMULA}"} < {row[0] for row in rows(user.download("Download CSV", "lexicon.csv"))}
        user.click("Extraction")
        user.paste("#text", f"Number 7 is a mill in Ely. {HOSTILE} {'w' * 200}")
        assert set(user.find("mark.overlap").get_attribute("title").split("\n")) == {"town", HOSTILE}
        check()
        user.click("Models")
        user.sees("Not learnt")
        check()


def test_csv_cells_are_those_of_the_command_line(user, server):
    cells = ["=1", " +1", "-x", "@x", "\tx", "\rx", "\n=1", 'a,"b"\nc', "a=b", -3, None]
    user.open(server)
    script = 'return (await import("./page/downloads.js")).csv(["a", "b"], arguments[0].map((a) => ({ a })))'
    expected = separated([["a", "b"], *([cell, None] for cell in cells)], Format.csv).decode()
    assert rows(user.browser.execute_script(script, cells)) == rows(expected)


def test_an_empty_server_says_what_to_do(user, tmp_path, monkeypatch):
    def no_parser(*arguments):
        raise SettingError("spaCy is not installed.")

    monkeypatch.setattr("luchs.server.triples.load_parser", no_parser)
    index = luchs.open_index(tmp_path / "index")
    with service(index) as server:
        for view, remedy in [("models", "luchs train"), ("extraction", "luchs train")]:
            user.open(server, view)
            user.sees(remedy)
        user.click("Open triples")
        user.paste("#text", "Curie was born in Warsaw.")
        user.sees("luchs parser download")
        user.click("Lexicons")
        user.sees("luchs lists add")
        server.wait_for(generation=index.add(EXAMPLES / "lists.jsonl"))
        user.click("Try again")
        user.sees("Grow a few seeds")
    user.expand("France")
    user.sees("The server does not answer")


def test_a_key_is_asked_for_and_kept_for_the_tab_only(user, sample_index, tmp_path, monkeypatch):
    monkeypatch.setenv("LUCHS_HOME", str(tmp_path / "home"))
    with service(sample_index, keys=Keys([READ_KEY], [ADMIN_KEY])) as server:
        user.open(server)
        user.sees("This needs a key")
        user.press(Key.ESCAPE)
        user.click("Try again")
        user.sees("This needs a key")
        user.press("wrong", Key.ENTER)
        user.sees("does not know that key")
        user.press(READ_KEY, Key.ENTER)
        user.sees("Grow a few seeds")
        user.browser.refresh()
        user.expand("France, Italy")
        user.paste("#name", "europe")
        user.click("Save")
        user.sees("LUCHS_ADMIN_KEYS")
        user.press(ADMIN_KEY, Key.ENTER)
        user.sees("Saved as europe")
        stored = "return [Object.values(sessionStorage), localStorage.length, document.cookie]"
        assert user.browser.execute_script(stored) == [[ADMIN_KEY], 0, ""]
        user.click("Forget key")
        eventually(lambda: user.texts("dialog[open]"))


def test_a_late_answer_does_not_replace_a_newer_one(user, sample_index):
    held, released, answered = threading.Event(), threading.Event(), threading.Event()

    def holding_the_first(app):
        async def wrapped(scope, receive, send):
            if scope["path"] != "/v1/expand" or held.is_set():
                return await app(scope, receive, send)
            held.set()
            await asyncio.to_thread(released.wait, 60)
            await app(scope, receive, send)
            return answered.set()

        return wrapped

    with service(sample_index, around=holding_the_first) as server:
        user.open(server)
        user.expand("France, Italy")
        eventually(held.is_set)
        user.expand("Andes, Alps")
        user.sees_exactly(PHRASES, newer := spelt(expansion(server, "Andes", "Alps")))
        released.set()
        eventually(answered.is_set)
        user.browser.execute_script('await fetch("healthz")')
        assert user.texts(PHRASES) == newer and user.texts(".error") == []


def test_a_page_on_another_origin_changes_nothing(user, server):
    server.put("/v1/lexicons/europe", json={"seeds": ["France"]})
    with serving(HTMLResponse("<title>Elsewhere</title>")) as elsewhere:
        user.open(elsewhere)
        script = 'await fetch(arguments[0], {method: "POST", mode: "no-cors", body: `{"seeds": ["France"]}`})'
        for path in ("/v1/lexicons/europe/refresh", "/v1/expand"):
            user.browser.execute_script(script, server.url + path)
    for route in ("/v1/lexicons/{name}/refresh", "/v1/expand"):
        eventually(lambda route=route: f'route="{route}",status="403"' in server.get("/metrics").text)
