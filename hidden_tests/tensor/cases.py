"""Builds graphs for the `tensor` lab, from a formula or at random, and fills in their leaves."""

import ast
from functools import cache

from leafgrade.authoring import Case

from .probes import graph

LEAF_NAMES = "abcdefghijklmnopqr"
MOST_FACTORS = 4  # in any one term, which keeps gradients under about 1,000


class Graph:
    """Steps such as ("s1", "a", "+", "b"). The last one is the output."""

    def __init__(self):
        self.leaves = []
        self.steps = []

    def leaf(self, name):
        if name not in self.leaves:
            self.leaves.append(name)
        return name

    def step(self, left, op, right):
        name = f"s{len(self.steps) + 1}"
        self.steps.append((name, left, op, right))
        return name

    @property
    def nodes(self):
        return [step[0] for step in self.steps]

    def folded(self, of_leaf, add, matmul):
        """A value for every tensor, worked out from the leaves up."""
        values = {name: of_leaf(name) for name in self.leaves}
        for name, left, op, right in self.steps:
            values[name] = (add if op == "+" else matmul)(values[left], values[right])
        return values

    def factors(self, among):
        """For each tensor, the most leaves of `among` that any of its terms multiplies."""
        return self.folded(lambda name: int(name in among), max, int.__add__)

    def can_unfreeze(self, frozen):
        """Right solutions differ on a leaf unfrozen under a node that was built wholly frozen."""
        live = self.folded(lambda name: name not in frozen, bool.__or__, bool.__or__)
        return all(live[name] for name in self.nodes)

    def shapes(self, size):
        """A shape for each leaf. `size()` picks each dimension that the operations leave free."""
        tied = {}

        def root(side):
            return root(tied[side]) if side in tied else side

        def tie(one, other):
            if root(one) != root(other):
                tied[root(one)] = root(other)

        def add(left, right):
            tie(left[0], right[0])
            tie(left[1], right[1])
            return left

        def matmul(left, right):
            tie(left[1], right[0])
            return left[0], right[1]

        sides = self.folded(lambda name: ((name, 0), (name, 1)), add, matmul)
        length = cache(lambda _: size())
        return {name: tuple(length(root(side)) for side in sides[name]) for name in self.leaves}

    def values(self, draw, size):
        """Tenths, on so few leaves that every gradient is exact to two decimals.

        A solution that rounds, at whatever step, then loses nothing.
        """
        in_tenths = set()
        for name in draw.shuffled(self.leaves):
            if self.factors({*in_tenths, name})[self.nodes[-1]] <= 2:
                in_tenths.add(name)
        return {
            name: draw.array(shape, step=0.1 if name in in_tenths else 1)
            for name, shape in self.shapes(size).items()
        }

    def case(self, leaves, **options):
        chosen = {name: value for name, value in options.items() if value}
        return Case(graph, leaves=leaves, steps=self.steps, **chosen)


@cache
def parsed(formula):
    """A graph from text such as "s = a + b; (s @ c) + s"."""
    built, named = Graph(), {}

    def visit(node):
        if isinstance(node, ast.Name):
            return named.get(node.id) or built.leaf(node.id)
        op = "+" if isinstance(node.op, ast.Add) else "@"
        return built.step(visit(node.left), op, visit(node.right))

    for statement in ast.parse(formula).body:
        result = visit(statement.value)
        if isinstance(statement, ast.Assign):
            named[statement.targets[0].id] = result
    return built


def random_graph(draw, operations, ops="+@", reuse_leaves=0.0, reuse_nodes=0.0):
    """A tree of `operations`, whose tips may be leaves or small nodes that are used already."""
    built = Graph()

    def tip():
        paths = built.folded(lambda _: 1, int.__add__, int.__add__)
        small = [name for name in built.nodes if paths[name] <= 3]
        if small and draw.chance(reuse_nodes):
            return draw.choice(small)
        if built.leaves and draw.chance(reuse_leaves):
            return draw.choice(built.leaves)
        return built.leaf(LEAF_NAMES[len(built.leaves)])

    def grow(count):
        if not count:
            return tip()
        on_left = draw.integer(0, count - 1)
        left, right = grow(on_left), grow(count - 1 - on_left)
        factors = built.factors(built.leaves)
        fits = factors[left] + factors[right] <= MOST_FACTORS
        return built.step(left, draw.choice(ops) if fits else "+", right)

    grow(operations)
    return built
