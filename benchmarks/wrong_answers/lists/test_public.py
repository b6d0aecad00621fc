import pytest


@pytest.mark.exercise("run_length_encode")
def test_run_length_encode_basic(matches_reference):
    """Runs are counted in order."""
    matches_reference("aaabbc")


@pytest.mark.exercise("run_length_encode")
def test_run_length_encode_no_repeats(matches_reference):
    """Lone characters have a count of one."""
    matches_reference("abc")


@pytest.mark.exercise("rotate_right")
def test_rotate_right_one(matches_reference):
    """The last item moves to the front."""
    matches_reference([1, 2, 3, 4], 1)


@pytest.mark.exercise("rotate_right")
def test_rotate_right_two(matches_reference):
    """Two items wrap round in order."""
    matches_reference(["a", "b", "c", "d", "e"], 2)


@pytest.mark.exercise("invert_dict")
def test_invert_dict_distinct(matches_reference):
    """Each value maps to a list of its key."""
    matches_reference({"a": 1, "b": 2})


@pytest.mark.exercise("invert_dict")
def test_invert_dict_shared(matches_reference):
    """Keys with the same value share a list."""
    matches_reference({"ann": "red", "bob": "blue", "cat": "red"})


@pytest.mark.exercise("split_into_chunks")
def test_split_into_chunks_even(matches_reference):
    """A list that divides evenly gives equal chunks."""
    matches_reference([1, 2, 3, 4, 5, 6], 2)


@pytest.mark.exercise("split_into_chunks")
def test_split_into_chunks_leftover(matches_reference):
    """Leftover items form a shorter last chunk."""
    matches_reference([1, 2, 3, 4, 5, 6, 7], 3)


@pytest.mark.exercise("best_student")
def test_best_student_basic(matches_reference):
    """The highest average wins."""
    matches_reference({"Ana": [60, 70], "Ben": [80, 90], "Cy": [50, 75]})


@pytest.mark.exercise("best_student")
def test_best_student_lengths(matches_reference):
    """The average counts, not the total."""
    matches_reference({"Ana": [60, 60, 60], "Ben": [90], "Cy": [95, 40]})


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_basic(matches_reference):
    """Letters move along the alphabet."""
    matches_reference("abc", 2)


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_wrap(matches_reference):
    """Letters wrap round after z."""
    matches_reference("wxyz", 3)


@pytest.mark.exercise("caesar_shift")
def test_caesar_shift_spaces(matches_reference):
    """Spaces are kept."""
    matches_reference("good day", 1)
