import { quote } from "../../runtime/reprise-error.js";
import { inMebibytes, LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH] = Buffer.from('\n ",\\');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("[]{}");

export interface JsonText {
  text: string;
  line: number;
}

/**
 * Cuts a JSON array, or JSON Lines, into the text of each object, for `JSON.parse`. It follows only brackets and
 * strings, which is enough to know each record's line and to hold it to the limits. A streaming parser
 * (@streamparser/json) takes over twice as long: about 1.4 s more for a million events.
 */
export class JsonSplitter {
  private line = 1;
  private depth = 0;
  private inList = false;
  private inString = false;
  private escaped = false;
  /** In a line of JSON Lines that does not begin as an object. */
  private inBrokenLine = false;
  private unfinished: JsonText = { text: "", line: 1 };

  /** In JSON Lines, a line's end also ends its record, so that one which is cut off spoils no other. */
  constructor(private readonly isLines = false) {}

  *push(chunk: string): Iterable<JsonText> {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (code === NEWLINE && this.isLines && this.depth > 0) {
        this.extend(chunk.slice(start, at));
        yield this.unfinished;
        this.depth = 0;
        this.inString = this.escaped = this.inBrokenLine = false;
        this.line++;
      } else if (this.inBrokenLine) {
        continue;
      } else if (this.inString) {
        if (code === NEWLINE) throw this.refusal("the JSON has a string with no closing quote");
        this.inString = this.escaped || code !== QUOTE;
        this.escaped = !this.escaped && code === BACKSLASH;
      } else if (code === NEWLINE) {
        this.line++;
      } else if (this.depth === 0) {
        if (!this.beginsRecord(chunk, at)) continue;
        this.unfinished = { text: "", line: this.line };
        this.depth = 1;
        start = at;
      } else if (code === QUOTE) {
        this.inString = true;
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (++this.depth > LIMITS.jsonDepth)
          throw this.refusal(`the JSON is nested more than ${LIMITS.jsonDepth} deep, the limit`);
      } else if ((code === CLOSE_OBJECT || code === CLOSE_LIST) && --this.depth === 0) {
        this.extend(chunk.slice(start, at + 1));
        yield this.unfinished;
      }
    }
    if (this.depth > 0) this.extend(chunk.slice(start));
  }

  end(): void {
    if (this.depth > 0)
      throw this.refusal("this JSON record never ends; the file may be cut short", this.unfinished.line);
    if (this.inList) throw this.refusal("the JSON array never ends; the file may be cut short");
  }

  private beginsRecord(chunk: string, at: number): boolean {
    const code = chunk.charCodeAt(at);
    if (this.isLines) {
      this.inBrokenLine = code !== OPEN_OBJECT && code !== COMMA && code > SPACE;
      return this.inBrokenLine || code === OPEN_OBJECT;
    }
    if (code === (this.inList ? CLOSE_LIST : OPEN_LIST)) this.inList = !this.inList;
    else if (code !== OPEN_OBJECT && code !== COMMA && code > SPACE)
      throw this.refusal(`found ${quote(chunk.slice(at, at + 20))} where a JSON object should begin`);
    return code === OPEN_OBJECT;
  }

  private extend(text: string): void {
    this.unfinished.text += text;
    const limit = this.inList ? LIMITS.rowCharacters : LIMITS.documentCharacters;
    if (this.unfinished.text.length > limit)
      throw this.refusal(
        `this JSON record is longer than ${inMebibytes(limit)}, the limit`,
        this.unfinished.line,
      );
  }

  private refusal(message: string, line = this.line): Refusal {
    return new Refusal(message, `line ${line}`);
  }
}
