"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps10_clustering import (
    assign_clusters,
    gaussian_log_density,
    gmm_log_density,
    update_centroids,
)

NO_WEIGHTS = """Your result matches one that never uses the weights. A common component should count
    for more than a rare one."""
UNDERFLOW = """Your formula is right, but far from the means the densities round to 0. See "Adding
    tiny numbers", and note that each example needs its own shift."""


def squared_distances(X, centroids):
    return ((X[:, None] - centroids) ** 2).sum(axis=2)


@mistake(
    "assign_clusters",
    "You add up absolute differences, which is the Manhattan distance. k-means uses the Euclidean.",
)
def manhattan_distance(X, centroids):
    return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)


@mistake(
    "assign_clusters",
    """You find the nearest example to each centroid. It should be the other way round: along which
    axis do you search?""",
)
def nearest_example(X, centroids):
    return squared_distances(X, centroids).argmin(axis=0)


@mistake(
    "assign_clusters",
    "In a tie you take the last of the nearest centroids. Should your comparison be `<` or `<=`?",
)
def tie_goes_to_last(X, centroids):
    return len(centroids) - 1 - squared_distances(X, centroids[::-1]).argmin(axis=1)


@mistake("assign_clusters", "You return how far the nearest centroid is. Return which one it is.")
def distance_returned(X, centroids):
    return np.sqrt(squared_distances(X, centroids).min(axis=1))


@mistake(
    "update_centroids",
    "The mean of no examples is NaN. What does the docstring ask for when a cluster is empty?",
)
def empty_cluster_is_nan(X, labels, centroids):
    with np.errstate(invalid="ignore"):
        return np.array(
            [X[labels == c].sum(axis=0) / np.sum(labels == c) for c in range(len(centroids))]
        )


@mistake(
    "update_centroids",
    "An empty cluster's centroid jumps to the origin. What does your result hold to begin with?",
)
def empty_cluster_is_zero(X, labels, centroids):
    moved = np.zeros(centroids.shape)
    for c in set(labels):
        moved[c] = X[labels == c].mean(axis=0)
    return moved


@mistake(
    "update_centroids",
    "You return centroids only for the labels that occur. An empty cluster needs its row too.",
)
def empty_cluster_dropped(X, labels, centroids):
    return np.array([X[labels == c].mean(axis=0) for c in np.unique(labels)])


@mistake(
    "update_centroids",
    "All the features of a centroid come out equal. Without an `axis`, `mean` averages everything.",
)
def mean_without_axis(X, labels, centroids):
    moved = centroids.copy()
    for c in set(labels):
        moved[c] = X[labels == c].mean()
    return moved


def after_rounds(X, centroids, rounds):
    labels = assign_clusters(X, centroids)
    for _ in range(rounds):
        centroids = update_centroids(X, labels, centroids)
        previous, labels = labels, assign_clusters(X, centroids)
        if (labels == previous).all():
            break
    return centroids, labels


@mistake(
    "kmeans",
    """Your centroids are right, but your labels date from before their last move. Which centroids
    should the labels belong to?""",
)
def stale_labels(X, initial_centroids, max_rounds):
    centroids, labels = after_rounds(X, initial_centroids, max_rounds - 1)
    return update_centroids(X, labels, centroids), labels


@mistake(
    "kmeans",
    """Your result is the one after a single round. Does each round start from the newest centroids,
    and does the loop go on while even one label still changes?""",
)
def one_round_only(X, initial_centroids, max_rounds):
    return after_rounds(X, initial_centroids, 1)


@mistake("kmeans", "Your centroids have moved once too often. Count the rounds of your loop.")
def one_round_too_many(X, initial_centroids, max_rounds):
    return after_rounds(X, initial_centroids, max_rounds + 1)


@mistake("kmeans", "You always run until nothing changes. Stop after max_rounds at the latest.")
def limit_ignored(X, initial_centroids, max_rounds):
    return after_rounds(X, initial_centroids, 1000)


