// All that a reader chooses is kept after the # of the page's address, so that a link shows the same view.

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

// go makes a step that the browser's Back button undoes.
function go(changes) {
  history.pushState(null, "", addressWith(changes));
  dispatchEvent(new Event("popstate"));
}

// remember notes a choice that is already on the screen.
function remember(changes) {
  history.replaceState(null, "", addressWith(changes));
  dispatchEvent(new Event("remembered"));
}

function link(selector, changes, ...content) {
  // Searching and sorting change the address after the link is made.
  const refresh = (event) => event.currentTarget.setAttribute("href", addressWith(changes));
  return el(`a${selector}`, { href: addressWith(changes), onclick: refresh, onfocus: refresh }, content);
}
