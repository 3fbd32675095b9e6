// Finding words in the documents, and painting them without touching the page's elements.

const articles = $$("article");
const texts = new Map();

function textOf(article) {
  if (!texts.has(article)) texts.set(article, $(".text", article).textContent);
  return texts.get(article);
}

function patternOf(words, { anyCase = true, wholeWords = false } = {}) {
  const escaped = plain(words).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const loose = escaped.replaceAll("-", "[-‐-―−]").replaceAll(" ", "\\s+");
  const exact = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const either = `(?:${loose}|${exact})`;
  const source = wholeWords ? `(?<![\\p{L}\\p{N}])${either}(?![\\p{L}\\p{N}])` : either;
  return new RegExp(source, anyCase ? "giu" : "gu");
}

function* rangesOf(pattern) {
  for (const article of articles) {
    let walker, node;
    let nodeStart = 0;
    const placeOf = (offset) => {
      walker ??= document.createTreeWalker($(".text", article), NodeFilter.SHOW_TEXT);
      node ??= walker.nextNode();
      for (; offset > nodeStart + node.length; node = walker.nextNode()) nodeStart += node.length;
      return [node, offset - nodeStart];
    };
    for (const match of textOf(article).matchAll(pattern)) {
      const [startContainer, startOffset] = placeOf(match.index);
      const [endContainer, endOffset] = placeOf(match.index + match[0].length);
      yield new StaticRange({ startContainer, startOffset, endContainer, endOffset });
    }
  }
}

function paint(name, ranges) {
  if (!CSS.highlights) return;
  const highlight = new Highlight();
  for (const range of ranges) highlight.add(range);
  CSS.highlights.set(name, highlight);
}
