"""Search in Chinese, which has no spaces between its words.

The index has each character and each pair of neighbours, and a query asks for all of its pairs. So any word
is found, where a dictionary would have to cut the text and the query in the same places.
"""

import re

from sphinx.search.en import SearchEnglish

_HAN = "\\u4e00-\\u9fff"


class SearchChinese(SearchEnglish):
    lang = "zh"
    js_splitter_code = f"""
var splitQuery = (query) => (query.normalize("NFKC").match(/[{_HAN}]+|\\w+/g) ?? []).flatMap((run) =>
  /^\\w/.test(run) || run.length === 1 ? [run] : [...run.slice(1)].map((second, at) => run[at] + second));
"""

    def split(self, input: str) -> list[str]:
        words = re.findall(r"\w+", input, re.ASCII)
        for run in re.findall(f"[{_HAN}]+", input):
            words += [*run, *map(str.__add__, run, run[1:])]
        return words
