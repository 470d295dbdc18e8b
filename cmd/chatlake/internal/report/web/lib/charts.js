// Bar charts of chats over time, as SVG. Each bar is one unit wide, and the picture is stretched to fit.

const MOST_BARS = 200;
const MOST_SPARKLINE_BARS = 60;

// periods sums cells over equal runs of days, of which the last ends on the span's last day.
function periods(cells, { from, to }, length) {
  const count = Math.ceil((to - from + 1) / length);
  const sums = tally(between(cells, from, to), (cell) => count - 1 - Math.floor((to - cell.day) / length));
  return Array.from({ length: count }, (_, i) => {
    const last = to - (count - 1 - i) * length;
    return { ...NOTHING, ...sums.get(i), from: Math.max(last - length + 1, from), to: last };
  });
}

// A kind of chart gives each period's two heights. The part lies over the whole.
const countsOf = (signal) => ({
  signal, format: number, whole: (period) => period[signal.among], part: (period) => period[signal.count],
  legend: [signal.title, `Other ${signal.noun}s`],
});
const sharesOf = (signal) => ({ signal, format: percent, whole: () => 0, part: (period) => rateOf(period, signal) });

// roundedUp gives an axis's top, whose half is a round number too.
function roundedUp(value, least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, least)));
  return [1, 2, 4, 6, 8, 10].map((step) => step * power).find((top) => top >= Math.max(value, least) - 1e-9);
}

function bars(points, kind, top) {
  const path = (name, height) => svg("path", {
    class: name,
    d: points.map((period, i) => (height(period) > 0 ? `M${i + 0.1} 1v${-Math.max(height(period) / top, 0.02).toFixed(3)}h.8V1z` : "")).join(""),
  });
  // A day that had chats keeps a stub, so that it differs from a day that had none.
  const whole = (period) => kind.whole(period) || (period[kind.signal.among] && top / 100);
  return svg("svg", { viewBox: `0 0 ${points.length} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    path("whole", whole), path("part", kind.part));
}

const highest = (points, kind) => points.reduce((most, period) => Math.max(most, kind.whole(period), kind.part(period)), 0);

function sparkline(cells, span, signal) {
  const length = Math.ceil((span.to - span.from + 1) / MOST_SPARKLINE_BARS);
  // A first period that is cut short would look like a dip.
  const points = periods(cells, span, length).filter((period) => period.to - period.from + 1 === length);
  return el("div.sparkline", bars(points, countsOf(signal), highest(points, countsOf(signal)) || 1));
}

function describe(period, signal) {
  const share = percent(rateOf(period, signal)) + (signal.among === "chats" ? "" : ` of ${chatsAmong(period, signal)}`);
  const counts = period.chats ? `${plural(period.chats, "chat")}, ${number(period[signal.count])} ${signal.words} (${share})` : "no chats";
  return `${dateRange(period.from, period.to)}: ${counts}`;
}

// trendChart is a slider over the days, so that a pointer, a finger, the arrow keys and a screen reader all read them.
function trendChart(title, cells, span, kind) {
  const days = span.to - span.from + 1;
  const length = days <= MOST_BARS ? 1 : WEEK * Math.ceil(days / WEEK / MOST_BARS);
  const points = periods(cells, span, length);
  const heading = `${title} by ${length === 1 ? "day" : length === WEEK ? "week" : `${length / WEEK} weeks`}`;
  const top = roundedUp(highest(points, kind), kind.legend ? 2 : 0.02);
  const readout = el("p.readout", { "aria-hidden": "true" });
  const marker = el("div.marker");
  let current;

  function select(index) {
    current = Math.min(Math.max(index, 0), points.length - 1);
    readout.textContent = describe(points[current], kind.signal);
    slider.setAttribute("aria-valuenow", current);
    slider.setAttribute("aria-valuetext", readout.textContent);
    Object.assign(marker.style, { left: `${(100 * current) / points.length}%`, width: `${100 / points.length}%` });
  }
  function point(event) {
    const area = slider.getBoundingClientRect();
    select(Math.floor(((event.clientX - area.left) / area.width) * points.length));
  }
  function press(event) {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -7, PageUp: 7, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    select(current + step);
  }

  const slider = el("div.plot", {
    role: "slider", tabindex: 0, "aria-label": heading, "aria-valuemin": 0, "aria-valuemax": points.length - 1,
    onpointermove: point, onpointerdown: point, onkeydown: press,
  }, bars(points, kind, top), marker);
  select(points.findLastIndex((period) => period.chats > 0));
  const axis = (name, labels) => el(`div.${name}`, { "aria-hidden": "true" }, labels.map((label) => el("span", label)));
  const dates = new Set([span.from, ...(days > 2 ? [Math.round((span.from + span.to) / 2)] : []), span.to]);
  return el("figure.trend",
    el("figcaption", el("h3", heading), kind.legend && axis("legend", kind.legend)), readout,
    el("div.chart", axis("heights", [top, top / 2, 0].map(kind.format)), slider, axis("dates", [...dates].map(days > 300 ? fullDate : shortDate))));
}

const trendCharts = (cells, view, signal) => el("div.halves",
  el("div.card", trendChart("Chats", cells, view.span, countsOf(signal))),
  el("div.card", trendChart(`Share ${signal.words}`, cells, view.span, sharesOf(signal))));
