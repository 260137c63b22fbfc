// Which spellings a search takes for the same.

const LETTER_FORMS = { ٱ: "ا", ى: "ي", ی: "ي", ے: "ي", ک: "ك", ة: "ه", ۃ: "ه", ہ: "ه", ھ: "ه" };
/** What each typed letter finds. A hamza finds one on any seat, or its own seat bare; a bare seat finds its hamza. */
const HAMZAS = { ا: "[اأ]", و: "[وؤ]", ي: "[يئ]", أ: "[اأؤئء]", ؤ: "[وأؤئء]", ئ: "[يأؤئء]", ء: "[أؤئء]" };

/** Text as a search sees it: without marks or punctuation, and with one form of each letter and digit. */
function searchable(text) {
  const apart = text.normalize("NFKD").toLowerCase().replace(/[\u0653\u0655]/g, "\u0654"); // madda, and hamza below
  const bare = apart.replace(/(?!\u0654)[\p{M}\p{Cf}\u0640'’]/gu, "");
  const unified = bare.replace(/[ٱىیےکةۃہھ]/g, (letter) => LETTER_FORMS[letter]);
  const seated = unified.replace(/[اوي]\u0654/g, (pair) => pair.normalize("NFC")).replaceAll("\u0654", "");
  // Both sets of Arabic-Indic digits start at a multiple of 16.
  const western = seated.replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16);
  return western.replace(/[\p{P}\s]+/gu, " ").trim() || text.trim();
}

/** Finds what was typed in searchable text, as whole words or anywhere. */
function patternOf(text, isWhole) {
  const escaped = searchable(text).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const source = escaped.replace(/[اويأؤئء]/g, (letter) => HAMZAS[letter]);
  return new RegExp(isWhole ? `(?<![^ ])${source}(?= )` : source, "g");
}

/** A spelling without its marks, punctuation and case, as the table of forgiven spellings tells them apart. */
function bareSpelling(text) {
  const visible = text.replace(/<U\+[0-9A-F]{4}>|[\p{C}\u0640\u06d6-\u06ed]/gu, ""); // with tatweel, and the Quran's signs
  const bare = visible.toLowerCase().normalize("NFKC").toLowerCase().replace(/\p{M}/gu, "");
  return bare.replace(/[\p{P}\s]+/gu, " ").trim();
}
