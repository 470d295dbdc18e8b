// Search ignores case, accents, punctuation and the common English endings.

const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "");

// matcher returns a test of whether a text has every word of what the reader typed.
function matcher(typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean).map((word) => word.replace(/(?<=\p{L}{3})(ies|es|s|ed|ing)$/u, ""));
  return (text) => words.length === 0 || words.every((word) => folded(text).includes(word));
}

const matchesInWords = (found, all, noun) => `${number(found)} of ${plural(all, noun)} ${found === 1 ? "matches" : "match"}`;
