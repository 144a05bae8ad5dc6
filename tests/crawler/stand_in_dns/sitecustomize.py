"""Python imports this as it starts, if it is on PYTHONPATH. Then no name is looked up, and all lead to loopback."""

import os
import re
import socket

ANSWERS = dict(pair.split("=") for pair in os.environ.get("STAND_IN_DNS", "").split())


def getaddrinfo(host, port, *_, **__):
    address = ANSWERS.get(host, host)
    if not re.fullmatch(r"127(\.\d+){3}", address):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, port))]


socket.getaddrinfo = getaddrinfo
