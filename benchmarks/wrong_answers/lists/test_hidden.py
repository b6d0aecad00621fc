import pytest


@pytest.mark.exercise("interleave")
def test_interleave_second_longer(matches_reference):
    """The rest of a longer second list follows."""
    matches_reference([5], [6, 7, 8])


@pytest.mark.exercise("interleave")
def test_interleave_one_empty(matches_reference):
    """An empty list adds nothing."""
    matches_reference([], [4, 2])


@pytest.mark.exercise("interleave")
def test_interleave_repeats(matches_reference):
    """Repeated values are kept."""
    matches_reference([2, 2, 1], [2, 1, 1])


@pytest.mark.exercise("missing_ingredients")
def test_missing_ingredients_not_in_pantry(matches_reference):
    """An absent ingredient is bought in full."""
    matches_reference({"rice": 80, "leek": 2}, {"rice": 100, "tea": 5}, 2)


@pytest.mark.exercise("missing_ingredients")
def test_missing_ingredients_just_enough(matches_reference):
    """An exact stock is left out."""
    matches_reference({"egg": 2, "jam": 4}, {"egg": 4, "jam": 1}, 2)


@pytest.mark.exercise("missing_ingredients")
def test_missing_ingredients_empty_recipe(matches_reference):
    """An empty recipe needs nothing."""
    matches_reference({}, {"egg": 1}, 2)


@pytest.mark.exercise("snake_to_camel")
def test_snake_to_camel_capitals(matches_reference):
    """Other letters become lower case."""
    matches_reference("MAX_FILE_SIZE")


@pytest.mark.exercise("snake_to_camel")
def test_snake_to_camel_extra_underscores(matches_reference):
    """Extra underscores are ignored."""
    matches_reference("__user_name")


@pytest.mark.exercise("snake_to_camel")
def test_snake_to_camel_repeated_word(matches_reference):
    """The first word may occur again."""
    matches_reference("step_by_step")


@pytest.mark.exercise("snake_to_camel")
def test_snake_to_camel_empty(matches_reference):
    """No words give an empty string."""
    matches_reference("")


@pytest.mark.exercise("add_minutes")
def test_add_minutes_midnight(matches_reference):
    """The clock wraps at midnight."""
    matches_reference("23:40", 45)


@pytest.mark.exercise("add_minutes")
def test_add_minutes_many_hours(matches_reference):
    """Several hours may pass."""
    matches_reference("06:05", 200)


@pytest.mark.exercise("add_minutes")
def test_add_minutes_on_the_hour(matches_reference):
    """Sixty minutes make a full hour."""
    matches_reference("08:30", 30)


@pytest.mark.exercise("walk_robot")
def test_walk_robot_lower_case(matches_reference):
    """Lower-case letters move too."""
    matches_reference((1, 1), "nwWs")


@pytest.mark.exercise("walk_robot")
def test_walk_robot_other_characters(matches_reference):
    """Other characters are ignored."""
    matches_reference((0, 3), "N, E x E")


@pytest.mark.exercise("walk_robot")
def test_walk_robot_no_moves(matches_reference):
    """Without moves the robot stays."""
    matches_reference((4, -2), "")


@pytest.mark.exercise("group_by_length")
def test_group_by_length_sorted_groups(matches_reference):
    """Each group is sorted."""
    matches_reference(["pear", "fig", "kiwi", "date", "banana"])


@pytest.mark.exercise("group_by_length")
def test_group_by_length_repeats(matches_reference):
    """Repeated words are kept."""
    matches_reference(["to", "be", "or", "to", "a"])


@pytest.mark.exercise("group_by_length")
def test_group_by_length_empty(matches_reference):
    """No words give no groups."""
    matches_reference([])
