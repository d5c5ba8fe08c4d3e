// Search: lists the sections that hold every word, and leads to the best passage of each.
{
  const MAX_QUERY_LENGTH = 200;
  const EXCERPT_LENGTH = 220;
  const FILLERS = /^(a|an|and|are|do|does|how|i|in|is|of|the|to|what|why)$/;
  const ENDING = /(?<=[a-z]{4})(ations?|ing|e[drs]?|ers|(?<!s)s)$/;

  /** A word's other forms match too, in British or American spelling. */
  const toPattern = (word) => {
    if (/\p{Script=Han}/u.test(word)) return word; // Chinese has no spaces between words
    const stem = word.replace(ENDING, "").replace(/i[sz]/g, "i[sz]").replace(/ou?r/g, "ou?r");
    return `(?<![a-z0-9])${stem}${word.length > 2 ? "[a-z]*" : "(?![a-z0-9])"}`;
  };

  const query = (new URLSearchParams(location.search).get("q") ?? "").slice(0, MAX_QUERY_LENGTH);
  const typed = query.toLowerCase().match(/\p{Script=Han}+|[\p{Script=Latn}\p{sc=Grek}\d_]+/gu) ??
    [];
  const telling = typed.filter((word) => !FILLERS.test(word));
  const patterns = (telling.length ? telling : typed).map(toPattern);
  const words = patterns.map((pattern) => new RegExp(pattern, "i"));
  const anyWord = new RegExp(`(${patterns.join("|")})`, "i");
  const phrase = new RegExp(patterns.join("[^a-z0-9]{0,3}"), "i");

  const countWords = (text) => words.filter((word) => word.test(text)).length;
  const rate = ({ text, code }) => 4 * countWords(text) + 2 * phrase.test(text) - code;

  /** The text as strings, with a <mark> for each word that was searched for. */
  const marked = (text) =>
    text.split(anyWord).map((part, at) => at % 2 ? create("mark", part) : part);

  const create = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };

  const excerpt = (text) => {
    const match = text.search(phrase.test(text) ? phrase : anyWord);
    const start = text.lastIndexOf(" ", match - EXCERPT_LENGTH / 3) + 1;
    const end = text.indexOf(" ", start + EXCERPT_LENGTH);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  };

  /** A section's first passage is its heading. */
  const judge = (section) => {
    const [heading, ...rest] = section.passages;
    const best = section.passages.reduce((a, b) => rate(b) > rate(a) ? b : a);
    const quoted = best === heading ? rest.find((p) => countWords(p.text)) ?? rest[0] : best;
    const mentions = rest.filter((passage) => phrase.test(passage.text)).length;
    const named = countWords(heading.text) + countWords(`${section.title} ${heading.text}`);
    const score = rate(best) + named + mentions / (mentions + 1);
    return { ...section, heading, best, quoted, score };
  };

  const toItem = ({ page, title, heading, best, quoted }) => {
    const place = heading.text === title ? title : `${title} › ${heading.text}`;
    const link = create("a", ...marked(place));
    link.href = `${page}?${new URLSearchParams({ q: query })}#${best.id}`;
    const context = create("p", ...marked(excerpt(quoted?.text ?? "")));
    context.className = "context";
    return create("li", link, context);
  };

  const listResults = (results) => {
    const found = globalThis.bookSections
      .filter(({ passages }) => words.every((word) => passages.some((p) => word.test(p.text))))
      .map(judge)
      .sort((a, b) => b.score - a.score);
    results.querySelector("ul").append(...found.map(toItem));
    return found.length;
  };

  const markWords = (element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      if (!text.parentElement.closest(".math, script, style") && anyWord.test(text.data)) {
        text.replaceWith(...marked(text.data));
      }
    }
  };

  const showPassage = async (passage) => {
    markWords(passage.closest("section"));
    for (const details of document.querySelectorAll("details")) {
      details.open ||= details.contains(passage);
    }
    await globalThis.MathJax?.startup?.promise; // typesetting moves the text
    const target = passage.querySelector("mark") ?? passage;
    target.scrollIntoView({ block: "center", behavior: "instant" });
  };

  const results = document.querySelector(".bd-search-container #search-results");
  const passage = document.getElementById(location.hash.slice(1));
  if (results) {
    const field = document.querySelector(".bd-search-container input");
    field.value = query;
    if (query) {
      const count = words.length && listResults(results);
      results.querySelector("[role=status]").textContent = count
        ? `Found in ${count} ${count > 1 ? "sections" : "section"}.`
        : "No section has all of these words. Try fewer words, or other ones.";
    } else field.focus();
  } else if (words.length && passage?.closest("section")) {
    addEventListener("load", () => showPassage(passage));
  }
}
