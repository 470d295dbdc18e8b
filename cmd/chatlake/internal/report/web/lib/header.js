// The page's head: what the figures cover, and the controls that narrow them.

const PRESET_DAYS = [7, 28, 90];
const OLD_AFTER_DAYS = 7;

function drawHeader(view) {
  const organizations = [...tally(view.cells, (cell) => cell.organization).values()].filter((row) => row.key);
  const unnamed = organizations.find((row) => row.key.id === "");
  const deleted = rowsOf("deleted-chats")[0]?.chats;
  const future = totalOf(between(view.cells, WRITTEN + 1, Infinity)).chats;

  fill(byId("overview"), CELLS.length > 0 && [
    figures([
      [number(view.total.chats), view.total.chats === 1 ? "chat" : "chats"],
      [percent(rateOf(view.total)), "unanswered"],
      ...(TOPICS.size ? [[number(view.topics.size), view.topics.size === 1 ? "topic" : "topics"]] : []),
      plural(organizations.length - (unnamed ? 1 : 0), "organization").split(" "),
    ]),
    note([
      `${dateRange(view.from, view.to)}, in UTC.`,
      deleted > 0 && !view.narrowed && `Not counted: ${plural(deleted, "deleted chat")}.`,
      (deleted === undefined || (deleted > 0 && view.narrowed)) && "Deleted chats are not counted.",
      unnamed && !view.organization && `Without an organization: ${plural(unnamed.chats, "chat")}.`,
      future > 0 && `Dated in the future, and in no chart: ${plural(future, "chat")}.`,
    ].filter(Boolean).join(" ")),
  ]);
  fill(byId("notices"), notices(view).map((text) => el("p.notice", text)));
}

function notices(view) {
  const unknown = (name, known) => chosen(name) !== null && !known && `The link names the ${name === "org" ? "organization" : name} “${chosen(name)}”, which is not in this report.`;
  const rejected = rowsOf("rejected-rows")[0]?.total;
  return [
    whyMissing("counts") && `Topics and unanswered chats cannot be shown. ${whyMissing("counts")}`,
    !whyMissing("counts") && CELLS.length === 0 && "There are no chats yet: the exports have none, or all of them are deleted.",
    CELLS.length > 0 && view.total.chats === 0 && "No chat is from this organization and period.",
    WRITTEN - LAST_DAY > OLD_AFTER_DAYS && `This data is old: the newest chat is from ${fullDate(LAST_DAY)}, ${plural(WRITTEN - LAST_DAY, "day")} before the report was written.`,
    view.from <= LAST_MERGED_DAY && `To keep this file small, the chats up to ${fullDate(LAST_MERGED_DAY)} are in the totals but in no organization's figures.`,
    rejected > 0 && `The job rejected ${plural(rejected, "row")} of the exports. See “Rejected rows” below.`,
    unknown("org", view.organization),
    unknown("topic", chosen("topic") === NO_TOPIC.id || TOPICS.has(chosen("topic"))),
  ].filter(Boolean);
}

// createControls returns a function that makes the controls show a view.
function createControls() {
  const organizations = [...ORGANIZATIONS.values()].sort((a, b) => COLLATOR.compare(a.name, b.name));
  const presets = [{ from: null, to: null }, ...PRESET_DAYS.map((days) => ({ from: isoOf(LAST_DAY - days + 1), to: isoOf(LAST_DAY) }))];
  const options = (texts) => texts.map((text) => el("option", text));

  const organization = el("select", { id: "organization", onchange: () => go({ org: organizations[organization.selectedIndex - 1]?.id ?? null }) },
    options(["All organizations", ...organizations.map(({ name }) => name)]));
  const period = el("select", { id: "period", onchange: choosePeriod },
    options(["All days", ...PRESET_DAYS.map((days) => `Newest ${days} days`), "Choose dates"]));
  const [from, to] = ["from", "to"].map((name) => el("input", {
    id: name, type: "date", min: isoOf(FIRST_DAY), max: isoOf(LAST_DAY),
    onchange: ({ target }) => target.validity.valid && go({ [name]: target.value || null }),
  }));
  const dates = el("div.dates", el("label", "From", from), el("label", "To", to));

  function choosePeriod() {
    dates.hidden = period.selectedIndex < presets.length;
    if (dates.hidden) go(presets[period.selectedIndex]);
  }

  fill(byId("controls"), CELLS.length > 0 && [el("label", "Organization", organization), el("label", "Period", period), dates, copyLinkButton()]);
  return (view) => {
    organization.selectedIndex = organizations.indexOf(view.organization) + 1;
    // The dates stay as they are while somebody types in them.
    if (dates.contains(document.activeElement)) return;
    const preset = presets.findIndex((days) => days.from === chosen("from") && days.to === chosen("to"));
    period.selectedIndex = preset < 0 ? presets.length : preset;
    dates.hidden = preset >= 0;
    [from.value, to.value] = [isoOf(view.from), isoOf(view.to)];
  };
}
