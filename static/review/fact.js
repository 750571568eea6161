// Draws the fact. Its text nodes hold the fact and nothing else, so that a selection gives exact offsets.
import { h, page } from "./dom.js";
import { spanSource } from "./labels.js";

const ELEMENTS = Object.keys(page.elements);

/** For each character, the last of `ranges` that holds it. */
function indexed(ranges, length) {
  const at = new Array(length);
  for (const range of ranges) at.fill(range, range.start, range.end);
  return at;
}

export function drawFact(container, { characters, clauses, marks, evidence, sources }) {
  const size = characters.length;
  const [clauseAt, markAt] = [indexed(clauses, size), indexed(marks, size)];
  const spanAt = ELEMENTS.map((element) => indexed(evidence.filter((span) => span.element === element), size));
  const bounds = [...clauses, ...marks, ...evidence].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, size, ...bounds])].sort((a, b) => a - b);

  const drawn = document.createDocumentFragment();
  let parent = drawn;
  cuts.slice(0, -1).forEach((start, index) => {
    const [clause, mark] = [clauseAt[start], markAt[start]];
    if (!clause) parent = drawn;
    else if (clause.start === start) parent = drawn.appendChild(h("span", { "data-clause": clause.index }));

    let run = characters.slice(start, cuts[index + 1]).join("");
    if (mark) run = h("span", { class: "quiet-mark", title: mark.title }, run);
    for (const at of spanAt) {
      const span = at[start];
      if (!span) continue;
      run = h("span", { class: `evidence ${span.element}` }, run);
      const source = spanSource(span, sources);
      // A highlight that goes on after a mere comma is not named again.
      const before = at[start - 1] ?? at[start - 2];
      if (before && spanSource(before, sources) === source) continue;
      parent.append(h("span", { class: `tag ${span.element} by-${source}`, "data-label": page.elements[span.element] }));
    }
    parent.append(run);
  });
  container.replaceChildren(drawn);
}

/** The selected part of the fact, in code points, or null. */
export function selectedRange(container) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(container)) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const offset = (node, position) => {
    const before = document.createRange();
    before.selectNodeContents(container);
    const side = before.comparePoint(node, position);
    if (side === 0) before.setEnd(node, position);
    return side < 0 ? 0 : [...before.toString()].length;
  };
  const range = { start: offset(startContainer, startOffset), end: offset(endContainer, endOffset) };
  return range.start < range.end ? range : null;
}
