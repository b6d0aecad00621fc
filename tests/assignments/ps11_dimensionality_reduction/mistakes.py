"""Known mistakes: each tests the checks, and gives its hint to students who make it.

What a mistake returns on the public checks is recorded in the release. So every eigenvector here
goes through `orient`, or the recording would hold whichever sign LAPACK chose.
"""

import numpy as np

from gradelab.checks import mistake
from solutions.ps11_dimensionality_reduction import covariance_matrix, orient, scatter_matrices

BY_ROW = """Your directions are made of one entry from each eigenvector. Along which axis does
    your solver lay out an eigenvector, and along which do you pick?"""
NOT_CENTRED = """Your result matches data that was not centred. Variance is measured from the mean,
    and not from the origin."""
SMALLEST_FIRST = """You start from the smallest eigenvalue. Sorting goes upwards in NumPy, and so
    does `eigh`: which end do you need?"""
STANDARDISED = """Your result matches features that were divided by their standard deviations. That
    is often wise, but it is the caller's decision: only centre them."""


def eigenvectors(matrix, solver=np.linalg.eigh):
    """As rows, the one with the largest eigenvalue first."""
    values, vectors = solver(matrix)
    return orient(vectors.T[np.argsort(-values.real)].real)


def standardized(X):
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12)


def variances(X):
    return np.linalg.eigvalsh(covariance_matrix(X))[::-1]


@mistake("covariance_matrix", NOT_CENTRED, name="not_centered")
def covariance_uncentered(X):
    return X.T @ X / len(X)


@mistake("covariance_matrix", "You divide by m - 1. This course divides by m: see the docstring.")
def divided_by_m_minus_one(X):
    centred = X - X.mean(axis=0)
    with np.errstate(invalid="ignore"):
        return centred.T @ centred / (len(X) - 1)


@mistake(
    "covariance_matrix",
    "You subtract one mean for the whole table. Each feature has its own: which axis gives those?",
)
def one_mean_for_all(X):
    centred = X - X.mean()
    return centred.T @ centred / len(X)


@mistake(
    "covariance_matrix",
    """Your matrix has a row for each example. It should have one for each feature: which of the two
    factors is transposed?""",
)
def examples_compared(X):
    centred = X - X.mean(axis=0)
    return centred @ centred.T / len(X)


@mistake("pca", NOT_CENTRED, name="not_centered")
def pca_uncentered(X, k):
    return X.mean(axis=0), eigenvectors(X.T @ X)[:k]


@mistake("pca", SMALLEST_FIRST, name="smallest_first")
def pca_smallest_first(X, k):
    return X.mean(axis=0), eigenvectors(covariance_matrix(X))[::-1][:k]


@mistake("pca", "You have the right components, but the one with the most variance comes last.")
def components_reversed(X, k):
    return X.mean(axis=0), eigenvectors(covariance_matrix(X))[:k][::-1]


@mistake("pca", STANDARDISED, name="features_standardized")
def pca_standardized(X, k):
    return X.mean(axis=0), eigenvectors(covariance_matrix(standardized(X)))[:k]


@mistake(
    "pca",
    "Your components are right, but your mean is all zeros. Did you take it after centring?",
)
def mean_after_centering(X, k):
    X = X - X.mean(axis=0)
    return X.mean(axis=0), eigenvectors(covariance_matrix(X))[:k]


@mistake("pca", BY_ROW, name="eigenvectors_by_row", any_signs=True)
def rows_after_sorting_columns(X, k):
    return X.mean(axis=0), eigenvectors(covariance_matrix(X)).T[:k]


@mistake("pca", BY_ROW, name="eigenvectors_by_row", any_signs=True)
def rows_in_order_of_eigenvalue(X, k):
    return X.mean(axis=0), eigenvectors(covariance_matrix(X))[::-1].T[::-1][:k]


@mistake("pca", BY_ROW, name="eigenvectors_by_row", any_signs=True)
def rows_from_eig(X, k):
    values, vectors = np.linalg.eig(covariance_matrix(X))
    return X.mean(axis=0), orient(vectors.T).T[np.argsort(-values.real)][:k]


@mistake("project", "Your coordinates are measured from the origin. Where should they start?")
def mean_not_subtracted(X, mean, components):
    return X @ components.T


@mistake(
    "project",
    """You centre X on its own mean. Then any single new example would land on 0: new examples must
    be shifted exactly as the training examples were.""",
)
def own_mean_used(X, mean, components):
    return (X - X.mean(axis=0)) @ components.T


@mistake(
    "project",
    """Your matrices are multiplied as if the components were columns. They are rows: write down the
    shape of each factor.""",
)
def components_as_columns(X, mean, components):
    return (X - mean) @ components


@mistake(
    "reconstruct", "Your examples lie around the origin. Which step of `project` is not undone?"
)
def mean_not_restored(Z, mean, components):
    return Z @ components


@mistake("reconstruct", "You subtract the mean, as `project` does. Here you need to undo that.")
def mean_subtracted_again(Z, mean, components):
    return Z @ components - mean


