// The gaps that the job found. The page narrows their list, and works out none of its own.

const QUESTIONS = new Map(rowsOf("gap-questions").map((row) => [row.topic_id, row.question]));
const GAPS = rowsOf("gaps").filter((row) => topicOf(row.topic_id) !== NO_TOPIC).map((row) => ({
  ...row, topic: topicOf(row.topic_id), since: dayOf(row.since), signal: SIGNALS[row.signal], question: QUESTIONS.get(row.topic_id),
}));
const OPEN_GAPS = GAPS.filter((gap) => gap.state !== "fixed");
const FIXED_GAPS = GAPS.filter((gap) => gap.state === "fixed");

// gapsIn keeps the gaps that affect a view: it has chats with their signal from while they were open.
// The saved query gaps does the same for an organization.
function gapsIn(view, gaps) {
  const cellsByTopic = Map.groupBy(view.cells, (cell) => cell.topic);
  return gaps.map((gap) => {
    const cells = cellsByTopic.get(gap.topic) ?? [];
    const whileOpen = gap.state === "fixed" ? between(cells, -Infinity, gap.since - 1) : between(cells, gap.since, Infinity);
    return { ...gap, cells, whileOpen: totalOf(whileOpen) };
  }).filter((gap) => !view.narrowed || gap.whileOpen[gap.signal.count] > 0);
}

const STATES = { new: ["span.badge.bad", "New"], ongoing: ["span.badge", "Ongoing"], fixed: ["span.badge.good", "Fixed"] };

function gapRow(gap, view) {
  const change = gap.rate_before !== null && `, ${gap.rate < gap.rate_before ? "down" : "up"} from ${percent(gap.rate_before)}`;
  return el("li.finding",
    el("div.subject",
      el("h3", topicLink(gap.topic, ".cover"), " ", el(...STATES[gap.state])),
      gap.question && el("p.asked", el("q", { dir: "auto" }, gap.question))),
    el("div.rate",
      el("p", el("strong", percent(gap.rate)), ` ${gap.signal.words}`, change),
      bar(1, { part: gap.rate, mark: gap.usual_rate }),
      note(`${number(gap.people)} ${gap.people === 1 ? "person" : "people"} since ${shortDate(gap.since)}; a typical topic has ${percent(gap.usual_rate)}`)),
    el("div.history", sparkline(gap.cells, view, gap.signal), note(view.narrowed ? countsInView(gap) : newestWeeks(gap, view))));
}

const countsInView = ({ whileOpen, signal, state, since }) => [
  el("strong", `Here, ${number(whileOpen[signal.count])} of ${chatsAmong(whileOpen, signal)}`),
  ` ${signal.words} ${state === "fixed" ? "before" : "since"} ${shortDate(since)}`,
];

function newestWeeks({ cells, signal }, view) {
  const inWeek = (last) => totalOf(between(cells, last - WEEK + 1, last))[signal.count];
  const before = view.to - view.from + 1 >= 2 * WEEK && `, ${number(inWeek(view.to - WEEK))} in the one before`;
  return [`${plural(inWeek(view.to), "chat")} ${signal.words} in the newest week`, before];
}
