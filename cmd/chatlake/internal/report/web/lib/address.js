// All that a reader chooses is kept after the # of the page's address, so that a link shows the same view.

const DOUBLE_CLICK_MS = 1000;
let steppedAt = -Infinity;

const chosen = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

// addressWith gives the address with some choices changed. Null removes a choice.
function addressWith(changes) {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) choices.delete(name);
    else choices.set(name, value);
  }
  return `#${choices}`;
}

// go makes a step that the browser's Back button undoes, to the same place on the page.
function go(changes, state = {}) {
  history.replaceState({ ...history.state, scroll: scrollY, focus: document.activeElement.id || undefined }, "");
  history.pushState(state, "", addressWith(changes));
  dispatchEvent(new Event("popstate"));
  steppedAt = performance.now();
}

// remember notes a choice without a step.
const remember = (changes) => history.replaceState({ ...history.state, scroll: scrollY }, "", addressWith(changes));

function link(selector, attributes, changes, ...content) {
  function follow(event) {
    // Searching and sorting change the address after the link is made.
    event.currentTarget.setAttribute("href", addressWith(changes));
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes, { opensTopic: "topic" in changes });
  }
  return el(`a${selector}`, { ...attributes, href: addressWith(changes), onclick: follow }, content);
}

// withoutTable removes the search, the order and the length of a table.
const withoutTable = (name) => ({ [name]: null, [`${name}-sort`]: null, [`${name}-rows`]: null });
const choiceOfTopic = (id) => ({ topic: id, ...withoutTable("affected") });
const choiceOfOrganization = (id) => ({ org: id, ...withoutTable("organizations"), ...withoutTable("affected") });

const closeTopic = () => (history.state?.opensTopic ? history.back() : go(choiceOfTopic(null)));
