"""Rewrites two kinds of syntax as the plainer ones that `Flow` follows."""

import ast

from leafgrade.similarity.program import Function


def as_function(short: ast.Lambda) -> Function:
    function = ast.parse("def f(): pass").body[0]
    assert isinstance(function, Function)
    function.args, function.body = short.args, [ast.copy_location(ast.Return(short.body), short)]
    return function


def as_branches(statement: ast.Match) -> list[ast.stmt]:
    """An `if` for each case. Only a pattern that is a plain value shows in its test."""
    branches: list[ast.stmt] = []
    for case in reversed(statement.cases):
        test = statement.subject
        if isinstance(case.pattern, ast.MatchValue):
            test = ast.Compare(statement.subject, [ast.Eq()], [case.pattern.value])
            ast.copy_location(test, case.pattern)
        is_default = isinstance(case.pattern, ast.MatchAs) and not branches
        branches = case.body if is_default else [ast.If(test, case.body, branches)]
    return branches
