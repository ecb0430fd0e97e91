"""The pieces of the reference that the wrong solutions replace."""

SUM = "return upstream, upstream"
PRODUCT = "return upstream @ right.arr.T, left.arr.T @ upstream"
PRODUCT_ONES = "np.ones(self.shape) if gradients is None else gradients\n        _,"
UNPACK = "op, left, right = self.history"
FLAG = "if self.requires_grad:"
STORE = "self.grad = self.grad + share"
CHOOSE = 'rule = self.grad_add if op == "add" else self.grad_matmul'
CALL = "to_left, to_right = rule(gradients)"
GO_LEFT, GO_RIGHT = "left.backward(to_left)", "right.backward(to_right)"


def lines(*statements):
    return "\n        ".join(statements)


def from_ones(left, right):
    """A product rule that is right for ones, and brings in `upstream` afterwards."""
    return {
        PRODUCT: lines(
            "x, y = np.ones(self.shape) @ right.arr.T, left.arr.T @ np.ones(self.shape)",
            f"return (x, y) if gradients is None else ({left}, {right})",
        )
    }
