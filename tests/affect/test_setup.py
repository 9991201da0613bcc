import gzip
import json
import shutil
import sys

import pytest
from conftest import run

from figtool.cli import setup
from figtool.errors import FigtoolError, UsageError
from figtool.language import install, lexicons, resources, tagger

# Model-written samples in each maker's layout.
SAMPLES = {
    "emolex": (
        "soup\tanger\t0\nsoup\tjoy\t1\nsoup\tpositive\t1\ntable\tjoy\t0\n",
        {"soup": ["joy", "positive"]},
    ),
    "emosenticnet": (
        "Concepts,Anger,Disgust,Joy,Sad,Surprise ,Fear\ncold_soup,1,0,0,1,0,0\nbat,0,0,0,0,0,2\n",
        {"cold soup": ["anger", "sadness"], "bat": ["fear"]},
    ),
    "anc-spoken": ("run\trun\tNN\t2\nrun\trun\tVB\t5\nTotal words : 7\n", {"run": 7}),
    "anc-written": ("word\tlemma\tpos\tfreq\nthe\tthe\tDT\t90\ncafé\tcafé\tNN\t10\n", {"the": 90}),
    "liwc": (
        "%\n1\tposemo (Positive)\n02\tsocial\n%\nhapp*\t1\nfriend\t1\t2\t\nkind\t<of>2/1\n",
        {"happ*": ["posemo"], "friend": ["posemo", "social"], "kind": ["posemo"]},
    ),
    "tohoku-wago": (
        "ポジ（評価）\t気 が 利く\nネガ（経験）\t困る\nポジ（評価）\t甘い\nネガ（評価）\t甘い\n",
        {"気 が 利く": 1, "困る": -1, "甘い": 0},
    ),
    "tohoku-nouns": (
        '"１，２分"\te\t客観\n名作\tp\t主観\n騒音\tn\t主観\n謎\t?p?n\t主観\n',
        {"１，２分": 0, "名作": 1, "騒音": -1},
    ),
    "polarity": (
        "# Ours\nexpression\tpolarity\nsick\tPositive\nmeh\tnegative\nfunny\tneither\n",
        {"sick": 1, "meh": -1, "funny": 0},
    ),
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.rstrip().encode("utf-16"),
    "spreadsheet": lambda text: text.replace(",", ";").replace("\t", ";").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("role", SAMPLES)
def test_each_layout_is_recognised_and_read(role, way, saved):
    text, entries = SAMPLES[role]
    name = f"{role}.txt" if role.startswith("anc") else "file"
    assert install.read_lexicon(saved(name, SAVED[way](text))) == (role, entries)


def test_encodings(saved):
    text, entries = SAMPLES["anc-written"]
    assert install.read_lexicon(saved("written", text.encode("latin-1")))[1] == entries
    text, entries = SAMPLES["tohoku-nouns"]
    path = saved("nouns", text.encode("cp932"))
    assert install.read_lexicon(path, encoding="cp932")[1] == entries
    with pytest.raises(FigtoolError, match="--encoding"):
        install.read_lexicon(path)


@pytest.mark.parametrize(
    ("content", "role", "message"),
    [
        ("just some prose\n", None, "not a lexicon.*--role"),
        (b"PK\x03\x04\x00\xff", None, "not a lexicon"),
        ("", "emolex", "no entries"),
        ("", "liwc", "file:1: "),
        ("a\ta\tDT\t4\n", None, "--role anc-spoken or --role anc-written"),
        ("good\tpositive\n\nbad\tnegativ\n", None, "file:3: .*positive, negative or neither"),
        ("a\tjoy\t1\nb\tjoy\t0.5\n", None, "file:2: .*0 or 1"),
        ("%\n1\tposemo\n%\nglad\t7\n", None, "file:4: "),
    ],
)
def test_faults_are_named(content, role, message, saved):
    with pytest.raises(FigtoolError, match=message):
        install.read_lexicon(saved("file", content), role)


def test_liwc_prefers_a_whole_word_then_the_longest_stem():
    entries = {"hap*": ["a"], "happ*": ["b"], "happen": ["c"]}
    categories = lexicons.categoriser(resources.store("liwc", entries))
    found = [list(categories(word)) for word in ("hapless", "happy", "happen", "ha")]
    assert found == [["a"], ["b"], ["c"], []]


def test_setup_stores_by_content_and_info_shows_it(saved):
    text, entries = SAMPLES["emolex"]
    done = run("setup", saved("a.txt", text))
    fingerprint = resources.installed("emolex")["emolex"]
    assert (done.code, done.out) == (0, b"")
    assert fingerprint in done.err
    rows = {row["name"]: row for row in resources.status()}
    assert rows["emolex"]["fingerprint"] == fingerprint
    assert [name for name in rows if rows[name]["installed"]] == [resources.TAGGER, "emolex"]
    setup.command([saved("b.txt", SAVED["windows"](text))])
    assert resources.installed("emolex") == {"emolex": fingerprint}
    setup.command(forget=["emolex"])
    assert resources.installed("emolex") == {}
    assert resources.lexicon("emolex", fingerprint) == entries


def test_one_bad_file_installs_nothing(saved):
    good = saved("good", SAMPLES["emolex"][0])
    with pytest.raises(FigtoolError):
        setup.command([good, saved("bad", "?")])
    with pytest.raises(UsageError, match="same kind"):
        setup.command([good, good])
    assert resources.installed("emolex") == {}


def test_a_damaged_copy_is_noticed_and_mended():
    fingerprint = resources.store("polarity", {"meh": -1})
    (resources.data_folder() / f"lexicons/polarity/{fingerprint}.json").write_text('{"meh":1}')
    with pytest.raises(FigtoolError, match="damaged"):
        resources.lexicon("polarity", fingerprint)
    assert resources.lexicon("polarity", resources.store("polarity", {"meh": -1})) == {"meh": -1}
    with pytest.raises(FigtoolError, match="not a fingerprint"):
        resources.lexicon("polarity", "../other")


@pytest.fixture
def model_folder(monkeypatch):
    """The real tagger's folder, with figtool made to think that it has none."""
    folder = resources.tagger_location()
    monkeypatch.setattr(resources, "find_spec", lambda name: None)
    monkeypatch.setattr(install, "DOWNLOADER", [sys.executable, "-c", "exit('no network')"])
    return folder


def test_a_missing_tagger_gives_the_fix(model_folder):
    with pytest.raises(FigtoolError, match="not installed; run `figtool setup`$"):
        tagger._load.__wrapped__(False)
    with pytest.raises(FigtoolError, match="no network.*figtool setup FOLDER"):
        setup.command()
    assert resources.tagger_location() is None


def test_the_downloaded_tagger_goes_to_the_data_folder(model_folder, monkeypatch):
    mock = (
        "import shutil, sys; target = sys.argv[sys.argv.index('--target') + 1]; "
        "shutil.copytree(sys.argv[1], target + '/en_core_web_sm/en_core_web_sm-3.8.0')"
    )
    monkeypatch.setattr(install, "DOWNLOADER", [sys.executable, "-c", mock, str(model_folder)])
    setup.command()
    assert resources.tagger_location() == resources.data_folder() / resources.TAGGER


def test_a_wrong_or_broken_folder_is_refused(model_folder, tmp_path):
    with pytest.raises(FigtoolError, match="no spaCy model"):
        setup.command([str(tmp_path)])
    shutil.copy(model_folder / "config.cfg", tmp_path)
    with pytest.raises(FigtoolError, match="cannot load"):
        setup.command([str(tmp_path)])
    meta = json.loads((model_folder / "meta.json").read_bytes())
    (tmp_path / "meta.json").write_text(json.dumps(meta | {"lang": "es"}))
    with pytest.raises(FigtoolError, match="this is es_core_web_sm"):
        setup.command([str(tmp_path)])
    assert resources.tagger_location() is None
