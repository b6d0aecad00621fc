"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

from collections import Counter

import numpy as np

from gradelab.checks import mistake
from solutions.ps06_naive_bayes import log_joint, tokenize

SPLIT_ON_SPACES = """Your words match those of `split`, which keeps capitals and punctuation, so
    "WIN" and "win!" count as different words. Which function are you given for this?"""
NO_PRIOR = """Your result matches one that ignores the priors. How common a class is matters too,
    most of all when the evidence is weak."""
UNDERFLOW = """Your result matches a product of probabilities, which becomes 0 for a long message.
    Stay with logarithms from start to finish: see "Why logarithms"."""


@mistake(
    "posterior",
    "You return the joint probabilities, which do not add up to 1. What is below the line in "
    "Bayes' rule?",
)
def not_normalized(priors, likelihoods):
    return priors * likelihoods


@mistake("posterior", NO_PRIOR, name="prior_ignored")
def posterior_without_prior(priors, likelihoods):
    return likelihoods / likelihoods.sum()


@mistake(
    "posterior",
    """You divide by the sum of the likelihoods. In P(x), each likelihood is weighted by how common
    its class is.""",
)
def evidence_without_priors(priors, likelihoods):
    return priors * likelihoods / likelihoods.sum()


def tally(messages, words_of=tokenize):
    return Counter(word for message in messages for word in words_of(message))


@mistake("build_vocabulary", SPLIT_ON_SPACES, name="split_on_spaces")
def vocabulary_by_split(messages, min_count=1):
    return sorted(w for w, count in tally(messages, str.split).items() if count >= min_count)


@mistake(
    "build_vocabulary",
    "Your words are right, but in the order in which they first appear. Which order is asked for?",
)
def not_sorted(messages, min_count=1):
    return [word for word, count in tally(messages).items() if count >= min_count]


@mistake(
    "build_vocabulary",
    'You drop the words that occur exactly min_count times. The docstring says "at least".',
)
def more_than_min_count(messages, min_count=1):
    return sorted(word for word, count in tally(messages).items() if count > min_count)


@mistake(
    "build_vocabulary",
    "You count the messages that hold a word. A repeat within one message counts too.",
)
def messages_counted(messages, min_count=1):
    counts = tally(messages, lambda message: set(tokenize(message)))
    return sorted(word for word, count in counts.items() if count >= min_count)


@mistake("build_vocabulary", "You keep every word, however rare. What is min_count for?")
def rare_words_kept(messages, min_count=1):
    return sorted(tally(messages))


@mistake("bag_of_words", SPLIT_ON_SPACES, name="split_on_spaces")
def bag_by_split(messages, vocabulary):
    return np.array([[text.split().count(word) for word in vocabulary] for text in messages])


@mistake("bag_of_words", "You record whether a word occurs. A bag of words records how often.")
def presence_only(messages, vocabulary):
    return np.array([[int(word in tokenize(text)) for word in vocabulary] for text in messages])


@mistake(
    "bag_of_words",
    """You search the text itself, so "so" is also found inside "soon". Count in the message's list
    of words.""",
)
def parts_of_words_counted(messages, vocabulary):
    return np.array([[text.lower().count(word) for word in vocabulary] for text in messages])


@mistake(
    "bag_of_words",
    "Your columns are in sorted order. Column k belongs to vocabulary[k], as it was given to you.",
)
def columns_sorted(messages, vocabulary):
    return np.array([[tokenize(text).count(w) for w in sorted(vocabulary)] for text in messages])


def class_counts(X, y):
    """Return the priors, N_ck, and N_c as a column."""
    counts = np.array([X[y == c].sum(axis=0) for c in range(y.max() + 1)])
    return np.bincount(y) / len(y), counts, counts.sum(axis=1, keepdims=True)


@mistake(
    "fit_naive_bayes",
    "Your numbers are the right probabilities, but the docstring asks for their logarithms.",
)
def no_logarithms(X, y, alpha=1):
    priors, counts, totals = class_counts(X, y)
    return priors, (counts + alpha) / (totals + alpha * X.shape[1])


@mistake(
    "fit_naive_bayes",
    """You add alpha to each count, but not to the total, so a class's probabilities add up to more
    than 1. How many words have you pretended to see?""",
)
def total_not_smoothed(X, y, alpha=1):
    priors, counts, totals = class_counts(X, y)
    return np.log(priors), np.log((counts + alpha) / totals)


@mistake(
    "fit_naive_bayes",
    "Your denominator gains alpha only once. Every word of the vocabulary has gained alpha.",
)
def total_smoothed_once(X, y, alpha=1):
    priors, counts, totals = class_counts(X, y)
    return np.log(priors), np.log((counts + alpha) / (totals + alpha))


