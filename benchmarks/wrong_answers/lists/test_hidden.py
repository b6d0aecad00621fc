import pytest


@pytest.mark.exercise("run_length_encode")
def test_run_length_encode_empty(matches_reference):
    """An empty string has no runs."""
    matches_reference("")


@pytest.mark.exercise("run_length_encode")
def test_run_length_encode_letter_returns(matches_reference):
    """A letter that comes back starts a new run."""
    matches_reference("aabaaa")


@pytest.mark.exercise("run_length_encode")
def test_run_length_encode_single_run(matches_reference):
    """One long run gives one tuple."""
    matches_reference("zzzz")


@pytest.mark.exercise("run_length_encode")
def test_run_length_encode_case(matches_reference):
    """Upper and lower case are different characters."""
    matches_reference("aAAb  b")


@pytest.mark.exercise("rotate_right")
def test_rotate_right_zero(matches_reference):
    """Zero steps keep the order."""
    matches_reference([1, 2, 3], 0)


@pytest.mark.exercise("rotate_right")
def test_rotate_right_many(matches_reference):
    """Steps may exceed the length."""
    matches_reference([1, 2, 3], 7)


@pytest.mark.exercise("rotate_right")
def test_rotate_right_empty(matches_reference):
    """An empty list stays empty."""
    matches_reference([], 3)


@pytest.mark.exercise("rotate_right")
def test_rotate_right_repeats(matches_reference):
    """Repeated items are all kept."""
    matches_reference([5, 1, 5, 2, 1], 3)


@pytest.mark.exercise("invert_dict")
def test_invert_dict_empty(matches_reference):
    """An empty dict gives an empty dict."""
    matches_reference({})


@pytest.mark.exercise("invert_dict")
def test_invert_dict_sorted(matches_reference):
    """The keys in each list are sorted."""
    matches_reference({"zoe": 1, "max": 2, "amy": 1, "kim": 1})


@pytest.mark.exercise("invert_dict")
def test_invert_dict_numbers(matches_reference):
    """Keys and values may both be numbers."""
    matches_reference({1: 2, 2: 3, 3: 2, 4: 0})


@pytest.mark.exercise("split_into_chunks")
def test_split_into_chunks_empty(matches_reference):
    """An empty list has no chunks."""
    matches_reference([], 2)


@pytest.mark.exercise("split_into_chunks")
def test_split_into_chunks_large(matches_reference):
    """A size above the length gives one chunk."""
    matches_reference(["a", "b"], 5)


@pytest.mark.exercise("split_into_chunks")
def test_split_into_chunks_size_one(matches_reference):
    """Size one puts each item on its own."""
    matches_reference([4, 4, 9], 1)


@pytest.mark.exercise("best_student")
def test_best_student_tie(matches_reference):
    """The first listed wins a tie."""
    matches_reference({"Mia": [70, 80], "Zed": [75, 75], "Al": [10]})


@pytest.mark.exercise("best_student")
def test_best_student_no_marks(matches_reference):
    """Students with no marks are skipped."""
    matches_reference({"Ana": [], "Ben": [0, 0]})


@pytest.mark.exercise("best_student")
def test_best_student_empty(matches_reference):
    """An empty class gives None."""
    matches_reference({})


@pytest.mark.exercise("best_student")
def test_best_student_close(matches_reference):
    """Half a mark decides the winner."""
    matches_reference({"Ana": [70, 70], "Ben": [70, 71]})


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_case(matches_reference):
    """Capitals and punctuation are kept."""
    matches_reference("Hello, Zoe!", 5)


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_negative(matches_reference):
    """A negative shift moves backwards."""
    matches_reference("bad", -3)


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_large(matches_reference):
    """The shift may exceed 26."""
    matches_reference("python 3", 55)


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_empty(matches_reference):
    """Empty text stays empty."""
    matches_reference("", 4)
