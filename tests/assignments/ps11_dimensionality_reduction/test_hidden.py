"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import AS_COMPONENTS, AS_DIRECTIONS, classes, cloud, fitted

SEED = 0x19D06EA4886DFFD0383D46A9181418B8

shapes = pytest.mark.parametrize(
    ("examples", "features", "k"), [(12, 6, 4), (4, 7, 2)], ids=["tall", "wide"]
)


def with_a_constant_feature(rng):
    return np.insert(cloud(rng, examples=8, features=3), 0, rng.uniform(2, 5), axis=1)


@pytest.mark.exercise("covariance_matrix", weight=2)
@pytest.mark.parametrize(("examples", "features"), [(11, 4), (3, 6)], ids=["tall", "wide"])
def test_covariance_on_any_shape(matches_reference, rng, examples, features):
    """The matrix is right whether there are more examples or more features."""
    matches_reference(cloud(rng, examples, features))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_on_the_smallest_data(matches_reference, rng):
    """The matrix is right for one feature, and for one example."""
    matches_reference(cloud(rng, examples=5, features=1))
    matches_reference(rng.normal(size=(1, 3)))


@pytest.mark.exercise("pca", weight=2)
@shapes
def test_components_on_any_shape(matches_reference, rng, examples, features, k):
    """The components are right whether there are more examples or more features."""
    matches_reference(cloud(rng, examples, features), k, **AS_COMPONENTS)


@pytest.mark.exercise("pca")
def test_every_component(matches_reference, rng):
    """With k = n, all the components come in order."""
    matches_reference(cloud(rng, examples=10, features=6), 6, **AS_COMPONENTS)


@pytest.mark.exercise("pca")
def test_components_with_a_constant_feature(matches_reference, rng):
    """A constant feature has no part in a component."""
    matches_reference(with_a_constant_feature(rng), 2, **AS_COMPONENTS)


@pytest.mark.exercise("project", weight=2)
@shapes
def test_projection_on_any_shape(matches_reference, rng, examples, features, k):
    """The coordinates are right whether there are more examples or more features."""
    matches_reference(rng.normal(size=(examples, features)), *fitted(rng, k, features))


@pytest.mark.exercise("project")
def test_projection_at_either_extreme(matches_reference, rng):
    """The coordinates are right for all n components, and for one example on one component."""
    matches_reference(rng.normal(size=(6, 4)), *fitted(rng, k=4, features=4))
    matches_reference(rng.normal(size=(1, 3)), *fitted(rng, k=1, features=3))


@pytest.mark.exercise("reconstruct", weight=2)
@shapes
def test_reconstruction_on_any_shape(matches_reference, rng, examples, features, k):
    """The rebuilt examples are right whether there are more examples or more features."""
    matches_reference(rng.normal(size=(examples, k)), *fitted(rng, k, features))


@pytest.mark.exercise("reconstruct")
def test_reconstruction_at_either_extreme(matches_reference, rng):
    """The rebuilt examples are right for all n components, and for one example on one."""
    matches_reference(rng.normal(size=(6, 4)), *fitted(rng, k=4, features=4))
    matches_reference(rng.normal(size=(1, 1)), *fitted(rng, k=1, features=3))


@pytest.mark.exercise("explained_variance_ratio", weight=2)
@shapes
def test_shares_on_any_shape(matches_reference, rng, examples, features, k):
    """The shares are right whether there are more examples or more features."""
    matches_reference(cloud(rng, examples, features), k)


@pytest.mark.exercise("explained_variance_ratio")
def test_shares_with_a_constant_feature(matches_reference, rng):
    """The shares are right for one component and for all, the last of which has no variance."""
    matches_reference(with_a_constant_feature(rng), 1)
    matches_reference(with_a_constant_feature(rng), 4)


@pytest.mark.exercise("scatter_matrices", weight=2)
@pytest.mark.parametrize(
    ("sizes", "features"), [([3, 7, 2, 5], 3), ([2, 3], 7)], ids=["tall", "wide"]
)
def test_scatter_on_any_shape(matches_reference, rng, sizes, features):
    """The matrices are right whether there are more examples or more features."""
    matches_reference(*classes(rng, sizes, features))


@pytest.mark.exercise("scatter_matrices")
def test_scatter_with_any_labels(matches_reference, rng):
    """Labels may be negative, and may leave gaps."""
    X, y = classes(rng, sizes=[4, 2, 5], features=2)
    matches_reference(X, np.array([7, -1, 3])[y])


@pytest.mark.exercise("scatter_matrices")
def test_scatter_on_the_smallest_data(matches_reference, rng):
    """The matrices are right for a class of one example, and for one feature."""
    matches_reference(*classes(rng, sizes=[4, 1], features=3))
    matches_reference(*classes(rng, sizes=[2, 4], features=1))


@pytest.mark.exercise("lda_directions", weight=2)
def test_direction_among_many_features(matches_reference, rng):
    """Two classes of different sizes have one direction, however many features there are."""
    matches_reference(*classes(rng, sizes=[6, 11], features=5), 1, **AS_DIRECTIONS)


@pytest.mark.exercise("lda_directions", weight=2)
def test_every_direction(matches_reference, rng):
    """All the directions come in order, whether the classes or the features limit their number."""
    matches_reference(*classes(rng, sizes=[3, 9, 5, 7, 4], features=5), 4, **AS_DIRECTIONS)
    matches_reference(*classes(rng, sizes=[8, 3, 5, 2, 4], features=3), 3, **AS_DIRECTIONS)


@pytest.mark.exercise("lda_directions")
def test_best_direction_with_any_labels(matches_reference, rng):
    """Labels may be negative and may leave gaps, and k may be less than the most possible."""
    X, y = classes(rng, sizes=[9, 3, 6], features=3)
    matches_reference(X, np.array([7, -1, 3])[y], 1, **AS_DIRECTIONS)
