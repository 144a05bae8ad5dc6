"""Inner loops, which Numba compiles on first use and keeps on disk."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Call a kernel with arrays of one type and layout only. Each variant is compiled anew, and Numba's cache can
    confuse two variants that two processes save at the same moment.
    """

    def compiled(function: Function) -> Function:
        try:
            return cast(Function, njit(cache=True, **options)(function))
        except RuntimeError:
            _warn_of_no_cache()
            return cast(Function, njit(**options)(function))

    return compiled


@cache
def _warn_of_no_cache() -> None:
    logging.getLogger(__name__).warning(
        "Luchs has nowhere to keep compiled code, so it starts slowly. Set NUMBA_CACHE_DIR to a writable folder."
    )
