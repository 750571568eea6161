// Turns a key press into an action and its value. templates/review/help.html lists the same keys.
import { isComposing } from "./dom.js";

const KEYS = {
  enter: ["save"],
  c: ["findCharge"],
  "/": ["findCharge"],
  l: ["findArticle"],
  t: ["term"],
  n: ["notGuilty"],
  m: ["take", "model"],
  o: ["take", "court"],
  a: ["side", 0],
  b: ["side", 1],
  j: ["move", 1],
  arrowright: ["move", 1],
  k: ["move", -1],
  arrowleft: ["move", -1],
  q: ["mark", "criminal"],
  w: ["mark", "target"],
  e: ["mark", "intentionality"],
  r: ["mark", "behavior"],
  x: ["clear"],
  v: ["nextOnly"],
  escape: ["leaveClause"],
  d: ["judgment"],
  s: ["skip"],
  f: ["flag"],
  u: ["undo"],
  "?": ["help"],
};

export function actionFor(event) {
  if (isComposing(event) || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return null;
  if (event.target.closest("input, textarea, select, dialog, .site-header")) return null;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return null;
  // By position, since Shift turns a digit into a sign.
  const digit = /^Digit([1-5])$/.exec(event.code)?.[1] ?? /^[1-5]$/.exec(event.key)?.[0];
  const action = digit ? ["candidate", digit - 1] : KEYS[event.key.toLowerCase()];
  // A key that is held down must not accept case after case unread.
  return action && (!event.repeat || action[0] === "move") ? action : null;
}