@mistake(
    "reconstruct",
    """Your result matches one that adds the mean once for each component. How often was it taken
    away?""",
)
def mean_added_for_each_component(Z, mean, components):
    return Z @ components + len(components) * mean


@mistake(
    "explained_variance_ratio",
    """Your shares add up to 1 whatever k is. The total must include the variance of the components
    that are left out.""",
)
def total_of_the_kept(X, k):
    return variances(X)[:k] / variances(X)[:k].sum()


@mistake(
    "explained_variance_ratio",
    """Your shares are those of standard deviations, or of singular values. How does a variance
    follow from either?""",
)
def not_squared(X, k):
    spreads = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return spreads[:k] / spreads.sum()


@mistake(
    "explained_variance_ratio",
    "You square the eigenvalues. Those of the covariance matrix are variances already.",
)
def eigenvalues_squared(X, k):
    return variances(X)[:k] ** 2 / np.sum(variances(X) ** 2)


@mistake("explained_variance_ratio", "You return running totals. Give each component's own share.")
def running_total(X, k):
    return np.cumsum(variances(X))[:k] / variances(X).sum()


@mistake("explained_variance_ratio", SMALLEST_FIRST, name="smallest_first")
def shares_smallest_first(X, k):
    return variances(X)[::-1][:k] / variances(X).sum()


@mistake(
    "explained_variance_ratio",
    """Your shares are those of the original features. You need the variances along the principal
    components, which are not on the diagonal of the covariance matrix.""",
)
def variances_of_features(X, k):
    return np.sort(X.var(axis=0))[::-1][:k] / X.var(axis=0).sum()


def groups(X, y):
    return [X[y == label] for label in np.unique(y)]


def scatter_within(X, y):
    return sum(len(group) * covariance_matrix(group) for group in groups(X, y))


def scatter_between(X, y, centre, weight=len):
    return sum(
        weight(group) * np.outer(group.mean(axis=0) - centre, group.mean(axis=0) - centre)
        for group in groups(X, y)
    )


@mistake(
    "scatter_matrices",
    "Your between-class matrix counts each class once. A class with more examples counts for more.",
)
def class_sizes_ignored(X, y):
    return scatter_within(X, y), scatter_between(X, y, X.mean(axis=0), weight=lambda group: 1)


@mistake(
    "scatter_matrices",
    """Your overall mean is the mean of the class means. That is the mean of all the examples only
    when the classes have the same size.""",
)
def mean_of_class_means(X, y):
    centre = np.mean([group.mean(axis=0) for group in groups(X, y)], axis=0)
    return scatter_within(X, y), scatter_between(X, y, centre)


@mistake(
    "scatter_matrices",
    """Your within-class matrix adds up the classes' covariance matrices. Those are averages over
    the examples, and a scatter matrix is a sum.""",
)
def covariances_added(X, y):
    within = sum(covariance_matrix(group) for group in groups(X, y))
    return within, scatter_between(X, y, X.mean(axis=0))


@mistake(
    "scatter_matrices",
    "Your within-class matrix measures each example from the overall mean. Which mean is meant?",
)
def total_scatter(X, y):
    return len(X) * covariance_matrix(X), scatter_between(X, y, X.mean(axis=0))


@mistake(
    "scatter_matrices",
    """Every entry of your between-class matrix is the same. For a vector d, `d @ d.T` is one
    number, since `.T` does nothing to it. You need the outer product.""",
)
def inner_product(X, y):
    number = np.trace(scatter_between(X, y, X.mean(axis=0)))
    return scatter_within(X, y), np.full((X.shape[1], X.shape[1]), number)


@mistake(
    "lda_directions",
    """Your result matches `eigh` on a matrix that is not symmetric. It reads one triangle only, and
    does not warn you. Which function takes any square matrix?""",
)
def eigh_without_symmetry(X, y, k):
    within, between = scatter_matrices(X, y)
    return eigenvectors(np.linalg.solve(within, between))[:k]


@mistake(
    "lda_directions",
    """Your directions spread the class means apart, but take no account of the spread inside each
    class. Fisher's criterion is a ratio of the two.""",
)
def within_ignored(X, y, k):
    return eigenvectors(scatter_matrices(X, y)[1])[:k]


@mistake(
    "lda_directions",
    "Your two matrices are multiplied in the other order, which gives other eigenvectors.",
)
def product_reversed(X, y, k):
    within, between = scatter_matrices(X, y)
    return eigenvectors(between @ np.linalg.inv(within), np.linalg.eig)[:k]


@mistake(
    "lda_directions",
    "You multiply the two matrices element by element. `*` is not the matrix product.",
)
def elementwise_product(X, y, k):
    within, between = scatter_matrices(X, y)
    return eigenvectors(np.linalg.inv(within) * between)[:k]


@mistake("lda_directions", SMALLEST_FIRST, name="smallest_first")
def lda_smallest_first(X, y, k):
    within, between = scatter_matrices(X, y)
    return eigenvectors(np.linalg.solve(within, between), np.linalg.eig)[::-1][:k]
