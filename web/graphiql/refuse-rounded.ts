/** GraphiQL parses the variables before it sends them, which rounds a 64-bit id into another user's. */
export function refuseRounded(variables: unknown): void {
  if (typeof variables === "object" && variables !== null) Object.values(variables).forEach(refuseRounded);
  if (typeof variables === "number" && Math.abs(variables) > Number.MAX_SAFE_INTEGER)
    throw new Error(
      `The variables have a number near ${variables}, which GraphiQL would round. Put its digits in quotes.`,
    );
}
