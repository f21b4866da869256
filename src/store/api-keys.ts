import { createHash, randomBytes } from "node:crypto";
import { IsNull } from "typeorm";
import { ApiKey, type Role } from "./entities/api-key.js";
import { badInput } from "./reprise-error.js";
import type { Transaction } from "./transaction.js";
import { LONGEST_LABEL, validId } from "./validation.js";
import type { Writer } from "./writer.js";

/** A key has 256 random bits, so a fast hash is enough: there is no list of likely keys to try. */
export function hashOfKey(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}

/** Returns the key, which cannot be had again. */
export async function createApiKey(writer: Writer, givenName: string, role: Role): Promise<string> {
  const name = validId("name", givenName, LONGEST_LABEL);
  if (await writer.entities((manager) => manager.existsBy(ApiKey, { name, revokedAt: IsNull() }))) {
    throw badInput("name", name, "one that no key in use has");
  }
  const key = `reprise_${randomBytes(32).toString("base64url")}`;
  await writer.entities((manager) => manager.insert(ApiKey, { name, role, hash: hashOfKey(key) }));
  return key;
}

export async function revokeApiKey(writer: Writer, name: string): Promise<void> {
  const { affected } = await writer.entities((manager) =>
    manager.update(ApiKey, { name, revokedAt: IsNull() }, { revokedAt: () => "now()" }),
  );
  if (affected === 0) throw badInput("name", name, "that of a key in use, as `reprise keys list` shows them");
}

/** Closes the store to requests without a key, even before it has one. Returns whether it was open. */
export async function requireKeys(writer: Writer): Promise<boolean> {
  const sql = "update store set needs_key = true where not needs_key and not exists (select from api_keys)";
  return (await writer.run(sql)) > 0;
}

/** Oldest first, revoked ones included. */
export function listApiKeys(transaction: Transaction): Promise<ApiKey[]> {
  return transaction.entities((manager) => manager.find(ApiKey, { order: { id: "ASC" } }));
}
