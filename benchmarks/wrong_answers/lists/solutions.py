"""Six first-year exercises on lists, tuples, strings and dicts."""


def fill_gaps(readings: list[int | None], default: int) -> list[int]:
    """Return a new list with each None replaced by the latest reading before it.

    Use default where there has been no reading yet. Do not change readings.
    """
    filled = []
    last = default
    for reading in readings:
        if reading is not None:
            last = reading
        filled.append(last)
    return filled


def make_change(amount: int, coins: list[int]) -> dict[int, int]:
    """Return how many of each coin pay amount, always taking the largest coin that fits.

    The coins are different, in any order, and include 1. Leave out those that are not used.
    Do not change coins.
    """
    change = {}
    for coin in sorted(coins, reverse=True):
        if amount >= coin:
            change[coin] = amount // coin
            amount = amount % coin
    return change


def wrap_words(text: str, width: int) -> list[str]:
    """Return the words of text in lines of at most width characters, each as full as it can be.

    Any whitespace separates the words of text, and one space those of a line. A word longer than
    width gets a line of its own. A text with no words gives no lines.
    """
    lines: list[str] = []
    for word in text.split():
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def league_points(matches: list[tuple[str, str, int, int]]) -> dict[str, int]:
    """Return the points of every team that played: 3 for a win, 1 for a draw, 0 for a loss.

    Each match is (home team, away team, home goals, away goals).
    """
    points: dict[str, int] = {}
    for home, away, home_goals, away_goals in matches:
        points.setdefault(home, 0)
        points.setdefault(away, 0)
        if home_goals > away_goals:
            points[home] += 3
        elif home_goals < away_goals:
            points[away] += 3
        else:
            points[home] += 1
            points[away] += 1
    return points


def parse_settings(lines: list[str]) -> dict[str, str]:
    """Return the settings in lines of the form "key = value", cut at the first "=".

    Strip the spaces round both parts, and put the key in lower case. Skip blank lines, and those
    that start with "#" after any spaces. If a key is repeated, its last value wins.
    """
    settings = {}
    for line in lines:
        text = line.strip()
        if text and not text.startswith("#"):
            key, value = text.split("=", 1)
            settings[key.strip().lower()] = value.strip()
    return settings


def competition_ranks(scores: list[int]) -> list[int]:
    """Return each score's place, in the order of scores, with 1 for the highest.

    Equal scores share a place, and the next places are skipped: 1, 2, 2, 4. Do not change scores.
    """
    ordered = sorted(scores, reverse=True)
    return [ordered.index(score) + 1 for score in scores]
