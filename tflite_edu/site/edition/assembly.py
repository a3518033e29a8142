"""Make an ordinary book from a course folder, in a scratch place. The build and `lab` then need no more."""

import contextlib
import dataclasses
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import jupytext
import yaml
from markupsafe import escape

from tflite_edu import _paths
from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.course import current_edition, toc
from tflite_edu.course.current_edition import CHAPTERS, EXERCISES, Outline, PageOutline
from tflite_edu.grading import catalog, chapters
from tflite_edu.site.edition import EditionError, contents, error_at, error_in, links, publishing
from tflite_edu.site.edition.contents import Edition, ListedPage
from tflite_edu.site.reference.pages import FOLDER as REFERENCE

_CELL = re.compile(r"^`{3,}\{code-cell\}", re.MULTILINE)
_NOTEBOOK_HEADER = re.compile(r"---\n(?:(?!---).*\n)*.*(format_name|file_format): *['\"]?myst")


@dataclass(frozen=True)
class AssembledEdition:
    edition: Edition
    outline: Outline
    published: dict[str, bytes]  # All that leaves the course folder, by its path there, and the outline.
    scratch: Path

    @property
    def book(self) -> Path:
        return self.scratch / "book"

    @property
    def config(self) -> Path:
        return self.scratch / "_config.yml"

    @property
    def copy(self) -> Path:
        """Holds `published`. Nothing that runs for the edition is told of the course folder itself."""
        return self.scratch / "edition"

    @property
    def environment(self) -> dict[str, str]:
        return {current_edition.VARIABLE: str(self.copy), "PYTHONSTARTUP": str(self.scratch / "start.py")}

    def with_real_paths(self, messages: str) -> str:
        for listed in self.edition.pages:
            messages = messages.replace(str(self.book / f"{listed.page.name}.md"), str(listed.path))
        return messages.replace(str(self.book), str(self.edition.folder / CHAPTERS))

    def left_out(self) -> list[str]:
        """What the instructor may expect to be published, and no listed chapter names."""
        folder = self.edition.folder
        names = [f"{CHAPTERS}/{name}" for name in publishing.files_in(folder / CHAPTERS)]
        names += [f"{CHAPTERS}/{path.name}" for path in (folder / CHAPTERS).glob("*.md")]
        names += [f"{EXERCISES}/{name}.py" for name in current_edition.sets_in(folder / EXERCISES)]
        return sorted(set(names) - self.published.keys())


@contextlib.contextmanager
def assembled(folder: Path) -> Iterator[AssembledEdition]:
    """Inside the block, this edition is the current one."""
    edition = _without_links_to_drafts(contents.read(folder))
    sets = publishing.own_sets(edition)
    outline = Outline(edition.title, [_outline(edition, listed) for listed in edition.pages])
    own = {name: folder / CHAPTERS / name for page in outline.pages for name in page.linked + page.data}
    paths = [*sets.values(), *own.values()]
    published = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    published |= {
        f"{CHAPTERS}/{each.path.name}": each.page.text.encode() for each in edition.pages if each.is_own
    }
    stored = {"version": current_edition.VERSION, **dataclasses.asdict(outline)}
    published[current_edition.OUTLINE] = files.json_bytes(stored)
    published[contents.FILE] = _without_comments(edition)

    with tempfile.TemporaryDirectory(prefix="tflite-edu-edition-", ignore_cleanup_errors=True) as scratch:
        result = AssembledEdition(edition, outline, published, Path(scratch).resolve())
        _write(result.copy, published)
        _write(result.book, {name: published[f"{CHAPTERS}/{name}"] for name in own} | _book(edition))
        result.config.write_bytes(_yaml(_config(edition)))
        _provide_data(result)
        with current_edition.using(result.copy):
            for listed in edition.pages:
                if listed.is_own:
                    _check_chapter(listed)
            yield result


def _without_links_to_drafts(edition: Edition) -> Edition:
    """A workspace's copy lacks the instructor's unlisted chapters, so a link to one would be broken there."""
    names = {path.stem for path in (edition.folder / CHAPTERS).glob("*.md")}
    names -= {each.page.name for each in edition.pages}
    drafts = {name: name for name in names}  # Not even a title is published.

    def unlinked(listed: ListedPage) -> ListedPage:
        text = links.without(listed.page.text, drafts, {})
        return dataclasses.replace(listed, page=dataclasses.replace(listed.page, text=text))

    pages = (unlinked(each) if each.is_own else each for each in edition.pages)
    return dataclasses.replace(edition, pages=tuple(pages))


def _outline(edition: Edition, listed: ListedPage) -> PageOutline:
    linked, data = publishing.linked_files(edition, listed), publishing.data_files(edition, listed)
    return PageOutline(listed.page.name, listed.page.title, catalog.marked(listed.page), linked, data)


