// Each file in sections/ adds one section, and they stand on the page in the order of their files' names.

const SECTIONS = [];

// draw(view) returns the section's content, or null to leave the section out.
const section = (id, title, draw) => SECTIONS.push({ id, title, draw });

function drawSections(view) {
  fill(byId("sections"), SECTIONS.map(({ id, title, draw }) => {
    const content = draw(view);
    return content && el("section", { id, "aria-labelledby": `${id}-title` }, el("h2", { id: `${id}-title` }, title), content);
  }));
}

const hasTopics = (view) => TOPICS.size > 0 && view.total.chats > 0;
const cellsOfTopic = (cells, topic) => cells.filter((cell) => cell.topic === topic);
const topicLink = (topic, selector = "") => link(selector, { topic: topic.id }, el("bdi", topic.label));

// firstAndRest shows the first few findings, and draws the others when the reader asks for them.
function firstAndRest(selector, findings, count, draw) {
  const list = el(selector, findings.slice(0, count).map(draw));
  const more = el("button.more", { type: "button", onclick: showAll }, `Show all ${findings.length}`);
  function showAll() {
    list.append(...findings.slice(count).map(draw));
    list.children[count].querySelector("a").focus();
    more.remove();
  }
  return [list, findings.length > count && more];
}
