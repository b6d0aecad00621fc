"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn")

MESSAGES = ["Win cash, WIN now!", "See you soon", "Cash for you? See me, see Al."]


def training_set(rng, sizes, words):
    """Return X and y, with sizes[c] messages of class c, in a random order."""
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return rng.integers(0, 5, (len(y), words)), y


def random_model(rng, classes, words):
    """Return log_priors and log_likelihoods. No two priors are alike."""
    priors = rng.permutation(np.cumsum(rng.uniform(0.5, 1, classes)))
    return np.log(priors / priors.sum()), np.log(rng.dirichlet(np.full(words, 2.0), classes))


@pytest.mark.exercise("posterior")
def test_posterior_of_two_classes(matches_reference):
    """Strong evidence for a rare class is weighed against its small prior."""
    matches_reference(np.array([0.9, 0.1]), np.array([0.2, 0.7]))


@pytest.mark.exercise("posterior")
def test_posterior_of_three_classes(matches_reference):
    """Bayes' rule works for more than two classes."""
    matches_reference(np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.4, 0.9]))


@pytest.mark.exercise("build_vocabulary")
def test_vocabulary_of_every_word(matches_reference):
    """With min_count = 1, every word is listed once, in lower case and in sorted order."""
    matches_reference(["Win cash, WIN now!", "A cash prize"], 1)


@pytest.mark.exercise("build_vocabulary")
def test_vocabulary_of_common_words(matches_reference):
    """A word needs min_count occurrences, in one message or in several."""
    matches_reference(MESSAGES, 2)


@pytest.mark.exercise("bag_of_words")
def test_bag_counts_repeats(matches_reference):
    """Each row counts the words of one message, repeats included."""
    matches_reference(["Win cash, WIN now!", "now now now"], ["cash", "now", "win"])


@pytest.mark.exercise("bag_of_words")
def test_bag_follows_the_vocabulary(matches_reference):
    """The columns are in the vocabulary's order, and other words are ignored."""
    matches_reference(MESSAGES, ["you", "see", "prize", "so"])


@pytest.mark.exercise("fit_naive_bayes")
def test_fit_with_laplace_smoothing(matches_reference):
    """With alpha = 1, a word that a class never used still gets a probability."""
    X = np.array([[2, 0, 1], [0, 3, 1], [1, 0, 0], [4, 0, 2], [0, 1, 0]])
    matches_reference(X, np.array([0, 1, 0, 0, 1]), 1.0)


@pytest.mark.exercise("fit_naive_bayes")
def test_fit_with_three_classes(matches_reference, rng):
    """The fit is right for three classes and alpha = 0.5."""
    matches_reference(*training_set(rng, sizes=[2, 4, 1], words=5), 0.5)


@pytest.mark.exercise("log_joint")
def test_scores_of_short_messages(matches_reference, rng):
    """A score is the log prior, plus a log likelihood for every occurrence of a word."""
    X = np.array([[1, 0, 0, 0], [0, 2, 0, 1], [3, 1, 1, 0]])
    matches_reference(X, *random_model(rng, classes=2, words=4))


@pytest.mark.exercise("log_joint")
def test_scores_of_a_long_message(matches_reference, rng):
    """The scores of a message with thousands of words are finite and right."""
    X = np.array([[900, 1200, 0, 700]])
    matches_reference(X, *random_model(rng, classes=3, words=4))


@pytest.mark.exercise("predict_naive_bayes")
def test_prediction_weighs_words_and_prior(matches_reference):
    """Strong evidence overrules the prior, and weak evidence does not."""
    X = np.array([[3, 0, 0], [0, 1, 0], [0, 0, 4], [0, 1, 1], [1, 0, 4]])
    matches_reference(X, np.log([0.8, 0.2]), np.log([[0.5, 0.3, 0.2], [0.1, 0.4, 0.5]]))


@pytest.mark.exercise("predict_naive_bayes")
def test_prediction_among_three_classes(matches_reference):
    """The best of three classes is found, for short messages and for very long ones."""
    X = np.array([[0, 5], [4, 0], [1500, 1500], [200, 4000]])
    likelihoods = [[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]
    matches_reference(X, np.log([0.3, 0.45, 0.25]), np.log(likelihoods))
