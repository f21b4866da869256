/** SQL for the keyed hash of a user's id, in a query that has a row of `erasure_secrets`. */
export function idHash(id: string): string {
  return `sha256(erasure_secrets.secret || convert_to(${id}, 'UTF8'))`;
}
