import pytest


@pytest.mark.exercise("longest_streak")
def test_streak_at_the_end(matches_reference):
    """The last run counts too."""
    matches_reference([5, 1, 1, 4, 4, 4])


@pytest.mark.exercise("longest_streak")
def test_no_items(matches_reference):
    """An empty list has no run."""
    matches_reference([])


@pytest.mark.exercise("longest_streak")
def test_separate_runs(matches_reference):
    """Runs of the same item are not added up."""
    matches_reference([7, 7, 0, 7, 7, 7, 0])


@pytest.mark.exercise("longest_streak")
def test_single_item(matches_reference):
    """One item is a run of one."""
    matches_reference([3])


@pytest.mark.exercise("moving_average")
def test_width_one(matches_reference):
    """Width one gives the values back."""
    matches_reference([3, -1, 4], 1)


@pytest.mark.exercise("moving_average")
def test_one_full_window(matches_reference):
    """A window may be the whole list."""
    matches_reference([1, 2, 4], 3)


@pytest.mark.exercise("moving_average")
def test_window_too_wide(matches_reference):
    """Too few values give no means."""
    matches_reference([1, 2], 5)


@pytest.mark.exercise("merge_sorted")
def test_first_is_empty(matches_reference):
    """A list may be empty."""
    matches_reference([], [1, 2])


@pytest.mark.exercise("merge_sorted")
def test_repeats_kept(matches_reference):
    """Repeats are kept."""
    matches_reference([1, 2, 2], [2, 3, 3])


@pytest.mark.exercise("merge_sorted")
def test_second_ends_later(matches_reference):
    """The rest of the second list is kept."""
    matches_reference([-3, 0], [-1, 5, 6, 8])


@pytest.mark.exercise("merge_sorted")
def test_both_empty(matches_reference):
    """Two empty lists give an empty list."""
    matches_reference([], [])


@pytest.mark.exercise("group_by_initial")
def test_capitals(matches_reference):
    """Keys are lower case, and words keep their case."""
    matches_reference(["Ada", "alan", "Bob"])


@pytest.mark.exercise("group_by_initial")
def test_empty_string_skipped(matches_reference):
    """Empty strings are skipped."""
    matches_reference(["fig", "", "pear", "fig"])


@pytest.mark.exercise("group_by_initial")
def test_no_words(matches_reference):
    """No words give an empty dict."""
    matches_reference([])


@pytest.mark.exercise("second_largest")
def test_largest_repeated(matches_reference):
    """Repeats of the largest count once."""
    matches_reference([6, 2, 6, 5])


@pytest.mark.exercise("second_largest")
def test_all_equal(matches_reference):
    """Equal numbers have no runner-up."""
    matches_reference([4, 4, 4])


@pytest.mark.exercise("second_largest")
def test_rising_negatives(matches_reference):
    """Numbers may be negative."""
    matches_reference([-9, -5, -2])


@pytest.mark.exercise("second_largest")
def test_no_numbers(matches_reference):
    """An empty list has no runner-up."""
    matches_reference([])
