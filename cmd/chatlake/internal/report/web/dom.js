// Elements are built one by one, and strings only ever become text nodes, so no data can turn into markup.

// el("a.name", {href}, children...) makes an element. The attributes may be left out.
function el(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, content);
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

// fill replaces an element's children, and skips those that a condition left empty.
function fill(element, ...content) {
  const children = document.createDocumentFragment();
  for (const child of content.flat(Infinity)) {
    if (child != null && child !== false && child !== "") children.append(child);
  }
  element.replaceChildren(children);
  return element;
}

const byId = (id) => document.getElementById(id);
const note = (...content) => el("p.note", ...content);
const emptyCard = (...content) => el("p.card.empty", ...content);

// bar repeats a figure that stands beside it, so a screen reader skips it.
function bar(share, { part = 0, mark } = {}) {
  const piece = (selector, property, value) => {
    const span = el(selector);
    span.style[property] = `${100 * value}%`;
    return span;
  };
  return el("span.bar", { "aria-hidden": "true" },
    piece("span.whole", "width", share),
    piece("span.part", "width", part),
    mark !== undefined && piece("span.mark", "left", mark));
}
