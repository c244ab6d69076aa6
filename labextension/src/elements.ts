/** A new element. Strings among its children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Sets what is in backticks as code. */
export const prose = (text: string): (Node | string)[] =>
  text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