@mistake(
    "fit_naive_bayes",
    "Your denominator gains n, which is right only for alpha = 1. How much has each word gained?",
)
def total_ignores_alpha(X, y, alpha=1):
    priors, counts, totals = class_counts(X, y)
    return np.log(priors), np.log((counts + alpha) / (totals + X.shape[1]))


@mistake(
    "fit_naive_bayes",
    """Your result has no smoothing, so an unseen word gets the logarithm of 0. See "Counting, and
    the trouble with zero".""",
)
def no_smoothing(X, y, alpha=1):
    priors, counts, totals = class_counts(X, y)
    return np.log(priors), np.log(counts / totals)


@mistake(
    "fit_naive_bayes",
    "You divide by the number of messages in the class. N_c is the number of words in them.",
)
def divided_by_messages(X, y, alpha=1):
    priors, counts, _ = class_counts(X, y)
    return np.log(priors), np.log((counts + alpha) / (np.bincount(y)[:, None] + alpha * X.shape[1]))


@mistake(
    "fit_naive_bayes",
    "Your priors are each class's share of the words. A prior is its share of the messages.",
)
def priors_from_words(X, y, alpha=1):
    _, counts, totals = class_counts(X, y)
    return np.log(totals[:, 0] / X.sum()), np.log((counts + alpha) / (totals + alpha * X.shape[1]))


@mistake("fit_naive_bayes", "You fit classes 0 and 1 only. Find the number of classes from y.")
def two_classes_only(X, y, alpha=1):
    priors, counts, totals = class_counts(X, y)
    return np.log(priors[:2]), np.log((counts + alpha) / (totals + alpha * X.shape[1]))[:2]


@mistake(
    "fit_naive_bayes",
    """Your denominators match ones that add alpha once for each class. How many counts in one
    class were raised by alpha?""",
)
def total_smoothed_by_classes(X, y, alpha=1):
    classes = np.unique(y)[:, None] == y
    counts = classes @ X
    totals = counts.sum(axis=1, keepdims=True) + alpha * len(classes)
    return np.log(classes.mean(axis=1)), np.log((counts + alpha) / totals)


@mistake("log_joint", NO_PRIOR, name="prior_ignored")
def scores_without_prior(X, log_priors, log_likelihoods):
    return X @ log_likelihoods.T


@mistake("log_joint", UNDERFLOW, name="underflow")
def scores_from_a_product(X, log_priors, log_likelihoods):
    return np.log(np.exp(log_priors) * np.prod(np.exp(log_likelihoods) ** X[:, None], axis=2))


@mistake(
    "log_joint",
    "You multiply by the log prior. What does a product of probabilities become in logarithms?",
)
def prior_multiplied(X, log_priors, log_likelihoods):
    return X @ log_likelihoods.T * log_priors


@mistake(
    "log_joint",
    "Each word counts once in your score, however often it occurs. Every occurrence is evidence.",
)
def repeats_ignored(X, log_priors, log_likelihoods):
    return (X > 0) @ log_likelihoods.T + log_priors


@mistake(
    "log_joint",
    "You add the log prior once for each word of the vocabulary. It stands outside the sum.",
)
def prior_inside_the_sum(X, log_priors, log_likelihoods):
    return X @ log_likelihoods.T + X.shape[1] * log_priors


@mistake("predict_naive_bayes", NO_PRIOR, name="prior_ignored")
def prediction_without_prior(X, log_priors, log_likelihoods):
    return np.argmax(X @ log_likelihoods.T, axis=1)


@mistake("predict_naive_bayes", UNDERFLOW, name="underflow")
def prediction_from_probabilities(X, log_priors, log_likelihoods):
    return np.argmax(np.exp(log_joint(X, log_priors, log_likelihoods)), axis=1)


@mistake(
    "predict_naive_bayes",
    "You choose the least probable class. Scores are negative, and -3 is better than -7.",
)
def lowest_score(X, log_priors, log_likelihoods):
    return np.argmin(log_joint(X, log_priors, log_likelihoods), axis=1)


@mistake(
    "predict_naive_bayes",
    "You find the best message for each class. Along which axis do one message's scores lie?",
)
def wrong_axis(X, log_priors, log_likelihoods):
    return np.argmax(log_joint(X, log_priors, log_likelihoods), axis=0)


@mistake(
    "predict_naive_bayes",
    "You compare classes 0 and 1 only. There may be more classes.",
    name="two_classes_only",
)
def spam_or_ham(X, log_priors, log_likelihoods):
    scores = log_joint(X, log_priors, log_likelihoods)
    return (scores[:, 1] > scores[:, 0]).astype(int)
