// The page's head: what the figures cover.

const OLD_AFTER_DAYS = 7;

function drawHeader(view, topic) {
  const scope = [view.organization && [el("bdi.scope", view.organization.name), ", "], `${dateRange(view.from, view.to)}, in UTC.`];
  fill(byId("overview"), CELLS.length > 0 && (topic ? note(scope) : [overview(view), note(scope, remarks(view))]));
  fill(byId("notices"), notices(view).map((text) => el("p.notice", text)));
}

function overview(view) {
  const organizations = new Set(view.cells.map((cell) => cell.organization?.id).filter(Boolean));
  return figures([
    plural(view.total.chats, "chat").split(" "),
    [percent(rateOf(view.total, view.signal)), view.signal.words],
    ...(TOPICS.size ? [plural(view.topics.size, "topic").split(" ")] : []),
    ...(view.organization ? [] : [plural(organizations.size, "organization").split(" ")]),
  ]);
}

function remarks(view) {
  const deleted = view.narrowed ? undefined : rowsOf("deleted-chats")[0]?.chats;
  const unnamed = view.organization ? 0 : totalOf(view.cells.filter((cell) => cell.organization?.id === "")).chats;
  const strays = view.total.chats - totalOf(between(view.cells, view.span.from, view.span.to)).chats;
  return [
    deleted === undefined ? "Deleted chats are not counted." : deleted > 0 && `Not counted: ${plural(deleted, "deleted chat")}.`,
    unnamed > 0 && `Without an organization: ${plural(unnamed, "chat")}.`,
    strays > 0 && `Dated in the future or long before the rest, and in no chart: ${plural(strays, "chat")}.`,
  ].filter(Boolean).map((text) => ` ${text}`);
}

function notices(view) {
  const unknown = (name, known) => chosen(name) !== null && !known && `The link names the ${name === "org" ? "organization" : name} “${chosen(name)}”, which is not in this report.`;
  const rejected = rowsOf("rejected-rows")[0]?.total;
  return [
    whyMissing("counts") && `Topics and failed chats cannot be shown. ${whyMissing("counts")}`,
    !whyMissing("counts") && CELLS.length === 0 && "There are no chats yet: the exports have none, or all of them are deleted.",
    CELLS.length > 0 && view.total.chats === 0 && "No chat is from this organization and period.",
    WRITTEN - LAST_DAY > OLD_AFTER_DAYS && `This data is old: the newest chat is from ${fullDate(LAST_DAY)}, ${plural(WRITTEN - LAST_DAY, "day")} before the report was written.`,
    view.from <= LAST_MERGED_DAY && `To keep this file small, the chats up to ${fullDate(LAST_MERGED_DAY)} are in the totals but in no organization's figures.`,
    rejected > 0 && `The job rejected ${plural(rejected, "row")} of the exports. See “Rejected rows” below.`,
    unknown("org", view.organization),
    unknown("topic", chosen("topic") === NO_TOPIC.id || TOPICS.has(chosen("topic"))),
  ].filter(Boolean);
}
