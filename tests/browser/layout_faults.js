// What a reader could not read in the notebook's outputs, measured from the layout.
() => {
  const faults = [];
  const outside = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1;
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  const overlap = (a, b) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 4;

  function* wordsOf(output) {
    const texts = document.createTreeWalker(output, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const element = texts.currentNode.parentElement;
      if (!element.checkVisibility({ visibilityProperty: true })) continue;
      for (const { 0: text, index } of texts.currentNode.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + text.length);
        const boxes = [...range.getClientRects()].filter((box) => box.width);
        if (boxes.length) yield { text, element, boxes };
      }
    }
  }

  for (const output of document.querySelectorAll(".jp-OutputArea-output")) {
    const frame = output.getBoundingClientRect();
    if (output.scrollWidth > output.clientWidth + 1) faults.push(`scrolls: ${output.innerText.slice(0, 30)}`);
    const placed = [];
    for (const { text, element, boxes } of wordsOf(output)) {
      const own = element.closest("i, pre, .cells, .widget-readout, .widget-label") ?? output;
      if (boxes.some((box) => outside(box, frame) || outside(box, own.getBoundingClientRect()))) {
        faults.push(`cut off: ${text}`);
      }
      if (text.includes("<span")) faults.push(`markup: ${text}`);
      if (boxes.length > 1 && /^[-\d][\d.,ef+-]*$/.test(text)) faults.push(`broken: ${text}`);
      const under = placed.find((other) => overlap(other.box, boxes[0]));
      if (under) faults.push(`overprinted: ${under.text} and ${text}`);
      placed.push({ text, box: boxes[0] });
    }
    for (const track of output.querySelectorAll(".lanes > .track, .noUi-base")) {
      const least = track.matches(".track") ? 170 : 60;
      if (track.checkVisibility() && track.offsetWidth < least) faults.push(`squeezed: ${track.className}`);
    }
    for (const axis of output.querySelectorAll(".axis")) {
      if (axis.checkVisibility() && [...wordsOf(axis)].length < 2) faults.push(`no scale: ${axis.textContent}`);
    }
  }
  return faults;
}
