// `ascendc-hub lab` puts the translations in the page's configuration. Each text is also in server/page_words.py.
import { PageConfig } from "@jupyterlab/coreutils";

const words: Record<string, string> = JSON.parse(PageConfig.getOption("ascendcHubWords") || "{}");

export const tr = (text: string, values: Record<string, string | number> = {}): string =>
  (words[text] ?? text).replace(/\{(\w+)\}/g, (placeholder, name: string) => String(values[name] ?? placeholder));
