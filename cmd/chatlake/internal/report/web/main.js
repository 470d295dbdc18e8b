// Draws the page, and draws it again whenever its address changes.

// The choices that belong to an open finding.
const CLOSED = { topic: null, affected: null, "affected-sort": null };

const showInControls = createControls();
let drawn = { view: null, address: null };

function draw() {
  // Opening or closing a finding leaves the page under it alone, with its scroll position and focus.
  const address = addressWith(CLOSED);
  if (address !== drawn.address) {
    const focused = document.activeElement;
    drawn = { view: currentView(), address };
    showInControls(drawn.view);
    drawSections(drawn.view);
    if (!focused.isConnected) (byId(focused.id) ?? byId("organization"))?.focus();
  }
  drawHeader(drawn.view);
  drawDetail(drawn.view);
}

addEventListener("popstate", draw);
addEventListener("remembered", () => (drawn.address = addressWith(CLOSED)));

const dialog = byId("detail");
dialog.addEventListener("close", () => {
  if (!dialog.open && chosen("topic") !== null) go(CLOSED);
});
// A click on the backdrop is one on the dialog itself.
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

draw();
