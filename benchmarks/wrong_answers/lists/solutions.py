"""Six first-year exercises on lists, tuples, strings and dicts."""


def median(numbers: list[float]) -> float:
    """Return the middle value by size of a non-empty list, or the mean of the middle two."""
    ordered = sorted(numbers)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2


def brackets_balanced(text: str) -> bool:
    """Return whether all (), [] and {} are closed and nested. Ignore other characters."""
    opener_of = {")": "(", "]": "[", "}": "{"}
    stack = []
    for character in text:
        if character in "([{":
            stack.append(character)
        elif character in opener_of and (not stack or stack.pop() != opener_of[character]):
            return False
    return not stack


def best_scores(results: list[tuple[str, int]]) -> dict[str, int]:
    """Return each player's highest score, given (name, score) pairs. Scores may be negative."""
    best = {}
    for name, score in results:
        if name not in best or score > best[name]:
            best[name] = score
    return best


def transpose(grid: list[list[int]]) -> list[list[int]]:
    """Return the columns of a rectangular grid as a new list of lists. [] gives []."""
    return [list(column) for column in zip(*grid, strict=False)]


def initials(name: str) -> str:
    """Return each word's first letter as a capital with a dot: "ada king" gives "A.K.".

    Words are separated by one or more spaces. A name with no words gives "".
    """
    return "".join(word[0].upper() + "." for word in name.split())


def pairs_with_sum(numbers: list[int], target: int) -> list[tuple[int, int]]:
    """Return all positions (i, j), i < j, whose numbers add up to target, in sorted order."""
    pairs = []
    for i in range(len(numbers)):
        for j in range(i + 1, len(numbers)):
            if numbers[i] + numbers[j] == target:
                pairs.append((i, j))
    return pairs
