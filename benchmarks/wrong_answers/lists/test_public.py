import pytest


@pytest.mark.exercise("median")
def test_median_odd(matches_reference):
    """An odd count gives the middle value."""
    matches_reference([9, 1, 5])


@pytest.mark.exercise("median")
def test_median_even(matches_reference):
    """An even count gives the mean of the middle two."""
    matches_reference([1, 2, 5, 8])


@pytest.mark.exercise("brackets_balanced")
def test_brackets_balanced_nested(matches_reference):
    """Nested brackets among other characters are balanced."""
    matches_reference("f(a[1], {b})")


@pytest.mark.exercise("brackets_balanced")
def test_brackets_balanced_wrong_kind(matches_reference):
    """A closer of the wrong kind is refused."""
    matches_reference("(]")


@pytest.mark.exercise("best_scores")
def test_best_scores_distinct(matches_reference):
    """Each player has an entry."""
    matches_reference([("ana", 3), ("bo", 5)])


@pytest.mark.exercise("best_scores")
def test_best_scores_improves(matches_reference):
    """A higher score replaces a lower one."""
    matches_reference([("ana", 3), ("bo", 4), ("ana", 8)])


@pytest.mark.exercise("transpose")
def test_transpose_square(matches_reference):
    """Rows of a square become columns."""
    matches_reference([[1, 2], [3, 4]])


@pytest.mark.exercise("transpose")
def test_transpose_wide(matches_reference):
    """A wide grid becomes tall."""
    matches_reference([[1, 2, 3], [4, 5, 6]])


@pytest.mark.exercise("initials")
def test_initials_two_words(matches_reference):
    """Two words give two initials."""
    matches_reference("Ada Lovelace")


@pytest.mark.exercise("initials")
def test_initials_lower_case(matches_reference):
    """Initials are capitals."""
    matches_reference("grace brewster hopper")


@pytest.mark.exercise("pairs_with_sum")
def test_pairs_with_sum_one(matches_reference):
    """A single pair is found."""
    matches_reference([2, 7, 11], 9)


@pytest.mark.exercise("pairs_with_sum")
def test_pairs_with_sum_two(matches_reference):
    """Several pairs come in order."""
    matches_reference([1, 4, 6, 9], 10)
