from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import csr_array

from figtool.arrays import offsets_of
from figtool.models.chain import Chains, follow, max_marginals, opening_turns, regrets
from figtool.models.cutting_planes import minimise
from figtool.models.svm_hmm import StructuredHinge

chains = given(
    st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(2, 3), st.integers(0, 999)
)


def path_score(path, emissions, transitions):
    path = np.array(path)
    return emissions[path, np.arange(len(path))].sum() + transitions[path[:-1], path[1:]].sum()


@chains
def test_viterbi_and_max_marginals_match_brute_force(sizes, classes, seed):
    random, offsets = np.random.default_rng(seed), offsets_of(sizes)
    # Small whole numbers, so that paths tie.
    emissions = random.integers(-3, 4, (classes, offsets[-1])).astype(float)
    transitions = random.integers(-3, 4, (classes, classes)).astype(float)
    opens = opening_turns(offsets)
    found = Chains(opens, classes).viterbi(emissions, transitions)
    marginals = max_marginals(emissions, transitions, opens)
    for start, size in zip(offsets, sizes, strict=False):
        own = emissions[:, start : start + size]
        scores = {p: path_score(p, own, transitions) for p in product(range(classes), repeat=size)}
        best = max(scores.values())
        assert scores[tuple(found[start : start + size])] == best
        for turn, label in product(range(size), range(classes)):
            through = max(score for path, score in scores.items() if path[turn] == label)
            assert marginals[label, start + turn] == through - best


@pytest.mark.parametrize("classes", [2, 3])
def test_cutting_long_chains_changes_nothing(classes):
    random, offsets = np.random.default_rng(0), offsets_of([700, 3, 128, 129, 0, 600])
    emissions = random.normal(size=(classes, offsets[-1]))
    transitions, opens = random.normal(size=(classes, classes)) * 4, opening_turns(offsets)
    expected = emissions.copy()
    for turn in np.flatnonzero(~opens):
        expected[:, turn] += (expected[:, turn - 1, None] + transitions).max(axis=0)
    assert Chains(opens, classes).forward(emissions, transitions) == pytest.approx(expected)


@chains
def test_roll_ins_and_roll_outs_match_walking(sizes, classes, seed):
    random, opens = np.random.default_rng(seed), opening_turns(offsets_of(sizes) * 3)
    choices = random.integers(classes, size=(classes, len(opens)))
    choices[:, opens] = choices[0, opens]
    losses = random.random(choices.shape)

    def walk(turn, label):
        path = [label]
        for later in range(turn + 1, len(opens)):
            path.append(choices[path[-1], later])
        return path

    assert follow(choices).tolist() == walk(0, choices[0, 0])
    turns = range(len(opens))
    costs = np.array([[losses[walk(t, k), turns[t:]].sum() for t in turns] for k in range(classes)])
    assert regrets(choices, losses) == pytest.approx(costs - costs.min(axis=0))


@pytest.mark.parametrize(("classes", "rare_cost"), [(2, 1), (2, 3), (3, 1)])
def test_structural_objective_falls_to_that_of_a_general_solver(classes, rare_cost):
    """The reference is the quadratic programme with every wrong path written out."""
    random, scenes, size = np.random.default_rng(1), 4, 3
    x, y = random.normal(size=(scenes, size, 2)), random.integers(classes, size=(scenes, size))
    costs = np.where(y == 1, rare_cost, 1.0)

    def joint(scene, path):
        one_hot = np.eye(classes)[list(path)]
        parts = one_hot.T @ x[scene], one_hot[0], one_hot[:-1].T @ one_hot[1:]
        return np.concatenate([part.ravel() for part in parts])

    copies = [(s, 1, costs[s] > 0) for s in range(scenes)]
    copies += [(s, rare_cost - 1, y[s] == 1) for s in range(scenes) if rare_cost > 1]
    rows, margins = [], []
    for copy, (scene, _, free) in enumerate(copies):
        for path in product(range(classes), repeat=size):
            if not ((path != y[scene]) & ~free).any():
                gap = joint(scene, y[scene]) - joint(scene, path)
                rows.append(np.append(gap, np.eye(len(copies))[copy]))
                margins.append((path != y[scene]).sum())
    rows, prices, width = np.array(rows), np.array([c[1] for c in copies]), len(gap)
    reference = minimize(
        lambda v: (v[:width] @ v[:width] / 2 + prices @ v[width:], np.append(v[:width], prices)),
        np.append(np.zeros(width), np.full(len(copies), size)),
        jac=True,
        constraints={"type": "ineq", "fun": lambda v: rows @ v - margins, "jac": lambda v: rows},
        method="SLSQP",
    )
    opens = opening_turns(offsets_of([size] * scenes))
    hinge = StructuredHinge(csr_array(x.reshape(-1, 2)), opens, y.ravel(), costs.ravel())
    found = minimise(hinge, hinge.size, 1e-6)
    assert reference.success
    assert found @ found / 2 + hinge(found)[0] == pytest.approx(reference.fun, rel=1e-4)
