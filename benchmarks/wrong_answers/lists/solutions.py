def longest_streak(items):
    """Return the length of the longest run of equal neighbouring items, or 0 for no items."""
    best = run = 0
    for i, item in enumerate(items):
        run = run + 1 if i > 0 and item == items[i - 1] else 1
        best = max(best, run)
    return best


def moving_average(values, width):
    """Return the mean of every `width` neighbouring values, in order. width is 1 or more.

    The list is empty if there are fewer than `width` values.
    """
    return [sum(values[i : i + width]) / width for i in range(len(values) - width + 1)]


def merge_sorted(first, second):
    """Return a new sorted list of all the numbers in two sorted lists, keeping repeats.

    Change neither list.
    """
    return sorted(first + second)


def group_by_initial(words):
    """Return a dict from each lower-case first letter to its words, as given and in order.

    Empty strings are skipped.
    """
    groups = {}
    for word in words:
        if word:
            groups.setdefault(word[0].lower(), []).append(word)
    return groups


def second_largest(numbers):
    """Return the second largest distinct number, or None if there is none."""
    distinct = sorted(set(numbers))
    if len(distinct) < 2:
        return None
    return distinct[-2]
