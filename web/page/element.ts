export type Content = Node | string | null | undefined | false | Content[];

/** Makes an element. A string in `content` always becomes text, which keeps names from data harmless. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...nodesOf(content));
  return made;
}

export function box(className: string, ...content: Content[]): HTMLDivElement {
  return element("div", { className }, content);
}

function nodesOf(content: Content): (Node | string)[] {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  return content ? [content] : [];
}
