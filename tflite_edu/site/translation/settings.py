"""Jupyter Book's settings for one language. Sphinx reads its language before it loads any extension."""

from pathlib import Path

import yaml

from tflite_edu import locale
from tflite_edu.common import files
from tflite_edu.locale import tr

SPHINX_NAMES = {locale.ENGLISH: "en", "zh": "zh_CN"}


def write(config: Path, folder: Path, language: str) -> Path:
    """Make the folder, and return the file of settings with which to build in it."""
    folder.mkdir()
    if language == locale.ENGLISH:
        return config
    settings = yaml.safe_load(config.read_bytes())
    sphinx = settings["sphinx"]["config"]
    logo = sphinx["html_theme_options"]["logo"]
    with locale.using(language):
        for owner, key in [(settings, "title"), (settings, "author"), (logo, "text")]:
            owner[key] = locale.label(owner[key])
        origin = tr("An AI model translated this edition. The first page says how to send a correction.")
        settings["html"]["extra_footer"] = f"{origin}<br>{locale.label(settings['html']['extra_footer'])}"
        sphinx |= {"nb_code_prompt_show": tr("Show the code"), "nb_code_prompt_hide": tr("Hide the code")}
    sphinx |= {"language": SPHINX_NAMES[language], "html_search_language": language}
    files.write(folder / config.name, yaml.safe_dump(settings).encode())
    return folder / config.name