def three_terms(X, mean, covariance):
    d = X - mean
    distances = np.sum(d @ np.linalg.inv(covariance) * d, axis=1)
    return len(mean) * np.log(2 * np.pi), np.log(np.linalg.det(covariance)), distances


@mistake(
    "gaussian_log_density",
    "You multiply by the covariance itself. A wide Gaussian should make distances count for less.",
)
def covariance_not_inverted(X, mean, covariance):
    constant, volume, _ = three_terms(X, mean, covariance)
    return -(constant + volume + np.sum((X - mean) @ covariance * (X - mean), axis=1)) / 2


@mistake(
    "gaussian_log_density",
    "You use only the covariance's diagonal, so your Gaussian cannot tilt. Use the whole matrix.",
)
def diagonal_only(X, mean, covariance):
    return -sum(three_terms(X, mean, np.diag(np.diag(covariance)))) / 2


@mistake(
    "gaussian_log_density",
    "Your log(2π) is multiplied by the number of examples. Which axis of X counts the features?",
)
def m_in_place_of_n(X, mean, covariance):
    _, volume, distances = three_terms(X, mean, covariance)
    return -(len(X) * np.log(2 * np.pi) + volume + distances) / 2


@mistake(
    "gaussian_log_density",
    "You add the determinant itself. What became of it when we took the density's logarithm?",
)
def determinant_without_log(X, mean, covariance):
    constant, volume, distances = three_terms(X, mean, covariance)
    return -(constant + np.exp(volume) + distances) / 2


@mistake(
    "gaussian_log_density",
    """You compute the density and then its logarithm, but far from the mean the density rounds to
    0. The formula for the logarithm needs no `exp` at all.""",
    name="underflow",
)
def log_of_the_density(X, mean, covariance):
    with np.errstate(divide="ignore"):
        return np.log(np.exp(-sum(three_terms(X, mean, covariance)) / 2))


def log_densities(X, means, covariances):
    pairs = zip(means, covariances, strict=True)
    return np.column_stack([gaussian_log_density(X, *pair) for pair in pairs])


@mistake("gmm_log_density", NO_WEIGHTS, name="weights_ignored")
def mixture_without_weights(X, weights, means, covariances):
    return np.logaddexp.reduce(log_densities(X, means, covariances), axis=1)


@mistake("gmm_log_density", UNDERFLOW, name="underflow")
def mixture_from_densities(X, weights, means, covariances):
    with np.errstate(divide="ignore"):
        return np.log(np.exp(log_densities(X, means, covariances)) @ weights)


@mistake(
    "gmm_log_density",
    """You take a weighted sum of the logarithms. The densities are what must be added, and the
    logarithm of a sum is not the sum of the logarithms.""",
)
def sum_of_logarithms(X, weights, means, covariances):
    return log_densities(X, means, covariances) @ weights


@mistake(
    "gmm_log_density",
    "You subtract each example's largest term, which is right, but you never add it back.",
)
def shift_not_restored(X, weights, means, covariances):
    terms = np.log(weights) + log_densities(X, means, covariances)
    return np.log(np.exp(terms - terms.max(axis=1, keepdims=True)).sum(axis=1))


@mistake(
    "gmm_log_density",
    """Your result matches one that adds each weight itself to a log density. What does a product
    become under a logarithm?""",
    name="weights_without_log",
)
def weights_added_as_they_are(X, weights, means, covariances):
    parts = zip(weights, means, covariances, strict=True)
    return np.logaddexp.reduce([w + gaussian_log_density(X, mean, S) for w, mean, S in parts])


@mistake(
    "gmm_log_density",
    """Your result matches one that multiplies each log density by its weight. What does a
    product become under a logarithm?""",
)
def weights_times_logarithms(X, weights, means, covariances):
    parts = zip(weights, means, covariances, strict=True)
    return np.logaddexp.reduce([w * gaussian_log_density(X, mean, S) for w, mean, S in parts])


def shared_out(terms, axis=1):
    return np.exp(terms - np.logaddexp.reduce(terms, axis=axis, keepdims=True))


