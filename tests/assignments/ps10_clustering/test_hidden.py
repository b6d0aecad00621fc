"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import (
    COVARIANCE_ROOM,
    gaussian,
    in_a_fixed_order,
    mixture,
    near_and_far,
    soft_labels,
    strip,
)

SEED = 0x2A15800841E5F13E991011C8DD699919

# m, n and k all differ: a loop or a sum over the wrong one passes when two are equal.
shapes = pytest.mark.parametrize(("m", "n", "k"), [(9, 2, 4), (3, 5, 2)], ids=["tall", "wide"])
SMALLEST = [(1, 3, 2), (5, 1, 3), (4, 2, 1)]


@pytest.mark.exercise("assign_clusters", weight=2)
@pytest.mark.parametrize(("m", "n", "k"), [(40, 3, 5), (6, 8, 9)], ids=["tall", "wide"])
def test_assignment_on_any_shape(matches_reference, rng, m, n, k):
    """The nearest centroid is found, however many examples, features and centroids there are."""
    matches_reference(rng.normal(size=(m, n)), rng.normal(size=(k, n)))


@pytest.mark.exercise("assign_clusters")
def test_assignment_on_the_smallest_data(matches_reference, rng):
    """One example, one feature or one centroid is enough, and distances may be large."""
    for m, n, k in SMALLEST:
        matches_reference(rng.normal(size=(m, n)), rng.normal(size=(k, n)))
    matches_reference(np.array([[9e4], [-8e4], [1e4]]), np.array([[0.0], [3e4], [-2e4]]))


@pytest.mark.exercise("assign_clusters")
def test_assignment_in_ties(matches_reference):
    """A tie goes to the lowest number, even between identical centroids."""
    centroids = np.array([[9.0, 9.0], [4.0, 0.0], [0.0, 4.0], [4.0, 0.0], [2.0, -5.0]])
    X = np.array([[2.0, 2.0], [5.0, 0.0], [0.0, 5.0], [-1.0, -1.0], [8.0, 8.0], [-9.0, -2.0]])
    matches_reference(X, centroids)


@pytest.mark.exercise("update_centroids", weight=2)
@shapes
def test_update_on_any_shape(matches_reference, rng, m, n, k):
    """The means are right for clusters of unequal size, in any number of features."""
    labels = rng.permutation(np.arange(m) % k)
    matches_reference(rng.normal(size=(m, n)), labels, rng.normal(size=(k, n)))


@pytest.mark.exercise("update_centroids")
def test_update_on_the_smallest_data(matches_reference, rng):
    """One example, one feature or one cluster is enough."""
    for m, n, k in [(1, 3, 1), *SMALLEST[1:]]:
        matches_reference(rng.normal(size=(m, n)), np.arange(m) % k, rng.normal(size=(k, n)))


@pytest.mark.exercise("update_centroids", weight=2)
def test_update_with_empty_clusters(matches_reference, rng):
    """Empty clusters keep their centroids, whether they come first, last or between others."""
    labels = np.array([3, 1, 1, 3, 3, 1, 3])
    matches_reference(rng.normal(size=(7, 2)), labels, rng.normal(size=(5, 2)))


@pytest.mark.exercise("kmeans", weight=2)
@pytest.mark.parametrize(("m", "n", "k"), [(24, 2, 3), (7, 9, 2)], ids=["tall", "wide"])
def test_kmeans_converges(matches_reference, rng, m, n, k):
    """From a poor start, k-means goes on until nothing changes."""
    X = strip(rng, m, n)
    matches_reference(rng.permutation(X), X[:k][::-1], 25, up_to=in_a_fixed_order)


@pytest.mark.exercise("kmeans", weight=2)
def test_kmeans_counts_its_rounds(matches_reference, rng):
    """It runs just max_rounds rounds, and then labels by the final centroids."""
    X = strip(rng, 40, 2)
    for rounds in (1, 3):
        matches_reference(X, X[:3], rounds, up_to=in_a_fixed_order)


@pytest.mark.exercise("kmeans")
def test_kmeans_with_one_cluster_in_use(matches_reference, rng):
    """A single centroid moves to the mean, and one that wins no example stays where it is."""
    X = rng.normal(size=(6, 2))
    matches_reference(X, X[:1], 5, up_to=in_a_fixed_order)
    matches_reference(X, X[:2] + np.array([[50], [0]]), 5, up_to=in_a_fixed_order)


@pytest.mark.exercise("gaussian_log_density", weight=2)
@pytest.mark.parametrize(("m", "n"), [(8, 3), (2, 5)], ids=["tall", "wide"])
def test_gaussian_on_any_shape(matches_reference, rng, m, n):
    """The log density is right whether there are more examples or more features."""
    matches_reference(rng.normal(size=(m, n)), *gaussian(rng, n))


