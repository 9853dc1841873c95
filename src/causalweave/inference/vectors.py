"""What numba lacks for tiny matrices: a number type that is a vector, and memory aligned for vectors.

The compiler leaves loops this short scalar, so the vector instructions are asked for by name.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable
from numba.np.arrayobj import populate_array

LANES = 4
ROW_STEP = 8
CACHE_LINE = 64
# In compiled code: LANES floats that take part in arithmetic as one, or an array of those.
Lanes = Any

_intrinsic: Any = intrinsic
_FLAGS = ["contract", "reassoc", "nsz"]


class _LanesType(types.Type):
    def unify(self, _context: Any, other: Any) -> Any:
        return self if other == types.float64 else None

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.float64 else None


_LANES, _VECTOR = _LanesType("lanes"), ir.VectorType(ir.DoubleType(), LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _repeated(builder: Any, value: Any, count: int) -> Any:
    vector = ir.Constant(ir.VectorType(value.type, count), None)
    for lane in range(count):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


lower_cast(types.float64, _LanesType)(lambda _context, builder, _from, _to, value: _repeated(builder, value, LANES))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
    return builder.call(function, arguments, fastmath=_FLAGS)


def _define(function: Any, arity: int, emit: Callable[..., Any], result: Any = _LANES) -> None:
    def signature(*kinds: Any) -> Any:
        return result(*[_LANES] * arity) if _LANES in kinds else None

    type_callable(function)(
        lambda _context: (lambda a: signature(a)) if arity == 1 else lambda a, b: signature(a, b)
    )
    lower_builtin(function, *[_LanesType] * arity)(lambda _context, builder, _kinds, values: emit(builder, *values))


def _any_nonzero(builder: Any, vector: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_unordered("!=", vector, _VECTOR(None)), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define(_operator, 2, lambda builder, a, b, code=_code: getattr(builder, code)(a, b, flags=_FLAGS))
for _function in (math.sqrt, math.exp, math.log):
    _define(_function, 1, lambda builder, a, name=_function.__name__: _call(builder, name, _VECTOR, a))
_define(operator.neg, 1, lambda builder, a: builder.fneg(a))
_define(bool, 1, _any_nonzero, types.boolean)


def _total(_typing: Any, _value: Any) -> Any:
    """The sum over the lanes."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _call(builder, "vector.reduce.fadd", ir.DoubleType(), ir.DoubleType()(-0.0), *values)

    return types.float64(_LANES), generate


def _lanes(_typing: Any, array: Any) -> Any:
    """View a C-ordered float64 array (..., LANES) as one of lanes, without its last axis."""
    kind = types.Array(_LANES, array.ndim - 1, "C", aligned=False)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        floats, view = (
            context.make_array(array)(context, builder, *values),
            context.make_array(kind)(context, builder),
        )
        shape, strides = (cgutils.unpack_tuple(builder, sizes)[:-1] for sizes in (floats.shape, floats.strides))
        populate_array(
            view, builder.bitcast(floats.data, view.data.type), shape, strides, 8 * LANES, floats.meminfo
        )
        return impl_ret_borrowed(context, builder, kind, view._getvalue())

    return (kind(array), generate) if array.layout == "C" and array.dtype == types.float64 else None


def _zeros(_typing: Any, shape: Any, dtype: Any) -> Any:
    """Like `np.zeros` for a tuple, but starting on a cache line: a vector that straddles two costs double."""
    kind = types.Array(dtype.instance_type, len(shape), "C")

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        array, sizes = context.make_array(kind)(context, builder), cgutils.unpack_tuple(builder, values[0])
        steps = [cgutils.intp_t(context.get_abi_sizeof(array.data.type.pointee))]
        for size in reversed(sizes):
            steps.insert(0, builder.mul(steps[0], size))
        memory = context.nrt.meminfo_alloc_aligned(builder, steps[0], CACHE_LINE)
        data = context.nrt.meminfo_data(builder, memory)
        cgutils.memset(builder, data, steps[0], 0)
        populate_array(array, builder.bitcast(data, array.data.type), sizes, steps[1:], steps[-1], memory)
        return array._getvalue()

    return kind(types.UniTuple(types.intp, len(shape)), dtype), generate


def _copy(_typing: Any, source: Any, target: Any) -> Any:
    """`target[:] = source` for C-ordered arrays of one shape and type, which numba would make slow."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        old, new = (context.make_array(source)(context, builder, value) for value in values)
        cgutils.raw_memcpy(builder, new.data, old.data, old.nitems, old.itemsize)

    return (types.void(source, target), generate) if source == target and source.layout == "C" else None


def _row_operation(combine: Callable[[Any, Any, Any], Any]) -> Callable[..., None]:
    """Combine `factor * source[source_row]` into `target[row]`, for C-ordered float64 matrices.

    It covers the first `width` columns, and those after them up to a multiple of ROW_STEP.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        factors, starts = _repeated(builder, arguments[2], ROW_STEP), []
        for position in (0, 3):
            matrix = context.make_array(signature.args[position])(context, builder, arguments[position])
            width = cgutils.unpack_tuple(builder, matrix.shape)[1]
            start = builder.gep(matrix.data, [builder.mul(arguments[position + 1], width)])
            starts.append(builder.bitcast(start, factors.type.as_pointer()))
        steps = builder.udiv(builder.add(arguments[5], width.type(ROW_STEP - 1)), width.type(ROW_STEP))
        with cgutils.for_range(builder, steps) as loop:
            into, out_of = (builder.gep(start, [loop.index]) for start in starts)
            product = builder.fmul(factors, builder.load(out_of, align=8), flags=["contract"])
            builder.store(combine(builder, builder.load(into, align=8), product), into, align=8)

    def operation(
        _typing: Any, target: Any, row: Any, factor: Any, source: Any, source_row: Any, width: Any
    ) -> Any:
        return types.void(target, types.intp, types.float64, source, types.intp, types.intp), generate

    return _intrinsic(operation)


total: Callable[[Lanes], float] = _intrinsic(_total)
lanes: Callable[[Any], Lanes] = _intrinsic(_lanes)
zeros: Callable[[tuple[int, ...], Any], Any] = _intrinsic(_zeros)
copy: Callable[[Any, Any], None] = _intrinsic(_copy)
add_row = _row_operation(lambda builder, old, product: builder.fadd(old, product, flags=["contract"]))
set_row = _row_operation(lambda _builder, _old, product: product)
