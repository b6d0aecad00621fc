"""Model-written work that needs a person: written answers, and code that no known mistake fits."""

import re

_WRITTEN = {
    "why_square": [
        "Errors above and below the target would cancel, so a bad model could seem perfect.",
        "So that positive and negative errors do not cancel.",
        "So that positive and negative errors do not cancel.",
        "With errors of $+3$ and $-3$ the mean is $0$, although both guesses are bad. The mean "
        "square is\n\n$$\\frac{3^2 + (-3)^2}{2} = 9.$$",
        "The signs would cancel and a poor model could score 0. Taking $|e_i|$ avoids that too, "
        "but $e_i^2$ is smooth at $0$ and weighs large errors more.",
        "Squaring makes the errors smaller, so the model looks better.",
        "Two reasons:\n\n- over- and underestimates would **cancel**\n"
        "- the square has the same unit as $y$",
        "Because that is the formula.",
        "To punish big mistakes more than small ones.",
        "I don't know.",
    ],
    "explain_overfitting": [
        "The model overfits, since 0.45 is far above 0.02. A lower $\\lambda$ would take the "
        "training error down a little more and push the validation error up. They should raise "
        "$\\lambda$ or collect more data. With an enormous $\\lambda$, $w \\approx 0$ but $b$ is "
        "free, so it predicts $\\bar y$ for every input.",
        "It is overfitting. They should increase lambda.",
        "It is overfitting. They should increase lambda.",
        "High variance. Lowering $\\lambda$ widens the gap: training error down, validation error "
        "up. Better to raise $\\lambda$ or drop features. In\n\n$$J = \\frac{1}{2m}\\sum_{i=1}^m "
        "\\big(f(x_i) - y_i\\big)^2 + \\frac{\\lambda}{2m}\\sum_{j=1}^n w_j^2$$\n\nthe second "
        "term takes over as $\\lambda \\to \\infty$, so $w \\to 0$. Then "
        "$\\partial J / \\partial b = 0$ gives $b = \\bar y$.",
        "The model has memorised its training set, and more freedom makes that worse. I would get "
        "more data. If lambda were enormous all the weights would be 0, so it would predict 0.",
        "The model underfits, because the validation error is high. Lowering $\\lambda$ is right, "
        "and both errors will fall. They could also add features or train for longer.",
        "**Problem:** overfitting.\n\n| error | with a lower $\\lambda$ |\n|---|---|\n"
        "| training | falls a little |\n| validation | rises |\n\nTry a larger $\\lambda$, or "
        "fewer polynomial features. A huge $\\lambda$ leaves a flat line at $b$.",
        "It overfits. They should try many values of $\\lambda$ and keep the one with the lowest "
        "training error. A very large one makes the weights tiny.",
        "The learning rate is probably too high. With an enormous λ the predictions become "
        "enormous as well.",
        "The gap means that it fits noise. Their plan helps the training error and hurts the "
        "validation error. More examples would help, and so would a larger `lambda_`. I ran out "
        "of time for the last part.",
        "I don't know.",
    ],
}
# For each exercise, one slip written in two ways, and then another.
_UNFORESEEN = {
    "mean_squared_error": [
        "def mean_squared_error(y, predictions):\n"
        "    return float(np.median((predictions - y) ** 2))",
        "def mean_squared_error(y, predictions):\n"
        "    squares = [(p - t) ** 2 for p, t in zip(predictions, y)]\n"
        "    return np.median(squares)",
        "def mean_squared_error(y, predictions):\n    return float(np.mean(predictions**2 - y**2))",
    ],
    "compute_cost_linear_reg": [
        "def compute_cost_linear_reg(X, y, w, b, lambda_=1):\n"
        "    m = X.shape[0]\n"
        "    errors = X @ w + b - y\n"
        "    return (errors @ errors + lambda_ * np.sum(w) ** 2) / (2 * m)",
        "def compute_cost_linear_reg(X, y, w, b, lambda_=1):\n"
        "    cost = np.mean((X @ w + b - y) ** 2) / 2\n"
        "    total = 0\n"
        "    for weight in w:\n"
        "        total += weight\n"
        "    return cost + lambda_ / (2 * len(y)) * total**2",
        "def compute_cost_linear_reg(X, y, w, b, lambda_=1):\n"
        "    m, n = X.shape\n"
        "    errors = X @ w + b - y\n"
        "    return errors @ errors / (2 * m) + lambda_ * (w @ w) / (2 * n)",
    ],
}


def written_answer(question: str, model_answer: str, turn: int) -> str:
    """To a question that is not known here, parts of its model answer."""
    sentences = re.split(r"(?<=[.?!])\s+", model_answer)
    parts = [" ".join(sentences[:count]) for count in range(len(sentences), 0, -1)]
    answers = _WRITTEN.get(question) or [*parts, sentences[-1], "I don't know."]
    return answers[turn % len(answers)]


def unforeseen_code(turn: int) -> dict[str, str]:
    return {name: answers[turn % len(answers)] for name, answers in _UNFORESEEN.items()}
