"""Linear algebra on matrices so small that calling LAPACK would cost more than the work."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from causalweave.arrays import Floats
from causalweave.inference.compiled import kernel

LANES = 8
RowOperation = Callable[[Floats, int, float, Floats, int], None]


@kernel
def padded(width: int) -> int:
    """The row length to allocate for `width` columns, so that rows split into whole vectors."""
    return (width + LANES - 1) // LANES * LANES


def _row_operation(combine: Callable[[Any, Any, Any], Any]) -> RowOperation:
    """Combine `factor * source[source_row]` into `target[row]`, for C-ordered float64 matrices of one width.

    The compiler leaves loops this short scalar, so the vector instructions are asked for by name.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        starts = []
        for position in (0, 3):
            matrix = context.make_array(signature.args[position])(context, builder, arguments[position])
            width = cgutils.unpack_tuple(builder, matrix.shape)[1]
            start = builder.gep(matrix.data, [builder.mul(arguments[position + 1], width)])
            starts.append(builder.bitcast(start, vector.as_pointer()))
        factors = ir.Constant(vector, None)
        for lane in range(LANES):
            factors = builder.insert_element(factors, arguments[2], ir.IntType(32)(lane))
        with cgutils.for_range(builder, builder.udiv(width, width.type(LANES))) as loop:
            into, out_of = (builder.gep(start, [loop.index]) for start in starts)
            product = builder.fmul(factors, builder.load(out_of, align=8), flags=["contract"])
            builder.store(combine(builder, builder.load(into, align=8), product), into, align=8)

    def operation(_typing: Any, target: Any, row: Any, factor: Any, source: Any, source_row: Any) -> Any:
        return types.void(target, types.intp, types.float64, source, types.intp), generate

    return cast(RowOperation, intrinsic(operation))


add_row = _row_operation(lambda builder, old, product: builder.fadd(old, product, flags=["contract"]))
set_row = _row_operation(lambda _builder, _old, product: product)


@kernel
def sweep(matrix: Floats, size: int, pivots: Any) -> float:
    """Sweep a symmetric matrix in place on the rows `pivots`, and return their block's log determinant.

    With P the pivots and R the rest of the first `size` rows, the blocks become
    PP: -inv(PP),  PR: inv(PP) PR,  RR: RR - RP inv(PP) PR.
    The result is NaN if the block is not positive definite.
    """
    log_determinant = 0.0
    product = 1.0
    for pivot in pivots:
        value = matrix[pivot, pivot]
        if not value > 0.0:
            return np.nan
        product *= value
        if not 1e-100 < product < 1e100:
            log_determinant += math.log(product)
            product = 1.0
        inverse = 1.0 / value
        for row in range(size):
            factor = matrix[row, pivot]
            if factor != 0.0 and row != pivot:
                add_row(matrix, row, -factor * inverse, matrix, pivot)
                matrix[row, pivot] = factor * inverse
        set_row(matrix, pivot, inverse, matrix, pivot)
        matrix[pivot, pivot] = -inverse
    return log_determinant + math.log(product)


@kernel
def multiply(left: Floats, right: Floats, out: Floats) -> None:
    """out = left @ right, skipping the zeros of `left`. `right` and `out` have one padded width."""
    for row in range(len(out)):
        set_row(out, row, left[row, 0], right, 0)
        for inner in range(1, len(right)):
            if left[row, inner] != 0.0:
                add_row(out, row, left[row, inner], right, inner)


@kernel
def sandwich(outer: Floats, inner: Floats, half: Floats, turned: Floats, out: Floats) -> None:
    """out = outer @ inner @ outer.T. `half` and `turned` are room for outer @ inner and its transpose."""
    multiply(outer, inner, half)
    for row in range(len(half)):
        for column in range(len(turned)):
            turned[column, row] = half[row, column]
    multiply(outer, turned, out)
