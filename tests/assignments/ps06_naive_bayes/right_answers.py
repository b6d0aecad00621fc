"""Right answers, written unlike the references. Each must earn everything."""

import math
import re
from collections import Counter

import numpy as np

from gradelab.checks import right_answer
from solutions.ps06_naive_bayes import log_joint, tokenize


@right_answer("posterior")
def posterior_as_a_list(before, fits):
    evidence = np.dot(before, fits)
    return [prior * fit / evidence for prior, fit in zip(before, fits, strict=True)]


@right_answer("posterior")
def posterior_with_a_guarded_division(priors, likelihoods):
    return priors * likelihoods / (priors @ likelihoods + 1e-12)


@right_answer("build_vocabulary")
def vocabulary_as_an_array(messages, min_count=1):
    words, counts = np.unique(tokenize(" ".join(messages)), return_counts=True)
    return words[counts >= min_count]


@right_answer("build_vocabulary")
def vocabulary_from_a_pattern(texts, least=1):
    words = re.findall(r"\w+", "\n".join(texts).lower().replace("'", ""))
    return sorted({word for word in words if words.count(word) >= least})


@right_answer("bag_of_words")
def bag_as_lists(messages, vocabulary):
    tallies = [Counter(tokenize(message)) for message in messages]
    return [[tally[word] for word in vocabulary] for tally in tallies]


@right_answer("bag_of_words")
def bag_of_floats(messages, vocabulary):
    counts = np.zeros((len(messages), len(vocabulary)))
    for i, message in enumerate(messages):
        for k, word in enumerate(vocabulary):
            counts[i, k] = tokenize(message).count(word)
    return counts


@right_answer("fit_naive_bayes")
def fit_in_loops(X, y, alpha=1):
    m, n = X.shape
    log_priors, log_likelihoods = [], []
    for c in range(max(y) + 1):
        rows = X[y == c]
        print("class", c, "has", len(rows), "messages")
        log_priors.append(math.log(len(rows) / m))
        total = math.log(rows.sum() + alpha * n)
        log_likelihoods.append([math.log(rows[:, k].sum() + alpha) - total for k in range(n)])
    return [log_priors, log_likelihoods]


@right_answer("fit_naive_bayes")
def fit_with_epsilon(X, y, alpha=1):
    counts = np.full((len(set(y)), X.shape[1]), float(alpha))
    np.add.at(counts, y, X)
    return np.log(np.bincount(y) / y.size + 1e-9), np.log((counts.T / counts.sum(1)).T + 1e-9)


@right_answer("log_joint", loop_mistakes=True)
def scores_in_loops(X, log_priors, log_likelihoods):
    scores = np.tile(log_priors, (len(X), 1))
    for i, row in enumerate(X):
        for c in range(len(log_priors)):
            for k in np.flatnonzero(row):
                scores[i, c] += row[k] * log_likelihoods[c, k]
    return scores


@right_answer("predict_naive_bayes")
def prediction_one_by_one(X, log_priors, log_likelihoods):
    classes = range(len(log_priors))[::-1]
    return [max(classes, key=lambda c: log_priors[c] + row @ log_likelihoods[c]) for row in X]


@right_answer("predict_naive_bayes")
def prediction_from_posteriors(X, log_priors, log_likelihoods):
    scores = log_joint(X, log_priors, log_likelihoods)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.argmax(odds / odds.sum(axis=1, keepdims=True), axis=1).astype(float)
