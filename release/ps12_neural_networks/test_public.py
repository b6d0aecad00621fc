"""The checks that you can run yourself: type `pytest` in this folder."""

from itertools import pairwise

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn", "scipy", "torch", "tensorflow", "keras", "jax")

# Leaves room for the small number that some people add inside a logarithm.
LOG_LOSS_ROOM = 2e-3


def scores(rng, examples, classes):
    return rng.uniform(-1.5, 1.5, (examples, classes))


def targets(rng, examples, classes, output):
    """Return one-hot rows for "softmax". For "sigmoid", two entries in three are 1."""
    if output == "softmax":
        return np.eye(classes)[rng.permutation(np.arange(examples) % classes)]
    entries = rng.permutation(np.arange(examples * classes) % 3 != 1)
    return entries.reshape(examples, classes).astype(float)


def network(rng, sizes):
    """Return weights and biases. sizes counts the features, and then each layer's units."""
    weights = [rng.uniform(-1, 1, shape) for shape in pairwise(sizes)]
    return weights, [rng.uniform(0.1, 0.4, units) for units in sizes[1:]]


def problem(rng, examples, sizes, output):
    """Return X, Y, weights, biases and output."""
    X = rng.uniform(-2, 2, (examples, sizes[0]))
    return X, targets(rng, examples, sizes[-1], output), *network(rng, sizes), output


@pytest.mark.exercise("relu")
def test_relu_of_a_vector(matches_reference):
    """Negative numbers become 0, and the others stay as they are."""
    matches_reference(np.array([-2.0, 0.5, 0.0, 3.0, -0.1]))


@pytest.mark.exercise("relu")
def test_relu_of_a_matrix(matches_reference):
    """Every element is treated on its own, and the shape is kept."""
    matches_reference(np.array([[1.5, -1.0, 4.0], [-3.0, 2.0, -0.5]]))


@pytest.mark.exercise("softmax")
def test_softmax_of_small_scores(matches_reference, rng):
    """Each row becomes probabilities that add up to 1."""
    matches_reference(scores(rng, examples=4, classes=3))


@pytest.mark.exercise("softmax")
def test_softmax_of_large_scores(matches_reference):
    """Scores near 1000 do not overflow."""
    matches_reference(np.array([[1000.0, 1001.0, 1002.0], [1003.0, 999.0, 1000.0]]))


@pytest.mark.exercise("softmax")
def test_softmax_of_unlike_rows(matches_reference):
    """A row of large scores does not disturb a row of small ones."""
    matches_reference(np.array([[2000.0, 0.0, 1999.0], [1.0, 2.0, 0.5]]))


@pytest.mark.exercise("softmax_cross_entropy")
def test_cross_entropy_of_one_example(matches_reference):
    """The loss is minus the logarithm of the probability of the true class."""
    matches_reference(np.array([[1.0, -0.5, 0.3]]), np.array([[0.0, 0.0, 1.0]]), atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("softmax_cross_entropy")
def test_cross_entropy_of_several_examples(matches_reference, rng):
    """The cost is the mean of the examples' losses."""
    matches_reference(scores(rng, 5, 3), targets(rng, 5, 3, "softmax"), atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("multilabel_cross_entropy")
def test_multilabel_cost_of_one_label(matches_reference, rng):
    """With one label, the cost is that of logistic regression."""
    matches_reference(scores(rng, 5, 1), targets(rng, 5, 1, "sigmoid"), atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("multilabel_cross_entropy")
def test_multilabel_cost_of_several_labels(matches_reference, rng):
    """The losses are added over the labels, and averaged over the examples."""
    matches_reference(scores(rng, 5, 3), targets(rng, 5, 3, "sigmoid"), atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("forward")
def test_forward_through_one_layer(matches_reference):
    """With no hidden layer, the list holds X and the scores, which may be negative."""
    weights, biases = [np.array([[1.0, -2.0, 0.5], [0.0, 1.0, -1.0]])], [np.array([0.5, -1.0, 2.0])]
    matches_reference(np.array([[1.0, 2.0], [3.0, -1.0], [0.0, 4.0], [-2.0, 1.0]]), weights, biases)


@pytest.mark.exercise("forward")
def test_forward_through_three_layers(matches_reference, rng):
    """Each layer reads the one before it, and the hidden ones apply relu."""
    matches_reference(rng.uniform(-2, 2, (6, 3)), *network(rng, [3, 5, 4, 2]))


@pytest.mark.exercise("backward")
def test_backward_through_one_layer(matches_reference, rng):
    """With no hidden layer and a sigmoid output, the gradient is that of logistic regression."""
    matches_reference(*problem(rng, 5, [3, 2], "sigmoid"))


@pytest.mark.exercise("backward")
def test_backward_through_three_layers(matches_reference, rng):
    """The errors of a softmax output flow back through the hidden units that are on."""
    matches_reference(*problem(rng, 7, [2, 5, 4, 3], "softmax"))


@pytest.mark.exercise("backward")
def test_backward_at_the_corner(matches_reference):
    """A hidden unit whose z is exactly 0 passes nothing back."""
    weights = [np.array([[1.0, 2.0, -1.0]]), np.array([[0.5], [-1.0], [2.0]])]
    biases = [np.array([-1.0, -0.5, 0.5]), np.array([0.25])]
    matches_reference(np.array([[1.0]]), np.array([[1.0]]), weights, biases, "sigmoid")


@pytest.mark.exercise("train_network")
def test_training_for_one_step(matches_reference, rng):
    """One epoch with all the examples in one batch is one step of gradient descent."""
    matches_reference(*problem(rng, 6, [2, 4, 3], "softmax"), 0.3, 1, 6)


@pytest.mark.exercise("train_network")
def test_training_in_batches(matches_reference, rng):
    """Seven examples in batches of three make three steps an epoch."""
    matches_reference(*problem(rng, 7, [3, 4, 2], "sigmoid"), 0.2, 2, 3)
