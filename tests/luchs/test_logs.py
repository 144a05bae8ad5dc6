import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

FORGED = "x\n2030-01-01 00:00:00,000 INFO forged\r\x1b[2J\u2028é"
PROGRAM = f"""
import logging, sys, warnings
from luchs.logs import LogFormat, configure_logs

logging.basicConfig()
configure_logs(LogFormat(sys.argv[1]))
log = logging.getLogger("luchs.jobs")
log.info("Finished %s", "a piece", extra={{"job": "j1", "piece": 3, "seconds": 0.5}})
log.debug("hidden")
logging.getLogger("library").info("hidden")
logging.getLogger("uvicorn.access").info({FORGED!a})
try:
    raise ValueError({FORGED!a})
except ValueError:
    log.exception("Failed")
warnings.warn("careful")
"""


def logged(format):
    environment = os.environ | {"TZ": "XXX-9", "PYTHONUTF8": "1"}
    run = subprocess.run([sys.executable, "-c", PROGRAM, format], capture_output=True, check=True, env=environment)
    assert not run.stdout
    return run.stderr.decode().splitlines()


def test_json_gives_one_object_for_each_entry():
    finished, access, failed, warned = map(json.loads, logged("json"))
    time = datetime.fromisoformat(finished.pop("time"))
    assert time.utcoffset() == timedelta(0) and abs(datetime.now(UTC) - time) < timedelta(hours=1)
    extra = {"job": "j1", "piece": 3, "seconds": 0.5}
    assert finished == {"level": "INFO", "logger": "luchs.jobs", "message": "Finished a piece", **extra}
    assert access["message"] == FORGED
    assert failed["exception"].startswith("Traceback") and failed["exception"].endswith(FORGED)
    assert warned["level"] == "WARNING" and "careful" in warned["message"]


def test_quoted_text_cannot_forge_an_entry():
    lines = logged("text")
    entries = [line.split(" ", 3)[2:] for line in lines if not line.startswith("    ")]
    assert entries[:3] == [["INFO", "Finished a piece"], ["INFO", "x"], ["ERROR", "Failed"]]
    assert [level for level, _ in entries[3:]] == ["WARNING"]
    assert re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} INFO", lines[0])
    assert lines.count(r"    2030-01-01 00:00:00,000 INFO forged\r\x1b[2J\u2028é") == 2
