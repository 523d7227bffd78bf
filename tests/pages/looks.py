"""Checks on what is really drawn: sizes, overflow, and contrast against the pixels behind each text."""

import io

import numpy as np
from PIL import Image

from tests.pages.tablet import LANDSCAPE, PHONE, PORTRAIT

MISFITS = """async () => {
  await new Promise(requestAnimationFrame);
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const name = (node) => node.ariaLabel || node.textContent || node.outerHTML.slice(0, 60);
  const found = [];
  for (const node of root.querySelectorAll("button, a, input, select, summary")) {
    const { width, height, left, right } = node.getBoundingClientRect();
    if (!node.checkVisibility()) continue;
    if (Math.min(width, height) < 43.99) found.push(`too small, ${width} × ${height}: ${name(node)}`);
    if (left < 0 || right > innerWidth + 0.5) found.push(`off the side: ${name(node)}`);
    const words = node.ariaLabel || node.textContent.trim() || node.querySelector("img")?.alt;
    if (!words && !node.labels?.length) found.push(`no name: ${name(node)}`);
  }
  for (const node of document.querySelectorAll("html, main, .scene, .dialog-body, .cast, .dock button")) {
    if (node.scrollWidth > node.clientWidth + 1) found.push(`too wide: ${node.className || node.localName}`);
  }
  const walker = document.createTreeWalker(root.body ?? root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement.closest(".unseen")) continue;
    for (const word of walker.currentNode.data.matchAll(/(?<!\\S)[A-Za-z]{2,10}(?!\\S)/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top));
      if (lines.size > 1) found.push(`a word is split: ${word[0]}`);
    }
  }
  const scene = document.querySelector(".scene");
  if (scene?.scrollHeight > scene?.clientHeight + 12) found.push("the stage doesn't show everything");
  return found;
}"""

TEXTS = """() => {
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement, range = new Range();
    if (!node.data.trim() || parent.closest(":disabled, .unseen, svg, .out-of-touch main")) continue;
    range.selectNode(node);
    const style = getComputedStyle(parent), size = parseFloat(style.fontSize);
    for (const { x, y, width, height } of range.getClientRects()) {
      const box = [x, y + height * 0.3, x + width, y + height * 0.7];
      const corners = [[box[0] + 1, box[1]], [box[2] - 1, box[3]]];
      if (!corners.every((at) => parent.contains(document.elementFromPoint(...at)))) continue;
      const large = size >= 24 || (size >= 18.67 && style.fontWeight >= 700);
      texts.push({ words: node.data, colour: style.color.match(/[\\d.]+/g).map(Number), box, large });
    }
  }
  const blank = new CSSStyleSheet();
  blank.replaceSync("* { -webkit-text-fill-color: transparent !important }");
  document.adoptedStyleSheets = [blank];
  return texts;
}"""


def luminance(rgb):
    channels = np.asarray(rgb, float) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def faint_texts(page):
    """Texts short of WCAG AA: 4.5 to 1, or 3 to 1 if large, against the worst of their background."""
    texts = page.evaluate(TEXTS)
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=95, caret="initial"))))
    page.evaluate("document.adoptedStyleSheets = []")
    assert texts, "no text was found to check"
    faint = []
    for text in texts:
        left, top, right, bottom = (round(edge) for edge in text["box"])
        behind = luminance(pixels[top : bottom + 1, left : right + 1]).ravel() + 0.05
        ink = luminance(text["colour"][:3]) + 0.05
        ratio = np.percentile(np.maximum(ink / behind, behind / ink), 10)
        if ratio < (3 if text["large"] else 4.5):
            faint.append(f"contrast {ratio:.1f}: {text['words']}")
    return faint


def inspect(tablet, name):
    """Check the screen at all three sizes."""
    page, faults = tablet.page, []
    for size in (PHONE, PORTRAIT, LANDSCAPE):
        page.set_viewport_size(size)
        faults += [f"{name} at {size['width']}: {fault}" for fault in page.evaluate(MISFITS)]
        tablet.save(name)
    return faults + [f"{name}: {fault}" for fault in faint_texts(page)]
