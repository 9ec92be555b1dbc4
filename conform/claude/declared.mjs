// @ts-check
// Prints each key of the SDK's type Settings, as "a.b[].c" with "*" for a free name, and "key=word" for each word that a key takes.
import { readFileSync } from "node:fs";

const source = readFileSync(process.argv[2], "utf8");
const body = source.slice(source.indexOf("interface Settings {")).replace(/\/\*\*[^]*?\*\//g, "");
const tokens = (body.match(/'[^']*'|\[k: string\]|\[\]|[\w$]+|[^\s?]/g) ?? []).slice(2);
/** @type {Set<string>} */
const names = new Set();
let at = 0;

/**
 * Reads a union, and returns what lies in it as suffixes of its key.
 * @returns {string[]}
 */
function union() {
  const suffixes = [];
  do {
    let inner = term();
    for (; tokens[at] === "[]"; at++) inner = ["", ...inner].map((suffix) => "[]" + suffix);
    suffixes.push(...inner);
  } while (tokens[at] === "|" && ++at);
  return suffixes;
}

/** @returns {string[]} */
function term() {
  const token = tokens[at++];
  const suffixes = [];
  if (token === "(") {
    suffixes.push(...union());
    at++;
  } else if (token === "[") {
    while (tokens[at++] !== "]");
  } else if (token === "{") {
    while (tokens[at] !== "}") {
      const isFree = tokens[at] === "[k: string]";
      const key = isFree ? ".*" : "." + tokens[at];
      at += 2;
      const isOpen = isFree && tokens[at] === "unknown";
      const below = union();
      at++;
      if (!isOpen) suffixes.push(key, ...below.map((suffix) => key + suffix));
    }
    at++;
  } else if (token.startsWith("'")) {
    suffixes.push("=" + token.slice(1, -1));
  }
  return suffixes;
}

for (const suffix of term()) names.add(suffix.slice(1));
console.log([...names].join("\n"));
