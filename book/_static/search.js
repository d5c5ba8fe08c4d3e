// Search: lists the sections that hold every word, and leads to the best passage of each.
{
  const MAX_QUERY_LENGTH = 200;
  const EXCERPT_LENGTH = 220;
  const FILLERS = new Set(
    `a an and are can do does how i in is my of should the to what why
     为什么 什么 怎么 怎样 如何 办 是 的 吗`.split(/\s+/),
  );
  const WORD = /\p{sc=Han}+|[\p{sc=Latn}\p{sc=Grek}\d]+/gu;
  // "Over-fitting" may be two words, or one.
  const READINGS = [(text) => text, (text) => text.replaceAll("-", "")];
  // What a word is worth: as it was typed, in another form, or as the start of a longer word.
  const [EXACT, SAME_STEM, PREFIX] = [1, 0.8, 0.5];
  const MINOR = 0.25; // code and the like, against prose
  const APART = 0.7; // scattered words, against a phrase

  const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
  const stemmer = new globalThis.Stemmer();
  const known = new Map();

  /** The text's words, each as {segment, index}. Chinese has no spaces between its words. */
  const split = (text) =>
    [...text.matchAll(WORD)].flatMap(({ 0: run, index }) =>
      /\p{sc=Han}/u.test(run)
        ? [...segmenter.segment(run)].map((word) => ({ ...word, index: index + word.index }))
        : { segment: run, index }
    );

  /** A word in American spelling, which is what the stemmer knows, and its stem. */
  const analyse = ({ segment }) => {
    if (!known.has(segment)) {
      const plain = segment.toLowerCase();
      const spelt = plain.replace(/(?<=...)is/g, "iz").replace(/(?<=...)our/g, "or");
      known.set(segment, { spelt, stem: stemmer.stemWord(spelt), filler: FILLERS.has(plain) });
    }
    return known.get(segment);
  };

  const toWords = (text) => {
    const all = split(text).map(analyse);
    return all.every((word) => word.filler) ? all : all.filter((word) => !word.filler);
  };

  const likeness = (typed, word) => {
    if (typed.spelt === word?.spelt) return EXACT;
    if (typed.stem === word?.stem) return SAME_STEM;
    return typed.spelt.length > 2 && word?.spelt.startsWith(typed.spelt) ? PREFIX : 0;
  };

  const query = (new URLSearchParams(location.search).get("q") ?? "").slice(0, MAX_QUERY_LENGTH);
  const sought = READINGS.flatMap((read) => toWords(read(query)));
  const matchesIn = (text) =>
    split(text).filter((word) => sought.some((typed) => likeness(typed, analyse(word))));

  /** How well `words` holds one typed word. */
  const presence = (typed, words) => Math.max(0, ...words.map((word) => likeness(typed, word)));
  const holdsAll = (typed, words) => typed.every((word) => presence(word, words));

  /** From 0 to 1: mostly how many of the typed words are there, and partly whether together. */
  const fit = (typed, words) => {
    const share = typed.reduce((sum, word) => sum + presence(word, words), 0) / typed.length;
    if (!share) return 0;
    const together = words.some((_, at) => holdsAll(typed, words.slice(at, at + typed.length + 1)));
    return share ** 2 * (together ? 1 : APART);
  };

  /** From 0 to 2: a name counts double when it has no other words than the typed ones. */
  const fitName = (typed, name) => {
    const asked = name.filter((word) => typed.some((other) => likeness(other, word)));
    return asked.length && fit(typed, name) * (1 + asked.length / name.length);
  };

  /** A section's first name and first passage are its heading. Its other names are its terms. */
  const judge = (section, read) => {
    const typed = toWords(read(query));
    const passages = section.passages.map((passage) => {
      const words = toWords(read(passage.text));
      return { ...passage, words, worth: fit(typed, words) * (passage.minor ? MINOR : 1) };
    });
    if (!holdsAll(typed, passages.flatMap(({ words }) => words))) return { score: 0 };

    const [best, second] = passages.toSorted((a, b) => b.worth - a.worth);
    const quoted = best === passages[0] ? second : best;
    const named = Math.max(...section.names.map((name) => fitName(typed, toWords(read(name)))));
    const mentions = passages.reduce((sum, passage) => sum + passage.worth ** 2, 0);
    const score = named + best.worth + mentions / (mentions + 3) / 2; // the last breaks ties
    return { ...section, best, quoted, score };
  };

  const create = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };

  /** The text as strings, with a <mark> for each word that was searched for. */
  const marked = (text) => {
    const parts = [];
    let end = 0;
    for (const { segment, index } of matchesIn(text)) {
      parts.push(text.slice(end, index), create("mark", segment));
      end = index + segment.length;
    }
    return [...parts, text.slice(end)];
  };

  const excerpt = (text) => {
    const match = matchesIn(text)[0]?.index ?? 0;
    const start = text.lastIndexOf(" ", match - EXCERPT_LENGTH / 3) + 1;
    const end = text.indexOf(" ", start + EXCERPT_LENGTH);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  };

  const toItem = ({ page, title, names: [heading], best, quoted }) => {
    const link = create("a", ...marked(heading === title ? title : `${title} › ${heading}`));
    link.href = `${page}?${new URLSearchParams({ q: query })}#${best.id}`;
    const context = create("p", ...marked(excerpt(quoted?.text ?? "")));
    context.className = "context";
    return create("li", link, context);
  };

  const listResults = (results) => {
    const byScore = (a, b) => b.score - a.score;
    const found = globalThis.bookPages
      .flatMap((page) => page.map((section) => ({ ...section, title: page[0].names[0] })))
      .map((section) => READINGS.map((read) => judge(section, read)).sort(byScore)[0])
      .filter(({ score }) => score)
      .sort(byScore);
    results.querySelector("ul").append(...found.map(toItem));
    return found.length;
  };

  const markWords = (element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      if (!text.parentElement.closest(".math, script, style") && matchesIn(text.data).length) {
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
      const count = sought.length && listResults(results);
      results.querySelector("[role=status]").textContent = count
        ? `Found in ${count} ${count > 1 ? "sections" : "section"}.`
        : "No section has all of these words. Try fewer words, or other ones.";
    } else field.focus();
  } else if (sought.length && passage?.closest("section")) {
    addEventListener("load", () => showPassage(passage));
  }
}
