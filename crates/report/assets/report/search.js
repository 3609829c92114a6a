// Finds students by their names as a teacher can type them: "zoe" finds Zoë, and "lukasz" finds Łukasz.

const PLAIN_SPELLINGS = [..."abcdefghijklmnopqrstuvwxyz", "ss", "ae", "oe"];
const baseLetterOrder = new Intl.Collator("en", { sensitivity: "base" });
/** It starts with the letters that sort as letters of their own, and learns the others. */
const plainLetters = new Map([
  ["ı", "i"],
  ["þ", "th"],
]);

function matchesSearch(student, search) {
  const nameAndId = inPlainLetters(`${student.name} ${student.id}`);
  const words = inPlainLetters(search).split(/\s+/);
  return words.every((word) => nameAndId.includes(word));
}

function inPlainLetters(text) {
  const withoutAccents = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return withoutAccents.replace(/[^\0-\x7f]/gu, plainLetter);
}

/** A stroke, as in ł, ø and đ, is no accent that could be taken off. But such a letter sorts with its plain one. */
function plainLetter(letter) {
  if (!plainLetters.has(letter)) {
    const plain = PLAIN_SPELLINGS.find((spelling) => baseLetterOrder.compare(letter, spelling) === 0);
    plainLetters.set(letter, plain ?? letter);
  }
  return plainLetters.get(letter);
}
