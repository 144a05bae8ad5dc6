"""The judge's network: one for each fold, joined into their mean, and calibrated on what each did not see."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from luchs_corpus.arrays import Flags, Floats, Ints, sigmoid
from luchs_extractor.judge import Network
from luchs_trainer.folds import FOLDS

WIDTH = 48
BATCH = 512
LEAST_STEPS, LEAST_PASSES = 400, 12
PENALTY = 4.0
NEGLIGIBLE = 1e-4


def fit_network(inputs: Floats, right: Flags, weights: Floats, folds: Ints) -> tuple[Network, Floats]:
    """Also gives the rows' cross-validated confidences. These are calibrated on the rows of full weight."""
    with threadpool_limits(1):  # Sums that threads share out would differ from one machine to the next.
        return _fit_folds(inputs, right, weights, folds)


def _fit_folds(inputs: Floats, right: Flags, weights: Floats, folds: Ints) -> tuple[Network, Floats]:
    lows, highs = inputs.min(axis=0, initial=0), inputs.max(axis=0, initial=0)
    layers, log_odds = [], np.zeros(len(right))
    for fold in range(FOLDS):
        taught = folds != fold
        network = _fit(inputs[taught], right[taught], weights[taught], lows, highs)
        log_odds[~taught] = network.log_odds(inputs[~taught])
        layers.append(network)

    # With few records the network knows little, and the first opinion keeps its say. Rows that agree with it
    # outright see to it that both outcomes occur.
    evidence, trusted = np.column_stack([log_odds, inputs[:, 0]]), weights == 1
    calibration = LogisticRegression().fit(
        np.vstack([evidence[trusted], [-3, -3], [3, 3]]), [*right[trusted], False, True]
    )
    (scale, direct), bias = calibration.coef_[0].tolist(), calibration.intercept_[0]
    network = Network(
        lows,
        highs,
        np.hstack([each.hidden for each in layers]),
        np.concatenate([each.hidden_biases for each in layers]),
        np.concatenate([each.output for each in layers]) * np.float32(scale / FOLDS),
        direct,
        float(bias + scale * np.mean([each.bias for each in layers])),
    )
    return network, sigmoid(evidence @ calibration.coef_[0] + bias)


def _fit(inputs: Floats, right: Flags, weights: Floats, lows: Floats, highs: Floats) -> Network:
    if right.all() or not right.any():
        nothing = np.zeros(0, np.float32)
        return Network(lows, highs, np.zeros((len(lows), 0), np.float32), nothing, nothing, 0.0, 0.0)
    means, spreads, batch = inputs.mean(axis=0), inputs.std(axis=0) + np.float32(0.01), min(BATCH, len(right))
    learner = MLPClassifier(
        (WIDTH,),
        alpha=PENALTY * batch / len(right),
        batch_size=batch,
        learning_rate_init=0.003,
        max_iter=max(LEAST_PASSES, LEAST_STEPS * batch // len(right)),
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        learner.fit((inputs - means) / spreads, right, sample_weight=weights.astype(np.float32))
    (hidden, output), (biases, bias) = learner.coefs_, learner.intercepts_
    # The penalty wears unused weights down to subnormal numbers, with which processors are very slow.
    alive = np.abs(output[:, 0]) > NEGLIGIBLE
    hidden = (hidden * (np.abs(hidden) > NEGLIGIBLE) / spreads[:, None])[:, alive]
    return Network(lows, highs, hidden, biases[alive] - means @ hidden, output[alive, 0], 0.0, float(bias[0]))
