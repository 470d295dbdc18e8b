// Draws the page, and draws it again whenever its address changes.

const showInControls = createControls();

function draw() {
  const focused = document.activeElement;
  const view = currentView();
  const topic = chosen("topic") === NO_TOPIC.id ? NO_TOPIC : TOPICS.get(chosen("topic"));
  showInControls(view);
  drawHeader(view, topic);
  document.body.classList.toggle("has-topic", Boolean(topic));
  fill(byId("detail"), topic && detailOf(topic, view));
  drawSections(topic ? null : view);
  if (!focused.isConnected) {
    const next = byId(history.state?.focus ?? focused.id) ?? byId("detail-title") ?? byId("title");
    next.focus({ preventScroll: true });
  }
  scrollTo(0, history.state?.scroll ?? 0);
}

history.scrollRestoration = "manual";
addEventListener("popstate", draw);
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && chosen("topic") !== null && target.tagName !== "INPUT") closeTopic();
});
// A double click's second half would land on whatever the first has brought up.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.timeStamp - steppedAt < DOUBLE_CLICK_MS) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

draw();
