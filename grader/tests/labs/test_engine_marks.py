"""Slips in the engine lab that show only on unusual inputs, and right files that resemble them."""

import re
import subprocess
import sys
import textwrap

import pytest
from at_home import PYTHONS, sample_test, topics_by_verdict, topics_earned
from submissions import graded, with_code

from leafgrade.course.course import Course
from leafgrade.course.solutions import completed, edited

LAB = Course(None).lab("engine")


def changed(old, new):
    return edited(LAB.reference, {old: new})


def rule_begins(op, line):
    """The reference, with `line` first in the rule for `op`. There `x` is the left operand."""
    heading = re.search(rf"def grad_{op}\(.*\n", LAB.reference)[0]
    return changed(heading, f"{heading}    x = node.operands[0]\n    {line}\n")


def backward_begins(*lines):
    return changed("arrived = {self:", "\n        ".join([*lines, "arrived = {self:"]))


def each_step(line):
    return changed(STEP, f"{line}\n            {STEP}")


def ordered_by(body):
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return completed(LAB.reference, f"def topological_order(root):{body}")


def restoring(axes):
    """grad_sum puts the axes of a tuple back one at a time, in the order of `axes`."""
    loop = f"for one in {axes} if isinstance(axis, tuple) else [axis]:"
    return changed(EXPAND, f"{loop} upstream = np.expand_dims(upstream, one)")


def depth_first(seen, key, add):
    return ordered_by(f"""
        order, seen, stack = [], {seen}, [(root, False)]
        while stack:
            node, finished = stack.pop()
            if finished:
                order.insert(0, node)
            elif {key} not in seen:
                seen.{add}({key})
                stack += [(node, True)] + [(operand, False) for operand in node.operands]
        return order
    """)


def by_depth(ending):
    """`ending` orders the tensors, given their distances from the root."""
    start = """
        depth, waiting = {root: 0}, [root]
        while waiting:
            node = waiting.pop(0)
            for operand in node.operands:
                if depth.get(operand, 0) <= depth[node]:
                    depth[operand] = depth[node] + 1
                    if operand not in waiting:
                        waiting.append(operand)
    """
    return ordered_by(textwrap.dedent(start) + textwrap.dedent(ending))


EXPAND = "upstream = np.expand_dims(upstream, axis)"
STEP = "for operand, share in node.step_back(upstream):"
STORE = "node.grad = node.grad + upstream"
SUMS = "sums means"  # the reference's grad_mean calls grad_sum
EXPONENT = "node.settings['exponent']"

