/** Lines of at most `width` characters. They break after a space or an underscore, or else inside a longer word. */
export function wrap(text: string, width: number): string[] {
  const lines =
    text.match(new RegExp(`.{1,${width}}$|.{1,${width}} |.{1,${width - 1}}_|.{${width}}`, "gsu")) ?? [];
  return lines.map((line) => line.trimEnd());
}
