// `ascendc-hub lab` puts the translations in the page's configuration. Each text is also in server/page_words.py.
const { ascendcHubWords = "{}" } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
const words = JSON.parse(ascendcHubWords);

export const tr = (text) => words[text] ?? text;
