"""Principal component analysis and linear discriminant analysis."""

import numpy as np


def orient(directions: np.ndarray) -> np.ndarray:
    """Return a copy in which each row's entry of the largest size is positive.

    An eigenvector's sign can differ between computers. After this, it does not.
    """
    return np.array([row * np.sign(row[np.abs(row).argmax()]) for row in np.real(directions)])


def covariance_matrix(X: np.ndarray) -> np.ndarray:
    """Return the covariance matrix of the features, dividing by m (that is, with ddof=0).

    C[j, l] = 1/m * sum_i (X[i, j] - mean[j]) * (X[i, l] - mean[l])

    Write it yourself: np.cov earns nothing here.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1. It is not centred.

    Returns:
        C, of shape (n, n), even when n is 1.
    """
    ### BEGIN SOLUTION
    centred = X - X.mean(axis=0)
    return np.asarray(centred.T @ centred / len(X))
    ### END SOLUTION


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean of the examples, and their first k principal components.

    The components are the eigenvectors of the covariance matrix that have the largest
    eigenvalues. Do not rescale the features. Any function of np.linalg may be used.

    Args:
        X: shape (m, n), one example a row. It is not centred, n may be larger than m, and a
            feature may be constant.
        k: how many components, with 1 <= k <= min(m - 1, n). In the checks, the k largest
            eigenvalues are above 0, and none of them is tied with another.

    Returns:
        (mean, components), in that order, of shapes (n,) and (k, n). Each ROW of components is
        a direction of length 1, the one with the most variance first. The sign of each row is
        free: u and -u are equally right.
    """
    ### BEGIN SOLUTION
    _, vectors = np.linalg.eigh(covariance_matrix(X))
    largest_first = vectors.T[::-1]
    return X.mean(axis=0), orient(largest_first[:k])
    ### END SOLUTION


def project(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Return each example's coordinates along the components, measured from mean.

    Args:
        X: shape (m, n), one example a row, with m >= 1. These may be new examples, so their own
            mean need not be the one that is given.
        mean: shape (n,), the mean of the training examples.
        components: shape (k, n), with 1 <= k <= n: perpendicular rows of length 1. Use them
            with the signs that they have.

    Returns:
        Z, of shape (m, k): Z[i, j] is the coordinate of example i along component j.
    """
    ### BEGIN SOLUTION
    return np.asarray((X - mean) @ components.T)
    ### END SOLUTION


def reconstruct(Z: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Return the points, in the original features, that have the coordinates Z.

    Args:
        Z: shape (m, k), with m >= 1, as project returns it.
        mean: shape (n,), the mean of the training examples.
        components: shape (k, n), with 1 <= k <= n: perpendicular rows of length 1. Use them
            with the signs that they have.

    Returns:
        Shape (m, n), one rebuilt example a row.
    """
    ### BEGIN SOLUTION
    return np.asarray(Z @ components + mean)
    ### END SOLUTION


def explained_variance_ratio(X: np.ndarray, k: int) -> np.ndarray:
    """Return the share of the total variance that lies along each of the first k components.

    The total is the variance of all n features, not only of the k components. Do not rescale
    the features. Any function of np.linalg may be used.

    Args:
        X: shape (m, n), one example a row. It is not centred, and n may be larger than m. A
            feature may be constant, but not all of them.
        k: how many components, with 1 <= k <= min(m - 1, n).

    Returns:
        Shape (k,), the largest first: one fraction between 0 and 1 for each component. They are
        neither percentages nor running totals.
    """
    ### BEGIN SOLUTION
    variances = np.linalg.eigvalsh(covariance_matrix(X))[::-1]
    return np.asarray(variances[:k] / variances.sum())
    ### END SOLUTION


def scatter_matrices(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the within-class and the between-class scatter matrix.

    If class c has m_c examples with the mean mu_c, and mu is the mean of all m examples:

    within  = sum_c sum_{i in c} outer(x_i - mu_c, x_i - mu_c)
    between = sum_c m_c * outer(mu_c - mu, mu_c - mu)

    Both are plain sums: neither is divided by anything.

    Args:
        X: shape (m, n), one example a row, with n >= 1.
        y: shape (m,), integer labels in any order, which need not be 0, 1, 2, ... There are at
            least two classes. They may differ in size, and one may have a single example.

    Returns:
        (within, between), in that order, each of shape (n, n).
    """
    ### BEGIN SOLUTION
    class_means = np.zeros(X.shape)
    for label in np.unique(y):
        class_means[y == label] = X[y == label].mean(axis=0)
    # Row i holds the mean of example i's class, so each class is counted m_c times.
    spread, offsets = X - class_means, class_means - X.mean(axis=0)
    return spread.T @ spread, offsets.T @ offsets
    ### END SOLUTION


def lda_directions(X: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """Return the k directions that separate the classes best, by Fisher's criterion.

    They are the eigenvectors of inverse(within) @ between that have the largest eigenvalues,
    for the two matrices that scatter_matrices describes. Any function of np.linalg may be used.

    Args:
        X: shape (m, n), one example a row. The within-class scatter matrix is invertible.
        y: shape (m,), integer labels in any order, which need not be 0, 1, 2, ... The classes
            may differ in size.
        k: how many directions, with 1 <= k <= min(number of classes - 1, n). In the checks, the
            k largest eigenvalues are above 0, and none of them is tied with another.

    Returns:
        Shape (k, n). Each ROW is a direction, the one with the largest eigenvalue first. The
        sign and the length of each row are free: any multiple but 0 is equally right. The rows
        are in general not perpendicular.
    """
    ### BEGIN SOLUTION
    within, between = scatter_matrices(X, y)
    values, vectors = np.linalg.eig(np.linalg.solve(within, between))
    largest_first = vectors.T[np.argsort(-values.real)]
    return orient(largest_first[:k].real)
    ### END SOLUTION
