"""Lays out an example's computation graph, from the leaves on the left to the result.

Every node has a row of its own, and an edge follows its operand's row up to the last gap between
columns, so no edge passes behind a node.
"""

from msgspec import Struct

from leafgrade.model import FailingExample, Node

_MOST_NODES = 40  # more make no readable picture
_BOX_HEIGHT = 42
_GAP = 44
_ROW = 28
_MARGIN = 4
_PORT_SPACING = 16


class Box(Struct, frozen=True):
    label: str
    caption: str
    x: int
    y: int  # of its middle
    leaf: bool
    wrong: bool


class Drawing(Struct, frozen=True):
    width: int
    height: int
    box_width: int
    box_height: int
    boxes: list[Box]
    edges: list[str]  # SVG paths

    @property
    def has_wrong(self) -> bool:
        return any(box.wrong for box in self.boxes)


def draw(example: FailingExample) -> Drawing | None:
    nodes = example.graph
    if not 0 < len(nodes) <= _MOST_NODES:
        return None
    wrong = {difference.name for difference in example.differences}
    box_width = 24 + max(max(9 * len(_label(node)), 7 * len(node.caption), 40) for node in nodes)

    left: dict[str, int] = {}
    for node in nodes:
        after_operands = (left[operand] + box_width + _GAP for operand in node.operands)
        left[node.name] = max(after_operands, default=_MARGIN)

    boxes: dict[str, Box] = {}
    y, previous_x = _MARGIN + _BOX_HEIGHT // 2 - _ROW, None
    for node in _top_to_bottom(nodes):
        x = left[node.name]
        y += 2 * _ROW if x == previous_x else _ROW
        is_wrong = f"{node.name}.grad" in wrong
        boxes[node.name] = Box(_label(node), node.caption, x, y, not node.operands, is_wrong)
        previous_x = x

    edges = []
    for node in nodes:
        end = boxes[node.name]
        starts = sorted((boxes[operand] for operand in node.operands), key=lambda box: box.y)
        for port, start in enumerate(starts):
            end_y = end.y + _PORT_SPACING * (2 * port + 1 - len(node.operands)) // 2
            bend = end.x - _GAP // 2
            edges.append(
                f"M{start.x + box_width} {start.y}H{end.x - _GAP}"
                f"C{bend} {start.y} {bend - 8} {end_y} {end.x - 7} {end_y}"
                "h6m-6 -4l6 4l-6 4"  # the arrowhead
            )
    width = max(left.values()) + box_width + _MARGIN
    height = y + _BOX_HEIGHT // 2 + _MARGIN
    return Drawing(width, height, box_width, _BOX_HEIGHT, list(boxes.values()), edges)


def _label(node: Node) -> str:
    if not node.operation:
        return node.name
    if len(node.operands) == 2 and not node.operation.isidentifier():
        return f"{node.name} = {f' {node.operation} '.join(node.operands)}"
    return f"{node.name} = {node.operation}({', '.join(node.operands)})"


def _top_to_bottom(nodes: tuple[Node, ...]) -> list[Node]:
    """The order in which the expression is written: an operation between its operands."""
    waiting = {node.name: node for node in nodes}

    def visit(name: str) -> list[Node]:
        node = waiting.pop(name, None)
        if node is None:
            return []
        groups = [visit(operand) for operand in node.operands] or [[]]
        return [*groups[0], node, *(later for group in groups[1:] for later in group)]

    return [placed for node in reversed(nodes) for placed in visit(node.name)]
