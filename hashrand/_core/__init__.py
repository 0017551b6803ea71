"""Errors, dtypes, views of arrays, origins and the table of laws."""

import _thread

from .. import _native
from . import checks, dtypes, errors, indices, origin, parameters, tensors, views

_native.connect(
    range_error=errors.RangeError,
    device_error=errors.DeviceError,
    origin=origin.Origin,
    dtypes=dtypes.DTYPES,
    storages=dtypes.STORAGES,
    as_storage=dtypes.as_storage,
    as_shape=checks.as_shape,
    as_index=indices.as_index,
    as_real=parameters.real,
    as_count=parameters.count,
    as_bound=parameters.integer,
    brief=checks.brief,
    foreign_view=views.foreign_view,
    overlap=views.overlap,
    apart_from=views.apart_from,
    mark_written=tensors.mark_written,
    refuse_tracing=tensors.refuse_tracing,
    started_threads=_thread._count,
)
