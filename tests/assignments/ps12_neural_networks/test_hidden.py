"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import LOG_LOSS_ROOM, network, problem, scores, targets

SEED = 0xDAC12BD72700C66A8E43817387C2973F

# More examples than classes and fewer: a sum over the wrong axis can pass when they are equal.
shapes = pytest.mark.parametrize(("examples", "classes"), [(9, 4), (3, 6)], ids=["tall", "wide"])


@pytest.mark.exercise("relu")
@pytest.mark.parametrize("shape", [(12,), (3, 5), (2, 3, 4)], ids=["vector", "matrix", "stack"])
def test_relu_on_any_shape(matches_reference, rng, shape):
    """Arrays of any shape keep it, and their positive elements, large or small."""
    values = np.linspace(-1, 1, np.prod(shape)) ** 3 * rng.uniform(20, 40)
    matches_reference(rng.permutation(values).reshape(shape))


@pytest.mark.exercise("softmax")
@shapes
def test_softmax_on_any_shape(matches_reference, rng, examples, classes):
    """The probabilities are right whether there are more examples or more classes."""
    matches_reference(scores(rng, examples, classes))


@pytest.mark.exercise("softmax")
def test_softmax_of_one_example(matches_reference, rng):
    """One example with two classes gives one row."""
    matches_reference(scores(rng, 1, 2))


@pytest.mark.exercise("softmax")
def test_softmax_of_extreme_scores(matches_reference, rng):
    """Scores may be very large, very negative, or far apart within a row or between rows."""
    offsets = np.array([[3000, 3000, 3000], [-4000, -4000, -4000], [0, 0, 0], [900, -900, 900]])
    matches_reference(scores(rng, 4, 3) + offsets)


@pytest.mark.exercise("softmax_cross_entropy", weight=2)
@shapes
def test_cross_entropy_on_any_shape(matches_reference, rng, examples, classes):
    """The cost is right whether there are more examples or more classes."""
    Y = targets(rng, examples, classes, "softmax")
    matches_reference(scores(rng, examples, classes), Y, atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("softmax_cross_entropy")
def test_cross_entropy_on_the_smallest_data(matches_reference, rng):
    """The cost is right for one example, and for two classes of which only one occurs."""
    matches_reference(scores(rng, 1, 4), np.eye(4)[[2]], atol=LOG_LOSS_ROOM)
    matches_reference(scores(rng, 5, 2), np.eye(2)[[1] * 5], atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("multilabel_cross_entropy", weight=2)
@shapes
def test_multilabel_cost_on_any_shape(matches_reference, rng, examples, classes):
    """The cost is right whether there are more examples or more labels."""
    Y = targets(rng, examples, classes, "sigmoid")
    matches_reference(scores(rng, examples, classes), Y, atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("multilabel_cross_entropy")
def test_multilabel_cost_on_the_smallest_data(matches_reference, rng):
    """The cost is right for one example with no label at all, and for one label that all have."""
    matches_reference(scores(rng, 1, 4), np.zeros((1, 4)), atol=LOG_LOSS_ROOM)
    matches_reference(scores(rng, 6, 1), np.ones((6, 1)), atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("forward", weight=2)
@pytest.mark.parametrize(
    ("examples", "sizes"), [(3, [7, 6, 4]), (8, [2, 5, 5, 6, 3])], ids=["shallow", "deep"]
)
def test_forward_at_any_depth(matches_reference, rng, examples, sizes):
    """Every layer's output is right, however many layers there are."""
    matches_reference(rng.uniform(-2, 2, (examples, sizes[0])), *network(rng, sizes))


@pytest.mark.exercise("forward")
def test_forward_on_the_smallest_data(matches_reference, rng):
    """One example, one feature, one layer or one output is enough."""
    for examples, sizes in [(1, [3, 4, 2]), (5, [1, 3, 1]), (4, [2, 3])]:
        matches_reference(rng.uniform(-2, 2, (examples, sizes[0])), *network(rng, sizes))


@pytest.mark.exercise("backward", weight=2)
@pytest.mark.parametrize(
    ("examples", "sizes", "output"),
    [(3, [7, 6, 4], "softmax"), (8, [2, 5, 5, 6, 3], "softmax"), (7, [3, 6, 5, 4], "sigmoid")],
    ids=["shallow", "deep", "multilabel"],
)
def test_backward_at_any_depth(matches_reference, rng, examples, sizes, output):
    """Every layer's gradient is right, for both outputs, however many layers there are."""
    matches_reference(*problem(rng, examples, sizes, output))


@pytest.mark.exercise("backward")
def test_backward_on_the_smallest_data(matches_reference, rng):
    """One example, one feature, one layer or one output is enough."""
    matches_reference(*problem(rng, 1, [3, 4, 2], "softmax"))
    matches_reference(*problem(rng, 5, [1, 3, 1], "sigmoid"))
    matches_reference(*problem(rng, 4, [2, 3], "softmax"))


@pytest.mark.exercise("backward")
def test_backward_with_units_at_zero(matches_reference, rng):
    """A row of zeros meets a bias of 0 at relu's corner, where the slope counts as 0."""
    X, Y, weights, biases, output = problem(rng, 5, [2, 4, 3], "softmax")
    X[1], biases[0][:2] = 0, 0
    matches_reference(X, Y, weights, biases, output)


@pytest.mark.exercise("train_network", weight=2)
@pytest.mark.parametrize(
    ("examples", "sizes", "output", "batch_size"),
    [(11, [2, 5, 4, 3], "softmax", 4), (6, [7, 4, 1], "sigmoid", 2)],
    ids=["short_last_batch", "equal_batches"],
)
def test_training_for_several_epochs(matches_reference, rng, examples, sizes, output, batch_size):
    """Every batch of every epoch makes one step, in the given order."""
    matches_reference(*problem(rng, examples, sizes, output), 0.15, 3, batch_size)


@pytest.mark.exercise("train_network")
def test_training_with_extreme_batches(matches_reference, rng):
    """A batch may be one example, or have room for more than there are."""
    matches_reference(*problem(rng, 3, [2, 4], "softmax"), 0.4, 1, 1)
    matches_reference(*problem(rng, 4, [3, 5, 2], "sigmoid"), 0.25, 2, 10)


@pytest.mark.exercise("train_network")
def test_training_for_no_epochs_and_one(matches_reference, rng):
    """No epochs leave the network as it was, and one epoch moves it."""
    start = problem(rng, 4, [3, 5, 2], "softmax")
    for epochs in (0, 1):
        matches_reference(*start, 0.5, epochs, 2)
