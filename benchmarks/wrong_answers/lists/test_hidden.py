import pytest


@pytest.mark.exercise("running_balance")
def test_no_changes(matches_reference):
    """No changes give an empty list."""
    matches_reference(7, [])


@pytest.mark.exercise("running_balance")
def test_overdrawn(matches_reference):
    """The balance may go below zero."""
    matches_reference(5, [-10, -2, 20])


@pytest.mark.exercise("running_balance")
def test_from_zero(matches_reference):
    """An account may start empty."""
    matches_reference(0, [4])


@pytest.mark.exercise("common_prefix")
def test_shorter_second(matches_reference):
    """The second word may be the whole prefix."""
    matches_reference("carpet", "car")


@pytest.mark.exercise("common_prefix")
def test_later_match(matches_reference):
    """Matches after a difference do not count."""
    matches_reference("bake", "bike")


@pytest.mark.exercise("common_prefix")
def test_empty_word(matches_reference):
    """An empty word shares nothing."""
    matches_reference("", "abc")


@pytest.mark.exercise("common_prefix")
def test_contained(matches_reference):
    """A word inside the other is not a prefix."""
    matches_reference("art", "cart")


@pytest.mark.exercise("basket_total")
def test_unknown_item(matches_reference):
    """Items without a price are skipped."""
    matches_reference([("tea", 1), ("hat", 2), ("jam", 3)], {"tea": 3, "jam": 4})


@pytest.mark.exercise("basket_total")
def test_repeated_item(matches_reference):
    """An item may be listed twice."""
    matches_reference([("egg", 6), ("egg", 2)], {"egg": 2})


@pytest.mark.exercise("basket_total")
def test_zero_quantity(matches_reference):
    """A quantity of zero costs nothing."""
    matches_reference([("tea", 0), ("jam", 2)], {"tea": 3, "jam": 4})


@pytest.mark.exercise("peak_positions")
def test_high_ends(matches_reference):
    """The ends are never peaks."""
    matches_reference([9, 1, 5, 2, 7])


@pytest.mark.exercise("peak_positions")
def test_plateau(matches_reference):
    """A flat top is not a peak."""
    matches_reference([1, 4, 4, 1])


@pytest.mark.exercise("peak_positions")
def test_equal_peaks(matches_reference):
    """Two peaks may have the same height."""
    matches_reference([1, 5, 2, 5, 0])


@pytest.mark.exercise("peak_positions")
def test_no_heights(matches_reference):
    """An empty list has no peaks."""
    matches_reference([])


@pytest.mark.exercise("mask_word")
def test_any_case(matches_reference):
    """Case is ignored."""
    matches_reference("Rain rain go Away", "rain")


@pytest.mark.exercise("mask_word")
def test_whole_words(matches_reference):
    """Longer words are left alone."""
    matches_reference("a cat can scatter", "cat")


@pytest.mark.exercise("mask_word")
def test_empty_sentence(matches_reference):
    """An empty sentence stays empty."""
    matches_reference("", "cat")
