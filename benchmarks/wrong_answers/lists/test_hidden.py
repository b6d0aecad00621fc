import pytest


@pytest.mark.exercise("fill_gaps")
def test_leading_gap(matches_reference):
    """Gaps at the start take the default."""
    matches_reference([None, None, 5, 6], -1)


@pytest.mark.exercise("fill_gaps")
def test_long_gap(matches_reference):
    """Several gaps in a row take one reading."""
    matches_reference([2, None, None, 8, None], 1)


@pytest.mark.exercise("fill_gaps")
def test_zero_reading(matches_reference):
    """Zero is a reading."""
    matches_reference([5, 0, None, 3], 9)


@pytest.mark.exercise("fill_gaps")
def test_no_readings(matches_reference):
    """An empty list gives an empty list."""
    matches_reference([], 4)


@pytest.mark.exercise("make_change")
def test_unsorted_coins(matches_reference):
    """The coins come in any order."""
    matches_reference(67, [5, 50, 1, 20])


@pytest.mark.exercise("make_change")
def test_exact_coin(matches_reference):
    """One coin pays the whole amount."""
    matches_reference(20, [20, 5, 1])


@pytest.mark.exercise("make_change")
def test_nothing_to_pay(matches_reference):
    """Zero needs no coins."""
    matches_reference(0, [1, 2])


@pytest.mark.exercise("wrap_words")
def test_exact_width(matches_reference):
    """A line may be full, but no longer."""
    matches_reference("ab cd efg hi j", 5)


@pytest.mark.exercise("wrap_words")
def test_long_word(matches_reference):
    """A long word gets its own line."""
    matches_reference("an extraordinary day out", 7)


@pytest.mark.exercise("wrap_words")
def test_extra_spaces(matches_reference):
    """Runs of whitespace count as one."""
    matches_reference("  one   two\nthree ", 9)


@pytest.mark.exercise("wrap_words")
def test_no_words(matches_reference):
    """An empty text gives no lines."""
    matches_reference("", 5)


@pytest.mark.exercise("league_points")
def test_season(matches_reference):
    """Points add up over matches."""
    matches_reference([("A", "B", 3, 1), ("B", "C", 0, 2), ("A", "C", 2, 2)])


@pytest.mark.exercise("league_points")
def test_away_win(matches_reference):
    """The away team can win."""
    matches_reference([("A", "B", 1, 0), ("A", "B", 0, 4)])


@pytest.mark.exercise("league_points")
def test_no_matches(matches_reference):
    """No matches give an empty table."""
    matches_reference([])


@pytest.mark.exercise("parse_settings")
def test_blank_lines(matches_reference):
    """Blank lines and indented comments are skipped."""
    matches_reference(["a=1", "", "  ", "  # note", "b=2"])


@pytest.mark.exercise("parse_settings")
def test_letter_case(matches_reference):
    """Only keys go into lower case."""
    matches_reference([" Name = Ada Lovelace "])


@pytest.mark.exercise("parse_settings")
def test_equals_in_value(matches_reference):
    """A value may hold an equals sign."""
    matches_reference(["sum = 1+1=2"])


@pytest.mark.exercise("parse_settings")
def test_repeated_key(matches_reference):
    """The last value wins."""
    matches_reference(["x=1", "y=2", "x=3"])


@pytest.mark.exercise("competition_ranks")
def test_tied_scores(matches_reference):
    """A tie shares a place and skips the next."""
    matches_reference([8, 10, 8, 3])


@pytest.mark.exercise("competition_ranks")
def test_all_equal(matches_reference):
    """Equal scores all come first."""
    matches_reference([4, 4, 4])


@pytest.mark.exercise("competition_ranks")
def test_no_scores(matches_reference):
    """No scores give no places."""
    matches_reference([])