def _without_comments(edition: Edition) -> bytes:
    """The instructor's notes in edition.yml are not for students."""
    entries: list[object] = []
    for part, group in groupby(edition.pages[1:], lambda each: each.page.part):
        entries += [{"part": part}] if part else []
        entries += [f"{CHAPTERS}/{each.path.name}" if each.is_own else each.page.name for each in group]
    author = {"author": edition.author} if edition.author else {}
    return _yaml({"version": contents.VERSION, "title": edition.title, **author, "chapters": entries})


def _book(edition: Edition) -> dict[str, bytes]:
    """The pages, the table of contents and the look. An edition has one order, and so no routes."""
    families = [
        toc.Page(f"{REFERENCE}/{path.stem}", path.read_text("utf-8"))
        for path in (_paths.BOOK / REFERENCE).glob("*.md")
    ]
    kept = {each.page.name for each in edition.pages}
    if any(map(_is_reference, edition.pages)):
        kept |= {page.name for page in families}
    known = [*contents.our_pages().values(), *families]
    dropped = {page.name: page.title for page in known if page.name not in kept}
    replaced = {each.page.name: each.page.title for each in edition.pages if each.is_own}

    texts = {page.name: page.text for page in families if page.name in kept}
    for listed in edition.pages:
        if listed.is_own:
            _check_links(listed, kept | dropped.keys())
        texts[listed.page.name] = listed.page.text
    look = {f"_static/{name}": data for name, data in toc.assets(_paths.BOOK / "_static").items()}
    pages = {f"{name}.md": text.encode() for name, text in texts.items()}
    lists = {toc.FILE: _yaml(_toc(edition)), links.DROPPED_FILE: files.json_bytes([dropped, replaced])}
    return toc.assets(_paths.BOOK) | look | pages | lists


def _is_reference(listed: ListedPage) -> bool:
    return listed.page.name == REFERENCE and not listed.is_own


def _toc(edition: Edition) -> dict[str, object]:
    def entry(listed: ListedPage) -> dict[str, object]:
        sections = {"sections": [{"glob": f"{REFERENCE}/*"}]} if _is_reference(listed) else {}
        return {"file": listed.page.name, **sections}

    parts = [
        {**({"caption": part} if part else {}), "chapters": list(map(entry, group))}
        for part, group in groupby(edition.pages[1:], lambda each: each.page.part)
    ]
    return {"format": "jb-book", "root": contents.WELCOME, "parts": parts}


def _config(edition: Edition) -> dict[str, object]:
    config = yaml.safe_load(_paths.BOOK_CONFIG.read_bytes())
    credit = f"Based on <cite>{config['title']}</cite>, by {config['author']}."
    config["html"]["extra_footer"] = f"{credit} {config['html']['extra_footer']}"
    config["title"] = edition.title
    # The theme writes these two into the page as they are.
    config["author"] = str(escape(edition.author))
    config["sphinx"]["config"]["html_theme_options"]["logo"]["text"] = str(escape(edition.title))
    return config


def _provide_data(result: AssembledEdition) -> None:
    """The build runs each chapter in an empty folder. Its kernel starts by copying the data there."""
    names = {name for page in result.outline.pages for name in page.data}
    data = result.scratch / "data"
    data.mkdir()
    _write(data, {name: result.published[f"{CHAPTERS}/{name}"] for name in names})
    code = f"__import__('shutil').copytree({str(data)!a}, '.', dirs_exist_ok=True)\n"
    Path(result.environment["PYTHONSTARTUP"]).write_text(code, "utf-8")


def _check_links(listed: ListedPage, pages: set[str]) -> None:
    for link in links.find(listed.page.text):
        if link.is_page and link.path.removesuffix(".md") not in pages:
            problem = f"the link to {link.path} is broken: neither you nor we have such a chapter"
            raise error_in(listed.path, listed.page.text, link.start, problem)


def _check_chapter(listed: ListedPage) -> None:
    """Faults that the build would report without the true line, and `lab` not at all."""
    text = listed.page.text
    if not re.search("^# ", links.split(text)[0], re.MULTILINE):
        raise error_at(listed.path, 1, "the page needs a title, on a line that starts with `# `")
    if (cell := _CELL.search(text) or catalog.MARKER.search(text)) and not _NOTEBOOK_HEADER.match(text):
        header = "---\njupytext: {text_representation: {extension: .md, format_name: myst}}\n"
        header += "kernelspec: {name: python3, display_name: Python 3}\n---"
        raise error_in(listed.path, text, cell.start(), f"a page with cells must start with\n{header}")
    for marker in catalog.MARKER.finditer(text):
        try:
            chapters.expand(marker[0])
        except UserError as error:
            raise error_in(listed.path, text, marker.start(), str(error)) from None
    try:
        jupytext.reads(text, fmt="md:myst")
    except Exception as error:  # Its parsers share no base class. Their messages name the line.
        raise EditionError(f"{listed.path}: {error}") from None


def _yaml(data: object) -> bytes:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, encoding="utf-8")


def _write(folder: Path, members: Mapping[str, bytes]) -> None:
    for name, data in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
