"""What can go wrong that a user can put right. Each message gives the cause, the place and the way out."""


class LuchsError(Exception):
    """The base of every error that Luchs raises on purpose."""


class InputError(LuchsError):
    """An input is missing, empty, cut short or not what it should be."""


class SettingError(LuchsError):
    """An option has a value that cannot work."""


class StoreError(LuchsError):
    """A model or an index is missing, damaged, busy or of an unknown format version."""


class NothingToLearnError(LuchsError):
    """The records give no attribute enough matches."""
