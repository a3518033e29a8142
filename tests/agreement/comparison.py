"""Say how two outcomes of one call differ."""

import numpy as np

TOLERANCE = {"float16": 2e-2, "float32": 2e-4, "complex64": 2e-4, "float64": 1e-7, "complex128": 1e-7}


class Disagreement(AssertionError):
    """A comparison failed. `aspect` is "status", "values" or "static"."""

    def __init__(self, call, aspect, got, want):
        shown = [getattr(outcome, aspect) for outcome in (got, want)]
        errors = [f"\n{outcome.error}" for outcome in (got, want) if outcome.error]
        super().__init__(f"Different {aspect} of {call}\ngot:  {shown[0]}\nwant: {shown[1]}{''.join(errors)}")


def assert_identical(call, got, want):
    """The same bits, or the same error in the same words."""
    if (got.status, str(got.error)) != (want.status, str(want.error)):
        raise Disagreement(call, "status", got, want)
    if not got.error and not same_bits(got.values, want.values):
        raise Disagreement(call, "values", got, want)


def differences(got, want):
    """The aspects in which two outcomes differ. The status is acceptance, or an error's class and stage."""
    if got.status != want.status:
        return ["status"]
    if got.error:
        return []
    found = [] if same_values(got.values, want.values) else ["values"]
    return found if got.static == want.static else [*found, "static"]


def same_values(got, want):
    """Whether two lists of arrays are equal in dtype and shape, and in value within rounding error."""
    return len(got) == len(want) and all(map(_close, got, want))


def same_bits(got, want):
    """As `same_values`, but with no rounding, and -0.0 is not 0.0. Any NaN equals any other."""
    return list(map(_exactly, got)) == list(map(_exactly, want))


def _exactly(array):
    return None if array is None else (array.dtype, array.shape, repr(array.tolist()))


def _close(got, want):
    if got is None or want is None:
        return got is want
    if (got.dtype, got.shape) != (want.dtype, want.shape):
        return False
    if tolerance := TOLERANCE.get(want.dtype.name):
        return np.allclose(got, want, rtol=tolerance, atol=tolerance, equal_nan=True)
    return np.array_equal(got, want)
