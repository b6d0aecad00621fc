"""Bayes' rule, and a multinomial naive Bayes classifier for text."""

import numpy as np


def posterior(priors: np.ndarray, likelihoods: np.ndarray) -> np.ndarray:
    """Return P(c | evidence) for every class c, by Bayes' rule.

    Args:
        priors: shape (C,), P(c) for each of C >= 2 classes. They add up to 1.
        likelihoods: shape (C,), P(evidence | c) for each class. They need not add up to 1, and
            may be tiny. Either array may hold zeros, but P(evidence) is above 0.

    Returns:
        Shape (C,), probabilities that add up to 1.
    """
    ### BEGIN SOLUTION
    joint = priors * likelihoods
    return np.asarray(joint / joint.sum())
    ### END SOLUTION


def tokenize(message: str) -> list[str]:
    """Return the message's words in lower case: its runs of letters and digits."""
    text = message.lower().replace("'", "")  # so that "don't" stays one word
    return "".join(sign if sign.isalnum() else " " for sign in text).split()


def build_vocabulary(messages: list[str], min_count: int = 1) -> list[str]:
    """Return the words that occur at least min_count times in all the messages together.

    The words of a message are those that tokenize finds. Every occurrence counts, even a
    repeat within one message.

    Args:
        messages: a list of one or more texts. A text may have no words.
        min_count: 1 or more.

    Returns:
        A list that holds each such word once, in the order that Python's sorted gives.
        It is empty if no word is common enough.
    """
    ### BEGIN SOLUTION
    counts: dict[str, int] = {}
    for message in messages:
        for word in tokenize(message):
            counts[word] = counts.get(word, 0) + 1
    return sorted(word for word, count in counts.items() if count >= min_count)
    ### END SOLUTION


def bag_of_words(messages: list[str], vocabulary: list[str]) -> np.ndarray:
    """Return how often each word of the vocabulary occurs in each message.

    The words of a message are those that tokenize finds. Ignore any that is not in the vocabulary.

    Args:
        messages: a list of m >= 1 texts. A text may have no words.
        vocabulary: a list of n >= 1 different words in lower case, not necessarily sorted.

    Returns:
        An array X of shape (m, n), where X[i, k] counts vocabulary[k] in messages[i].
    """
    ### BEGIN SOLUTION
    column_of = {word: column for column, word in enumerate(vocabulary)}
    X = np.zeros((len(messages), len(vocabulary)), dtype=int)
    for row, message in enumerate(messages):
        for word in tokenize(message):
            if word in column_of:
                X[row, column_of[word]] += 1
    return X
    ### END SOLUTION


def fit_naive_bayes(
    X: np.ndarray, y: np.ndarray, alpha: float = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the natural logarithms of the priors and of the smoothed word probabilities.

    P(c)       = (number of messages of class c) / m, with no smoothing
    P(w_k | c) = (N_ck + alpha) / (N_c + alpha * n)

    N_ck counts word k in all the messages of class c, and N_c is the sum of N_ck over k.

    Args:
        X: shape (m, n), word counts, one message a row. A row or a column may be all zeros.
        y: shape (m,), integer classes 0, 1, ..., C - 1, in any order. Every class occurs.
            There are at least two classes, and there may be more.
        alpha: the smoothing, above 0. It need not be a whole number.

    Returns:
        (log_priors, log_likelihoods), in that order. log_priors has shape (C,) and holds
        log P(c). log_likelihoods has shape (C, n) and holds log P(w_k | c) at [c, k].
    """
    ### BEGIN SOLUTION
    membership = np.unique(y)[:, None] == y
    smoothed = membership @ X + alpha
    likelihoods = smoothed / smoothed.sum(axis=1, keepdims=True)
    return np.log(membership.mean(axis=1)), np.log(likelihoods)
    ### END SOLUTION


def log_joint(X: np.ndarray, log_priors: np.ndarray, log_likelihoods: np.ndarray) -> np.ndarray:
    """Return the score of every message under every class.

    score[i, c] = log P(c) + sum_k X[i, k] * log P(w_k | c)

    A message may have thousands of words, and its scores must still be finite.

    Args:
        X: shape (m, n), word counts, with m >= 1. A row may be all zeros.
        log_priors: shape (C,), log P(c), with C >= 2. These are logarithms already.
        log_likelihoods: shape (C, n), log P(w_k | c) at [c, k]. All are finite.

    Returns:
        Shape (m, C), one message a row and one class a column.
    """
    ### BEGIN SOLUTION
    return np.asarray(X @ log_likelihoods.T + log_priors)
    ### END SOLUTION


def predict_naive_bayes(
    X: np.ndarray, log_priors: np.ndarray, log_likelihoods: np.ndarray
) -> np.ndarray:
    """Return the most probable class of every message. In a tie, any of the best will do.

    Args:
        X: shape (m, n), word counts, with m >= 1. A message may have no words, or thousands.
        log_priors: shape (C,), log P(c). There are at least two classes, and there may be more.
        log_likelihoods: shape (C, n), log P(w_k | c) at [c, k]. All are finite.

    Returns:
        Shape (m,), integers from 0 to C - 1.
    """
    ### BEGIN SOLUTION
    return np.asarray(log_joint(X, log_priors, log_likelihoods).argmax(axis=1))
    ### END SOLUTION


def load_messages(path: str) -> tuple[list[str], np.ndarray]:
    """Return the texts in a file, and their classes: 0 for ham and 1 for spam.

    Each line holds `ham` or `spam`, a tab, and the text. Blank lines are skipped.
    """
    messages, classes = [], []
    # Not a CSV reader: a text may open a quotation mark and never close it.
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            label, tab, text = line.rstrip("\n").partition("\t")
            if not tab or label not in ("ham", "spam"):
                raise ValueError(
                    f"{path}, line {number}: expected ham or spam, a tab and the text, "
                    f"but the line starts {line[:30]!r}."
                )
            messages.append(text)
            classes.append(int(label == "spam"))
    if len(set(classes)) < 2:
        raise ValueError(f"{path} must hold both ham and spam.")
    return messages, np.array(classes)
