"""Put spaCy's English model in this environment. It comes from conda-forge, since PyPI does not have it."""

import shutil
import sysconfig
from importlib.util import find_spec

from servers import fetch

if __name__ == "__main__" and not find_spec("en_core_web_sm"):
    prefix = fetch("spacy-model-en_core_web_sm", "3.8", alone=True)
    for folder in prefix.glob("lib/python*/site-packages/en_core_web_sm*"):
        shutil.copytree(folder, f"{sysconfig.get_path('purelib')}/{folder.name}", dirs_exist_ok=True)
