"""Mistakes in the losses and the optimisers."""

from ..lab import lab
from . import signs

# The pieces of the reference that the wrong solutions replace.
SQUARES = "** 2).mean()"
LARGEST = "logits.arr.max(axis=1, keepdims=True)"
LOG_SOFTMAX = "shifted - shifted.exp().sum(axis=1, keepdims=True).log()"
SOFTMAX = "shifted.exp() / shifted.exp().sum(axis=1, keepdims=True)"
ROW_MEAN = ".sum(axis=1).mean()"
DESCEND = "parameter.arr = parameter.arr - self.lr * parameter.grad"
TICK, LOOP = "self.steps += 1", "for i, parameter in enumerate(self.parameters):"
CORRECT_M, CORRECT_V = " / (1 - self.beta1**self.steps)", " / (1 - self.beta2**self.steps)"

# Losses

lab.mistake(
    "loss-has-axes",
    "A loss is not a single number",
    "A loss is a tensor of shape (): every axis is reduced, and none is kept.",
    edits={SQUARES: "** 2).mean(keepdims=True)"},
    sign=signs.loss_has_axes,
    also_in="cross_entropy",
)
lab.mistake(
    "mse-summed",
    "mse_loss sums the squares",
    "With a sum, the loss and its gradients grow with the size of the batch. It is a mean.",
    edits={SQUARES: "** 2).sum()"},
    examples=["mse"],
)
lab.mistake(
    "mse-over-rows",
    "mse_loss divides by the number of rows",
    "The mean is over all the elements, whatever the shape.",
    edits={SQUARES: "** 2).sum() / target.shape[0]"},
    examples=["mse"],
)
lab.mistake(
    "mse-halved",
    "mse_loss is halved",
    "Some books put a half in front, to cancel the 2 in the derivative. This lab does not.",
    edits={SQUARES: f"{SQUARES} / 2"},
    examples=["mse"],
)
lab.mistake(
    "entropy-summed",
    "cross_entropy is not divided by N",
    "With a sum over the rows, the loss and its gradients grow with the size of the batch.",
    edits={ROW_MEAN: ".sum()"},
    examples=["entropy"],
)
lab.mistake(
    "entropy-over-all",
    "cross_entropy is divided by N times C",
    "Each row gives one term, that of its label. The mean is over those N terms.",
    edits={ROW_MEAN: ".mean()"},
    examples=["entropy"],
)
lab.mistake(
    "entropy-sign",
    "cross_entropy has the wrong sign",
    "The logarithm of a probability is negative. A loss is positive, and falls with learning.",
    edits={"-(log_probabilities": "(log_probabilities"},
    examples=["entropy"],
)
lab.mistake(
    "no-shift",
    "cross_entropy overflows on large logits",
    """exp is infinite above about 709. Softmax stays the same when one number is taken from a whole
    row, so a row can be moved to where exp is safe.""",
    edits={LARGEST: "0"},
    sign=signs.not_finite("high", "entropy"),
)
lab.mistake(
    "one-shift-for-all",
    "cross_entropy shifts the whole batch by one number",
    """That saves the row with the largest logit. In a row far below it, every exp becomes 0. Each
    row needs a shift of its own.""",
    edits={LARGEST: "logits.arr.max()"},
    sign=signs.one_shift_for_all,
)
lab.mistake(
    "log-of-softmax",
    "cross_entropy takes the logarithm of a probability that has become 0",
    """A tiny probability is rounded to 0, although its logarithm is an ordinary number such as
    -1000. Simplify the logarithm of the quotient on paper, so that no probability is formed.""",
    edits={LOG_SOFTMAX: f"({SOFTMAX}).log()"},
    sign=signs.log_of_softmax,
)
lab.mistake(
    "log-with-eps",
    "cross_entropy pads or clips a tiny probability",
    """That avoids log(0), but puts a ceiling on the loss, so the very rows that are most wrong can
    get no gradient. Simplify the logarithm of the quotient on paper, and no padding is needed.""",
    edits={LOG_SOFTMAX: f"({SOFTMAX} + 1e-12).log()"},
    sign=signs.padded_probability,
)

# Optimisers

lab.mistake(
    "step-moves-nothing",
    "A step leaves the parameter as it was",
    """The Parameter must stay the same object, and get a new `arr`. A value that goes anywhere
    else, such as to the loop's variable, never reaches the model.""",
    edits={DESCEND: "parameter = parameter - Tensor(self.lr * parameter.grad)"},
    examples=["sgd"],
)
lab.mistake(
    "step-uphill",
    "A step goes with the gradient",
    "The gradient points to where the loss rises fastest. A step goes the other way.",
    edits={
        DESCEND: DESCEND.replace("-", "+"),
        "- self.lr * m_hat": "+ self.lr * m_hat",
    },
    examples=["sgd", "first step"],
)
lab.mistake(
    "zero-grad-wrong-shape",
    "zero_grad leaves a plain 0",
    "A gradient always has its tensor's shape. Tensor has a method for this.",
    edits={"parameter.zero_grad()": "parameter.grad = 0"},
    examples=["zero_grad"],
)
lab.mistake(
    "no-bias-correction",
    "Adam has no bias correction",
    """Both averages start at zero, so at first they are too small, and by different factors. With
    the correction, the first step is about lr long.""",
    edits={CORRECT_M: "", CORRECT_V: ""},
    examples=["first step"],
)
lab.mistake(
    "adam-eps-under-root",
    "Adam adds eps under the root",
    "The root of 1e-8 is 1e-4, which swamps small gradients. In Adam, eps is added after the root.",
    edits={"(np.sqrt(v_hat) + self.eps)": "np.sqrt(v_hat + self.eps)"},
    examples=["tiny gradient"],
)
lab.mistake(
    "count-per-parameter",
    "Adam's step count advances with each parameter",
    "t counts the calls of step. All the parameters of one call are corrected with the same t.",
    edits={f"{TICK}\n        {LOOP}": f"{LOOP}\n            {TICK}"},
    examples=["two parameters"],
)
lab.mistake(
    "count-stands-still",
    "Adam corrects every step as if it were the first",
    "The correction fades as the averages fill up, so it needs the number of steps so far.",
    edits={TICK: "self.steps = 1"},
    examples=["second step"],
)
lab.mistake(
    "averages-forgotten",
    "Adam forgets its averages between steps",
    "Each step starts again from zeros. The new averages must be stored for the next call.",
    edits={"self.beta1 * self.m[i] + ": "", "self.beta2 * self.v[i] + ": ""},
    examples=["second step"],
)
lab.mistake(
    "corrected-averages-stored",
    "Adam stores the corrected averages",
    "The corrected values serve for one step only. If they are kept, they are corrected again.",
    edits={"m_hat = ": "m_hat = self.m[i] = ", "v_hat = ": "v_hat = self.v[i] = "},
    examples=["second step"],
)
