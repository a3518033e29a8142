// Adjusts Sphinx's search, on its page. This runs after `Scorer` and `Search` exist, and before the query.

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();

// Sphinx gives one score to a match in any heading. A page that is named after the subject should lead.
Scorer.score = ([, title, anchor, , score]) => {
  const name = parsed(title).body.textContent.toLowerCase();
  return !anchor && name.includes(query) ? score + (Scorer.title * query.length) / name.length : score;
};

// Left to itself, it quotes the page's buttons and its table of contents for printing.
Search.htmlToText = (html, anchor = "") => {
  const article = parsed(html).querySelector("article");
  for (const each of article.querySelectorAll("h1, .chapter-tools, .headerlink, script, style")) each.remove();
  return (article.ownerDocument.getElementById(anchor.slice(1)) ?? article).textContent;
};
