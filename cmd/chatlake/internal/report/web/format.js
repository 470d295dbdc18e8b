// Numbers and dates as the page writes them. A day is the number of UTC days since 1970.

const DAY_MS = 86_400_000;
const dayOf = (iso) => Math.floor(Date.parse(iso) / DAY_MS);
const isoOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);

const dateFormat = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", day: "numeric", month: "short", ...options });
const SHORT_DATE = dateFormat({});
const FULL_DATE = dateFormat({ year: "numeric" });
const shortDate = (day) => SHORT_DATE.format(day * DAY_MS);
const fullDate = (day) => FULL_DATE.format(day * DAY_MS);

function dateRange(from, to) {
  if (from === to) return fullDate(to);
  const sameYear = isoOf(from).slice(0, 4) === isoOf(to).slice(0, 4);
  return `${sameYear ? shortDate(from) : fullDate(from)} to ${fullDate(to)}`;
}

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const number = (value) => NUMBER.format(value);
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${number(share < 0.1 || share > 0.99 ? share * 100 : Math.round(share * 100))}%`;

// Growth divides the figures as they are printed, so that a reader can check it.
const roundedUsual = (usual) => Math.max(Math.round(usual * 10) / 10, usual > 0 ? 0.1 : 0);
const growth = (count, usual) => (usual > 0 ? `${number(count / roundedUsual(usual))}×` : "new");
