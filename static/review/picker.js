// Finds a charge by its Chinese or English name, its pinyin initials or its article.
import { byId, h, isComposing, page } from "./dom.js";

const SHOWN = 40;
const [dialog, input, list] = ["picker", "picker-query", "picker-options"].map(byId);
let request;
let options = [];
let active = 0;

function normalised(text) {
  const bare = text.normalize("NFKC").toLowerCase().replace(/[\s']/g, "");
  return bare.replace(/^第?(\d+)条?(?:之([一二三四五六]))?$/, (_, number, addition) =>
    addition ? `${number}-${"一二三四五六".indexOf(addition) + 1}` : number,
  );
}

/** Lower is better; Infinity is no match. 贩卖毒品 finds 走私、贩卖、运输、制造毒品 by its characters in order. */
function distance(text, query) {
  if (text === query) return 0;
  if (text.startsWith(query)) return 1;
  return text.includes(query) ? 2 : Infinity;
}

function inOrder(text, query) {
  let position = 0;
  return [...query].every((character) => (position = text.indexOf(character, position) + 1) > 0);
}

function rank(charge, query) {
  if (/^\d/.test(query)) {
    const article = charge.articles.find((each) => each === query) ?? charge.articles.find((each) => each.startsWith(query));
    return { article, score: article ? distance(article, query) : Infinity };
  }
  const name = query.replace(/(.)罪$/, "$1");
  const score = Math.min(
    distance(charge.name, name),
    distance(charge.initials, query),
    distance(normalised(charge.english), query) + 0.5,
    inOrder(charge.name, name) || inOrder(charge.initials, query) ? 3 : Infinity,
  );
  return { score };
}

/** Every article that begins so, with its charges, if it has any. */
function numbered(query) {
  const chargesOf = (article) => page.charges.filter((each) => each.official && each.articles.includes(article));
  return page.articles
    .filter((article) => article.startsWith(query))
    .slice(0, SHOWN)
    .map((article) => ({ article, name: chargesOf(article).map(({ name }) => name).join("；"), successors: [] }));
}

function matches(query) {
  if (request.kind === "article" && /^\d/.test(query)) return numbered(query);
  const order = ({ name }) => request.likely.indexOf(name) + 1 || request.likely.length + 1;
  const found = page.charges
    .map((charge) => ({ ...charge, ...(query ? rank(charge, query) : { score: 0 }) }))
    .filter(({ score }) => score < Infinity)
    .sort((a, b) => a.score - b.score || order(a) - order(b) || b.official - a.official || a.name.length - b.name.length);
  if (request.kind === "charge") return found.slice(0, SHOWN);
  const articles = found.flatMap((charge) => charge.articles.map((article) => ({ ...charge, article })));
  return articles.filter((each, index) => articles.findIndex(({ article }) => article === each.article) === index).slice(0, SHOWN);
}

function activate(index) {
  list.children[active]?.setAttribute("aria-selected", false);
  active = Math.max(0, Math.min(options.length - 1, index));
  list.children[active]?.setAttribute("aria-selected", true);
  list.children[active]?.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
}

function search() {
  options = matches(normalised(input.value));
  list.replaceChildren(
    ...options.map((option, index) =>
      h(
        "li",
        { role: "option", id: `option-${index}`, "data-index": index },
        h("span", { class: "number muted" }, option.article ?? option.articles.join(", ")),
        h(
          "span",
          {},
          option.name,
          request.chosen.includes(request.kind === "charge" ? option.name : option.article) && " ✓",
          h("span", { class: "muted small" }, " ", option.english, option.successors.length > 0 && ` → ${option.successors.join("；")}`),
        ),
      ),
    ),
  );
  list.hidden = !options.length;
  byId("picker-none").hidden = options.length > 0;
  activate(0);
}

function choose(index, add) {
  if (!options[index]) return;
  dialog.close();
  request.choose(options[index], add);
}

/** `kind` is "charge" or "article"; `likely` charges come first; `choose` gets the option and whether to add it. */
export function pick(details) {
  request = details;
  byId("picker-title").textContent = request.kind === "charge" ? gettext("Find a charge") : gettext("Find an article");
  input.value = "";
  dialog.showModal();
  search();
}

input.addEventListener("input", search);
input.addEventListener("keydown", (event) => {
  if (isComposing(event)) return;
  if (event.key === "Enter") choose(active, event.shiftKey);
  else if (event.key === "ArrowDown") activate(active + 1);
  else if (event.key === "ArrowUp") activate(active - 1);
  else return;
  event.preventDefault();
});
list.addEventListener("click", (event) => choose(event.target.closest("li")?.dataset.index, event.shiftKey));
