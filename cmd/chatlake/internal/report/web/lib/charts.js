// Charts of chats over time, drawn by uPlot.

const MOST_BARS = 400;
const MOST_SPARKLINE_BARS = 60;
const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// periods sums cells over equal runs of days, of which the last ends on the view's last day.
function periods(cells, { from, to }, length) {
  const count = Math.ceil((to - from + 1) / length);
  const sums = tally(between(cells, from, to), (cell) => count - 1 - Math.floor((to - cell.day) / length));
  return Array.from({ length: count }, (_, i) => {
    const last = to - (count - 1 - i) * length;
    return { ...NOTHING, ...sums.get(i), from: Math.max(last - length + 1, from), to: last };
  });
}

const barsOf = (name) => ({ fill: color(name), width: 0, points: { show: false }, paths: uPlot.paths.bars({ size: [0.78, 40, 1] }) });

const countsOf = (signal) => ({
  signal,
  values: [(period) => period.chats, (period) => period[signal.count]],
  series: () => [barsOf("chats"), barsOf("bad")],
  steps: [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power)),
  format: number,
});
const sharesOf = (signal) => ({
  signal,
  values: [(period) => (period[signal.among] ? rateOf(period, signal) : null)],
  series: () => [{ stroke: color("bad"), width: 2, points: { size: 5, fill: color("bad") } }],
  steps: [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5],
  format: percent,
});

// plot draws once the element has a size, and frees the chart when the element leaves the page.
function plot(element, points, kind, options) {
  const data = [points.map((_, i) => i), ...kind.values.map((value) => points.map(value))];
  let chart;
  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    chart?.destroy();
    chart = width > 0 ? new uPlot({
      width, height, legend: { show: false }, cursor: { show: false }, select: { show: false },
      scales: { x: { time: false, range: [-0.5, points.length - 0.5] }, y: { range: (_, least, most) => [0, most * 1.05 || 1] } },
      series: [{}, ...kind.series()],
      ...options,
    }, data, element) : null;
  }).observe(element);
  return element;
}

function sparkline(cells, view, signal) {
  const length = Math.ceil((view.to - view.from + 1) / MOST_SPARKLINE_BARS);
  const options = { axes: [{ show: false }, { show: false }], padding: [0, 0, 0, 0] };
  // A first period that is cut short would look like a dip.
  const whole = periods(cells, view, length).filter((period) => period.to - period.from + 1 === length);
  return plot(el("div.sparkline", { "aria-hidden": "true" }), whole, countsOf(signal), options);
}

function axesOf(points, kind) {
  const shared = { stroke: color("muted"), font: `12px ${getComputedStyle(document.body).fontFamily}`, ticks: { show: false } };
  const dates = (_, places) => places.map((i) => (points[i] ? shortDate(points[i].from) : ""));
  return [
    { ...shared, size: 26, space: 70, grid: { show: false }, incrs: [1, 2, 7, 14, 28, 56, 112, 364, 3640, 364_000], values: dates },
    { ...shared, size: 50, space: 32, grid: { stroke: color("line"), width: 1 }, incrs: kind.steps, values: (_, marks) => marks.map(kind.format) },
  ];
}

function describe(period, signal) {
  const share = percent(rateOf(period, signal)) + (signal.among === "rated" ? ` of ${chatsAmong(period, signal)}` : "");
  const counts = period.chats
    ? `${plural(period.chats, "chat")}, ${number(period[signal.count])} ${signal.words} (${share})`
    : "no chats";
  return `${dateRange(period.from, period.to)}: ${counts}`;
}

// trendChart is a slider over the days, so that a pointer, a finger, the arrow keys and a screen reader all read them.
function trendChart(title, cells, view, kind) {
  const length = view.to - view.from < MOST_BARS ? 1 : 7;
  const points = periods(cells, view, length);
  const heading = `${title} by ${length === 1 ? "day" : "week"}`;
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
    const area = marker.parentElement?.getBoundingClientRect();
    if (area) select(Math.floor(((event.clientX - area.left) / area.width) * points.length));
  }
  function press(event) {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -7, PageUp: 7, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    select(current + step);
  }

  const slider = el("div.chart", {
    role: "slider", tabindex: 0, "aria-label": heading, "aria-valuemin": 0, "aria-valuemax": points.length - 1,
    onpointermove: point, onpointerdown: point, onkeydown: press,
  });
  plot(slider, points, kind, { axes: axesOf(points, kind), padding: [8, 18, 0, 0], hooks: { init: [(chart) => chart.over.append(marker)] } });
  select(points.length - 1);
  return el("figure.trend", el("figcaption", el("h3", heading), kind.values.length > 1 && legend(kind.signal)), readout, slider);
}

const legend = (signal) => el("span.legend", { "aria-hidden": "true" }, el("span.signal", signal.title), el("span", "Other chats"));
