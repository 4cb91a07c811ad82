"""JSON files that Claude Code reads: manifests and settings."""

import json
import posixpath
import re
from dataclasses import dataclass, field

from catalog_plugin.model import Fields, Problem, RuleName
from catalog_plugin.scan.encoding import encoding_problem, readable_text
from catalog_plugin.scan.ignoring import IGNORED, Ignoring
from catalog_plugin.scan.tree import UNUSABLE, Tree, UnreadableError

_SURROGATE_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)


@dataclass(frozen=True)
class JsonFile:
    path: str
    text: str = ""
    data: Fields = field(default_factory=dict)
    usable: bool = True

    def line_of(self, value: object) -> int:
        """Where a key or a string first stands."""
        return self.text.count("\n", 0, max(self.text.find(json.dumps(value, ensure_ascii=False)), 0)) + 1


def read_json(
    tree: Tree, ignoring: Ignoring, written: str, rule: RuleName, problems: list[Problem]
) -> JsonFile | None:
    """None if there is no such file, or none that git would publish."""
    node = tree.find(written)
    if node.kind == "missing" or IGNORED in (ignoring.reason(node.written), ignoring.reason(node.path)):
        return None
    if node.kind == "outside" and tree.find(posixpath.dirname(written)).kind == "outside":
        return None  # the folder has the finding
    fix = "Make it a file that holds one JSON object, without comments or trailing commas."
    try:
        if node.kind != "file":
            raise ValueError(f"is {UNUSABLE.get(node.kind, 'a folder')}")
        saved = tree.read(node.path)
        problems += filter(None, [encoding_problem(node.path, saved)])
        # A lone surrogate is valid JSON but cannot be written to a page.
        text = _SURROGATE_ESCAPES.sub(lambda found: "\ufffd" if found[1] else found[0], readable_text(saved))
        data = json.loads(text, parse_int=float)
        if not isinstance(data, dict):
            raise ValueError("does not hold a JSON object")
    except UnreadableError as error:
        problems.append(error.problem)
    except json.JSONDecodeError as error:
        message = (
            f"The file is not valid JSON ({error.msg}, column {error.colno}), so Claude Code cannot use it."
        )
        problems.append(Problem(rule, node.path, error.lineno, message, fix))
    except (ValueError, RecursionError) as error:
        cause = "nests too deeply" if isinstance(error, RecursionError) else error
        problems.append(Problem(rule, node.path, 1, f"The file {cause}, so it was not used.", fix))
    else:
        return JsonFile(node.path, text, data, usable=0 not in saved)
    return JsonFile(node.path, usable=False)
