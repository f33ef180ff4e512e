// Builds and updates the page. A string is always text, never markup.

const HANDLERS = ["onclick", "onsubmit", "oninput", "onchange"];

const builder =
  (create) =>
  (selector, ...contents) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag || "div");
    const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element[name] = value;
      else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
    }
    element.classList.add(...classes);
    if (!element.classList.length) element.removeAttribute("class");
    element.append(...present(contents));
    return element;
  };

/** `h("a.button", { href }, "Text")`. Children may be nested lists; null and false are left out. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

const isPresent = (value) => value !== null && value !== undefined && value !== false;
const present = (contents) => contents.flat(Infinity).filter(isPresent);

/**
 * Make `parent` hold `contents`, changing only what differs, so that focus and selection survive.
 * An element with a new `data-key` is made afresh, which plays its animation.
 */
export function show(parent, ...contents) {
  patchChildren(parent, h("", ...present(contents)));
}

function patchChildren(parent, model) {
  const unused = Map.groupBy(parent.childNodes, identity);
  const children = [...model.childNodes].map((wanted) => {
    const node = unused.get(identity(wanted))?.shift();
    return node ? patch(node, wanted) : wanted;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  children.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place]);
  });
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key}`;

function patch(node, model) {
  if (node instanceof Text) {
    if (node.data !== model.data) node.data = model.data;
    return node;
  }
  if (node instanceof HTMLDetailsElement) model.open = node.open; // the reader's choice
  for (const name of node.getAttributeNames()) {
    if (!model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  for (const handler of HANDLERS) node[handler] = model[handler];
  patchChildren(node, model);
  return node;
}
