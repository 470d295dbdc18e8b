// Each file in sections/ adds its sections, and they stand on the page in the order of their files' names.

const SECTIONS = [];

// draw(view) returns the section's content, or null to leave the section out.
const section = (id, title, draw) => SECTIONS.push({ id, title, draw });

// Without a view there are no sections.
function drawSections(view) {
  const drawn = SECTIONS.map((section) => ({ ...section, content: view && section.draw(view) })).filter(({ content }) => content);
  fill(byId("sections"), drawn.map(({ id, title, content }) =>
    el("section", { id, "aria-labelledby": `${id}-title` }, el("h2", { id: `${id}-title`, tabindex: -1 }, title), content)));
  // The address holds the reader's choices, so the contents cannot be links to anchors.
  function jumpTo(id) {
    byId(`${id}-title`).focus({ preventScroll: true });
    byId(id).scrollIntoView();
  }
  fill(byId("contents"), drawn.map(({ id, title }) => el("button", { type: "button", onclick: () => jumpTo(id) }, title)));
}

const hasTopics = (view) => TOPICS.size > 0 && view.total.chats > 0;
const cellsOfTopic = (cells, topic) => cells.filter((cell) => cell.topic === topic);
// The place tells a topic's links apart, so that Back can return the focus to the right one.
const topicLink = (topic, place, selector = "", changes = {}) =>
  link(selector, { id: `${place}-${topic.id}` }, { ...choiceOfTopic(topic.id), ...changes }, el("bdi", topic.label));

// firstAndRest shows the first few findings, and the others once the reader asks for them, also after Back.
function firstAndRest(selector, findings, count, draw) {
  if (history.state?.[selector]) count = Infinity;
  const list = el(selector, findings.slice(0, count).map(draw));
  const more = el("button.action.more", { type: "button", onclick: showAll }, `Show all ${findings.length}`);
  function showAll() {
    history.replaceState({ ...history.state, [selector]: true }, "");
    list.append(...findings.slice(count).map(draw));
    (list.children[count].querySelector("a") ?? list.children[count]).focus();
    more.remove();
  }
  return [list, findings.length > count && more];
}
