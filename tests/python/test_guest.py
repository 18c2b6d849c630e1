"""The package shares its process: signals, threads, forks, warnings and thread limits."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from ctypes import CFUNCTYPE, byref, c_bool, c_void_p, cast, pointer, sizeof

import joblib
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import glcluster
from glcluster import _c, _context
from glcluster._base import seed
from glcluster._context import options, session
from glcluster._library import lib

ROWS = np.random.default_rng(0).random((3000, 8), dtype=np.float32)
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and timers")


@pytest.fixture(autouse=True)
def hears_ctrl_c():
    """A background job inherits an ignored SIGINT, and the endless fits would then never end."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def fit(engine="cpu", rows=ROWS, k=6, **values):
    with session(engine) as s:
        return lib.glc_result_hash(byref(s.run("kmeans", s.data(rows), k=k, **values)))


def in_child(check):
    child = os.fork()
    if not child:
        try:
            signal.alarm(60)
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@posix
def test_ctrl_c_from_another_thread_ends_an_endless_fit():
    """The timer's thread can run only because the fit has released the GIL."""
    before = fit()
    with pytest.raises(KeyboardInterrupt), session("cpu") as s:
        data = s.data(ROWS)
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        s.run("kmeans", data, restarts=2**31)
    assert fit() == before


@posix
def test_ctrl_c_does_not_wait_for_a_long_step(monkeypatch):
    def long_step(user):
        if threading.current_thread() is threading.main_thread():
            return True  # the save then ends the fit, and the test fails
        if not outlasted:
            os.kill(os.getpid(), signal.SIGINT)
            outlasted.append(returned.wait(30))
        return False

    before, returned, outlasted = fit(), threading.Event(), []
    due = CFUNCTYPE(c_bool, c_void_p)(long_step)
    save = CFUNCTYPE(c_bool)(lambda: False)
    checkpoint = _c.Checkpoint(sizeof(_c.Checkpoint), due=cast(due, c_void_p),
                               save=cast(save, c_void_p))
    monkeypatch.setattr(_context, "_LONG_STEP", 0)
    with pytest.raises(KeyboardInterrupt):
        fit(restarts=2**31, checkpoint=pointer(checkpoint))
    returned.set()
    assert fit() == before
    for thread in threading.enumerate():
        if thread.name.startswith("glcluster"):
            thread.join()  # the endless fit was canceled
    assert outlasted == [True]


@posix
def test_any_handler_may_end_a_fit():
    def handler(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGALRM, handler)
    try:
        with pytest.raises(TimeoutError):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            fit(restarts=2**31)
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_errors():
    with pytest.raises(ValueError, match="3001"):
        fit(k=3001)
    with pytest.raises(ValueError, match="max_iter is out of range"):
        fit(max_iter=2**32 + 1)
    with pytest.raises(ValueError, match="seed is out of range"):
        fit(seed=-1)
    with pytest.raises(ValueError, match="engine must be"):
        fit("cuda")
    with pytest.raises(MemoryError), session("cpu") as s:
        s.run("hac", s.data(ROWS), linkage=_c.LINKAGE_AVERAGE, memory=1000)
    never = CFUNCTYPE(c_bool)(lambda: False)
    checkpoint = _c.Checkpoint(sizeof(_c.Checkpoint), save=cast(never, c_void_p))
    with pytest.raises(RuntimeError):
        fit(checkpoint=pointer(checkpoint))


def test_a_warning_is_given_once(recwarn):
    with pytest.warns(UserWarning, match="distinct"):
        fit(rows=ROWS[:2].repeat(5, axis=0))
    fit()
    assert not recwarn


def test_contexts_are_reused_but_never_shared():
    with session("cpu") as first, session("cpu") as second:
        assert first is not second
    with session("cpu") as third:
        assert third in (first, second)


def test_threads_and_joblib():
    expected = [fit(seed=i) for i in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: fit(seed=i), range(12))) == expected
    jobs = (joblib.delayed(fit)(seed=i) for i in range(12))
    assert joblib.Parallel(2, backend="multiprocessing")(jobs) == expected


@posix
def test_fork_after_opengl():
    def check():
        with pytest.raises(RuntimeError, match="spawn"):
            fit("raster")
        return fit("fastest") == fit("auto") == expected

    if not any(device.raster for device in glcluster.devices()):
        pytest.skip("no OpenGL")
    expected = fit("raster")
    assert in_child(check)
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        assert one.submit(fit, "raster").result() == other.submit(fit, "raster").result()
    assert fit("raster") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="hides libraries from Linux's loader")
def test_without_opengl(tmp_path):
    for name in ("libEGL.so.1", "libEGL.so", "libGL.so.1", "libOpenGL.so.0", "libglfw.so.3"):
        (tmp_path / name).touch()
    script = """if True:
        import numpy, glcluster
        from glcluster._context import session
        with session("fastest") as s:
            print(glcluster.devices(), s.run("kmeans", s.data(numpy.eye(9))).engine.decode())
        with session("compute") as s:
            s.run("kmeans", s.data(numpy.eye(9)))"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True,
                         env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    assert ran.stdout == "[] cpu\n"
    assert "RuntimeError" in ran.stderr and "OpenGL" in ran.stderr


def test_threadpoolctl(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")  # or scikit-learn keeps to the cores
    for limit in (1, 3):
        with threadpool_limits(limit), session("cpu") as s:
            assert f" {limit} thread" in lib.glc_cpu_description(s.handle).decode()


@pytest.mark.parametrize("n_jobs, threads", [(-1, 3), (-2, 2), (-9, 1), (5, 5)])
def test_n_jobs(monkeypatch, n_jobs, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    with threadpool_limits(3), glcluster.DBSCAN(n_jobs=n_jobs, engine="cpu")._session() as s:
        assert f" {threads} thread" in lib.glc_cpu_description(s.handle).decode()


def test_seeds():
    assert seed(7) == seed(np.int64(7)) == options("kmeans", seed=7).seed
    state = np.random.RandomState(1)
    assert seed(np.random.RandomState(1)) == seed(state) != seed(state)
    assert seed(None) != seed(None)
