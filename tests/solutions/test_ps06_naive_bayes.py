from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from solutions import ps06_naive_bayes as ps06

MESSAGES_FILE = Path(__file__).parents[2] / "source/ps06_naive_bayes/model_written_messages.tsv"


@pytest.fixture
def load(tmp_path):
    def write_and_load(content):
        path = tmp_path / "SMSSpamCollection"
        path.write_bytes(content)
        return ps06.load_messages(str(path))

    return write_and_load


@pytest.mark.parametrize("min_count", [1, 3])
def test_vocabulary_and_counts_agree_with_scikit_learn(min_count):
    messages, _ = ps06.load_messages(str(MESSAGES_FILE))
    vectorizer = CountVectorizer(token_pattern=r"[^\W_]+")
    counts = vectorizer.fit_transform(text.replace("'", "") for text in messages).toarray()
    common = counts.sum(axis=0) >= min_count
    vocabulary = ps06.build_vocabulary(messages, min_count)
    assert vocabulary == vectorizer.get_feature_names_out()[common].tolist()
    assert_array_equal(ps06.bag_of_words(messages, vocabulary), counts[:, common])


@pytest.mark.parametrize(("classes", "alpha"), [(2, 1), (4, 0.3)])
def test_the_classifier_agrees_with_scikit_learn(rng, classes, alpha):
    X, new = rng.poisson(0.7, (2, 40, 9))
    y = rng.integers(0, classes, 40)
    theirs = MultinomialNB(alpha=alpha).fit(X, y)
    log_priors, log_likelihoods = model = ps06.fit_naive_bayes(X, y, alpha)
    assert_allclose(log_priors, theirs.class_log_prior_)
    assert_allclose(log_likelihoods, theirs.feature_log_prob_)
    assert_allclose(ps06.log_joint(new, *model), theirs.predict_joint_log_proba(new))
    assert_array_equal(ps06.predict_naive_bayes(new, *model), theirs.predict(new))
    beliefs = ps06.posterior(np.exp(log_priors), np.exp(log_likelihoods @ new[0]))
    assert_allclose(beliefs, theirs.predict_proba(new)[0])


def test_the_lessons_worked_examples():
    assert_allclose(ps06.posterior(np.array([0.8, 0.2]), np.array([0.05, 0.6])), [0.25, 0.75])
    assert ps06.tokenize("Don't wait! Call 24/7") == ["dont", "wait", "call", "24", "7"]

    messages = ["Lunch now?", "Free for lunch?", "Free prize! Free prize now!"]
    vocabulary = ps06.build_vocabulary(messages, 2)
    assert vocabulary == ["free", "lunch", "now", "prize"]
    X = ps06.bag_of_words(messages, vocabulary)
    assert X.tolist() == [[0, 1, 1, 0], [1, 1, 0, 0], [2, 0, 1, 2]]

    model = ps06.fit_naive_bayes(X, np.array([0, 0, 1]))
    assert_allclose(np.exp(model[0]), [2 / 3, 1 / 3])
    assert_allclose(np.exp(model[1]) * [[8], [9]], [[2, 3, 2, 1], [3, 1, 2, 3]])

    new = ps06.bag_of_words(["Free prize, free lunch", "Free prize", "Hello"], vocabulary)
    scores = [[-6.238, -6.592], [-3.871, -3.296], [-0.405, -1.099]]
    assert_allclose(ps06.log_joint(new, *model), scores, atol=5e-4)
    assert ps06.predict_naive_bayes(new, *model).tolist() == [0, 1, 0]


def test_the_lessons_messages_are_as_many_as_it_says_and_all_different():
    messages, classes = ps06.load_messages(str(MESSAGES_FILE))
    assert len(messages) == len(set(messages)) == len(classes) == 190


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "bom"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_loader_keeps_each_text_as_it_is(load, mark, newline):
    texts = ['"Never closed', 'Win "£5", it\'s ""free""', "a\ttab", "one\x85line\u2028only", ""]
    lines = [f"ham\t{texts[0]}", "", f"spam\t{texts[1]}", " \t", *(f"ham\t{t}" for t in texts[2:])]
    for ending in ("", newline * 3):
        messages, classes = load((mark + newline.join(lines) + ending).encode())
        assert messages == texts
        assert classes.tolist() == [0, 1, 0, 0, 0]


def test_loader_survives_a_byte_that_is_not_utf8(load):
    messages, _ = load("ham\tHello\nspam\tWin £5\n".encode("latin-1"))
    assert ps06.tokenize(messages[1]) == ["win", "5"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"ham\tHello\n\nspam Win\n", "line 3: expected ham or spam, a tab"),
        (b"label\ttext\nham\tHello\n", "line 1: .* starts 'label"),
        (b"ham,Hello\nspam,Win\n", "line 1"),
        (b"ham\tHello\nspam\n", "line 2"),
        (b"ham\tHello\n", "both ham and spam"),
        (b"", "both ham and spam"),
    ],
)
def test_loader_says_what_is_wrong_with_a_file(load, content, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(content)