@mistake("gmm_e_step", NO_WEIGHTS, name="weights_ignored")
def responsibilities_without_weights(X, weights, means, covariances):
    return shared_out(log_densities(X, means, covariances))


@mistake("gmm_e_step", UNDERFLOW, name="underflow")
def responsibilities_from_densities(X, weights, means, covariances):
    joint = weights * np.exp(log_densities(X, means, covariances))
    with np.errstate(invalid="ignore"):
        return joint / joint.sum(axis=1, keepdims=True)


@mistake(
    "gmm_e_step",
    "Your columns add up to 1. It is each example that is shared out, so the rows should.",
)
def columns_normalized(X, weights, means, covariances):
    return shared_out(np.log(weights) + log_densities(X, means, covariances), axis=0)


@mistake(
    "gmm_e_step",
    "You add each weight to a log density. To multiply by the weight, what must you add?",
)
def weights_without_log(X, weights, means, covariances):
    return shared_out(weights + log_densities(X, means, covariances))


def sizes_means_scatters(X, R):
    sizes = R.sum(axis=0)
    means = R.T @ X / sizes[:, None]
    scatters = [(r * (X - mean).T) @ (X - mean) for r, mean in zip(R.T, means, strict=True)]
    return sizes, means, np.array(scatters)


@mistake("gmm_m_step", "Your weights add up to m, the number of examples. They should add up to 1.")
def weights_are_sizes(X, R):
    sizes, means, scatters = sizes_means_scatters(X, R)
    return sizes, means, scatters / sizes[:, None, None]


@mistake(
    "gmm_m_step",
    "Your covariances are divided by m. How many examples does one component really own?",
)
def covariance_divided_by_m(X, R):
    sizes, means, scatters = sizes_means_scatters(X, R)
    return sizes / len(X), means, scatters / len(X)


@mistake(
    "gmm_m_step",
    """Your covariances hold each responsibility twice. In the product of two deviations, weight
    only one of them.""",
)
def responsibilities_squared(X, R):
    sizes, means, _ = sizes_means_scatters(X, R)
    weighted = [r[:, None] * (X - mean) for r, mean in zip(R.T, means, strict=True)]
    return sizes / len(X), means, np.array([d.T @ d for d in weighted]) / sizes[:, None, None]


@mistake(
    "gmm_m_step",
    "Your covariances measure the spread around the origin. Subtract the component's mean first.",
)
def not_centered(X, R):
    sizes, means, _ = sizes_means_scatters(X, R)
    return sizes / len(X), means, np.array([(r * X.T) @ X / r.sum() for r in R.T])


def both_scores(X, X_normal, *model):
    return gmm_log_density(X, *model), gmm_log_density(X_normal, *model)


@mistake(
    "detect_anomalies",
    "You flag just the normal examples. Is an anomaly's density high, or is it low?",
)
def comparison_reversed(X, X_normal, weights, means, covariances, false_alarms):
    new, normal = both_scores(X, X_normal, weights, means, covariances)
    return new > np.sort(normal)[false_alarms]


@mistake(
    "detect_anomalies",
    "Your threshold stands one place too early in the sorted list. Positions count from 0.",
)
def threshold_off_by_one(X, X_normal, weights, means, covariances, false_alarms):
    new, normal = both_scores(X, X_normal, weights, means, covariances)
    return new < np.sort(normal)[false_alarms - 1]


@mistake(
    "detect_anomalies",
    """Your threshold comes from X, so you flag the same number of rows however normal they are.
    Which examples should set it?""",
)
def threshold_from_new_examples(X, X_normal, weights, means, covariances, false_alarms):
    new = gmm_log_density(X, weights, means, covariances)
    return new < np.sort(new)[false_alarms]


@mistake(
    "detect_anomalies",
    "You return the anomalies' positions. Return one True or False for every row of X.",
)
def positions_returned(X, X_normal, weights, means, covariances, false_alarms):
    new, normal = both_scores(X, X_normal, weights, means, covariances)
    return np.flatnonzero(new < np.sort(normal)[false_alarms])
