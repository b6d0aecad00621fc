import pytest


@pytest.mark.exercise("running_balance")
def test_deposits(matches_reference):
    """Deposits add up."""
    matches_reference(10, [5, 20, 1])


@pytest.mark.exercise("running_balance")
def test_withdrawal(matches_reference):
    """A withdrawal lowers the balance."""
    matches_reference(100, [-30, 10])


@pytest.mark.exercise("common_prefix")
def test_shared_start(matches_reference):
    """Two words share their start."""
    matches_reference("flower", "flight")


@pytest.mark.exercise("common_prefix")
def test_nothing_shared(matches_reference):
    """Different first letters give an empty string."""
    matches_reference("dog", "cat")


@pytest.mark.exercise("basket_total")
def test_two_items(matches_reference):
    """Prices are multiplied by quantities."""
    matches_reference([("tea", 2), ("jam", 1)], {"tea": 3, "jam": 4})


@pytest.mark.exercise("basket_total")
def test_empty_basket(matches_reference):
    """An empty basket costs nothing."""
    matches_reference([], {"tea": 3})


@pytest.mark.exercise("peak_positions")
def test_one_peak(matches_reference):
    """A single hill has one peak."""
    matches_reference([1, 3, 2])


@pytest.mark.exercise("peak_positions")
def test_two_peaks(matches_reference):
    """Peaks come in order."""
    matches_reference([0, 4, 1, 2, 6, 3])


@pytest.mark.exercise("mask_word")
def test_one_word(matches_reference):
    """The banned word is starred."""
    matches_reference("the cat sat", "cat")


@pytest.mark.exercise("mask_word")
def test_absent_word(matches_reference):
    """A sentence without it is unchanged."""
    matches_reference("good morning", "night")
