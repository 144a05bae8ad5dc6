"""Tiny English models, made by Stanza's own trainers from a model-written treebank, in the layout of a download."""

import json
import random
import sys
from pathlib import Path

from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.resources.common import get_md5
from stanza.utils.datasets import prepare_tokenizer_data

from samples import TOWNS

# Each word is form/tag/head/label. "+" joins the words of one token, and "~" leaves out the space before a token.
SENTENCES = [
    "{name}/NNP/3/nsubj:pass was/VBD/3/aux:pass born/VBN/0/root in/IN/5/case {town}/NNP/3/obl ~././3/punct",
    "{name}/NNP/4/nsubj:pass was/VBD/4/aux:pass+n't/RB/4/advmod born/VBN/0/root in/IN/6/case {town}/NNP/4/obl "
    "~././4/punct",
    "{name}/NNP/2/nsubj going/VBG/0/root+to/TO/4/mark win/VB/2/xcomp ~././2/punct",
    "Number/NNP/5/nsubj {number}/CD/1/flat is/VBZ/5/cop a/DT/5/det {thing}/NN/0/root in/IN/7/case {town}/NNP/5/nmod "
    "~././5/punct",
    "The/DT/2/det {thing}/NN/4/nsubj:pass was/VBD/4/aux:pass built/VBN/0/root in/IN/6/case {year}/CD/4/obl "
    "~././4/punct",
]
_UNIVERSAL_TAGS = {"NNP": "PROPN", "NN": "NOUN", "CD": "NUM", "IN": "ADP", "DT": "DET", "RB": "PART", ".": "PUNCT"}
_SMALL = "--hidden_dim 32 --num_layers 1 --dropout 0"
_TAGGING = f"""{_SMALL} --no_pretrain --no_char --word_dropout 0.1 --rec_dropout 0 --word_cutoff 2 --lr 0.01
    --optim adam --deep_biaff_hidden_dim 32 --max_steps 150 --eval_interval 150 --no_second_optim"""


def train(folder):
    rng, bank, raw = random.Random(0), folder / "bank.conllu", folder / "bank.txt"
    texts, blocks = zip(*(_sentence(rng, written) for written in SENTENCES * 30), strict=True)
    bank.write_text("".join(blocks))
    raw.write_text("\n\n".join(texts) + "\n\n")
    labels, expansions = folder / "labels", folder / "mwt.json"
    prepare_tokenizer_data.main([str(raw), str(bank), "-o", str(labels), "-m", str(expansions)])
    banks = ["--train_file", bank, "--eval_file", bank, "--output_file", folder / "predicted.conllu"]
    raws = ["--txt_file", raw, "--dev_txt_file", raw, "--label_file", labels, "--dev_label_file", labels]
    raws += ["--mwt_json_file", expansions, "--dev_conll_gold", bank, "--conll_file", folder / "predicted.conllu"]
    trainers = {
        "tokenize": (tokenizer, raws, "--lang en --steps 150 --eval_steps 150 --hidden_dim 32 --lr0 0.01"),
        "mwt": (mwt_expander, [*banks, "--gold_file", bank], "--lang en --dict_only"),
        "pos": (tagger, banks, f"--lang en {_TAGGING} --batch_size 30"),
        "lemma": (lemmatizer, banks, "--dict_only"),
        "depparse": (parser, banks, f"--lang en {_TAGGING} --batch_size 200 --no_checkpoint"),
    }
    for name, (trainer, files, options) in trainers.items():
        place = ["--save_dir", folder / "en" / name, "--save_name", "tiny.pt"]
        trainer.main([*map(str, files + place), "--shorthand", "en_tiny", "--cpu", *options.split()])
    english = {name: {"tiny": {"md5": get_md5(folder / "en" / name / "tiny.pt")}} for name in trainers}
    english["packages"] = {"default": dict.fromkeys(trainers, "tiny")}
    (folder / "resources.json").write_text(json.dumps({"en": english}))


def _sentence(rng, written):
    filled = written.format(
        name=rng.choice(["Ann", "Bob", "Carla", "Dennis"]),
        town=rng.choice(TOWNS),
        thing=rng.choice(["mill", "barn"]),
        number=rng.randrange(40),
        year=rng.randrange(1700, 1900),
    )
    text, rows, number = "", [], 0
    for token in filled.split():
        words = [word.split("/") for word in token.lstrip("~").split("+")]
        spelling = "".join(word[0] for word in words).replace("goingto", "gonna")  # which its words do not spell
        text += spelling if token.startswith("~") else f" {spelling}"
        if len(words) > 1:
            rows.append([f"{number + 1}-{number + len(words)}", spelling, *"_" * 8])
        for form, tag, head, label in words:
            number += 1
            rows.append([str(number), form, form, _UNIVERSAL_TAGS.get(tag, "VERB"), tag, "_", head, label, "_", "_"])
    return text.strip(), "\n".join([f"# text ={text}", *map("\t".join, rows)]) + "\n\n"


if __name__ == "__main__":
    train(Path(sys.argv[1]))
