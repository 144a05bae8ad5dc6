import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import luchs
from luchs.settings import saved_lexicons
from luchs_corpus.errors import ConflictError, NotFoundError, SettingError, StoreError
from luchs_indexer import shelf
from luchs_lexicon_api.keys import Keys
from samples import json_lines, refusal, run
from serving import ADMIN_KEY, READ_KEY, error_of, luchs_serve, service

SEEDS = ["Oslo", "Bergen"]
WRITE_KEY = "write-0123456789abcdef"
PATH = "/v1/lexicons/towns"


def towns(*more):
    return luchs.PhraseList([*SEEDS, "Lund", "Turku", *more])


def phrases(lexicon):
    return {each.phrase for each in lexicon.phrases}


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setenv("LUCHS_HOME", str(tmp_path / "home"))
    index = luchs.open_index()
    index.add(towns("Malmö"))
    return index


@pytest.fixture(params=["folder", "server"])
def lexicons(request, index):
    if request.param == "folder":
        yield luchs.open_lexicons(index)
    else:
        with service(index) as server:
            yield luchs.open_lexicons(server.url)


def test_a_lexicon_stays_as_it_is_until_a_refresh_even_with_no_index(index):
    lexicons = luchs.open_lexicons(index)
    saved = lexicons.save("towns", SEEDS)
    assert phrases(saved) == {*SEEDS, "Lund", "Turku", "Malmö"}
    index.add(towns("Aarhus"))
    assert lexicons.get("towns") == lexicons.save("towns", SEEDS) == saved
    refreshed = lexicons.refresh("towns")
    assert (phrases(refreshed) - phrases(saved), refreshed.generation) == ({"Aarhus"}, 2)
    shutil.rmtree(index.location)
    with pytest.raises(StoreError):
        lexicons.refresh("towns")
    with service(index.location) as server:
        assert server.get(f"{PATH}?format=txt").text.split("\n")[:-1] == [each.phrase for each in refreshed.phrases]
        assert error_of(server.post(f"{PATH}/refresh")) == (503, "unavailable")
        assert server.patch(PATH, json={"reject": ["Lund"]}).json()["rejected"] == ["Lund"]


@pytest.mark.parametrize("spelling", ["MALMÖ!", "Malmo", "the Malmös", "Mal mö"])
def test_a_rejected_phrase_never_returns_in_any_spelling(index, spelling):
    lexicons = luchs.open_lexicons(index)
    lexicons.save("towns", SEEDS)
    assert phrases(lexicons.reject("towns", spelling)) == {*SEEDS, "Lund", "Turku"}
    index.add([towns("Malmo", "Malmö", "Aarhus"), towns("The Malmo")])
    assert phrases(lexicons.refresh("towns")) == {*SEEDS, "Lund", "Turku", "Aarhus"}
    assert phrases(lexicons.save("towns", ["Lund", "Oslo"], reject="Turku")) == {*SEEDS, "Lund", "Aarhus"}


def test_accepting_what_the_index_lacks_does_not_weaken_the_rest(index):
    lexicons = luchs.open_lexicons(index)
    plain, added = lexicons.save("plain", SEEDS), lexicons.save("added", SEEDS, accept=["Bree", "Dale"])
    assert (added.phrases[4:], added.weak, added.unknown) == (plain.phrases[2:], False, [])


def test_decisions_last_until_they_are_changed(lexicons):
    lexicons.save("towns", SEEDS, 1, accept=["Nowhere\nat all"], reject=["Lund", "Turku"])
    assert phrases(lexicons.refresh("towns")) == {*SEEDS, "Nowhere at all", "Malmö"}
    changed = lexicons.accept("towns", "lund")
    assert (changed.accepted, changed.rejected) == (["Nowhere at all", "lund"], ["Turku"])
    assert phrases(lexicons.forget("towns", ["Turku", "nowhere at all"])) == {*SEEDS, "lund", "Malmö"}
    assert lexicons.reject("towns", "Bergen").seeds == ["Oslo"]
    assert [(each.name, each.size) for each in lexicons.list()] == [("towns", 3)]
    lexicons.remove("towns")
    for act in (lexicons.get, lexicons.refresh, lexicons.remove):
        with pytest.raises(NotFoundError, match="no saved lexicon 'towns'"):
            act("towns")


