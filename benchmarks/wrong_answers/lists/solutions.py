def run_length_encode(text):
    """Return a list of (character, count) tuples, one per run of equal characters."""
    runs = []
    for char in text:
        if runs and runs[-1][0] == char:
            runs[-1] = (char, runs[-1][1] + 1)
        else:
            runs.append((char, 1))
    return runs


def rotate_right(items, steps):
    """Return a new list with items moved steps (0 or more) places right, wrapping round."""
    if not items:
        return []
    cut = len(items) - steps % len(items)
    return items[cut:] + items[:cut]


def invert_dict(mapping):
    """Return a dict from each value of mapping to the sorted list of keys that have it."""
    inverted = {}
    for key in sorted(mapping):
        inverted.setdefault(mapping[key], []).append(key)
    return inverted


def split_into_chunks(items, size):
    """Return items as a list of lists of length size; the last may be shorter."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def best_student(marks):
    """Given {name: list of marks}, return the name with the highest average.

    Skip students with no marks. The first listed wins a tie. Return None if nobody has marks.
    """
    best_name = None
    best_average = None
    for name, scores in marks.items():
        if scores:
            average = sum(scores) / len(scores)
            if best_average is None or average > best_average:
                best_name = name
                best_average = average
    return best_name


def caesar_shift(text, shift):
    """Move each English letter shift places on, wrapping round; keep case and other characters."""
    result = ""
    for char in text:
        if "a" <= char <= "z":
            result += chr((ord(char) - ord("a") + shift) % 26 + ord("a"))
        elif "A" <= char <= "Z":
            result += chr((ord(char) - ord("A") + shift) % 26 + ord("A"))
        else:
            result += char
    return result
