import { crc32, deflateRawSync } from "node:zlib";

function fields(...values) {
  return Buffer.concat(
    values.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

/** A zip of `{path: content}`, laid out as in PKWARE's APPNOTE, section 4.3. `method` only labels the entries. */
export function zip(files, method = 8) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries<any>(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(plain);
    const shared = fields(
      [2, 20],
      [2, 0x800],
      [2, method],
      [4, 0],
      [4, crc32(plain)],
      [4, packed.length],
      [4, plain.length],
      [2, name.length],
      [2, 0],
    );
    directory.push(fields([4, 0x02014b50], [2, 20]), shared, fields([6, 0], [4, 0], [4, offset]), name);
    bodies.push(Buffer.concat([fields([4, 0x04034b50]), shared, name, packed]));
    offset += bodies.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, listing, end]);
}