def test_what_cannot_be_saved_is_refused(lexicons, monkeypatch):
    for name in ("../index", "a/b", "..", ".lock", "", "a" * 65, "a\n"):
        with pytest.raises(SettingError, match="cannot be named"):
            lexicons.save(name, SEEDS)
    for cause, options in {
        "no seed": {"seeds": [" "]},
        "both wanted and rejected": {"reject": ["oslo"]},
        "top cannot be": {"top": 10_001},
        "over 200 characters": {"accept": ["a" * 201]},
        "20,000 phrases": {"accept": map(str, range(20_000))},
        "not valid Unicode": {"accept": ["a\udc80"]},
    }.items():
        with pytest.raises(SettingError, match=cause):
            lexicons.save("towns", **{"seeds": SEEDS} | options)
    assert lexicons.list() == []
    monkeypatch.setattr(shelf, "MOST_LEXICONS", 1)
    lexicons.save("towns", SEEDS)
    lexicons.save("towns", ["Lund"])
    with pytest.raises(ConflictError, match="the limit"):
        lexicons.save("more", SEEDS)


@pytest.mark.parametrize(("content", "cause"), [('{"format": 1, "lex', "damaged"), ('{"format": 2}', "has format 2")])
def test_an_unreadable_lexicon_is_explained_and_harms_no_other(index, content, cause):
    lexicons = luchs.open_lexicons(index)
    lexicons.save("towns", SEEDS)
    (saved_lexicons() / "other.json").write_text(content)
    with pytest.raises(StoreError, match=cause):
        lexicons.get("other")
    assert [each.name for each in lexicons.list()] == ["towns"]
    lexicons.remove("other")


def test_writers_on_two_servers_lose_no_decision(index):
    luchs.open_lexicons(index).save("towns", SEEDS)
    with luchs_serve() as one, service(index) as other, ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: (one, other)[n % 2].patch(PATH, json={"accept": [f"Town {n}"]}), range(80))
        assert all(each.is_success for each in answers)
        assert len(one.get(PATH).json()["accepted"]) == 80


def test_over_http_what_is_left_out_stays_and_files_are_defused(index):
    with service(index) as server:
        server.put(PATH, json={"seeds": SEEDS, "accepted": ["=A1"], "rejected": ["Lund"], "top": 1})
        assert server.put(PATH, json={"seeds": ["Oslo"]}).json()["rejected"] == ["Lund"]
        assert server.put(PATH, json={"seeds": ["Oslo"], "rejected": []}).json()["rejected"] == []
        file = server.get(f"{PATH}?format=csv")
        assert file.text.splitlines()[:3] == ["phrase,score,tier", "Oslo,1.0,0", "'=A1,1.0,0"]
        assert file.headers["content-disposition"] == 'attachment; filename="towns.csv"'
        assert error_of(server.get(f"{PATH}?format=xml")) == (422, "invalid")
        assert error_of(server.post(f"{PATH}/refresh", headers={"sec-fetch-site": "cross-site"})) == (403, "forbidden")


def test_a_read_key_only_reads_and_a_write_key_is_no_admin(index, monkeypatch):
    with service(index, keys=Keys([READ_KEY], [ADMIN_KEY], [WRITE_KEY])) as server:
        lexicons = luchs.open_lexicons(server.url)
        for key in (ADMIN_KEY, WRITE_KEY):
            monkeypatch.setenv("LUCHS_API_KEY", key)
            saved = lexicons.save("towns", SEEDS)
        assert server.get("/v1/jobs", headers={"authorization": f"Bearer {WRITE_KEY}"}).status_code == 403
        assert server.get(PATH).status_code == 401
        monkeypatch.setenv("LUCHS_API_KEY", READ_KEY)
        for act, *more in [(lexicons.save, SEEDS), (lexicons.reject, "Lund"), (lexicons.refresh,), (lexicons.remove,)]:
            with pytest.raises(SettingError, match="LUCHS_WRITE_KEYS"):
                act("towns", *more)
        assert lexicons.get("towns") == saved


def test_the_commands_act_on_the_server_that_index_names(index, tmp_path, monkeypatch):
    with service(index) as server:
        monkeypatch.setenv("LUCHS_HOME", str(tmp_path / "elsewhere"))
        monkeypatch.setenv("LUCHS_INDEX", server.url)
        saved = run("lexicon", "save", "towns", "--seeds", "-", "--reject", "Lund", input="- Oslo\n- Bergen\n")
        assert "has 4 phrases" in saved.stderr
        assert json_lines("lexicon", "show", "towns") == [server.get(PATH).json()]
        for format in ("txt", "csv"):
            run("lexicon", "show", "towns", "--output", file := tmp_path / f"towns.{format}")
            assert file.read_bytes() == server.get(f"{PATH}?format={format}").content
            assert run("expand", "--seeds", file, "--format", "txt").stdout == "Lund\n"
        assert "no saved lexicon 'town'" in refusal("lexicon", "show", "town")
    assert not (tmp_path / "elsewhere").exists()
