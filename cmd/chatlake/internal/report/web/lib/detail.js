// One topic, in place of the sections.

const FIRST_EXAMPLES = 5;

function detailOf(topic, view) {
  const cells = cellsOfTopic(view.cells, topic);
  const total = totalOf(cells);
  const gap = GAPS.find((gap) => gap.topic === topic);
  const signal = gap?.signal ?? view.signal;
  const others = Object.values(SIGNALS).filter((other) => other !== signal && total[other.count] > 0);
  return [
    el("header",
      el("button.action", { type: "button", onclick: closeTopic }, "← All topics"),
      el("h2", { id: "detail-title", tabindex: -1 }, el("bdi", topic.label)),
      figures([
        [number(total.chats), total.chats === 1 ? "chat" : "chats"],
        [number(total[signal.count]), `${signal.words} (${percent(rateOf(total, signal))} of ${signal.noun}s)`],
        ...others.map((other) => [number(total[other.count]), other.words]),
      ])),
    gap && ticketOf(gap, view),
    trendCharts(cells, view, signal),
    el("section", el("h3", "Examples"), examples(topic, view, signal)),
    el("section.card", el("h3", "Organizations"), organizationTable("affected", cells, signal)),
    TOPICS.size > 0 && el("section.card.corrections", el("h3", "Correct it"), corrections(topic, gap)),
  ];
}

const figures = (pairs) => el("div.figures", pairs.map(([value, label]) => el("p", el("strong", value), " ", el("span", label))));

function examples(topic, view, signal) {
  if (whyMissing("examples")) return note(`This report has no examples. ${whyMissing("examples")}`);
  const hasSignal = (chat) => SIGNALS[chat.signal] === signal;
  const chats = examplesOf(topic, view).toSorted((a, b) => hasSignal(b) - hasSignal(a));
  return [
    note(chats.length > 0
      ? "People's own words. E-mail addresses, links and long numbers are masked; names are not."
      : `This file has no example of this topic${view.narrowed ? " from the chosen organization and period" : ""}.`),
    firstAndRest("div.examples", chats, FIRST_EXAMPLES, example),
    note("To read them all, run ", el("code", chatsCommand(topic, view))),
  ];
}

function example(chat) {
  const turn = (who, text, otherwise) => [el("dt", who), el(`dd.${who.toLowerCase()}`, { dir: "auto" }, text || el("em", otherwise))];
  return el("article.example", { tabindex: -1 },
    el("dl", turn("User", chat.question, "No question"), turn("Assistant", chat.reply, "No reply"),
      chat.reason && turn("Verdict", [chat.reason, el("span.note", " (model-written)")])),
    el("footer",
      chat.signal ? el("span.badge.bad", SIGNALS[chat.signal].title) : el("span.badge", "No signal"),
      el("span", fullDate(dayOf(chat.day))), el("bdi", nameOf(chat.organization_id)), el("span", "Chat ", el("code", chat.chat_id))));
}

// corrections gives the line of configuration for each way to correct a topic.
function corrections(topic, gap) {
  const set = (...words) => ["pulumi config set --plaintext", ...words.map(shellWord)].join(" ");
  const accepted = [...TOPICS.values()].filter((other) => (other === topic ? !other.accepted : other.accepted)).map((other) => other.id);
  const lines = [
    topic !== NO_TOPIC && ["Rename it, or merge it with other topics by giving them all one label",
      topic.ids.map((id) => set("--path", "--", `topicLabels["${id}"]`, topic.label)).join("\n")],
    (gap || topic.accepted) && [topic.accepted ? "Stop accepting it" : "Accept it, if the assistant refuses this by design",
      accepted.length > 0 ? set("acceptedGaps", accepted.join(",")) : "pulumi config rm acceptedGaps"],
    [`${topic === NO_TOPIC ? "Add a topic" : "Split off a part"} by a name and a few example questions, numbered from 0`,
      set("--path", 'ownTopics["Its name"][0]', "A typical question")],
  ];
  return [
    lines.filter(Boolean).map(([purpose, line]) => el("div", el("p", purpose), el("pre", el("code", line)))),
    note("Then run ", el("code", "pulumi up"), ". Each correction outlasts a refit."),
  ];
}

function copyButton(title, textOf) {
  const button = el("button.action", { type: "button", "aria-live": "polite", onclick: copy, onblur: () => say(title) }, title);
  const say = (text) => (button.textContent = text);
  async function copy() {
    try {
      await navigator.clipboard.writeText(textOf());
      say("Copied");
    } catch {
      say("The browser does not allow copying");
    }
  }
  return button;
}