@pytest.mark.exercise("gaussian_log_density")
def test_gaussian_on_the_smallest_data(matches_reference, rng):
    """One example or one feature is enough, and a narrow Gaussian's log density is above 0."""
    matches_reference(rng.normal(size=(1, 3)), *gaussian(rng, 3))
    matches_reference(rng.normal(0, 0.1, (4, 1)), np.array([0.05]), np.array([[0.04]]))


@pytest.mark.exercise("gaussian_log_density")
def test_gaussian_in_its_tails(matches_reference, rng):
    """The logarithm is right even where the density rounds to 0."""
    matches_reference(near_and_far(rng, 4), *gaussian(rng, 4))


@pytest.mark.exercise("gmm_log_density", weight=2)
@shapes
def test_mixture_on_any_shape(matches_reference, rng, m, n, k):
    """The log density is right for any number of examples, features and components."""
    matches_reference(rng.normal(size=(m, n)), *mixture(rng, k, n))


@pytest.mark.exercise("gmm_log_density")
def test_mixture_on_the_smallest_data(matches_reference, rng):
    """One example, one feature or one component is enough."""
    for m, n, k in SMALLEST:
        matches_reference(rng.normal(size=(m, n)), *mixture(rng, k, n))


def narrow_and_broad(rng):
    """Return a mixture whose components' log densities differ by thousands, far from them."""
    weights, means, covariances = mixture(rng, 2, 4)
    return weights, means, covariances * np.array([0.2, 1])[:, None, None]


@pytest.mark.exercise("gmm_log_density")
def test_mixture_in_its_tails(matches_reference, rng):
    """The logarithm is right even where every density rounds to 0."""
    matches_reference(near_and_far(rng, 4), *narrow_and_broad(rng))


@pytest.mark.exercise("gmm_e_step", weight=2)
@shapes
def test_responsibilities_on_any_shape(matches_reference, rng, m, n, k):
    """The responsibilities are right for any number of examples, features and components."""
    matches_reference(rng.normal(size=(m, n)), *mixture(rng, k, n))


@pytest.mark.exercise("gmm_e_step")
def test_responsibilities_on_the_smallest_data(matches_reference, rng):
    """One example, one feature or one component is enough."""
    for m, n, k in SMALLEST:
        matches_reference(rng.normal(size=(m, n)), *mixture(rng, k, n))


@pytest.mark.exercise("gmm_e_step")
def test_responsibilities_in_the_tails(matches_reference, rng):
    """A distant example may belong to one component, or be shared between two."""
    matches_reference(near_and_far(rng, 4), *narrow_and_broad(rng))
    twins = np.array([0.3, 0.7]), np.array([[-1.0, 0.0], [1.0, 0.0]]), np.array([np.eye(2)] * 2)
    matches_reference(np.column_stack([rng.uniform(-1, 1, 3), [60, 0, -80]]), *twins)


@pytest.mark.exercise("gmm_m_step", weight=2)
@shapes
def test_m_step_on_any_shape(matches_reference, rng, m, n, k):
    """The mixture is right for any number of examples, features and components."""
    matches_reference(rng.normal(2, 1, (m, n)), soft_labels(rng, m, k), atol=COVARIANCE_ROOM)


@pytest.mark.exercise("gmm_m_step")
def test_m_step_on_the_smallest_data(matches_reference, rng):
    """One example, one feature or one component is enough."""
    for m, n, k in SMALLEST:
        matches_reference(rng.normal(size=(m, n)), soft_labels(rng, m, k), atol=COVARIANCE_ROOM)


@pytest.mark.exercise("detect_anomalies", weight=2)
@pytest.mark.parametrize(("n", "k", "false_alarms"), [(2, 3, 2), (4, 2, 3)])
def test_anomalies_under_any_mixture(matches_reference, rng, n, k, false_alarms):
    """The threshold comes from the normal examples, and from the whole mixture's density."""
    X, X_normal = rng.normal(0, 2.5, (50, n)), rng.normal(0, 2, (7, n))
    matches_reference(X, X_normal, *mixture(rng, k, n), false_alarms)


@pytest.mark.exercise("detect_anomalies", weight=2)
def test_anomalies_at_the_extremes(matches_reference, rng):
    """false_alarms may be 0 or v - 1, and there may be one example of either kind."""
    model = np.ones(1), np.array([[3.0]]), np.array([[[4.0]]])
    X_normal = 3 + rng.permutation([[1.0], [-2.0], [3.0], [-4.0]])
    X = 3 + rng.permutation([[0.5], [1.5], [-2.5], [3.5], [-4.5], [9.0]])
    matches_reference(X, X_normal, *model, 0)
    matches_reference(X, X_normal, *model, 3)
    matches_reference(np.array([[12.0]]), X_normal[:1], *model, 0)
