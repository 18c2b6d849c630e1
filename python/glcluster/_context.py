"""Contexts, which are kept for reuse, and the calls that are made on one.

    with session("cpu") as s:
        result = s.run("kmeans", s.data(rows), k=3)
        labels = copy_out(result.labels, result.n)
"""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from ctypes import (CDLL, CFUNCTYPE, POINTER, byref, c_bool, c_char_p, c_int, c_size_t, c_void_p,
                    cast, create_string_buffer)
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from joblib import cpu_count
from scipy.sparse import issparse
from threadpoolctl import ThreadpoolController

from . import _c
from ._input import Array, address, blocks, is_viewable, matrix, sparse_matrix
from ._library import lib
from ._messages import in_python_terms

ENGINES = {"raster": _c.ENGINE_RASTER, "compute": _c.ENGINE_COMPUTE, "cpu": _c.ENGINE_CPU,
           "fastest": _c.ENGINE_FASTEST, "auto": _c.ENGINE_AUTO}

_ERRORS = {_c.ERR_ARGUMENT: ValueError, _c.ERR_DATA: ValueError, _c.ERR_MEMORY: MemoryError}
_MAX_THREADS = 1024
_LONG_STEP = 2**33  # operations between two progress reports that may take a second
_Log = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
_Progress = CFUNCTYPE(c_bool)  # ignores its arguments, as the C calling convention allows


def options(name: str, /, **values: object) -> Any:
    """A glc_NAME_options, with the defaults but for `values`."""
    return _c.options(lib, name, **values)


def save(function: Callable[..., int], source: Any) -> bytes:
    """The bytes from lib.glc_model_save or lib.glc_stream_save."""
    buffer = create_string_buffer(function(source, None, 0))
    function(source, buffer, len(buffer))
    return buffer.raw


def _watch(raised: list[BaseException]) -> Generator[bool, None, None]:
    """The progress callback's answers: True until a signal's handler raises, as Ctrl-C's does.

    Handlers run as soon as Python does. In a function that is before any `try`, and ctypes would
    swallow the exception. A generator resumes inside its `try`.
    """
    try:
        yield True
        while True:
            yield not raised
    except GeneratorExit:
        raise
    except BaseException as error:
        raised.append(error)
    while True:
        yield False


