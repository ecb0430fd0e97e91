"""A lab can allow PyTorch."""

import pytest
from ordinary_calls import TORCH, assert_calls_work

pytest.importorskip("torch")


def test_ordinary_calls(leafgrade, tmp_path):
    assert_calls_work(leafgrade, tmp_path, ["torch"], "import torch", TORCH)
