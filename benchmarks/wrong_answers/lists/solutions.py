def running_balance(start, changes):
    """Return a new list of the balance after each change, beginning from start."""
    balances = []
    balance = start
    for change in changes:
        balance += change
        balances.append(balance)
    return balances


def common_prefix(first, second):
    """Return the longest string that both first and second start with."""
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return first[:length]


def basket_total(basket, prices):
    """Return the cost of a list of (item, quantity) pairs, skipping items not in prices."""
    total = 0
    for item, quantity in basket:
        if item in prices:
            total += prices[item] * quantity
    return total


def peak_positions(heights):
    """Return the positions of values strictly above both neighbours. The ends never count."""
    positions = []
    for i in range(1, len(heights) - 1):
        if heights[i - 1] < heights[i] > heights[i + 1]:
            positions.append(i)
    return positions


def mask_word(sentence, banned):
    """Replace each whole word equal to banned, ignoring case, by one star per letter.

    Words are separated by single spaces, and there is no punctuation.
    """
    words = []
    for word in sentence.split():
        if word.lower() == banned.lower():
            words.append("*" * len(word))
        else:
            words.append(word)
    return " ".join(words)
