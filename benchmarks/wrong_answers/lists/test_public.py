import pytest


@pytest.mark.exercise("longest_streak")
def test_streak_in_the_middle(matches_reference):
    """The longest run is counted."""
    matches_reference([1, 2, 2, 2, 3])


@pytest.mark.exercise("longest_streak")
def test_streak_of_letters(matches_reference):
    """Items need not be numbers."""
    matches_reference(["a", "a", "b", "c"])


@pytest.mark.exercise("moving_average")
def test_windows_of_two(matches_reference):
    """Each pair of neighbours is averaged."""
    matches_reference([2, 4, 6, 10], 2)


@pytest.mark.exercise("moving_average")
def test_windows_of_three(matches_reference):
    """Means are not rounded."""
    matches_reference([1, 2, 4, 8, 3, 5], 3)


@pytest.mark.exercise("merge_sorted")
def test_interleaved(matches_reference):
    """Numbers from both lists take turns."""
    matches_reference([1, 4, 9], [2, 3, 7])


@pytest.mark.exercise("merge_sorted")
def test_different_lengths(matches_reference):
    """One list may be longer."""
    matches_reference([2, 5, 8, 11], [3])


@pytest.mark.exercise("group_by_initial")
def test_two_letters(matches_reference):
    """Words are grouped in order."""
    matches_reference(["ant", "bee", "ape"])


@pytest.mark.exercise("group_by_initial")
def test_one_word_each(matches_reference):
    """A group may hold one word."""
    matches_reference(["cat", "dog"])


@pytest.mark.exercise("second_largest")
def test_unsorted_numbers(matches_reference):
    """The runner-up is returned."""
    matches_reference([4, 9, 1, 7])


@pytest.mark.exercise("second_largest")
def test_falling_numbers(matches_reference):
    """The largest may come first."""
    matches_reference([10, 8, 5, 3, 2])
