"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import random_model, training_set

SEED = 0xC9DD1FEBF778414B3384F96DA90EFEA9

# Some are parts of others, which catches a search of the text in place of its words.
WORDS = ["a", "at", "cat", "call", "all", "50", "500", "now", "know", "tea", "team", "zoo"]


def written(rng, words, count):
    """Return the words shared among `count` messages, with capitals and punctuation."""
    texts = [""] * count
    for position, word in enumerate(rng.permutation(words).tolist()):
        spelling = (word, word.upper(), word.title())[position % 3]
        texts[rng.integers(count)] += spelling + (" ", ", ", "! ", "-")[position % 4]
    return texts


def some_messages(rng, count):
    """Return messages in which three words each occur 1, 2, 3 and 4 times."""
    return written(rng, np.repeat(rng.permutation(WORDS), [1, 2, 3, 4] * 3), count)


@pytest.mark.exercise("posterior", weight=2)
def test_posterior_of_any_number_of_classes(matches_reference, rng):
    """The posterior is right for two classes and for many."""
    for classes in (2, 6):
        matches_reference(rng.dirichlet(np.full(classes, 3.0)), rng.uniform(0.05, 0.9, classes))


@pytest.mark.exercise("posterior")
def test_posterior_with_zeros(matches_reference, rng):
    """A class with a prior or a likelihood of 0 has a posterior of 0."""
    priors = np.array([0, *rng.dirichlet(np.full(3, 3.0))])
    matches_reference(priors, np.array([*rng.uniform(0.1, 0.9, 3), 0]))


@pytest.mark.exercise("posterior")
def test_posterior_of_unlikely_evidence(matches_reference, rng):
    """The posteriors add up to 1 even when every likelihood is tiny."""
    matches_reference(rng.dirichlet(np.full(3, 3.0)), rng.uniform(1, 9, 3) * 1e-6, rtol=1e-4)


@pytest.mark.exercise("build_vocabulary", weight=2)
def test_vocabulary_of_any_messages(matches_reference, rng):
    """Every word is listed once and in order, whatever its capitals and punctuation."""
    matches_reference(some_messages(rng, 5), 1)


@pytest.mark.exercise("build_vocabulary", weight=2)
def test_vocabulary_with_a_minimum_count(matches_reference, rng):
    """A word that occurs exactly min_count times is kept, even if all are in one message."""
    matches_reference(some_messages(rng, 4), 2)
    matches_reference(some_messages(rng, 1), 3)


@pytest.mark.exercise("build_vocabulary")
def test_vocabulary_with_nothing_to_list(matches_reference, rng):
    """A message may have no words, and the vocabulary may be empty."""
    matches_reference(["", *some_messages(rng, 2), "?!"], 4)
    # An empty array of strings is as good as an empty list.
    matches_reference(some_messages(rng, 3), 5, up_to=list)


@pytest.mark.exercise("bag_of_words", weight=2)
def test_bag_of_any_shape(matches_reference, rng):
    """The counts are right for many messages, and for one."""
    matches_reference(some_messages(rng, 4), sorted(WORDS))
    matches_reference(some_messages(rng, 1), sorted(WORDS))


@pytest.mark.exercise("bag_of_words", weight=2)
def test_bag_with_another_vocabulary(matches_reference, rng):
    """The vocabulary may be unsorted, lack some of the words, and hold words that never occur."""
    matches_reference(some_messages(rng, 9), ["zebra", *rng.permutation(WORDS)[:5].tolist()])


@pytest.mark.exercise("bag_of_words")
def test_bag_of_messages_without_words(matches_reference, rng):
    """A message with no known words gets a row of zeros, and one word gives one column."""
    matches_reference(["", *some_messages(rng, 2), "...", "unheard of"], ["at"])


@pytest.mark.exercise("fit_naive_bayes", weight=2)
@pytest.mark.parametrize(
    ("sizes", "words", "alpha"), [([7, 4], 3, 2.5), ([1, 3, 2, 1], 9, 0.3)], ids=["tall", "wide"]
)
def test_fit_on_any_shape(matches_reference, rng, sizes, words, alpha):
    """The fit is right for any number of messages, words and classes, and any alpha."""
    matches_reference(*training_set(rng, sizes, words), alpha)


@pytest.mark.exercise("fit_naive_bayes")
def test_fit_with_unused_words(matches_reference, rng):
    """A word that no message uses counts towards n, and an empty message towards its prior."""
    X, y = training_set(rng, [2, 4], words=5)
    X[:, 1] = X[3] = 0
    matches_reference(X, y, 1.0)


@pytest.mark.exercise("fit_naive_bayes")
def test_fit_with_a_silent_class(matches_reference, rng):
    """A class whose messages are all empty finds every word equally likely."""
    X, y = training_set(rng, [3, 1, 2], words=4)
    X[y == 1] = 0
    matches_reference(X, y, 0.7)


@pytest.mark.exercise("log_joint", weight=2)
def test_scores_on_any_shape(matches_reference, rng):
    """The scores are right for any number of messages, words and classes."""
    for messages, classes, words in ((7, 2, 4), (3, 5, 8)):
        matches_reference(rng.integers(0, 4, (messages, words)), *random_model(rng, classes, words))


@pytest.mark.exercise("log_joint")
def test_scores_of_an_empty_message(matches_reference, rng):
    """A message with no words is scored by the priors alone."""
    matches_reference(np.zeros((1, 5), dtype=int), *random_model(rng, classes=3, words=5))


@pytest.mark.exercise("log_joint")
def test_scores_do_not_underflow(matches_reference, rng):
    """Messages with thousands of words have finite scores."""
    matches_reference(rng.integers(300, 900, (3, 6)), *random_model(rng, classes=2, words=6))


def model_with_favourite_words(rng, classes):
    """Return a model in which class c likes word c best. It has one word more than classes."""
    log_priors, _ = random_model(rng, classes, words=2)
    liking = rng.uniform(1, 1.5, (classes, classes + 1)) + 6 * np.eye(classes, classes + 1)
    return log_priors, np.log(liking / liking.sum(axis=1, keepdims=True))


@pytest.mark.exercise("predict_naive_bayes", weight=2)
def test_prediction_on_any_shape(matches_reference, rng):
    """The predictions are right for any number of messages and classes."""
    for messages, classes in ((9, 2), (12, 4)):
        X = rng.integers(0, 3, (messages, classes + 1))
        X[np.arange(messages), rng.permutation(messages) % classes] += 4
        matches_reference(X, *model_with_favourite_words(rng, classes))


@pytest.mark.exercise("predict_naive_bayes")
def test_prediction_for_an_empty_message(matches_reference, rng):
    """A single message with no words gets the class with the largest prior."""
    log_priors, log_likelihoods = random_model(rng, classes=3, words=4)
    for shift in range(3):
        matches_reference(np.zeros((1, 4), dtype=int), np.roll(log_priors, shift), log_likelihoods)


@pytest.mark.exercise("predict_naive_bayes")
def test_prediction_for_long_messages(matches_reference, rng):
    """Messages with thousands of words are classified rightly."""
    X = rng.integers(400, 600, (6, 4))
    X[np.arange(6), rng.permutation(6) % 3] += 1000
    matches_reference(X, *model_with_favourite_words(rng, classes=3))