class Context:
    """A glc_context. What its methods make lasts until the end of the session."""

    def __init__(self, engine: str, threads: int, hears_signals: bool) -> None:
        self.handle = c_void_p()
        self.warnings: list[str] = []
        self._owned: list[tuple[Callable[[Any], None], Any, object]] = []
        self._raised: list[BaseException] = []
        self._worker: ThreadPoolExecutor | None = None
        # Beyond Linux, OpenGL comes through GLFW, which wants the main thread.
        self._may_delegate = hears_signals and (engine == "cpu" or sys.platform == "linux")
        watch = _watch(self._raised)
        next(watch)
        self._log, self._progress = _Log(self._hear), _Progress(watch.__next__)
        chosen = options("context", engine=ENGINES[engine], threads=threads,
                         log=cast(self._log, c_void_p),
                         progress=cast(self._progress, c_void_p) if hears_signals else None)
        try:
            self.check(lib.glc_context_create(byref(chosen), byref(self.handle)))
        except BaseException:
            self.close()
            raise

    def _hear(self, user: int | None, level: int, message: bytes) -> None:
        if level == _c.LOG_WARNING:
            self.warnings.append(in_python_terms(message))

    def close(self) -> None:
        self.release()
        self._raised.clear()
        lib.glc_context_destroy(self.handle)
        self.handle = c_void_p()

    def check(self, status: int) -> None:
        """Raises what interrupted a call, or else its failure."""
        if self._raised:
            raise self._raised.pop()
        if status != _c.OK:
            message = in_python_terms(lib.glc_error_message(self.handle))
            raise _ERRORS.get(status, RuntimeError)(message)

    def _expect(self, operations: int) -> None:
        if self._may_delegate and not self._worker and operations >= _LONG_STEP:
            worker = ThreadPoolExecutor(1, "glcluster")
            worker.submit(int)  # an executor that is interrupted as it starts may get two threads
            self._worker = worker

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        """Makes a call that may be long, and checks it. Arrays are passed by their addresses.

        With large data a worker makes it, so that Ctrl-C need not wait for the end of a step.
        """
        def work() -> int:
            return function(*(address(a) if isinstance(a, np.ndarray) else a for a in arguments))

        if not self._worker:
            return self.check(work())
        future = self._worker.submit(work)
        while not wait([future], timeout=0.1).done:  # Windows cannot interrupt an endless wait
            pass
        self.check(future.result())

    def abandon(self, error: BaseException) -> None:
        """Cancels the worker's call, if any, and destroys everything once that has ended."""
        self._raised.append(error)
        worker, self._worker = self._worker, None
        if worker:
            worker.submit(self.close)
            worker.shutdown(wait=False)
        else:
            self.close()

    def own(self, destroy: Callable[[Any], None], handle: Any, keep: object = None) -> Any:
        """Returns `handle`. The session's end destroys it, and only then lets go of `keep`."""
        self._owned.append((destroy, handle, keep))
        return handle

    def release(self) -> None:
        if self._worker:
            self._worker.shutdown()
            self._worker = None
        while self._owned:
            destroy, handle, _ = self._owned.pop()
            destroy(handle)

    def data(self, rows: Any, weights: Array | None = None, **values: object) -> c_void_p:
        """A glc_data of checked rows and weights. `values` are of glc_data_options."""
        n, d = rows.shape
        self._expect(n * n * d)
        chosen = byref(options("data", **values))
        data: c_void_p = self.own(lib.glc_data_destroy, c_void_p(), keep=rows)
        if issparse(rows):
            self.check(lib.glc_data_from_sparse(self.handle, byref(sparse_matrix(rows)),
                                                address(weights), chosen, byref(data)))
        elif is_viewable(rows):
            self.call(lib.glc_data_from_matrix, self.handle, byref(matrix(rows)), weights, chosen,
                      byref(data))
        else:
            self.check(lib.glc_data_create(self.handle, d, chosen, byref(data)))
            for place, block in blocks(rows):
                self.check(lib.glc_data_append(
                    data, byref(block), None if weights is None else address(weights[place])))
            self.check(lib.glc_data_finish(data))
        return data

    def result(self, function: Callable[..., int], *arguments: object) -> _c.Result:
        """Calls a function whose last argument receives a glc_result."""
        out = self.own(lib.glc_result_destroy, POINTER(_c.Result)())
        self.call(function, *arguments, byref(out))
        result: _c.Result = out.contents
        return result

    def run(self, algorithm: str, data: c_void_p, /, **values: object) -> _c.Result:
        """Calls glc_ALGORITHM, with `values` in its options."""
        return self.result(getattr(lib, f"glc_{algorithm}"), data,
                           byref(options(algorithm, **values)))

    def model(self, saved: bytes) -> Any:
        """A pointer to the glc_model that was saved."""
        model = self.own(lib.glc_model_destroy, POINTER(_c.Model)())
        self.check(lib.glc_model_load(self.handle, saved, len(saved), byref(model)))
        return model

    def apply(self, function: Callable[..., int], model: Any, rows: Array, *outputs: Array) -> None:
        """Fills `outputs`, block by block, by a function with arguments like glc_predict's."""
        self._expect(rows.size * model.contents.k)
        for place, block in blocks(rows):
            self.call(function, self.handle, model, byref(block),
                      byref(options("predict", first_row=place.start)),
                      *(output[place] for output in outputs), None)

    def predict(self, saved: bytes, rows: Any) -> Array:
        labels = np.empty(rows.shape[0], dtype=np.int32)
        if issparse(rows):
            self.check(lib.glc_predict_sparse(self.handle, self.model(saved),
                                              byref(sparse_matrix(rows)), None, address(labels),
                                              None))
        else:
            self.apply(lib.glc_predict, self.model(saved), rows, labels)
        return labels

    def memberships(self, saved: bytes, rows: Array) -> Array:
        model = self.model(saved)
        memberships = np.empty((len(rows), model.contents.k), dtype=np.float32)
        self.apply(lib.glc_predict_memberships, model, rows, memberships)
        return memberships


