/** An element whose string children are always text, never markup. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

export const byId = (id) => document.getElementById(id);
export const readData = (id) => JSON.parse(byId(id).textContent);
export const fill = (sentence, values) => interpolate(sentence, values, true);

// Safari reports the key that ends a composition only by this code.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export const page = readData("page-data");

let timer;

/** Errors stay until the next message; anything else fades. */
export function tell(content, tone = "success") {
  clearTimeout(timer);
  byId("toast").replaceChildren(...(content ? [h("p", { class: `notice ${tone}` }, content)] : []));
  if (tone !== "error") timer = setTimeout(() => byId("toast").replaceChildren(), 4000);
}
