import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh
from sklearn.covariance import empirical_covariance
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from solutions import ps11_dimensionality_reduction as ps11


@pytest.fixture(params=[(30, 6), (5, 9)], ids=["tall", "wide"])
def X(request, rng):
    return rng.normal(3, 2, request.param)


@pytest.fixture(scope="module")
def wine():
    return load_wine(return_X_y=True)


def unit(rows):
    return ps11.orient(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def test_covariance_agrees_with_scikit_learn(X):
    assert_allclose(ps11.covariance_matrix(X), empirical_covariance(X))


def test_pca_agrees_with_scikit_learn(X, rng):
    model, new = PCA(3).fit(X), rng.normal(size=(4, X.shape[1]))
    mean, components = ps11.pca(X, 3)
    assert_allclose(mean, model.mean_)
    assert_allclose(components, ps11.orient(model.components_))
    assert_allclose(ps11.explained_variance_ratio(X, 3), model.explained_variance_ratio_)
    assert_allclose(ps11.project(new, mean, model.components_), model.transform(new))
    rebuilt = ps11.reconstruct(ps11.project(new, mean, components), mean, components)
    assert_allclose(rebuilt, model.inverse_transform(model.transform(new)))


def test_the_reconstruction_error_is_the_variance_left_out(X):
    fitted = ps11.pca(X, 2)
    errors = X - ps11.reconstruct(ps11.project(X, *fitted), *fitted)
    left_out = (1 - ps11.explained_variance_ratio(X, 2).sum()) * X.var(axis=0).sum()
    assert np.sum(errors**2) / len(X) == pytest.approx(left_out)


def test_scatter_agrees_with_scikit_learn(wine):
    X, y = wine
    within, between = ps11.scatter_matrices(X, y)
    model = LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    assert_allclose(within / len(X), model.covariance_)
    assert_allclose((within + between) / len(X), empirical_covariance(X))


@pytest.mark.parametrize("solver", ["eigen", "svd"])
def test_lda_agrees_with_scikit_learn(wine, solver):
    expected = LinearDiscriminantAnalysis(solver=solver).fit(*wine).scalings_[:, :2].T
    assert_allclose(ps11.lda_directions(*wine, 2), unit(expected), atol=1e-8)


def test_lda_agrees_with_scipy(rng):
    X, y = rng.normal(size=(40, 7)), rng.choice([-2, 0, 3, 4, 9], 40)
    within, between = ps11.scatter_matrices(X, y)
    expected = eigh(between, within)[1].T[::-1][:4]
    assert_allclose(ps11.lda_directions(X, y, 4), unit(expected), atol=1e-8)


def test_results_do_not_depend_on_the_signs_that_lapack_chooses(wine, monkeypatch):
    def results():
        return np.vstack([ps11.pca(wine[0], 4)[1], ps11.lda_directions(*wine, 2)])

    def flipped(solver):
        return lambda matrix: (solver(matrix)[0], -solver(matrix)[1])

    expected = results()
    for name in ("eig", "eigh"):
        monkeypatch.setattr(np.linalg, name, flipped(getattr(np.linalg, name)))
    assert_allclose(results(), expected)


def test_the_lessons_worked_example_of_pca():
    X = np.array([[18, 26], [2, 14], [7, 24], [13, 16]])
    covariance = ps11.covariance_matrix(X)
    assert_allclose(covariance, [[36.5, 18], [18, 26]])
    mean, components = ps11.pca(X, 2)
    assert_allclose(mean, [10, 20])
    assert_allclose(components, [[0.8, 0.6], [-0.6, 0.8]])
    assert_allclose(components @ covariance, [[50], [12.5]] * components)
    assert_allclose(ps11.project(np.array([[15, 30]]), mean, components), [[10, 5]])
    assert_allclose(ps11.reconstruct(np.array([[10]]), mean, components[:1]), [[18, 26]])
    assert_allclose(ps11.reconstruct(np.array([[10, 5]]), mean, components), [[15, 30]])
    assert_allclose(ps11.explained_variance_ratio(X, 2), [0.8, 0.2])


def test_the_lessons_worked_example_of_lda():
    X, y = np.array([[0, 3], [2, 3], [3, 2], [3, 8]]), np.array([0, 0, 1, 1])
    within, between = ps11.scatter_matrices(X, y)
    assert_allclose(within, [[2, 0], [0, 18]])
    assert_allclose(between, [[4, 4], [4, 4]])
    (w,) = ps11.lda_directions(X, y, 1)
    assert_allclose(X @ (w / w[1]), [3, 21, 29, 35])
    assert (w @ between @ w) / (w @ within @ w) == pytest.approx(20 / 9)
    assert_allclose(X @ [1, 1], [3, 5, 5, 11])
