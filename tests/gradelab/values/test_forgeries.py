"""Whatever a student's process sends is a value or garbage, and costs the grader little."""

import copy
import io
import json
import random
import subprocess
import sys

import numpy as np
import pytest

from gradelab.checks.verdict import all_the_same
from gradelab.runner.messages import CellFinished, Returned
from gradelab.runner.wire import frame, read_frame
from gradelab.values.blobs import Blob
from gradelab.values.compare import difference, explain, show
from gradelab.values.kind import Garbage, Tolerance
from gradelab.values.packing import pack, unpack
from gradelab.values.registry import BY_TAG
from tests.helpers.value_samples import SAMPLES, stored

VALID = [stored(value) for value in SAMPLES]
ODD = [None, True, 0, -1, 3, 2**31, 2**63 - 1, -(2**63), 10**30, 0.5, float("nan"), "", "x", [], {}]
ODD += ["<M8", "<m8[Y]", "<M8[D]", ">i8", "<f2", "<c16", "|b1", "../x", "Europe", "9999999B"]
ROUNDS = 40


def places(packed):
    inner = packed.items() if isinstance(packed, dict) else enumerate(packed)
    for key, item in inner:
        yield packed, key
        if isinstance(item, list | dict):
            yield from places(item)


PIECES = [holder[key] for packed in VALID for holder, key in places(packed)]


def mutated(packed, chance):
    box = [copy.deepcopy(packed)]
    for _ in range(chance.choice([1, 1, 2])):
        holder, key = chance.choice(list(places(box)))
        old, way = holder[key], chance.randrange(6)
        if way == 0 and isinstance(key, str):
            holder[chance.choice(sorted(BY_TAG))] = holder.pop(key)
        elif way == 0 and holder is not box:
            del holder[key]
        elif way <= 2 and isinstance(old, str) and old:
            at = chance.randrange(len(old))
            holder[key] = old[:at] + chance.choice("Af9/") + old[at + 1 :]
        else:
            alike = [piece for piece in chance.sample(PIECES, 30) if type(piece) is type(old)]
            holder[key] = copy.deepcopy(chance.choice([ODD, VALID, alike or ODD][way % 3]))
    return box[0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("number", range(len(VALID)))
def test_a_mutated_message_is_garbage_or_a_harmless_value(number):
    chance, original = random.Random(number), unpack(VALID[number])
    for _ in range(ROUNDS):
        packed = mutated(VALID[number], chance)
        try:
            value = unpack(packed)
        except Garbage:
            continue
        assert show(value), packed
        all_the_same([value, value, original])
        for pair in ((value, original), (original, value), (value, value)):
            if difference(*pair, Tolerance()):
                explain(*pair, Tolerance())
        pack(value)


NO_LABELS = ["range", [None], 0, 0, 1]
LONG_LABEL = ["labels", [None], ["object", ["x" * 10**5]], None]
NOTHING = [pack(np.zeros(0, int)), pack(np.zeros(0))]


@pytest.mark.parametrize(
    "packed",
    [
        {"index": ["range", [None], 0, 10**12, 1]},
        [{"frame": [["range", [None], 0, 10**6, 1], NO_LABELS, []]}] * 100,
        [{"array": ["<f8", [2**25, 0], ""]}] * 3,
        {"sparse": ["csr", False, [10**9, 2], *NOTHING]},
        {"sparse": ["lil", False, [10**7, 2], *NOTHING]},
        {"tensor": ["float32", [10**12, 0], NOTHING[1], False, False, None]},
        {"column": ["category", LONG_LABEL, pack(np.zeros(10**4, "i1")), False]},
        {"decimal": "1e999999999"},
        {"datetime": ["2027-01-01", "../../etc/hostname", 0]},
        {"dataclass": ["A", ["x=print(1)"], [1], False]},
        {"namedtuple": ["A", [f"f{n}" for n in range(5000)], [0] * 5000, True]},
        {"generator": pack({**np.random.PCG64().state, "state": {"state": 0, "inc": 0}})},
        {"generator": pack({**np.random.Philox().state, "buffer_pos": -(10**6)})},
    ],
)
def test_a_short_message_cannot_cost_much(packed):
    with pytest.raises(Garbage):
        unpack(packed)


def test_the_grader_imports_no_library_for_a_message():
    script = """if True:
        import json, sys
        from gradelab.values.compare import alike, show
        from gradelab.values.kind import Tolerance
        from gradelab.values.packing import unpack
        values = unpack(json.load(sys.stdin))
        assert all(map(show, values))
        assert not {"pandas", "scipy", "torch", "matplotlib"} & set(sys.modules)
        for plain in ([1, 2, 3], [0, 2.5], [0, 1, 2], 1.5, [[1, 0, 0], [0, 1, 0], [0, 0, 1]]):
            assert any(alike(value, plain, Tolerance()) for value in values), plain
    """
    subprocess.run([sys.executable, "-c", script], input=json.dumps(VALID).encode(), check=True)


def test_large_arrays_travel_raw():
    arrays = [np.arange(5000.0), np.arange(3), np.ones(9000, bool)]
    data = frame(Returned(pack(arrays)))
    assert len(data) < 50_000
    assert (
        difference(unpack(read_frame(io.BytesIO(data).read)[0].value), arrays, Tolerance()) is None
    )
    with pytest.raises(Garbage):
        unpack(read_frame(io.BytesIO(data[:-8]).read)[0].value)
    with pytest.raises(Garbage):
        read_frame(io.BytesIO(frame(CellFinished([Blob(b"x")], [], False))).read)
