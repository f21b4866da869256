/** Cuts a list of users into chunks. A chunk ends with the user who brings it to `size` entries or more. */
export function inChunks<User>(users: User[], size: number, entriesOf: (user: User) => number): User[][] {
  const chunks: User[][] = [];
  let room = 0;
  for (const user of users) {
    if (room <= 0) {
      chunks.push([]);
      room = size;
    }
    chunks[chunks.length - 1].push(user);
    room -= entriesOf(user);
  }
  return chunks;
}