# Each file, and the topics that it loses.
SLIPS = {
    "axes sorted as written": (restoring("sorted(axis)"), SUMS),
    "axes as written": (restoring("axis"), SUMS),
    "axes not sorted": (restoring("[n % x.arr.ndim for n in axis]"), SUMS),
    "two axes at most": (restoring("sorted(n % x.arr.ndim for n in axis)[:2]"), SUMS),
    "negative axes kept in a count": (
        rule_begins(
            "mean",
            "if type(node.settings['axis']) is tuple and node.settings['keepdims']: return "
            "grad_sum(node, upstream) / np.prod("
            "[n for i, n in enumerate(x.shape) if i in node.settings['axis']])",
        ),
        "means",
    ),
    "a matrix is always swapped": (
        rule_begins("transpose", "if upstream.ndim == 2: return upstream.T"),
        "transposing",
    ),
    "a vector has no transpose": (rule_begins("transpose", "x.shape[1]"), "transposing"),
    "reshape squeezes": (
        changed("upstream.reshape(x.shape)", "upstream.reshape(x.shape).squeeze()"),
        "reshaping",
    ),
    "reshape unpacks the shape": (
        changed("upstream.reshape(x.shape)", "upstream.reshape(*x.shape)"),
        "reshaping",
    ),
    "reshape changes upstream's shape": (
        rule_begins("reshape", "upstream.shape = x.shape"),
        "reshaping together",
    ),
    "factor 0 taken as missing": (
        changed("upstream * factor", "upstream * (factor or 1)"),
        "numbers",
    ),
    "factor found by dividing": (
        rule_begins("scale", "return upstream * node.arr / x.arr"),
        "numbers",
    ),
    "odd negative power of a negative": (
        rule_begins("pow", f"if {EXPONENT} < 0: upstream = upstream * np.sign(node.arr)"),
        "powers",
    ),
    "2.0 is not taken as whole": (
        rule_begins("pow", f"if type({EXPONENT}) is float: upstream = upstream * (x.arr > 0)"),
        "powers",
    ),
    "small denominators clipped": (
        changed("/ right.arr**2", "/ np.maximum(right.arr**2, 0.1)"),
        "division",
    ),
    "log padded": (changed("upstream / x.arr", "upstream / (x.arr + 1e-5)"), "exp_and_log"),
    "log floored": (
        changed("upstream / x.arr", "upstream / np.maximum(x.arr, 0.01)"),
        "exp_and_log",
    ),
    "reshape reads in memory order": (
        changed("upstream.reshape(x.shape)", "upstream.ravel('K').reshape(x.shape)"),
        "together",
    ),
    "sigmoid's tails cut": (
        rule_begins("sigmoid", "upstream = upstream * (abs(x.arr) < 4)"),
        "squashing",
    ),
    "relu rounds": (
        changed("x.arr > 0, upstream, 0", "x.arr.round(2) > 0, upstream, 0"),
        "rectifiers",
    ),
    "relu assigns into a number": (
        rule_begins("relu", "slope = 1.0 * (x.arr > 0); slope[x.arr == 0] = 0"),
        "rectifiers",
    ),
    "neg loops over rows": (
        rule_begins("neg", "return np.array([-row for row in upstream])"),
        "signs together",
    ),
    "one by one is a number": (
        rule_begins(
            "matmul", "if x.shape == (1,): return upstream * node.operands[1].arr, upstream * x.arr"
        ),
        "vector_products",
    ),
    "mul skips a frozen operand": (
        changed("upstream * right.arr, up", "upstream * right.arr * left.requires_grad, up"),
        "multiplication",
    ),
    "matmul skips a frozen operand": (
        changed("reshape(right.shape)\n", "reshape(right.shape) * right.requires_grad\n"),
        "matrix_products vector_products",
    ),
    "exp skips a frozen operand": (
        changed("upstream * slope", "upstream * slope * node.requires_grad"),
        "exp_and_log",
    ),
    "tanh replaces an array": (
        rule_begins("tanh", "node.arr = 1 - node.arr**2; return upstream * node.arr"),
        "squashing",
    ),
    "sum replaces a gradient": (rule_begins("sum", "node.grad = upstream"), SUMS),
    "add takes the left shape for the result's": (
        rule_begins("add", "return upstream.reshape(x.shape), upstream"),
        "together",
    ),
    "two added axes at most": (
        changed(
            "while gradient.ndim > len(shape):",
            "for _ in range(min(gradient.ndim - len(shape), 2)):",
        ),
        "broadcasting",
    ),
    "a number is taken to be broadcast": (
        changed(
            "    while gradient.ndim >",
            "    if shape == (): return np.array(sum(gradient)).sum()\n    while gradient.ndim >",
        ),
        "broadcasting",
    ),
    "ones for a vector only": (
        changed("np.ones(self.shape) if", "np.ones(self.shape[-1]) if"),
        "trees",
    ),
    "ones for no number": (
        changed("np.ones(self.shape) if", "np.ones_like(self.arr[:]) if"),
        "trees",
    ),
    "zeros taken as None": (backward_begins("if not np.any(gradients): gradients = None"), "trees"),
    "shares take the type of the argument": (
        changed("0) + share", "0) + share.astype(getattr(gradients, 'dtype', float))"),
        "trees",
    ),
    "a leaf needs an argument": (
        backward_begins("if not self.operands and gradients is None: return"),
        "trees",
    ),
    "a lone leaf is overwritten": (
        backward_begins("if not self.operands: self.zero_grad()"),
        "accumulation",
    ),
    "a lone leaf is never frozen": (
        backward_begins("if not self.operands: self.requires_grad = True"),
        "frozen",
    ),
    "a frozen result is refused": (backward_begins("assert self.requires_grad"), "frozen"),
    "the ones stay on the output": (
        backward_begins("if gradients is None and self.operands: self.grad = np.ones(self.shape)"),
        "non_leaves",
    ),
    "frozen results are not cleared": (
        each_step(f"if node.operands and not node.requires_grad: {STORE}"),
        "non_leaves",
    ),
    "a gradient of zeros ends the walk": (
        each_step("if node.operands and not upstream.any(): return"),
        "sharing",
    ),
    "a late share is sent after the first": (
        backward_begins(
            "pending = {self: np.ones(self.shape) if gradients is None else gradients}",
            "while pending:",
            "    node = next(iter(pending))",
            "    upstream = pending.pop(node)",
            f"    if node.requires_grad and not node.operands: {STORE}",
            f"    {STEP}",
            "        pending[operand] = pending.get(operand, 0) + share",
            "return",
        ),
        "once",
    ),
    "recursion on the right only": (
        with_code(
            """
            def visit(node):
                while node.operands:
                    if len(node.operands) == 2 and node.operands[0] is not node.operands[1]:
                        visit(node.operands[1])
                    node = node.operands[0]
            """,
            backward_begins("visit(self)"),
        ),
        "depth",
    ),
}
QUADRATIC = {
    "a list of tensors": depth_first("[]", "node", "append"),
    "a list of ids": depth_first("[]", "id(node)", "append"),
    "a search in one line": changed(
        "users[operand] -= 1", "users[operand] -= 1; any(node is t for t in order)"
    ),
    "a set made at every step": changed("users[operand] -= 1", "users[operand] -= 1; set(order)"),
    "the nearest picked from all": by_depth("""
        order = []
        while depth:
            order.append(min(depth, key=depth.get))
            del depth[order[-1]]
        return order
    """),
}
SLIPS |= {name: (source, "depth") for name, source in QUADRATIC.items()}

