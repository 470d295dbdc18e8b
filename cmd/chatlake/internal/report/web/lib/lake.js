// The queries' results, and the part of them that the reader has chosen.

const REPORT = JSON.parse(byId("data").textContent);

// A query's name is that of its file in sql/, or "saved:" and the name of a saved query.
const rowsOf = (query) => REPORT.results[query]?.rows ?? [];
const whyMissing = (query) => REPORT.results[query]?.missing;

const WRITTEN = dayOf(REPORT.written);
const TOPICS = new Map(rowsOf("topics").map((row) => [String(row.topic_id), { id: String(row.topic_id), label: row.label }]));
// A hidden topic is not in the file, so its chats count as having none.
const NO_TOPIC = { id: "none", label: TOPICS.size ? "Chats without a topic" : "All chats" };
const topicOf = (id) => TOPICS.get(String(id)) ?? NO_TOPIC;

const ORGANIZATIONS = new Map();
// A cell counts the chats of one day, organization and topic. The oldest of a large lake have no organization.
const CELLS = rowsOf("counts").flatMap((row) => {
  const id = row.organization_id ?? "";
  const organization = row.by_organization ? { id, name: row.name || id || "No organization" } : null;
  if (organization) ORGANIZATIONS.set(id, organization);
  return row.cells.split(" ").map((cell) => {
    const [day, topic, chats, unanswered, thumbsDown = 0, failed = 0, rated = 0, handedOver = 0, noReply = 0, objected = 0] = cell.split(",");
    return {
      day: +day, topic: topicOf(topic), organization, chats: +chats, unanswered: +unanswered, thumbsDown: +thumbsDown, failed: +failed,
      rated: +rated, handedOver: +handedOver, noReply: +noReply, objected: +objected,
    };
  });
});

for (const namesakes of Map.groupBy(ORGANIZATIONS.values(), (organization) => organization.name).values()) {
  if (namesakes.length > 1) namesakes.forEach((organization) => (organization.name += ` (${organization.id})`));
}

// A day in the future is a slip. Its chats are in the totals, but would stretch every chart.
const PAST_DAYS = [...new Set(CELLS.map((cell) => cell.day))].filter((day) => day <= WRITTEN).sort((a, b) => a - b);
const FIRST_DAY = PAST_DAYS[0] ?? WRITTEN;
const LAST_DAY = PAST_DAYS.at(-1) ?? WRITTEN;
const LAST_MERGED_DAY = CELLS.reduce((last, cell) => (cell.organization ? last : Math.max(last, cell.day)), -Infinity);

const between = (cells, from, to) => cells.filter((cell) => from <= cell.day && cell.day <= to);

// The signals that a chat went badly, by the job's names for them. In a cell, each is `count` out of `among`.
const SIGNALS = {
  unanswered: { count: "unanswered", among: "chats", words: "unanswered", title: "Unanswered" },
  "handed over": { count: "handedOver", among: "chats", words: "handed over", title: "Handed over" },
  "no reply": { count: "noReply", among: "chats", words: "with no reply", title: "No reply" },
  objected: { count: "objected", among: "chats", words: "with an objection", title: "Objection" },
  "thumbs down": { count: "thumbsDown", among: "rated", words: "with a thumb down", title: "Thumb down" },
  failed: { count: "failed", among: "chats", words: "blocked or failed", title: "Blocked or failed" },
};
const NOTHING = { chats: 0, unanswered: 0, thumbsDown: 0, failed: 0, rated: 0, handedOver: 0, noReply: 0, objected: 0 };

const rateOf = (counts, { count, among } = SIGNALS.unanswered) => (counts[among] ? counts[count] / counts[among] : 0);
const chatsAmong = (counts, { among }) => plural(counts[among], among === "rated" ? "rated chat" : "chat");

// tally sums cells by a key, into a map of the key and the counts.
function tally(cells, keyOf) {
  const sums = new Map();
  for (const cell of cells) {
    const key = keyOf(cell);
    let sum = sums.get(key);
    if (!sum) sums.set(key, (sum = { key, ...NOTHING }));
    sum.chats += cell.chats;
    sum.unanswered += cell.unanswered;
    sum.thumbsDown += cell.thumbsDown;
    sum.failed += cell.failed;
    sum.rated += cell.rated;
    sum.handedOver += cell.handedOver;
    sum.noReply += cell.noReply;
    sum.objected += cell.objected;
  }
  return sums;
}

const totalOf = (cells) => tally(cells, () => "all").get("all") ?? NOTHING;

function chosenDay(name) {
  const day = dayOf(chosen(name));
  return Number.isNaN(day) ? null : day;
}

// currentView is what every section draws: the chosen organization's cells in the chosen period.
function currentView() {
  const organization = ORGANIZATIONS.get(chosen("org"));
  const [start, end] = [chosenDay("from"), chosenDay("to")];
  const allDays = organization ? CELLS.filter((cell) => cell.organization === organization) : CELLS;
  const cells = between(allDays, start ?? -Infinity, end ?? Infinity);
  const clamp = (day) => Math.min(Math.max(day, FIRST_DAY), LAST_DAY);
  const to = clamp(end ?? LAST_DAY);
  const from = Math.min(clamp(start ?? FIRST_DAY), to);
  const topics = tally(cells, (cell) => cell.topic);
  const withoutTopic = topics.get(NO_TOPIC) ?? NOTHING;
  topics.delete(NO_TOPIC);
  return {
    organization, from, to, allDays, cells, topics, withoutTopic,
    total: totalOf(cells),
    narrowed: Boolean(organization) || start !== null || end !== null,
  };
}

function examplesOf(topic, view) {
  const fits = (example) =>
    (!view.organization || (example.organization_id ?? "") === view.organization.id) &&
    (!view.narrowed || (view.from <= dayOf(example.day) && dayOf(example.day) <= view.to));
  const all = rowsOf("examples").filter((example) => String(example.topic_id ?? NO_TOPIC.id) === topic.id);
  return { inView: all.filter(fits), others: all.filter((example) => !fits(example)) };
}
