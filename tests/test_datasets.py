import numpy as np
import pytest
from sklearn import datasets

import helpers


def test_the_tumors_are_as_published(tumors):
    assert tumors.names == ["intercept", "thickness", "size"]
    assert (len(tumors.y), tumors.y.sum(), len(set(tumors.ids))) == (699, 241, 645)
    assert len(np.unique(tumors.X, axis=0)) == 80
    assert helpers.load_tumors("all").X.shape == (683, 10)


def test_the_other_sets_match_their_sources():
    diagnostic, source = helpers.load_diagnostic(), datasets.load_breast_cancer()
    assert diagnostic.X[:, 1:] == pytest.approx(source.data)
    assert diagnostic.y.tolist() == (1 - source.target).tolist()
    iris, source = helpers.load_iris("all"), datasets.load_iris()
    assert iris.X[:, 1:] == pytest.approx(source.data)
    assert iris.y.tolist() == source.target.tolist()
    assert np.bincount(helpers.load_thyroid().y).tolist() == [150, 65]


def test_an_unknown_feature_lists_the_real_ones():
    with pytest.raises(ValueError, match="thickness, size, shape"):
        helpers.load_tumors(["diameter"])


@pytest.mark.parametrize("seed", range(5))
def test_a_split_keeps_each_id_in_one_part(tumors, seed):
    parts = helpers.split(tumors, seed)
    assert sum(len(set(part.ids)) for part in parts) == 645
    assert sorted(np.concatenate([part.ids for part in parts])) == sorted(tumors.ids)
    assert [len(part.y) / 699 for part in parts] == pytest.approx([0.6, 0.2, 0.2], abs=0.03)
    assert [part.y.mean() for part in parts] == pytest.approx([241 / 699] * 3, abs=0.04)
    assert set(parts[2].ids) != set(helpers.split(tumors, seed + 1)[2].ids)


def test_more_folds_than_samples_are_refused(tumors):
    with pytest.raises(ValueError, match="5 folds from 3 samples"):
        helpers.folds(tumors.take([0, 1, 2]), 5)
