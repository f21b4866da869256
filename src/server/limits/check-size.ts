import { GraphQLError, Lexer, Source, TokenKind } from "graphql";
import { RepriseError } from "../../runtime/reprise-error.js";
import type { Limits } from "./limits.js";

/** The parser and the validator recurse at each bracket. */
const DEEPEST_BRACKETS = 64;

const NESTING: Partial<Record<TokenKind, number>> = {
  [TokenKind.BRACE_L]: 1,
  [TokenKind.BRACKET_L]: 1,
  [TokenKind.BRACE_R]: -1,
  [TokenKind.BRACKET_R]: -1,
};

/**
 * Refuses a query's text before it is parsed. Validation compares fields and fragments in pairs, so its time
 * grows with the square of their number, which has a lower limit than tokens have.
 */
export function checkSize(query: string, limits: Limits): void {
  const lexer = new Lexer(new Source(query));
  const refuse = (what: string): RepriseError => new RepriseError("LIMIT_EXCEEDED", `The query has ${what}.`);
  let [tokens, fields, brackets, parentheses] = [0, 0, 0, 0];
  try {
    for (let { kind } = lexer.advance(); kind !== TokenKind.EOF; { kind } = lexer.advance()) {
      parentheses += Number(kind === TokenKind.PAREN_L) - Number(kind === TokenKind.PAREN_R);
      // Each name counts as a field. An alias adds a second name, so its colon takes one off.
      if (parentheses === 0 && brackets > 0)
        fields += Number(kind === TokenKind.NAME) - Number(kind === TokenKind.COLON);
      if (++tokens > limits.tokens)
        throw refuse(`over ${limits.tokens} tokens. Send long lists as variables`);
      if (fields > limits.fields + 1) throw refuse(`over ${limits.fields} fields`);
      if ((brackets += NESTING[kind] ?? 0) > DEEPEST_BRACKETS)
        throw refuse(`brackets nested over ${DEEPEST_BRACKETS} deep`);
    }
  } catch (error) {
    // The parser reports bad syntax, with its place.
    if (!(error instanceof GraphQLError)) throw error;
  }
}
