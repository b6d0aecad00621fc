import pytest


@pytest.mark.exercise("median")
def test_median_single(matches_reference):
    """One number is its own median."""
    matches_reference([7])


@pytest.mark.exercise("median")
def test_median_negative(matches_reference):
    """Negative numbers are ordered by value."""
    matches_reference([3, -8, 10, -1, 0, 6])


@pytest.mark.exercise("median")
def test_median_repeats(matches_reference):
    """Repeated numbers all count."""
    matches_reference([4, 9, 4, 1, 9, 9, 2])


@pytest.mark.exercise("brackets_balanced")
def test_brackets_balanced_unclosed(matches_reference):
    """An opener must be closed."""
    matches_reference("(()")


@pytest.mark.exercise("brackets_balanced")
def test_brackets_balanced_stray_closer(matches_reference):
    """A closer needs an opener before it."""
    matches_reference("())")


@pytest.mark.exercise("brackets_balanced")
def test_brackets_balanced_crossed(matches_reference):
    """Pairs may not cross."""
    matches_reference("([)]")


@pytest.mark.exercise("brackets_balanced")
def test_brackets_balanced_empty(matches_reference):
    """Empty text is balanced."""
    matches_reference("")


@pytest.mark.exercise("best_scores")
def test_best_scores_negative(matches_reference):
    """A best score may be negative."""
    matches_reference([("cy", -4), ("cy", -2)])


@pytest.mark.exercise("best_scores")
def test_best_scores_best_in_middle(matches_reference):
    """A later, lower score changes nothing."""
    matches_reference([("bo", 1), ("bo", 9), ("bo", 2), ("di", 0)])


@pytest.mark.exercise("best_scores")
def test_best_scores_empty(matches_reference):
    """No results give an empty dict."""
    matches_reference([])


@pytest.mark.exercise("transpose")
def test_transpose_column(matches_reference):
    """One column becomes one row."""
    matches_reference([[1], [2], [3]])


@pytest.mark.exercise("transpose")
def test_transpose_repeats(matches_reference):
    """Equal values keep their places."""
    matches_reference([[7, 7, 1], [0, 2, 0], [5, 5, 5]])


@pytest.mark.exercise("transpose")
def test_transpose_empty(matches_reference):
    """An empty grid stays empty."""
    matches_reference([])


@pytest.mark.exercise("initials")
def test_initials_one_word(matches_reference):
    """One word gives one initial."""
    matches_reference("Plato")


@pytest.mark.exercise("initials")
def test_initials_extra_spaces(matches_reference):
    """Extra spaces are ignored."""
    matches_reference(" alan  turing ")


@pytest.mark.exercise("initials")
def test_initials_empty(matches_reference):
    """No words give empty text."""
    matches_reference("")


@pytest.mark.exercise("pairs_with_sum")
def test_pairs_with_sum_not_itself(matches_reference):
    """A number does not pair with itself."""
    matches_reference([5, 1, 3], 10)


@pytest.mark.exercise("pairs_with_sum")
def test_pairs_with_sum_repeats(matches_reference):
    """Equal numbers pair by position."""
    matches_reference([3, 3, 3], 6)


@pytest.mark.exercise("pairs_with_sum")
def test_pairs_with_sum_negative(matches_reference):
    """Negative numbers and zero count."""
    matches_reference([0, -2, 5, 2, 0], 0)


@pytest.mark.exercise("pairs_with_sum")
def test_pairs_with_sum_empty(matches_reference):
    """An empty list has no pairs."""
    matches_reference([], 4)
