import pytest


@pytest.mark.exercise("interleave")
def test_interleave_equal_lengths(matches_reference):
    """Lists of one length alternate."""
    matches_reference([1, 2, 3], [7, 8, 9])


@pytest.mark.exercise("interleave")
def test_interleave_first_longer(matches_reference):
    """The rest of a longer first list follows."""
    matches_reference([1, 2, 3, 4], [9, 8])


@pytest.mark.exercise("missing_ingredients")
def test_missing_ingredients_one_batch(matches_reference):
    """Only the shortfall is bought."""
    matches_reference({"egg": 3, "flour": 200}, {"egg": 1, "flour": 500}, 1)


@pytest.mark.exercise("missing_ingredients")
def test_missing_ingredients_several_batches(matches_reference):
    """Amounts grow with the batches."""
    matches_reference({"egg": 2, "milk": 100}, {"egg": 3, "milk": 50}, 3)


@pytest.mark.exercise("snake_to_camel")
def test_snake_to_camel_three_words(matches_reference):
    """Later words start with a capital."""
    matches_reference("total_item_count")


@pytest.mark.exercise("snake_to_camel")
def test_snake_to_camel_one_word(matches_reference):
    """A single word stays as it is."""
    matches_reference("price")


@pytest.mark.exercise("add_minutes")
def test_add_minutes_same_hour(matches_reference):
    """Minutes are added within an hour."""
    matches_reference("10:15", 20)


@pytest.mark.exercise("add_minutes")
def test_add_minutes_next_hour(matches_reference):
    """Minutes carry into the hour."""
    matches_reference("14:50", 25)


@pytest.mark.exercise("walk_robot")
def test_walk_robot_north_east(matches_reference):
    """North and east add to y and x."""
    matches_reference((0, 0), "NNE")


@pytest.mark.exercise("walk_robot")
def test_walk_robot_all_directions(matches_reference):
    """All four moves count, from any start."""
    matches_reference((2, 5), "SSWNEEE")


@pytest.mark.exercise("group_by_length")
def test_group_by_length_two_lengths(matches_reference):
    """Words of one length share a group."""
    matches_reference(["an", "cat", "dog", "to"])


@pytest.mark.exercise("group_by_length")
def test_group_by_length_one_word(matches_reference):
    """One word makes one group."""
    matches_reference(["apple"])
