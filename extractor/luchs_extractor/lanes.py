"""Eight numbers that a kernel adds, multiplies and divides as one, in the processor's vector registers.

Numba vectorises only long loops by itself, and most classes have about a dozen attributes.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from luchs_corpus.arrays import Floats

LANES = 8

Lanes = Any
"""Exists only inside a kernel, in double precision."""

_numba: Any = extending
_code: Any = cgutils
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
_numba.register_model(_LanesType)(lambda manager, kind: _numba.models.PrimitiveModel(manager, kind, _VECTOR))


def padded(array: Floats) -> Floats:
    """With zeros on its last axis, up to a whole number of lanes. `load` and `store` check no bounds."""
    if not (lacking := -array.shape[-1] % LANES):
        return np.ascontiguousarray(array)
    wider = np.zeros((*array.shape[:-1], array.shape[-1] + lacking), array.dtype)
    wider[..., :-lacking] = array
    return wider


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Lanes]:
    return cast(Callable[..., Lanes], _numba.intrinsic(definition))


@_intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The numbers from `array[index]` on. The index is a tuple of signed integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = builder.load(_pointer(context, builder, signature, arguments), align=1)
        return builder.fpext(lanes, _VECTOR)

    return _LANES(array, index), generate


@_intrinsic
def store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, signature, arguments)
        builder.store(builder.fptrunc(arguments[2], pointer.type.pointee), pointer, align=1)

    return types.void(array, index, lanes), generate


@_intrinsic
def spread(typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _VECTOR(ir.Undefined)
        for lane in range(LANES):
            lanes = builder.insert_element(lanes, arguments[0], ir.IntType(32)(lane))
        return lanes

    return _LANES(types.float64), generate


@_intrinsic
def clamp(typing: Any, lanes: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, low, high = arguments
        lanes = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
        return builder.select(builder.fcmp_ordered("<", lanes, high), lanes, high)

    return _LANES(lanes, low, high), generate


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, index_kinds = signature.args[:2]
    array = context.make_array(kind)(context, builder, arguments[0])
    parts = zip(_code.unpack_tuple(builder, arguments[1]), index_kinds, strict=True)
    index = [context.cast(builder, part, part_kind, types.intp) for part, part_kind in parts]
    first = _code.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @_intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        return _LANES(left, right), lambda context, builder, signature, both: getattr(builder, instruction)(*both)

    def for_lanes(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None

    _numba.overload(operation, strict=False)(for_lanes)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
