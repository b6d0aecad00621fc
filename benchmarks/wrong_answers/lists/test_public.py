import pytest


@pytest.mark.exercise("fill_gaps")
def test_one_gap(matches_reference):
    """A gap takes the reading before it."""
    matches_reference([4, None, 7], 0)


@pytest.mark.exercise("fill_gaps")
def test_no_gaps(matches_reference):
    """A full list stays the same."""
    matches_reference([3, 1, 2], 9)


@pytest.mark.exercise("make_change")
def test_mixed_coins(matches_reference):
    """An amount needs several kinds of coin."""
    matches_reference(18, [1, 2, 5, 10])


@pytest.mark.exercise("make_change")
def test_repeated_coin(matches_reference):
    """A coin may be used more than once."""
    matches_reference(23, [1, 10])


@pytest.mark.exercise("wrap_words")
def test_two_lines(matches_reference):
    """A sentence is cut between words."""
    matches_reference("the cat sat on the mat", 12)


@pytest.mark.exercise("wrap_words")
def test_one_line(matches_reference):
    """A short text stays on one line."""
    matches_reference("hello there", 40)


@pytest.mark.exercise("league_points")
def test_home_win(matches_reference):
    """The winner gets three points."""
    matches_reference([("Ash", "Elm", 2, 0)])


@pytest.mark.exercise("league_points")
def test_draw(matches_reference):
    """A draw gives both teams a point."""
    matches_reference([("Ash", "Elm", 1, 1)])


@pytest.mark.exercise("parse_settings")
def test_plain_settings(matches_reference):
    """Each line gives a key and a value."""
    matches_reference(["host = home", "port=80"])


@pytest.mark.exercise("parse_settings")
def test_comment(matches_reference):
    """A comment is skipped."""
    matches_reference(["# size = 1", "size = 2"])


@pytest.mark.exercise("competition_ranks")
def test_distinct_scores(matches_reference):
    """Places follow the order of the scores given."""
    matches_reference([70, 90, 80])


@pytest.mark.exercise("competition_ranks")
def test_falling_scores(matches_reference):
    """Falling scores take rising places."""
    matches_reference([9, 5, 2])
