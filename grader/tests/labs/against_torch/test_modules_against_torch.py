"""The reference of `modules` beside PyTorch, forward and backward."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest

from leafgrade.course.course import Course

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def nn():
    course = Course(None)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(course.path / "reference")
        return SimpleNamespace(**runpy.run_path(str(course.reference("modules"))))


@pytest.fixture(params=range(3))
def generator(request):
    return np.random.default_rng(request.param)


def assert_same(arr, theirs):
    assert arr.shape == theirs.shape
    np.testing.assert_allclose(arr, theirs.detach().numpy(), rtol=1e-8, atol=1e-9)


def paired(mine, theirs, generator):
    """Give both modules the same random parameters. PyTorch keeps a matrix transposed."""
    pairs = list(zip(mine.parameters(), theirs.double().parameters(), strict=True))
    for parameter, twin in pairs:
        parameter.arr = generator.normal(size=parameter.shape)
        twin.data = torch.tensor(parameter.arr.T.copy())
    return pairs


def compare(nn, mine, theirs, arrays, generator):
    leaves = [nn.Tensor(arr) for arr in arrays]
    twins = [torch.tensor(arr, requires_grad=True) for arr in arrays]
    out, twin_out = mine(*leaves), theirs(*twins)
    assert_same(out.arr, twin_out)
    upstream = generator.normal(size=out.shape)
    out.backward(upstream)
    twin_out.backward(torch.tensor(upstream))
    for leaf, twin in zip(leaves, twins):
        assert_same(leaf.grad, twin.grad)


def model(kit):
    shared = kit.Linear(5, 5, bias=False)
    block = kit.Sequential(shared, kit.LayerNorm(5), kit.ReLU(), kit.Dropout(0.3), shared)
    return kit.Sequential(kit.Linear(4, 5), block, kit.Linear(5, 3)).eval()


@pytest.mark.parametrize(
    ("make", "shape"),
    [
        (lambda kit: kit.Linear(4, 3), (2, 4)),
        (lambda kit: kit.Linear(4, 1, bias=False), (3, 4)),
        (lambda kit: kit.LayerNorm(4), (4,)),
        (lambda kit: kit.LayerNorm(4, eps=0.3), (2, 3, 4)),
        (lambda kit: kit.ReLU(), (2, 3)),
        (model, (6, 4)),
    ],
)
@pytest.mark.parametrize("scale", [1, 0.001])
def test_layers(nn, make, shape, scale, generator):
    mine, theirs = make(nn), make(torch.nn)
    pairs = paired(mine, theirs, generator)
    compare(nn, mine, theirs, [scale * generator.normal(size=shape)], generator)
    for parameter, twin in pairs:
        assert_same(parameter.grad, twin.grad.t())


def test_names_and_count(nn):
    mine, theirs = model(nn), model(torch.nn)
    assert list(mine.to_dict()) == list(theirs.state_dict())
    assert mine.num_parameters() == sum(p.numel() for p in theirs.parameters())


def test_random_parts_have_the_same_distributions(nn):
    np.random.seed(0)
    torch.manual_seed(0)
    ones = np.ones((200, 500))
    for mine, theirs in [
        (nn.Linear(200, 500).weight, torch.nn.init.xavier_normal_(torch.empty(500, 200))),
        (nn.Dropout(0.3)(nn.Tensor(ones)), torch.nn.Dropout(0.3)(torch.tensor(ones))),
    ]:
        levels = [0.02, 0.28, 0.32, 0.8, 0.98]
        quantiles = np.quantile(mine.arr, levels), np.quantile(theirs.numpy(), levels)
        np.testing.assert_allclose(*quantiles, rtol=0.05)


@pytest.mark.parametrize("shape", [(3,), (2, 5), (2, 1, 3)])
def test_mse_loss(nn, shape, generator):
    arrays = generator.normal(size=(2, *shape))
    compare(nn, nn.mse_loss, torch.nn.functional.mse_loss, arrays, generator)


@pytest.mark.parametrize("reach", [3, 1000])
def test_cross_entropy(nn, reach, generator):
    labels = generator.integers(3, size=5)
    compare(
        nn,
        lambda logits: nn.cross_entropy(logits, labels),
        lambda logits: torch.nn.functional.cross_entropy(logits, torch.tensor(labels)),
        [generator.uniform(-reach, reach, (5, 3))],
        generator,
    )


@pytest.mark.parametrize(
    ("kind", "settings", "twin_settings"),
    [
        ("SGD", {"lr": 0.01}, {"lr": 0.01}),
        ("Adam", {}, {}),
        (
            "Adam",
            {"lr": 0.1, "beta1": 0.5, "beta2": 0.8, "eps": 0.01},
            {"lr": 0.1, "betas": (0.5, 0.8), "eps": 0.01},
        ),
    ],
)
def test_twenty_steps_of_training(nn, kind, settings, twin_settings, generator):
    mine, theirs = model(nn), model(torch.nn)
    pairs = paired(mine, theirs, generator)
    optimiser = getattr(nn, kind)(mine.parameters(), **settings)
    twin_optimiser = getattr(torch.optim, kind)(theirs.parameters(), **twin_settings)
    for _ in range(20):
        x, labels = generator.normal(size=(6, 4)), generator.integers(3, size=6)
        nn.cross_entropy(mine(nn.Tensor(x)), labels).backward()
        torch.nn.functional.cross_entropy(theirs(torch.tensor(x)), torch.tensor(labels)).backward()
        for each in (optimiser, twin_optimiser):
            each.step()
            each.zero_grad()
    for parameter, twin in pairs:
        assert_same(parameter.arr, twin.t())
