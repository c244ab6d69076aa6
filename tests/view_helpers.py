"""Kernels whose tiling and timing are known in advance, and a reader for the views' HTML."""

from functools import cache
from html.parser import HTMLParser

import numpy as np
from helpers import build

from hub_kernel_ext import KernelError, Mismatch

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;

// Core b takes `share` elements from b * stride, and computes y = 2x, `rounds` times over.
struct Plan { uint32_t length, share, stride, tile, buffers, rounds; int32_t bad_core, bad_tile; };

__global__ __vector__ void twice(GM_ADDR x, GM_ADDR y, Plan plan) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, plan.buffers, plan.tile * sizeof(float));
  pipe.InitBuffer(outputs, plan.buffers, plan.tile * sizeof(float));
  GlobalTensor<float> gx, gy;
  gx.SetGlobalBuffer((__gm__ float*)x);
  gy.SetGlobalBuffer((__gm__ float*)y);
  const uint32_t begin = GetBlockIdx() * plan.stride, end = min(begin + plan.share, plan.length);
  for (uint32_t at = begin, tile = 0; at < end; at += plan.tile, ++tile) {
    const uint32_t count = min(plan.tile, end - at);
    const DataCopyExtParams bytes{1, count * 4, 0, 0, 0};
    LocalTensor<float> in = inputs.AllocTensor<float>();
    DataCopyPad(in, gx[at], bytes, {});
    inputs.EnQue(in);
    in = inputs.DeQue<float>();
    LocalTensor<float> out = outputs.AllocTensor<float>();
    const bool bad = (plan.bad_core == GetBlockIdx() || plan.bad_core == -2) && plan.bad_tile == tile;
    for (uint32_t round = 0; round < plan.rounds; ++round) {
      Muls(out, in, bad ? 3.0f : 2.0f, count);  // <-
    }
    outputs.EnQue(out);
    inputs.FreeTensor(in);
    out = outputs.DeQue<float>();
    DataCopyPad(gy[at], out, bytes);
    outputs.FreeTensor(out);
  }
}

// Each core copies one 16 x 32 block of a matrix with 64 columns.
__global__ __vector__ void blocks(GM_ADDR x, GM_ADDR y) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> scratch;
  pipe.InitBuffer(scratch, 16 * 32 * sizeof(float));
  const uint32_t corner = GetBlockIdx() / 2 * 16 * 64 + GetBlockIdx() % 2 * 32;
  GlobalTensor<float> gx, gy;
  gx.SetGlobalBuffer((__gm__ float*)x + corner);
  gy.SetGlobalBuffer((__gm__ float*)y + corner);
  DataCopy(scratch.Get<float>(), gx, DataCopyParams{16, 4, 4, 0});
  SetFlag<HardEvent::MTE2_MTE3>(0);
  WaitFlag<HardEvent::MTE2_MTE3>(0);
  DataCopy(gy, scratch.Get<float>(), DataCopyParams{16, 4, 0, 4});
}

__global__ __vector__ void markup(GM_ADDR y) {
  AscendC::printf("<script>alert('printed')</script>\\n");
  GlobalTensor<float> gy;
  gy.SetGlobalBuffer((__gm__ float*)y);
  gy.SetValue(4000, 1.0f);  // '><img src=x onerror=alert(1)>
}
"""


@cache
def kernels():
    return build(SOURCE)


def outcome(action):
    """The run, also when it failed or its values are wrong."""
    try:
        return action()
    except (KernelError, Mismatch) as error:
        return error.run


def run_twice(length=4096, cores=8, tile=128, **changes):
    share = -(-length // cores)
    plan = {"length": length, "share": share, "stride": changes.get("share", share), "tile": tile}
    plan |= {"buffers": 2, "rounds": 1, "bad_core": -1, "bad_tile": -1} | changes
    x = np.arange(1, length + 1, dtype=np.float32)
    y = np.zeros_like(x)
    return kernels().twice[cores](x[: plan.pop("cut", length)], y, plan).expect(y, 2 * x)


def twice(*arguments, **changes):
    return outcome(lambda: run_twice(*arguments, **changes))


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    @property
    def text(self):
        return "".join(c if isinstance(c, str) else c.text for c in self.children if getattr(c, "tag", "") != "style")

    def find(self, tag=None, look=None):
        found = []
        for child in self.children:
            if isinstance(child, Element):
                looks = child.attributes.get("class", "").split()
                found += [child] * (tag in (None, child.tag) and look in (None, *looks)) + child.find(tag, look)
        return found

    def panel(self, name):
        (panel,) = (each for each in self.find("details") if each.find("summary")[0].text == name)
        return panel

    def open_panels(self):
        return [each.find("summary")[0].text for each in self.find("details") if "open" in each.attributes]

    def tooltips(self, look=None):
        return [each.attributes["title"] for each in self.find("span", look) if "title" in each.attributes]

    def bars(self, look):
        """Left and right edges, in percent of the track."""
        edges = []
        for bar in (bar for mark in self.find("span", look) if "title" in mark.attributes for bar in mark.find("i")):
            style = dict(item.split(":") for item in bar.attributes["style"].split(";"))
            left, width = (float(style[key].rstrip("%")) for key in ("left", "width"))
            edges.append((left, left + width))
        return sorted(edges)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("page", ())]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, attributes)
        self.open[-1].children.append(element)
        self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def html_of(shown):
    if hasattr(shown, "_repr_html_"):
        return shown._repr_html_()
    return (shown if isinstance(shown, dict) else shown._repr_mimebundle_())["text/html"]


def page(shown):
    """The elements of a run, a view or a bundle."""
    reader = _Reader()
    reader.feed(html_of(shown))
    (root,) = reader.open
    return root
