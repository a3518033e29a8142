"""Take pictures as a notebook does, and read them back from their HTML."""

import base64
import io
import re

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image


class Screen:
    def __init__(self):
        self.outputs, self.draws = {}, 0

    def display(self, value, display_id=None, update=False):
        assert update == (display_id in self.outputs)
        self.outputs[display_id or len(self.outputs)] = (repr(value), value._repr_html_())
        self.draws += 1

    @property
    def words(self):
        return list(self.outputs.values())[-1][0]

    def select(self, selector):
        """In the last output. `.cell` stands for `.tfx-pic-cell`."""
        soup = BeautifulSoup(list(self.outputs.values())[-1][1], "html.parser")
        return soup.select(selector.replace(".", ".tfx-pic-"))

    def texts(self, selector):
        return [each.get_text() for each in self.select(selector)]

    def pixels(self):
        files = [base64.b64decode(each["src"].partition(",")[2]) for each in self.select("img")]
        return [np.array(Image.open(io.BytesIO(each))) for each in files]

    def data(self, selector, log=False):
        """The points of a path, in the units that the plot's own tick labels give."""
        [path] = self.select(f".marks {selector}")
        width, height = map(float, self.select(".marks")[0]["viewbox"].split()[2:])
        places = np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path["d"]), float)
        xs = self._along("x", "left", places[:, 0] / width, False)
        return xs, self._along("y", "bottom", 1 - places[:, 1] / height, log)

    def _along(self, axis, side, fractions, log):
        ticks = self.select(f".{axis}")
        places = [float(re.search(rf"{side}:(.*?)%", each["style"])[1]) / 100 for each in ticks]
        values = np.array([float(each.get_text()) for each in ticks])
        found = np.polyval(np.polyfit(places, np.log10(values) if log else values, 1), fractions)
        return 10**found if log else found