RIGHT = {
    "insert(0)": depth_first("set()", "node", "add"),
    "a set of ids": depth_first("set()", "id(node)", "add"),
    "sorted": by_depth("return sorted(depth, key=depth.get)"),
    "a heap": by_depth("""
        import heapq
        class Entry:
            def __init__(self, node):
                self.node = node
            def __lt__(self, other):
                return depth[self.node] < depth[other.node]
        heap = []
        for node in list(depth)[::-1]:
            heapq.heappush(heap, Entry(node))
        return [heapq.heappop(heap).node for _ in depth]
    """),
    "a merge sort": by_depth("""
        def merged(nodes):
            if len(nodes) < 2:
                return nodes
            left, right, both = merged(nodes[::2]), merged(nodes[1::2]), []
            while left and right:
                if depth[left[0]] < depth[right[0]]:
                    both.append(left.pop(0))
                else:
                    both.append(right.pop(0))
            return both + left + right
        return merged(list(depth))
    """),
    "prints": each_step("print(node, upstream, node.grad, f'{upstream}')"),
}
FILES = RIGHT | {name: source for name, (source, _) in SLIPS.items()}


@pytest.fixture(scope="module")
def rows(leafgrade, tmp_path_factory):
    return graded(leafgrade, tmp_path_factory.mktemp("engine"), FILES, "--lab", "engine")


@pytest.fixture
def failed_at_home(handouts, tmp_path):
    def run(name, python=sys.executable):
        said = sample_test(handouts("engine"), tmp_path / "home", FILES[name], python)
        return topics_by_verdict(LAB, said)[1]

    return run


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_its_own_topics_and_fails_their_samples(rows, failed_at_home, name):
    lost = set(LAB.declared.topics) - topics_earned(rows[name])
    assert lost == set(SLIPS[name][1].split())
    assert failed_at_home(name) >= lost


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_walk_keeps_full_marks(rows, failed_at_home, name, python):
    assert rows[name]["score"] == "100"
    assert failed_at_home(name, python) == set()


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("name", QUADRATIC)
def test_a_quadratic_walk_is_named(rows, failed_at_home, name, python):
    assert rows[name]["mistakes"] == "quadratic-walk"
    assert failed_at_home(name, python) == {"depth"}


@pytest.mark.parametrize(
    ("name", "verdict"), [("a list of ids", "False"), ("a merge sort", "True")]
)
def test_the_pasted_count_of_work_gives_the_same_verdict(tmp_path, name, verdict):
    case = LAB.declared.examples["work on two chains"].case
    script = LAB.probes.display(case.call, case.inputs)["script"]
    (tmp_path / "s1.py").write_text(with_code(script, FILES[name]), "utf-8")
    done = subprocess.run([sys.executable, tmp_path / "s1.py"], capture_output=True, text=True)
    assert (done.stdout.split()[-1], done.stderr) == (verdict, "")
