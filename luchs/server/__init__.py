"""The assembled server: lexicons from an index, and facts from a model, each reloaded when it is published anew."""

from luchs.server.listening import serve as serve
from luchs.server.service import Service as Service
