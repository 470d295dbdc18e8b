// The controls that narrow the page. Each function returns its element, and a function that makes it show a view.

const PRESET_DAYS = [7, 28, 90];
const MOST_SUGGESTED = 8;
// A year that is still being typed reads as 0002, 0020 and 0202.
const EARLIEST_TYPED = "1000";

function createControls() {
  if (CELLS.length === 0) return () => {};
  const controls = [organizationControl(), periodControl(), signalControl()];
  fill(byId("controls"), controls.map(([element]) => element), copyButton("Copy link", () => location.href));
  return (view) => controls.forEach(([, show]) => show(view));
}

function organizationControl() {
  const sizes = tally(CELLS, (cell) => cell.organization);
  const organizations = [...ORGANIZATIONS.values()].sort((a, b) => sizes.get(b).chats - sizes.get(a).chats);
  const list = el("div.suggestions", { id: "suggestions", role: "listbox", hidden: "", onmousedown: (event) => event.preventDefault() });
  const input = el("input", {
    id: "organization", role: "combobox", "aria-controls": "suggestions", placeholder: "All organizations", autocomplete: "off",
    onclick: () => (input.select(), suggest("")), oninput: () => suggest(input.value), onkeydown: press, onblur: close,
  });
  let [current, offered, active] = [undefined, [], 0];

  function suggest(text) {
    const matches = matcher(text);
    const found = organizations.filter((organization) => matches(`${organization.name} ${organization.id}`));
    offered = [...(text.trim() ? [] : [undefined]), ...found.slice(0, MOST_SUGGESTED)];
    fill(list,
      offered.map((organization, i) => el("div", { id: `suggestion-${i}`, role: "option", onclick: () => choose(organization) },
        el("bdi", organization?.name ?? "All organizations"))),
      note(text.trim() ? matchesInWords(found.length, organizations.length, "organization") : `Type to search ${plural(organizations.length, "organization")}`));
    list.hidden = false;
    input.ariaExpanded = true;
    activate(0);
  }
  function activate(index) {
    active = Math.min(Math.max(index, 0), offered.length - 1);
    offered.forEach((_, i) => (list.children[i].ariaSelected = i === active));
    input.setAttribute("aria-activedescendant", `suggestion-${active}`);
  }
  function press({ key }) {
    if (key === "ArrowDown" && list.hidden) suggest("");
    else if (key === "ArrowDown" || key === "ArrowUp") activate(active + (key === "ArrowUp" ? -1 : 1));
    else if (key === "Enter" && !list.hidden && offered.length > 0) choose(offered[active]);
    else if (key === "Escape") close();
  }
  const choose = (organization) => go(choiceOfOrganization(organization?.id ?? null));
  function close() {
    list.hidden = true;
    input.ariaExpanded = false;
    input.value = current?.name ?? "";
  }
  return [el("div.combobox", el("label", "Organization", input), list), (view) => ((current = view.organization), close())];
}

function periodControl() {
  const presets = [{ from: null, to: null }, ...PRESET_DAYS.map((days) => ({ from: isoOf(LAST_DAY - days + 1), to: isoOf(LAST_DAY) }))];
  const period = el("select", { id: "period", onchange: choosePreset },
    ["All days", ...PRESET_DAYS.map((days) => `Newest ${days} days`), "Choose dates"].map((text) => el("option", text)));
  const [from, to] = ["from", "to"].map((id) => el("input", { id, type: "date", max: "9999-12-31", onchange: chooseDates }));
  const dates = el("div.dates", el("label", "From", from), el("label", "To", to));

  function choosePreset() {
    dates.hidden = period.selectedIndex < presets.length;
    if (dates.hidden) go(presets[period.selectedIndex]);
  }
  // Typing changes a date many times, and all of that is one step for the Back button.
  function chooseDates() {
    if ([from, to].some((input) => input.validity.badInput || (input.value && input.value < EARLIEST_TYPED))) return;
    const changes = { from: from.value || null, to: to.value || null };
    if (!history.state?.isTyped) return go(changes, { isTyped: true });
    remember(changes);
    dispatchEvent(new Event("popstate"));
  }
  function show(view) {
    // The dates stay as they are while somebody types in them.
    const isShown = (input) => (input.value || null) === chosen(input.id);
    if (dates.contains(document.activeElement) && [from, to].every(isShown)) return;
    const preset = presets.findIndex((days) => days.from === chosen("from") && days.to === chosen("to"));
    period.selectedIndex = preset < 0 ? presets.length : preset;
    dates.hidden = preset >= 0;
    [from.value, to.value] = [isoOf(view.from), isoOf(view.to)];
  }
  return [[el("label", "Period", period), dates], show];
}

// signalControl chooses what the charts and tables count. A gap always shows its own signal.
function signalControl() {
  const select = el("select", { id: "signal", onchange: () => go({ signal: select.value }) },
    SEEN_SIGNALS.map((signal) => el("option", { value: signal.name }, signal.title)));
  return [SEEN_SIGNALS.length > 1 && el("label", "Count", select), (view) => (select.value = view.signal.name)];
}
