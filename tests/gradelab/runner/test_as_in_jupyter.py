"""Code that a Jupyter kernel runs without complaint earns its marks in the sandbox."""

import pytest

from gradelab.runner.refusals import Refusal
from tests.helpers.small_course import SmallCourse, answer, asserts, read_only

SQUARE = "def square(x):\n    return x * x\n"
CASES = {
    "thread_pool": "from multiprocessing.pool import ThreadPool\nok = ThreadPool(2).map(abs, [-1])",
    "pool": f"import multiprocessing as mp\n{SQUARE}with mp.Pool() as pool:\n"
    "    ok = pool.map(square, [2, 3]) == [4, 9]",
    "executors": f"import concurrent.futures as cf\n{SQUARE}"
    "with cf.ProcessPoolExecutor() as processes, cf.ThreadPoolExecutor() as threads:\n"
    "    ok = processes.submit(square, 2).result() == threads.submit(square, 2).result() == 4",
    "locks_across_forks": """import multiprocessing as mp
count, queue, lock = mp.Value('i', 0), mp.Queue(), mp.Lock()
def add():
    for _ in range(500):
        with count.get_lock():
            count.value += 1
    queue.put(lock.acquire(timeout=0.01))
with lock:
    workers = [mp.Process(target=add) for _ in range(2)]
    [worker.start() for worker in workers]
    ok = [queue.get(), queue.get(), count.value] == [False, False, 1000]""",
    "terminate": "import subprocess\nchild = subprocess.Popen(['sleep', '9'])\nchild.kill()\n"
    "ok = child.wait() == -9",
    "joblib": f"from joblib import Parallel, delayed\n{SQUARE}"
    "ok = all(Parallel(n_jobs=-1, prefer=kind)(delayed(square)(x) for x in (2, 3)) == [4, 9]\n"
    "         for kind in ('threads', 'processes'))",
    "user": "import getpass, os, pathlib\nok = getpass.getuser() and pathlib.Path.home().is_dir()",
    "machine": "import platform, socket, uuid\n"
    "ok = platform.platform() and socket.gethostname() and uuid.uuid1()",
    "own_memory": "import psutil\nok = psutil.Process().memory_info().rss > 0",
    "outputs": "ok = (_, __, _1, Out[2], _oh[1], sorted(Out)) == (20, 10, 10, 20, 10, [1, 2])",
    "inputs": "ok = (_i, _ii, _i1, In[2], _ih[1], len(In)) == ('20', '10', '10', '20', '10', 4)",
    "reset": "kept = 1\n%reset -f\nok = 'kept' not in dir() and len(In) == 4 and not Out",
    "reset_unasked": "kept = 1\n%reset\nok = 'kept' not in dir()",
    "magics": "%autosave 60\n%load_ext autoreload\n%autoreload 2\n%precision 3\n%env A=1\n"
    "%config InlineBackend.figure_format = 'retina'\n%matplotlib notebook\n%who\n%history\n"
    "names = !ls\nlen?\n%timeit -n1 -r1 1\nok = True",
    "bash": "get_ipython().run_cell_magic('bash', '--out said', 'echo hi')\nok = said == 'hi\\n'",
    "tasks": "import asyncio\njob = asyncio.create_task(asyncio.sleep(0, 5))\nok = await job == 5",
    "events": "seen = []\nget_ipython().events.register('pre_run_cell', seen.append)\nok = seen",
}


REFUSED = {
    "spawn": ("multiprocessing.get_context('spawn').Pool(1)", Refusal.SHARED_MEMORY),
    "shared_memory": ("shared_memory.SharedMemory(create=True, size=8)", Refusal.SHARED_MEMORY),
    "windows_path": (r"open(r'C:\Users\me\data.csv')", Refusal.OUTSIDE_FILE),
    "home_path": ("open('/home/nobody-here/data.csv')", Refusal.OUTSIDE_FILE),
    "typo_in_a_name": ("open('dta.csv')", None),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cells = [read_only("a", "10"), read_only("b", "20"), answer("it"), asserts("test", "assert ok")]
    course = SmallCourse(tmp_path_factory.mktemp("jupyter"), {"hw": cells})
    imports = "import multiprocessing\nfrom multiprocessing import shared_memory"
    codes = CASES | {name: f"{imports}\n{code}" for name, (code, _) in REFUSED.items()}
    return course.grade({name: course.notebook(it=code) for name, code in codes.items()})


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_runs_as_in_jupyter(results, name):
    assert (results[name]["score"], results[name]["notes"]) == (1, [])


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_allowed_is_named(results, name):
    [note] = results[name]["notes"]
    assert (
        next((refusal for refusal in Refusal if str(refusal.feedback) in note), None)
        is REFUSED[name][1]
    )
