"""Prints, for each path on stdin, the calls and strings that Python's parser finds."""
import ast
import itertools
import json
import sys
import warnings

DROPPED = {"annotation", "returns", "type_params", "format_spec"}


def value(node):
    """Gives a literal's bytes, with NUL for what is pasted in."""
    if isinstance(node, ast.JoinedStr):
        return b"".join(map(value, node.values))
    if isinstance(node, ast.FormattedValue):
        return b"\0"
    if isinstance(node.value, bytes):
        return node.value
    try:
        return node.value.encode()
    except UnicodeEncodeError:
        return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in node.value).encode()


def read(source):
    try:
        left = [ast.parse(source)]
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return {}
    lines = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    lines[0] = 3 if source.startswith(b"\xef\xbb\xbf") else 0
    found, unjudged = [], []

    def span(node):
        return lines[node.lineno - 1] + node.col_offset, lines[node.end_lineno - 1] + node.end_col_offset

    while left:
        node = left.pop()
        kind = type(node).__name__
        if kind == "Call":
            found.append("%d %d call %d" % (*span(node), len(node.args) + len(node.keywords)))
        elif isinstance(node, ast.pattern) or kind == "TypeAlias":
            unjudged.append(span(node))
            continue
        elif kind == "JoinedStr" or kind == "Constant" and isinstance(node.value, (str, bytes)):
            start, end = span(node)
            if b"\\N{" in source[start:end]:  # bulkhead has no table of the names of characters.
                unjudged.append((start, end))
                continue
            found.append("%d %d string %s" % (start, end, value(node).hex()))
            if sys.version_info < (3, 12):  # Places within an f-string are not exact there.
                unjudged.append((start + 1, end))
            elif kind == "JoinedStr":
                left += [part for part in node.values if isinstance(part, ast.FormattedValue)]
            continue
        for field in node._fields:
            if field not in DROPPED:
                child = getattr(node, field)
                left += [each for each in (child if isinstance(child, list) else [child]) if isinstance(each, ast.AST)]
    return {"isAccepted": True, "found": found, "unjudged": unjudged}


warnings.simplefilter("ignore")
for path in sys.stdin.read().splitlines():
    with open(path, "rb") as file:
        print(json.dumps(read(file.read())))
