"""Find all the English that is to be translated, by the catalogue that it belongs in."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import jupytext
import yaml

from tflite_edu import _paths, locale
from tflite_edu.course import current_edition, passages, predictions, routes, toc
from tflite_edu.grading import catalog
from tflite_edu.grading.format import Exercise, FunctionExercise, Predict

_PACKAGE = locale.FOLDER.parent
_SCRIPT_CALL = re.compile(r'\b(tr|N_|counted)\(\s*(?:(?<=counted\()[^,"]+,\s*)?("(?:[^"\\\n]|\\.)*")')


class Original(NamedTuple):
    text: str
    context: str = ""
    note: str = ""  # For the translator.


def by_catalog(prefix: str = "") -> dict[str, list[Original]]:
    """For the catalogues whose names start with `prefix`."""
    found = {} if prefix.startswith(locale.MESSAGES) else _of_course()
    return {name: texts for name, texts in (found | _of_code()).items() if name.startswith(prefix)}


def _of_course() -> dict[str, list[Original]]:
    pages = toc.pages(_paths.BOOK)
    found = {}
    for path in sorted(_paths.BOOK.rglob("*.md")):
        name = path.relative_to(_paths.BOOK).with_suffix("").as_posix()
        found[f"book/{name}"] = list(map(Original, passages.find(path.read_text("utf-8"))))
    for name, path in sorted(current_edition.sets_in(_paths.EXERCISES).items()):
        group = catalog.load_set(str(path))
        prose = [Original(group.title), *(text for each in group.exercises for text in _of_exercise(each))]
        found[f"exercises/{name}"] = _once(prose, set())
    found[locale.LABELS] = _once(
        [*_of_contents(pages), *(x for page in pages for x in _of_cells(page))], set()
    )
    return found


def _of_code() -> dict[str, list[Original]]:
    found = {}
    seen: set[tuple[str, str]] = set()  # These catalogues are read as one.
    for area, paths in _source_files().items():
        if messages := _once((each for path in paths for each in _of_file(path)), seen):
            found[f"{locale.MESSAGES}/{area}"] = messages
    return found


def _once(originals: Iterable[Original], seen: set[tuple[str, str]]) -> list[Original]:
    kept = []
    for each in originals:
        if each.text and each[:2] not in seen:
            seen.add(each[:2])
            kept.append(each)
    return kept


def _of_exercise(exercise: Exercise) -> Iterator[Original]:
    texts = [(exercise.title, "title"), (exercise.prompt, "prompt"), *((x, "hint") for x in exercise.hints)]
    if isinstance(exercise, FunctionExercise):
        texts += [(known.explanation, f"mistake {name}") for name, known in exercise.mistakes.items()]
    if isinstance(exercise, Predict):
        for name, asked in exercise.questions.items():
            texts.append((asked.explanation, f"explanation of {name}"))
            texts += [(why, f"{name} is not {wrong!r}") for wrong, why in asked.mistakes.items()]
    return (Original(text, note=f"{exercise.name}: {part}") for text, part in texts)


def _of_contents(pages: list[toc.Page]) -> Iterator[Original]:
    config = yaml.safe_load(_paths.BOOK_CONFIG.read_bytes())
    yield Original(config["title"], note="The book's title")
    yield Original(config["author"], note="The book's author")
    yield Original(config["html"]["extra_footer"], note="At the foot of each page")
    yield from (Original(page.part, note="A part of the book") for page in pages)
    yield from (Original(route.title, note="A route") for route in routes.read(_paths.BOOK))


def _of_cells(page: toc.Page) -> Iterator[Original]:
    for cell in jupytext.reads(page.text, fmt="md:myst").cells:
        texts = [str(x) for case in cell.metadata.get(predictions.KEY, []) for x in case.get("options", [])]
        if cell.cell_type == "code" and "pic." in page.text:
            texts += _labels(
                cell.source, "pic." in cell.source or "hide-input" in cell.metadata.get("tags", [])
            )
        for text in texts:
            if re.search("[A-Za-z]{2}", text):
                yield Original(text, note=f"{page.name}, cell {cell.metadata.get('id', '')}")


def _labels(source: str, draws: bool) -> list[str]:
    """The texts that may reach a picture: any in a cell that draws, and elsewhere those of a loop's cases."""
    found = list(ast.walk(ast.parse(source)))
    if not draws:
        cases = [
            case for node in found if isinstance(node, ast.For) for case in getattr(node.iter, "elts", [])
        ]
        return [text for case in cases if isinstance(case, ast.Tuple) for text in _texts(case)]
    printing = [node for node in found if isinstance(node, ast.Call) and ast.unparse(node.func) == "print"]
    skipped = {each for node in printing for each in ast.walk(node)}
    skipped |= {each for node in found if isinstance(node, ast.JoinedStr) for each in node.values}
    return [text for node in found if node not in skipped for text in _texts(node)]


def _texts(node: ast.AST) -> list[str]:
    """The texts that an expression may stand for, or lists."""
    if isinstance(node, ast.IfExp):
        return _texts(node.body) + _texts(node.orelse)
    if isinstance(node, ast.List | ast.Tuple):
        return [text for each in node.elts for text in _texts(each)]
    if isinstance(node, ast.JoinedStr):
        pattern = "".join(_texts(each)[0] if _texts(each) else "{}" for each in node.values)
        return [locale.NUMBER.sub("{}", pattern)]  # As `locale.label` looks it up.
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def _source_files() -> dict[str, list[Path]]:
    areas = defaultdict(list)
    for path in sorted(_PACKAGE.rglob("*")):
        area, *below = path.relative_to(_PACKAGE).parts
        if path.suffix in (".py", ".js", ".html") and area != "_course":
            areas["page" if path.suffix == ".js" else area if below else "core"].append(path)
    return {**areas, "exercises": sorted(_paths.EXERCISES.glob("*.py"))}


def _of_file(path: Path) -> Iterator[Original]:
    source = path.read_text("utf-8")
    if path.suffix != ".py":
        for function, text in _SCRIPT_CALL.findall(source):
            noun = f"{{}} {json.loads(text)}"
            context = locale.SCRIPT if path.suffix == ".js" else "counted" if function == "counted" else ""
            yield Original(noun if function == "counted" else json.loads(text), context, path.name)
        return
    if not re.search(r"\b(tr|N_|counted)\(", source):
        return
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call) and node.args]
    for call in sorted(calls, key=lambda node: node.lineno):
        function = ast.unparse(call.func).rpartition(".")[2]
        if function == "counted" and len(call.args) > 1:
            yield from (Original(f"{{}} {noun}", "counted", path.name) for noun in _texts(call.args[1]))
        elif function in ("tr", "N_"):
            contexts = [text for each in call.keywords for text in _texts(each.value)]
            values = [f"{{{at}}} is {ast.unparse(each)}" for at, each in enumerate(call.args[1:])]
            for text in _texts(call.args[0]):
                yield Original(text, "".join(contexts), "; ".join([path.name, *values]))
