"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn")

# Leaves room for eigenvectors found by iteration, or with a small number added to a diagonal.
DIRECTION_ROOM = 1e-4


def with_spreads(matrix, spreads):
    """Return the matrix with these singular values. The signs that svd chooses cancel out."""
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left[:, : len(spreads)] * spreads @ right[: len(spreads)]


def cloud(rng, examples, features):
    """Return an X that is not centred, and whose components differ clearly in variance."""
    X = rng.normal(size=(examples, features))
    spreads = rng.uniform(6, 9) * rng.uniform(0.55, 0.75) ** np.arange(min(examples - 1, features))
    return with_spreads(X - X.mean(axis=0), spreads) + rng.uniform(2, 5, features)


def fitted(rng, k, features):
    """Return a mean, and k perpendicular rows of length 1."""
    return rng.uniform(2, 5, features), with_spreads(rng.normal(size=(k, features)), np.ones(k))


def classes(rng, sizes, features):
    """Return X and y, shuffled, for as many classes as there are sizes."""
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return cloud(rng, len(y), features) + cloud(rng, len(sizes), features)[y], y


def any_sign(rows):
    """Flip each row, if need be, so that its entry of the largest size is positive."""
    return np.array([row * np.sign(row[np.abs(row).argmax()]) for row in np.real_if_close(rows)])


def any_component_signs(result):
    mean, components = result
    return mean, any_sign(components)


def any_sign_and_length(rows):
    return np.array([row / (np.linalg.norm(row) or 1) for row in any_sign(rows)])


AS_COMPONENTS = {"atol": DIRECTION_ROOM, "up_to": any_component_signs}
AS_DIRECTIONS = {"atol": DIRECTION_ROOM, "up_to": any_sign_and_length}


@pytest.mark.forbid("numpy.cov", "numpy.ma.cov")
@pytest.mark.exercise("covariance_matrix")
def test_covariance_of_centred_data(matches_reference):
    """The variances stand on the diagonal, and the covariances off it."""
    matches_reference(np.array([[2.0, -1.0], [1.0, -2.0], [-3.0, 3.0]]))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_away_from_the_origin(matches_reference, rng):
    """Each feature is measured from its own mean."""
    matches_reference(cloud(rng, examples=6, features=3))


@pytest.mark.exercise("pca")
def test_first_component(matches_reference, rng):
    """The first component is the direction of most variance. Either sign will do."""
    matches_reference(cloud(rng, examples=7, features=3), 1, **AS_COMPONENTS)


@pytest.mark.exercise("pca")
def test_components_in_order(matches_reference, rng):
    """The components are rows, in order of variance. (NumPy returns eigenvectors as columns.)"""
    matches_reference(cloud(rng, examples=9, features=4), 3, **AS_COMPONENTS)


@pytest.mark.exercise("pca")
def test_components_with_an_unrelated_feature(matches_reference):
    """A feature unrelated to the rest takes its place by variance. (`eig` does not sort.)"""
    X = np.array(
        [[5, 9, 7, 4], [5, 1, 2, 1], [5, 6, 3, 5], [5, 4, 4, 2], [9, 5, 4, 3], [1, 5, 4, 3]]
    )
    matches_reference(X.astype(float), 3, **AS_COMPONENTS)


@pytest.mark.exercise("project")
def test_projection_of_the_training_examples(matches_reference, rng):
    """Each example gets one coordinate for each component."""
    X = cloud(rng, examples=5, features=3)
    matches_reference(X, X.mean(axis=0), fitted(rng, k=2, features=3)[1])


@pytest.mark.exercise("project")
def test_projection_of_new_examples(matches_reference, rng):
    """New examples are measured from the mean that is given."""
    matches_reference(rng.normal(size=(4, 3)), *fitted(rng, k=2, features=3))


@pytest.mark.exercise("reconstruct")
def test_reconstruction_about_the_origin(matches_reference, rng):
    """Each coordinate says how far to go along its component."""
    matches_reference(rng.normal(size=(4, 2)), np.zeros(3), fitted(rng, k=2, features=3)[1])


@pytest.mark.exercise("reconstruct")
def test_reconstruction_about_a_mean(matches_reference, rng):
    """The rebuilt examples lie around the mean."""
    matches_reference(rng.normal(size=(5, 2)), *fitted(rng, k=2, features=3))


@pytest.mark.exercise("explained_variance_ratio")
def test_shares_of_all_components(matches_reference, rng):
    """The shares of all n components fall from first to last, and add up to 1."""
    matches_reference(cloud(rng, examples=7, features=3), 3)


@pytest.mark.exercise("explained_variance_ratio")
def test_shares_of_some_components(matches_reference, rng):
    """The shares of fewer components add up to less than 1."""
    matches_reference(cloud(rng, examples=8, features=5), 2)


@pytest.mark.exercise("scatter_matrices")
def test_scatter_of_two_equal_classes(matches_reference, rng):
    """Examples scatter about their class's mean, and those means about the overall mean."""
    matches_reference(*classes(rng, sizes=[3, 3], features=2))


@pytest.mark.exercise("scatter_matrices")
def test_scatter_of_unequal_classes(matches_reference, rng):
    """A larger class counts for more, and the labels may be any integers."""
    X, y = classes(rng, sizes=[2, 6, 3], features=2)
    matches_reference(X, np.array([1, 2, 5])[y])


@pytest.mark.exercise("lda_directions")
def test_direction_between_two_classes(matches_reference, rng):
    """Two classes have one direction. Any sign and any length will do."""
    matches_reference(*classes(rng, sizes=[5, 5], features=2), 1, **AS_DIRECTIONS)


@pytest.mark.exercise("lda_directions")
def test_directions_in_order(matches_reference, rng):
    """The directions are rows, the best first. (`eig` returns columns, and does not sort them.)"""
    matches_reference(*classes(rng, sizes=[4, 9, 3, 6], features=3), 2, **AS_DIRECTIONS)
