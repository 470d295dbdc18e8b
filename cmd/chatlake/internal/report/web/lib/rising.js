// The ranking of rising topics. The saved query rising-topics repeats it in SQL.

const WEEK = 7;
const DAYS_BEFORE = 28;

// excess is how far k of n lies above the rate p, less three standard deviations for chance.
const excess = (k, n, p) => k - n * p - 3 * Math.sqrt(n * p * (1 - p) + 1);

const ranked = (rows) => rows.filter((row) => row.excess > 0).sort((a, b) => b.excess - a.excess || a.key.id - b.key.id);

// weekOf is the last week of the view's period, or all of a shorter period.
const weekOf = ({ span }) => ({ from: Math.max(span.to - WEEK + 1, span.from), to: span.to });

function risingOf(recent, before) {
  const [allRecent, allBefore] = [totalOf(recent).chats, totalOf(before).chats];
  const earlier = tally(before, (cell) => cell.topic);
  const rows = [...tally(recent, (cell) => cell.topic).values()].filter((row) => row.key !== NO_TOPIC);
  return ranked(rows.map((row) => {
    const chatsBefore = earlier.get(row.key)?.chats ?? 0;
    return {
      ...row, usual: (chatsBefore * allRecent) / allBefore,
      excess: excess(row.chats, row.chats + chatsBefore, allRecent / (allRecent + allBefore)),
    };
  }));
}
