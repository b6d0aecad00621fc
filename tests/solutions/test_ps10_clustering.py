import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.mixture import GaussianMixture

from solutions import ps10_clustering as ps10


@pytest.fixture
def X(rng):
    return rng.normal(size=(80, 3)) @ rng.normal(size=(3, 3)) + rng.choice([-2, 2], (80, 1))


def parameters(mixture):
    return mixture.weights_, mixture.means_, mixture.covariances_


def test_assignment_agrees_with_scikit_learn(X):
    assert_array_equal(ps10.assign_clusters(X, X[:5]), pairwise_distances_argmin(X, X[:5]))


@pytest.mark.parametrize("rounds", [1, 2, 100])
def test_kmeans_agrees_with_scikit_learn(X, rounds):
    theirs = KMeans(4, init=X[:4], n_init=1, max_iter=rounds, tol=0).fit(X)
    centroids, labels = ps10.kmeans(X, X[:4], rounds)
    assert_allclose(centroids, theirs.cluster_centers_)
    assert_array_equal(labels, theirs.labels_)


@pytest.mark.parametrize("scale", [1, 1000])
def test_gaussian_agrees_with_scipy(X, scale):
    gaussian = X.mean(axis=0), np.cov(X.T)
    expected = multivariate_normal(*gaussian).logpdf(scale * X)
    assert_allclose(ps10.gaussian_log_density(scale * X, *gaussian), expected)


@pytest.mark.parametrize("scale", [1, 1000])
def test_mixture_agrees_with_scikit_learn(X, scale):
    theirs = GaussianMixture(3, random_state=0).fit(X)
    new, model = scale * X, parameters(theirs)
    assert_allclose(ps10.gmm_log_density(new, *model), theirs.score_samples(new))
    assert_allclose(ps10.gmm_e_step(new, *model), theirs.predict_proba(new), atol=1e-12)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_em_climbs_along_scikit_learns_path(X):
    model = np.array([0.3, 0.7]), X[:2], np.array([np.eye(3)] * 2)
    start = dict(zip(("weights_init", "means_init", "precisions_init"), model, strict=True))
    theirs = GaussianMixture(2, reg_covar=0, tol=0, max_iter=5, **start).fit(X)
    for _ in range(5):
        before = ps10.gmm_log_density(X, *model).sum()
        model = ps10.gmm_m_step(X, ps10.gmm_e_step(X, *model))
        assert ps10.gmm_log_density(X, *model).sum() > before
    for got, expected in zip(model, parameters(theirs), strict=True):
        assert_allclose(got, expected)


@pytest.mark.parametrize("false_alarms", [0, 7, 79])
def test_the_normal_examples_raise_just_the_allowed_alarms(X, false_alarms):
    theirs = GaussianMixture(2, random_state=0).fit(X)
    flagged = ps10.detect_anomalies(X, X, *parameters(theirs), false_alarms)
    assert set(np.flatnonzero(flagged)) == set(np.argsort(theirs.score_samples(X))[:false_alarms])


def test_the_lessons_kmeans_example():
    X = np.array([[0, 0], [2, 0], [4, 2], [6, 4]])

    def inertia(centroids, labels):
        return np.sum((X - centroids[labels]) ** 2)

    labels = ps10.assign_clusters(X, X[:2])
    moved = ps10.update_centroids(X, labels, X[:2])
    assert_array_equal(labels, [0, 1, 1, 1])
    assert_allclose(moved, [[0, 0], [4, 2]])
    assert (inertia(X[:2], labels), inertia(moved, labels)) == (40, 16)
    assert_array_equal(ps10.kmeans(X, X[:2], 1)[1], [0, 0, 1, 1])
    for rounds in (2, 3):
        assert_allclose(ps10.kmeans(X, X[:2], rounds)[0], [[1, 0], [5, 3]])
        assert inertia(*ps10.kmeans(X, X[:2], rounds)) == 6


def test_the_lessons_mixture_examples():
    log_density = ps10.gaussian_log_density(np.array([[2, 3]]), np.ones(2), np.eye(2) + 1)
    assert_allclose(log_density, [-3.387], atol=5e-4)

    x = np.array([[0], [1], [50]])
    model = np.array([0.25, 0.75]), np.array([[0], [2]]), np.ones((2, 1, 1))
    terms = [np.log(w) + ps10.gaussian_log_density(x, *g) for w, *g in zip(*model, strict=True)]
    table = np.column_stack([*terms, ps10.gmm_log_density(x, *model)])
    assert_allclose(table[0], [-2.305, -3.207, -1.964], atol=5e-4)
    assert_allclose(table[2], [-1252.3, -1153.2, -1153.2], atol=0.05)
    assert_allclose(ps10.gmm_e_step(x, *model), [[0.711, 0.289], [0.25, 0.75], [0, 1]], atol=5e-4)

    fitted = ps10.gmm_m_step(np.array([[0], [3], [6]]), np.array([[1, 0], [0.5, 0.5], [0, 1]]))
    assert_allclose([part.ravel() for part in fitted], [[0.5, 0.5], [1, 5], [2, 2]])


def test_the_lessons_anomaly_example():
    model = np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1))
    normal, new = np.array([[-3], [2], [1], [0.5], [0]]), np.array([[1.5], [-2.5], [4]])
    expected = [-5.42, -2.92, -1.42, -1.04, -0.92, -2.04, -4.04, -8.92]
    assert_allclose(ps10.gmm_log_density(np.vstack([normal, new]), *model), expected, atol=5e-3)
    assert_array_equal(ps10.detect_anomalies(new, normal, *model, 1), [False, True, True])
    assert_array_equal(ps10.detect_anomalies(new, normal, *model, 0), [False, False, True])
