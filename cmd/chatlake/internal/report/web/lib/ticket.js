// A gap as a ticket: what people ask, why it fails, and the ways to hand it over.

const BRIEF_PARTS = { want: "What people want", failure: "How the assistant fails them", fix: "What to add or change" };

const wholeGap = (gap) => totalOf(between(cellsOfTopic(CELLS, gap.topic), gap.from, gap.to));
const scopeOf = (gap) => `${plural(wholeGap(gap)[gap.signal.count], "failing chat")} of all organizations, ${dateRange(gap.from, gap.to)}`;
const briefNote = (brief) => `Model-written by ${brief.model}, from a few failing chats. Check it before you act.`;

function ticketOf(gap, view) {
  return el("section.card.ticket",
    el("div.heading", el("h3", "The gap ", el(...STATES[gap.state])), note(scopeOf(gap))),
    gapRate(gap),
    gap.brief && el("div.brief",
      el("dl", Object.entries(BRIEF_PARTS).map(([part, title]) => [el("dt", title), el("dd", { dir: "auto" }, gap.brief[part])])),
      note(briefNote(gap.brief))),
    gap.asks.length > 0 && el("div.asks", plainTable([
      numberColumn("Chats", (ask) => ask.chats), textColumn("What people ask, in a typical wording", (ask) => ask.question),
    ], gap.asks)),
    breakdownOf(gap),
    el("div.actions",
      copyButton("Copy as Markdown", () => markdownOf(gap)), downloadButton(gap, view),
      el("button.action", { type: "button", onclick: () => print() }, "Print")));
}

function breakdownOf(gap) {
  if (gap.breakdown.length === 0) {
    return note(whyMissing("breakdown") ? `This report has no breakdown. ${whyMissing("breakdown")}` : "No model, organization or kept field sets five or more of these people apart. Add keepFields to compare more.");
  }
  const fields = [...Map.groupBy(gap.breakdown, (row) => row.field)];
  const standsOut = (rows) => rows.some((row) => row.stands_out);
  return el("div.breakdown",
    el("p", causesOf(gap).length ? causesOf(gap).slice(0, 3).map((cause) => el("span.cause", causeInWords(cause)))
      : "It fails alike for every model, organization and kept field, as far as chance lets one tell."),
    el("div.thirds", fields.sort(([, a], [, b]) => standsOut(b) - standsOut(a)).map(([field, rows]) => plainTable([
      { title: field, cell: (row) => el(row.stands_out ? "strong" : "span", el("bdi", row.value)) },
      numberColumn("Chats", (row) => row.chats), numberColumn("Failing", (row) => row.failing / row.chats, percent),
    ], rows))));
}

// A tracker would take these for markup, and a mention would notify a stranger.
const markdownText = (text) => text.replace(/\s+/g, " ").replace(/[\\`*_{}[\]<>()|~!&$:]/g, "\\$&").replace(/[@#]/g, "$&\u200b");

function markdownOf(gap) {
  const [rate, since, context] = gapInWords(gap);
  const part = (title, lines) => (lines.length ? [`### ${title}`, lines.join("\n")] : []);
  return [
    `## ${markdownText(gap.topic.label)} (${gap.state})`, `${rate}${since}. ${context} This covers ${scopeOf(gap)}.`,
    ...part("What people ask", gap.asks.map((ask) => `- ${plural(ask.chats, "chat")}: ${markdownText(ask.question)}`)),
    ...part("Where it fails most", causesOf(gap).map((cause) => `- ${markdownText(causeInWords(cause))}`)),
    ...part("Brief", gap.brief ? [
      ...Object.entries(BRIEF_PARTS).map(([key, title]) => `- **${title}:** ${markdownText(gap.brief[key])}`), "", markdownText(briefNote(gap.brief)),
    ] : []),
    `All its failing chats: \`${chatsCommand(gap.topic, {}, gap)}\``,
  ].join("\n\n") + "\n";
}

// As in chatlake query --format csv, an apostrophe keeps a spreadsheet from evaluating a cell.
const csvCell = (value) => `"${String(value ?? "").replace(/^(?=[\t\r\n]|\s*[-=+@－＝＋＠])/, "'").replaceAll('"', '""')}"`;

function downloadButton(gap, view) {
  const chats = failingExamples(gap, view);
  if (chats.length === 0) return null;
  function download() {
    const rows = chats.map((chat) => [chat.chat_id, chat.day, nameOf(chat.organization_id), chat.signal, chat.question, chat.reply, chat.reason]);
    const lines = [["chat_id", "day", "organization", "signal", "question", "reply", "model_written_verdict"], ...rows].map((row) => row.map(csvCell).join(","));
    // Excel reads UTF-8 only after a byte order mark.
    const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
    el("a", { href, download: `gap-${gap.topic.id}.csv` }).click();
  }
  const all = totalOf(between(cellsOfTopic(view.cells, gap.topic), gap.from, gap.to))[gap.signal.count];
  const count = chats.length < all ? `${number(chats.length)} of ${plural(all, "failing chat")}` : plural(chats.length, "failing chat");
  return el("button.action", { type: "button", onclick: download }, `Download ${count}`);
}

const shellWord = (text) => (/^[\w.,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// chatsCommand lists a topic's chats in a view, or the failing ones of its gap.
function chatsCommand(topic, { organization, hasPeriod, from = -Infinity, to = Infinity }, gap) {
  const flags = {
    topic: topic.id, org: organization?.id, outcome: gap?.signal.name,
    from: (gap || hasPeriod) && isoOf(Math.max(from, gap?.from ?? from)), to: (gap || hasPeriod) && isoOf(Math.min(to, gap?.to ?? to)),
  };
  return ["chatlake query topic-chats", ...Object.entries(flags).filter(([, value]) => value).map(([flag, value]) => `--${flag} ${shellWord(value)}`)].join(" ");
}