def details(result: _c.Result, kind: Any) -> Any:
    """The result's details, as a structure such as _c.DbscanDetails."""
    return kind.from_address(result.details)


# A session takes its context out of here, so no two threads share one, and no lock is needed.
_idle: dict[tuple[str, int, bool], list[Context]] = {}
_inherited_opengl = False


def _is_loaded(name: str) -> bool:
    try:
        CDLL(name, mode=os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _after_fork() -> None:
    """Abandons the parent's contexts, since destroying them would call on its driver."""
    global _inherited_opengl
    _idle.clear()
    _inherited_opengl = _is_loaded("libEGL.so.1") or _is_loaded("libglfw.so.3")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _require_opengl() -> None:
    if _inherited_opengl:
        raise RuntimeError("OpenGL was opened before this process was forked, and does not survive "
                           "that; use engine='cpu', or start processes by 'spawn'")


@cache
def _machine() -> tuple[int, list[Any]]:
    """The cores, and the OpenMP runtimes, among them scikit-learn's. Both are slow to find."""
    return cpu_count(), ThreadpoolController().select(user_api="openmp").lib_controllers


def _count_threads(n_jobs: int | None) -> int:
    """The library has no OpenMP, but keeps to its limit, which threadpoolctl and joblib set."""
    if n_jobs is not None and n_jobs > 0:
        return int(n_jobs)
    cores, runtimes = _machine()
    limit: int = min((runtime.num_threads for runtime in runtimes), default=cores)
    if not os.environ.get("OMP_NUM_THREADS"):
        limit = min(limit, cores)
    return max(1, limit + 1 + int(n_jobs or -1))


@contextmanager
def session(engine: str, n_jobs: int | None = None) -> Iterator[Context]:
    """Lends a context. `n_jobs` counts threads: None or -1 is all, and -2 all but one."""
    if engine not in ENGINES:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    if engine in ("raster", "compute"):
        _require_opengl()
    elif _inherited_opengl:
        engine = "cpu"
    threads = min(_count_threads(n_jobs), _MAX_THREADS)
    key = engine, threads, threading.current_thread() is threading.main_thread()
    idle = _idle.setdefault(key, [])
    try:
        context: Context | None = idle.pop()
    except IndexError:
        context = None
    context = context or Context(*key)
    try:
        yield context
    except BaseException as error:  # the driver may have failed, or the watch have ended
        context.abandon(error)
        raise
    context.release()
    heard, context.warnings = context.warnings, []
    idle.append(context)
    for message in heard:
        warnings.warn(message, UserWarning, stacklevel=4)


@dataclass(frozen=True)
class Device:
    """An OpenGL device, and the engines that it can run."""

    index: int
    renderer: str
    vendor: str
    version: str
    software: bool
    raster: bool
    compute: bool


def devices() -> list[Device]:
    """The OpenGL devices that open. The list is empty on a machine without OpenGL."""
    _require_opengl()
    with session("cpu") as s:
        found, count = POINTER(POINTER(_c.Device))(), c_size_t()
        s.check(lib.glc_devices(s.handle, byref(found), byref(count)))
        return [Device(d.index, d.renderer.decode(), d.vendor.decode(), d.version.decode(),
                       d.software, d.raster, d.compute)
                for d in (found[i].contents for i in range(count.value))]
