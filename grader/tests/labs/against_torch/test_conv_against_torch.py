"""The conv lab's reference beside PyTorch, forward and backward."""

import numpy as np
import pytest
from conv_operations import QUICK, batch_shapes, conv, engine, layouts, seeds
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")


def assert_close(ours, theirs):
    assert ours.shape == tuple(theirs.shape)
    np.testing.assert_allclose(ours, theirs.detach().numpy(), rtol=1e-7, atol=1e-9)


def assert_agree(ours, theirs, arr, rng):
    x, twin = engine.Tensor(arr), torch.tensor(arr, requires_grad=True)
    out, twin_out = ours(x), theirs(twin)
    assert_close(out.arr, twin_out)
    upstream = rng.normal(size=out.shape)
    out.backward(upstream)
    twin_out.backward(torch.tensor(upstream))
    assert_close(x.grad, twin.grad)


def share_random_parameters(ours, theirs, rng):
    pairs = [(getattr(ours, name), twin) for name, twin in theirs.named_parameters()]
    assert len(pairs) == len(ours.parameters())
    for parameter, twin in pairs:
        assert parameter.shape == tuple(twin.shape)
        parameter.arr = rng.normal(size=parameter.shape)
        twin.data = torch.tensor(parameter.arr)
    return pairs


@QUICK
@given(layouts(pooling=False), st.integers(1, 3), st.booleans(), seeds)
def test_conv2d(layout, filters, bias, seed):
    (shape, *settings), rng = layout, np.random.default_rng(seed)
    ours = conv.Conv2D(shape[1], filters, *settings, bias=bias)
    theirs = torch.nn.Conv2d(shape[1], filters, *settings, bias=bias)
    pairs = share_random_parameters(ours, theirs, rng)
    assert_agree(ours, theirs, rng.normal(size=shape), rng)
    for parameter, twin in pairs:
        assert_close(parameter.grad, twin.grad)


@pytest.mark.parametrize("name", ["max_pool2d", "avg_pool2d"])
@QUICK
@given(layout=layouts(pooling=True), default_stride=st.booleans(), seed=seeds)
def test_pooling_with_ties_and_negative_elements(name, layout, default_stride, seed):
    (shape, kernel, stride, padding), rng = layout, np.random.default_rng(seed)
    settings = {"padding": padding} | ({} if default_stride else {"stride": stride})
    assert_agree(
        lambda x: getattr(conv, name)(x, kernel, **settings),
        lambda x: getattr(torch.nn.functional, name)(x, kernel, **settings),
        rng.integers(-3, 1, shape).astype(float),
        rng,
    )


@QUICK
@given(batch_shapes, st.sampled_from([{}, {"eps": 0.5, "momentum": 0.3}]), seeds)
def test_batch_norm_through_training_and_eval(shape, options, seed):
    rng = np.random.default_rng(seed)
    ours = conv.BatchNorm(shape[1], **options)
    theirs = torch.nn.BatchNorm2d(shape[1], **options).double()
    pairs = share_random_parameters(ours, theirs, rng)
    for training in (True, True, False, True):
        assert_agree(ours.train(training), theirs.train(training), rng.normal(2, 3, shape), rng)
        assert_close(ours.running_mean, theirs.running_mean)
        assert_close(ours.running_var, theirs.running_var)
        for parameter, twin in pairs:
            assert_close(parameter.grad, twin.grad)


def test_first_weights_are_spread_as_kaiming_normal():
    np.random.seed(0)
    torch.manual_seed(0)
    twin = torch.nn.init.kaiming_normal_(torch.empty(200, 20, 3, 5), nonlinearity="relu")
    assert conv.Conv2D(20, 200, (3, 5)).weight.arr.std() == pytest.approx(float(twin.std()), 0.03)
