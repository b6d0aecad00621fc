"""Six first-year exercises on lists, tuples, strings and dictionaries."""


def interleave(first: list[int], second: list[int]) -> list[int]:
    """Return a new list that takes items from the two lists in turn, starting with first.

    When one list runs out, the rest of the other follows. Do not change either list.
    """
    result = []
    for i in range(max(len(first), len(second))):
        if i < len(first):
            result.append(first[i])
        if i < len(second):
            result.append(second[i])
    return result


def missing_ingredients(
    recipe: dict[str, int], pantry: dict[str, int], batches: int
) -> dict[str, int]:
    """Return how much of each ingredient must be bought to make the recipe `batches` times.

    An ingredient that is not in the pantry has a stock of 0. Leave out those that suffice.
    """
    to_buy = {}
    for name, amount in recipe.items():
        short = amount * batches - pantry.get(name, 0)
        if short > 0:
            to_buy[name] = short
    return to_buy


def snake_to_camel(name: str) -> str:
    """Turn a name such as "total_item_count" into "totalItemCount".

    Underscores separate the words, and extra ones are ignored. Every word but the first
    starts with a capital, and all other letters are in lower case. No words give "".
    """
    words = [word for word in name.lower().split("_") if word]
    if not words:
        return ""
    return words[0] + "".join(word.capitalize() for word in words[1:])


def add_minutes(clock: str, minutes: int) -> str:
    """Return the time `minutes` (0 or more) after `clock`, both as "HH:MM" on a 24-hour clock.

    After "23:59" comes "00:00".
    """
    hour, minute = clock.split(":")
    total = (int(hour) * 60 + int(minute) + minutes) % (24 * 60)
    return f"{total // 60:02d}:{total % 60:02d}"


def walk_robot(start: tuple[int, int], moves: str) -> tuple[int, int]:
    """Return the (x, y) that a robot reaches from start, taking one step for each move.

    N adds 1 to y and S subtracts 1. E adds 1 to x and W subtracts 1. Letters may be in
    either case, and any other character is ignored.
    """
    x, y = start
    for move in moves.upper():
        if move == "N":
            y += 1
        elif move == "S":
            y -= 1
        elif move == "E":
            x += 1
        elif move == "W":
            x -= 1
    return x, y


def group_by_length(words: list[str]) -> dict[int, list[str]]:
    """Return a dictionary from each length that occurs to the sorted words of that length.

    Repeated words are kept. Do not change the list.
    """
    groups: dict[int, list[str]] = {}
    for word in sorted(words):
        groups.setdefault(len(word), []).append(word)
    return groups
