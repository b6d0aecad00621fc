"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn", "scipy")

# Leaves room for the small number that some people add to a covariance's diagonal.
COVARIANCE_ROOM = 1e-5


def in_a_fixed_order(result):
    """Renumber the clusters by their centroids' first feature, since their order is free."""
    centroids, labels = map(np.asarray, result)
    order = np.argsort(centroids[:, 0])
    new_number = {old: new for new, old in enumerate(order)}
    return centroids[order], np.array([new_number[label] for label in labels])


def strip(rng, examples, features):
    """Return points along a line. From its first few, k-means needs many rounds."""
    X = rng.uniform(-0.2, 0.2, (examples, features))
    X[:, 0] += np.arange(examples)
    return X


def mixture(rng, components, features):
    """Return unequal weights, and the means and covariances of tilted Gaussians that overlap."""
    weights = np.arange(1, components + 1) + rng.uniform(0, 0.5, components)
    roots = rng.uniform(0.3, 1, (components, features, features))
    covariances = roots @ roots.transpose(0, 2, 1) + 1.5 * np.eye(features)
    return weights / sum(weights), rng.uniform(-2, 2, (components, features)), covariances


def gaussian(rng, features):
    _, means, covariances = mixture(rng, 1, features)
    return means[0], covariances[0]


def near_and_far(rng, features):
    """Return an ordinary example, and two whose densities round to 0."""
    return rng.uniform(1, 2, (3, features)) * np.array([[1], [200], [-500]])


def soft_labels(rng, examples, components):
    R = rng.uniform(0.1, 1, (examples, components))
    return R / R.sum(axis=1, keepdims=True)


@pytest.mark.exercise("assign_clusters")
def test_nearest_of_three(matches_reference):
    """Each example goes to the centroid that is nearest in a straight line."""
    X = np.array([[0.0, 0.0], [5.0, 1.0], [-3.0, 4.0], [2.0, 3.0], [-1.0, 6.0]])
    matches_reference(X, np.array([[3.0, 0.0], [2.0, 2.0], [-2.0, 5.0]]))


@pytest.mark.exercise("assign_clusters")
def test_equally_near(matches_reference):
    """An example halfway between two centroids goes to the one with the lower number."""
    matches_reference(np.array([[2.0], [6.0], [1.0], [9.0]]), np.array([[8.0], [4.0], [0.0]]))


@pytest.mark.exercise("update_centroids")
def test_means_of_two_clusters(matches_reference, rng):
    """Each centroid moves to the mean of its own examples, feature by feature."""
    labels = np.array([1, 0, 1, 1, 0])
    matches_reference(rng.normal(size=(5, 3)), labels, rng.normal(size=(2, 3)))


@pytest.mark.exercise("update_centroids")
def test_an_empty_cluster(matches_reference, rng):
    """A cluster with no examples keeps its old centroid."""
    labels = np.array([2, 0, 0, 2, 0])
    matches_reference(rng.normal(size=(5, 2)), labels, rng.normal(size=(3, 2)))


@pytest.mark.exercise("kmeans")
def test_kmeans_to_the_end(matches_reference, rng):
    """With rounds to spare, k-means converges. (Clusters are sorted before they are compared.)"""
    X = strip(rng, examples=12, features=3)
    matches_reference(X, X[:2], 30, up_to=in_a_fixed_order)


@pytest.mark.exercise("kmeans")
def test_kmeans_cut_short(matches_reference):
    """After two rounds the labels belong to the final centroids. (Clusters are sorted first.)"""
    X = np.array([[0.0], [1.0], [2.0], [3.5], [4.2], [6.0], [9.0], [17.0]])
    matches_reference(X, X[:2], 2, up_to=in_a_fixed_order)


@pytest.mark.exercise("gaussian_log_density")
def test_gaussian_in_one_feature(matches_reference):
    """With one feature, the covariance matrix holds just the variance."""
    matches_reference(np.array([[1.0], [3.0], [-4.0]]), np.array([1.0]), np.array([[4.0]]))


@pytest.mark.exercise("gaussian_log_density")
def test_gaussian_with_a_tilt(matches_reference, rng):
    """The entries off the covariance's diagonal count too."""
    matches_reference(rng.normal(size=(5, 2)), *gaussian(rng, features=2))


@pytest.mark.exercise("gaussian_log_density")
def test_gaussian_far_away(matches_reference, rng):
    """The logarithm is right even where the density rounds to 0."""
    matches_reference(near_and_far(rng, features=2), *gaussian(rng, features=2))


@pytest.mark.exercise("gmm_log_density")
def test_mixture_of_three(matches_reference, rng):
    """The components' densities are weighted and added, and then comes the logarithm."""
    matches_reference(rng.normal(size=(5, 2)), *mixture(rng, components=3, features=2))


@pytest.mark.exercise("gmm_log_density")
def test_mixture_far_away(matches_reference, rng):
    """The logarithm is right even where every density rounds to 0."""
    matches_reference(near_and_far(rng, features=2), *mixture(rng, components=2, features=2))


@pytest.mark.exercise("gmm_e_step")
def test_responsibilities_of_three(matches_reference, rng):
    """Each example is shared out in proportion to weight times density."""
    matches_reference(rng.normal(size=(5, 2)), *mixture(rng, components=3, features=2))


@pytest.mark.exercise("gmm_e_step")
def test_responsibilities_far_away(matches_reference, rng):
    """An example is shared out even where every density rounds to 0."""
    matches_reference(near_and_far(rng, features=2), *mixture(rng, components=2, features=2))


@pytest.mark.exercise("gmm_m_step")
def test_m_step_with_hard_labels(matches_reference, rng):
    """With responsibilities of 0 and 1, each component gets its own examples' statistics."""
    R = np.eye(2)[[0, 1, 1, 0, 1, 0, 1]]
    matches_reference(rng.normal(size=(7, 3)), R, atol=COVARIANCE_ROOM)


@pytest.mark.exercise("gmm_m_step")
def test_m_step_with_soft_labels(matches_reference, rng):
    """Every example counts towards every component, by its responsibility."""
    R = soft_labels(rng, examples=6, components=3)
    matches_reference(rng.normal(size=(6, 2)), R, atol=COVARIANCE_ROOM)


@pytest.mark.exercise("detect_anomalies")
def test_anomalies_under_one_gaussian(matches_reference):
    """With one false alarm allowed, the threshold is the second lowest normal density."""
    X = np.array([[0.1], [-2.5], [1.5], [4.0], [-0.7], [6.0]])
    X_normal = np.array([[0.5], [-3.0], [1.0], [2.0], [-0.2]])
    matches_reference(X, X_normal, np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1)), 1)


@pytest.mark.exercise("detect_anomalies")
def test_anomalies_between_two_clusters(matches_reference):
    """An example in the gap between two clusters is an anomaly too."""
    X = np.array([[0.0], [-5.5], [9.0], [4.0], [-6.7]])
    X_normal = np.array([[-5.0], [7.0], [4.5], [-3.8]])
    model = np.array([0.4, 0.6]), np.array([[-5.0], [5.0]]), np.ones((2, 1, 1))
    matches_reference(X, X_normal, *model, 0)
